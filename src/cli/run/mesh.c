#include "cli/run/mesh.h"

#include <fragma/io.h>

#include <stdlib.h>
#include <string.h>

bool run_draws_mesh(const struct run_settings *settings, struct words shaders)
{
    const char *dot = shaders.count > 1 ? strrchr(shaders.items[0], '.') : NULL;
    return settings->mesh || (dot && strcmp(dot, ".vert") == 0);
}

static fragma_status open_mesh(fragma_context *context, const struct run_settings *settings,
                               fragma_array **mesh)
{
    static const struct choice shapes[] = {{"quad", FRAGMA_MESH_QUAD},
                                           {"cube", FRAGMA_MESH_CUBE},
                                           {"sphere", FRAGMA_MESH_SPHERE},
                                           {0}};
    const char *word = settings->mesh ? settings->mesh : "quad";
    int shape;
    if (!parse_choice(word, shapes, &shape))
        return fragma_mesh_create(context, (fragma_mesh_shape)shape, mesh);
    if (!strpbrk(word, "./\\"))
        return FAIL_USAGE("--mesh: %s, or give an OBJ file", fragma_last_error());
    char *path = run_path(settings, word);
    const fragma_status status = fragma_mesh_load(context, path, mesh);
    free(path);
    return status;
}

static fragma_status parse_camera(const char *text, double camera[3])
{
    char *word = format_text("camera=%s", text);
    double *values;
    size_t count;
    const bool is_valid = !run_parse_numbers(word, &values, &count) && count == 3;
    if (is_valid)
        memcpy(camera, values, count * sizeof *values);
    free(values);
    free(word);
    return is_valid ? FRAGMA_OK : FAIL_USAGE("--camera %s: write it as X,Y,Z", text);
}

fragma_status run_add_mesh(fragma_effect *effect, const struct run_settings *settings,
                           const char *vertex_word, const fragma_kernel_desc *fragment)
{
    double camera[3];
    fragma_array *mesh;
    if (settings->camera)
        TRY(parse_camera(settings->camera, camera));
    TRY(open_mesh(fragma_effect_context(effect), settings, &mesh));
    char *vertex_path = run_path(settings, vertex_word);
    const fragma_status status = fragma_effect_add_shader(
        effect, FRAGMA_DESC(effect_shader, .path = fragment->path, .defines = fragment->defines,
                            .include_dirs = fragment->include_dirs, .vertex_path = vertex_path,
                            .mesh = mesh, .camera = settings->camera ? camera : NULL));
    free(vertex_path);
    fragma_array_destroy(mesh);
    return status;
}
