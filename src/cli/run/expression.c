#include "cli/run/expression.h"

#include "cli/elements.h"

#include <cli_shaders.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define TYPE_MARKER "fg_is_"

/* The parts of the shader, each for its owner to free. */
struct parts {
    char *globals, *locals;
    char *types; /* For messages. */
};

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* Whether the expression reads an input at positions of its own, as fg_at(name, ...) does. */
static bool is_indexed(const char *expression, const char *name)
{
    static const char *const readers[] = {"fg_at", "fg_sample", "fg_gather", "texel", "texture"};
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        for (const char *at = expression; (at = strstr(at, readers[i])) != NULL;) {
            while (is_name_letter(*at))
                at++;
            at += strspn(at, "( \t\n");
            if (strncmp(at, name, strlen(name)) == 0 && !is_name_letter(at[strlen(name)]))
                return true;
        }
    return false;
}

/* The border repeats it at every position. */
static bool is_one_element(const fragma_array_info *info)
{
    return info->width == 1 && info->height == 1;
}

static void declare_input(struct parts *parts, const char *expression, const char *name,
                          const fragma_array_info *info)
{
    const char *prefix = type_prefix_in_glsl(info->type);
    const char *scalar = !*prefix ? "float" : *prefix == 'i' ? "int" : "uint";
    char *type = info->channels > 1 ? format_text("%svec%d", prefix, info->channels)
                                    : format_text("%s", scalar);
    append_text(&parts->globals, "uniform %ssampler2D %s;\n", prefix, name);
    if (!is_indexed(expression, name) && !is_one_element(info))
        append_text(&parts->globals, "#pragma fragma reach(%s, 0)\n", name);
    append_text(&parts->locals, "%s %s = %s(fg_at(%s, fg_pos())); ", type, name, type, name);
    append_text(&parts->types, "%s%s is %s", *parts->types ? ", " : "", name, type);
    free(type);
}

static bool is_declared(const struct parts *parts, const char *name)
{
    char *declaration = format_text("sampler2D %s;", name);
    const bool found = strstr(parts->globals, declaration) != NULL;
    free(declaration);
    return found;
}

static bool is_given(const struct run_inputs *files, const char *name)
{
    for (int i = 0; i < files->count; i++)
        if (strcmp(files->items[i].given.name, name) == 0)
            return true;
    return false;
}

static fragma_status declare_inputs(struct parts *parts, const struct run_settings *settings,
                                    const struct run_inputs *files)
{
    struct extent size = settings->size;
    char letter[] = "a";
    for (int i = 0; i < files->count; i++) {
        const struct run_input *file = &files->items[i];
        fragma_array_info info = {.size = sizeof info};
        TRY(fragma_array_get_info(file->array, &info));
        while (is_given(files, letter) || is_declared(parts, letter))
            letter[0]++;
        const char *name = *file->given.name ? file->given.name : letter;
        size = size.width ? size : (struct extent){info.width, info.height};
        if ((info.width != size.width || info.height != size.height) && !is_one_element(&info) &&
            !is_indexed(settings->expression, name))
            return FAIL_USAGE("%s (%s) is %dx%d, but the result is %dx%d", name, file->path,
                              info.width, info.height, size.width, size.height);
        declare_input(parts, settings->expression, name, &info);
    }
    for (int i = 0; i < settings->feedback.count; i++) {
        const char *name = assignment_of(settings->feedback.items[i]).value;
        if (!is_declared(parts, name))
            declare_input(parts, settings->expression, name,
                          &(fragma_array_info){.channels = 1, .type = FRAGMA_F32});
    }
    return FRAGMA_OK;
}

static fragma_status declare_uniforms(struct parts *parts, const struct words *uniforms)
{
    for (int i = 0; i < uniforms->count; i++) {
        const struct assignment uniform = uniform_of(uniforms->items[i], NULL);
        bool replaced = false;
        for (int later = i + 1; later < uniforms->count; later++)
            replaced |= strcmp(uniform_of(uniforms->items[later], NULL).name, uniform.name) == 0;
        double *values;
        size_t count;
        const fragma_status status = run_parse_numbers(uniforms->items[i], &values, &count);
        free(values);
        TRY(status);
        if (replaced)
            continue;
        if (count == 1)
            append_text(&parts->globals, "uniform float %s;\n", uniform.name);
        else if (count <= 4)
            append_text(&parts->globals, "uniform vec%zu %s;\n", count, uniform.name);
        else if (count == 9 || count == 16)
            append_text(&parts->globals, "uniform mat%d %s;\n", count == 9 ? 3 : 4, uniform.name);
        else
            append_text(&parts->globals, "uniform float %s[%zu];\n", uniform.name, count);
    }
    return FRAGMA_OK;
}

/* With no `type`, the kernel that finds it. */
static fragma_status compile(fragma_context *context, const struct parts *parts,
                             const char *expression, const char *type, fragma_kernel_desc desc,
                             fragma_kernel **kernel)
{
    char *text =
        format_text("%s%s%sout %s fg_result;\n"
                    "#line 1\nvoid main() { %s fg_result = %s(\n#line 1\n%s\n#line 1\n); }\n",
                    type ? "" : "#define FG_FIND_TYPE\n", expression_glsl, parts->globals,
                    type ? type : "float", parts->locals, type ? type : "fg_kind", expression);
    desc.path = "-e";
    desc.source = text;
    const fragma_status status = fragma_kernel_create(context, &desc, kernel);
    free(text);
    if (status == FRAGMA_ERROR_SHADER && *parts->types)
        return FAIL(status, "%s (%s)", fragma_last_error(), parts->types);
    return status;
}

/* GL lets a driver keep uniforms that it cannot prove unused, and then nothing can be told. */
static fragma_status find_type(const fragma_kernel *finder, const char *expression,
                               const char **type)
{
    int found = 0;
    for (int32_t i = 0; i < fragma_kernel_variable_count(finder, FRAGMA_ROLE_UNIFORM); i++) {
        fragma_variable uniform = {.size = sizeof uniform};
        if (!fragma_kernel_get_variable(finder, FRAGMA_ROLE_UNIFORM, i, &uniform) && uniform.used &&
            strncmp(uniform.name, TYPE_MARKER, strlen(TYPE_MARKER)) == 0) {
            *type = uniform.name + strlen(TYPE_MARKER);
            found++;
        }
    }
    if (found > 1)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "-e: the driver does not tell the type of '%s'; write it as a shader",
                    expression);
    if (found && !strcmp(*type, "matrix"))
        return FAIL_USAGE("-e: '%s' is a matrix, and a result is a scalar or a vector", expression);
    return found ? FRAGMA_OK : FAIL_USAGE("-e: '%s' is not one expression", expression);
}

static fragma_status compile_parts(struct parts *parts, const struct run_settings *settings,
                                   const struct run_inputs *files, fragma_kernel_desc desc,
                                   fragma_kernel **kernel)
{
    if (!settings->expression[strspn(settings->expression, " \t\r\n")])
        return FAIL_USAGE("-e: the expression is empty");
    TRY(declare_inputs(parts, settings, files));
    TRY(declare_uniforms(parts, &settings->uniforms));
    fragma_kernel *finder;
    TRY(compile(files->context, parts, settings->expression, NULL, desc, &finder));
    const char *type = NULL;
    fragma_status status = find_type(finder, settings->expression, &type);
    if (!status)
        status = compile(files->context, parts, settings->expression, type, desc, kernel);
    fragma_kernel_destroy(finder);
    return status;
}

fragma_status run_expression_compile(const struct run_settings *settings,
                                     const struct run_inputs *files, fragma_kernel_desc desc,
                                     fragma_kernel **kernel)
{
    struct parts parts = {allocate(1), allocate(1), allocate(1)};
    const fragma_status status = compile_parts(&parts, settings, files, desc, kernel);
    free(parts.globals);
    free(parts.locals);
    free(parts.types);
    return status;
}
