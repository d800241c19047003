/* A variant is a few #define lines before each use of the files shaders/prelude_*.glsl. */
#include "glsl/assemble.h"

#include "base/numbers.h"
#include "base/shape.h"
#include "glsl/files.h"
#include "glsl/outputs.h"
#include "glsl/reading.h"

struct setting {
    const char *macro;
    int value;
};

static void write_settings(struct text *text, const struct setting *settings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        text_format(text, "#undef %s\n#define %s %d\n", settings[i].macro, settings[i].macro,
                    settings[i].value);
}

static void write_name(struct text *text, const char *macro, const char *first, const char *second)
{
    text_format(text, "#undef %s\n#define %s %s%s\n", macro, macro, first, second);
}

static const char *sampler_type(const struct input_form *form)
{
    if (form->buffer)
        return "samplerBuffer";
    if (form->image == IMAGE_SLICE || form->image == IMAGE_FACE)
        return form->image == IMAGE_FACE ? "samplerCube" : "sampler3D";
    return form->image == IMAGE_LAYER || form->block_x > 1 || form->block_y > 1 ? "sampler2DArray"
                                                                                : "sampler2D";
}

static void write_packed(struct text *text, const struct source_input *input,
                         const struct input_form *form)
{
    const struct shape element = {1, 1, form->channels, (fragma_type)form->type};
    int unit_shift = 0;
    while (1 << unit_shift < shape_packing_unit(element))
        unit_shift++;
    const struct setting settings[] = {{"FG_SIZE", (int)fragma_type_size(element.type)},
                                       {"FG_UNIT_SHIFT", unit_shift},
                                       {"FG_NEAR", form->nearness}};
    write_settings(text, settings, COUNT_OF(settings));
    write_name(text, "FG_DECODE", "fg_decode_", fragma_type_name(element.type));
    write_name(text, "FG_LOAD", "fg_element_", input->tag);
    text_add(text, embedded_text("prelude_packed.glsl"));
}

static void write_input(struct text *text, const struct source *source, int index,
                        const struct input_form *form)
{
    static const char *const names[][2] = {
        {"FG_EXTENT", "fg_extent_"},   {"FG_WINDOW", "fg_window_"},
        {"FG_PITCH", "fg_pitch_"},     {"FG_SHIFT", "fg_shift_"},
        {"FG_LOAD", "fg_load_"},       {"FG_AT", "fg_at_"},
        {"FG_FETCH", "fg_fetch_"},     {"FG_MEASURE", "fg_measure_"},
        {"FG_BOUNDED", "fg_bounded_"}, {"FG_SAMPLE", "fg_sample_"},
        {"FG_GATHER", "fg_gather_"},   {"FG_TEXTURE", "fg_texture_"},
        {"FG_HELD", "fg_placement_"},  {"FG_HOLD", "fg_hold_"},
        {"FG_ALPHA", "fg_alpha_"},     {"FG_LOD", "fg_lod_"},
        {"FG_CELL", "fg_load_"},       {"FG_GRID", "fg_grid_"},
        {"FG_EXTENT3", "fg_extent3_"}, {"FG_TURN", "fg_turn_"},
        {"FG_OWN", "fg_placement_"},   {"FG_OF_WHOLE", "fg_of_whole_"}};
    const struct source_input *input = &source->inputs[index];
    const bool is_float = input->type == FRAGMA_F32;
    /* GLES has no border colour, and an integer texture would need one of its own kind. */
    const bool lacks_border =
        form->border == FRAGMA_BORDER_ZERO && (source->text->language.es || !is_float);
    const struct setting settings[] = {
        {"FG_DECLARED", input->use == INPUT_DIRECT},
        {"FG_SAMPLED", source->text->sampled[index]},
        {"FG_UNCHECKED", input->unchecked},
        {"FG_PART_REACH", input->is_part ? input->reach : -1},
        {"FG_BORDER", form->border},
        {"FG_WINDOWED", form->windowed},
        {"FG_FOLDED", form->folded},
        {"FG_PADDED", form->padded},
        {"FG_IMAGE", form->image},
        {"FG_VOLUME", form->volume},
        {"FG_CHANNELS", form->channels},
        {"FG_LEVELS", form->levels},
        {"FG_TOP", form->top_level},
        {"FG_BUFFER", form->buffer},
        {"FG_BLOCK_X", MAX(form->block_x, 1)},
        {"FG_BLOCK_Y", MAX(form->block_y, 1)},
        {"FG_LINEAR", is_float && (form->linear || form->filter_by_hand)},
        {"FG_BY_HAND", form->windowed || form->folded || form->volume || form->filter_by_hand ||
                           lacks_border || input->is_part},
    };
    write_settings(text, settings, COUNT_OF(settings));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        write_name(text, names[i][0], names[i][1], input->tag);
    write_name(text, "FG_INPUT", "", input->symbol);
    write_name(text, "FG_VALUE", type_prefix(input->type), "vec4");
    const char *stored = form->channels ? "u" : type_prefix(input->type);
    write_name(text, "FG_STORED", stored, "vec4");
    write_name(text, "FG_SAMPLER", stored, sampler_type(form));
    text_add(text, embedded_text(form->image ? "prelude_image.glsl" : "prelude_load.glsl"));
    if (form->image)
        return;
    if (form->channels)
        write_packed(text, input, form);
    text_add(text, embedded_text("prelude_input.glsl"));
    text_add(text, embedded_text("prelude_levels.glsl"));
}

/* Storing needs more than the version that a shader may have asked for. */
static void write_head(struct text *text, const struct source *source,
                       const struct variant *variant)
{
    struct language language = source->text->language;
    if (variant->style == STYLE_COMPUTE || (variant->style == STYLE_IN_PLACE && language.es))
        language.version = MAX(language.version, language.es ? 310 : 430);
    language_write_version(text, &language);
    if (variant->style == STYLE_IN_PLACE && !language.es && language.version < 430)
        text_add(text, "#extension GL_ARB_shader_storage_buffer_object : require\n"
                       "#extension GL_ARB_shading_language_420pack : require\n");
    text_format(text, "#define FG_COMPUTE %d\n", variant->style == STYLE_COMPUTE);
    text_add(text, source->text->prelude);
    text_format(text, "#define FG_ELEMENTS %d\n", variant->elements);
    if (variant->elements)
        text_format(text, "%s%s#line %d\n", embedded_text("prelude_decode.glsl"),
                    embedded_text("prelude_widened.glsl"), source->text->first_line);
}

char *assemble_fragment(const struct source *source, const struct variant *variant)
{
    const struct setting settings[] = {
        {"FG_IN_PLACE", variant->style == STYLE_IN_PLACE},
        {"FG_WORK_GROUPS", source->is_compute},
        {"FG_RUNS", variant->runs},
        {"FG_TARGET_WINDOWED", variant->target_windowed},
        {"FG_TARGET_VOLUME", variant->target_volume},
        {"FG_DRIVER_BOUNDS", variant->driver_bounds},
        {"FG_TARGET_FOLDED", variant->target_folded},
        {"FG_GUARD_LOOPS", variant->guard_loops},
        {"FG_GUARD_REACH", variant->guard_reach},
        {"FG_IS_PART", source->is_part},
        {"FG_SHADERTOY", source->is_shadertoy},
        {"FG_HAS_GATHER", source->text->language.has_gather},
    };
    struct text text = {0};
    const struct source_code *code = variant->runs ? &source->text->repeated : &source->text->once;
    write_head(&text, source, variant);
    text_add(&text, code->own);
    write_settings(&text, settings, COUNT_OF(settings));
    text_add(&text, embedded_text("prelude_store.glsl"));
    text_add(&text, embedded_text("prelude_target.glsl"));
    outputs_write(&text, source, variant->style, variant->outputs, variant->elements);
    for (int i = 0; i < source->input_count; i++)
        if (source->inputs[i].use != INPUT_UNUSED)
            write_input(&text, source, i, &variant->inputs[i]);
    text_add(&text, code->calls);
    text_add(&text, embedded_text("prelude_main.glsl"));
    return text_take(&text);
}

char *assemble_vertex(const struct source *source, const char *file)
{
    const char *body = embedded_text(file);
    if (!body)
        return NULL;
    struct text text = {0};
    language_write_version(&text, &source->text->language);
    text_add(&text, body);
    return text_take(&text);
}
