/* Kernels that compute one GLSL expression. */
#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "engine/api/kernel.h"
#include "engine/data/array.h"
#include "glsl/lexer.h"
#include "ops/volumes.h"

#include <inttypes.h>
#include <stdlib.h>

#define TYPE_MARKER "fg_is_"

struct builder {
    fragma_context *context;
    fragma_kernel_expression_desc desc;
    bool is_sized; /* The caller gave the size. */
    struct text globals, locals;
    struct text types; /* For messages. */
    struct file_snapshot snapshot;
};

static bool is_reader(struct lexeme name)
{
    static const char *const starts[] = {"fg_at", "fg_sample", "fg_gather", "texel", "texture"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(name.start, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* Whether the expression reads an input at positions of its own, as fg_at(name, ...) does. */
static bool is_indexed(const char *expression, const char *name)
{
    bool follows_reader = false;
    for (struct lexeme at = lexeme_at(expression); at.length; at = lexeme_after(at)) {
        if (follows_reader && lexeme_is(at, name))
            return true;
        if (!lexeme_is(at, "("))
            follows_reader = is_reader(at) && lexeme_is(lexeme_after(at), "(");
    }
    return false;
}

static fragma_status check_name(const char *kind, const char *name)
{
    if (name && *name && !name[lex_name_length(name)])
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_ARGUMENT, "an expression's %s needs a GLSL name, not '%s'", kind,
                name ? name : "");
}

static fragma_status declare_input(struct builder *builder, const fragma_input *input)
{
    fragma_kernel_expression_desc *desc = &builder->desc;
    const char *name = input->name;
    TRY(check_name("input", name));
    struct volume volume = {{desc->width, desc->height, 1, FRAGMA_F32}};
    if (input->array)
        TRY(volume_of_array(input->array, name, &volume));
    const struct shape shape = volume.slice;
    if (!desc->width) {
        desc->width = shape.width;
        desc->height = shape.height;
    }
    if (!desc->depth && !builder->is_sized)
        desc->depth = volume.depth;
    /* The border repeats a single element at every position. */
    const bool is_single =
        input->array && shape.width == 1 && shape.height == 1 && volume.depth <= 1;
    const bool is_aligned = !is_single && !is_indexed(desc->expression, name);
    if (is_aligned && (shape.width != desc->width || shape.height != desc->height))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s is %dx%d, but the result is %dx%d", name,
                    shape.width, shape.height, desc->width, desc->height);
    if (is_aligned && volume.depth && volume.depth != desc->depth)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s has %d slices, but the result has %" PRId64, name,
                    volume.depth, MAX(desc->depth, 1));
    const char *type = vector_name(shape.type, shape.channels);
    text_format(&builder->globals, "uniform %s %s;\n", sampler_name(shape.type), name);
    if (is_aligned)
        text_format(&builder->globals, "#pragma fragma reach(%s, 0)\n", name);
    text_format(&builder->locals, "%s %s = %s(fg_at(%s, fg_pos())); ", type, name, type, name);
    text_format(&builder->types, "%s%s is %s", builder->types.length ? ", " : "", name, type);
    return FRAGMA_OK;
}

static fragma_status declare_uniform(struct text *globals, const fragma_uniform *uniform)
{
    const size_t count = uniform->count;
    TRY(check_name("uniform", uniform->name));
    if (!count || !uniform->values)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "uniform %s has no values", uniform->name);
    if (count <= 4)
        text_format(globals, "uniform %s %s;\n", vector_name(FRAGMA_F32, (int)count),
                    uniform->name);
    else if (count == 9 || count == 16)
        text_format(globals, "uniform mat%d %s;\n", count == 9 ? 3 : 4, uniform->name);
    else
        text_format(globals, "uniform float %s[%zu];\n", uniform->name, count);
    return FRAGMA_OK;
}

static fragma_status declare(struct builder *builder)
{
    const fragma_kernel_expression_desc *desc = &builder->desc;
    text_add(&builder->globals, "#include <fragma/expression.glsl>\n");
    text_add(&builder->locals, "");
    for (const fragma_input *input = desc->inputs; input && (input->name || input->array); input++)
        TRY(declare_input(builder, input));
    for (const fragma_uniform *uniform = desc->uniforms; uniform && uniform->name; uniform++)
        TRY(declare_uniform(&builder->globals, uniform));
    const bool failed = builder->globals.failed || builder->locals.failed || builder->types.failed;
    return failed ? FAIL_MEMORY() : FRAGMA_OK;
}

/* With no `type`, the kernel that finds it. */
static fragma_status compile(struct builder *builder, const char *type, fragma_kernel **kernel)
{
    const fragma_kernel_expression_desc *desc = &builder->desc;
    struct text text = {0};
    text_format(&text,
                "%s%sout %s fg_result;\n"
                "#line 1\nvoid main() { %s fg_result = %s(\n#line 1\n%s\n#line 1\n); }\n",
                type ? "" : "#define FG_FIND_TYPE\n", builder->globals.data, type ? type : "float",
                builder->locals.data, type ? type : "fg_kind", desc->expression);
    const struct source_desc source = {.path = desc->label,
                                       .text = text.data,
                                       .defines = desc->defines,
                                       .include_dirs = desc->include_dirs,
                                       .snapshot = &builder->snapshot};
    const fragma_status status =
        text.failed ? FAIL_MEMORY() : kernel_create(builder->context, &source, kernel);
    free(text.data);
    if (status == FRAGMA_ERROR_SHADER && builder->types.length)
        return FAIL(status, "%s (%s)", fragma_last_error(), builder->types.data);
    return status;
}

/* GL lets a driver keep uniforms that it cannot prove unused, and then nothing can be told. */
static fragma_status find_type(const fragma_kernel *finder,
                               const fragma_kernel_expression_desc *desc, const char **type)
{
    int found = 0;
    for (int i = 0; i < finder->uniform_count; i++) {
        const struct kernel_uniform *uniform = &finder->uniforms[i];
        if (uniform->type && strncmp(uniform->name, TYPE_MARKER, strlen(TYPE_MARKER)) == 0) {
            *type = uniform->name + strlen(TYPE_MARKER);
            found++;
        }
    }
    if (found > 1)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "%s: the driver does not tell the type of '%s'; write it as a shader",
                    desc->label, desc->expression);
    if (!found)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: '%s' is not one expression", desc->label,
                    desc->expression);
    if (strcmp(*type, "matrix") == 0)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "%s: '%s' is a matrix, and a result is a scalar or a vector", desc->label,
                    desc->expression);
    return FRAGMA_OK;
}

static fragma_status build(struct builder *builder, fragma_kernel **kernel)
{
    const fragma_kernel_expression_desc *desc = &builder->desc;
    if (!desc->expression || !lexeme_at(desc->expression).length)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: the expression is empty", desc->label);
    TRY(declare(builder));
    fragma_kernel *finder = NULL;
    TRY(compile(builder, NULL, &finder));
    const char *type = NULL;
    fragma_status status = find_type(finder, desc, &type);
    if (!status)
        status = compile(builder, type, kernel);
    fragma_kernel_destroy(finder);
    TRY(status);
    for (const fragma_uniform *uniform = desc->uniforms; uniform && uniform->name; uniform++)
        TRY(fragma_kernel_set_numbers(*kernel, uniform->name, uniform->count, uniform->values));
    return FRAGMA_OK;
}

fragma_status fragma_kernel_create_from_expression(fragma_context *context,
                                                   const fragma_kernel_expression_desc *desc,
                                                   fragma_kernel **kernel)
{
    REQUIRE(kernel);
    *kernel = NULL;
    REQUIRE(context);
    struct builder builder = {.context = context};
    TRY(READ_DESC(builder.desc, desc));
    builder.desc.label = builder.desc.label ? builder.desc.label : "expression";
    builder.is_sized = builder.desc.width != 0;
    builder.desc.height = builder.desc.height ? builder.desc.height : 1;
    const fragma_status status = build(&builder, kernel);
    if (status) {
        fragma_kernel_destroy(*kernel);
        *kernel = NULL;
    }
    free(builder.globals.data);
    free(builder.locals.data);
    free(builder.types.data);
    snapshot_free(&builder.snapshot);
    return status;
}
