/* Cases for the operations on pictures and video frames. */
#include "check/trial.h"

#include "engine/api/pass_style.h"

static const struct shape photo = {WIDTH, HEIGHT, 3, FRAGMA_U8};

/* Integers round once, after float arithmetic. */
static const double half_a_level = 0.51;

static double lanczos3(double distance)
{
    const double angle = distance * 3.14159265358979323846;
    if (fabs(distance) >= 3)
        return 0;
    return angle == 0 ? 1 : 3 * sin(angle) * sin(angle / 3) / (angle * angle);
}

/* The sum of a line's weights, and the share of one input in an output. */
struct line {
    double centre, width, total;
    int first, end;
};

static struct line line_for(int output, int outputs, int inputs)
{
    const double scale = (double)inputs / outputs;
    struct line line = {(output + 0.5) * scale - 0.5, fmax(scale, 1)};
    line.first = MAX((int)(line.centre - 3 * line.width), 0);
    line.end = MIN((int)(line.centre + 3 * line.width) + 1, inputs);
    for (int i = line.first; i < line.end; i++)
        line.total += lanczos3((i - line.centre) / line.width);
    return line;
}

static double weight_of(struct line line, int input)
{
    return lanczos3((input - line.centre) / line.width) / line.total;
}

static double resized(formula input, int x, int y, int channel, struct shape from,
                      struct shape size)
{
    const struct line across = line_for(x, size.width, from.width),
                      down = line_for(y, size.height, from.height);
    double sum = 0;
    for (int row = down.first; row < down.end; row++) {
        const double weight = weight_of(down, row);
        for (int column = across.first; column < across.end; column++)
            sum += weight * weight_of(across, column) * input(column, row, channel);
    }
    return sum;
}

static const struct shape smaller = {29, 19, 3, FRAGMA_U8}, larger = {83, 52, 1, FRAGMA_F32};

static double shrunk(int x, int y, int channel)
{
    return fmin(fmax(resized(noise, x, y, channel, photo, smaller), 0), 255);
}

static double enlarged(int x, int y, int channel)
{
    return resized(real_noise, x, y, channel, photo, larger);
}

static fragma_status resize_to(struct trial *trial, fragma_array *input, struct shape shape,
                               formula wanted, double tolerance)
{
    fragma_array **result = trial_result(trial);
    TRY(fragma_resize(input, FRAGMA_DESC(resize, .width = shape.width, .height = shape.height),
                      result));
    return expect_array(trial, "Lanczos3", *result, shape, wanted, tolerance);
}

static fragma_status check_shrinking(struct trial *trial)
{
    return resize_to(trial, trial_array(trial, photo, noise), smaller, shrunk, half_a_level);
}

/* Enough pixels for a software driver to work in strips. */
static const struct shape wide = {259, 131, 1, FRAGMA_U8}, narrower = {171, 23, 1, FRAGMA_U8};

static double narrowed(int x, int y, int channel)
{
    return fmin(fmax(resized(noise, x, y, channel, wide, narrower), 0), 255);
}

static fragma_status check_strips(struct trial *trial)
{
    return resize_to(trial, trial_array(trial, wide, noise), narrower, narrowed, half_a_level);
}

static fragma_status check_enlarging(struct trial *trial)
{
    const struct shape shape = {WIDTH, HEIGHT, 1, FRAGMA_F32};
    return resize_to(trial, trial_array(trial, shape, real_noise), larger, enlarged, 1e-4);
}

static double linear_light(int x, int y, int channel)
{
    const double encoded = noise(x, y, channel) / 255;
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static fragma_status check_convert(struct trial *trial)
{
    fragma_array **linear = trial_result(trial), **back = trial_result(trial);
    TRY(fragma_convert(
        trial_array(trial, photo, noise),
        FRAGMA_DESC(convert, .type = FRAGMA_F32, .curve = FRAGMA_CURVE_SRGB_TO_LINEAR), linear));
    TRY(expect_array(trial, "sRGB to linear", *linear, (struct shape){WIDTH, HEIGHT, 3, FRAGMA_F32},
                     linear_light, 1e-5));
    TRY(fragma_convert(
        *linear, FRAGMA_DESC(convert, .type = FRAGMA_U8, .curve = FRAGMA_CURVE_LINEAR_TO_SRGB),
        back));
    return expect_array(trial, "linear to sRGB", *back, photo, noise, 0);
}

/* A frame of one hue, whose colours all lie inside the RGB cube. */
enum { FRAME_WIDTH = 48, FRAME_HEIGHT = 20, CB = 110, CR = 150 };

static double luma(int x, int y, int channel)
{
    return 64 + floor(noise(x, y, channel) / 2);
}

static double chroma(int x, int y, int channel)
{
    (void)x;
    (void)y;
    return channel ? CR : CB;
}

static double bt709_rgb(int x, int y, int channel)
{
    const double light = (luma(x, y, 0) - 16) / 219;
    const double red = light + 1.5748 * (CR - 128) / 224, blue = light + 1.8556 * (CB - 128) / 224;
    const double green = (light - 0.2126 * red - 0.0722 * blue) / 0.7152;
    return channel == 0 ? red : channel == 1 ? green : blue;
}

static double halved_luma(int x, int y, int channel)
{
    return (luma(2 * x, 2 * y, channel) + luma(2 * x + 1, 2 * y, channel) +
            luma(2 * x, 2 * y + 1, channel) + luma(2 * x + 1, 2 * y + 1, channel)) /
           4;
}

static struct shape plane_shape(int plane, int divisor)
{
    divisor <<= plane;
    return (struct shape){FRAME_WIDTH / divisor, FRAME_HEIGHT / divisor, plane + 1, FRAGMA_U8};
}

static fragma_planes_desc make_frame(struct trial *trial, int divisor, bool is_filled)
{
    static const fragma_color_desc color = {sizeof color, FRAGMA_MATRIX_BT709};
    fragma_planes_desc frame = {sizeof frame, "nv12", &color, .width = FRAME_WIDTH / divisor,
                                .height = FRAME_HEIGHT / divisor};
    frame.arrays[0] = trial_array(trial, plane_shape(0, divisor), is_filled ? luma : NULL);
    frame.arrays[1] = trial_array(trial, plane_shape(1, divisor), is_filled ? chroma : NULL);
    return frame;
}

static fragma_status check_planes(struct trial *trial)
{
    const fragma_planes_desc frame = make_frame(trial, 1, true), back = make_frame(trial, 1, false);
    fragma_array **picture = trial_result(trial);
    TRY(fragma_planes_join(&frame, FRAGMA_DESC(join, .type = FRAGMA_F32), picture));
    TRY(expect_array(trial, "YCbCr to RGB", *picture,
                     (struct shape){FRAME_WIDTH, FRAME_HEIGHT, 3, FRAGMA_F32}, bt709_rgb, 1e-5));
    TRY(fragma_planes_split(*picture, NULL, &back));
    TRY(expect_array(trial, "RGB to luma", back.arrays[0], plane_shape(0, 1), luma, 0));
    return expect_array(trial, "RGB to chroma", back.arrays[1], plane_shape(1, 1), chroma, 0);
}

static fragma_status check_frame_resize(struct trial *trial)
{
    const fragma_planes_desc frame = make_frame(trial, 1, true), half = make_frame(trial, 2, false);
    TRY(fragma_planes_resize(&frame, FRAGMA_DESC(resize, .filter = FRAGMA_FILTER_BOX), &half));
    TRY(expect_array(trial, "luma", half.arrays[0], plane_shape(0, 2), halved_luma, half_a_level));
    return expect_array(trial, "chroma", half.arrays[1], plane_shape(1, 2), chroma, 0);
}

static double inverted_neighbour(int x, int y, int channel)
{
    return 255 - noise(MIN(x + 1, WIDTH - 1), y, channel);
}

static fragma_status run_hook(struct trial *trial, const char *source)
{
    const fragma_mpv_shader shaders[] = {{"invert", source}, {0}};
    fragma_array **result = trial_result(trial);
    fragma_mpv *mpv;
    TRY(fragma_mpv_create(FRAGMA_DESC(mpv, .shaders = shaders), &mpv));
    const fragma_status status =
        fragma_mpv_resize(mpv, trial_array(trial, photo, noise), FRAGMA_DESC(resize, .scale = 1),
                          FRAGMA_DESC(mpv_frame, .reach = 2), result);
    fragma_mpv_destroy(mpv);
    return status ? status : expect_array(trial, "a hook", *result, photo, inverted_neighbour, 0);
}

#define HOOK_HEADER "//!HOOK MAIN\n//!BIND HOOKED\n"
#define INVERTED "vec4(1.0 - HOOKED_texOff(vec2(1, 0)).rgb, 1.0)"

static fragma_status check_mpv(struct trial *trial)
{
    return run_hook(trial, HOOK_HEADER "vec4 hook() { return " INVERTED "; }\n");
}

static fragma_status check_mpv_compute(struct trial *trial)
{
    if (!pass_style_is_offered(trial->context, FRAGMA_PASS_STYLE_COMPUTE))
        return trial_note(trial, "the device has no compute shaders");
    return run_hook(trial, HOOK_HEADER
                    "//!COMPUTE 8 4\n"
                    "void hook() { imageStore(out_image, ivec2(gl_GlobalInvocationID), " INVERTED
                    "); }\n");
}

static double swapped_and_shrunk(int x, int y, int channel)
{
    return shrunk(x, y, 2 - channel);
}

static fragma_status check_photo(struct trial *trial)
{
    static const float swap[] = {0, 0, 1, 0, 1, 0, 1, 0, 0};
    const fragma_color_map_desc map = {
        .size = sizeof map, .inputs = 3, .outputs = 3, .matrix = swap};
    fragma_array **result = trial_result(trial);
    fragma_color_transform *color;
    TRY(fragma_color_transform_create(FRAGMA_DESC(color_transform, .conversion = &map), &color));
    const fragma_status status = fragma_photo(
        trial_array(trial, photo, noise),
        FRAGMA_DESC(photo, .width = smaller.width, .height = smaller.height, .color = color),
        result);
    fragma_color_transform_destroy(color);
    return status ? status
                  : expect_array(trial, "a converted thumbnail", *result, smaller,
                                 swapped_and_shrunk, half_a_level);
}

static double opaque_ramp(int x, int y, int channel)
{
    return channel == 0 ? (x + 0.5) / WIDTH : channel == 1 ? 1 - (y + 0.5) / HEIGHT : channel == 3;
}

/* Shadertoy's y axis points up. */
static fragma_status check_effect(struct trial *trial)
{
    static const char source[] = "void mainImage(out vec4 color, vec2 at)\n"
                                 "{ color = vec4(at / iResolution.xy, 0, 1); }\n";
    fragma_array **result = trial_result(trial);
    fragma_effect *effect;
    TRY(fragma_effect_create(trial->context, &effect));
    fragma_status status =
        fragma_effect_add_shader(effect, FRAGMA_DESC(effect_shader, .source = source));
    if (!status)
        status = fragma_effect_run(
            effect, FRAGMA_DESC(effect_run, .width = WIDTH, .height = HEIGHT), result);
    fragma_effect_destroy(effect);
    return status ? status
                  : expect_array(trial, "a ramp", *result,
                                 (struct shape){WIDTH, HEIGHT, 4, FRAGMA_F32}, opaque_ramp, 1e-6);
}

const struct check_case picture_cases[] = {{"resize", check_shrinking, IN_EVERY_STYLE},
                                           {"resize-floats", check_enlarging},
                                           {"resize-large", check_strips},
                                           {"resize-pages", check_shrinking, IN_PAGES},
                                           {"resize-frame", check_frame_resize},
                                           {"convert", check_convert},
                                           {"planes", check_planes},
                                           {"mpv", check_mpv},
                                           {"mpv-compute", check_mpv_compute},
                                           {"photo", check_photo},
                                           {"effect", check_effect},
                                           {0}};
