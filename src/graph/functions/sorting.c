/* Sorting, and the distinct values that follow from it. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/gather.h"
#include "graph/keys.h"
#include "graph/maps.h"
#include "graph/masks.h"
#include "graph/sort.h"
#include "graph/table.h"
#include "graph/views.h"

/* The variant is 1 for argsort. */
static fragma_node *sort(struct call *call)
{
    enum { A, AXIS, KIND, STABLE, DESCENDING };
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, A);
    const bool flat =
        argument_is_none(call, AXIS) || (call->function->variant && !x->spec.dims.rank);
    x = flat ? build_flatten(builder, x) : x;
    const int axis = flat ? 0 : argument_axis(call, AXIS, x->spec.dims.rank);
    const int last = x->spec.dims.rank - 1;
    if (!argument_is_none(call, KIND))
        (void)argument_choice(call, KIND, "stable quicksort mergesort heapsort");
    if (!argument_is_none(call, STABLE))
        (void)argument_truth(call, STABLE);
    const struct sorted sorted = build_sort(builder, build_move_axis(builder, x, axis, last),
                                            argument_truth(call, DESCENDING));
    return build_move_axis(builder, call->function->variant ? sorted.places : sorted.values, last,
                           axis);
}

enum part { VALUES, COUNTS, INDICES, INVERSE };

/* Whether each sorted value differs from the one before. */
static fragma_node *starts_run(struct builder *builder, const struct sorted *sorted, bool equal_nan)
{
    fragma_node *keys = sorted->keys;
    fragma_node *earlier = build_slice(builder, keys, 0, -1, node_count(keys), EDGE_REPEAT);
    fragma_node *is_first = build_not(
        builder, build_cast(builder, build_index(builder, &keys->spec.dims), FRAGMA_BOOL));
    fragma_node *starts = build_test(
        builder, &map_or, NODES(is_first, build_test(builder, &map_less, NODES(earlier, keys))));
    if (equal_nan || !type_is_float(sorted->values->spec.type))
        return starts;
    return build_test(builder, &map_or,
                      NODES(starts, build_test(builder, &map_isnan, &sorted->values, 1)));
}

/* Each element's run, from the run of each sorted value and the places that those came from. */
static fragma_node *inverse_of(struct builder *builder, fragma_node *starts, fragma_node *places)
{
    fragma_node *runs = build_scaled_sum(builder, build_bits(builder, FRAGMA_I64, UINT64_MAX), 1,
                                         build_function(builder, "cumsum", &starts, 1));
    return build_gather_flat(builder, runs, build_sort(builder, places, false).places);
}

static fragma_node *unique(struct call *call)
{
    struct builder *builder = call->builder;
    const enum part part = (enum part)call->function->variant;
    fragma_node *x = argument_array(call, 0);
    const bool equal_nan = call->parameter_count > 1 && argument_truth(call, 1);
    struct sorted sorted = build_sort(builder, build_flatten(builder, x), false);
    if (!node_count(x) || builder->status)
        return part == VALUES
                   ? sorted.values
                   : build_reshape(builder, sorted.places,
                                   part == INVERSE ? &x->spec.dims : &sorted.places->spec.dims);
    if (part == INVERSE)
        return build_reshape(
            builder, inverse_of(builder, starts_run(builder, &sorted, false), sorted.places),
            &x->spec.dims);
    /* The values are kept, so that they are sorted only once. */
    if (part == VALUES) {
        sorted.values = build_now(builder, sorted.values);
        sorted.keys = build_keys(builder, sorted.values, false);
    }
    fragma_node *starts = build_true_places(builder, starts_run(builder, &sorted, equal_nan));
    if (part != COUNTS)
        return build_gather_flat(builder, part == VALUES ? sorted.values : sorted.places, starts);
    return build_call(
        builder, "diff",
        FRAGMA_CALL(FRAGMA_NODE(starts), FRAGMA_INTEGER(node_count(x), .name = "append")));
}

#define PARAMETERS "a, axis=-1, kind=None, stable=None, descending=False"

static const struct function functions[] = {
    {"sort", "", PARAMETERS, "The values in order. Every kind is stable, and NaN is always last.",
     sort},
    {"argsort", "", PARAMETERS, "The indices that would sort them.", sort, NULL, 1},
    {"unique", "", "ar, equal_nan=True", "The distinct values, in order.", unique, NULL, VALUES},
    {"unique_values", "", "x", "The same, where no NaN equals another.", unique, NULL, VALUES},
    {"unique_counts", "", "x",
     "How often each of those occurs. In a text it gives (values, counts).", unique, NULL, COUNTS},
    {"unique_indices", "", "x", "Where each of those first occurs in the flattened array.", unique,
     NULL, INDICES},
    {"unique_inverse", "", "x",
     "Which of those each element is. In a text it gives (values, inverse).", unique, NULL,
     INVERSE},
};

const struct family sorting_family = {"Sorting", functions, COUNT_OF(functions)};
