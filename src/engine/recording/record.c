/* Turning an operation's descriptions into tasks. */
#include "engine/recording/record.h"

#include "base/grow.h"
#include "base/numbers.h"
#include "base/text.h"
#include "engine/recording/reach.h"
#include "engine/running/recovery.h"

#include <math.h>

struct task *record_task(struct op *op, enum task_kind kind, int most_uses)
{
    fragma_job *job = op->job;
    struct use *uses = op_allocate(op, (size_t)most_uses * sizeof *uses);
    if (!uses || !op_check(op, RESERVE(job->tasks, job->task_capacity, job->task_count + 1)))
        return NULL;
    job->tasks[job->task_count] = (struct task){.kind = kind, .uses = uses, .loop = op->loop};
    return &job->tasks[job->task_count++];
}

struct argument *record_argument(struct op *op, struct argument argument, struct node *referrers,
                                 void *target)
{
    struct argument *recorded = op->blocking ? NULL : op_allocate(op, sizeof *recorded);
    if (recorded) {
        *recorded = argument;
        recorded->earlier = op->job->arguments;
        recorded->first_task = op->job->task_count;
        weak_set(&recorded->weak, referrers, target);
        op->job->arguments = recorded;
    }
    return recorded;
}

struct shader *record_shader(struct op *op, struct shader *shader)
{
    fragma_job *job = op->job;
    if (op->status ||
        !op_check(op, RESERVE(job->shaders, job->shader_capacity, job->shader_count + 1)))
        return NULL;
    shader->references++;
    return job->shaders[job->shader_count++] = shader;
}

static struct shader *get_shader(struct op *op, const struct source_desc *desc, bool from_user)
{
    struct shader *shader = NULL;
    if (op->status || !op_check(op, shader_get(op->context, desc, from_user, &shader)))
        return NULL;
    struct shader *recorded = record_shader(op, shader);
    shader_release(shader);
    return recorded;
}

struct shader *op_shader(struct op *op, const char *file, const char *preamble, ...)
{
    struct text path = {0}, lines = {0};
    va_list arguments;
    va_start(arguments, preamble);
    text_vformat(&lines, preamble, arguments);
    va_end(arguments);
    text_format(&path, "<fragma/%s>", file);
    if (!op->status && (path.failed || lines.failed))
        op->status = FAIL_MEMORY();
    struct shader *shader =
        get_shader(op, &(struct source_desc){.path = path.data, .preamble = lines.data}, false);
    free(path.data);
    free(lines.data);
    return shader;
}

struct shader *op_user_shader(struct op *op, const struct source_desc *desc)
{
    struct shader *shader = get_shader(op, desc, true);
    struct compiled *compiled;
    if (shader && !shader->compiles)
        op_check(op, compile_with_recovery(op->context, shader, true, &compiled));
    return op->status ? NULL : shader;
}

static void *copy_into_job(struct op *op, const void *bytes, size_t size)
{
    void *copy = op_allocate(op, size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

static void copy_uniforms(struct op *op, const struct pass_desc *desc, struct task *task)
{
    int listed = 0, count;
    while (listed < MAX_PASS_UNIFORMS && desc->uniforms[listed].name)
        listed++;
    for (count = listed; desc->more_uniforms && desc->more_uniforms[count - listed].name;)
        count++;
    struct pass_uniform *copies = op_allocate(op, (size_t)count * sizeof *copies);
    for (int i = 0; i < count && copies; i++) {
        const struct pass_uniform *uniform =
            i < listed ? &desc->uniforms[i] : &desc->more_uniforms[i - listed];
        copies[i].name = copy_into_job(op, uniform->name, strlen(uniform->name) + 1);
        copies[i].values = copy_into_job(op, uniform->values, (size_t)uniform->count * 4);
        copies[i].count = uniform->count;
    }
    task->pass.uniforms = copies;
    task->pass.uniform_count = count;
    task->pass.live_uniforms = desc->live_uniforms;
}

static fragma_type type_in_layout(const struct store *store, enum layout layout)
{
    return layout == LAYOUT_PACKED ? FRAGMA_U32 : type_in_shader(store->shape.type);
}

static fragma_status check_input_type(const struct shader *shader,
                                      const struct source_input *declared,
                                      const struct store *store, enum layout layout)
{
    const fragma_type type = type_in_layout(store, layout);
    if (type == declared->type)
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: input %s is declared %s, and %s data needs %s",
                shader->name, declared->name, sampler_name(declared->type),
                fragma_type_name(store->shape.type), sampler_name(type));
}

static fragma_status add_input(const struct pass_desc *desc, int index, struct task *task)
{
    const struct source_input *declared = &desc->shader->source->inputs[index];
    const struct pass_input *input = desc->inputs, *end = input + MAX_INPUTS;
    while (input < end && input->name && strcmp(input->name, declared->name) != 0)
        input++;
    if (input == end || !input->name || !input->store)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: input %s is not bound", desc->shader->name,
                    declared->name);
    const enum layout seen = desc->widens ? LAYOUT_PIXELS : input->layout;
    TRY(check_input_type(desc->shader, declared, input->store, seen));
    if (input->carry)
        TRY(check_input_type(desc->shader, declared, input->carry->output, seen));
    static const struct footprint everything;
    const fragma_border border = input->border ? input->border : declared->border;
    task->uses[task->use_count++] = (struct use){
        .store = input->store,
        .layout = input->layout,
        .input = index,
        .footprint = declared->use == INPUT_DIRECT ? everything : input->footprint,
        .linear = input->linear,
        .border = border ? border : FRAGMA_BORDER_CLAMP,
        .carry = input->carry,
        .levels = input->levels,
        .depth = input->depth,
    };
    task->input_count++;
    return FRAGMA_OK;
}

static fragma_status add_outputs(const struct op *op, const struct pass_desc *desc,
                                 struct task *task)
{
    const struct source *source = desc->shader->source;
    int declared = 0, locations = 0;
    for (int i = 0; i < source->output_count; i++)
        declared += source->outputs[i].elements;
    for (const struct pass_output *output = desc->outputs;
         output < desc->outputs + MAX_OUTPUTS && output->store; output++) {
        const struct use use = {output->store, output->layout, .block_x = MAX(output->block_x, 1),
                                .block_y = MAX(output->block_y, 1)};
        const struct rect grid = layout_grid(use.store->shape, use.layout);
        const int width = divide_up(grid.width, use.block_x),
                  height = divide_up(grid.height, use.block_y);
        if (locations && (width != task->pass.width || height != task->pass.height))
            return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: its outputs differ in size",
                        desc->shader->name);
        task->pass.width = width;
        task->pass.height = height;
        locations += desc->scatters || desc->widens ? 1 : use.block_x * use.block_y;
        task->pass.in_place &= use.layout == LAYOUT_PACKED;
        use.store->layout = use.layout;
        task->uses[task->use_count++] = use;
    }
    if (!locations || locations > declared)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s has %d outputs, and %d are bound",
                    desc->shader->name, declared, locations);
    const int most = op->context->device.can.max_draw_buffers;
    if (declared > most)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED, "%s has %d outputs, and the device allows %d",
                    desc->shader->name, declared, most);
    return FRAGMA_OK;
}

static void add_dispatch(struct op *op, const struct work_groups *groups, struct task *task)
{
    const double rows = (double)groups->counts[1] * groups->counts[2];
    if (!op->status && MAX(groups->counts[0], rows) > MAX_WORK_GROUPS)
        op_check(op,
                 FAIL(FRAGMA_ERROR_UNSUPPORTED,
                      "%s: %dx%dx%d work groups are too many: at most %d go across, and as many "
                      "in the other two directions together",
                      task->pass.shader->name, groups->counts[0], groups->counts[1],
                      groups->counts[2], MAX_WORK_GROUPS));
    task->pass.dispatch = op_allocate(op, sizeof *task->pass.dispatch);
    if (!task->pass.dispatch)
        return;
    task->pass.dispatch->groups = *groups;
    for (int i = 0; i < MAX_STORAGE && groups->storage[i]; i++)
        groups->storage[i]->references++;
    task->weight = task->pass.work * groups->counts[0] * rows;
}

void record_pass(struct op *op, const struct pass_desc *desc)
{
    const struct source *source = op->status ? NULL : desc->shader->source;
    struct task *task =
        source ? record_task(op, TASK_PASS, source->input_count + MAX_OUTPUTS) : NULL;
    if (!task)
        return;
    task->pass.shader = desc->shader;
    task->pass.work = fmax(desc->work, 1);
    task->pass.any_storage = desc->any_storage;
    task->pass.scatters = desc->scatters;
    task->pass.elements = desc->elements;
    task->pass.depth = desc->depth;
    task->pass.in_place = op->limits.in_place && !source->needs_fragments;
    for (int i = 0; i < source->input_count && !op->status; i++)
        if (source->inputs[i].use != INPUT_UNUSED)
            op_check(op, add_input(desc, i, task));
    if (!op->status)
        op_check(op, add_outputs(op, desc, task));
    copy_uniforms(op, desc, task);
    reach_convert(op, task);
    task->weight = task->pass.work * task->pass.width * task->pass.height;
    if (desc->groups)
        add_dispatch(op, desc->groups, task);
}

struct store *record_for_download(struct op *op, struct store *store)
{
    if (op->status || !store_is_wrapped(store) ||
        (store_texture(store)->renderable && store_texture(store)->host.exact))
        return store;
    struct store *twin = op_scratch(op, store->shape);
    op_copy(op, store, twin);
    return twin;
}

void op_host(struct op *op, const struct host_desc *desc)
{
    struct store *made[MAX_HOST_STORES];
    int count = 0;
    for (; !op->status && count < MAX_HOST_STORES && desc->outputs[count]; count++) {
        struct store *output = desc->outputs[count];
        made[count] = store_is_wrapped(output) ? op_scratch(op, output->shape) : output;
    }
    struct store *read[MAX_HOST_STORES] = {0};
    for (int i = 0; i < MAX_HOST_STORES && desc->inputs[i]; i++)
        read[i] = record_for_download(op, desc->inputs[i]);
    struct backing *copies = op_allocate(op, (size_t)2 * MAX_HOST_STORES * sizeof *copies);
    struct task *task = record_task(op, TASK_HOST, 2 * MAX_HOST_STORES);
    if (!task)
        return;
    task->host.function = desc->function;
    task->host.data = desc->data;
    task->host.name = desc->name ? desc->name : "an operation";
    task->host.copies = copies;
    for (int i = 0; i < MAX_HOST_STORES && desc->inputs[i]; i++)
        task->uses[task->use_count++].store = read[i];
    task->input_count = task->use_count;
    for (int i = 0; i < count; i++) {
        made[i]->made_on_host = true;
        task->uses[task->use_count++].store = made[i];
    }
    for (int i = 0; i < count; i++)
        if (made[i] != desc->outputs[i])
            op_copy(op, made[i], desc->outputs[i]);
}

void op_begin_loop(struct op *op, int first_step, int steps)
{
    op->loop = op_allocate(op, sizeof *op->loop);
    if (op->loop)
        *op->loop =
            (struct loop){.first = op->job->task_count, .first_step = first_step, .steps = steps};
}

struct carry *op_carry(struct op *op, struct store *output)
{
    for (struct carry *carry = op->status ? NULL : op->loop->carries; carry; carry = carry->next)
        if (carry->output == output)
            return carry;
    struct carry *carry = op_allocate(op, sizeof *carry);
    if (carry) {
        *carry = (struct carry){.next = op->loop->carries, .output = output};
        op->loop->carries = carry;
        output->carried = true;
    }
    return carry;
}

static fragma_status note_flag(const struct host_call *call)
{
    struct loop *loop = call->data;
    if (*(const uint32_t *)call->inputs[0])
        loop->flagged_steps = call->step - loop->first_step + 1;
    return FRAGMA_OK;
}

void op_loop_while(struct op *op, struct store *flag)
{
    if (op->status)
        return;
    op->loop->has_flags = true;
    op_host(op, &(struct host_desc){note_flag, op->loop, .inputs = {flag}});
}

const struct loop_end *op_loop_end(const struct op *op)
{
    return op->status ? NULL : &op->loop->end;
}

void op_end_loop(struct op *op)
{
    int count = 0;
    for (struct carry *carry = op->status ? NULL : op->loop->carries; carry; carry = carry->next)
        count++;
    struct task *task = record_task(op, TASK_REPEAT, count);
    if (task) {
        op->loop->last = op->job->task_count - 1;
        for (struct carry *carry = op->loop->carries; carry; carry = carry->next)
            task->uses[task->use_count++].store = carry->output;
        task->input_count = count;
    }
    op->loop = NULL;
}
