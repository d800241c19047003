/* The size of arrays and structs. Drivers keep each of their numbers apart while they compile. */
#include "base/grow.h"
#include "base/numbers.h"
#include "glsl/limits.h"
#include "glsl/macros.h"
#include "glsl/reading.h"

enum { LARGEST_MATRIX = 16 };

/* What a name stood for before a declaration hid it. */
struct hidden {
    struct word *word;
    bool has_value;
    int64_t value;
};

struct measurer {
    struct unit *unit;
    struct hidden *hidden;
    size_t count, capacity;
    int64_t numbers; /* In the variables so far that are larger than a matrix. */
};

static int64_t numbers_in(const struct word *type)
{
    if (!type->is_built_in_type)
        return type->numbers;
    const char *digits = strpbrk(type->text, "234");
    if (!digits || strstr(type->text, "sampler"))
        return 1;
    const int64_t first = digits[0] - '0';
    return !strstr(type->text, "mat") ? first : first * (digits[1] ? digits[2] - '0' : first);
}

/* A constant's value. With casts or max(), no more than that; and 0 where nothing can be told. */
static int64_t estimate(struct span span)
{
    int64_t value = 0;
    if (evaluate_integer(span, true, &value))
        return value;
    double largest = 0;
    for (size_t at = 0; at < span.count; at++) {
        const struct word *word = span.items[at].word;
        if (word->kind == WORD_NUMBER)
            largest = MAX(largest, strtod(word->text, NULL));
        else if (word->has_value)
            largest = MAX(largest, (double)word->value);
        else if (!list_has("int uint max ( ) , +", word->text))
            return 0;
    }
    return (int64_t)MIN(largest, INT32_MAX);
}

/* Multiplies `numbers` by the sizes in the square brackets at `*at`, and moves past them. */
static int64_t apply_sizes(struct span all, size_t *at, int64_t numbers)
{
    for (; span_is(all, *at, "["); *at = span_closing(all, *at) + 1) {
        const int64_t size = estimate(span_part(all, *at + 1, span_closing(all, *at)));
        numbers = MIN(numbers * CLAMP(size, 1, INT32_MAX), INT32_MAX);
    }
    return numbers;
}

static void declare_name(struct measurer *measurer, struct word *name, int64_t value)
{
    if (!value && !name->has_value)
        return;
    if (RESERVE(measurer->hidden, measurer->capacity, measurer->count + 1)) {
        unit_fail_memory(measurer->unit);
        return;
    }
    measurer->hidden[measurer->count++] = (struct hidden){name, name->has_value, name->value};
    name->has_value = value != 0;
    name->value = value;
}

/* Takes the names that follow a type of `each` numbers, from `*at` on. Returns their numbers. */
static int64_t measure_names(struct measurer *measurer, struct span all, size_t *at, int64_t each,
                             bool constant)
{
    int64_t total = 0;
    each = apply_sizes(all, at, each);
    while (span_is_name(all, *at) && !all.items[*at].word->is_type && !span_is(all, *at + 1, "(") &&
           !list_has("const in out inout precise", span_text(all, *at))) {
        const struct token name = all.items[(*at)++];
        const int64_t numbers = apply_sizes(all, at, each);
        measurer->numbers += numbers > LARGEST_MATRIX ? numbers : 0;
        if (measurer->numbers > MAX_NUMBERS)
            unit_fail(measurer->unit, name,
                      "with %s the shader's arrays and structs pass the limit of %d numbers; give "
                      "large tables as inputs",
                      name.word->text, MAX_NUMBERS);
        total += numbers;
        const size_t value = *at + 1;
        while (*at < all.count && !strchr(",;)", span_text(all, *at)[0]))
            *at = span_closing(all, *at) + 1;
        declare_name(measurer, name.word, constant ? estimate(span_part(all, value, *at)) : 0);
        if (!span_is(all, *at, ","))
            break;
        ++*at;
    }
    return total;
}

/* The numbers in all that a scope declares. */
static int64_t measure_scope(struct measurer *measurer, struct span all)
{
    const size_t outer = measurer->count;
    int64_t total = 0;
    for (size_t at = 0; at < all.count && !measurer->unit->status;) {
        const size_t start = at++;
        struct word *word = all.items[start].word;
        if (word->is_type) {
            const bool constant = span_is(all, start - 1, "const") && numbers_in(word) == 1;
            total += measure_names(measurer, all, &at, numbers_in(word), constant);
        } else if (word->text[0] == '{') {
            at = span_closing(all, start) + 1;
            int64_t inner = measure_scope(measurer, span_part(all, start + 1, at - 1));
            inner = MIN(inner, INT32_MAX);
            if (span_is(all, start - 2, "struct"))
                all.items[start - 1].word->numbers = inner;
            if (span_is(all, start - 2, "struct") || span_is(all, start - 1, "struct"))
                total += measure_names(measurer, all, &at, inner, false);
        }
    }
    while (measurer->count > outer) {
        const struct hidden hidden = measurer->hidden[--measurer->count];
        hidden.word->has_value = hidden.has_value;
        hidden.word->value = hidden.value;
    }
    return total;
}

void limit_variables(struct reading *reading)
{
    struct measurer measurer = {.unit = reading->unit};
    (void)measure_scope(&measurer, span_of(&reading->tokens));
    free(measurer.hidden);
}
