/* FG_PART: a shader that computes one part of a larger whole. See shaders/prelude_part.glsl. */
#include "glsl/reading.h"

static void make_part(struct reading *reading, struct source_input *input)
{
    struct unit *unit = reading->unit;
    if (input->reach < 0)
        unit_fail(unit, (struct token){0}, "to be given in parts, %s needs a reach", input->name);
    if (input->use == INPUT_DIRECT)
        unit_fail(unit, (struct token){0},
                  "%s is needed whole. To give it in parts, use it only in fg_at, texelFetch or "
                  "texture, never as an argument of another function",
                  input->name);
    input->is_part = true;
    word_format(unit, "fg_extent_%s", input->tag)->rename = word_of(unit, "fg_size()");
    word_format(unit, "fg_extent3_%s", input->tag)->rename = word_of(unit, "fg_size3()");
}

void adapt_to_part(struct reading *reading, struct span names, bool wraps)
{
    struct source *source = reading->source;
    source->is_part = true;
    reading->part_wraps = wraps;
    add_uniform(reading, "fg_part", 0);
    if (source->has_derivatives)
        unit_fail(reading->unit, (struct token){0},
                  "a shader with derivatives cannot run in parts");
    for (size_t i = 0; i < names.count && !reading->unit->status; i++) {
        const int index = find_input(source, span_text(names, i));
        if (index < 0)
            fail_unknown_input(reading, (struct token){0}, "FG_PART", span_text(names, i));
        else
            make_part(reading, &source->inputs[index]);
    }
    /* The others are read at the whole's positions, which may lie anywhere. */
    for (int i = 0; i < source->input_count; i++)
        if (!source->inputs[i].is_part)
            source->inputs[i].reach = -1;
}
