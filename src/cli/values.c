#include "cli/values.h"

#include "os/strings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

fragma_status parse_integer(const char *word, int64_t low, int64_t high, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(word, &end, 10);
    if (end == word || *end)
        return FAIL_USAGE("'%s' is not a whole number", word);
    if (errno || *value < low || *value > high)
        return FAIL_USAGE("%s is not from %" PRId64 " to %" PRId64, word, low, high);
    return FRAGMA_OK;
}

fragma_status parse_number(const char *word, double *value)
{
    char *end;
    *value = strtod(word, &end);
    return end == word || *end ? FAIL_USAGE("'%s' is not a number", word) : FRAGMA_OK;
}

fragma_status parse_bytes(const char *word, uint64_t *bytes)
{
    static const char prefixes[] = "KMGT";
    char *unit;
    double count = strtod(word, &unit);
    const bool has_digits = unit != word;
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix) {
        count = ldexp(count, 10 * (int)(prefix - prefixes + 1));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    if (!has_digits || (*unit && strcasecmp(unit, "B") != 0) || !(count >= 0 && count < 0x1p63))
        return FAIL_USAGE("'%s' is not an amount such as 500000, 256M or 2G", word);
    *bytes = (uint64_t)count;
    return FRAGMA_OK;
}

/* Gives -1 where there are no digits. */
static long long read_side(const char **cursor)
{
    if (!isdigit((unsigned char)**cursor))
        return -1;
    char *end;
    const long long side = strtoll(*cursor, &end, 10);
    *cursor = end;
    return side;
}

fragma_status parse_extent(const char *word, bool partial, struct extent *extent)
{
    const char *cursor = word;
    const long long width = read_side(&cursor);
    const bool has_cross = *cursor == 'x' || *cursor == 'X';
    cursor += has_cross;
    const long long height = read_side(&cursor);
    const int missing = (width < 0) + (height < 0);
    if (!has_cross || *cursor || missing > (partial ? 1 : 0))
        return FAIL_USAGE("'%s' is not a size such as %s", word,
                          partial ? "640x480, 640x or x480" : "640x480");
    if (width == 0 || height == 0 || width > INT32_MAX || height > INT32_MAX)
        return FAIL_USAGE("the size %s is impossible: each side must be from 1 to %d", word,
                          INT32_MAX);
    *extent = (struct extent){width < 0 ? 0 : (int32_t)width, height < 0 ? 0 : (int32_t)height};
    return FRAGMA_OK;
}

fragma_status parse_choice(const char *word, const struct choice *choices, int *value)
{
    for (const struct choice *choice = choices; choice->name; choice++)
        if (strcasecmp(word, choice->name) == 0) {
            *value = choice->value;
            return FRAGMA_OK;
        }
    struct words names = {0};
    for (const struct choice *choice = choices; choice->name; choice++)
        words_add(&names, choice->name);
    const fragma_status status = fail_unknown("value", word, &names);
    free(names.items);
    return status;
}
