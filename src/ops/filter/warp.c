/* A source that the device holds is read whole. For a larger one the same shader first measures
 * what each fragment reads, and a page then adds up the taps that lie in each slab of that. */
#include "ops/filter/warp.h"

#include "base/numbers.h"
#include "base/status.h"
#include "ops/doubles.h"
#include "ops/filter/taps.h"
#include "ops/order/order.h"

#include <math.h>
#include <string.h>

/* As in shaders/filter/warp.glsl. */
enum reading { READS_WHOLE, READS_SLABS, MEASURES };

enum { RANK = FRAGMA_MAX_RANK, LARGE_TARGET = 1 << 18 };

struct values {
    int axis_count;
    unsigned mixed; /* The target's axes that the matrix takes in. */
    int32_t axes[RANK][4], target_axes[RANK][4];
    uint32_t terms[RANK * (RANK + 1)][4];
};

fragma_type warp_result_type(int order, fragma_type source)
{
    if (order)
        return source == FRAGMA_F64 ? FRAGMA_F64 : FRAGMA_F32;
    return fragma_type_size(source) < 4 ? FRAGMA_I32 : source;
}

/* The first axis that lies within a row of the store. */
static int first_in_row(struct op *op, const struct dims *dims, const struct store *store)
{
    int axis = dims->rank;
    while (axis > 0 && dims_product(dims, axis, dims->rank) < row_elements(store))
        axis--;
    if (!op->status && dims_product(dims, axis, dims->rank) != row_elements(store))
        op_check(op, FAIL(FRAGMA_ERROR_UNSUPPORTED, "the shape %s has too many rows to interpolate",
                          dims_name(dims).text));
    return axis;
}

/* A double, or else a whole part, 32 bits of fraction and, as a float, what is left of those. */
static void put_term(double value, bool as_double, uint32_t words[4])
{
    const double whole = floor(value), fraction = fmin(ldexp(value - whole, 32), UINT32_MAX);
    const float rest = (float)(ldexp(value - whole, 32) - floor(fraction));
    words[0] = (uint32_t)(int64_t)fmod(whole, 0x1p32);
    words[1] = (uint32_t)fraction;
    memcpy(&words[2], &rest, sizeof rest);
    if (as_double)
        memcpy(words, &value, sizeof value);
}

static struct values values_of(const struct warp *warp, int split, bool in_doubles)
{
    const struct dims *source = &warp->source, *target = &warp->target;
    struct values values = {0};
    for (int j = 0; j < target->rank; j++)
        values.target_axes[j][2] = (int32_t)target->sides[j];
    for (int k = 0; k < source->rank; k++) {
        const int axis = values.axis_count, j = warp->follows[k];
        int32_t *strides = j < 0 ? values.axes[axis] : values.target_axes[j];
        strides[k < split] +=
            (int32_t)dims_product(source, k + 1, k < split ? split : source->rank);
        if (j >= 0)
            continue;
        values.axes[axis][2] = (int32_t)source->sides[k];
        values.axes[axis][3] = (int32_t)warp->offsets[k];
        for (int i = 0; i <= target->rank; i++) {
            const double term = i < target->rank ? warp->matrix[k][i] : warp->offsets[k];
            put_term(term, in_doubles, values.terms[axis * (target->rank + 1) + i]);
            values.mixed |= (unsigned)(term != 0) << i;
        }
        values.axis_count++;
    }
    /* Zeros in a square matrix are no reason for another shader. */
    values.mixed =
        values.axis_count == source->rank ? UINT8_MAX : values.mixed & ((1U << target->rank) - 1);
    return values;
}

struct plan {
    const struct warp *warp;
    struct values values;
    fragma_type source, coordinates; /* The second is 0 for an affine map. */
    struct shape shape;
    int split;
};

static struct shader *make_shader(struct op *op, const struct plan *plan, enum reading reading,
                                  int rows)
{
    return op_shader(op, "filter/warp.glsl",
                     "#define READING %d\n#define ORDER %d\n#define MODE %d\n#define SOURCE %d\n"
                     "#define GIVEN %d\n#define AXES %d\n#define TARGET_AXES %d\n"
                     "#define FIRST_IN_ROW %d\n#define MIXED %u\n#define ROWS %d\n",
                     (int)reading, plan->warp->order, (int)plan->warp->mode, (int)plan->source,
                     (int)plan->coordinates, plan->values.axis_count,
                     plan->coordinates ? 1 : plan->warp->target.rank,
                     plan->coordinates ? 0 : plan->split, plan->values.mixed, rows);
}

static struct footprint measure(struct op *op, const struct plan *plan, struct pass_desc pass)
{
    const struct rect grid = layout_grid(plan->shape, LAYOUT_PACKED);
    if (grid.width > INT32_MAX / 4)
        op_check(op, FAIL(FRAGMA_ERROR_UNSUPPORTED,
                          "rows of %d elements are too long to interpolate", plan->shape.width));
    const struct shape places = {grid.width, grid.height, 4, FRAGMA_I32};
    struct store *rows = op_scratch(op, places), *columns = op_scratch(op, places);
    pass.shader = make_shader(op, plan, MEASURES, 1);
    pass.outputs[0] = (struct pass_output){rows, LAYOUT_PACKED};
    pass.outputs[1] = (struct pass_output){columns, LAYOUT_PACKED};
    op_pass(op, &pass);
    return op->status ? (struct footprint){0} : order_measure_reach(op, rows, columns, 4);
}

struct store *warp_record(struct op *op, const struct warp *warp, struct store *source,
                          struct store *const *coordinates)
{
    static const char *const names[] = {"given0", "given1", "given2", "given3",
                                        "given4", "given5", "given6", "given7"};
    struct plan plan = {warp, .source = store_shape(source).type,
                        .coordinates = coordinates ? store_shape(coordinates[0]).type : 0};
    const fragma_type type = warp_result_type(warp->order, plan.source);
    const bool in_doubles = warp->order && type == FRAGMA_F64;
    if (in_doubles || plan.coordinates == FRAGMA_F64)
        require_doubles(op, "interpolation");
    if (op->status || !op_check(op, dims_storage(&warp->target, type, &plan.shape)))
        return NULL;
    struct store *target = op_scratch(op, plan.shape);
    plan.split = coordinates ? 0 : first_in_row(op, &warp->target, target);
    plan.values = values_of(warp, first_in_row(op, &warp->source, source), in_doubles);
    const int axes = plan.values.axis_count, lanes = cell_elements(type);
    const bool whole = (int64_t)rect_area(layout_grid(store_shape(source), LAYOUT_PACKED)) <=
                       op->limits.max_window;
    const double taps = pow(warp->order + 1, axes);
    const int rows =
        whole && op->limits.software && taps <= 4 && dims_count(&warp->target) >= LARGE_TARGET ? 2
                                                                                               : 1;
    struct pass_desc pass = {
        .inputs = {{"source", source, LAYOUT_PACKED}, {"so_far"}},
        .uniforms =
            {{"axes", plan.values.axes, 4 * axes},
             {"target_axes", plan.values.target_axes, 4 * (coordinates ? 1 : warp->target.rank)},
             {"terms", plan.values.terms, 4 * axes * (warp->target.rank + 1)},
             UNIFORM_UINTS("outside", (uint32_t)warp->outside, (uint32_t)(warp->outside >> 32)),
             UNIFORM_INTS("size", plan.shape.width * plan.shape.channels, plan.shape.height)},
        .work = rows * lanes * (taps + axes)};
    for (int k = 0; coordinates && k < axes; k++)
        pass.inputs[2 + k] = (struct pass_input){
            names[k], coordinates[k], LAYOUT_PACKED,
            footprint_blocks((double)lanes / cell_elements(plan.coordinates), rows)};
    if (!whole) {
        pass.inputs[0].footprint = measure(op, &plan, pass);
        pass.shader = make_shader(op, &plan, READS_SLABS, 1);
        return order_record_in_slabs(op, &pass, plan.shape);
    }
    pass.shader = make_shader(op, &plan, READS_WHOLE, rows);
    pass.outputs[0] = (struct pass_output){target, LAYOUT_PACKED, 1, rows};
    op_pass(op, &pass);
    return target;
}
