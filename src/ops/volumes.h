/* Arrays as kernels see them: pictures, and volumes whose slices lie one below the other. */
#ifndef OPS_VOLUMES_H
#define OPS_VOLUMES_H

#include "engine/op.h"

struct volume {
    struct shape slice;
    int depth; /* 0 for a picture. */
};

/* Refuses an array that is neither. `name` starts the message. */
fragma_status volume_of_array(const fragma_array *array, const char *name, struct volume *volume);

/* Refuses a depth that is negative, or gives more rows than a store can have. */
fragma_status volume_check_depth(int height, int64_t depth);

/* The shape of all its slices together. */
struct shape volume_rows(struct volume volume);

struct array_spec volume_spec(struct volume volume);

/* An array's contents in the shape that volume_rows() gives, with 64 bits narrowed. */
struct store *op_input_volume(struct op *op, fragma_array *array, struct volume volume);

/* Copies between a volume's rows and the store of its array, either way. */
void op_regroup(struct op *op, struct store *from, struct store *to);

#endif
