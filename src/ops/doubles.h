/* Whether shaders can compute in f64. */
#ifndef OPS_DOUBLES_H
#define OPS_DOUBLES_H

#include "engine/op.h"

bool device_has_doubles(const struct op *op);

/* Fails where they cannot, naming the work. */
void require_doubles(struct op *op, const char *work);

#endif
