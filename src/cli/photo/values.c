#include "cli/photo/values.h"

#include "os/strings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const struct choice gravities[] = {{"center", FRAGMA_GRAVITY_CENTER},
                                   {"centre", FRAGMA_GRAVITY_CENTER},
                                   {"north", FRAGMA_GRAVITY_NORTH},
                                   {"north-east", FRAGMA_GRAVITY_NORTH_EAST},
                                   {"east", FRAGMA_GRAVITY_EAST},
                                   {"south-east", FRAGMA_GRAVITY_SOUTH_EAST},
                                   {"south", FRAGMA_GRAVITY_SOUTH},
                                   {"south-west", FRAGMA_GRAVITY_SOUTH_WEST},
                                   {"west", FRAGMA_GRAVITY_WEST},
                                   {"north-west", FRAGMA_GRAVITY_NORTH_WEST},
                                   {0}};

static fragma_status parse_part(const char *word, size_t length, bool partial,
                                struct extent *extent)
{
    char *part = format_text("%.*s", (int)length, word);
    const fragma_status status = parse_extent(part, partial, extent);
    free(part);
    return status;
}

static int32_t longer_side(struct extent extent)
{
    return extent.width > extent.height ? extent.width : extent.height;
}

static fragma_status parse_list(const char *word, bool partial, struct sizes *sizes)
{
    sizes->count = 0;
    do {
        const size_t length = strcspn(word, ",");
        struct extent extent;
        TRY(parse_part(word, length, partial, &extent));
        if (sizes->count == MOST_SIZES)
            return FAIL_USAGE("there can be at most %d sizes", MOST_SIZES);
        int at = sizes->count++;
        for (; at && longer_side(sizes->items[at - 1]) < longer_side(extent); at--)
            sizes->items[at] = sizes->items[at - 1];
        sizes->items[at] = extent;
        word += length;
    } while (*word++);
    return FRAGMA_OK;
}

fragma_status parse_sizes(const char *word, void *field)
{
    return parse_list(word, false, field);
}

fragma_status parse_partial_sizes(const char *word, void *field)
{
    return parse_list(word, true, field);
}

static bool read_offset(const char **cursor, int32_t *offset)
{
    const char *at = *cursor;
    if ((*at != '+' && *at != '-') || !isdigit((unsigned char)at[1]))
        return false;
    char *end;
    const long long value = strtoll(at, &end, 10);
    *cursor = end;
    *offset = (int32_t)value;
    return value == *offset;
}

fragma_status parse_crop(const char *word, void *field)
{
    struct crop *crop = field;
    struct extent extent;
    const char *rest = word + strcspn(word, "+-");
    *crop = (struct crop){0};
    if (parse_part(word, (size_t)(rest - word), false, &extent) ||
        (*rest && (!read_offset(&rest, &crop->x) || !read_offset(&rest, &crop->y) || *rest)))
        return FAIL_USAGE("'%s' is not a part of a picture such as 640x480+100+50", word);
    crop->width = extent.width;
    crop->height = extent.height;
    return FRAGMA_OK;
}

fragma_status parse_color(const char *word, void *field)
{
    static const char *const names[][2] = {
        {"white", "#fff"}, {"black", "#000"}, {"none", "#00000000"}, {"transparent", "#00000000"}};
    const char *code = word;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(word, names[i][0]) == 0)
            code = names[i][1];
    const int digits = *code == '#' ? (int)strspn(code + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6 && digits != 8) || code[1 + digits])
        return FAIL_USAGE("'%s' is not a colour such as white, black, none, '#f80', '#ff8800' or "
                          "'#ff880080'",
                          word);
    struct color *color = field;
    const unsigned long value = strtoul(code + 1, NULL, 16);
    const int bits = digits == 3 ? 4 : 8, count = digits == 8 ? 4 : 3;
    const unsigned long largest = (1UL << bits) - 1;
    *color = (struct color){true, {0, 0, 0, 1}};
    for (int i = 0; i < count; i++)
        color->rgba[i] = (float)(value >> bits * (count - 1 - i) & largest) / (float)largest;
    return FRAGMA_OK;
}

fragma_status parse_overlay_place(const char *word, void *field)
{
    int gravity;
    TRY(parse_choice(word, gravities, &gravity));
    *(struct overlay_place *)field = (struct overlay_place){true, (fragma_gravity)gravity};
    return FRAGMA_OK;
}
