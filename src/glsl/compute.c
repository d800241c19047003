#include "glsl/compute.h"

#include "base/numbers.h"
#include "base/shape.h"
#include "glsl/declarator.h"
#include "glsl/files.h"

#include <stdlib.h>

#define GROUP_VARIABLES "gl_NumWorkGroups", "gl_WorkGroupID", "gl_GlobalInvocationID"
#define IMAGE_FUNCTIONS                                                                            \
    "imageSize", "imageLoad", "imageStore", "imageAtomicAdd", "imageAtomicMin", "imageAtomicMax",  \
        "imageAtomicAnd", "imageAtomicOr", "imageAtomicXor", "imageAtomicExchange",                \
        "imageAtomicCompSwap"

enum { TEST_LENGTH = 1024 }; /* Of an array without a size, where no pragma gives one. */

/* By what follows the channels in a format's name. */
static const struct image_format {
    const char *suffix;
    fragma_type type;
    const char *from_word, *to_word;
} formats[] = {
    {"32f", FRAGMA_F32, "uintBitsToFloat(x)", "floatBitsToUint(x)"},
    {"16f", FRAGMA_F16, "unpackHalf2x16(x).x", "packHalf2x16(vec2(x, 0.0))"},
    {"8", FRAGMA_U8, "(float(x) / 255.0)", "uint(clamp(x, 0.0, 1.0) * 255.0 + 0.5)"},
    {"16", FRAGMA_U16, "(float(x) / 65535.0)", "uint(clamp(x, 0.0, 1.0) * 65535.0 + 0.5)"},
    {"8i", FRAGMA_I32, "(x)", "clamp(x, -128, 127)"},
    {"16i", FRAGMA_I32, "(x)", "clamp(x, -32768, 32767)"},
    {"32i", FRAGMA_I32, "(x)", "(x)"},
    {"8ui", FRAGMA_U32, "(x)", "min(x, 255u)"},
    {"16ui", FRAGMA_U32, "(x)", "min(x, 65535u)"},
    {"32ui", FRAGMA_U32, "(x)", "(x)"},
};

static bool mentions(struct span span, const char *text)
{
    for (size_t i = 0; i < span.count; i++)
        if (span_is(span, i, text))
            return true;
    return false;
}

/* Gives it what the pragmas say of any of its names. NULL once the unit has failed. */
static struct source_storage *add_storage(struct reading *reading, struct token name,
                                          struct span other_names)
{
    struct source *source = reading->source;
    if (source->storage_count == MAX_STORAGE)
        unit_fail(reading->unit, name, "a compute shader has at most %d buffers and images%s",
                  MAX_STORAGE,
                  source->tests ? ", of which its tests and its uniforms take two" : "");
    char *copy = copy_name(reading->unit, name.word->text);
    if (!copy)
        return NULL;
    struct source_storage *storage = &source->storage[source->storage_count++];
    storage->name = copy;
    for (struct pragma *at = reading->pragmas; at < reading->pragmas + reading->pragma_count;
         at++) {
        if (!list_has("test_input test_output test_size", at->verb) || at->is_applied ||
            (strcmp(at->input, copy) != 0 && !mentions(other_names, at->input)))
            continue;
        at->is_applied = true;
        if (at->size[0])
            memcpy(storage->test_size, at->size, sizeof at->size);
        else if (!strcmp(at->verb, "test_output"))
            compute_add_golden(reading, at);
        else if (!storage->test_file)
            storage->test_file = copy_name(reading->unit, at->value);
    }
    return storage;
}

static struct token token_of(struct reading *reading, const char *text)
{
    return (struct token){.word = word_of(reading->unit, text)};
}

void compute_recognise(struct reading *reading)
{
    static const char *const variables[] = {GROUP_VARIABLES}, *const functions[] = {
                                                                  IMAGE_FUNCTIONS};
    struct unit *unit = reading->unit;
    const struct span all = span_of(&reading->tokens);
    size_t at = 0;
    while (at < all.count &&
           !(list_has("local_size_x local_size_y local_size_z", span_text(all, at)) &&
             (span_is(all, at - 2, "layout") || span_is(all, at - 1, ","))))
        at++;
    if (at == all.count)
        return;
    if (!reading->desc->may_compute && !reading->desc->testing)
        unit_fail(unit, all.items[at],
                  "this is a compute shader, which runs only in a test or as an mpv COMPUTE pass");
    if (reading->target->version < (reading->target->es ? 310 : 430))
        unit_refuse(unit, all.items[at], "a compute shader needs GL 4.3 or GLES 3.1");
    reading->source->is_compute = true;
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        word_of(unit, variables[i])->rename = word_format(unit, "fg_own_%s", variables[i]);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        word_of(unit, functions[i])->rename = word_format(unit, "fg_%s", functions[i]);
    word_of(unit, "memoryBarrierImage")->rename = word_of(unit, "memoryBarrierBuffer");
    text_add(&reading->globals, embedded_text("prelude_groups.glsl"));
    add_output(reading, token_of(reading, "fg_image"), "fg_location_0",
               (struct source_output){.type = FRAGMA_F32, .channels = 4});
    if (reading->desc->testing) {
        text_add(&reading->globals, embedded_text("prelude_test_compute.glsl"));
        add_storage(reading, token_of(reading, "fg_test_block"), (struct span){0});
    }
}

static void say(struct reading *reading, struct tokens *result, struct token place,
                const char *text)
{
    tokens_say(reading->unit, result, place, text);
}

/* The shader's own bindings give way to ours, and so do readonly and writeonly, which would keep a
 * test from filling or checking the block. */
static void open_block(struct reading *reading, struct tokens *result, struct token place,
                       bool std140, bool row_major)
{
    say(reading, result, place, "layout");
    say(reading, result, place, "(");
    say(reading, result, place,
        word_format(reading->unit, "std%d, %s_major, binding = %d", std140 ? 140 : 430,
                    row_major ? "row" : "column", reading->source->storage_count)
            ->text);
    say(reading, result, place, ")");
    say(reading, result, place, "coherent");
    say(reading, result, place, "buffer");
}

static void describe_array(struct span members, struct source_storage *storage)
{
    const char *type = span_text(members, 0);
    if (members.count != 5 || !span_is(members, 3, "]") ||
        !list_has("float int uint vec2 ivec2 uvec2 vec4 ivec4 uvec4", type))
        return;
    storage->type = *type == 'i' ? FRAGMA_I32 : *type == 'u' ? FRAGMA_U32 : FRAGMA_F32;
    storage->channels = strchr(type, '2') ? 2 : strchr(type, '4') ? 4 : 1;
}

static void read_block(struct reading *reading, const struct declaration *block,
                       struct tokens *result)
{
    const struct span whole = block->whole, type = block->type;
    const struct span qualifiers = span_part(whole, 0, (size_t)(type.items - whole.items));
    struct source_storage *storage =
        add_storage(reading, type.items[0], span_from(whole, qualifiers.count));
    if (!storage)
        return;
    if (span_is(block->declarators, 1, "["))
        unit_fail(reading->unit, type.items[0], "an array of blocks is not supported");
    const bool is_uniform = !strcmp(block->storage, "uniform");
    const bool std140 =
        mentions(qualifiers, "std140") ||
        (is_uniform && !mentions(qualifiers, "std430") && !mentions(qualifiers, "push_constant"));
    if (!storage->test_size[0] && !storage->test_file)
        storage->test_size[0] = TEST_LENGTH;
    if (!std140)
        describe_array(span_part(type, 2, type.count - 1), storage);
    open_block(reading, result, whole.items[0], std140, mentions(qualifiers, "row_major"));
    for (size_t i = qualifiers.count; i < whole.count; i++) {
        if (!list_has("readonly writeonly", span_text(whole, i)))
            tokens_push(reading->unit, result, whole.items[i]);
        if (span_is(whole, i, "[") && span_is(whole, i + 1, "]") && reading->desc->testing &&
            !storage->test_file)
            say(reading, result, whole.items[i],
                word_format(reading->unit, "%d", storage->test_size[0])->text);
    }
    say(reading, result, whole.items[whole.count - 1], ";");
}

/* NULL where no qualifier names a format that is known. */
static const struct image_format *find_format(struct span qualifiers, int *channels)
{
    for (size_t at = 0; at < qualifiers.count; at++) {
        const char *name = span_text(qualifiers, at);
        for (*channels = 0; *channels < 4 && name[*channels] == "rgba"[*channels];)
            ++*channels;
        for (size_t i = 0; i < COUNT_OF(formats) && *channels; i++)
            if (strcmp(formats[i].suffix, name + *channels) == 0)
                return &formats[i];
    }
    return NULL;
}

static void write_image(struct text *text, int number, const struct image_format *format,
                        int channels, int rank)
{
    static const char *const names[][2] = {
        {"FG_BLOCK_NAME", "fg_image_block_"}, {"FG_SIDES", "fg_image_size_"},
        {"FG_WORDS", "fg_image_words_"},      {"FG_IMAGE_TYPE", "fg_image_type_"},
        {"FG_HANDLE", "fg_storage_"},         {"FG_BINDING", ""}};
    static const char *const macros[] = {"FG_IMAGE_CHANNELS", "FG_ATOMIC", "FG_PLACE",
                                         "FG_WORD",           "FG_TEXEL",  "FG_FROM_WORD",
                                         "FG_TO_WORD",        "FG_WIDEN"};
    static const char *const places[][2] = {{"int", ", 0, 0"}, {"ivec2", ", 0"}, {"ivec3", ""}};
    const fragma_type seen = type_in_shader(format->type);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        text_format(text, "#define %s %s%d\n", names[i][0], names[i][1], number);
    text_format(text,
                "#define FG_IMAGE_CHANNELS %d\n"
                "#define FG_ATOMIC %d\n#define FG_PLACE %s\n#define FG_WIDEN(x) ivec3(x%s)\n"
                "#define FG_WORD %s\n#define FG_TEXEL %svec4\n#define FG_FROM_WORD(x) %s\n"
                "#define FG_TO_WORD(x) %s\n%s",
                channels, seen != FRAGMA_F32 && channels == 1, places[rank - 1][0],
                places[rank - 1][1], seen == FRAGMA_I32 ? "int" : "uint", type_prefix(seen),
                format->from_word, format->to_word, embedded_text("prelude_storage_image.glsl"));
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        text_format(text, "#undef %s\n", macros[i]);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        text_format(text, "#undef %s\n", names[i][0]);
}

static void read_images(struct reading *reading, const struct declaration *declaration)
{
    const char *kind = strstr(span_text(declaration->type, 0), "image") + strlen("image");
    int channels = 0;
    const struct image_format *format = find_format(declaration->whole, &channels);
    struct declarator declarator;
    for (size_t at = 0; next_declarator(declaration, &at, &declarator);) {
        if (!list_has("1D 2D 3D 2DArray", kind) || declarator.size.count)
            unit_fail(reading->unit, declarator.name,
                      "an image must be a single image1D, image2D, image3D or image2DArray");
        if (!format)
            unit_fail(reading->unit, declarator.name,
                      "image %s needs a format of r, rg or rgba with 8, 16, 16f or 32f, or of "
                      "integers, as in layout(rgba32f)",
                      declarator.name.word->text);
        struct source_storage *storage = add_storage(reading, declarator.name, (struct span){0});
        if (!storage || !format)
            return;
        storage->is_image = true;
        storage->type = format->type;
        storage->channels = channels;
        const int number = reading->source->storage_count;
        write_image(&reading->globals, number, format, channels,
                    strcmp(kind, "2DArray") ? kind[0] - '0' : 3);
        declarator.name.word->rename = word_format(reading->unit, "fg_storage_%d", number);
    }
}

/* What a test assigns to a uniform must last until the dispatch, so uniforms go into a buffer. */
static void hold_back_uniforms(struct reading *reading, const struct declaration *declaration)
{
    struct declarator declarator;
    for (size_t at = 0; next_declarator(declaration, &at, &declarator);) {
        tokens_append(reading->unit, &reading->test_uniforms, declaration->type);
        tokens_append(reading->unit, &reading->test_uniforms, declarator.named);
        say(reading, &reading->test_uniforms, declarator.name, ";");
        if (declarator.value.count)
            text_format(&reading->test_defaults, "%s = %s;\n", word_spelling(declarator.name.word),
                        span_spelling(reading->unit, declarator.value));
    }
}

static void declare_uniforms(struct reading *reading, struct tokens *result)
{
    const struct span members = span_of(&reading->test_uniforms);
    if (!members.count)
        return;
    struct token name = members.items[0];
    name.word = word_format(reading->unit, "fg_uniforms_%d", reading->source->storage_count);
    add_storage(reading, name, (struct span){0});
    open_block(reading, result, name, false, false);
    tokens_push(reading->unit, result, name);
    say(reading, result, name, "{");
    tokens_append(reading->unit, result, members);
    say(reading, result, name, "}");
    say(reading, result, name, ";");
    reading->test_uniforms.count = 0;
}

bool compute_read_statement(struct reading *reading, struct span statement, struct tokens *result)
{
    const struct declaration declaration =
        parse_declaration(span_part(statement, 0, statement.count - 1));
    const char *type = span_text(declaration.type, 0);
    const bool is_uniform = !strcmp(declaration.storage, "uniform");
    if (!span_is(statement, statement.count - 1, ";") ||
        (!*declaration.storage && strcmp(type, "struct") != 0)) {
        declare_uniforms(reading, result); /* This is code that may read them. */
        return false;
    }
    if (list_has("uniform buffer", declaration.storage) && span_is(declaration.type, 1, "{"))
        read_block(reading, &declaration, result);
    else if (is_uniform &&
             (!strncmp(type, "image", 5) || (*type && !strncmp(type + 1, "image", 5))))
        read_images(reading, &declaration);
    else if (is_uniform && reading->desc->testing && !strstr(type, "sampler") &&
             declaration_is_well_formed(&declaration))
        hold_back_uniforms(reading, &declaration);
    else
        return false;
    return true;
}

/* An empty tile is dispatched too, to have the driver finish compiling. */
void compute_finish(struct reading *reading)
{
    struct unit *unit = reading->unit;
    const struct text *defaults = &reading->test_defaults;
    if (defaults->failed)
        unit_fail_memory(unit);
    if (reading->desc->testing)
        reading->entry =
            word_format(
                unit,
                "if (fg_test_phase < 0) {\n%s} else if (gl_LocalInvocationIndex == 0u) {\n"
                "fg_resume_test();\nif (fg_test_phase == 0) {\n%s}\n%sfg_suspend_test();\n}\n",
                word_of(unit, "main")->uses ? "fg_own_main();\nfg_end_main();\n" : "",
                defaults->length ? defaults->data : "", reading->entry)
                ->text;
    reading->entry = word_format(unit, "if (fg_tile.z > 0) {\n%s}\n", reading->entry)->text;
}
