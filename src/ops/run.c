/* Running users' kernels: wiring names to stores, step after step. */
#include "ops/run.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "engine/data/array.h"
#include "ops/finite.h"

#include <string.h>

/* One output of one kernel. A `kernel` of -1 is none. */
struct place {
    int kernel, output;
};

struct run {
    struct op op;
    fragma_run_desc desc;
    fragma_kernel *kernels[MAX_KERNELS];
    const struct run_plan *plans; /* One for each kernel, or NULL. */
    int kernel_count, input_count;
    struct store **inputs; /* By the descriptor's list. */
    struct {
        struct store *drawn;
        struct store *result; /* `drawn`, what it is copied to after the last step, or NULL. */
    } outputs[MAX_KERNELS][MAX_OUTPUTS];
    bool wanted[MAX_KERNELS]; /* Something takes one of its outputs by name. */
    int width, height;
    bool widens; /* All of its kernels do, or none, so that they agree on layouts. */
};

static const struct run_plan *plan_of(const struct run *run, int k)
{
    static const struct run_plan plain;
    return run->plans ? &run->plans[k] : &plain;
}

/* The name by which an input of a kernel is bound. */
static const char *bound_name(const struct run *run, int k, int index)
{
    const struct run_link *links = plan_of(run, k)->links;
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

static fragma_status want_output(struct run *run, const char *name, struct place *place)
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

/* NULL where it has none, and the first kernel has no only input. */
static const char *input_name(const struct run *run, int index)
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
    while (count-- && strcmp(input_name(run, count), name) != 0)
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

static fragma_status check_names(struct run *run)
{
    for (const fragma_input *at = run->desc.inputs; at && (at->name || at->array); at++) {
        const char *name = input_name(run, run->input_count);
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
        TRY(want_output(run, at->output, &place));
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

static bool is_end(const fragma_output *output)
{
    return !output || (!output->name && !output->result && !output->into);
}

static fragma_status choose_size(struct run *run)
{
    const fragma_run_desc *desc = &run->desc;
    const fragma_array *model = desc->into;
    for (const fragma_output *at = desc->outputs; !model && !is_end(at); at++)
        model = at->into;
    if (!model && run->input_count)
        model = desc->inputs[0].array;
    if (!model && !desc->width)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "the run needs a size: it has no input to take one from");
    run->width = desc->width ? desc->width : array_shape(model).width;
    run->height = desc->height ? desc->height : model ? array_shape(model).height : 1;
    if (desc->steps < 0 || desc->first_step > INT32_MAX - desc->steps)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a run cannot have %d steps from step %d", desc->steps,
                    desc->first_step);
    return FRAGMA_OK;
}

static struct shape shape_at(const struct run *run, struct place place)
{
    const struct kernel_output *output = &run->kernels[place.kernel]->outputs[place.output];
    const struct run_plan *plan = plan_of(run, place.kernel);
    return (struct shape){plan->width ? plan->width : run->width,
                          plan->height ? plan->height : run->height, output->declared->channels,
                          output->type};
}

/* The last channel means what it does in `into`, or in a first input of as many channels. */
static fragma_alpha alpha_of(const struct run *run, const fragma_array *into, int channels)
{
    const fragma_array *first = run->input_count ? run->desc.inputs[0].array : NULL;
    if (into && array_alpha(into))
        return array_alpha(into);
    return first && array_shape(first).channels == channels ? array_alpha(first)
                                                            : FRAGMA_ALPHA_NONE;
}

/* Whether a kernel can draw straight into a result. The caller's own storage takes no part in the
 * ping-pong, and what later kernels and steps read must not depend on the shape of `into`. */
static bool draws_directly(const struct run *run, struct place place, const struct store *result)
{
    const bool once = run->desc.steps <= 1 && !plan_of(run, place.kernel)->kept[place.output];
    if (shape_equal(store_shape(result), shape_at(run, place)))
        return once || !store_is_external(result);
    return once && !run->desc.feedback && place.kernel == run->kernel_count - 1;
}

static fragma_status add_result(struct run *run, const fragma_output *output)
{
    struct place place;
    TRY(want_output(run, output->name, &place));
    struct shape shape = shape_at(run, place);
    if (output->into) {
        const struct shape into = array_shape(output->into);
        if (!type_is_wide(into.type) && type_in_shader(into.type) == type_in_shader(shape.type))
            shape.type = into.type;
        shape.channels = MIN(shape.channels, into.channels);
    }
    if (run->outputs[place.kernel][place.output].result)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "output %s is asked for twice",
                    run->kernels[place.kernel]->outputs[place.output].name);
    struct store *store = op_result(&run->op, shape, alpha_of(run, output->into, shape.channels),
                                    output->into, output->result);
    run->outputs[place.kernel][place.output].result = store;
    if (store && draws_directly(run, place, store))
        run->outputs[place.kernel][place.output].drawn = store;
    return run->op.status;
}

static void make_output(struct run *run, struct place place)
{
    struct store **drawn = &run->outputs[place.kernel][place.output].drawn;
    fragma_array **kept = plan_of(run, place.kernel)->kept[place.output];
    const struct array_spec spec = array_spec_of_picture(shape_at(run, place), FRAGMA_ALPHA_NONE);
    if (!*drawn)
        *drawn = op_scratch(&run->op, shape_at(run, place));
    if (kept)
        op_hand_out(&run->op, *drawn, &spec, kept);
}

static fragma_status make_stores(struct run *run, fragma_array **result)
{
    struct op *op = &run->op;
    run->inputs =
        (struct store **)op_allocate(op, (size_t)run->input_count * sizeof(struct store *));
    for (int i = 0; i < run->input_count && !op->status; i++)
        run->inputs[i] = op_narrow(op, op_input(op, run->desc.inputs[i].array), "a shader");
    TRY(op->status);
    if (result || run->desc.into)
        TRY(add_result(run, &(fragma_output){NULL, result, run->desc.into}));
    for (const fragma_output *at = run->desc.outputs; !is_end(at); at++)
        TRY(add_result(run, at));
    for (int k = 0; k < run->kernel_count; k++)
        for (int i = 0; i < run->kernels[k]->output_count; i++)
            make_output(run, (struct place){k, i});
    return op->status;
}

static bool can_widen(const struct run *run, int k)
{
    const fragma_kernel *kernel = run->kernels[k];
    const struct source *source = shader_source(kernel->shader);
    struct pass_desc pass = {.shader = kernel->shader};
    for (int i = 0; i < source->input_count; i++) {
        const char *name = source->inputs[i].name;
        /* Sampling needs a texture, which a widened kernel does not write. */
        if (source->inputs[i].use > INPUT_FETCHED && (k || find_feedback(run, name)))
            return false;
        pass.inputs[i] = (struct pass_input){name, .mipmaps = kernel->samplings[i].mipmaps};
    }
    for (int i = 0; i < kernel->output_count; i++)
        pass.outputs[i].store = run->outputs[k][i].drawn;
    return op_can_widen(&run->op, &pass);
}

/* Converts the inputs before the steps, rather than in each. */
static void choose_layouts(struct run *run)
{
    run->widens = !run->desc.check_finite && !run->plans;
    for (int k = 0; k < run->kernel_count; k++)
        run->widens = run->widens && can_widen(run, k);
    for (int i = 0; i < run->input_count; i++) {
        const char *name = input_name(run, i);
        if (!run->widens || shader_input_use(run->kernels[0]->shader, name) > INPUT_FETCHED)
            run->inputs[i] = op_in_layout(&run->op, run->inputs[i], LAYOUT_PIXELS);
        else if (find_feedback(run, name))
            run->inputs[i] = op_in_layout(&run->op, run->inputs[i], LAYOUT_WORDS);
    }
}

static struct store *drawn_at(const struct run *run, struct place place)
{
    return run->outputs[place.kernel][place.output].drawn;
}

/* Leaves the store NULL where no name binds the input. */
static void bind_by_name(struct run *run, int k, const char *name, struct pass_input *input)
{
    const struct place earlier = find_output(run, k, name);
    const fragma_feedback *feedback = find_feedback(run, name);
    const int given = find_input(run, run->input_count, name);
    if (earlier.kernel >= 0) {
        input->store = drawn_at(run, earlier);
        return;
    }
    if (given >= 0)
        input->store = run->inputs[given];
    if (feedback) {
        struct store *output = drawn_at(run, find_output(run, run->kernel_count, feedback->output));
        input->carry = op_carry(&run->op, output);
        if (given < 0)
            input->store = op_zeros(&run->op, store_shape(output));
    }
}

static void bind_by_link(struct run *run, int k, const struct run_link *link,
                         struct pass_input *input)
{
    struct store *output = link->producer ? run->outputs[link->producer - 1][0].drawn : NULL;
    if (output && link->producer <= k) {
        input->store = output;
        return;
    }
    bind_by_name(run, k, link->name, input);
    if (output && link->carried)
        input->carry = op_carry(&run->op, output);
    if (!input->store)
        input->store =
            op_zeros(&run->op, output && link->measured ? store_shape(output)
                                                        : (struct shape){1, 1, 4, FRAGMA_U8});
}

static void bind_inputs(struct run *run, int k, struct pass_desc *pass)
{
    const fragma_kernel *kernel = run->kernels[k];
    const struct source *source = shader_source(kernel->shader);
    const struct run_link *links = plan_of(run, k)->links;
    struct pass_input *input = pass->inputs, *unbound = NULL;
    int unbound_count = 0;
    for (int i = 0; i < source->input_count; i++) {
        const struct source_input *declared = &source->inputs[i];
        if (declared->use == INPUT_UNUSED)
            continue;
        *input = (struct pass_input){declared->name, .linear = kernel->samplings[i].linear,
                                     .border = kernel->samplings[i].border,
                                     .mipmaps = kernel->samplings[i].mipmaps};
        if (declared->reach >= 0)
            input->footprint = footprint_around(declared->reach);
        if (links)
            bind_by_link(run, k, &links[i], input);
        else
            bind_by_name(run, k, input->name, input);
        if (!input->store) {
            unbound = input;
            unbound_count++;
        }
        input++;
    }
    if (k && !links && input == pass->inputs + 1 && !run->wanted[k - 1]) {
        pass->inputs[0].store = run->outputs[k - 1][0].drawn;
        pass->inputs[0].carry = NULL;
    } else if (k && unbound_count == 1) {
        unbound->store = run->outputs[k - 1][0].drawn;
    }
    pass->work = (double)(input - pass->inputs);
}

/* U8 and U16 would hide NaN and infinity from a check, so it sees them as F32 first. */
static struct store *checkable(struct op *op, struct store *store)
{
    struct shape shape = store_shape(store);
    if (type_unit(shape.type) == 1)
        return store;
    shape.type = FRAGMA_F32;
    return op_scratch(op, shape);
}

static void add_kernel(struct run *run, int k)
{
    struct op *op = &run->op;
    fragma_kernel *kernel = run->kernels[k];
    struct pass_desc pass = {.widens = run->widens};
    bind_inputs(run, k, &pass);
    for (int i = 0; i < kernel->output_count; i++) {
        struct store *drawn = run->outputs[k][i].drawn;
        pass.outputs[i].store = run->desc.check_finite ? checkable(op, drawn) : drawn;
    }
    kernel_fill_pass(op, kernel, &pass);
    op_pass(op, &pass);
    for (int i = 0; i < kernel->output_count && run->desc.check_finite; i++) {
        op_require_finite(op, pass.outputs[i].store, shader_name(kernel->shader),
                          kernel->outputs[i].name);
        if (pass.outputs[i].store != run->outputs[k][i].drawn)
            op_copy_to_pixels(op, pass.outputs[i].store, run->outputs[k][i].drawn);
    }
}

static void copy_result(struct op *op, struct store *drawn, struct store *result)
{
    if (!result || result == drawn)
        return;
    if (shape_equal(store_shape(drawn), store_shape(result)))
        op_copy(op, drawn, result);
    else
        op_copy_to_pixels(op, drawn, result);
}

static void add_steps(struct run *run)
{
    struct op *op = &run->op;
    choose_layouts(run);
    op_begin_loop(op, run->desc.first_step, MAX(run->desc.steps, 1));
    for (int k = 0; k < run->kernel_count && !op->status; k++)
        add_kernel(run, k);
    op_end_loop(op);
    for (int k = 0; k < run->kernel_count; k++)
        for (int i = 0; i < run->kernels[k]->output_count; i++)
            copy_result(op, run->outputs[k][i].drawn, run->outputs[k][i].result);
}

fragma_status run_planned(fragma_kernel *kernel, const fragma_run_desc *desc,
                          const struct run_plan *plans, fragma_array **result)
{
    struct run run = {.plans = plans};
    TRY(READ_DESC(run.desc, desc));
    for (const fragma_output *at = run.desc.outputs; !is_end(at); at++)
        if (at->result)
            *at->result = NULL;
    TRY(list_kernels(&run, kernel));
    TRY(check_names(&run));
    TRY(choose_size(&run));
    TRY(op_begin(&run.op, kernel->context, run.desc.job));
    if (op_check(&run.op, make_stores(&run, result)))
        add_steps(&run);
    return op_end(&run.op);
}

fragma_status fragma_run(fragma_kernel *kernel, const fragma_run_desc *desc, fragma_array **result)
{
    if (result)
        *result = NULL;
    REQUIRE(kernel);
    return run_planned(kernel, desc, NULL, result);
}
