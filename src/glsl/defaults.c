/* The values of uniforms' initializers, which GLES does not take. */
#include "glsl/reading.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_VALUES = 1024, MAX_NESTING = 16 };

struct numbers {
    double items[MAX_VALUES];
    int count;
    bool failed;
};

static void add_number(struct numbers *numbers, double value)
{
    numbers->failed |= numbers->count == MAX_VALUES;
    if (!numbers->failed)
        numbers->items[numbers->count++] = value;
}

/* strtod() would follow the host's locale. */
static double read_literal(const char *text)
{
    if (!strpbrk(text, ".eE") || strpbrk(text, "xX"))
        return (double)strtoull(text, NULL, 0);
    double digits = 0, exponent = 0;
    bool fraction = false;
    for (; *text == '.' || (*text >= '0' && *text <= '9'); text++) {
        if (*text == '.') {
            fraction = true;
        } else {
            digits = digits * 10 + (*text - '0');
            exponent -= fraction;
        }
    }
    if (*text == 'e' || *text == 'E')
        exponent += (double)strtol(text + 1, NULL, 10);
    return digits * pow(10, exponent);
}

/* vec3(x) repeats its one value, and mat3(x) puts it on the diagonal. */
static void spread(struct numbers *numbers, const char *type)
{
    const char *digit = strpbrk(type, "234");
    if (!digit)
        return;
    const bool matrix = strstr(type, "mat") != NULL;
    const int columns = matrix ? *digit - '0' : 1, rows = type[strlen(type) - 1] - '0';
    const double value = numbers->items[--numbers->count];
    for (int i = 0; i < columns * rows; i++)
        add_number(numbers, !matrix || i / rows == i % rows ? value : 0);
}

static void read_numbers(struct numbers *numbers, struct span value, int depth)
{
    const int start = numbers->count;
    const bool negative = span_is(value, 0, "-");
    value = span_from(value, negative || span_is(value, 0, "+"));
    const size_t open = span_find(value, 0, "(");
    const struct word *first = value.count ? value.items[0].word : NULL;
    if (value.count == 1 && first->kind == WORD_NUMBER) {
        add_number(numbers, read_literal(first->text));
    } else if (value.count == 1 && (first->has_value || list_has("true false", first->text))) {
        add_number(numbers, first->has_value ? (double)first->value : first->text[0] == 't');
    } else if (first && (!open || first->is_type) && span_closing(value, open) == value.count - 1 &&
               depth < MAX_NESTING) {
        const struct span list = span_part(value, open + 1, value.count - 1);
        for (size_t at = 0; at < list.count; at = span_find(list, at, ",") + 1)
            read_numbers(numbers, span_part(list, at, span_find(list, at, ",")), depth + 1);
        if (open == 1 && numbers->count == start + 1)
            spread(numbers, first->text);
    } else {
        numbers->failed = true;
    }
    for (int i = start; negative && i < numbers->count; i++)
        numbers->items[i] = -numbers->items[i];
}

void add_default(struct reading *reading, struct token name, struct span value)
{
    struct source *source = reading->source;
    struct numbers numbers = {.count = 0};
    read_numbers(&numbers, value, 0);
    if (numbers.failed || !numbers.count) {
        unit_fail(reading->unit, name,
                  "on GLES, the initializer of uniform %s must be plain numbers", name.word->text);
        return;
    }
    struct source_default *defaults =
        realloc(source->defaults, ((size_t)source->default_count + 1) * sizeof *defaults);
    if (!defaults) {
        unit_fail_memory(reading->unit);
        return;
    }
    source->defaults = defaults;
    const size_t size = (size_t)numbers.count * sizeof(double);
    struct source_default *added = &defaults[source->default_count++];
    *added = (struct source_default){string_copy(name.word->text), malloc(size), numbers.count};
    if (added->name && added->values)
        memcpy(added->values, numbers.items, size);
    else
        unit_fail_memory(reading->unit);
}
