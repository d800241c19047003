/* Python's a[...] with integers, slices, None and an ellipsis. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/maps.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/views.h"

#include <inttypes.h>

/* What indices select along one axis of the array. */
struct run {
    int64_t first, step, count;
};

struct selection {
    struct run runs[FRAGMA_MAX_RANK];
    struct view view;
};

static struct run slice_run(struct call *call, int parameter, const fragma_argument *slice,
                            int64_t side)
{
    if (slice->count != 3 || !slice->as.items) {
        call_fail(call, parameter, "a slice has a start, a stop and a step");
        return (struct run){0};
    }
    const fragma_argument *items = slice->as.items;
    int64_t step = items[2].kind ? item_integer(call, parameter, &items[2]) : 1, ends[2];
    if (!step) {
        call_fail(call, parameter, "the step of a slice cannot be zero");
        return (struct run){0};
    }
    step = CLAMP(step, -MAX(side, 1), MAX(side, 1));
    const int64_t low = step < 0 ? -1 : 0, high = side + low;
    for (int i = 0; i < 2; i++) {
        const int64_t given = items[i].kind ? item_integer(call, parameter, &items[i]) : 0;
        ends[i] = !items[i].kind ? ((step < 0) == !i ? high : low)
                                 : CLAMP(given < 0 ? given + side : given, low, high);
    }
    const int64_t distance = step < 0 ? ends[0] - ends[1] : ends[1] - ends[0];
    const int64_t count = distance > 0 ? (distance - 1) / (step < 0 ? -step : step) + 1 : 0;
    return (struct run){ends[0], count > 1 ? step : 1, count};
}

static struct run integer_run(struct call *call, int parameter, const fragma_argument *item,
                              int axis, int64_t side)
{
    const fragma_argument number = item_as_number(item);
    if (number.kind != FRAGMA_ARGUMENT_INTEGER) {
        call_fail(call, parameter, "an index is an integer, a slice, None or an ellipsis");
        return (struct run){0};
    }
    const int64_t index = number.as.integer;
    if (index < -side || index >= side) {
        call_fail(call, parameter,
                  "index %" PRId64 " is out of bounds for axis %d with size %" PRId64, index, axis,
                  side);
        return (struct run){0};
    }
    return (struct run){index < 0 ? index + side : index, 1, 1};
}

/* Gives the axes that the ellipsis stands for. */
static int count_skipped(struct call *call, int parameter, const struct dims *dims)
{
    const fragma_argument *list = &call->parameters[parameter].value;
    int used = 0, ellipses = 0, rank = dims->rank;
    for (int i = 0; i < list->count; i++) {
        const fragma_argument_kind kind = list->as.items[i].kind;
        ellipses += kind == FRAGMA_ARGUMENT_ELLIPSIS;
        used += kind != FRAGMA_ARGUMENT_ELLIPSIS && kind != FRAGMA_ARGUMENT_NONE;
        rank += kind == FRAGMA_ARGUMENT_NONE                                        ? 1
                : kind == FRAGMA_ARGUMENT_ELLIPSIS || kind == FRAGMA_ARGUMENT_SLICE ? 0
                                                                                    : -1;
    }
    if (ellipses > 1)
        call_fail(call, parameter, "an index can have only one ellipsis");
    if (used > dims->rank)
        call_fail(call, parameter, "%d indices are too many for the shape %s", used,
                  dims_name(dims).text);
    if (rank > FRAGMA_MAX_RANK)
        call_fail(call, parameter, "an array has at most %d dimensions", FRAGMA_MAX_RANK);
    return dims->rank - used;
}

static void select_run(struct selection *selection, int axis, struct run run, bool kept)
{
    struct view *view = &selection->view;
    selection->runs[axis] = run;
    view->axes[axis] =
        (struct view_axis){kept ? view->dims.rank : 0, EDGE_NEVER, run.first, kept ? run.step : 0};
    if (kept)
        view->dims.sides[view->dims.rank++] = run.count;
}

/* The indices are the last arguments, from position `parameter` on. */
static struct selection read_selection(struct call *call, int parameter, const struct dims *dims)
{
    const fragma_argument *list = &call->parameters[parameter].value;
    const int skipped = count_skipped(call, parameter, dims);
    struct selection selection = {0};
    int axis = 0;
    for (int i = 0; i < list->count && !call->builder->status; i++) {
        const fragma_argument *item = &list->as.items[i];
        call->parameters[parameter].given = parameter + i;
        if (item->kind == FRAGMA_ARGUMENT_NONE) {
            selection.view.dims.sides[selection.view.dims.rank++] = 1;
        } else if (item->kind == FRAGMA_ARGUMENT_ELLIPSIS) {
            for (const int end = axis + skipped; axis < end; axis++)
                select_run(&selection, axis, (struct run){0, 1, dims->sides[axis]}, true);
        } else {
            const bool kept = item->kind == FRAGMA_ARGUMENT_SLICE;
            select_run(&selection, axis,
                       kept ? slice_run(call, parameter, item, dims->sides[axis])
                            : integer_run(call, parameter, item, axis, dims->sides[axis]),
                       kept);
            axis++;
        }
    }
    for (; axis < dims->rank && !call->builder->status; axis++)
        select_run(&selection, axis, (struct run){0, 1, dims->sides[axis]}, true);
    return selection;
}

static fragma_node *get_item(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const struct selection selection = read_selection(call, 1, &x->spec.dims);
    return build_view(call->builder, x, &selection.view);
}

/* Spreads values along an axis to where a run lies, and narrows the mask to those places. */
static fragma_node *scatter_run(struct builder *builder, fragma_node *values, fragma_node **mask,
                                const struct dims *dims, int axis, struct run run)
{
    const int64_t stride = run.step < 0 ? -run.step : run.step, side = dims->sides[axis];
    const int64_t first = run.step < 0 ? run.first + (run.count - 1) * run.step : run.first;
    if (run.step < 0)
        values =
            build_call(builder, "flip", FRAGMA_CALL(FRAGMA_NODE(values), FRAGMA_INTEGER(axis)));
    if (run.count == side)
        return values;
    fragma_node *place =
        build_arithmetic(builder, &map_subtract, build_coordinate(builder, dims, axis),
                         build_integer(builder, first));
    fragma_node *inside = build_function(
        builder, "clip",
        NODES(place, build_integer(builder, 0), build_integer(builder, (run.count - 1) * stride)));
    if (stride > 1) {
        values = build_call(
            builder, "repeat",
            FRAGMA_CALL(FRAGMA_NODE(values), FRAGMA_INTEGER(stride), FRAGMA_INTEGER(axis)));
        inside = build_arithmetic(
            builder, &map_subtract, inside,
            build_arithmetic(builder, &map_remainder, inside, build_integer(builder, stride)));
    }
    *mask = build_test(builder, &map_and,
                       NODES(*mask, build_comparison(builder, &map_equal, place, inside)));
    return build_slice(builder, values, axis, -first, side, EDGE_REPEAT);
}

static fragma_node *set_item(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, 0), *values = argument_operand(call, 1);
    const struct selection selection = read_selection(call, 2, &x->spec.dims);
    values = values->weak || rules_are_exact(builder)
                 ? build_promoted(builder, values, x->spec.type)
                 : build_cast(builder, values, x->spec.type);
    values = build_broadcast(builder, values, &selection.view.dims);
    if (builder->status || !node_count(values))
        return x;
    struct dims block = x->spec.dims;
    for (int axis = 0; axis < block.rank; axis++)
        block.sides[axis] = selection.runs[axis].count;
    values = build_reshape(builder, values, &block);
    fragma_node *mask = build_bits(builder, FRAGMA_BOOL, true);
    for (int axis = 0; axis < block.rank; axis++)
        values = scatter_run(builder, values, &mask, &x->spec.dims, axis, selection.runs[axis]);
    return build_select(builder, mask, values, x);
}

static fragma_node *diff(struct call *call)
{
    enum { HIGHEST_ORDER = 1024 };
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, 0);
    const int64_t order = argument_integer(call, 1);
    const int axis = argument_axis(call, 2, x->spec.dims.rank);
    if (order < 0 || order > HIGHEST_ORDER)
        return call_fail(call, 1, "n must be from 0 to %d", HIGHEST_ORDER);
    for (int parameter = 3; parameter <= 4 && order; parameter++) {
        if (argument_is_none(call, parameter))
            continue;
        fragma_node *end = argument_operand(call, parameter);
        struct dims dims = x->spec.dims;
        dims.sides[axis] = 1;
        if (!end->spec.dims.rank)
            end = build_broadcast(
                builder, build_promoted(builder, end, rules_common_type(builder, NODES(x, end))),
                &dims);
        const fragma_argument parts[] = {FRAGMA_NODE(end), FRAGMA_NODE(x), FRAGMA_NODE(end)};
        const fragma_argument both = {
            .kind = FRAGMA_ARGUMENT_LIST, .count = 2, .as.items = &parts[parameter - 3]};
        x = build_call(builder, "concatenate", FRAGMA_CALL(both, FRAGMA_INTEGER(axis)));
    }
    for (int i = 0; i < order && x->spec.dims.sides[axis]; i++) {
        const int64_t count = x->spec.dims.sides[axis] - 1;
        x = build_function(builder, x->spec.type == FRAGMA_BOOL ? "not_equal" : "subtract",
                           NODES(build_slice(builder, x, axis, 1, count, EDGE_NEVER),
                                 build_slice(builder, x, axis, 0, count, EDGE_NEVER)));
    }
    return x;
}

static const struct function functions[] = {
    {"getitem", "", "a, *indices", "a[indices], with integers, slices, None and an ellipsis.",
     get_item},
    {"setitem", "", "a, value, *indices", "A copy of a in which a[indices] is value.", set_item},
    {"diff", "", "a, n=1, axis=-1, prepend=None, append=None",
     "The differences of neighbours, taken n times.", diff},
};

const struct family indexing_family = {"Indexing", functions, COUNT_OF(functions)};
