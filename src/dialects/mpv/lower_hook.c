/* A user's pass: its shader, what it may read of each texture, and its uniforms. */
#include "dialects/mpv/lower.h"

#include "base/numbers.h"
#include "dialects/mpv/automatic.h"
#include "dialects/mpv/generate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *kept(struct op *op, const char *format, ...) FRAGMA_PRINTF(2, 3);

/* A formatted name that lasts as long as the operation, or NULL once that has failed. */
static const char *kept(struct op *op, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    char *name = op_check(op, text.failed ? FAIL_MEMORY() : FRAGMA_OK)
                     ? op_allocate(op, text.length + 1)
                     : NULL;
    if (name)
        memcpy(name, text.data, text.length + 1);
    free(text.data);
    return name;
}

static struct shader *compile(struct op *op, struct file_snapshot *snapshot,
                              const struct mpv_step *step)
{
    const struct mpv_place place = step->hook.pass->place;
    struct text name = {0}, text = {0};
    text_format(&name, "%s:%d", place.path, place.line);
    if (op_check(op, mpv_generate(step, op->limits.max_texture, &text)))
        op_check(op, name.failed || text.failed ? FAIL_MEMORY() : FRAGMA_OK);
    struct shader *shader =
        op_user_shader(op, &(struct source_desc){.path = name.data,
                                                 .text = text.data,
                                                 .snapshot = snapshot,
                                                 .constant_defaults = true,
                                                 .may_compute = mpv_is_computed(step)});
    free(name.data);
    free(text.data);
    return shader;
}

static void fill_table(const void *key, void *rows)
{
    const struct mpv_texels *texels = key;
    memcpy(rows, texels->bytes, (size_t)texels->length);
}

static struct pass_input table_input(struct op *op, const struct mpv_table *table, int input)
{
    const int side = op->limits.max_texture;
    const bool folded = mpv_is_folded(table, side);
    if (!op->status && (int64_t)table->shape.width * table->shape.height > (int64_t)side * side)
        op_check(op, FAIL(FRAGMA_ERROR_UNSUPPORTED,
                          "%s:%d: TEXTURE %s does not fit the device's textures of %dx%d",
                          table->place.path, table->place.line, table->name, side, side));
    return (struct pass_input){
        .name = folded ? kept(op, MPV_SAMPLER, input) : kept(op, "%s", table->name),
        .store = op_table(op, table->shape, fill_table, table->texels,
                          sizeof *table->texels + (size_t)table->texels->length),
        .linear = table->linear && !folded,
        .border = folded ? FRAGMA_BORDER_CLAMP : table->border};
}

/* Interpolation reads half a pixel beyond the reach, and a work group for all of its block. */
static struct span span_within(enum follows follows, int reach, double start, double length,
                               int outputs, int block)
{
    const double margin = reach + 0.5 + block * length / outputs;
    return (struct span){follows, length / outputs, margin - start, margin + start};
}

static struct pass_input texture_input(struct op *op, const struct mpv_step *step, int input,
                                       struct store *store, int reach,
                                       const struct work_groups *groups)
{
    const struct mpv_binding *binding = &step->hook.bindings[input];
    const struct mpv_grid grid = step->inputs[input]->grid;
    const struct mpv_area area =
        binding->shifted ? grid.picture : mpv_whole_grid(grid.width, grid.height).picture;
    struct pass_input result = {kept(op, MPV_SAMPLER, input), store, .linear = true};
    if (reach) {
        result.footprint.x = span_within(FOLLOWS_X, reach, area.x, area.width, step->grid.width,
                                         groups->block_width);
        result.footprint.y = span_within(FOLLOWS_Y, reach, area.y, area.height, step->grid.height,
                                         groups->block_height);
    }
    return result;
}

/* Refuses textures that are needed whole and do not fit, before any work and in the format's own
 * terms. A sixteenth of the memory is left for a page of the result. */
static fragma_status check_room(const struct op *op, const struct mpv_step *step,
                                const struct pass_desc *pass, int reach)
{
    const struct op_limits *limits = &op->limits;
    uint64_t total = 0;
    for (int i = 0; i < step->input_count; i++) {
        const enum input_use use = shader_input_use(pass->shader, pass->inputs[i].name);
        if (!step->inputs[i] || use == INPUT_UNUSED || (reach && use != INPUT_DIRECT))
            continue;
        const struct shape shape = store_shape(pass->inputs[i].store);
        const uint64_t bytes = op_texture_bytes(op, pass->inputs[i].store);
        if (bytes != UINT64_MAX && (total += bytes) <= limits->max_memory - limits->max_memory / 16)
            continue;
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "%s: the image is too large: %s is %dx%d, and what the pass reads must fit "
                    "textures of %dx%d and %" PRIu64 " bytes of memory. %s",
                    shader_name(pass->shader), step->hook.bindings[i].names[0], shape.width,
                    shape.height, limits->max_texture, limits->max_texture, limits->max_memory,
                    use == INPUT_DIRECT
                        ? "The pass hands the sampler to code that cannot be paged"
                        : "To have it paged, state how far the shaders read (`reach`)");
    }
    return FRAGMA_OK;
}

/* From 0 to 1, and the same in every run. Multiples of the golden ratio spread evenly. */
static float random_of(int32_t frame)
{
    return (float)(((uint32_t)frame + 1) * 0x9E3779B9U >> 8) * 0x1p-24F;
}

/* An estimate from the length of the body, since generated networks have no loops. */
static double work_of(const struct mpv_pass *pass)
{
    return 1 + (double)strlen(pass->body) / 100;
}

/* All zeros for a pass that is drawn. */
static struct work_groups groups_of(const struct mpv_step *step)
{
    struct work_groups groups = {0};
    if (!mpv_is_computed(step))
        return groups;
    const int *block = step->hook.pass->block;
    groups.block_width = block[0] ? block[0] : MPV_GROUP_SIDE;
    groups.block_height = block[1] ? block[1] : MPV_GROUP_SIDE;
    groups.counts[0] = divide_up(step->grid.width, groups.block_width);
    groups.counts[1] = divide_up(step->grid.height, groups.block_height);
    groups.counts[2] = 1;
    for (int i = 0, count = 0; i < step->input_count && count < MAX_STORAGE; i++)
        if (step->hook.bindings[i].table && step->hook.bindings[i].table->storage)
            groups.storage[count++] = step->hook.bindings[i].table->storage;
    return groups;
}

/* A body may declare blocks and images too, which nothing would back. */
static fragma_status check_storage(const struct pass_desc *pass)
{
    const struct source *source = shader_source(pass->shader);
    for (int i = 0; i < source->storage_count; i++)
        if (!pass->groups || !pass->groups->storage[i])
            return FAIL(FRAGMA_ERROR_SHADER, "%s: %s must be declared by a BUFFER or TEXTURE block",
                        shader_name(pass->shader), source->storage[i].name);
    return FRAGMA_OK;
}

void mpv_lower_hook(struct op *op, const struct mpv_request *request, const struct mpv_step *step,
                    struct store *const *inputs, struct store *output)
{
    const struct mpv_area view = step->hook.view;
    const struct mpv_param *clock = mpv_find_clock(step->hook.file);
    const struct work_groups groups = groups_of(step);
    const int reach = groups.storage[0] ? 0 : request->frame.reach;
    float shift[4] = {0, 0, 1, 1};
    float sizes[MPV_MAX_BINDS][2];
    struct pass_uniform size_uniforms[MPV_MAX_BINDS + 1] = {0};
    struct pass_desc pass = {
        .shader = compile(op, request->snapshot, step),
        .outputs = {{.store = output}},
        .uniforms = {UNIFORM_INTS("frame", request->frame.number),
                     UNIFORM_FLOATS("random", random_of(request->frame.number)),
                     UNIFORM_FLOATS("input_size", (float)view.width, (float)view.height),
                     UNIFORM_FLOATS("target_size", (float)request->target_width,
                                    (float)request->target_height),
                     UNIFORM_FLOATS("tex_offset", (float)view.x, (float)view.y),
                     {"fg_mpv_shift", shift, 4},
                     UNIFORM_FLOATS("fg_mpv_time", clock ? (float)clock->value : 0)},
        .more_uniforms = size_uniforms,
        .groups = groups.counts[0] ? &groups : NULL,
        .work = work_of(step->hook.pass) * MAX(groups.block_width * groups.block_height, 1)};
    for (int i = 0, count = 0; i < step->input_count; i++) {
        const struct mpv_binding *binding = &step->hook.bindings[i];
        if (binding->table) {
            pass.inputs[i] = binding->table->storage ? (struct pass_input){.name = ""}
                                                     : table_input(op, binding->table, i);
            continue;
        }
        pass.inputs[i] = texture_input(op, step, i, inputs[i], reach, &groups);
        const struct mpv_grid grid = step->inputs[i]->grid;
        sizes[i][0] = (float)grid.width;
        sizes[i][1] = (float)grid.height;
        size_uniforms[count++] = (struct pass_uniform){kept(op, MPV_SIZE, i), sizes[i], 2};
        if (binding->shifted) {
            shift[0] = (float)(grid.picture.x / grid.width);
            shift[1] = (float)(grid.picture.y / grid.height);
            shift[2] = (float)(grid.picture.width / grid.width);
            shift[3] = (float)(grid.picture.height / grid.height);
        }
    }
    if (pass.shader && !op->status && op_check(op, check_storage(&pass)) &&
        op_check(op, check_room(op, step, &pass, reach)))
        op_pass(op, &pass);
}
