#include "ops/finite.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdio.h>

enum { BLOCK = 16, LONGEST_NAME = 512 };

/* As shaders/finite.glsl writes it. `bits` is 0 for a block that is all finite. */
struct finding {
    uint32_t x, y, channel, bits;
};

struct check {
    size_t count;
    uint32_t slice_rows; /* 0 for a picture. */
    char name[LONGEST_NAME];
};

static fragma_status report_first(const struct host_call *call)
{
    const struct check *check = call->data;
    const struct finding *findings = call->inputs[0], *first = NULL;
    for (const struct finding *at = findings; at < findings + check->count; at++)
        if (at->bits && (!first || at->y < first->y))
            first = at;
    if (!first)
        return FRAGMA_OK;
    const char *infinity = first->bits >> 31 ? "-infinity" : "infinity";
    char place[32];
    if (check->slice_rows)
        (void)snprintf(place, sizeof place, "%u, %u", first->y % check->slice_rows,
                       first->y / check->slice_rows);
    else
        (void)snprintf(place, sizeof place, "%u", first->y);
    return FAIL(FRAGMA_ERROR_NOT_FINITE, "%s is %s at [%u, %s], channel %u, in step %d",
                check->name, first->bits << 9 ? "NaN" : infinity, first->x, place, first->channel,
                call->step);
}

void op_require_finite(struct op *op, struct store *store, int depth, const char *shader,
                       const char *output)
{
    const struct shape shape = store_shape(store);
    struct check *check = type_is_float(shape.type) ? op_allocate(op, sizeof *check) : NULL;
    if (!check)
        return;
    const int across = MIN(shape.width, shape.height == 1 ? BLOCK * BLOCK : BLOCK);
    const int down = MIN(shape.height, BLOCK * BLOCK / across);
    const struct shape blocks = {divide_up(shape.width, across), divide_up(shape.height, down), 4,
                                 FRAGMA_U32};
    struct store *findings = op_scratch(op, blocks);
    check->count = (size_t)blocks.width * (size_t)blocks.height;
    check->slice_rows = depth ? (uint32_t)(shape.height / depth) : 0;
    (void)snprintf(check->name, sizeof check->name, "%s: output %s", shader, output);
    op_pass(op, &(struct pass_desc){
                    .shader = op_shader(op, "finite.glsl", "%s", ""),
                    .inputs = {{"source", store, LAYOUT_PIXELS, footprint_blocks(across, down)}},
                    .outputs = {{findings}},
                    .uniforms = {UNIFORM_INTS("block", across, down)},
                    .work = across * down,
                });
    op_host(op, &(struct host_desc){report_first, check, .inputs = {findings}});
}
