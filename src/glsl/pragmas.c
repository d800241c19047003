/* #pragma fragma VERB(input, value). */
#include "base/numbers.h"
#include "glsl/files.h"
#include "glsl/literal.h"
#include "glsl/macros.h"
#include "glsl/reading.h"

#include <stdlib.h>

enum { MAX_REACH = 1 << 28, MAX_TEST_SIDE = 4096, MAX_TEST_STORAGE = 1 << 24 };

static const char *one_of(struct unit *unit, struct token place, const char *what,
                          const char *choices, const char *given)
{
    if (list_has(choices, given))
        return given;
    const char *nearest = list_nearest(unit, choices, given);
    if (nearest)
        unit_fail(unit, place, "unknown %s '%s'; did you mean '%s'? The choices are: %s", what,
                  given, nearest, choices);
    else
        unit_fail(unit, place, "unknown %s '%s'; the choices are: %s", what, given, choices);
    return given;
}

static const char *read_path(struct unit *unit, struct token place, const char *spelling)
{
    const size_t length = strlen(spelling);
    if (length < 3 || spelling[0] != '"' || strchr(spelling + 1, '"') != spelling + length - 1) {
        unit_fail(unit, place,
                  "a file is written in double quotes, as in test_input(INPUT, \"FILE\")");
        return "";
    }
    return path_beside(unit, unit->files[place.file].name,
                       word_of_bytes(unit, spelling + 1, length - 2)->text);
}

static const char *read_value(struct unit *unit, struct token place, const char *verb,
                              struct span value)
{
    const char *spelling = span_spelling(unit, value);
    if (strcmp(verb, "border") == 0)
        return one_of(unit, place, "border", "clamp wrap mirror zero none", spelling);
    if (strcmp(verb, "filter") == 0)
        return one_of(unit, place, "filter", "nearest linear", spelling);
    if (strcmp(verb, "mipmaps") == 0)
        return one_of(unit, place, "choice of mipmaps", "on build off", spelling);
    if (strcmp(verb, "test_input") == 0)
        return read_path(unit, place, spelling);
    int64_t reach = 0;
    if (!evaluate_integer(value, true, &reach) || reach < 0 || reach > MAX_REACH)
        unit_fail(unit, place, "a reach is a whole number or macro from 0 to %d, not '%s'",
                  MAX_REACH, spelling);
    return word_format(unit, "%d", (int)CLAMP(reach, 0, MAX_REACH))->text;
}

static void read_test_size(struct reading *reading, struct token place, struct span sides)
{
    const size_t comma = span_find(sides, 0, ",");
    int64_t width = 0, height = 0;
    if (!evaluate_integer(span_part(sides, 0, comma), true, &width) ||
        !evaluate_integer(span_from(sides, comma + 1), true, &height) || MIN(width, height) < 1 ||
        MAX(width, height) > MAX_TEST_SIDE) {
        unit_fail(reading->unit, place,
                  "write this as #pragma fragma test_size(WIDTH, HEIGHT), each from 1 to %d",
                  MAX_TEST_SIDE);
    } else if (reading->test_width &&
               (reading->test_width != width || reading->test_height != height)) {
        unit_fail(reading->unit, place, "the size of the tests is already %dx%d",
                  reading->test_width, reading->test_height);
    } else {
        reading->test_width = (int)width;
        reading->test_height = (int)height;
    }
}

/* The sides of a compute shader's image, or the length of a block's array. */
static void read_storage_size(struct unit *unit, struct span sides, struct pragma *pragma)
{
    int64_t area = 1;
    for (int i = 0; i < 3; i++) {
        int64_t side = 1;
        const size_t comma = span_find(sides, 0, ",");
        if ((sides.count || !i) && !evaluate_integer(span_part(sides, 0, comma), true, &side))
            side = 0;
        pragma->size[i] = (int)CLAMP(side, 0, MAX_TEST_STORAGE + 1);
        area = MIN(area * pragma->size[i], MAX_TEST_STORAGE + 1);
        sides = span_from(sides, comma + 1);
    }
    if (!area || area > MAX_TEST_STORAGE || sides.count)
        unit_fail(unit, pragma->place, "%s needs one to three sides, and 1 to %d elements in all",
                  pragma->input, MAX_TEST_STORAGE);
    pragma->value =
        word_format(unit, "%dx%dx%d", pragma->size[0], pragma->size[1], pragma->size[2])->text;
}

static void read_output(struct unit *unit, struct span rest, struct pragma *pragma)
{
    const size_t comma = span_find(rest, 0, ",");
    const char *end = "";
    pragma->value = read_path(unit, pragma->place, span_spelling(unit, span_part(rest, 0, comma)));
    if (comma < rest.count)
        pragma->tolerance =
            literal_read_decimal(span_spelling(unit, span_from(rest, comma + 1)), &end);
    if (*end)
        unit_fail(unit, pragma->place, "the tolerance of test_output is a number of 0 or more");
}

void read_pragma(struct reading *reading, struct token place, struct span line)
{
    struct unit *unit = reading->unit;
    const char *verb =
        one_of(unit, place, "pragma",
               "border reach filter mipmaps test_input test_output test_size", span_text(line, 0));
    const size_t close = span_closing(line, 1);
    if (list_has("test_input test_output test_size", verb) && !reading->desc->testing)
        unit_fail(unit, place, "%s belongs in a *.test.glsl file, for `fragma test`", verb);
    const bool is_output = strcmp(verb, "test_output") == 0;
    const bool is_size = strcmp(verb, "test_size") == 0;
    if (is_size && !span_is_name(line, 2)) {
        read_test_size(reading, place, span_part(line, 2, close));
        return;
    }
    if (!span_is(line, 1, "(") || !span_is_name(line, 2) || !span_is(line, 3, ",") ||
        close + 1 + span_is(line, close + 1, ";") != line.count)
        unit_fail(unit, place, "write this as #pragma fragma %s(INPUT, VALUE)", verb);
    struct pragma pragma = {place, verb, span_text(line, 2)};
    if (is_size)
        read_storage_size(unit, span_part(line, 4, close), &pragma);
    else if (is_output)
        read_output(unit, span_part(line, 4, close), &pragma);
    else
        pragma.value = read_value(unit, place, verb, span_part(line, 4, close));
    for (int i = 0; i < reading->pragma_count && !is_output; i++) {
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

static fragma_mipmaps mipmaps_named(const char *value)
{
    return strcmp(value, "on") == 0      ? FRAGMA_MIPMAPS_ON
           : strcmp(value, "build") == 0 ? FRAGMA_MIPMAPS_BUILD
                                         : FRAGMA_MIPMAPS_OFF;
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
    if (name.count && !source->tests) {
        free(source->outputs[0].name);
        source->outputs[0].name =
            copy_name(reading->unit, span_spelling(reading->unit, span_of(&name)));
    }
    free(reach.items);
    free(name.items);
}

static void apply_part(struct reading *reading)
{
    struct tokens names = value_of(reading, "FG_PART");
    if (word_of(reading->unit, "FG_PART")->macro)
        adapt_to_part(reading, span_of(&names), word_of(reading->unit, "FG_PART_WRAPS")->macro);
    free(names.items);
}

void apply_pragmas(struct reading *reading)
{
    apply_macros(reading);
    for (int i = 0; i < reading->pragma_count; i++) {
        const struct pragma *pragma = &reading->pragmas[i];
        if (pragma->is_applied)
            continue;
        if (list_has("test_size test_output", pragma->verb))
            unit_fail(reading->unit, pragma->place,
                      "%s: '%s' is no buffer or image of a compute shader", pragma->verb,
                      pragma->input);
        const int index = find_input(reading->source, pragma->input);
        if (index < 0 || reading->unit->status) {
            fail_unknown_input(reading, pragma->place, pragma->verb, pragma->input);
            return;
        }
        struct source_input *input = &reading->source->inputs[index];
        if (strcmp(pragma->verb, "border") == 0)
            apply_border(input, pragma->value);
        else if (strcmp(pragma->verb, "reach") == 0)
            input->reach = (int)strtol(pragma->value, NULL, 10);
        else if (strcmp(pragma->verb, "filter") == 0)
            input->linear = strcmp(pragma->value, "linear") == 0;
        else if (strcmp(pragma->verb, "mipmaps") == 0)
            input->mipmaps = mipmaps_named(pragma->value);
        else
            input->test_file = copy_name(reading->unit, pragma->value);
        if (input->linear && input->type != FRAGMA_F32)
            unit_fail(reading->unit, pragma->place, "%s holds integers, which cannot be filtered",
                      input->name);
    }
    apply_part(reading);
}
