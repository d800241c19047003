#include "cli/view/screen.h"

#include "cli/elements.h"
#include "cli/planes.h"
#include "cli/view/label.h"

#include <cli_shaders.h>
#include <fragma/fragma.h>
#include <glad/gl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STATUS_SEPARATOR " | "

/* The kernel averages up to this many elements each way. fragma_resize() does larger steps. */
enum { LARGEST_PITCH = 8 };

enum sampler { SAMPLER_FLOAT, SAMPLER_INT, SAMPLER_UINT, SAMPLER_COUNT };

struct screen {
    fragma_context *context;
    GLFWwindow *window;
    fragma_kernel *kernels[SAMPLER_COUNT];
    fragma_array *label;
    int label_scale;
    PFNGLFRAMEBUFFERTEXTURE2DPROC attach;
    PFNGLBLITFRAMEBUFFERPROC blit;
};

/* An array, and where the window lies on it. */
struct placement {
    fragma_array *array;
    struct point origin, pitch;
};

fragma_status screen_create(struct session *session, fragma_context *context, GLFWwindow *window,
                            struct screen **screen)
{
    float scale = 1;
    glfwGetWindowContentScale(window, &scale, NULL);
    *screen = allocate(sizeof **screen);
    session_defer(session, free, *screen);
    **screen = (struct screen){
        .context = context,
        .window = window,
        .label_scale = (int)fmaxf(2, roundf(2 * scale)),
        .attach = (PFNGLFRAMEBUFFERTEXTURE2DPROC)glfwGetProcAddress("glFramebufferTexture2D"),
        .blit = (PFNGLBLITFRAMEBUFFERPROC)glfwGetProcAddress("glBlitFramebuffer"),
    };
    /* fragma restores the binding after each call, so this one lasts. */
    GLuint framebuffer;
    ((PFNGLGENFRAMEBUFFERSPROC)glfwGetProcAddress("glGenFramebuffers"))(1, &framebuffer);
    ((PFNGLBINDFRAMEBUFFERPROC)glfwGetProcAddress("glBindFramebuffer"))(GL_READ_FRAMEBUFFER,
                                                                        framebuffer);
    return fragma_array_create(
        context,
        FRAGMA_DESC(array, .width = LABEL_WIDTH, .height = LABEL_HEIGHT, .type = FRAGMA_U8),
        &(*screen)->label);
}

int screen_bar_height(const struct screen *screen)
{
    return LABEL_HEIGHT * screen->label_scale;
}

static fragma_status get_kernel(struct screen *screen, fragma_type type, fragma_kernel **kernel)
{
    static const char *const defines[SAMPLER_COUNT][2] = {
        {"SAMPLER=sampler2D"}, {"SAMPLER=isampler2D"}, {"SAMPLER=usampler2D"}};
    const bool is_signed = type == FRAGMA_I8 || type == FRAGMA_I16 || type == FRAGMA_I32;
    const enum sampler sampler = is_signed            ? SAMPLER_INT
                                 : type == FRAGMA_U32 ? SAMPLER_UINT
                                                      : SAMPLER_FLOAT;
    if (!screen->kernels[sampler]) {
        TRY(fragma_kernel_create(screen->context,
                                 FRAGMA_DESC(kernel, .path = "view.frag.glsl",
                                             .source = view_frag_glsl, .defines = defines[sampler]),
                                 &screen->kernels[sampler]));
        TRY(fragma_kernel_set_output_type(screen->kernels[sampler], NULL, FRAGMA_U8));
    }
    *kernel = screen->kernels[sampler];
    return FRAGMA_OK;
}

/* The elements along one axis that the window shows, and how many they shrink to. */
struct span {
    double start, length;
    int32_t shrunk;
};

/* Moves `origin` and `pitch` onto the shrunk elements. */
static struct span visible_span(int32_t extent, int pixels, double *origin, double *pitch)
{
    const double factor = fmax(floor(*pitch), 1);
    const double start = fmin(fmax(floor(*origin / factor) * factor, 0), extent - 1);
    const double length = fmax(fmin(ceil(*origin + pixels * *pitch), extent) - start, 1);
    const double shrunk = ceil(length / factor);
    *origin = (*origin - start) * shrunk / length;
    *pitch *= shrunk / length;
    return (struct span){start, length, (int32_t)shrunk};
}

/* Replaces an array that the kernel cannot read whole with a shrunk copy of its visible part. */
static fragma_status shrink_if_needed(const struct screen *screen, const fragma_array_info *info,
                                      struct extent frame, struct placement *place)
{
    fragma_counters limits = {.size = sizeof limits};
    TRY(fragma_context_get_counters(screen->context, &limits));
    const uint64_t most_bytes = (uint64_t)info->width * (uint64_t)info->height * 4 * sizeof(float);
    if (place->pitch.x <= LARGEST_PITCH && (uint64_t)info->width <= limits.max_texture &&
        (uint64_t)info->height <= limits.max_texture && most_bytes <= limits.max_memory / 4)
        return FRAGMA_OK;
    const struct span x = visible_span(info->width, frame.width, &place->origin.x, &place->pitch.x);
    const struct span y =
        visible_span(info->height, frame.height, &place->origin.y, &place->pitch.y);
    const bool crops_only = x.shrunk == x.length && y.shrunk == y.length;
    return fragma_resize(
        place->array,
        FRAGMA_DESC(resize, .width = x.shrunk, .height = y.shrunk,
                    .filter = crops_only ? FRAGMA_FILTER_NEAREST : FRAGMA_FILTER_BOX,
                    .source_x = x.start, .source_y = y.start, .source_width = x.length,
                    .source_height = y.length),
        &place->array);
}

/* The value under the cursor comes last, so a narrow bar loses the fields before it. */
static const char *fitting_status(const struct screen *screen, const struct scene *scene, int width)
{
    const char *text = scene->status;
    while (!scene->failing && label_width(text) * screen->label_scale > width &&
           strstr(text, STATUS_SEPARATOR))
        text = strstr(text, STATUS_SEPARATOR) + strlen(STATUS_SEPARATOR);
    return text;
}

static fragma_status render(struct screen *screen, const struct scene *scene,
                            const struct placement *place, struct extent size, fragma_array **frame)
{
    fragma_array_info info = {.size = sizeof info};
    fragma_kernel *kernel;
    TRY(fragma_array_get_info(place->array, &info));
    TRY(get_kernel(screen, info.type, &kernel));
    const double unit = type_unit(info.type);
    const struct {
        const char *name;
        size_t count;
        double values[3];
    } uniforms[] = {
        {"origin", 2, {place->origin.x, place->origin.y}},
        {"pitch", 2, {place->pitch.x, place->pitch.y}},
        {"range", 2, {scene->low / unit, scene->high / unit}},
        {"channels", 1, {info.channels}},
        {"alpha", 1, {info.alpha}},
        {"linear", 1, {scene->linear}},
        {"label_scale", 1, {screen->label_scale}},
        {"bar_colour", 3, {scene->failing ? 0.6 : 0, 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(uniforms); i++)
        TRY(fragma_kernel_set_numbers(kernel, uniforms[i].name, uniforms[i].count,
                                      uniforms[i].values));
    TRY(label_draw(screen->label, fitting_status(screen, scene, size.width)));
    const fragma_input inputs[] = {{"values", place->array}, {"label", screen->label}, {0}};
    return fragma_run(
        kernel, FRAGMA_DESC(run, .inputs = inputs, .width = size.width, .height = size.height),
        frame);
}

/* A window's row 0 is at the bottom, so the copy turns the frame over. */
static fragma_status present(const struct screen *screen, fragma_array *frame, struct extent size)
{
    GLuint texture;
    TRY(fragma_array_get_texture(frame, &texture));
    screen->attach(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    screen->blit(0, 0, size.width, size.height, 0, size.height, size.width, 0, GL_COLOR_BUFFER_BIT,
                 GL_NEAREST);
    screen->attach(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    glfwSwapBuffers(screen->window);
    return FRAGMA_OK;
}

fragma_status screen_draw(struct screen *screen, const struct scene *scene)
{
    struct extent size;
    glfwGetFramebufferSize(screen->window, &size.width, &size.height);
    if (size.width == 0 || size.height == 0)
        return FRAGMA_OK;
    fragma_array_info info = {.size = sizeof info};
    struct placement place = {scene->array, scene->origin, {1 / scene->zoom, 1 / scene->zoom}};
    TRY(fragma_array_get_info(scene->array, &info));
    TRY(shrink_if_needed(screen, &info, size, &place));
    fragma_array *frame = NULL, *rgb = NULL;
    fragma_status status = FRAGMA_OK;
    if (scene->ycbcr) {
        fragma_color_desc color;
        const fragma_planes_desc like = planes_describe(scene->ycbcr, &(struct planes){0}, &color);
        status = fragma_picture_to_rgb(place.array, &like, NULL, &rgb);
    }
    if (status == FRAGMA_OK)
        status = render(screen, scene,
                        &(struct placement){rgb ? rgb : place.array, place.origin, place.pitch},
                        size, &frame);
    fragma_array_destroy(rgb);
    if (status == FRAGMA_OK)
        status = present(screen, frame, size);
    fragma_array_destroy(frame);
    if (place.array != scene->array)
        fragma_array_destroy(place.array);
    return status;
}
