#include "ops/doubles.h"

#include "base/status.h"

bool device_has_doubles(const struct op *op)
{
    return !op->limits.glsl->es && op->limits.glsl->version >= 400;
}

void require_doubles(struct op *op, const char *work)
{
    if (!op->status && !device_has_doubles(op))
        op_check(op, FAIL(FRAGMA_ERROR_UNSUPPORTED,
                          "%s needs f64 arithmetic here, and the device has no doubles; "
                          "`precision=f32` narrows the work",
                          work));
}
