#include "fuse/explain.h"

#include "base/grow.h"
#include "base/text.h"

struct account {
    struct text work; /* Names, each once, between ", " marks. */
    fragma_array **arrays;
    size_t count, capacity;
    uint64_t stamp;
    fragma_status status;
};

static void add_name(struct text *work, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = work->data; at && (at = strstr(at, name)); at++)
        if (at[-1] == ' ' && (!at[length] || at[length] == ','))
            return;
    text_format(work, ", %s", name);
}

static void visit(struct account *account, struct vertex *vertex, bool computed)
{
    const fragma_node *node = vertex->node;
    if (vertex->stamp == account->stamp)
        return;
    vertex->stamp = account->stamp;
    if (node->kind == NODE_INPUT && !node->as.input.literal && !account->status) {
        account->status = RESERVE(account->arrays, account->capacity, account->count + 1);
        if (!account->status)
            account->arrays[account->count++] = node->as.input.array;
    }
    if (vertex->stored && !computed)
        return;
    for (int i = 0; i < vertex->operand_count; i++)
        visit(account, vertex->operands[i], false);
    if (!vertex->operand_count || node->spec.type == TYPE_PARTIAL)
        return;
    if (node->operands[0]->spec.type == TYPE_PARTIAL)
        add_name(&account->work, "finish");
    else if (node->kind == NODE_MAP)
        add_name(&account->work, node->as.primitive->name);
    else if (node->kind == NODE_GATHER)
        add_name(&account->work, "take");
    else if (node->kind == NODE_CAST || node->kind == NODE_VIEW)
        add_name(&account->work, node->kind == NODE_CAST ? "cast" : "view");
}

static void describe(struct account *account, struct vertex *const *targets, int count)
{
    static const char *const reducers[] = {"sum",     "sum",     "product",
                                           "product", "extreme", "variance"};
    const fragma_node *first = targets[0]->node;
    for (int i = 0; i < count; i++)
        visit(account, targets[i], !targets[i]->recorded);
    for (int i = 0; i < count && first->kind == NODE_REDUCE; i++)
        add_name(&account->work, reducers[targets[i]->node->as.reduction.reducer]);
    if (first->kind == NODE_OPAQUE && !targets[0]->recorded)
        add_name(&account->work, first->as.opaque.kind->name);
    if (!account->work.length)
        add_name(&account->work, "copy");
    if (first->kind == NODE_REDUCE)
        text_format(&account->work, " of %s", dims_name(&first->operands[0]->spec.dims).text);
    text_format(&account->work, " into %s", dims_name(&first->spec.dims).text);
    if (first->kind != NODE_REDUCE && count == 1)
        text_format(&account->work, " %s", fragma_type_name(first->spec.type));
}

void explain_step(struct explanation *explanation, struct op *op, struct vertices *vertices,
                  struct vertex *const *targets, int count)
{
    if (!explanation->callback || op->status)
        return;
    struct account account = {.stamp = ++vertices->stamp};
    describe(&account, targets, count);
    const int passes = op_pass_count(op);
    if (op_check(op, account.work.failed ? FAIL_MEMORY() : account.status))
        explanation->callback(explanation->user,
                              &(fragma_step_info){sizeof(fragma_step_info), account.work.data + 2,
                                                  account.arrays, (int32_t)account.count,
                                                  passes - explanation->passes});
    explanation->passes = passes;
    free(account.work.data);
    free((void *)account.arrays);
}
