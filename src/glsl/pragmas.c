/* #pragma fragma VERB(input, value). */
#include "base/numbers.h"
#include "glsl/macros.h"
#include "glsl/reading.h"

#include <stdlib.h>

enum { MAX_REACH = 1 << 28 };

static const char *one_of(struct unit *unit, struct token place, const char *what,
                          const char *choices, const char *given)
{
    if (!list_has(choices, given))
        unit_fail(unit, place, "unknown %s '%s'; did you mean '%s'? The choices are: %s", what,
                  given, list_nearest(unit, choices, given), choices);
    return given;
}

static const char *read_value(struct unit *unit, struct token place, const char *verb,
                              struct span value)
{
    const char *spelling = span_spelling(unit, value);
    if (strcmp(verb, "border") == 0)
        return one_of(unit, place, "border", "clamp wrap mirror zero none", spelling);
    if (strcmp(verb, "filter") == 0)
        return one_of(unit, place, "filter", "nearest linear", spelling);
    int64_t reach = 0;
    if (!evaluate_integer(value, true, &reach) || reach < 0 || reach > MAX_REACH)
        unit_fail(unit, place, "a reach is a whole number or macro from 0 to %d, not '%s'",
                  MAX_REACH, spelling);
    return word_format(unit, "%d", (int)CLAMP(reach, 0, MAX_REACH))->text;
}

void read_pragma(struct reading *reading, struct token place, struct span line)
{
    struct unit *unit = reading->unit;
    const char *verb = one_of(unit, place, "pragma", "border reach filter", span_text(line, 0));
    const size_t close = span_closing(line, 1);
    if (!span_is(line, 1, "(") || !span_is_name(line, 2) || !span_is(line, 3, ",") ||
        close + 1 + span_is(line, close + 1, ";") != line.count)
        unit_fail(unit, place, "write this as #pragma fragma %s(INPUT, VALUE)", verb);
    const struct pragma pragma = {place, verb, span_text(line, 2),
                                  read_value(unit, place, verb, span_part(line, 4, close))};
    for (int i = 0; i < reading->pragma_count; i++) {
        const struct pragma *old = &reading->pragmas[i];
        if (strcmp(old->verb, verb) != 0 || strcmp(old->input, pragma.input) != 0)
            continue;
        if (strcmp(old->value, pragma.value) != 0)
            unit_fail(unit, place, "the %s of %s is already %s, from %s:%d", verb, old->input,
                      old->value, unit->files[old->place.file].name, old->place.line);
        return;
    }
    if (reading->pragma_count == MAX_PRAGMAS)
        unit_fail(unit, place, "there are more than %d pragmas", MAX_PRAGMAS);
    else
        reading->pragmas[reading->pragma_count++] = pragma;
}

static void apply_border(struct source_input *input, const char *value)
{
    static const char *const names[] = {[FRAGMA_BORDER_DEFAULT] = "none",
                                        [FRAGMA_BORDER_CLAMP] = "clamp",
                                        [FRAGMA_BORDER_WRAP] = "wrap",
                                        [FRAGMA_BORDER_MIRROR] = "mirror",
                                        [FRAGMA_BORDER_ZERO] = "zero"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(names[i], value) == 0)
            input->border = (fragma_border)i;
    input->unchecked = input->border == FRAGMA_BORDER_DEFAULT;
}

/* A macro's value, which the caller frees. Empty where it is not defined. */
static struct tokens value_of(struct reading *reading, const char *macro)
{
    const struct token name = {.word = word_of(reading->unit, macro)};
    struct tokens value = {0};
    if (name.word->macro)
        macros_expand((struct expansion){.unit = reading->unit, .target = reading->target},
                      (struct span){&name, 1}, &value);
    return value;
}

static void apply_macros(struct reading *reading)
{
    struct source *source = reading->source;
    struct tokens reach = value_of(reading, "FG_REACH"), name = value_of(reading, "FG_OUTPUT");
    for (int i = 0; reach.count && i < source->input_count; i++)
        source->inputs[i].reach = (int)strtol(
            read_value(reading->unit, (struct token){0}, "reach", span_of(&reach)), NULL, 10);
    if (name.count) {
        free(source->outputs[0].name);
        source->outputs[0].name = string_copy(span_spelling(reading->unit, span_of(&name)));
        if (!source->outputs[0].name)
            unit_fail_memory(reading->unit);
    }
    free(reach.items);
    free(name.items);
}

void apply_pragmas(struct reading *reading)
{
    apply_macros(reading);
    for (int i = 0; i < reading->pragma_count; i++) {
        const struct pragma *pragma = &reading->pragmas[i];
        const int index = find_input(reading->source, pragma->input);
        if (index < 0) {
            fail_unknown_input(reading, pragma->place, pragma->verb, pragma->input);
            return;
        }
        struct source_input *input = &reading->source->inputs[index];
        if (strcmp(pragma->verb, "border") == 0)
            apply_border(input, pragma->value);
        else if (strcmp(pragma->verb, "reach") == 0)
            input->reach = (int)strtol(pragma->value, NULL, 10);
        else
            input->linear = strcmp(pragma->value, "linear") == 0;
        if (input->linear && input->type != FRAGMA_F32)
            unit_fail(reading->unit, pragma->place, "%s holds integers, which cannot be filtered",
                      input->name);
    }
}
