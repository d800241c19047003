/* Reductions with the user's own map and combine functions. */
#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "ops/reduce_records.h"

#include <stdio.h>

/* Small, so that the user's own loops keep most of the driver's allowance, and a plain float sum
 * stays accurate. */
enum { FOLD_FAN = 32 };

/* Where passes store in place, the first level of a large array reads whole cells. */
enum {
    LEAST_GROUP = 8, /* Elements that are read at once. A fragment takes FOLD_FAN such groups. */
    MOST_GROUP_BYTES = 128,
    SHORTEST_ROW = 128,
    FEWEST_ELEMENTS = 1 << 18,
    MOST_TOKENS = 1 << 15 /* Of all the copies of the user's functions. */
};

struct fold {
    struct op *op;
    const fragma_fold_desc *options;
    struct shape input, result;
    struct file_snapshot snapshot;
};

static const char *glsl_type(struct shape shape)
{
    return vector_name(shape.type, shape.channels);
}

/* `lines` end by including the level's file. */
static struct shader *fold_shader(struct fold *fold, const char *lines)
{
    struct op *op = fold->op;
    const fragma_fold_desc *options = fold->options;
    const struct shape input = fold->input, result = fold->result;
    char preamble[512];
    (void)snprintf(preamble, sizeof preamble, "#define FG_VALUE %s\n#define FG_RESULT %s\n%s",
                   glsl_type(input), glsl_type(result), lines);
    struct shader *shader =
        op_user_shader(op, &(struct source_desc){.path = options->path,
                                                 .text = options->source,
                                                 .defines = options->defines,
                                                 .include_dirs = options->include_dirs,
                                                 .preamble = preamble,
                                                 .constant_defaults = true,
                                                 .snapshot = &fold->snapshot});
    /* Drivers do not say which function they expected. */
    const char *message = fragma_last_error(), *term = glsl_type(result);
    if (op->status == FRAGMA_ERROR_SHADER)
        fragma_fail(
            op->status,
            "%s\nthis fold takes %s map(%s value, ivec2 position) and %s combine(%s a, %s b)",
            message, term, glsl_type(input), term, term, term);
    return shader;
}

static struct shader *level_shader(struct fold *fold, bool first)
{
    char lines[128];
    (void)snprintf(
        lines, sizeof lines,
        "#define FG_SAMPLER %s\n#define FG_FIRST %d\n#include <fragma/reduce/fold.glsl>\n",
        sampler_name(first ? fold->input.type : fold->result.type), first);
    return fold_shader(fold, lines);
}

static struct shader *cells_shader(struct fold *fold, int group)
{
    const struct shape shape = fold->input;
    char lines[320];
    (void)snprintf(lines, sizeof lines,
                   "#define FG_FOLD_DECODE fg_decode_%s\n#define FG_FOLD_SIZE %zu\n#define "
                   "FG_FOLD_CHANNELS %d\n"
                   "#define FG_FOLD_GROUP %d\n#define FG_FOLD_CELLS %d\n#define FG_FOLD_GROUPS %d\n"
                   "#include <fragma/reduce/fold_cells.glsl>\n",
                   fragma_type_name(shape.type), fragma_type_size(shape.type), shape.channels,
                   group, group * (int)shape_pixel_bytes(shape) / 16, FOLD_FAN);
    return fold_shader(fold, lines);
}

/* 0 where a shader of this many tokens is too long to be copied. */
static int choose_group(struct shape shape, int64_t tokens)
{
    const int least = MAX(shape_packing_unit(shape), LEAST_GROUP);
    int group = FOLD_FAN;
    /* llvmpipe shades four fragments of a row together. */
    while (group > least && (group * (int)shape_pixel_bytes(shape) > MOST_GROUP_BYTES ||
                             4 * FOLD_FAN * group > shape.width || group * tokens > MOST_TOKENS))
        group /= 2;
    return group * tokens > MOST_TOKENS ? 0 : group;
}

/* The terms of runs along each row, or NULL where that does not pay. */
static struct store *fold_cells(struct fold *fold, struct store *source)
{
    struct op *op = fold->op;
    const struct shape shape = fold->input;
    if (!op->limits.in_place || fold->options->axis == FRAGMA_COLLAPSE_Y ||
        shape.width < SHORTEST_ROW || (int64_t)shape.width * shape.height < FEWEST_ELEMENTS ||
        op_prefers_pixels(op, source))
        return NULL;
    const struct shader *plain = level_shader(fold, true);
    const int group = plain ? choose_group(shape, shader_source(plain)->size) : 0,
              run = group * FOLD_FAN;
    struct shader *shader = group ? cells_shader(fold, group) : NULL;
    if (!shader || shader_source(shader)->iterations > MAX_FRAGMENT_ITERATIONS)
        return NULL;
    struct store *terms = op_scratch(op, (struct shape){divide_up(shape.width, run), shape.height,
                                                        fold->result.channels, fold->result.type});
    op_pass(op, &(struct pass_desc){
                    .shader = shader,
                    .inputs = {{"fg_fold_source", source, LAYOUT_PACKED,
                                footprint_blocks(run * (double)shape_pixel_bytes(shape) / 16, 1)}},
                    .outputs = {{terms, LAYOUT_PIXELS}},
                    .uniforms = {UNIFORM_INTS("fg_fold_width", shape.width)},
                    .work = run});
    return terms;
}

static void add_fold(struct op *op, const fragma_fold_desc *options, struct store *source,
                     struct store *target)
{
    struct fold fold = {op, options, store_shape(source), .result = store_shape(target)};
    fold.result.type = type_in_shader(fold.result.type);
    const struct shape result = fold.result;
    struct store *terms = op->status ? NULL : fold_cells(&fold, source);
    source = terms ? terms : source;
    struct tree_grid grid = {store_shape(source).width, store_shape(source).height, 1};
    struct shader *shader = NULL;
    for (int depth = terms != NULL; op->status == FRAGMA_OK && source != target; depth++) {
        const struct tree_level level = tree_plan_level(grid, options->axis, FOLD_FAN);
        grid = level.records;
        const struct shape shape = {grid.width, grid.height, result.channels, result.type};
        struct store *next = tree_is_done(grid, options->axis) ? target : op_scratch(op, shape);
        if (depth < 2 && next)
            shader = level_shader(&fold, depth == 0);
        const struct pass_desc pass = {
            .shader = shader,
            .inputs = {{"fg_fold_source", source, LAYOUT_PIXELS, level.footprint}},
            .outputs = {{next, LAYOUT_PIXELS}},
            .uniforms = {UNIFORM_INTS("fg_fold_fan", level.across, level.down)},
            .work = level.across * level.down};
        op_pass(op, &pass);
        source = next;
    }
    snapshot_free(&fold.snapshot);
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
    add_fold(&op, &options, source, target);
    return op_end(&op);
}
