#include "post.h"

enum kernel { LUMINANCE, EXPOSURE, BRIGHT, BLUR, TONE };
enum array { SCENE, SCREEN, LOGS, MEAN, GAIN, GLARE, SMALL, ACROSS, BLOOM, ARRAYS };
enum { R11F_G11F_B10F = 0x8C3A, RGBA8 = 0x8058 };

static const char *const sources[POST_KERNELS] = {
    [LUMINANCE] = "uniform sampler2D scene; out float result;\n"
                  "void main() {\n"
                  "    result = log(dot(fg_at(scene, fg_pos()).rgb, vec3(0.2126, 0.7152, 0.0722))\n"
                  "                 + 0.001);\n"
                  "}\n",
    [EXPOSURE] = "uniform sampler2D mean; uniform float key = 0.18; out float result;\n"
                 "void main() { result = key / exp(fg_at(mean, 0).x); }\n",
    [BRIGHT] = "uniform sampler2D scene, gain; out vec3 result;\n"
               "void main() {\n"
               "    result = max(fg_at(scene, fg_pos()).rgb * fg_at(gain, 0).x - 1.0, 0.0);\n"
               "}\n",
    [BLUR] =
        "uniform sampler2D source; uniform ivec2 along; out vec3 result;\n"
        "vec3 pair(int by) {\n"
        "    return (fg_at(source, fg_pos() - by * along) +\n"
        "            fg_at(source, fg_pos() + by * along)).rgb;\n"
        "}\n"
        "void main() {\n"
        "    result = (70.0 * fg_at(source, fg_pos()).rgb + 56.0 * pair(1) + 28.0 * pair(2) +\n"
        "              8.0 * pair(3) + pair(4)) / 256.0;\n"
        "}\n",
    [TONE] = "uniform sampler2D scene, gain, bloom; out vec4 result;\n"
             "#pragma fragma filter(bloom, linear)\n"
             "void main() {\n"
             "    vec3 light = fg_at(scene, fg_pos()).rgb * fg_at(gain, 0).x +\n"
             "                 fg_sample(bloom, gl_FragCoord.xy / vec2(fg_size())).rgb;\n"
             "    result = vec4(sqrt(light / (1.0 + light)), 1.0);\n"
             "}\n",
};

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const fragma_status tried = (call);                                                        \
        if (tried != FRAGMA_OK)                                                                    \
            return tried;                                                                          \
    } while (0)

/* Adds a run of a kernel to the job. What follows are the names and arrays of its inputs. */
#define RUN(post, kernel, target, result, ...)                                                     \
    fragma_run((post)->kernels[kernel],                                                            \
               FRAGMA_DESC(run, .job = (post)->job, .into = (target),                              \
                           .inputs = (fragma_input[]){__VA_ARGS__, {0}}),                          \
               result)

static fragma_status record(struct post *post, fragma_array **arrays)
{
    fragma_job *job = post->job;
    TRY(RUN(post, LUMINANCE, NULL, &arrays[LOGS], {"scene", arrays[SCENE]}));
    TRY(fragma_reduce_to_array(arrays[LOGS],
                               FRAGMA_DESC(reduce, .job = job, .statistics = FRAGMA_STAT_MEAN),
                               &arrays[MEAN]));
    TRY(RUN(post, EXPOSURE, NULL, &arrays[GAIN], {"mean", arrays[MEAN]}));

    TRY(RUN(post, BRIGHT, NULL, &arrays[GLARE], {"scene", arrays[SCENE]}, {"gain", arrays[GAIN]}));
    TRY(fragma_resize(arrays[GLARE],
                      FRAGMA_DESC(resize, .job = job, .scale = 0.25, .filter = FRAGMA_FILTER_BOX),
                      &arrays[SMALL]));
    TRY(fragma_kernel_set_ints(post->kernels[BLUR], "along", 2, (int32_t[]){1, 0}));
    TRY(RUN(post, BLUR, NULL, &arrays[ACROSS], {"source", arrays[SMALL]}));
    TRY(fragma_kernel_set_ints(post->kernels[BLUR], "along", 2, (int32_t[]){0, 1}));
    TRY(RUN(post, BLUR, NULL, &arrays[BLOOM], {"source", arrays[ACROSS]}));

    return RUN(post, TONE, arrays[SCREEN], NULL, {"scene", arrays[SCENE]}, {"gain", arrays[GAIN]},
               {"bloom", arrays[BLOOM]});
}

static fragma_status wrap(fragma_context *context, uint32_t texture, uint32_t format, int width,
                          int height, fragma_array **array)
{
    /* Only GLES 3.0 needs to be told the size and the format. */
    return fragma_array_wrap_texture(context,
                                     FRAGMA_DESC(texture, .texture = texture, .width = width,
                                                 .height = height, .format = format),
                                     array);
}

fragma_status post_record(struct post *post, fragma_context *context, uint32_t scene,
                          uint32_t screen, int width, int height)
{
    for (int i = 0; i < POST_KERNELS; i++)
        if (!post->kernels[i])
            TRY(fragma_kernel_create(context, FRAGMA_DESC(kernel, .source = sources[i]),
                                     &post->kernels[i]));
    fragma_job_destroy(post->job);
    TRY(fragma_job_create(context, &post->job));

    fragma_array *arrays[ARRAYS] = {0};
    fragma_status status = wrap(context, scene, R11F_G11F_B10F, width, height, &arrays[SCENE]);
    if (status == FRAGMA_OK)
        status = wrap(context, screen, RGBA8, width, height, &arrays[SCREEN]);
    if (status == FRAGMA_OK)
        status = record(post, arrays);
    /* The job keeps what it needs, and shares textures among results that nobody else wants. */
    for (int i = 0; i < ARRAYS; i++)
        fragma_array_destroy(arrays[i]);
    return status;
}

fragma_status post_submit(struct post *post, float key)
{
    TRY(fragma_kernel_set_floats(post->kernels[EXPOSURE], "key", 1, &key));
    return fragma_job_submit(post->job);
}
