/* A .npy that is no picture, read with the hint `flatten` as rows of one channel. */
#ifndef CLI_VOLUME_H
#define CLI_VOLUME_H

#include "cli/input.h"
#include "cli/json.h"

bool item_is_volume(const struct item *item);

/* A shape as NumPy writes it, for the caller to free. */
char *shape_text(int rank, const int64_t *shape);
char *item_shape_text(const struct item *item);

/* A position of any item: [x, y], or in a volume the index that NumPy would take. */
cJSON *item_position(const struct item *item, const int32_t position[2]);

#endif
