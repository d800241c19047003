/* Which input each file of a batch belongs to, where names hold a size that is not known ahead. */
#ifndef CLI_BATCH_CLAIMS_H
#define CLI_BATCH_CLAIMS_H

#include "cli/common.h"

struct claims;

/* Each input, which is borrowed, claims itself, and may claim so many outputs. */
struct claims *claims_create(const struct words *inputs, int outputs_each);
void claims_destroy(struct claims *claims);

/* Refuses an output that is another input, or another input's output. */
fragma_status claims_add(struct claims *claims, const char *input, const char *output);

#endif
