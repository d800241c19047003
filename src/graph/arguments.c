#include "graph/arguments.h"

#include "base/numbers.h"
#include "base/status.h"
#include "graph/maps.h"
#include "graph/rules.h"
#include "graph/types.h"
#include "graph/views.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const fragma_argument *value_of(const struct call *call, int parameter)
{
    return &call->parameters[parameter].value;
}

static fragma_node *refuse(struct call *call, int parameter, const char *wanted)
{
    const struct parameter *at = &call->parameters[parameter];
    return call_fail(call, parameter, "%.*s must be %s", at->name_length, at->name, wanted);
}

static bool is_list(const fragma_argument *item)
{
    return item->kind == FRAGMA_ARGUMENT_LIST && item->count >= 0 &&
           (item->as.items || !item->count);
}

bool argument_is_none(const struct call *call, int parameter)
{
    return value_of(call, parameter)->kind == FRAGMA_ARGUMENT_NONE;
}

fragma_argument item_as_number(const fragma_argument *item)
{
    fragma_argument number = *item;
    const fragma_node *node = item->kind == FRAGMA_ARGUMENT_NODE ? item->as.node : NULL;
    if (node && node->kind == NODE_CONSTANT) {
        if (type_is_float(node->spec.type))
            return (fragma_argument)FRAGMA_REAL(node_value(node));
        number.kind = node->spec.type == FRAGMA_BOOL  ? FRAGMA_ARGUMENT_BOOL
                      : node->spec.type == FRAGMA_U64 ? FRAGMA_ARGUMENT_UNSIGNED
                                                      : FRAGMA_ARGUMENT_INTEGER;
        number.as.unsigned_integer = node->as.constant.bits;
    }
    if (number.kind == FRAGMA_ARGUMENT_UNSIGNED && number.as.integer >= 0)
        number.kind = FRAGMA_ARGUMENT_INTEGER;
    return number;
}

int64_t item_integer(struct call *call, int parameter, const fragma_argument *item)
{
    const fragma_argument number = item_as_number(item);
    if (number.kind == FRAGMA_ARGUMENT_INTEGER || number.kind == FRAGMA_ARGUMENT_BOOL)
        return number.as.integer;
    refuse(call, parameter,
           number.kind == FRAGMA_ARGUMENT_NODE ? "a plain integer, not one that is computed"
                                               : "an integer");
    return 0;
}

double item_real(struct call *call, int parameter, const fragma_argument *item)
{
    const fragma_argument number = item_as_number(item);
    if (number.kind == FRAGMA_ARGUMENT_INTEGER || number.kind == FRAGMA_ARGUMENT_BOOL)
        return (double)number.as.integer;
    if (number.kind == FRAGMA_ARGUMENT_UNSIGNED)
        return (double)number.as.unsigned_integer;
    if (number.kind == FRAGMA_ARGUMENT_REAL)
        return number.as.real;
    refuse(call, parameter,
           number.kind == FRAGMA_ARGUMENT_NODE ? "a plain number, not one that is computed"
                                               : "a number");
    return 0;
}

/* The widest kind of number in nested lists that have this shape, or else FRAGMA_ARGUMENT_NODE. */
static fragma_argument_kind survey(const fragma_argument *item, const struct dims *dims, int depth)
{
    if (depth == dims->rank) {
        const fragma_argument_kind kind =
            item->kind == FRAGMA_ARGUMENT_NODE ? item->kind : item_as_number(item).kind;
        return kind >= FRAGMA_ARGUMENT_BOOL && kind <= FRAGMA_ARGUMENT_REAL ? kind
                                                                            : FRAGMA_ARGUMENT_NODE;
    }
    if (!is_list(item) || item->count != dims->sides[depth])
        return FRAGMA_ARGUMENT_NODE;
    fragma_argument_kind widest = item->count ? FRAGMA_ARGUMENT_BOOL : FRAGMA_ARGUMENT_REAL;
    for (int i = 0; i < item->count; i++) {
        const fragma_argument_kind kind = survey(&item->as.items[i], dims, depth + 1);
        if (kind == FRAGMA_ARGUMENT_NODE)
            return kind;
        widest = MAX(widest, kind);
    }
    return widest;
}

struct literal {
    fragma_type type;
    uint8_t *next;
    struct range range;
};

static void gather(struct call *call, int parameter, const fragma_argument *item,
                   struct literal *literal)
{
    for (int i = 0; is_list(item) && i < item->count; i++)
        gather(call, parameter, &item->as.items[i], literal);
    if (is_list(item))
        return;
    const double real = item_real(call, parameter, item);
    const uint8_t truth = real != 0;
    const void *bytes = literal->type == FRAGMA_BOOL  ? (const void *)&truth
                        : literal->type == FRAGMA_F64 ? (const void *)&real
                                                      : (const void *)&item->as.integer;
    memcpy(literal->next, bytes, fragma_type_size(literal->type));
    literal->next += fragma_type_size(literal->type);
    literal->range =
        (struct range){fmin(literal->range.low, real), fmax(literal->range.high, real)};
}

/* Reals are kept as f64, but do not by themselves make work precise. */
static fragma_node *build_numbers(struct call *call, int parameter, const fragma_argument *list,
                                  const struct dims *dims, fragma_argument_kind kind)
{
    static const fragma_type types[] = {FRAGMA_BOOL, FRAGMA_I64, FRAGMA_U64, FRAGMA_F64};
    uint8_t *values = calloc((size_t)dims_count(dims) + 1, fragma_type_size(FRAGMA_F64));
    if (!values) {
        build_check(call->builder, FAIL_MEMORY());
        return refuse(call, parameter, "shorter");
    }
    struct literal literal = {types[kind - FRAGMA_ARGUMENT_BOOL], values};
    gather(call, parameter, list, &literal);
    if (literal.type == FRAGMA_U64 && literal.range.low < 0)
        refuse(call, parameter, "integers that one type holds");
    fragma_node *node = build_literal(call->builder, literal.type, dims, values);
    node->range = literal.range;
    free(values);
    return node;
}

static fragma_node *build_item(struct call *call, int parameter, const fragma_argument *item,
                               int depth);

static fragma_node **allocate_nodes(struct call *call, int count)
{
    fragma_node **nodes = (fragma_node **)calloc((size_t)count, sizeof(fragma_node *));
    if (!nodes && !call->builder->status)
        call->builder->status = FAIL_MEMORY();
    return nodes;
}

static fragma_node *build_list(struct call *call, int parameter, const fragma_argument *list,
                               int depth)
{
    struct builder *builder = call->builder;
    struct dims dims = {0};
    for (const fragma_argument *at = list; at && is_list(at);
         at = at->count ? at->as.items : NULL) {
        if (depth + dims.rank == FRAGMA_MAX_RANK)
            return refuse(call, parameter, "nested 8 deep at most");
        dims.sides[dims.rank++] = at->count;
    }
    const fragma_argument_kind kind = survey(list, &dims, 0);
    if (kind != FRAGMA_ARGUMENT_NODE)
        return build_numbers(call, parameter, list, &dims, kind);
    fragma_node **nodes = allocate_nodes(call, list->count);
    if (!nodes)
        return refuse(call, parameter, "shorter");
    for (int i = 0; i < list->count; i++) {
        nodes[i] = build_item(call, parameter, &list->as.items[i], depth + 1);
        if (!dims_equal(&nodes[i]->spec.dims, &nodes[0]->spec.dims))
            call_fail(call, parameter, "the items of a list have the shapes %s and %s",
                      dims_name(&nodes[0]->spec.dims).text, dims_name(&nodes[i]->spec.dims).text);
    }
    const fragma_type type = rules_common_type(builder, nodes, list->count);
    for (int i = 0; i < list->count; i++)
        nodes[i] = build_new_axis(builder, build_promoted(builder, nodes[i], type), 0);
    fragma_node *node = build_concatenate(builder, nodes, list->count, 0);
    free((void *)nodes);
    return node;
}

static fragma_node *build_item(struct call *call, int parameter, const fragma_argument *item,
                               int depth)
{
    if (item->kind == FRAGMA_ARGUMENT_NODE && item->as.node)
        return item->as.node;
    if (is_list(item) && !call->builder->status)
        return build_list(call, parameter, item, depth);
    fragma_node *node;
    switch (item_as_number(item).kind) {
    case FRAGMA_ARGUMENT_BOOL:
        return build_truth(call->builder, item->as.integer != 0);
    case FRAGMA_ARGUMENT_INTEGER:
        return build_integer(call->builder, item->as.integer);
    case FRAGMA_ARGUMENT_UNSIGNED:
        node = build_bits(call->builder, FRAGMA_U64, item->as.unsigned_integer);
        node->weak = !call->builder->status;
        return node;
    case FRAGMA_ARGUMENT_REAL:
        return build_real(call->builder, item->as.real);
    default:
        return refuse(call, parameter, "an array or a number");
    }
}

fragma_node *item_operand(struct call *call, int parameter, const fragma_argument *item)
{
    return build_item(call, parameter, item, 0);
}

fragma_node *argument_operand(struct call *call, int parameter)
{
    return item_operand(call, parameter, value_of(call, parameter));
}

fragma_node *argument_array(struct call *call, int parameter)
{
    return build_strong(call->builder, argument_operand(call, parameter));
}

fragma_node *argument_picture(struct call *call, int parameter, int least_rank)
{
    fragma_node *node = argument_array(call, parameter);
    if (dims_are_picture(&node->spec.dims) && node->spec.dims.rank >= least_rank)
        return node;
    return call_fail(call, parameter,
                     "a picture has the shape (H, W) or (H, W, C) with 1 to 4 channels, not %s",
                     dims_name(&node->spec.dims).text);
}

fragma_node **argument_arrays(struct call *call, int parameter, int *count)
{
    enum { MOST_SLICES = 1 << 16 };
    const fragma_argument *list = value_of(call, parameter);
    fragma_node *whole = is_list(list) ? NULL : argument_array(call, parameter);
    struct dims dims = whole ? whole->spec.dims : (struct dims){1, {list->count}};
    if (!dims.rank || !dims.sides[0] || dims.sides[0] > MOST_SLICES) {
        refuse(call, parameter, "a list of 1 to 65536 arrays");
        return NULL;
    }
    *count = (int)dims.sides[0];
    memmove(dims.sides, dims.sides + 1, (size_t)--dims.rank * sizeof *dims.sides);
    fragma_node **nodes = allocate_nodes(call, *count);
    for (int i = 0; nodes && i < *count; i++)
        nodes[i] =
            whole ? build_reshape(call->builder,
                                  build_slice(call->builder, whole, 0, i, 1, EDGE_NEVER), &dims)
                  : item_operand(call, parameter, &list->as.items[i]);
    return nodes;
}

bool argument_truth(struct call *call, int parameter)
{
    const fragma_argument number = item_as_number(value_of(call, parameter));
    if (number.kind != FRAGMA_ARGUMENT_BOOL && number.kind != FRAGMA_ARGUMENT_INTEGER)
        refuse(call, parameter, "True or False");
    return !call->builder->status && number.as.integer;
}

int64_t argument_integer(struct call *call, int parameter)
{
    return item_integer(call, parameter, value_of(call, parameter));
}

double argument_real(struct call *call, int parameter)
{
    return item_real(call, parameter, value_of(call, parameter));
}

fragma_type argument_type(struct call *call, int parameter, fragma_type fallback)
{
    const fragma_argument *value = value_of(call, parameter);
    fragma_type type = value->kind == FRAGMA_ARGUMENT_TYPE ? value->as.type : FRAGMA_TYPE_DEFAULT;
    if (value->kind == FRAGMA_ARGUMENT_STRING && value->as.string)
        type = type_named(value->as.string);
    if (fragma_type_size(type))
        return type;
    if (value->kind != FRAGMA_ARGUMENT_NONE)
        refuse(call, parameter, "a type, such as uint8 or float32");
    return fallback;
}

int argument_choice(struct call *call, int parameter, const char *choices)
{
    const fragma_argument *value = value_of(call, parameter);
    const char *name = value->kind == FRAGMA_ARGUMENT_STRING ? value->as.string : NULL;
    int index = 0;
    for (const char *at = choices; name && *at; at += strspn(at, " "), index++) {
        const size_t length = strcspn(at, " ");
        if (!strncmp(at, name, length) && !name[length])
            return index;
        at += length;
    }
    const struct parameter *at = &call->parameters[parameter];
    call_fail(call, parameter, "%.*s must be one of: %s", at->name_length, at->name, choices);
    return 0;
}

struct dims argument_integers(struct call *call, int parameter)
{
    const fragma_argument *value = value_of(call, parameter);
    if (!is_list(value))
        return (struct dims){1, {item_integer(call, parameter, value)}};
    if (value->count > FRAGMA_MAX_RANK)
        refuse(call, parameter, "8 integers at most, since an array has at most 8 dimensions");
    struct dims dims = {MIN(value->count, FRAGMA_MAX_RANK)};
    for (int i = 0; i < dims.rank; i++)
        dims.sides[i] = item_integer(call, parameter, &value->as.items[i]);
    return dims;
}

struct dims argument_shape(struct call *call, int parameter)
{
    const struct dims given = argument_integers(call, parameter);
    struct dims dims = {0};
    if (!call->builder->status && dims_make(given.rank, given.sides, &dims))
        call_fail(call, parameter, "%s", fragma_last_error());
    return dims;
}

int item_axis(struct call *call, int parameter, int64_t axis, int rank)
{
    if (axis >= -rank && axis < rank)
        return (int)(axis < 0 ? axis + rank : axis);
    call_fail(call, parameter, "axis %" PRId64 " is out of bounds for an array of %d dimension%s",
              axis, rank, rank == 1 ? "" : "s");
    return 0;
}

int argument_axis(struct call *call, int parameter, int rank)
{
    return item_axis(call, parameter, argument_integer(call, parameter), rank);
}

int argument_axes(struct call *call, int parameter, int rank, int axes[FRAGMA_MAX_RANK])
{
    const struct dims given = argument_is_none(call, parameter)
                                  ? (struct dims){rank, {0, 1, 2, 3, 4, 5, 6, 7}}
                                  : argument_integers(call, parameter);
    unsigned seen = 0;
    for (int i = 0; i < given.rank; i++) {
        axes[i] = item_axis(call, parameter, given.sides[i], rank);
        if (seen >> axes[i] & 1)
            call_fail(call, parameter, "axis %d is given twice", axes[i]);
        seen |= 1U << axes[i];
    }
    return call->builder->status ? 0 : given.rank;
}

unsigned argument_axis_set(struct call *call, int parameter, int rank)
{
    int axes[FRAGMA_MAX_RANK];
    unsigned set = 0;
    for (int i = argument_axes(call, parameter, rank, axes); i-- > 0;)
        set |= 1U << axes[i];
    return set;
}
