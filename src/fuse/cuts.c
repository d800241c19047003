#include "fuse/cuts.h"

#include "base/numbers.h"

#include <math.h>

/* Limits of one pass. Drivers take longer than in proportion to compile a large shader, GLES
 * promises 896 words of uniforms, and a fragment computes up to 16 elements. */
enum {
    MOST_VALUES = 256,
    MOST_COST = 4000,
    MOST_WORDS = 400,
    MOST_ITERATIONS = MAX_FRAGMENT_ITERATIONS / 16 - 2
};

/* Work that costs this much is done once, and not again for each element that it is broadcast to.
 */
enum { WORTH_STORING = 100, LOAD_COST = 8, GATHER_COST = 40 };

static double fullness(const struct workload *workload)
{
    const double shares[] = {
        (double)workload->values / MOST_VALUES, (double)workload->cost / MOST_COST,
        (double)workload->loads / MAX_INPUTS, (double)workload->words / MOST_WORDS,
        (double)workload->iterations / MOST_ITERATIONS};
    double most = 0;
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        most = fmax(most, shares[i]);
    return most;
}

bool workload_fits(const struct workload *workload)
{
    return fullness(workload) <= 1;
}

static void add_load(struct workload *workload, const fragma_node *node)
{
    const int size = (int)fragma_type_size(node->spec.type);
    workload->loads++;
    workload->cost += LOAD_COST;
    workload->words += 6;
    if (size && node_count(node) > 1)
        workload->narrowest = MIN(workload->narrowest, size);
}

static void add_step(struct workload *workload, const fragma_node *node)
{
    if (node->kind == NODE_MAP) {
        workload->cost += node->as.primitive->cost;
        workload->iterations += node->as.primitive->iterations;
        workload->faults |= node->as.primitive->faults;
    } else if (node->kind == NODE_CAST) {
        workload->cost += node->operands[0]->spec.type == TYPE_PARTIAL ? 60 : 4;
    } else if (node->kind == NODE_GATHER) {
        workload->cost += GATHER_COST;
    } else if (node->kind == NODE_VIEW) {
        workload->cost += 4;
        workload->words += 3 * (node->spec.dims.rank + node->operands[0]->spec.dims.rank);
    } else {
        workload->words += 2;
    }
}

/* A vertex is computed once for each way of reaching it through views, which `context` tells apart.
 * Only the latest is remembered, so this may count too much, and never too little. */
static void visit(struct vertex *vertex, uint64_t stamp, uint64_t context, bool computed,
                  struct workload *workload)
{
    const fragma_node *node = vertex->node;
    context = node_count(node) == 1 ? 0 : context;
    const bool seen = vertex->stamp == stamp && vertex->context == context;
    if ((seen && !computed && node->kind != NODE_CONSTANT) || workload->values > 4 * MOST_VALUES)
        return;
    workload->values += node->kind != NODE_CONSTANT;
    if (!computed || !vertex->stored) {
        vertex->stamp = stamp;
        vertex->context = context;
    }
    if (node->kind == NODE_INPUT || node->kind == NODE_PART || node->kind == NODE_OPAQUE ||
        (vertex->stored && !computed)) {
        add_load(workload, node);
        return;
    }
    add_step(workload, node);
    if (node->kind == NODE_VIEW)
        context = (context + (uintptr_t)vertex) * UINT64_C(0x9E3779B97F4A7C15);
    for (int i = 0; i < vertex->operand_count; i++)
        visit(vertex->operands[i], stamp, node_reads_stored(node, i) ? 0 : context, false,
              workload);
}

struct workload cuts_measure(struct vertices *vertices, struct vertex *const *targets, int count)
{
    struct workload workload = {.narrowest = 16};
    vertices->stamp++;
    for (int i = 0; i < count; i++)
        visit(targets[i], vertices->stamp, 0, true, &workload);
    return workload;
}

static bool can_store(const struct vertex *vertex)
{
    return !vertex->stored && vertex->operand_count && vertex->node->spec.type != TYPE_PARTIAL;
}

static bool is_broadcast(const fragma_node *node, const fragma_node *operand)
{
    if (node->kind == NODE_REDUCE || node_count(node) < 2 * node_count(operand))
        return false;
    for (int i = 0; node->kind == NODE_VIEW && i < operand->spec.dims.rank; i++)
        if (node->as.view[i].edge != EDGE_NEVER)
            return false;
    return true;
}

/* The operand whose storing relieves a vertex most, or NULL. */
static struct vertex *choose_cut(struct vertices *vertices, const struct vertex *vertex)
{
    struct vertex *chosen = NULL;
    double most = 0;
    for (int i = 0; i < vertex->operand_count; i++) {
        struct vertex *operand = vertex->operands[i];
        const struct workload workload = cuts_measure(vertices, &operand, 1);
        if (can_store(operand) && fullness(&workload) > most) {
            most = fullness(&workload);
            chosen = operand;
        }
    }
    while (chosen && chosen->node->kind == NODE_VIEW && can_store(chosen->operands[0]) &&
           node_count(chosen->operands[0]->node) < node_count(chosen->node))
        chosen = chosen->operands[0];
    return chosen;
}

static void cut_before(struct vertices *vertices, struct vertex *vertex)
{
    for (int i = 0; i < vertex->operand_count; i++) {
        struct vertex *operand = vertex->operands[i];
        if (node_reads_stored(vertex->node, i) ||
            (can_store(operand) && is_broadcast(vertex->node, operand->node) &&
             cuts_measure(vertices, &operand, 1).cost >= WORTH_STORING))
            operand->stored = true;
    }
    for (;;) {
        const struct workload workload = cuts_measure(vertices, &vertex, 1);
        struct vertex *cut = workload_fits(&workload) ? NULL : choose_cut(vertices, vertex);
        if (!cut)
            return;
        cut->stored = true;
    }
}

void cuts_choose(struct vertices *vertices)
{
    for (size_t i = 0; i < vertices->count; i++) {
        struct vertex *vertex = vertices->all[i];
        const enum node_kind kind = vertex->node->kind;
        vertex->stored =
            kind == NODE_INPUT || kind == NODE_REDUCE || kind == NODE_OPAQUE || kind == NODE_PART;
        cut_before(vertices, vertex);
    }
    for (size_t i = 0; i < vertices->count; i++) {
        struct vertex *vertex = vertices->all[i];
        for (int j = 0; j < vertex->operand_count; j++) {
            const struct vertex *operand = vertex->operands[j];
            const bool waits = operand->stored && operand->node->kind != NODE_INPUT &&
                               vertex->node->kind != NODE_PART;
            vertex->stage = MAX(vertex->stage, operand->stage + waits);
        }
    }
}
