#include "ops/convert.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "ops/cast.h"

/* The bits of shaders/convert_losses.glsl. */
enum { LOST_RANGE = 1, LOST_NAN = 2, LOST_ALPHA = 4, LOST_COLOUR = 8 };

enum { BLOCK_SIDE = 16, BLOCK_CELLS = BLOCK_SIDE * BLOCK_SIDE };

struct conversion {
    struct shape from, to;
    fragma_alpha from_alpha, to_alpha;
    fragma_curve curve;
    bool flatten;
    bool whole; /* The source is f32 that stands for 64-bit integers. */
    float background[3];
};

/* Where the number of channels changes, it tells by itself whether there is alpha. */
static fragma_alpha source_alpha(int channels, int new_channels, fragma_alpha alpha)
{
    if (channels % 2)
        return FRAGMA_ALPHA_NONE;
    return alpha || channels == new_channels ? alpha : FRAGMA_ALPHA_STRAIGHT;
}

static fragma_alpha target_alpha(int channels, int new_channels, fragma_alpha alpha,
                                 fragma_alpha wanted)
{
    if (new_channels % 2 || (channels == new_channels && !alpha))
        return FRAGMA_ALPHA_NONE;
    if (wanted)
        return wanted;
    return alpha ? alpha : FRAGMA_ALPHA_STRAIGHT;
}

static fragma_status check_request(struct shape to, const fragma_convert_desc *desc)
{
    if (type_is_wide(to.type))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "cannot convert to %s: shaders have no 64-bit types",
                    fragma_type_name(to.type));
    if ((unsigned)desc->alpha > FRAGMA_ALPHA_PREMULTIPLIED)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_alpha", (int)desc->alpha);
    if ((unsigned)desc->curve > FRAGMA_CURVE_SRGB_TO_LINEAR)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_curve", (int)desc->curve);
    return desc->report ? sized_check(desc->report) : FRAGMA_OK;
}

static struct conversion describe(struct shape from, struct shape to, fragma_alpha alpha,
                                  const fragma_convert_desc *desc)
{
    struct conversion conversion = {
        .from = from,
        .to = to,
        .from_alpha = source_alpha(from.channels, to.channels, alpha),
        .to_alpha = target_alpha(from.channels, to.channels, alpha, desc->alpha),
        .curve = desc->curve,
        .whole = from.type == FRAGMA_I64 || from.type == FRAGMA_U64,
        .background = {desc->background[0], desc->background[1], desc->background[2]},
    };
    conversion.flatten = desc->flatten && conversion.from_alpha && !conversion.to_alpha;
    return conversion;
}

static struct pass_desc conversion_pass(struct op *op, const char *file,
                                        const struct conversion *conversion)
{
    return (struct pass_desc){
        .shader = op_shader(op, file,
                            "#define SOURCE %d\n#define TARGET %d\n#define SOURCE_CHANNELS %d\n"
                            "#define TARGET_CHANNELS %d\n#define SOURCE_ALPHA %d\n"
                            "#define TARGET_ALPHA %d\n#define CURVE %d\n#define FLATTEN %d\n"
                            "#define WHOLE %d\n",
                            conversion->from.type, conversion->to.type, conversion->from.channels,
                            conversion->to.channels, conversion->from_alpha, conversion->to_alpha,
                            conversion->curve, conversion->flatten, conversion->whole),
        .uniforms = {{"background", conversion->background, 3}},
    };
}

/* Joins the bits of each block of `from` into a cell of a smaller store. */
static struct store *join_blocks(struct op *op, struct pass_desc pass, struct store *from)
{
    const struct shape shape = store_shape(from);
    const int tall = MIN(shape.height, BLOCK_CELLS / MIN(shape.width, BLOCK_SIDE));
    const int wide = MIN(shape.width, BLOCK_CELLS / tall);
    struct store *to = op_scratch(op, (struct shape){divide_up(shape.width, wide),
                                                     divide_up(shape.height, tall), 1, FRAGMA_U32});
    const int32_t block[] = {wide, tall};
    pass.inputs[0] = (struct pass_input){
        .name = "source", .store = from, .footprint = footprint_blocks(wide, tall)};
    pass.outputs[0].store = to;
    const struct pass_uniform more[] = {{"block", block, 2}, {0}};
    pass.more_uniforms = more;
    pass.work = wide * tall;
    op_pass(op, &pass);
    return to;
}

struct reporting {
    fragma_convert_report *report;
    uint64_t cells;
};

static fragma_status write_report(const struct host_call *call)
{
    const struct reporting *reporting = call->data;
    const uint32_t *cells = call->inputs[0];
    uint32_t lost = 0;
    for (uint64_t i = 0; i < reporting->cells; i++)
        lost |= cells[i];
    const fragma_convert_report report = {.clipped = (lost & LOST_RANGE) != 0,
                                          .nan_lost = (lost & LOST_NAN) != 0,
                                          .alpha_lost = (lost & LOST_ALPHA) != 0,
                                          .color_lost = (lost & LOST_COLOUR) != 0};
    return WRITE_SIZED(reporting->report, report);
}

static bool may_lose(const struct conversion *conversion)
{
    const fragma_type from = conversion->from.type, to = conversion->to.type;
    const bool unit = type_unit(from) > 1 && (type_unit(to) > 1 || type_is_float(to));
    const bool unpremultiplies = conversion->from_alpha == FRAGMA_ALPHA_PREMULTIPLIED &&
                                 conversion->to_alpha != FRAGMA_ALPHA_PREMULTIPLIED;
    const bool in_range =
        to == FRAGMA_F32 ||
        (!unpremultiplies && (unit || (from == to && !conversion->curve &&
                                       conversion->from_alpha == conversion->to_alpha)));
    return !in_range || (conversion->from_alpha && !conversion->to_alpha) ||
           (conversion->from.channels > 2 && conversion->to.channels <= 2);
}

static struct store *find_losses(struct op *op, const struct conversion *conversion,
                                 struct store *source)
{
    if (op->status || !may_lose(conversion))
        return NULL;
    return join_blocks(op, conversion_pass(op, "convert_losses.glsl", conversion), source);
}

/* `lost` holds the bits of the losses, or is NULL where there can be none. */
static void add_report(struct op *op, struct store *lost, fragma_convert_report *report)
{
    struct reporting *reporting = op_allocate(op, sizeof *reporting);
    while (!op->status && shape_bytes(store_shape(lost)) > 4096) {
        const struct pass_desc join = {.shader =
                                           op_shader(op, "convert_losses.glsl", "#define JOIN\n")};
        lost = join_blocks(op, join, lost);
    }
    if (op->status)
        return;
    *reporting = (struct reporting){report, shape_bytes(store_shape(lost)) / sizeof(uint32_t)};
    op_host(op, &(struct host_desc){.function = write_report, .data = reporting, .inputs = {lost}});
}

static bool changes_only_type(const struct conversion *conversion)
{
    return conversion->from.channels == conversion->to.channels && !conversion->curve &&
           conversion->from_alpha == conversion->to_alpha;
}

/* From 64-bit values to 32-bit integers, which f32 would not carry exactly. */
static void shorten(struct op *op, struct store *source, struct store *target,
                    fragma_convert_report *report)
{
    const struct shape from = store_shape(source);
    struct store *lost =
        report ? op_scratch(op, (struct shape){from.width, from.height, 1, FRAGMA_U32}) : NULL;
    op_pass(op, &(struct pass_desc){
                    .shader = op_shader(op, "convert_shorten.glsl",
                                        "#define KIND %d\n#define TO_SIGNED %d\n"
                                        "#define CHANNELS %d\n",
                                        (int)value_kind(from.type),
                                        store_shape(target).type == FRAGMA_I32, from.channels),
                    .inputs = {{"source", source, LAYOUT_PACKED,
                                footprint_blocks(from.channels / 2.0, 1)}},
                    .outputs = {{target}, {lost}},
                    .work = from.channels,
                });
    if (report)
        add_report(op, lost, report);
}

void op_convert(struct op *op, struct store *source, struct store *target, fragma_alpha alpha,
                const fragma_convert_desc *desc)
{
    if (op->status || !op_check(op, check_request(store_shape(target), desc)))
        return;
    struct conversion conversion = describe(store_shape(source), store_shape(target), alpha, desc);
    const fragma_type to = conversion.to.type;
    if (type_is_wide(conversion.from.type) && (to == FRAGMA_I32 || to == FRAGMA_U32) &&
        changes_only_type(&conversion)) {
        shorten(op, source, target, desc->report);
        return;
    }
    if (type_is_wide(conversion.from.type) && to == FRAGMA_F32 && changes_only_type(&conversion)) {
        op_log(op, FRAGMA_LOG_NOTICE, "convert narrows %s data to f32",
               fragma_type_name(conversion.from.type));
        op_cast(op, source, target);
        if (desc->report)
            add_report(op, NULL, desc->report);
        return;
    }
    source = op_narrow(op, source, "convert");
    conversion.from = store_shape(source);
    if (desc->report)
        add_report(op, find_losses(op, &conversion, source), desc->report);
    if (conversion.from.type == to && changes_only_type(&conversion)) {
        op_copy(op, source, target);
        return;
    }
    struct pass_desc pass = conversion_pass(op, "convert.glsl", &conversion);
    pass.inputs[0] =
        (struct pass_input){.name = "source", .store = source, .footprint = footprint_blocks(1, 1)};
    pass.outputs[0].store = target;
    pass.work = 1;
    op_pass(op, &pass);
}

fragma_status fragma_convert(fragma_array *array, const fragma_convert_desc *desc,
                             fragma_array **result)
{
    if (result)
        *result = NULL;
    REQUIRE(array);
    fragma_convert_desc wanted;
    TRY(READ_DESC(wanted, desc));
    const struct shape from = array_shape(array);
    const struct shape model = wanted.into ? array_shape(wanted.into) : from;
    const fragma_type same_type = type_is_wide(model.type) ? FRAGMA_F32 : model.type;
    const struct shape to = {from.width, from.height,
                             wanted.channels ? wanted.channels : model.channels,
                             wanted.type ? wanted.type : same_type};
    TRY(shape_check(to));
    TRY(check_request(to, &wanted));

    struct op op;
    TRY(op_begin(&op, fragma_array_context(array), wanted.job));
    struct store *source = op_input(&op, array);
    const fragma_alpha alpha =
        target_alpha(from.channels, to.channels, array_alpha(array), wanted.alpha);
    op_convert(&op, source, op_result(&op, to, alpha, wanted.into, result), array_alpha(array),
               &wanted);
    return op_end(&op);
}
