/* Older and foreign GLSL, brought to what GLSL 3.30 and GLSL ES 3.00 share. */
#include "base/numbers.h"
#include "glsl/compute.h"
#include "glsl/macros.h"
#include "glsl/reading.h"
#include "glsl/shadertoy.h"

#include <stdlib.h>

#define SIMPLE_TYPES                                                                               \
    "void float int uint bool double vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 "    \
    "bvec3 bvec4 dvec2 dvec3 dvec4 mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 "      \
    "mat4x2 mat4x3 mat4x4 sampler2D isampler2D usampler2D"

/* Free names in some version, and keywords in a later one. */
#define LATER_KEYWORDS                                                                             \
    "active buffer centroid coherent common filter flat invariant layout noperspective partition " \
    "patch precise readonly resource restrict sample shared smooth subroutine writeonly"

/* Likely names for an input, which GLSL reserves or has for functions. */
#define TAKEN_NAMES                                                                                \
    "input output texture step distance length min max mix mod sign floor dot cross exp log "      \
    "normalize reflect refract inverse"

#define OLD_FUNCTIONS                                                                              \
    "texture2D texture2DProj texture2DLod texture2DProjLod texture2DLodEXT texture2DProjLodEXT "   \
    "texture2DGradEXT texture2DGradARB"

/* Built-in functions by the desktop version that brought them. An older shader may have its own. */
static const struct {
    int version;
    const char *names;
} later_functions[] = {
    {120, "transpose outerProduct"},
    {130, "round roundEven trunc modf sinh cosh tanh asinh acosh atanh isnan isinf texture "
          "textureLod textureProj textureGrad textureOffset textureSize texelFetch"},
    {140, "inverse"},
    {150, "determinant"},
    {330, "floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat"},
    {400, "fma frexp ldexp bitCount bitfieldExtract bitfieldInsert bitfieldReverse findLSB findMSB "
          "packUnorm4x8 packSnorm4x8 unpackUnorm4x8 unpackSnorm4x8 textureGather"},
    {420, "packHalf2x16 unpackHalf2x16"},
    {INT32_MAX, "noise1 noise2 noise3 noise4"},
};

/* Everything is computed at high precision, so that GL and GLES agree. */
static void drop_precision(struct tokens *tokens)
{
    const struct span all = span_of(tokens);
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (span_is(all, i, "precision") && span_is(all, i + 3, ";") && span_is_name(all, i + 1))
            i += 3;
        else if (!list_has("lowp mediump highp", span_text(all, i)))
            tokens->items[kept++] = all.items[i];
    }
    tokens->count = kept;
}

static void survey_words(struct span all)
{
    for (size_t i = 0; i < all.count; i++) {
        struct word *word = all.items[i].word;
        if (!word->uses++ && word->kind == WORD_NAME)
            word->is_type = word->is_built_in_type = list_has(SIMPLE_TYPES, word->text);
        word->is_type |= span_is(all, i - 1, "struct") && word->kind == WORD_NAME;
    }
}

static bool is_used(struct reading *reading, const char *name)
{
    return word_of(reading->unit, name)->uses > 0;
}

static bool defines_function(struct span all, const char *name)
{
    for (size_t i = 0; i < all.count; i++)
        if (span_is(all, i, name) && span_is(all, i - 1, "void") && span_is(all, i + 1, "("))
            return true;
    return false;
}

static bool is_later_function(const char *name, int written)
{
    for (size_t i = 0; i < COUNT_OF(later_functions); i++)
        if (later_functions[i].version > written && list_has(later_functions[i].names, name))
            return true;
    return list_has(OLD_FUNCTIONS, name);
}

/* Whether the name at `at` is being declared, and the compiled version may have it already. */
static bool clashes(struct span all, size_t at, int written)
{
    const char *name = span_text(all, at);
    if (!all.items[at - 1].word->is_type)
        return span_is(all, at - 1, ",") && list_has(", ; = [", span_text(all, at + 1)) &&
               list_has(LATER_KEYWORDS, name);
    if (span_is(all, at - 2, "uniform") && strstr(span_text(all, at - 1), "sampler") &&
        list_has(TAKEN_NAMES, name))
        return true;
    return list_has(LATER_KEYWORDS, name) ||
           (span_is(all, at + 1, "(") && is_later_function(name, written));
}

static void rename_clashes(struct reading *reading, struct span all)
{
    const int written = reading->language.written ? reading->language.written : INT32_MAX - 1;
    for (size_t i = 1; i < all.count; i++)
        if (span_is_name(all, i) && clashes(all, i, written))
            all.items[i].word->rename = word_format(reading->unit, "fg_own_%s", span_text(all, i));
}

static void add_old_output(struct reading *reading, const char *name, const char *variable)
{
    add_output(reading, (struct token){.word = word_of(reading->unit, name)}, variable,
               (struct source_output){.type = FRAGMA_F32, .channels = 4});
}

/* gl_FragData has as many outputs as its highest index needs. */
static void adapt_frag_data(struct reading *reading, struct span all)
{
    struct unit *unit = reading->unit;
    int64_t highest = -1;
    for (size_t i = 0; i < all.count && !unit->status; i++) {
        if (!span_is(all, i, "gl_FragData"))
            continue;
        int64_t index = 0;
        if (!evaluate_integer(span_part(all, i + 2, span_closing(all, i + 1)), true, &index) ||
            index < 0 || index >= MAX_OUTPUTS)
            unit_fail(unit, all.items[i], "gl_FragData needs a literal index from 0 to %d",
                      MAX_OUTPUTS - 1);
        else
            highest = MAX(highest, index);
    }
    text_format(&reading->globals, "vec4 fg_own_gl_FragData[%d] = vec4[](vec4(0.0)",
                (int)highest + 1);
    for (int i = 0; i < highest; i++)
        text_add(&reading->globals, ", vec4(0.0)");
    text_add(&reading->globals, ");\n");
    for (int i = 0; i <= highest; i++)
        add_old_output(reading, word_format(unit, "gl_FragData[%d]", i)->text,
                       word_format(unit, "fg_own_gl_FragData[%d]", i)->text);
}

static void adapt_old_variables(struct reading *reading, struct span all)
{
    static const char *const names[] = {"gl_FragCoord", "gl_FragColor", "gl_FragData",
                                        "gl_TexCoord", "gl_Color"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        word_of(reading->unit, names[i])->rename =
            word_format(reading->unit, "fg_own_%s", names[i]);
    if (is_used(reading, "gl_FragColor")) {
        text_add(&reading->globals, "vec4 fg_own_gl_FragColor = vec4(0.0);\n");
        add_old_output(reading, "gl_FragColor", "fg_own_gl_FragColor");
    }
    if (is_used(reading, "gl_FragData"))
        adapt_frag_data(reading, all);
    if (is_used(reading, "gl_Color"))
        text_add(&reading->globals, "const vec4 fg_own_gl_Color = vec4(1.0);\n");
    if (is_used(reading, "gl_TexCoord")) {
        text_add(&reading->globals, "vec4 fg_own_gl_TexCoord[1] = vec4[1](vec4(0.0));\n");
        text_add(&reading->starts, "fg_own_gl_TexCoord[0] = fg_coordinate();\n");
    }
}

/* texture2D and its kin become functions of prelude_old.glsl, without their vendor suffix. */
static void adapt_old_functions(struct reading *reading, struct span all)
{
    for (size_t i = 0; i < all.count; i++) {
        struct word *word = all.items[i].word;
        if (word->rename || !span_is(all, i + 1, "(") || !list_has(OLD_FUNCTIONS, word->text))
            continue;
        const size_t length = strlen(word->text);
        const int kept = (int)length - (list_has("EXT ARB", word->text + length - 3) ? 3 : 0);
        word->rename = word_format(reading->unit, "fg_%.*s", kept, word->text);
        reading->uses_old_functions = true;
    }
}

void adapt_dialect(struct reading *reading)
{
    drop_precision(&reading->tokens);
    adapt_vertex(reading);
    const struct span all = span_of(&reading->tokens);
    survey_words(all);
    const bool has_main = defines_function(all, "main");
    reading->source->is_shadertoy = !has_main && defines_function(all, "mainImage");
    reading->prepares = defines_function(all, "fg_prepare");
    reading->entry = has_main ? "fg_own_main();\n" : "fg_toy_main();\n";
    compute_recognise(reading);
    if (reading->desc->testing)
        adapt_tests(reading);
    else if (!has_main && !reading->source->is_shadertoy)
        unit_fail(reading->unit, (struct token){0},
                  "the shader defines neither void main() nor Shadertoy's mainImage()");
    if (!reading->language.written && reading->source->is_shadertoy)
        reading->language.written = 330;
    if (!reading->language.written &&
        (is_used(reading, "gl_FragColor") || is_used(reading, "gl_FragData")))
        reading->language.written = 110;

    rename_clashes(reading, all);
    word_of(reading->unit, "main")->rename = word_of(reading->unit, "fg_own_main");
    adapt_old_variables(reading, all);
    adapt_old_functions(reading, all);
    if (reading->source->is_shadertoy || word_of(reading->unit, "FG_Y_UP")->macro)
        turn_y_up(reading);
    if (reading->source->is_shadertoy)
        shadertoy_adapt(reading);
    if (reading->source->is_compute && reading->desc->testing)
        compute_split_tests(reading);
}
