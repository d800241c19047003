#include "ops/steps.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "ops/changes.h"
#include "ops/finite.h"

struct steps {
    struct op *op;
    const fragma_run_desc *desc;
    struct wired_kernel *kernels, *end;
    bool widens; /* All of the kernels do, or none, so that they agree on layouts. */
    /* Under `until`, each output that is fed back, and what its first step is compared with. */
    struct watched {
        struct store *start, *output, *given;
    } * watched;
    int watched_count;
};

static int count_inputs(const struct wired_kernel *wired)
{
    int count = 0;
    while (count < MAX_INPUTS && wired->pass.inputs[count].name)
        count++;
    return count;
}

static bool is_drawn(const struct steps *steps, const struct store *store)
{
    for (const struct wired_kernel *wired = steps->kernels; wired < steps->end; wired++)
        for (int i = 0; i < wired->kernel->output_count; i++)
            if (wired->pass.outputs[i].store == store)
                return true;
    return false;
}

static bool is_sampled(const struct wired_kernel *wired, int input)
{
    return shader_input_use(wired->pass.shader, wired->pass.inputs[input].name) > INPUT_FETCHED;
}

static bool can_widen(const struct steps *steps, const struct wired_kernel *wired)
{
    for (int i = 0; i < count_inputs(wired); i++) {
        /* Sampling needs a texture, which a widened kernel does not write. */
        if (is_sampled(wired, i) && (wired->fed[i] || is_drawn(steps, wired->pass.inputs[i].store)))
            return false;
        if (steps->desc->until && wired->fed[i] &&
            fragma_type_size(store_shape(wired->fed[i]).type) != 4)
            return false;
    }
    return !steps->desc->check_finite && op_can_widen(steps->op, &wired->pass);
}

static enum layout layout_of_outputs(const struct steps *steps)
{
    return steps->widens ? LAYOUT_PACKED : LAYOUT_PIXELS;
}

/* Converts the inputs before the steps, rather than in each. A widened kernel fetches from either
 * layout. */
static void lay_out_inputs(const struct steps *steps, struct wired_kernel *wired)
{
    for (int i = 0; i < count_inputs(wired); i++) {
        struct store **store = &wired->pass.inputs[i].store;
        if (!*store || is_drawn(steps, *store))
            continue;
        if (wired->fed[i])
            *store = op_in_layout(steps->op, *store, layout_of_outputs(steps));
        else if (!steps->widens || is_sampled(wired, i))
            *store = op_in_layout(steps->op, *store, LAYOUT_PIXELS);
    }
}

static void watch(struct steps *steps, const struct wired_kernel *wired, int index)
{
    struct op *op = steps->op;
    const struct pass_input *input = &wired->pass.inputs[index];
    struct watched watched = {input->store, wired->fed[index], input->store};
    const struct shape start = store_shape(watched.start), later = store_shape(watched.output);
    if (op->status || type_in_shader(start.type) != type_in_shader(later.type))
        return; /* Its pass is refused. */
    for (int i = 0; i < steps->watched_count; i++)
        if (steps->watched[i].output == watched.output && steps->watched[i].given == watched.given)
            return;
    if (start.width != later.width || start.height != later.height) {
        watched.start = NULL;
    } else if (!shape_equal(start, later)) {
        watched.start = op_scratch(op, later);
        op_copy_to_pixels(op, input->store, watched.start);
    }
    if (watched.start)
        watched.start = op_in_layout(op, watched.start, layout_of_outputs(steps));
    steps->watched[steps->watched_count++] = watched;
}

static void choose_watched(struct steps *steps)
{
    const size_t most = (size_t)(steps->end - steps->kernels) * MAX_INPUTS;
    steps->watched = op_allocate(steps->op, most * sizeof *steps->watched);
    for (const struct wired_kernel *wired = steps->kernels; wired < steps->end; wired++)
        for (int i = 0; i < count_inputs(wired); i++)
            if (wired->fed[i])
                watch(steps, wired, i);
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

static void add_kernel(const struct steps *steps, const struct wired_kernel *wired)
{
    struct op *op = steps->op;
    fragma_kernel *kernel = wired->kernel;
    struct pass_desc pass = wired->pass;
    pass.widens = steps->widens;
    for (int i = 0; i < count_inputs(wired); i++)
        pass.inputs[i].carry = wired->fed[i] ? op_carry(op, wired->fed[i]) : NULL;
    for (int i = 0; i < kernel->output_count && steps->desc->check_finite; i++)
        pass.outputs[i].store = checkable(op, pass.outputs[i].store);
    kernel_fill_pass(op, kernel, &pass);
    op_pass(op, &pass);
    for (int i = 0; i < kernel->output_count && steps->desc->check_finite; i++) {
        op_require_finite(op, pass.outputs[i].store, pass.depth, shader_name(kernel->shader),
                          kernel->outputs[i].name);
        if (pass.outputs[i].store != wired->pass.outputs[i].store)
            op_copy_to_pixels(op, pass.outputs[i].store, wired->pass.outputs[i].store);
    }
}

struct reporting {
    const struct loop_end *end;
    fragma_run_report *report;
};

static fragma_status fill_report(const struct host_call *call)
{
    const struct reporting *reporting = call->data;
    const fragma_run_report report = {0, reporting->end->steps, reporting->end->settled};
    return WRITE_SIZED(reporting->report, report);
}

static fragma_status check_until(const struct steps *steps)
{
    if (!(*steps->desc->until >= 0))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "`until` must be 0 or more, not %g",
                    *steps->desc->until);
    for (const struct wired_kernel *wired = steps->kernels; wired < steps->end; wired++)
        for (int i = 0; i < count_inputs(wired); i++)
            if (wired->fed[i])
                return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_ARGUMENT, "`until` watches what is fed back, and nothing is");
}

void steps_record(struct op *op, const fragma_run_desc *desc, struct wired_kernel *kernels,
                  int count)
{
    struct steps steps = {op, desc, kernels, kernels + count, .widens = true};
    if ((desc->until && !op_check(op, check_until(&steps))) ||
        (desc->report && !op_check(op, sized_check(desc->report))))
        return;
    for (int k = 0; k < count; k++)
        steps.widens = steps.widens && can_widen(&steps, &kernels[k]);
    if (desc->until)
        choose_watched(&steps);
    for (int k = 0; k < count; k++)
        lay_out_inputs(&steps, &kernels[k]);

    op_begin_loop(op, desc->first_step, MAX(desc->steps, 1));
    for (int k = 0; k < count && !op->status; k++)
        add_kernel(&steps, &kernels[k]);
    for (int i = 0; i < steps.watched_count; i++)
        op_loop_while(op, op_find_change(op, steps.watched[i].start, steps.watched[i].output,
                                         layout_of_outputs(&steps), desc));
    const struct loop_end *end = op_loop_end(op);
    op_end_loop(op);

    struct reporting *reporting = desc->report ? op_allocate(op, sizeof *reporting) : NULL;
    if (reporting) {
        *reporting = (struct reporting){end, desc->report};
        op_host(op, &(struct host_desc){fill_report, reporting});
    }
}
