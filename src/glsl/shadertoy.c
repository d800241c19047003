#include "glsl/shadertoy.h"

#include "base/numbers.h"

enum { CHANNELS = 4 };

bool shadertoy_declares(const char *name)
{
    return list_has("iResolution iTime iGlobalTime iTimeDelta iFrame iFrameRate iMouse iDate "
                    "iSampleRate iChannelTime iChannelResolution iChannel0 iChannel1 iChannel2 "
                    "iChannel3",
                    name);
}

static bool asks_resolution(struct span all, const char *index)
{
    for (size_t i = 0; i < all.count; i++)
        if (span_is(all, i, "iChannelResolution") && span_is(all, i + 2, index) &&
            !span_is(all, i - 1, "vec3"))
            return true;
    return false;
}

static void add_channel(struct reading *reading, int channel)
{
    struct unit *unit = reading->unit;
    struct source *source = reading->source;
    struct word *name = word_format(unit, "iChannel%d", channel);
    const bool measured =
        asks_resolution(span_of(&reading->tokens), word_format(unit, "%d", channel)->text);
    text_format(&reading->starts, "fg_toy_iChannelResolution[%d] = ", channel);
    if (!name->uses && !measured) {
        text_add(&reading->starts, "vec3(0.0);\n");
        return;
    }
    text_format(&reading->starts, "vec3(fg_measure_%s(0), 1.0);\n", name->text);
    add_input(reading, (struct token){.word = name}, FRAGMA_F32);
    if (unit->status)
        return;
    source->inputs[source->input_count - 1].linear = true;
    source->inputs[source->input_count - 1].use = measured ? INPUT_FETCHED : INPUT_UNUSED;
}

void turn_y_up(struct reading *reading)
{
    static const char *const replaced[] = {"texture",          "textureLod",       "textureGrad",
                                           "textureProj",      "textureOffset",    "texelFetch",
                                           "textureLodOffset", "texelFetchOffset", "dFdy"};
    static const char *const refused[] = {
        "textureProjOffset", "textureProjLod",        "textureProjLodOffset", "textureGradOffset",
        "textureProjGrad",   "textureProjGradOffset", "textureGather",        "texture2DProj"};
    struct unit *unit = reading->unit;
    for (size_t i = 0; i < COUNT_OF(replaced); i++)
        word_of(unit, replaced[i])->rename = word_format(unit, "fg_up_%s", replaced[i]);
    word_of(unit, "texture2D")->rename = word_of(unit, "fg_up_texture");
    word_of(unit, "texture2DLod")->rename = word_of(unit, "fg_up_textureLod");
    word_of(unit, "texture2DLodEXT")->rename = word_of(unit, "fg_up_textureLod");
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        const struct word *word = word_of(unit, refused[i]);
        if (word->uses && !(word->rename && strstr(word->rename->text, "fg_own_")))
            unit_fail(unit, (struct token){0}, "%s is not available in a %s", refused[i],
                      reading->source->is_shadertoy ? "Shadertoy shader" : "shader with y up");
    }
    reading->y_up = true;
    text_add(&reading->starts, "fg_up_start();\n");
}

void shadertoy_adapt(struct reading *reading)
{
    static const char *const replaced[] = {
        "iResolution",  "iTime",      "iGlobalTime", "iTimeDelta",
        "iFrame",       "iFrameRate", "iSampleRate", "iChannelResolution",
        "iChannelTime", "iMouse",     "iDate"};
    static const char *const uniforms[] = {"iTime", "iTimeDelta", "iFrame", "iMouse", "iDate"};
    struct unit *unit = reading->unit;
    for (size_t i = 0; i < COUNT_OF(replaced); i++)
        word_of(unit, replaced[i])->rename = word_format(unit, "fg_toy_%s", replaced[i]);
    for (size_t i = 0; i < COUNT_OF(uniforms); i++)
        add_uniform(reading, uniforms[i], 0);
    text_add(&reading->starts, "fg_toy_start();\n");
    for (int channel = 0; channel < CHANNELS; channel++)
        add_channel(reading, channel);
    add_output(reading, (struct token){.word = word_of(unit, "fragColor")}, "fg_toy_color",
               (struct source_output){.type = FRAGMA_F32, .channels = 4, .opaque = true});
}
