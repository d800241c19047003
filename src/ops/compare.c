/* A comparison measures each pixel and each window in a pass, and leaves the totals to reduce. */
#include <fragma/compare.h>

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "ops/cast.h"
#include "ops/reduce.h"

#include <float.h>
#include <math.h>

enum {
    SSIM_WINDOW = 7,
    SSIM_ROWS = 24, /* Windows in a fragment, which then reads 7 x 30 pixels. */
    /* SSIM needs only the sum, but asking for the same spares compiling other shaders. */
    STATISTICS =
        FRAGMA_STAT_SUM | FRAGMA_STAT_MEAN | FRAGMA_STAT_STD | FRAGMA_STAT_MAX | FRAGMA_STAT_ARGMAX
};

/* The channels that difference.glsl and wide.glsl write. */
enum { LARGEST, ROOT_MEAN_SQUARE, DIFFERS, LARGEST_FINITE };

struct comparer {
    struct store *a, *b;
    struct shape shape;
    bool wide;                  /* A float does not hold every value of one of the arrays. */
    float a_unit[2], b_unit[2]; /* As in values.glsl. */
    double peak;
    fragma_stats differences, losses;
    double windows; /* 0 without SSIM. */
    fragma_comparison *result;
};

static double span_of(fragma_type type)
{
    return type_is_float(type) ? 1 : ldexp(1, 8 * (int)fragma_type_size(type)) - 1;
}

/* `other` is the other array's own type. Returns the span of the values as they are compared. */
static double choose_unit(fragma_type type, fragma_type other, float unit[2])
{
    if (type != FRAGMA_U8 && type != FRAGMA_U16)
        return span_of(type);
    unit[0] = (float)span_of(other == FRAGMA_U16 ? other : type);
    unit[1] = type_is_float(other) ? unit[0] : 1;
    return (double)unit[0] / unit[1];
}

/* A pass that reads both arrays, with room for more inputs and uniforms from entry 2 on. */
static struct pass_desc pass_over(struct op *op, const struct comparer *comparer, const char *file,
                                  struct footprint footprint)
{
    const struct shape shape = comparer->shape;
    const bool both_float = type_in_shader(store_shape(comparer->a).type) == FRAGMA_F32 &&
                            type_in_shader(store_shape(comparer->b).type) == FRAGMA_F32;
    const bool windows = footprint.y.scale > 1;
    return (struct pass_desc){
        .shader =
            op_shader(op, file,
                      "#define A_SAMPLER %s\n#define B_SAMPLER %s\n#define BOTH_FLOAT %d\n"
                      "#define CHANNELS %d\n#define WIDE %d\n#define TALL %d\n"
                      "#define ROWS %d\n#define SCALES %d\n#define DIFFERENCE_BYTES %d\n",
                      sampler_name(store_shape(comparer->a).type),
                      sampler_name(store_shape(comparer->b).type), both_float, shape.channels,
                      windows ? MIN(shape.width, SSIM_WINDOW) : 1,
                      windows ? MIN(shape.height, SSIM_WINDOW) : 1, SSIM_ROWS,
                      comparer->a_unit[1] > 1 || comparer->b_unit[1] > 1, comparer->wide ? 8 : 4),
        .inputs = {{"a", comparer->a, .footprint = footprint},
                   {"b", comparer->b, .footprint = footprint}},
        .uniforms = {{"a_unit", comparer->a_unit, 2}, {"b_unit", comparer->b_unit, 2}},
        .any_storage = true,
        .work =
            2 * (footprint.x.scale + footprint.x.after) * (footprint.y.scale + footprint.y.after)};
}

static void subtract_floats(struct op *op, const struct comparer *comparer, double tolerance,
                            struct store *differences)
{
    /* Rounded down, so that an f32 is above this just when it is above the tolerance. */
    float limit = (float)tolerance;
    if (limit > tolerance)
        limit = nextafterf(limit, 0);
    struct pass_desc pass =
        pass_over(op, comparer, "compare/difference.glsl", footprint_blocks(1, 1));
    pass.outputs[0] = (struct pass_output){differences, .layout = LAYOUT_PACKED};
    pass.uniforms[2] = (struct pass_uniform){"tolerance", &limit, 1};
    op_pass(op, &pass);
}

static void subtract_wide(struct op *op, const struct comparer *comparer, double tolerance,
                          struct store *differences)
{
    const struct shape a = store_shape(comparer->a), b = store_shape(comparer->b);
    const struct f64_bits limit = f64_bits(tolerance);
    const struct pass_desc pass = {
        .shader = op_shader(op, "compare/wide.glsl",
                            "#define A_TYPE ivec2(%d, %zu)\n#define B_TYPE ivec2(%d, %zu)\n"
                            "#define A_DIVISOR %d\n#define B_DIVISOR %d\n#define CHANNELS %d\n",
                            (int)value_kind(a.type), fragma_type_size(a.type),
                            (int)value_kind(b.type), fragma_type_size(b.type),
                            (int)comparer->a_unit[1], (int)comparer->b_unit[1], a.channels),
        .inputs = {{"a", comparer->a, LAYOUT_PACKED,
                    footprint_blocks((double)shape_pixel_bytes(a) / 16, 1)},
                   {"b", comparer->b, LAYOUT_PACKED,
                    footprint_blocks((double)shape_pixel_bytes(b) / 16, 1)}},
        .outputs = {{differences, LAYOUT_PACKED, 2, 1}},
        .uniforms = {{"tolerance", limit.words, 2}},
        .any_storage = true,
        .work = 8 * a.channels};
    op_pass(op, &pass);
}

static struct store *add_differences(struct op *op, struct comparer *comparer, double tolerance)
{
    struct store *differences =
        op_scratch(op, (struct shape){comparer->shape.width, comparer->shape.height, 4,
                                      comparer->wide ? FRAGMA_F64 : FRAGMA_F32});
    /* An infinite difference is beyond every tolerance. */
    if (comparer->wide)
        subtract_wide(op, comparer, fmin(fabs(tolerance), DBL_MAX), differences);
    else
        subtract_floats(op, comparer, fmin(fabs(tolerance), FLT_MAX), differences);
    comparer->differences.size = sizeof comparer->differences;
    op_statistics(op, differences, STATISTICS, false, &comparer->differences);
    return differences;
}

/* The heat map's grey and SSIM need no more than f32. */
static struct store *as_kernels_read(struct op *op, struct store *store)
{
    if (!type_is_wide(store_shape(store).type))
        return store;
    return op_in_layout(op, op_cast_to(op, store, FRAGMA_F32), LAYOUT_PIXELS);
}

/* As in scikit-image, only windows that lie wholly inside count. */
static void add_ssim(struct op *op, struct comparer *comparer)
{
    const struct shape shape = comparer->shape;
    const int across = MAX(shape.width - SSIM_WINDOW + 1, 1);
    const int down = MAX(shape.height - SSIM_WINDOW + 1, 1);
    const float per_peak = (float)(1 / comparer->peak);
    const struct footprint footprint = {{FOLLOWS_X, 1, 0, SSIM_WINDOW - 1},
                                        {FOLLOWS_Y, SSIM_ROWS, 0, SSIM_WINDOW - 1}};
    struct store *losses =
        op_scratch(op, (struct shape){across, divide_up(down, SSIM_ROWS), 4, FRAGMA_F32});
    struct pass_desc pass = pass_over(op, comparer, "compare/ssim.glsl", footprint);
    pass.outputs[0] = (struct pass_output){losses, .layout = LAYOUT_PACKED};
    pass.uniforms[2] = (struct pass_uniform){"per_peak", &per_peak, 1};
    pass.uniforms[3] = (struct pass_uniform){"windows_down", &down, 1};
    op_pass(op, &pass);
    comparer->losses.size = sizeof comparer->losses;
    op_statistics(op, losses, STATISTICS, false, &comparer->losses);
    comparer->windows = (double)across * down * shape.channels;
}

static fragma_status write_largest(const struct host_call *call)
{
    const struct comparer *comparer = call->data;
    *(double *)call->outputs[0] = comparer->differences.max[LARGEST_FINITE];
    return FRAGMA_OK;
}

static void add_heat_map(struct op *op, struct comparer *comparer, struct store *differences,
                         struct store *target)
{
    const float per_peak = (float)(1 / comparer->peak);
    struct store *largest = op_scratch(op, (struct shape){1, 1, 1, FRAGMA_F64});
    op_host(op, &(struct host_desc){write_largest, comparer, .outputs = {largest}, "a heat map"});
    struct pass_desc pass = pass_over(op, comparer, "compare/heat.glsl", footprint_blocks(1, 1));
    pass.inputs[2] = (struct pass_input){"differences", differences, LAYOUT_PACKED,
                                         .footprint = footprint_blocks(comparer->wide ? 2 : 1, 1)};
    pass.inputs[3] = (struct pass_input){"largest", largest, .layout = LAYOUT_PACKED};
    pass.outputs[0].store = target;
    pass.uniforms[2] = (struct pass_uniform){"per_peak", &per_peak, 1};
    op_pass(op, &pass);
}

static fragma_status write_comparison(const struct host_call *call)
{
    const struct comparer *comparer = call->data;
    const fragma_stats *stats = &comparer->differences;
    const double largest = stats->max[LARGEST];
    const double rmse = isfinite(largest)
                            ? hypot(stats->std[ROOT_MEAN_SQUARE], stats->mean[ROOT_MEAN_SQUARE])
                            : largest;
    const fragma_comparison result = {
        .max_abs = largest,
        .rmse = rmse,
        .psnr = 20 * (log10(comparer->peak) - log10(rmse)),
        .ssim = comparer->windows > 0 && !isnan(largest)
                    ? 1 - comparer->losses.sum[0] / comparer->windows
                    : NAN,
        .peak = comparer->peak,
        .differing = (uint64_t)stats->sum[DIFFERS],
        .worst = {stats->argmax[LARGEST][0], stats->argmax[LARGEST][1]}};
    return WRITE_SIZED(comparer->result, result);
}

static fragma_status check_arguments(struct shape a, struct shape b,
                                     const fragma_compare_desc *desc)
{
    if (a.width != b.width || a.height != b.height || a.channels != b.channels)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "cannot compare %s with %s: the %s differ",
                    shape_name(a).text, shape_name(b).text,
                    a.width == b.width && a.height == b.height ? "channels" : "sizes");
    if (!(desc->tolerance >= 0))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a tolerance is 0 or more, not %g", desc->tolerance);
    if (desc->peak != 0 && !(desc->peak >= 1e-30 && desc->peak <= 1e30))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a peak is from 1e-30 to 1e30, not %g", desc->peak);
    return FRAGMA_OK;
}

static bool fits_float(fragma_type type)
{
    return fragma_type_size(type) < 4 || type == FRAGMA_F32;
}

static void choose_units(struct op *op, struct comparer *comparer, fragma_type a, fragma_type b)
{
    const double a_span = choose_unit(a, b, comparer->a_unit);
    const double b_span = choose_unit(b, a, comparer->b_unit);
    if (comparer->peak == 0)
        comparer->peak = fmax(a_span, b_span);
    if (a_span != span_of(a) || b_span != span_of(b))
        op_log(op, FRAGMA_LOG_NOTICE, "comparing %s with %s on a scale of 0 to %g",
               fragma_type_name(a), fragma_type_name(b), a_span);
}

fragma_status fragma_compare(fragma_array *a, fragma_array *b, const fragma_compare_desc *desc,
                             fragma_comparison *comparison, fragma_array **heat_map)
{
    if (heat_map)
        *heat_map = NULL;
    REQUIRE(a);
    REQUIRE(b);
    REQUIRE(comparison);
    fragma_compare_desc options;
    TRY(READ_DESC(options, desc));
    TRY(sized_check(comparison));
    const struct shape shape = array_shape(a);
    TRY(check_arguments(shape, array_shape(b), &options));

    struct op op;
    TRY(op_begin(&op, fragma_array_context(a), options.job));
    struct comparer *comparer = op_allocate(&op, sizeof *comparer);
    if (!comparer)
        return op_end(&op);
    *comparer = (struct comparer){.shape = shape, .peak = options.peak, .result = comparison};
    comparer->wide = !fits_float(shape.type) || !fits_float(array_shape(b).type);
    comparer->a = op_input(&op, a);
    comparer->b = op_input(&op, b);
    choose_units(&op, comparer, shape.type, array_shape(b).type);
    struct store *differences = add_differences(&op, comparer, options.tolerance);
    if (heat_map || options.into || !options.skip_ssim) {
        comparer->a = as_kernels_read(&op, comparer->a);
        comparer->b = options.skip_ssim ? comparer->a : as_kernels_read(&op, comparer->b);
    }
    if (heat_map || options.into)
        add_heat_map(&op, comparer, differences,
                     op_result(&op, (struct shape){shape.width, shape.height, 3, FRAGMA_U8},
                               FRAGMA_ALPHA_NONE, options.into, heat_map));
    if (!options.skip_ssim)
        add_ssim(&op, comparer);
    op_host(&op, &(struct host_desc){.function = write_comparison, .data = comparer});
    return op_end(&op);
}
