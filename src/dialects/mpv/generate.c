/* Puts the declarations that a pass may use before its body. What does not depend on names is in
 * shaders/mpv/hook.glsl. */
#include "dialects/mpv/generate.h"

#include "base/numbers.h"

#include <math.h>

/* In each, @ stands for the name that the pass uses and $ for the texture's own. */
static const char texture_macros[] =
    "#define @_raw $_raw\n"
    "#define @_size $_size\n"
    "#define @_pos fg_mpv_position_$()\n"
    "#define @_pt (1.0 / $_size)\n"
    "#define @_mul 1.0\n"
    "#define @_rot mat2(1.0)\n"
    "#define @_off tex_offset\n"
    "#define @_map(fg_id) fg_mpv_map_$(vec2(fg_id))\n"
    "#define @_tex(fg_place) fg_sample($_raw, vec2(fg_place))\n"
    "#define @_texOff(fg_offset) fg_mpv_beside_$(vec2(fg_offset))\n"
    "#if FG_HAS_GATHER\n"
    "#define @_gather(fg_place, fg_channel) fg_mpv_gather($_raw, fg_place, 0, fg_channel)\n"
    "#endif\n";

bool mpv_is_folded(const struct mpv_table *table, int max_texture)
{
    return table->dimensions != 2 || MAX(table->size[0], table->size[1]) > max_texture;
}

bool mpv_is_aligned(const struct mpv_step *step, int input)
{
    const struct mpv_grid grid = step->inputs[input]->grid;
    return grid.width == step->grid.width && grid.height == step->grid.height &&
           !step->hook.bindings[input].shifted;
}

static void add_place(struct text *text, struct mpv_place place)
{
    text_format(text, "#line %d \"", place.line);
    for (const char *at = place.path; *at; at++) {
        if (*at == '"' || *at == '\\')
            text_add(text, "\\");
        text_append(text, *at == '\n' || *at == '\r' ? " " : at, 1);
    }
    text_add(text, "\"\n");
}

static void add_macros(struct text *text, const char *alias, const char *name)
{
    for (const char *at = texture_macros; *at; at++) {
        if (*at == '@' || *at == '$')
            text_add(text, *at == '@' ? alias : name);
        else
            text_append(text, at, 1);
    }
}

static void add_texture(struct text *text, const struct mpv_step *step, int input)
{
    const struct mpv_binding *binding = &step->hook.bindings[input];
    text_format(text, "FG_MPV_TEXTURE(%s, %s, %s)\n", binding->name,
                binding->shifted ? "fg_mpv_shifted" : "fg_mpv_unshifted",
                mpv_is_aligned(step, input) ? "FG_MPV_FETCH" : "FG_MPV_SAMPLE");
    text_format(text, "#pragma fragma filter(%s_raw, linear)\n", binding->name);
    add_macros(text, binding->name, binding->name);
    if (binding->hooked)
        add_macros(text, "HOOKED", binding->name);
}

static void add_preloads(struct text *text, const struct mpv_step *step)
{
    text_add(text, "void fg_mpv_begin() {");
    for (int i = 0; i < step->input_count; i++)
        if (step->inputs[i] && mpv_is_aligned(step, i))
            text_format(text, " FG_MPV_PRELOAD(%s)", step->hook.bindings[i].name);
    text_add(text, " }\n");
}

static void add_table(struct text *text, const struct mpv_table *table, int max_texture)
{
    static const char *const borders[] = {[FRAGMA_BORDER_CLAMP] = "fg_mpv_clamp",
                                          [FRAGMA_BORDER_WRAP] = "fg_mpv_repeat",
                                          [FRAGMA_BORDER_MIRROR] = "fg_mpv_mirror"};
    if (!mpv_is_folded(table, max_texture)) {
        text_format(text, "uniform sampler2D %s;\n", table->name);
        return;
    }
    text_format(text, "FG_MPV_TABLE(%s, %d, ivec3(%d, %d, %d), %s, %s)\n", table->name,
                table->dimensions, table->size[0], table->size[1], table->size[2],
                borders[table->border], table->linear ? "true" : "false");
}

/* A literal without a decimal point, which printf would take from the locale. */
static void add_float(struct text *text, double value)
{
    const int exponent = fabs(value) < 1e-37 ? 0 : (int)floor(log10(fabs(value))) - 11;
    text_format(text, "%llde%d", llround(value / pow(10, exponent)), exponent);
}

static void add_param(struct text *text, const struct mpv_param *param)
{
    static const char *const types[] = {
        [MPV_FLOAT] = "float", [MPV_INT] = "int", [MPV_UINT] = "uint"};
    const bool is_define = param->type == MPV_DEFINE;
    const bool whole = param->value == floor(param->value) && fabs(param->value) <= INT32_MAX;
    for (int i = 0; i < param->choice_count; i++) {
        add_place(text, param->place);
        text_format(text, "#define %s %d\n", param->choices[i], i);
    }
    add_place(text, param->place);
    if (is_define)
        text_format(text, "#define %s ", param->name);
    else
        text_format(text, "const %s %s = ", types[param->type], param->name);
    if (param->type == MPV_FLOAT || (is_define && !whole))
        add_float(text, param->value);
    else
        text_format(text, "%lld%s", (long long)param->value, param->type == MPV_UINT ? "u" : "");
    text_add(text, is_define ? "\n" : ";\n");
}

fragma_status mpv_generate(const struct mpv_step *step, int max_texture, struct text *text)
{
    static const char *const curves[][2] = {{"linearize", "fg_srgb_to_linear"},
                                            {"delinearize", "fg_linear_to_srgb"}};
    const struct mpv_hook *hook = &step->hook;
    text_add(text, "#include <fragma/mpv/hook.glsl>\n");
    add_place(text, hook->pass->place);
    text_format(text, "FG_MPV_MAIN(%s)\n", vector_name(FRAGMA_F32, step->channels));
    for (int i = 0; i < step->input_count; i++) {
        add_place(text, hook->pass->place);
        if (hook->bindings[i].table)
            add_table(text, hook->bindings[i].table, max_texture);
        else
            add_texture(text, step, i);
    }
    add_preloads(text, step);
    for (size_t i = 0; i < COUNT_OF(curves); i++)
        if (mpv_body_needs(hook->pass->body, curves[i][0]))
            text_format(text, "#define %s %s\n", curves[i][0], curves[i][1]);
    for (int i = 0; i < hook->file->param_count; i++)
        add_param(text, &hook->file->params[i]);
    add_place(text, hook->pass->body_place);
    TRY(mpv_rewrite_body(step, max_texture, text));
    text_add(text, "\n");
    return FRAGMA_OK;
}
