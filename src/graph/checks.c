#include "graph/checks.h"

#include "base/status.h"
#include "graph/maps.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/types.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

struct check {
    struct limits limits;
    fragma_type type; /* Of 64 bits. */
};

static fragma_status judge_value(const struct check *check, const void *bytes)
{
    const struct limits *limits = &check->limits;
    union {
        double real;
        int64_t integer;
        uint64_t natural;
    } value;
    memcpy(&value, bytes, sizeof value);
    const double real = check->type == FRAGMA_F64   ? value.real
                        : check->type == FRAGMA_I64 ? (double)value.integer
                                                    : (double)value.natural;
    if (real >= limits->low && real <= limits->high)
        return FRAGMA_OK;
    if (check->type == FRAGMA_F64)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s %.15g %s", limits->subject, real, limits->complaint);
    return FAIL(FRAGMA_ERROR_ARGUMENT, "%s %s%" PRIu64 " %s", limits->subject, real < 0 ? "-" : "",
                real < 0 ? 0 - value.natural : value.natural, limits->complaint);
}

static fragma_status judge(const struct host_call *call)
{
    TRY(judge_value(call->data, call->inputs[1]));
    return judge_value(call->data, call->inputs[0]);
}

static void record_check(struct opaque_call *call)
{
    struct check *check = op_allocate(call->op, sizeof *check);
    if (check)
        *check = *(const struct check *)call->data;
    op_host(call->op, &(struct host_desc){judge, check, {call->operands[0], call->operands[1]}});
    call->results[0] = op_zeros(call->op, (struct shape){1, 1, 1, FRAGMA_I32});
}

/* Whether both ends of its range are among its values, or are zero. */
static bool has_exact_range(const fragma_node *node)
{
    return node->kind == NODE_CONSTANT || (node->kind == NODE_INPUT && node->as.input.literal);
}

fragma_node *checked_within(struct call *call, int parameter, fragma_node *node,
                            const struct limits *limits)
{
    static const struct opaque kind = {"check", record_check};
    /* Its second operand only brings the check into the graph. */
    static const struct primitive after = {"check", "$0", 1, .by_bits = true};
    struct builder *builder = call->builder;
    const bool is_real = type_is_float(node->spec.type);
    const struct range range = node->range;
    if (!node_count(node) || (!is_real && range.low >= limits->low && range.high <= limits->high))
        return node;
    const double worst = range.high > limits->high ? range.high : range.low;
    if (!is_real && has_exact_range(node) && worst != 0 && fabs(worst) < 0x1p53)
        return call_fail(call, parameter, "%s %.0f %s", limits->subject, worst, limits->complaint);
    struct check check = {*limits, is_real                         ? FRAGMA_F64
                                   : node->spec.type == FRAGMA_U64 ? FRAGMA_U64
                                                                   : FRAGMA_I64};
    fragma_node *ends[] = {
        build_cast(builder, build_function(builder, "min", &node, 1), check.type),
        build_cast(builder, build_function(builder, "max", &node, 1), check.type)};
    fragma_node *passed = build_opaque(builder, &kind, &check, sizeof check,
                                       &(struct array_spec){.type = FRAGMA_I32}, ends, 2);
    node = build_cast(builder, node, is_real ? node->spec.type : FRAGMA_I64);
    node = build_map(builder, &after, node->spec.type, false, NODES(node, passed));
    if (!is_real)
        node->range = (struct range){fmin(fmax(range.low, limits->low), limits->high),
                                     fmax(fmin(range.high, limits->high), limits->low)};
    return node;
}
