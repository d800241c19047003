#include "fuse/merge.h"

#include "base/numbers.h"
#include "base/status.h"
#include "graph/maps.h"

#include <inttypes.h>

/* As the uniforms of shaders/graph/merge.glsl. */
struct merging {
    int across, down;
    int columns, rows;
    int blocks;
};

struct store *merge_scratch(struct op *op, int64_t width, int64_t height)
{
    if (!op->status && (width > INT32_MAX - 256 || height > INT32_MAX - 256))
        op_check(op,
                 FAIL(FRAGMA_ERROR_UNSUPPORTED,
                      "a pass would have %" PRId64 "x%" PRId64 " partial results, and the limit "
                      "is 2^31 a side",
                      width, height));
    return op_scratch(op, (struct shape){(int)width, (int)height, 4, FRAGMA_U32});
}

static int64_t first_row(const struct merging *merging, int64_t y)
{
    return y / merging->blocks * merging->rows + y % merging->blocks * merging->down;
}

static struct cells window_of(const void *data, struct rect fragments)
{
    const struct merging *merging = data;
    return (struct cells){(int64_t)fragments.x * merging->across, first_row(merging, fragments.y),
                          ((int64_t)fragments.x + fragments.width) * merging->across,
                          first_row(merging, (int64_t)fragments.y + fragments.height)};
}

void merge_partials(struct op *op, const char *reducer, struct store **parts, int part_count,
                    int rows, bool across)
{
    /* A GPU has idle threads by now, so there each takes few. */
    const int fan = op->limits.software ? 128 : 32;
    while (!op->status && (rows > 1 || (across && store_shape(parts[0]).width > 1))) {
        const struct shape shape = store_shape(parts[0]);
        struct merging *merging = op_allocate(op, sizeof *merging);
        if (!merging)
            return;
        *merging = (struct merging){across ? MIN(shape.width, fan) : 1, 0, shape.width, rows};
        merging->down = MIN(rows, fan / merging->across);
        merging->blocks = divide_up(rows, merging->down);
        struct pass_desc pass = {
            .shader = op_shader(op, "graph/merge.glsl",
                                "#define DOUBLES 0\n#define DOUBLE_MATH 0\n#define SOFTWARE "
                                "0\n#define NONE %s_none\n"
                                "#define MERGE %s_merge\n#define PARTS %d\n",
                                reducer, reducer, part_count),
            .uniforms = {UNIFORM_INTS("block", merging->across, merging->down),
                         UNIFORM_INTS("group", merging->columns, merging->rows),
                         UNIFORM_INTS("group_blocks", merging->blocks)},
            .work = merging->across * merging->down * (part_count > 1 ? 32 : 3),
            .any_storage = true};
        for (int i = 0; i < part_count; i++) {
            pass.inputs[i] = (struct pass_input){i ? "seconds" : "firsts", parts[i], LAYOUT_PACKED,
                                                 footprint_computed(window_of, merging)};
            parts[i] = merge_scratch(op, divide_up(shape.width, merging->across),
                                     (int64_t)(shape.height / rows) * merging->blocks);
            pass.outputs[i] = (struct pass_output){parts[i], LAYOUT_PACKED};
        }
        op_pass(op, &pass);
        rows = merging->blocks;
    }
}

static fragma_status judge(const struct host_call *call)
{
    const uint32_t faults = *(const uint32_t *)call->inputs[0];
    if (faults & FAULT_DIVISION_BY_ZERO)
        return FAIL(FRAGMA_ERROR_OVERFLOW, "integer division by zero");
    if (faults & FAULT_NEGATIVE_POWER)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "an integer is raised to a negative integer power");
    if (faults & FAULT_ALL_NAN)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a slice holds only NaN, so it has no position to give");
    if (faults & FAULT_CAST)
        return FAIL(FRAGMA_ERROR_OVERFLOW, "overflow in a cast to an integer type: a value is NaN, "
                                           "infinite or out of the type's range");
    return faults ? FAIL(FRAGMA_ERROR_OVERFLOW, "integer overflow: a result does not fit its type")
                  : FRAGMA_OK;
}

void merge_faults(struct op *op, struct store *report)
{
    merge_partials(op, "faults", &report, 1, store_shape(report).height, true);
    op_host(op, &(struct host_desc){judge, .inputs = {report}});
}
