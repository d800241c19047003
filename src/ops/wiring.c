#include "ops/wiring.h"

#include "base/status.h"

#include <string.h>

const struct run_plan *run_plan_of(const struct run *run, int k)
{
    static const struct run_plan plain;
    return run->plans ? &run->plans[k] : &plain;
}

/* The name by which an input of a kernel is bound. */
static const char *bound_name(const struct run *run, int k, int index)
{
    const struct run_link *links = run_plan_of(run, k)->links;
    return links ? links[index].name : shader_source(run->kernels[k]->shader)->inputs[index].name;
}

static fragma_status fail_unknown(const struct run *run, fragma_role role, const char *name)
{
    return kernels_fail_unknown((const fragma_kernel *const *)run->kernels, run->kernel_count, role,
                                name);
}

/* The latest among the first `count` kernels. */
static struct place find_output(const struct run *run, int count, const char *name)
{
    struct place place = {count - 1, 0};
    while (name && place.kernel >= 0 &&
           (place.output = kernel_find(run->kernels[place.kernel], FRAGMA_ROLE_OUTPUT, name)) < 0)
        place.kernel--;
    return place;
}

fragma_status run_want_output(struct run *run, const char *name, struct place *place)
{
    *place = find_output(run, run->kernel_count, name);
    if (place->kernel < 0)
        return fail_unknown(run, FRAGMA_ROLE_OUTPUT, name);
    run->wanted[place->kernel] = true;
    return FRAGMA_OK;
}

static fragma_status check_input_name(const struct run *run, const char *name)
{
    for (int k = 0; k < run->kernel_count; k++)
        if (run->plans || kernel_find(run->kernels[k], FRAGMA_ROLE_INPUT, name) >= 0)
            return FRAGMA_OK;
    return fail_unknown(run, FRAGMA_ROLE_INPUT, name);
}

static int count_read_inputs(const struct source *source, const char **last)
{
    int count = 0;
    for (int i = 0; i < source->input_count; i++)
        if (source->inputs[i].use != INPUT_UNUSED) {
            *last = source->inputs[i].name;
            count++;
        }
    return count;
}

const char *run_input_name(const struct run *run, int index)
{
    const struct source *source = shader_source(run->kernels[0]->shader);
    const char *only = NULL;
    if (run->desc.inputs[index].name)
        return run->desc.inputs[index].name;
    if (source->input_count == 1)
        return source->inputs[0].name;
    return count_read_inputs(source, &only) == 1 ? only : NULL;
}

static int find_input(const struct run *run, int count, const char *name)
{
    while (count-- && strcmp(run_input_name(run, count), name) != 0)
        continue;
    return count;
}

static const fragma_feedback *find_feedback(const struct run *run, const char *input)
{
    for (const fragma_feedback *at = run->desc.feedback; at && at->input; at++)
        if (!strcmp(at->input, input))
            return at;
    return NULL;
}

static fragma_status list_kernels(struct run *run, fragma_kernel *first)
{
    run->kernels[run->kernel_count++] = first;
    for (fragma_kernel *const *then = run->desc.then; then && *then; then++) {
        if (run->kernel_count == MAX_KERNELS)
            return FAIL(FRAGMA_ERROR_ARGUMENT, "a run has at most %d kernels", MAX_KERNELS);
        if ((*then)->context != first->context)
            return FAIL(FRAGMA_ERROR_ARGUMENT, "a kernel belongs to another context");
        run->kernels[run->kernel_count++] = *then;
    }
    return FRAGMA_OK;
}

fragma_status run_check_names(struct run *run, fragma_kernel *first)
{
    TRY(list_kernels(run, first));
    for (const fragma_input *at = run->desc.inputs; at && (at->name || at->array); at++) {
        const char *name = run_input_name(run, run->input_count);
        if (!name)
            return FAIL(FRAGMA_ERROR_ARGUMENT, "%s has %d inputs, so each must be given by name",
                        shader_name(run->kernels[0]->shader),
                        shader_source(run->kernels[0]->shader)->input_count);
        TRY(check_input_name(run, name));
        if (!at->array || find_input(run, run->input_count++, name) >= 0)
            return FAIL(FRAGMA_ERROR_ARGUMENT, "input %s %s", name,
                        at->array ? "is given twice" : "is NULL");
    }
    struct place place;
    for (const fragma_feedback *at = run->desc.feedback; at && at->input; at++) {
        TRY(check_input_name(run, at->input));
        TRY(run_want_output(run, at->output, &place));
        if (find_feedback(run, at->input) != at)
            return FAIL(FRAGMA_ERROR_ARGUMENT, "input %s is fed back twice", at->input);
    }
    for (int k = 1; k < run->kernel_count; k++)
        for (int i = 0; i < shader_source(run->kernels[k]->shader)->input_count; i++) {
            place = find_output(run, k, bound_name(run, k, i));
            if (place.kernel >= 0)
                run->wanted[place.kernel] = true;
        }
    return FRAGMA_OK;
}

static struct store *drawn_at(const struct run *run, struct place place)
{
    return run->outputs[place.kernel][place.output].drawn;
}

/* What an input reads: a store, and from the second step on what `fed` was. */
struct wire {
    struct store *store, *fed;
    int depth;
};

static struct wire wire_from(const struct run *run, struct store *output)
{
    return (struct wire){output, NULL, run->depth};
}

/* Leaves the store NULL where no name binds the input. */
static struct wire bind_by_name(struct run *run, int k, const char *name)
{
    const struct place earlier = find_output(run, k, name);
    const fragma_feedback *feedback = find_feedback(run, name);
    const int given = find_input(run, run->input_count, name);
    if (earlier.kernel >= 0)
        return wire_from(run, drawn_at(run, earlier));
    struct wire wire = {0};
    if (given >= 0)
        wire = (struct wire){run->inputs[given].store, NULL, run->inputs[given].volume.depth};
    if (feedback)
        wire.fed = drawn_at(run, find_output(run, run->kernel_count, feedback->output));
    if (feedback && given < 0)
        wire = (struct wire){op_zeros(&run->op, store_shape(wire.fed)), wire.fed, run->depth};
    return wire;
}

static struct wire bind_by_link(struct run *run, int k, const struct run_link *link)
{
    struct store *output = link->producer ? run->outputs[link->producer - 1][0].drawn : NULL;
    if (output && link->producer <= k)
        return wire_from(run, output);
    struct wire wire = bind_by_name(run, k, link->name);
    if (output && link->carried)
        wire.fed = output;
    if (!wire.store && output && link->measured)
        return (struct wire){op_zeros(&run->op, store_shape(output)), wire.fed, run->depth};
    if (!wire.store)
        wire.store = op_zeros(&run->op, (struct shape){1, 1, 4, FRAGMA_U8});
    return wire;
}

static void connect(struct wired_kernel *wired, int index, struct wire wire)
{
    wired->pass.inputs[index].store = wire.store;
    wired->pass.inputs[index].depth = wire.depth;
    wired->fed[index] = wire.fed;
}

void run_wire_kernel(struct run *run, int k, struct wired_kernel *wired)
{
    fragma_kernel *kernel = run->kernels[k];
    const struct source *source = shader_source(kernel->shader);
    const struct run_link *links = run_plan_of(run, k)->links;
    *wired = (struct wired_kernel){kernel, {.shader = kernel->shader, .depth = run->depth}};
    int count = 0, unbound = 0, unbound_count = 0;
    for (int i = 0; i < source->input_count; i++) {
        const struct source_input *declared = &source->inputs[i];
        if (declared->use == INPUT_UNUSED)
            continue;
        struct pass_input *input = &wired->pass.inputs[count];
        *input = (struct pass_input){declared->name, .linear = kernel->samplings[i].linear,
                                     .border = kernel->samplings[i].border,
                                     .mipmaps = kernel->samplings[i].mipmaps};
        if (declared->reach >= 0)
            input->footprint = footprint_around(declared->reach);
        connect(wired, count,
                links ? bind_by_link(run, k, &links[i]) : bind_by_name(run, k, input->name));
        if (!input->store) {
            unbound = count;
            unbound_count++;
        }
        count++;
    }
    if (k && ((!links && count == 1 && !run->wanted[k - 1]) || unbound_count == 1))
        connect(wired, unbound, wire_from(run, run->outputs[k - 1][0].drawn));
    for (int i = 0; i < kernel->output_count; i++)
        wired->pass.outputs[i].store = run->outputs[k][i].drawn;
    wired->pass.work = count;
}
