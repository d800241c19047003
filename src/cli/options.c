#include "cli/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool option_repeats(const struct option *option)
{
    return option->kind == KIND_TEXTS || option->kind == KIND_ASSIGNMENTS ||
           option->kind == KIND_PATHS;
}

bool option_overrides(const struct option *option, const char *later, const char *earlier)
{
    if (option->kind != KIND_ASSIGNMENTS)
        return !option_repeats(option) && option->kind != KIND_CHOICES &&
               strcmp(later, earlier) != 0;
    const char *equals = strchr(later, '='), *earlier_equals = strchr(earlier, '=');
    if (!equals)
        return strcmp(later, earlier_equals ? earlier_equals + 1 : earlier) != 0;
    return strncmp(later, earlier, (size_t)(equals - later) + 1) == 0 &&
           strcmp(later, earlier) != 0;
}

static fragma_status store_integer(const struct option *option, const char *word, int *field)
{
    int64_t value;
    TRY(parse_integer(word, (int64_t)option->low, (int64_t)option->high, &value));
    *field = (int)value;
    return FRAGMA_OK;
}

static fragma_status store_number(const struct option *option, const char *word, double *field)
{
    TRY(parse_number(word, field));
    if (option->kind == KIND_POSITIVE)
        return *field > 0 && isfinite(*field) ? FRAGMA_OK
                                              : FAIL_USAGE("%s is not a positive number", word);
    if (!(*field >= option->low && *field <= option->high))
        return FAIL_USAGE("%s is not from %g to %g", word, option->low, option->high);
    return FRAGMA_OK;
}

static fragma_status store_bytes(const struct option *option, const char *word, uint64_t *field)
{
    TRY(parse_bytes(word, field));
    if ((double)*field < option->low)
        return FAIL_USAGE("%s is too little: the least is %.0f", word, option->low);
    return FRAGMA_OK;
}

static fragma_status store_choices(const struct option *option, const char *word, int *field)
{
    do {
        const size_t length = strcspn(word, ",");
        char *name = format_text("%.*s", (int)length, word);
        int bits = 0;
        const fragma_status status = parse_choice(name, option->choices, &bits);
        free(name);
        TRY(status);
        *field |= bits;
        word += length;
    } while (*word++);
    return FRAGMA_OK;
}

fragma_status option_store(const struct option *option, const char *word, void *settings)
{
    void *field = (char *)settings + option->offset;
    if ((option->kind == KIND_PATH || option->kind == KIND_PATHS) && !*word)
        return FAIL_USAGE("the path is empty");
    switch (option->kind) {
    case KIND_FLAG:
        *(bool *)field = true;
        return FRAGMA_OK;
    case KIND_TEXT:
    case KIND_PATH:
        *(const char **)field = word;
        return FRAGMA_OK;
    case KIND_TEXTS:
    case KIND_ASSIGNMENTS:
    case KIND_PATHS:
        words_add(field, word);
        return FRAGMA_OK;
    case KIND_INTEGER:
        return store_integer(option, word, field);
    case KIND_NUMBER:
    case KIND_POSITIVE:
        return store_number(option, word, field);
    case KIND_BYTES:
        return store_bytes(option, word, field);
    case KIND_EXTENT:
    case KIND_PARTIAL_EXTENT:
        return parse_extent(word, option->kind == KIND_PARTIAL_EXTENT, field);
    case KIND_CHOICE:
        return parse_choice(word, option->choices, field);
    case KIND_CHOICES:
        return store_choices(option, word, field);
    case KIND_CUSTOM:
        break;
    }
    return option->parse(word, field);
}
