/* The values of uniforms' initializers, which GLES does not take. Literals, integer constants,
 * signs and constructors are worked out as GLSL does, and all else is refused. */
#include "base/numbers.h"
#include "glsl/literal.h"
#include "glsl/reading.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_VALUES = 1024, MAX_NESTING = 16 };

enum kind { KIND_FLOAT, KIND_INT, KIND_UINT, KIND_BOOL };

struct numbers {
    double items[MAX_VALUES];
    enum kind kinds[MAX_VALUES];
    int count;
    bool failed;
};

/* A scalar has one column and one row. */
struct size {
    int columns, rows;
};

static void add_number(struct numbers *numbers, enum kind kind, double value)
{
    numbers->failed |= numbers->count == MAX_VALUES;
    if (numbers->failed)
        return;
    numbers->kinds[numbers->count] = kind;
    numbers->items[numbers->count++] = value;
}

/* Integers keep their low 32 bits. */
static double wrap(enum kind kind, int64_t value)
{
    const uint32_t bits = (uint32_t)value;
    return kind == KIND_INT && bits > INT32_MAX ? (double)bits - 0x1p32 : (double)bits;
}

/* Fails where GLSL leaves the result undefined. */
static void convert(struct numbers *numbers, int index, enum kind kind)
{
    double *value = &numbers->items[index];
    const double lowest = kind == KIND_INT ? INT32_MIN : 0;
    const bool fits = kind == KIND_FLOAT
                          ? fabs(*value) < (double)FLT_MAX + 0x1p103
                          : numbers->kinds[index] != KIND_FLOAT ||
                                (trunc(*value) >= lowest && trunc(*value) < lowest + 0x1p32);
    if (kind == KIND_BOOL)
        *value = *value != 0;
    else if (!fits)
        numbers->failed = true;
    else
        *value = kind == KIND_FLOAT ? (double)(float)*value : wrap(kind, (int64_t)*value);
    numbers->kinds[index] = kind;
}

static void read_word(struct numbers *numbers, const struct word *word)
{
    const char *text = word->text;
    if (word->kind == WORD_NUMBER && strpbrk(text, ".eE") && !strpbrk(text, "xX")) {
        add_number(numbers, KIND_FLOAT, literal_read_decimal(text, NULL));
        convert(numbers, MAX(numbers->count - 1, 0), KIND_FLOAT);
    } else if (word->kind == WORD_NUMBER) {
        char *end;
        const unsigned long long value = strtoull(text, &end, 0);
        const enum kind kind = *end ? KIND_UINT : KIND_INT;
        numbers->failed |= value > UINT32_MAX || (*end && !list_has("u U", end));
        add_number(numbers, kind, wrap(kind, (int64_t)(value & UINT32_MAX)));
    } else if (word->has_value) {
        const enum kind kind = word->is_unsigned ? KIND_UINT : KIND_INT;
        add_number(numbers, kind, wrap(kind, word->value));
    } else {
        numbers->failed |= !list_has("true false", text);
        add_number(numbers, KIND_BOOL, text[0] == 't');
    }
}

static enum kind kind_of(const char *type)
{
    const char *const letters = "fiub", *letter = strchr(letters, *type);
    return letter ? (enum kind)(letter - letters) : KIND_FLOAT;
}

/* One value fills a vector, or a matrix's diagonal. A matrix fills the corner of an identity. Any
 * other values are taken in order. */
static struct size construct(struct numbers *numbers, int start, const char *type, struct size last)
{
    const char *digit = strpbrk(type, "234");
    const bool is_matrix = strstr(type, "mat") != NULL;
    const struct size size = {digit && is_matrix ? *digit - '0' : 1,
                              digit ? type[strlen(type) - 1] - '0' : 1};
    const int count = numbers->count - start;
    const bool resizes = is_matrix && last.columns > 1;
    double given[16] = {0};
    numbers->failed |= count > 1 && count < size.columns * size.rows && !resizes;
    for (int i = 0; i < MIN(count, 16); i++) {
        convert(numbers, start + i, kind_of(type));
        given[i] = numbers->items[start + i];
    }
    numbers->count = start;
    for (int i = 0; i < size.columns * size.rows; i++) {
        const int column = i / size.rows, row = i % size.rows;
        double value = given[count == 1 ? 0 : i];
        if (resizes)
            value = column < last.columns && row < last.rows ? given[column * last.rows + row]
                                                             : column == row;
        add_number(numbers, kind_of(type), is_matrix && count == 1 && column != row ? 0 : value);
    }
    return size;
}

static struct size read_numbers(struct numbers *numbers, struct span value, int depth);

/* Of `type(...)`, `type[](...)`, `(...)` or `{...}`. */
static struct size read_list(struct numbers *numbers, struct span value, size_t open, int depth)
{
    const struct word *type = value.items[0].word;
    const struct span list = span_part(value, open + 1, value.count - 1);
    const int start = numbers->count;
    struct size last = {1, 1};
    for (size_t at = 0; at < list.count; at = span_find(list, at, ",") + 1) {
        numbers->failed |= at && span_is(value, 0, "(");
        last = read_numbers(numbers, span_part(list, at, span_find(list, at, ",")), depth + 1);
    }
    numbers->failed |= numbers->count == start;
    if (numbers->failed || !type->is_built_in_type)
        return last;
    if (open == 1)
        return construct(numbers, start, type->text, last);
    for (int i = start; i < numbers->count; i++)
        convert(numbers, i, kind_of(type->text));
    return last;
}

static struct size read_numbers(struct numbers *numbers, struct span value, int depth)
{
    const int start = numbers->count;
    const bool negative = span_is(value, 0, "-");
    value = span_from(value, negative || span_is(value, 0, "+"));
    const size_t open = span_is(value, 0, "{") ? 0 : span_find(value, 0, "(");
    struct size size = {1, 1};
    if (value.count == 1)
        read_word(numbers, value.items[0].word);
    else if (value.count && (!open || value.items[0].word->is_type) &&
             span_closing(value, open) == value.count - 1 && depth < MAX_NESTING)
        size = read_list(numbers, value, open, depth);
    else
        numbers->failed = true;
    for (int i = start; negative && i < numbers->count; i++) {
        const enum kind kind = numbers->kinds[i];
        numbers->failed |= kind == KIND_BOOL;
        numbers->items[i] =
            kind == KIND_FLOAT ? -numbers->items[i] : wrap(kind, -(int64_t)numbers->items[i]);
    }
    return size;
}

void add_default(struct reading *reading, const struct word *type, struct token name,
                 struct span value)
{
    struct source *source = reading->source;
    struct numbers numbers = {.count = 0};
    read_numbers(&numbers, value, 0);
    for (int i = 0; type->is_built_in_type && i < numbers.count; i++)
        convert(&numbers, i, kind_of(type->text));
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
