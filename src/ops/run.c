/* Running users' kernels: the sizes and stores of a run. */
#include "ops/run.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "engine/data/array.h"
#include "ops/wiring.h"

#include <stdlib.h>

static bool is_end(const fragma_output *output)
{
    return !output || (!output->name && !output->result && !output->into);
}

fragma_status run_take_size(const fragma_array *array, const char *name, struct run_size *size)
{
    struct volume volume;
    if (!array)
        return FRAGMA_OK;
    TRY(volume_of_array(array, name, &volume));
    size->width = size->width ? size->width : volume.slice.width;
    size->height = size->height ? size->height : volume.slice.height;
    if (!size->depth && !size->has_depth)
        size->depth = volume.depth;
    return FRAGMA_OK;
}

static fragma_status choose_size(struct run *run)
{
    const fragma_run_desc *desc = &run->desc;
    const fragma_array *model = desc->into;
    for (const fragma_output *at = desc->outputs; !model && !is_end(at); at++)
        model = at->into;
    struct run_size size = {desc->width, desc->height, desc->depth};
    TRY(run_take_size(model, "the result", &size));
    size.has_depth = size.width != 0;
    for (int i = 0; i < run->input_count; i++)
        TRY(run_take_size(desc->inputs[i].array, run_input_name(run, i), &size));
    if (!size.width)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "the run needs a size: it has no input to take one from");
    TRY(volume_check_depth(size.height, size.depth));
    run->width = size.width;
    run->height = size.height ? size.height : 1;
    run->depth = (int)size.depth;
    for (int k = 0; k < run->kernel_count; k++)
        TRY(volume_check_depth(run_plan_of(run, k)->height, size.depth));
    if (desc->steps < 0 || desc->first_step > INT32_MAX - desc->steps)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a run cannot have %d steps from step %d", desc->steps,
                    desc->first_step);
    return FRAGMA_OK;
}

static struct volume volume_at(const struct run *run, struct place place)
{
    const struct kernel_output *output = &run->kernels[place.kernel]->outputs[place.output];
    const struct run_plan *plan = run_plan_of(run, place.kernel);
    return (struct volume){{plan->width ? plan->width : run->width,
                            plan->height ? plan->height : run->height, output->declared->channels,
                            output->type},
                           run->depth};
}

static struct shape shape_at(const struct run *run, struct place place)
{
    return volume_rows(volume_at(run, place));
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

static bool have_one_size(struct shape a, struct shape b)
{
    return a.width == b.width && a.height == b.height;
}

/* Whether a kernel can draw straight into a result. The caller's own storage takes no part in the
 * ping-pong, and what later kernels and steps read must not depend on the shape of `into`. */
static bool draws_directly(const struct run *run, struct place place, const struct store *result)
{
    const bool once = run->desc.steps <= 1 && !run_plan_of(run, place.kernel)->kept[place.output];
    if (shape_equal(store_shape(result), shape_at(run, place)))
        return once || !store_is_external(result);
    return once && !run->desc.feedback && place.kernel == run->kernel_count - 1 &&
           have_one_size(store_shape(result), shape_at(run, place));
}

static struct store *add_volume(struct run *run, struct volume volume, const fragma_output *output)
{
    struct array_spec spec = volume_spec(volume);
    if (output->into && array_spec(output->into).dims.rank == 4)
        spec.dims.rank = 4;
    return op_result_nd(&run->op, &spec, output->into, output->result);
}

static fragma_status add_result(struct run *run, const fragma_output *output)
{
    struct place place;
    TRY(run_want_output(run, output->name, &place));
    struct shape shape = volume_at(run, place).slice;
    if (output->into) {
        const struct shape into = array_shape(output->into);
        if (!type_is_wide(into.type) && type_in_shader(into.type) == type_in_shader(shape.type))
            shape.type = into.type;
        shape.channels = run->depth ? shape.channels : MIN(shape.channels, into.channels);
    }
    if (run->outputs[place.kernel][place.output].result)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "output %s is asked for twice",
                    run->kernels[place.kernel]->outputs[place.output].name);
    struct store *store =
        run->depth ? add_volume(run, (struct volume){shape, run->depth}, output)
                   : op_result(&run->op, shape, alpha_of(run, output->into, shape.channels),
                               output->into, output->result);
    run->outputs[place.kernel][place.output].result = store;
    if (store && draws_directly(run, place, store))
        run->outputs[place.kernel][place.output].drawn = store;
    return run->op.status;
}

static void make_output(struct run *run, struct place place)
{
    struct store **drawn = &run->outputs[place.kernel][place.output].drawn;
    fragma_array **kept = run_plan_of(run, place.kernel)->kept[place.output];
    if (!*drawn)
        *drawn = op_scratch(&run->op, shape_at(run, place));
    if (!kept)
        return;
    const struct array_spec spec =
        run->depth ? volume_spec(volume_at(run, place))
                   : array_spec_of_picture(shape_at(run, place), FRAGMA_ALPHA_NONE);
    struct shape stored = {0};
    op_check(&run->op, dims_storage(&spec.dims, spec.type, &stored));
    struct store *store =
        shape_equal(stored, store_shape(*drawn)) ? *drawn : op_scratch(&run->op, stored);
    op_hand_out(&run->op, store, &spec, kept);
    run->outputs[place.kernel][place.output].kept = store;
}

static fragma_status make_stores(struct run *run, fragma_array **result)
{
    struct op *op = &run->op;
    run->inputs = op_allocate(op, (size_t)run->input_count * sizeof *run->inputs);
    for (int i = 0; i < run->input_count && !op->status; i++) {
        fragma_array *array = run->desc.inputs[i].array;
        TRY(volume_of_array(array, run_input_name(run, i), &run->inputs[i].volume));
        run->inputs[i].store = op_input_volume(op, array, run->inputs[i].volume);
    }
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

static void copy_result(struct run *run, struct store *drawn, struct store *result)
{
    const struct shape from = store_shape(drawn), to = store_shape(result);
    if (!result || result == drawn)
        return;
    if (shape_equal(from, to))
        op_copy(&run->op, drawn, result);
    else if (have_one_size(from, to))
        op_copy_to_pixels(&run->op, drawn, result);
    else
        op_regroup(&run->op, drawn, result);
}

static void add_steps(struct run *run)
{
    struct wired_kernel *wired = calloc((size_t)run->kernel_count, sizeof *wired);
    if (!wired) {
        op_check(&run->op, FAIL_MEMORY());
        return;
    }
    for (int k = 0; k < run->kernel_count; k++)
        run_wire_kernel(run, k, &wired[k]);
    if (!run->op.status)
        steps_record(&run->op, &run->desc, wired, run->kernel_count);
    free(wired);
    for (int k = 0; k < run->kernel_count; k++)
        for (int i = 0; i < run->kernels[k]->output_count; i++) {
            copy_result(run, run->outputs[k][i].drawn, run->outputs[k][i].result);
            copy_result(run, run->outputs[k][i].drawn, run->outputs[k][i].kept);
        }
}

fragma_status run_planned(fragma_kernel *kernel, const fragma_run_desc *desc,
                          const struct run_plan *plans, fragma_array **result)
{
    struct run run = {.plans = plans};
    TRY(READ_DESC(run.desc, desc));
    for (const fragma_output *at = run.desc.outputs; !is_end(at); at++)
        if (at->result)
            *at->result = NULL;
    TRY(run_check_names(&run, kernel));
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
