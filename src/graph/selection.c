#include "graph/selection.h"

#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/gather.h"
#include "graph/maps.h"
#include "graph/masks.h"
#include "graph/types.h"

#include <inttypes.h>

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
        call_fail(
            call, parameter,
            "an index is an integer, a slice, None, an ellipsis, an array of integers or a mask");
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

/* More than these select no array that can exist. */
enum { MOST_INDICES = 4 * FRAGMA_MAX_RANK };

/* An index as an array of integers or a mask, or NULL for any other. */
static fragma_node *as_array(struct call *call, int parameter, const fragma_argument *item)
{
    const fragma_argument_kind kind = item_as_number(item).kind;
    if (kind != FRAGMA_ARGUMENT_NODE && kind != FRAGMA_ARGUMENT_LIST &&
        kind != FRAGMA_ARGUMENT_BOOL)
        return NULL;
    return item_operand(call, parameter, item);
}

/* The axes that an index stands for, unless it is an ellipsis. */
static int axes_of(const fragma_argument *item, const fragma_node *array)
{
    if (array && array->spec.type == FRAGMA_BOOL)
        return array->spec.dims.rank;
    return item->kind != FRAGMA_ARGUMENT_ELLIPSIS && item->kind != FRAGMA_ARGUMENT_NONE;
}

/* Gives the axes that the ellipsis stands for. */
static int count_skipped(struct call *call, int parameter, const struct dims *dims,
                         fragma_node *const *arrays)
{
    const fragma_argument *list = &call->parameters[parameter].value;
    int used = 0, ellipses = 0, rank = dims->rank;
    for (int i = 0; i < list->count; i++) {
        const fragma_argument_kind kind = list->as.items[i].kind;
        const int axes = axes_of(&list->as.items[i], arrays[i]);
        ellipses += kind == FRAGMA_ARGUMENT_ELLIPSIS;
        used += axes;
        rank += (kind == FRAGMA_ARGUMENT_NONE || kind == FRAGMA_ARGUMENT_SLICE) - axes;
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

static void broadcast_with(struct builder *builder, struct selection *selection,
                           const struct dims *dims)
{
    selection->arrays_dims = broadcast_dims(
        builder, NODES(build_index(builder, &selection->arrays_dims), build_index(builder, dims)));
    selection->has_arrays = true;
}

static void select_by_mask(struct call *call, int parameter, struct selection *selection,
                           const struct dims *dims, int axis, fragma_node *mask)
{
    struct builder *builder = call->builder;
    const struct dims *own = &mask->spec.dims;
    for (int i = 0; i < own->rank; i++)
        if (own->sides[i] != dims->sides[axis + i])
            call_fail(call, parameter,
                      "a mask of the shape %s does not match the shape %s at axis %d",
                      dims_name(own).text, dims_name(dims).text, axis + i);
    fragma_node *places = build_true_places(builder, mask);
    build_unravel(builder, places, own, &selection->arrays[axis]);
    broadcast_with(builder, selection, &places->spec.dims);
}

static void select_by_array(struct call *call, int parameter, struct selection *selection,
                            const struct dims *dims, int axis, fragma_node *array)
{
    if (array->spec.type == FRAGMA_BOOL) {
        select_by_mask(call, parameter, selection, dims, axis, array);
        return;
    }
    selection->arrays[axis] = checked_indices(call, parameter, array, axis, dims->sides[axis]);
    broadcast_with(call->builder, selection, &array->spec.dims);
}

/* As in NumPy, the axes of the arrays take the place of those indices and any integers, if all lie
 * side by side. Otherwise they come first. */
static void place_arrays(struct selection *selection, int position, int *latest)
{
    if (*latest < 0)
        selection->arrays_place = selection->view.dims.rank;
    else if (*latest != position - 1)
        selection->arrays_place = 0;
    *latest = position;
}

struct selection selection_read(struct call *call, int parameter, const struct dims *dims)
{
    const fragma_argument *list = &call->parameters[parameter].value;
    struct selection selection = {0};
    fragma_node *arrays[MOST_INDICES] = {0};
    if (list->count > MOST_INDICES) {
        call_fail(call, parameter, "%d indices are too many", list->count);
        return selection;
    }
    for (int i = 0; i < list->count; i++)
        arrays[i] = as_array(call, parameter, &list->as.items[i]);
    const int skipped = count_skipped(call, parameter, dims, arrays);
    int axis = 0, latest = -1;
    for (int i = 0; i < list->count && !call->builder->status; i++) {
        const fragma_argument *item = &list->as.items[i];
        call->parameters[parameter].given = parameter + i;
        if (item->kind == FRAGMA_ARGUMENT_NONE) {
            selection.view.dims.sides[selection.view.dims.rank++] = 1;
        } else if (item->kind == FRAGMA_ARGUMENT_ELLIPSIS) {
            for (const int end = axis + skipped; axis < end; axis++)
                select_run(&selection, axis, (struct run){0, 1, dims->sides[axis]}, true);
        } else if (item->kind == FRAGMA_ARGUMENT_SLICE) {
            select_run(&selection, axis, slice_run(call, parameter, item, dims->sides[axis]), true);
        } else {
            place_arrays(&selection, i, &latest);
            if (arrays[i])
                select_by_array(call, parameter, &selection, dims, axis, arrays[i]);
            else
                select_run(&selection, axis,
                           integer_run(call, parameter, item, axis, dims->sides[axis]), false);
        }
        axis += axes_of(item, arrays[i]);
    }
    for (; axis < dims->rank && !call->builder->status; axis++)
        select_run(&selection, axis, (struct run){0, 1, dims->sides[axis]}, true);
    return selection;
}

/* With so many more axes of length 1 at the end. */
static fragma_node *followed_by(struct builder *builder, fragma_node *node, int count)
{
    for (int i = 0; i < count; i++)
        node = build_new_axis(builder, node, node->spec.dims.rank);
    return node;
}

struct dims selection_locate(struct call *call, int parameter, const struct selection *selection,
                             int rank, fragma_node **coordinates)
{
    struct builder *builder = call->builder;
    const struct dims *plain = &selection->view.dims, *added = &selection->arrays_dims;
    const int place = selection->arrays_place;
    if (plain->rank + added->rank > FRAGMA_MAX_RANK)
        call_fail(call, parameter, "an array has at most %d dimensions", FRAGMA_MAX_RANK);
    struct dims dims = {builder->status ? 0 : plain->rank + added->rank};
    for (int i = 0; i < dims.rank; i++)
        dims.sides[i] = i < place                 ? plain->sides[i]
                        : i < place + added->rank ? added->sides[i - place]
                                                  : plain->sides[i - added->rank];
    for (int axis = 0; axis < rank; axis++) {
        const struct view_axis *at = &selection->view.axes[axis];
        if (selection->arrays[axis]) {
            coordinates[axis] = followed_by(builder, selection->arrays[axis], plain->rank - place);
            continue;
        }
        coordinates[axis] = build_bits(builder, FRAGMA_I64, (uint64_t)at->offset);
        if (at->step && !builder->status)
            coordinates[axis] = build_scaled_sum(
                builder, coordinates[axis], at->step,
                build_coordinate(builder, &dims, at->from + (at->from >= place ? added->rank : 0)));
    }
    return dims;
}
