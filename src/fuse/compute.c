/* Computing nodes: the order of the steps, and which vertices share a pass. */
#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "fuse/explain.h"
#include "fuse/passes.h"

#include <stdlib.h>

/* Siblings are looked for among so many of the tasks that follow. */
enum { SIBLING_REACH = 64 };

/* A vertex to store, for later steps or as a result. */
struct task {
    struct map_target target;
    int stage;
    size_t order;
    bool is_copy; /* Of a vertex that is stored already. */
    bool done;
};

struct computation {
    struct op op;
    struct vertices vertices;
    struct task *tasks;
    size_t task_count;
    struct explanation explanation;
};

struct results {
    fragma_node *const *nodes;
    int count;
    fragma_array *const *into;
    fragma_array **handles; /* NULL for an explanation. */
    struct vertex *roots[MAX_RESULTS];
};

static struct store *scratch_for(struct op *op, const fragma_node *node)
{
    struct shape shape = {0};
    if (!op->status)
        op_check(op, dims_storage(&node->spec.dims, node->spec.type, &shape));
    return op_scratch(op, shape);
}

static void record_opaque(struct op *op, struct vertex *vertex)
{
    const size_t count = (size_t)vertex->operand_count;
    struct store **operands = (struct store **)op_allocate(op, count * sizeof(struct store *));
    fragma_array **arrays = (fragma_array **)op_allocate(op, count * sizeof(fragma_array *));
    if (op->status)
        return;
    for (size_t i = 0; i < count; i++) {
        operands[i] = vertex->operands[i]->stores[0];
        arrays[i] = op_lend(op, operands[i], &vertex->node->operands[i]->spec);
    }
    struct opaque_call call = {op, vertex->node, vertex->node->as.opaque.data, operands, arrays};
    if (!op->status)
        vertex->node->as.opaque.kind->record(&call);
    for (size_t i = 0; i < count; i++)
        fragma_array_destroy(arrays[i]);
    for (int part = 0; part < MAX_PARTS; part++)
        vertex->stores[part] = call.results[part];
}

enum step { STEP_NONE, STEP_PART, STEP_OPAQUE, STEP_REDUCE, STEP_MAP };

static enum step step_of(const struct task *task)
{
    const fragma_node *node = task->target.vertex->node;
    if (!task->is_copy && node->kind == NODE_OPAQUE)
        return STEP_OPAQUE;
    if (!node_count(node))
        return STEP_NONE;
    if (task->is_copy)
        return STEP_MAP;
    return node->kind == NODE_PART ? STEP_PART : node->kind == NODE_REDUCE ? STEP_REDUCE : STEP_MAP;
}

static bool are_siblings(const struct task *a, const struct task *b)
{
    if (b->done || step_of(a) != step_of(b))
        return false;
    const fragma_node *one = a->target.vertex->node, *other = b->target.vertex->node;
    if (step_of(a) == STEP_REDUCE)
        return one->as.reduction.outer == other->as.reduction.outer &&
               one->as.reduction.length == other->as.reduction.length &&
               one->as.reduction.inner == other->as.reduction.inner &&
               (one->operands[0]->spec.type == TYPE_PARTIAL) ==
                   (other->operands[0]->spec.type == TYPE_PARTIAL);
    return !a->target.is_texture && !b->target.is_texture && node_count(one) == node_count(other) &&
           store_shape(a->target.store).height == store_shape(b->target.store).height;
}

struct group {
    struct map_target targets[MAX_OUTPUTS + 1];
    struct vertex *vertices[MAX_OUTPUTS + 1];
    int count;
    struct workload workload;
};

/* The first always joins. */
static void try_to_join(struct computation *computation, struct group *group, struct task *task)
{
    const int count = group->count + 1;
    group->targets[group->count] = task->target;
    group->vertices[group->count] = task->target.vertex;
    const struct workload workload = cuts_measure(&computation->vertices, group->vertices, count);
    int outputs = step_of(task) == STEP_MAP ? map_outputs(group->targets, count) : 0;
    for (int i = 0; i < count && step_of(task) == STEP_REDUCE; i++)
        outputs += reducer_parts(group->vertices[i]->node->as.reduction.reducer);
    if (count > 1 && (!workload_fits(&workload) ||
                      outputs + workload.faults > computation->op.limits.max_outputs))
        return;
    group->count = count;
    group->workload = workload;
    task->done = true;
}

static void record_step(struct computation *computation, struct task *task)
{
    struct op *op = &computation->op;
    struct vertex *vertex = task->target.vertex;
    const enum step step = step_of(task);
    if (step == STEP_NONE && task->target.store)
        op_copy(op, op_zeros(op, store_shape(task->target.store)), task->target.store);
    if (step == STEP_PART)
        vertex->stores[0] = vertex->operands[0]->stores[vertex->node->as.part];
    if (step <= STEP_PART)
        return;
    struct group group = {.count = 0};
    try_to_join(computation, &group, task);
    const struct task *end = computation->tasks + computation->task_count;
    for (struct task *next = task + 1; step != STEP_OPAQUE && next < end &&
                                       next->stage == task->stage && next - task <= SIBLING_REACH;
         next++)
        if (are_siblings(task, next))
            try_to_join(computation, &group, next);
    if (step == STEP_OPAQUE)
        record_opaque(op, vertex);
    else if (step == STEP_REDUCE)
        reduce_record(op, group.vertices, group.count, &group.workload);
    else
        map_record(op, group.targets, group.count, &group.workload);
    explain_step(&computation->explanation, op, &computation->vertices, group.vertices,
                 group.count);
    for (int i = 0; i < group.count; i++)
        group.vertices[i]->recorded = group.vertices[i]->stored;
}

static void add_task(struct computation *computation, struct map_target target, bool is_copy)
{
    const size_t order = computation->task_count++;
    computation->tasks[order] =
        (struct task){target, target.vertex->stage + is_copy, order, is_copy};
}

static int compare_tasks(const void *a, const void *b)
{
    const struct task *one = a, *other = b;
    if (one->stage != other->stage)
        return one->stage < other->stage ? -1 : 1;
    return one->order < other->order ? -1 : one->order > other->order;
}

static void add_stored_vertices(struct computation *computation)
{
    struct op *op = &computation->op;
    for (size_t i = 0; i < computation->vertices.count; i++) {
        struct vertex *vertex = computation->vertices.all[i];
        const fragma_node *node = vertex->node;
        if (node->kind == NODE_INPUT) {
            vertex->stores[0] = op_input_nd(op, node->as.input.array);
        } else if (vertex->stored) {
            struct task task = {{vertex}};
            if (step_of(&task) == STEP_MAP || step_of(&task) == STEP_NONE)
                vertex->stores[0] = scratch_for(op, node);
            add_task(computation, (struct map_target){vertex, vertex->stores[0]}, false);
        }
    }
}

/* Whether a result is a store that some step makes anyway. */
static bool is_handed_out(const struct results *results, int i)
{
    const struct vertex *root = results->roots[i];
    bool first = true;
    for (int j = 0; j < i; j++)
        first &= results->roots[j] != root;
    return first && root->stored && root->node->kind != NODE_INPUT && node_count(root->node) &&
           !(results->into && results->into[i]);
}

static void add_results(struct computation *computation, const struct results *results)
{
    struct op *op = &computation->op;
    for (int i = 0; i < results->count; i++) {
        fragma_array *into = results->into ? results->into[i] : NULL;
        const fragma_node *node = results->nodes[i];
        if (is_handed_out(results, i))
            continue;
        struct store *store = computation->explanation.callback
                                  ? scratch_for(op, node)
                                  : op_result_nd(op, &node->spec, into,
                                                 results->handles ? &results->handles[i] : NULL);
        add_task(computation,
                 (struct map_target){results->roots[i], store, store_is_texture(store)},
                 results->roots[i]->stored);
    }
}

static void record(struct computation *computation, struct results *results)
{
    struct op *op = &computation->op;
    struct vertices *vertices = &computation->vertices;
    if (!op_check(op, vertices_collect(vertices, results->nodes, results->count, results->roots)))
        return;
    cuts_choose(vertices);
    computation->tasks = calloc(vertices->count + (size_t)results->count, sizeof(struct task));
    if (!op_check(op, computation->tasks ? FRAGMA_OK : FAIL_MEMORY()) || !computation->tasks)
        return;
    add_stored_vertices(computation);
    add_results(computation, results);
    qsort(computation->tasks, computation->task_count, sizeof(struct task), compare_tasks);
    for (size_t i = 0; i < computation->task_count && !op->status; i++)
        if (!computation->tasks[i].done)
            record_step(computation, &computation->tasks[i]);
    for (int i = 0; i < results->count && !computation->explanation.callback; i++)
        if (is_handed_out(results, i))
            op_hand_out(op, results->roots[i]->stores[0], &results->nodes[i]->spec,
                        results->handles ? &results->handles[i] : NULL);
}

static fragma_status run(fragma_context *context, fragma_job *job, struct results *results,
                         struct explanation explanation)
{
    if (results->count < 1 || results->count > MAX_RESULTS)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a call computes 1 to %d nodes, not %d", MAX_RESULTS,
                    results->count);
    for (int i = 0; i < results->count; i++)
        if (!results->nodes[i])
            return FAIL(FRAGMA_ERROR_ARGUMENT, "node %d is NULL", i);
    struct computation computation = {.explanation = explanation};
    TRY(op_begin(&computation.op, context, job));
    record(&computation, results);
    for (int i = 0; i < results->count; i++)
        if (results->nodes[i]->settled)
            op_forbid_submitting(&computation.op, "a selection whose size depends on the data");
    vertices_free(&computation.vertices);
    free(computation.tasks);
    return op_end(&computation.op);
}

fragma_status fragma_compute(fragma_context *context, fragma_node *const *nodes, int32_t count,
                             const fragma_compute_desc *desc, fragma_array **results)
{
    for (int i = 0; results && i < count; i++)
        results[i] = NULL;
    REQUIRE(context);
    REQUIRE(nodes);
    fragma_compute_desc options;
    TRY(READ_DESC(options, desc));
    return run(context, options.job, &(struct results){nodes, count, options.into, results},
               (struct explanation){0});
}

fragma_status fragma_explain(fragma_context *context, fragma_node *const *nodes, int32_t count,
                             fragma_step_callback callback, void *user)
{
    REQUIRE(context);
    REQUIRE(nodes);
    REQUIRE(callback);
    fragma_job *job;
    TRY(fragma_job_create(context, &job));
    const fragma_status status =
        run(context, job, &(struct results){nodes, count}, (struct explanation){callback, user});
    fragma_job_destroy(job);
    return status;
}
