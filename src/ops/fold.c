/* Reductions with the user's own map and combine functions. */
#include "base/sized.h"
#include "base/status.h"
#include "ops/reduce_records.h"

#include <stdio.h>

/* Small, so that the user's own loops keep most of the driver's allowance, and a plain float sum
 * stays accurate. */
enum { FOLD_FAN = 32 };

static const char *glsl_type(struct shape shape)
{
    return vector_name(shape.type, shape.channels);
}

static struct shader *fold_shader(struct op *op, const fragma_fold_desc *options,
                                  struct file_snapshot *snapshot, struct shape input,
                                  struct shape result, bool first)
{
    char preamble[256];
    (void)snprintf(preamble, sizeof preamble,
                   "#define FG_VALUE %s\n#define FG_RESULT %s\n#define FG_SAMPLER %s\n"
                   "#define FG_FIRST %d\n#include <fragma/reduce/fold.glsl>\n",
                   glsl_type(input), glsl_type(result),
                   sampler_name(first ? input.type : result.type), first);
    struct shader *shader =
        op_user_shader(op, &(struct source_desc){.path = options->path,
                                                 .text = options->source,
                                                 .defines = options->defines,
                                                 .include_dirs = options->include_dirs,
                                                 .preamble = preamble,
                                                 .constant_defaults = true,
                                                 .snapshot = snapshot});
    /* Drivers do not say which function they expected. */
    const char *message = fragma_last_error(), *term = glsl_type(result);
    if (op->status == FRAGMA_ERROR_SHADER)
        fragma_fail(
            op->status,
            "%s\nthis fold takes %s map(%s value, ivec2 position) and %s combine(%s a, %s b)",
            message, term, glsl_type(input), term, term, term);
    return shader;
}

static void fold(struct op *op, const fragma_fold_desc *options, struct store *source,
                 struct store *target)
{
    const struct shape input = store_shape(source);
    struct shape result = store_shape(target);
    result.type = type_in_shader(result.type);
    struct tree_grid grid = {input.width, input.height, 1};
    struct shader *shader = NULL;
    struct file_snapshot snapshot = {0};
    for (int depth = 0; op->status == FRAGMA_OK && source != target; depth++) {
        const struct tree_level level = tree_plan_level(grid, options->axis, FOLD_FAN);
        grid = level.records;
        const struct shape shape = {grid.width, grid.height, result.channels, result.type};
        struct store *next = tree_is_done(grid, options->axis) ? target : op_scratch(op, shape);
        if (depth < 2 && next)
            shader = fold_shader(op, options, &snapshot, input, result, depth == 0);
        const struct pass_desc pass = {
            .shader = shader,
            .inputs = {{"fg_fold_source", source, LAYOUT_PIXELS, level.footprint}},
            .outputs = {{next, LAYOUT_PIXELS}},
            .uniforms = {UNIFORM_INTS("fg_fold_fan", level.across, level.down)},
            .work = level.across * level.down};
        op_pass(op, &pass);
        source = next;
    }
    snapshot_free(&snapshot);
}

fragma_status fragma_fold(fragma_array *array, const fragma_fold_desc *desc, fragma_array **result)
{
    if (result)
        *result = NULL;
    REQUIRE(array);
    fragma_fold_desc options;
    TRY(READ_DESC(options, desc));
    TRY(reduce_check_axis(options.axis));
    if (!options.path && !options.source)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a fold needs a path or a source");
    const struct shape model = array_shape(options.into ? options.into : array);
    struct shape shape = reduce_collapse(array_shape(array), options.axis);
    shape.channels = options.channels ? options.channels : model.channels;
    const bool stores_as_into = options.into && !type_is_wide(model.type) &&
                                (!options.type || options.type == type_in_shader(model.type));
    shape.type = stores_as_into ? model.type
                 : options.type ? options.type
                                : type_in_shader(model.type);
    TRY(shape_check(shape));
    if (!stores_as_into && shape.type != type_in_shader(shape.type) && shape.type != FRAGMA_F16)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a fold gives f16, f32, i32 or u32, not %s",
                    fragma_type_name(shape.type));

    struct op op;
    TRY(op_begin(&op, fragma_array_context(array), options.job));
    struct store *source = op_narrow(&op, op_input(&op, array), "a fold");
    struct store *target = op_result(&op, shape, FRAGMA_ALPHA_NONE, options.into, result);
    fold(&op, &options, source, target);
    return op_end(&op);
}
