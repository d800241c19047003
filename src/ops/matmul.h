/* Matrix products in blocks, which share their fetches. */
#ifndef OPS_MATMUL_H
#define OPS_MATMUL_H

#include "engine/op.h"

enum { MATMUL_BLOCK_ROWS = 4, MATMUL_STRETCH = 4096 };

struct matmul_size {
    int batch, rows, inner, columns;
};

/* The rows of the result. Each product but the last is padded to whole blocks. */
int64_t matmul_height(struct matmul_size size);

/* Each store holds `batch` matrices one below another, or one for all, of f32, f64 or i32. Terms
 * are added in turn, in stretches of MATMUL_STRETCH at most. Gives a scratch store. */
struct store *matmul_record(struct op *op, struct store *first, struct store *second,
                            struct matmul_size size);

#endif
