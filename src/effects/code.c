#include "effects/code.h"

#include "effects/scan.h"

#include <stdlib.h>

/* Hosts of ISF also declare these three for each picture, and some shaders rely on them. */
static void declare_image(struct text *text, const char *name)
{
    text_format(text, "FG_ISF_IMAGE(%s)\n#pragma fragma filter(%s, linear)\n", name, name);
    text_format(text, "#define _%s_imgSize IMG_SIZE(%s)\n", name, name);
    text_format(text, "#define _%s_imgRect vec4(0.0, 0.0, IMG_SIZE(%s))\n", name, name);
    text_format(text, "#define _%s_flip false\n", name);
}

static bool is_first_writer(const struct effect_pass *first, const struct effect_pass *pass)
{
    while (first < pass && !(first->buffer && strcmp(first->buffer, pass->buffer) == 0))
        first++;
    return first == pass;
}

/* The driver's messages about a declaration then lead to its place in the header. */
static void declare_isf(const fragma_effect *effect, const struct effect_shader *shader,
                        struct text *text)
{
    text_add(text, "#include <fragma/effects/isf.glsl>\n");
    text_start_file(text, shader->info.path);
    FOR_EACH_VARIABLE (variable, effect) {
        const fragma_effect_variable_desc *shown = &variable->shown;
        if (shown->shader != shader->number || shown->meaning == FRAGMA_MEANING_BUILT_IN)
            continue;
        text_format(text, "#line %d\n", shown->line > 0 ? shown->line : 1);
        if (variable->role == FRAGMA_ROLE_INPUT)
            declare_image(text, shown->name);
        else if (variable->role == FRAGMA_ROLE_UNIFORM)
            text_format(text, "FG_ISF_%s(%s, %s, %s)\n",
                        shown->meaning == FRAGMA_MEANING_EVENT ? "EVENT" : "PARAMETER",
                        shown->glsl_type, shown->name, variable->uniform);
    }
    const struct effect_pass *first = &effect->passes[shader->first_pass];
    for (const struct effect_pass *pass = first; pass < first + shader->info.pass_count; pass++)
        if (pass->buffer && !pass->has_own_code && is_first_writer(first, pass)) {
            text_format(text, "#line %d\n", pass->line > 0 ? pass->line : 1);
            declare_image(text, pass->buffer);
        }
}

fragma_status code_adapt(const fragma_effect *effect, const struct effect_shader *shader,
                         const fragma_effect_shader_desc *desc, struct adapted_code *code)
{
    const bool is_isf = shader->info.dialect == FRAGMA_DIALECT_ISF;
    if (is_isf)
        declare_isf(effect, shader, &code->preamble);
    if (shader->info.dialect == FRAGMA_DIALECT_TRANSITION)
        TRY(transition_adapt(code, shader->info.path, desc->source));
    else if (is_isf && desc->vertex_source)
        isf_join_vertex(code, desc->source, desc->vertex_path ? desc->vertex_path : "<vertex>",
                        desc->vertex_source);
    return code->preamble.failed || code->source.failed || code->defaulted.failed ? FAIL_MEMORY()
                                                                                  : FRAGMA_OK;
}

void code_free(struct adapted_code *code)
{
    free(code->preamble.data);
    free(code->source.data);
    free(code->defaulted.data);
}

fragma_status code_compile(fragma_context *context, const fragma_effect_shader_desc *desc,
                           const struct adapted_code *code, const fragma_effect_pass_desc *pass,
                           int index, fragma_kernel **kernel)
{
    struct text preamble = {0};
    struct source_desc source = {pass->path, pass->source, desc->defines, desc->include_dirs};
    if (!pass->path && !pass->source) {
        source.path = desc->path;
        source.text = code->source.data ? code->source.data : desc->source;
        if (code->preamble.data)
            text_format(&preamble, "#define FG_ISF_PASS %d\n%s", index, code->preamble.data);
    } else if (pass->common_source) {
        text_start_file(&preamble, pass->common_path ? pass->common_path : "<common>");
        text_add(&preamble, pass->common_source);
    }
    source.preamble = preamble.data;
    const fragma_status status =
        preamble.failed ? FAIL_MEMORY() : kernel_create(context, &source, kernel);
    free(preamble.data);
    TRY(status);
    for (int i = 0; i < (*kernel)->uniform_count; i++)
        if (lexeme_in(lexeme_at((*kernel)->uniforms[i].name), code->defaulted.data))
            (*kernel)->uniforms[i].needs_value = false;
    return FRAGMA_OK;
}
