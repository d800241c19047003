#include "graph/node.h"

#include "base/sized.h"
#include "base/status.h"
#include "graph/types.h"

#include <stdlib.h>

fragma_node *node_create(enum node_kind kind, const struct array_spec *spec,
                         fragma_node *const *operands, int count)
{
    fragma_node *node = calloc(1, sizeof *node + (size_t)count * sizeof(fragma_node *));
    if (!node)
        return NULL;
    node->references = 1;
    node->kind = kind;
    node->spec = *spec;
    node->operand_count = count;
    node->operands = (fragma_node **)(node + 1);
    type_bounds(spec->type, &node->range.low, &node->range.high);
    for (int i = 0; i < count; i++) {
        node->operands[i] = fragma_node_retain(operands[i]);
        node->precise |= operands[i]->precise;
        node->settled |= operands[i]->settled;
    }
    return node;
}

double node_value(const fragma_node *node)
{
    if (type_is_float(node->spec.type))
        return node->as.constant.real;
    const uint64_t bits = node->as.constant.bits;
    return node->spec.type == FRAGMA_U64 ? (double)bits : (double)(int64_t)bits;
}

void opaque_take(struct opaque_call *call, int part, fragma_array *result)
{
    call->results[part] = op_input_nd(call->op, result);
    fragma_array_destroy(result);
}

fragma_status fragma_node_from_array(fragma_array *array, fragma_node **node)
{
    REQUIRE(node);
    *node = NULL;
    REQUIRE(array);
    const struct array_spec spec = array_spec(array);
    *node = node_create(NODE_INPUT, &spec, NULL, 0);
    if (!*node)
        return FAIL_MEMORY();
    array_hold(array);
    (*node)->as.input.array = array;
    (*node)->precise = type_real_for(spec.type) == FRAGMA_F64;
    return FRAGMA_OK;
}

fragma_node *fragma_node_retain(fragma_node *node)
{
    if (node)
        node->references++;
    return node;
}

/* Chains can be longer than the stack is deep, so the nodes to free wait in a list. */
void fragma_node_destroy(fragma_node *node)
{
    if (!node || --node->references)
        return;
    while (node) {
        fragma_node *next = node->next_doomed;
        for (int i = 0; i < node->operand_count; i++) {
            if (!--node->operands[i]->references) {
                node->operands[i]->next_doomed = next;
                next = node->operands[i];
            }
        }
        if (node->kind == NODE_INPUT)
            array_release(node->as.input.array);
        if (node->kind == NODE_OPAQUE && node->as.opaque.data) {
            if (node->as.opaque.kind->release)
                node->as.opaque.kind->release(node->as.opaque.data);
            free(node->as.opaque.data);
        }
        free(node);
        node = next;
    }
}

fragma_status fragma_node_get_info(const fragma_node *node, fragma_node_info *info)
{
    REQUIRE(node);
    fragma_node_info all = {.type = node->spec.type,
                            .alpha = node->spec.alpha,
                            .rank = node->spec.dims.rank,
                            .is_number = node->weak};
    for (int i = 0; i < all.rank; i++)
        all.shape[i] = node->spec.dims.sides[i];
    return WRITE_SIZED(info, all);
}
