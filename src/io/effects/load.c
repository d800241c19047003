/* A shader's file, told by its content, with the files that belong to it. */
#include "base/sized.h"
#include "base/text.h"
#include "io/effects/isf.h"
#include "io/effects/toy.h"
#include "os/files.h"

#include <fragma/convert.h>
#include <fragma/io.h>

#include <stdlib.h>
#include <string.h>

/* A pipe or a device is never opened, since that could wait for ever. */
static bool is_file(const char *path)
{
    return os_inspect(path).kind == OS_REGULAR;
}

/* Leaves `*found` as it is unless it is NULL, and the file is in the folder. */
static fragma_status look_in(struct effect_reading *reading, const char *folder, size_t length,
                             const char *path, const char **found)
{
    const bool needs_slash = length && !os_is_separator(folder[length - 1]);
    const char *joined = reading_format(reading, "%s%.*s%s%s", length ? "" : "./", (int)length,
                                        folder, needs_slash ? "/" : "", path);
    if (!joined)
        return FAIL_MEMORY();
    if (!*found && is_file(joined))
        *found = joined;
    return FRAGMA_OK;
}

/* Shadertoy's paths start at the site's root. Its files may also lie loose, or in an include
 * folder. */
static fragma_status find_picture(struct effect_reading *reading, const char *path,
                                  const char **found)
{
    const char *shader = reading->shader.path;
    const size_t length = (size_t)(os_base_name(shader) - shader);
    const bool is_toy = reading->shader.dialect == FRAGMA_DIALECT_SHADERTOY;
    *found = !is_toy && os_is_absolute(path) && is_file(path) ? path : NULL;
    path += strspn(path, "/");
    TRY(look_in(reading, shader, length, path, found));
    if (is_toy)
        TRY(look_in(reading, shader, length, os_base_name(path), found));
    for (const char *const *folder = reading->shader.include_dirs; folder && *folder; folder++) {
        TRY(look_in(reading, *folder, strlen(*folder), path, found));
        TRY(look_in(reading, *folder, strlen(*folder), os_base_name(path), found));
    }
    return FRAGMA_OK;
}

/* Nothing of a file that is no picture is read into the result, or quoted in a message. */
static fragma_status decode_picture(const char *path, fragma_image **image)
{
    fragma_source *source;
    fragma_format format;
    TRY(fragma_source_open(path, &source));
    fragma_status status = fragma_source_get_format(source, &format);
    if (!status && (!format || format == FRAGMA_FORMAT_NPY || format == FRAGMA_FORMAT_CSV ||
                    format == FRAGMA_FORMAT_TSV || format == FRAGMA_FORMAT_Y4M))
        status = FAIL(FRAGMA_ERROR_FORMAT, "%s is not a picture", path);
    if (!status)
        status = fragma_image_decode(source, NULL, image);
    fragma_source_destroy(source);
    return status;
}

static fragma_status load_picture(fragma_context *context, const char *path, fragma_array **array)
{
    fragma_image *image;
    fragma_array_info info = {.size = sizeof info};
    TRY(decode_picture(path, &image));
    TRY(fragma_image_to_array(image, context, array));
    TRY(fragma_array_get_info(*array, &info));
    if (info.channels > 2)
        return FRAGMA_OK;
    fragma_array *grey = *array;
    const fragma_status status =
        fragma_convert(grey, FRAGMA_DESC(convert, .channels = info.channels + 2), array);
    fragma_array_destroy(grey);
    return status;
}

/* A missing file is no failure yet: the caller may give its input another array. */
static fragma_status load_pictures(struct effect_reading *reading, fragma_context *context)
{
    for (size_t i = 0; i < reading->input_count; i++) {
        fragma_effect_variable_desc *input = reading->inputs[i];
        const char *found = NULL;
        if (input->path)
            TRY(find_picture(reading, input->path, &found));
        const fragma_status status =
            found ? load_picture(context, found, &input->array) : FRAGMA_OK;
        if (status)
            return FAIL(status, "%s:%d: %s", reading->shader.path, input->line,
                        fragma_last_error());
    }
    return FRAGMA_OK;
}

static fragma_status read_text(struct text *text, const char *path)
{
    TRY(text_read_shader(text, path));
    return text_check_plain(text, path);
}

static fragma_status read_vertex_shader(struct effect_reading *reading, struct text *text)
{
    const char *path = reading->shader.path, *dot = strrchr(os_base_name(path), '.');
    const int stem = (int)(dot ? (size_t)(dot - path) : strlen(path));
    for (int i = 0; i < 2 && !text->data; i++) {
        const char *vertex = reading_format(reading, "%.*s.%s", stem, path, i ? "vert" : "vs");
        if (!vertex)
            return FAIL_MEMORY();
        if (!is_file(vertex) || strcmp(vertex, path) == 0)
            continue;
        TRY(read_text(text, vertex));
        reading->shader.vertex_path = vertex;
        reading->shader.vertex_source =
            text->data + (strncmp(text->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    }
    return FRAGMA_OK;
}

static fragma_status load(fragma_effect *effect, struct effect_reading *reading,
                          struct text *fragment, struct text *vertex)
{
    fragma_effect_shader_desc *shader = &reading->shader;
    if (!shader->source) {
        TRY(read_text(fragment, shader->path));
        shader->source = fragment->data;
    }
    if (toy_is(shader->source)) {
        TRY(toy_read(reading));
    } else if (isf_is(shader->path, shader->source)) {
        TRY(isf_read(reading));
        TRY(read_vertex_shader(reading, vertex));
    }
    TRY(load_pictures(reading, fragma_effect_context(effect)));
    return fragma_effect_add_shader(effect, shader);
}

fragma_status fragma_effect_load(fragma_effect *effect, const fragma_kernel_desc *desc)
{
    fragma_kernel_desc local;
    REQUIRE(effect);
    TRY(READ_DESC(local, desc));
    if (!fragma_effect_context(effect))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the effect has outlived its context");
    if (!local.path && !local.source)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a shader needs a path or a source");
    struct effect_reading reading = {.shader = {.size = sizeof reading.shader,
                                                .path = local.path ? local.path : "shader",
                                                .source = local.source,
                                                .defines = local.defines,
                                                .include_dirs = local.include_dirs}};
    struct text fragment = {0}, vertex = {0};
    const fragma_status status = load(effect, &reading, &fragment, &vertex);
    reading_free(&reading);
    free(fragment.data);
    free(vertex.data);
    return status;
}
