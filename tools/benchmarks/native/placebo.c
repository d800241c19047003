/* libplacebo's renderer, in a context of its own on the EGL device that fragma uses. */
#include "context.h"
#include "picture.h"

#include <libplacebo/opengl.h>
#include <libplacebo/renderer.h>

static pl_opengl gl;
static pl_renderer renderer;
static pl_tex from, to;
static const struct pl_hook *hook;

int peer_start(int device)
{
    if (!renderer && open_context(device)) {
        gl = pl_opengl_create(NULL, pl_opengl_params(.allow_software = true, .egl_display = display,
                                                     .egl_context = context));
        renderer = gl ? pl_renderer_create(NULL, gl->gpu) : NULL;
        release_current();
    }
    return renderer != NULL;
}

/* Makes `texture` fit the picture, and describes it as a frame that needs no colour conversion. */
static bool make_frame(const struct picture *picture, pl_tex *texture, struct pl_frame *frame)
{
    const int bits = 8 * picture->sample_bytes;
    pl_fmt format = pl_find_fmt(gl->gpu, bits == 8 ? PL_FMT_UNORM : PL_FMT_FLOAT, picture->channels,
                                bits, bits, PL_FMT_CAP_RENDERABLE | PL_FMT_CAP_LINEAR);
    if (!format ||
        !pl_tex_recreate(gl->gpu, texture,
                         pl_tex_params(.w = picture->width, .h = picture->height, .format = format,
                                       .sampleable = true, .renderable = true,
                                       .host_writable = true, .host_readable = true)))
        return false;
    *frame = (struct pl_frame){
        .num_planes = 1,
        .planes = {{.texture = *texture,
                    .components = picture->channels,
                    .component_mapping = {0, 1, 2, 3}}},
        .repr = pl_color_repr_rgb,
        .color = pl_color_space_srgb,
    };
    frame->repr.alpha = PL_ALPHA_PREMULTIPLIED;
    if (hook && picture->channels == 1)
        frame->repr.sys = PL_COLOR_SYSTEM_BT_709;
    if (hook && picture->channels == 4)
        frame->planes[0].components = 3;
    return true;
}

/* Later resizes go through this mpv user shader, or none for NULL. With one, a single channel is
 * full-range luma and a fourth is padding. */
int peer_use_shader(const char *text, size_t length)
{
    if (!make_current())
        return false;
    pl_mpv_user_shader_destroy(&hook);
    hook = text ? pl_mpv_user_shader_parse(gl->gpu, text, length) : NULL;
    release_current();
    return !text || hook;
}

int peer_resize(const struct picture *source, const struct picture *target)
{
    const struct pl_render_params params = {
        .upscaler = &pl_filter_lanczos,
        .downscaler = &pl_filter_lanczos,
        .disable_linear_scaling = true,
        .hooks = &hook,
        .num_hooks = hook != NULL,
    };
    struct pl_frame input, output;
    const bool done =
        make_current() && make_frame(source, &from, &input) && make_frame(target, &to, &output) &&
        pl_tex_upload(gl->gpu, pl_tex_transfer_params(.tex = from, .ptr = source->data)) &&
        pl_render_image(renderer, &input, &output, &params) &&
        pl_tex_download(gl->gpu, pl_tex_transfer_params(.tex = to, .ptr = target->data));
    release_current();
    return done;
}
