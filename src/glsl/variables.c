/* The lists of a source's inputs, outputs and uniforms. */
#include "base/numbers.h"
#include "glsl/names.h"
#include "glsl/reading.h"

#include <stdlib.h>

const char *type_prefix(fragma_type type)
{
    if (type == FRAGMA_F32)
        return "";
    return type == FRAGMA_I32 ? "i" : "u";
}

int find_input(const struct source *source, const char *name)
{
    for (int i = 0; i < source->input_count; i++)
        if (strcmp(source->inputs[i].name, name) == 0)
            return i;
    return -1;
}

void fail_unknown_input(struct reading *reading, struct token place, const char *user,
                        const char *name)
{
    const struct source *source = reading->source;
    const char *nearest = NULL;
    for (int i = 0; i < source->input_count; i++) {
        const char *candidate = source->inputs[i].name;
        if (!nearest || string_distance(candidate, name) < string_distance(nearest, name))
            nearest = candidate;
    }
    if (nearest && string_is_near(nearest, name))
        unit_fail(reading->unit, place, "%s: '%s' is no input; did you mean '%s'?", user, name,
                  nearest);
    else
        unit_fail(reading->unit, place, "%s: '%s' is no input; declare it as uniform sampler2D %s;",
                  user, name, name);
}

char *copy_name(struct unit *unit, const char *name)
{
    char *copy = unit->status ? NULL : string_copy(name);
    if (!copy)
        unit_fail_memory(unit);
    return copy;
}

void add_input(struct reading *reading, struct token name, fragma_type type)
{
    struct source *source = reading->source;
    if (find_input(source, name.word->text) >= 0)
        unit_fail(reading->unit, name, "input %s is declared twice", name.word->text);
    if (source->input_count == MAX_INPUTS)
        unit_fail(reading->unit, name, "a shader has at most %d inputs", MAX_INPUTS);
    if (reading->unit->status)
        return;
    const char *tag = name_tag(reading->unit, name.word->text, (size_t)source->input_count);
    if (strstr(name.word->text, "__"))
        name.word->rename = word_format(reading->unit, "fg_input_%s", tag);
    source->inputs[source->input_count++] =
        (struct source_input){.name = copy_name(reading->unit, name.word->text),
                              .tag = copy_name(reading->unit, tag),
                              .symbol = copy_name(reading->unit, word_spelling(name.word)),
                              .type = type,
                              .reach = -1};
}

/* Clears one location's variable before the shader runs, and stores it after. A `location` of -1
 * stores nothing. */
static void connect_location(struct reading *reading, const struct source_output *output,
                             int location, const char *variable)
{
    static const char *const swizzles[] = {"x", "xy", "xyz", "xyzw"};
    static const char *const padding[] = {", 0, 0, 1", ", 0, 1", ", 1", ""};
    const char *prefix = type_prefix(output->type);
    text_format(&reading->starts, "%s = %svec4(0).%s;\n", variable, prefix,
                swizzles[output->channels - 1]);
    if (location < 0)
        return;
    const bool discards = word_of(reading->unit, "discard")->uses && !reading->desc->testing;
    text_format(&reading->stores, "fg_location_%d = ", location);
    if (discards)
        text_format(&reading->stores, "fg_discarded ? %svec4(0) : ", prefix);
    text_format(&reading->stores, "%svec4(%s%s);\n", prefix, variable,
                padding[output->channels - 1]);
}

static void list_output(struct reading *reading, struct token name, struct source_output *output)
{
    struct source *source = reading->source;
    for (int i = 0; i < source->output_count; i++)
        output->location += source->outputs[i].elements;
    if (output->location + output->elements > MAX_OUTPUTS)
        unit_fail(reading->unit, name, "a shader has at most %d outputs", MAX_OUTPUTS);
    output->name = copy_name(reading->unit, name.word->text);
    if (output->name)
        source->outputs[source->output_count++] = *output;
}

/* `output.elements` is 0 for what is no array. */
void add_output(struct reading *reading, struct token name, const char *variable,
                struct source_output output)
{
    struct unit *unit = reading->unit;
    const bool is_array = output.elements > 0;
    /* Tests have one output, their report. Those of the code under test are only variables. */
    const bool stored = !reading->desc->testing || !reading->source->output_count;
    output.elements = MAX(output.elements, 1);
    if (stored)
        list_output(reading, name, &output);
    for (int i = 0; i < output.elements; i++)
        connect_location(reading, &output, stored ? output.location + i : -1,
                         is_array ? word_format(unit, "%s[%d]", variable, i)->text : variable);
}

void add_uniform(struct reading *reading, const char *name, int elements)
{
    struct source *source = reading->source;
    struct source_uniform *uniforms =
        realloc(source->uniforms, ((size_t)source->uniform_count + 1) * sizeof *uniforms);
    if (!uniforms) {
        unit_fail_memory(reading->unit);
        return;
    }
    source->uniforms = uniforms;
    uniforms[source->uniform_count] =
        (struct source_uniform){copy_name(reading->unit, name), elements};
    source->uniform_count += uniforms[source->uniform_count].name != NULL;
}
