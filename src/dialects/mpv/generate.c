/* Puts the declarations that a pass may use before its body. What does not depend on names is in
 * shaders/mpv/hook.glsl. */
#include "dialects/mpv/generate.h"

#include "base/numbers.h"
#include "dialects/mpv/automatic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In each, @ stands for the name that the pass uses and $ for the input's number. The names that
 * reach the driver are built on the number, so they are never reserved and never the body's own. */
static const char texture_macros[] =
    "#define @_raw fg_mpv_raw_$\n"
    "#define @_size fg_mpv_size_$\n"
    "#define @_pos fg_mpv_position_$()\n"
    "#define @_pt (1.0 / fg_mpv_size_$)\n"
    "#define @_mul 1.0\n"
    "#define @_rot mat2(1.0)\n"
    "#define @_off tex_offset\n"
    "#define @_map(fg_id) fg_mpv_map_$(vec2(fg_id))\n"
    "#define @_tex(fg_place) fg_sample(fg_mpv_raw_$, vec2(fg_place))\n"
    "#define @_texOff(fg_offset) fg_mpv_beside_$(vec2(fg_offset))\n"
    "#if FG_HAS_GATHER\n"
    "#define @_gather(fg_place, fg_channel) fg_mpv_gather(fg_mpv_raw_$, fg_place, 0, fg_channel)\n"
    "#endif\n";
static const char table_macros[] = "#define @_tex(fg_place) fg_sample(@, vec2(fg_place))\n";
static const char folded_macros[] = "#define @_tex(fg_place) fg_mpv_sample_$(fg_place)\n";

bool mpv_is_folded(const struct mpv_table *table, int max_texture)
{
    return !table->is_buffer && !table->is_storage &&
           (table->dimensions != 2 || MAX(table->size[0], table->size[1]) > max_texture);
}

bool mpv_is_aligned(const struct mpv_step *step, int input)
{
    const struct mpv_grid grid = step->inputs[input]->grid;
    return grid.width == step->grid.width && grid.height == step->grid.height &&
           !step->hook.bindings[input].shifted && !step->hook.pass->block[0];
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

static void add_macros(struct text *text, const char *macros, const char *name, int input)
{
    while (*macros) {
        const size_t plain = strcspn(macros, "@$");
        text_append(text, macros, plain);
        macros += plain;
        if (*macros == '@')
            text_add(text, name);
        else if (*macros == '$')
            text_format(text, "%d", input);
        macros += *macros != '\0';
    }
}

static void add_texture(struct text *text, const struct mpv_step *step, int input)
{
    const struct mpv_binding *binding = &step->hook.bindings[input];
    text_format(text, "FG_MPV_%s(%d, %s)\n", mpv_is_aligned(step, input) ? "ALIGNED" : "UNALIGNED",
                input, binding->shifted ? "fg_mpv_shifted" : "fg_mpv_unshifted");
    text_format(text, "#pragma fragma filter(" MPV_SAMPLER ", linear)\n", input);
    for (int i = 0; i < MPV_MAX_NAMES; i++)
        if (binding->names[i])
            add_macros(text, texture_macros, binding->names[i], input);
}

static void add_table(struct text *text, const struct mpv_step *step, int input, int max_texture)
{
    static const char *const borders[] = {[FRAGMA_BORDER_CLAMP] = "fg_mpv_clamp",
                                          [FRAGMA_BORDER_WRAP] = "fg_mpv_repeat",
                                          [FRAGMA_BORDER_MIRROR] = "fg_mpv_mirror"};
    const struct mpv_table *table = step->hook.bindings[input].table;
    const bool folded = mpv_is_folded(table, max_texture);
    if (folded)
        text_format(text, "FG_MPV_TABLE(%d, %d, ivec3(%d, %d, %d), %s, %s)\n", input,
                    table->dimensions, table->size[0], table->size[1], table->size[2],
                    borders[table->border], table->linear ? "true" : "false");
    else
        text_format(text, "uniform sampler2D %s;\n", table->name);
    /* Only libplacebo has NAME_tex for a table, so other shaders may define it themselves. */
    struct text accessor = {0};
    text_format(&accessor, "%s_tex", table->name);
    if (accessor.failed)
        text->failed = true;
    else if (mpv_body_needs(step->hook.pass->body, accessor.data))
        add_macros(text, folded ? folded_macros : table_macros, table->name, input);
    free(accessor.data);
}

static void add_storage(struct text *text, const struct mpv_table *table, int input)
{
    const fragma_type type = table->shape.type;
    add_place(text, table->place);
    if (table->is_buffer) {
        text_format(text, "layout(std%d) buffer fg_mpv_buffer_%d {\n%s};\n",
                    table->is_storage ? 430 : 140, input, table->members);
        return;
    }
    const char *kind = type == FRAGMA_U32 ? "u" : type == FRAGMA_I32 ? "i" : "";
    text_format(text, "layout(%.*s%zu%s%s) uniform %simage%dD %s;\n", table->shape.channels, "rgba",
                8 * fragma_type_size(type), type_is_float(type) ? "f" : kind,
                type == FRAGMA_U32 ? "i" : "", kind, table->dimensions, table->name);
}

static void add_main(struct text *text, const struct mpv_step *step)
{
    const int *threads = step->hook.pass->threads;
    if (threads[0])
        text_format(text, "FG_MPV_COMPUTE(%d, %d)\n", threads[0], threads[1]);
    else if (mpv_is_computed(step))
        text_format(text, "FG_MPV_EACH_PIXEL(%d)\n", MPV_GROUP_SIDE);
    else
        text_format(text, "FG_MPV_MAIN(%s)\n", vector_name(FRAGMA_F32, step->channels));
}

/* A literal without a decimal point, which printf would take from the locale. */
static void add_float(struct text *text, double value)
{
    const int exponent = fabs(value) < 1e-37 ? 0 : (int)floor(log10(fabs(value))) - 11;
    text_format(text, "%llde%d", llround(value / pow(10, exponent)), exponent);
}

static void add_param(struct text *text, const struct mpv_param *param, bool is_clock)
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
    if (is_clock && !is_define) {
        text_format(text, "%s %s = %s(fg_mpv_time);\n", types[param->type], param->name,
                    types[param->type]);
        return;
    }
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
    add_main(text, step);
    for (int i = 0; i < step->input_count; i++) {
        const struct mpv_table *table = hook->bindings[i].table;
        add_place(text, hook->pass->place);
        if (table && (table->is_buffer || table->is_storage))
            add_storage(text, table, i);
        else if (table)
            add_table(text, step, i, max_texture);
        else
            add_texture(text, step, i);
    }
    for (size_t i = 0; i < COUNT_OF(curves); i++)
        if (mpv_body_needs(hook->pass->body, curves[i][0]))
            text_format(text, "#define %s %s\n", curves[i][0], curves[i][1]);
    for (int i = 0; i < hook->file->param_count; i++)
        add_param(text, &hook->file->params[i],
                  &hook->file->params[i] == mpv_find_clock(hook->file));
    add_place(text, hook->pass->body_place);
    TRY(mpv_rewrite_body(step, max_texture, text));
    text_add(text, "\n");
    return FRAGMA_OK;
}
