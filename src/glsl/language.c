#include "glsl/language.h"

#include "base/numbers.h"

#include <stdlib.h>

#define DESKTOP_VERSIONS "110 120 130 140 150 330 400 410 420 430 440 450 460"
#define ES_VERSIONS "100 300 310 320"

static int lowest_version(bool es)
{
    return es ? 300 : 330;
}

bool language_absorbs(const char *extension)
{
    return list_has("GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_draw_buffers "
                    "GL_ARB_shader_texture_lod GL_ARB_draw_buffers GL_ARB_shader_bit_encoding "
                    "GL_ARB_explicit_attrib_location GL_ARB_explicit_uniform_location "
                    "GL_ARB_separate_shader_objects GL_ARB_uniform_buffer_object "
                    "GL_ARB_shading_language_include GL_GOOGLE_include_directive "
                    "GL_GOOGLE_cpp_style_line_directive",
                    extension);
}

static bool device_has(const struct glsl_target *target, const char *name)
{
    return target->has_extension && target->has_extension(target->device, name);
}

bool language_has_extension(const struct glsl_target *target, const char *name)
{
    return strncmp(name, "GL_", 3) == 0 && (language_absorbs(name) || device_has(target, name));
}

/* The number of the file's first #version line, or 0. */
static int read_version(struct unit *unit, struct span file)
{
    for (size_t i = 0; i < file.count; i++) {
        if (!file.items[i].starts_line || !span_is(file, i, "#") ||
            !span_is(file, i + 1, "version"))
            continue;
        const char *number = span_text(file, i + 2);
        if (list_has(DESKTOP_VERSIONS " " ES_VERSIONS, number))
            return (int)strtol(number, NULL, 10);
        unit_fail(unit, file.items[i], "'%s' is no GLSL version; those are %s, and for ES %s",
                  number, DESKTOP_VERSIONS, ES_VERSIONS);
        break;
    }
    return 0;
}

static int desktop_equivalent(int version)
{
    switch (version) {
    case 100:
        return 110;
    case 300:
        return 330;
    case 310:
    case 320:
        return 430;
    default:
        return version;
    }
}

static const char *if_offered(const struct glsl_target *target, bool wanted, const char *name)
{
    return wanted && device_has(target, name) ? name : NULL;
}

static void add_extensions(struct language *language, const struct glsl_target *target)
{
    const int version = language->version;
    if (language->es) {
        language->shader5 = if_offered(target, version == 310, "GL_EXT_gpu_shader5");
        language->conversions =
            if_offered(target, version >= 310, "GL_EXT_shader_implicit_conversions");
    } else {
        language->shader5 = if_offered(target, version < 400, "GL_ARB_gpu_shader5");
        language->packing = if_offered(target, version < 420, "GL_ARB_shading_language_packing");
    }
}

static struct language with_features(struct language language)
{
    const int version = language.version;
    language.has_precise = language.shader5 || version >= (language.es ? 320 : 400);
    language.has_gather = language.has_precise || (language.es && version >= 310);
    language.has_packing =
        language.has_gather && (language.es || language.packing || version >= 420);
    return language;
}

struct language language_choose(struct unit *unit, struct span file,
                                const struct glsl_target *target)
{
    const int version = read_version(unit, file);
    struct language language = {
        .written = desktop_equivalent(version), .es = target->es, .version = target->version};
    const bool written_for_es = language.written != version;
    if (version && written_for_es == target->es && version <= target->version)
        language.version = MAX(version, lowest_version(target->es));
    else
        add_extensions(&language, target);
    return with_features(language);
}

void language_note_version(struct language *language, const char *number)
{
    if (!language->written && list_has(DESKTOP_VERSIONS " " ES_VERSIONS, number))
        language->written = desktop_equivalent((int)strtol(number, NULL, 10));
}

struct language language_floor(struct language language)
{
    return (struct language){
        .written = language.written, .es = language.es, .version = lowest_version(language.es)};
}

void language_write_version(struct text *text, const struct language *language)
{
    text_format(text, "#version %d %s\n", language->version, language->es ? "es" : "core");
}

void language_write_extensions(struct text *text, const struct language *language)
{
    const char *const names[] = {language->shader5, language->packing, language->conversions};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i])
            text_format(text, "#extension %s : enable\n", names[i]);
}
