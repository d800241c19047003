/* TEXTURE and BUFFER blocks. */
#include "dialects/mpv/block.h"
#include "dialects/mpv/file.h"

#include "base/numbers.h"
#include "base/text.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TEXTURE, SIZE, FORMAT, FILTER, BORDER, STORAGE, DESC, DIRECTIVE_COUNT };
static const char *const directive_names[DIRECTIVE_COUNT] = {
    "TEXTURE", "SIZE", "FORMAT", "FILTER", "BORDER", "STORAGE", "DESC"};

static fragma_status read_size(const struct mpv_directive *directive, struct mpv_table *table)
{
    char *rest = directive->rest;
    double texels = 1;
    table->dimensions = 0;
    table->size[1] = table->size[2] = 1;
    const char *word = mpv_next_word(&rest);
    do {
        double side = 0;
        if (!word || table->dimensions == 3 || !mpv_read_number(word, &side) || side < 1 ||
            side != floor(side))
            return MPV_FAIL(directive->place, "SIZE takes one to three whole numbers above 0");
        texels *= side;
        if (texels > INT_MAX)
            return MPV_FAIL(directive->place, "SIZE is too large");
        table->size[table->dimensions++] = (int)side;
        word = mpv_next_word(&rest);
    } while (word);
    table->shape.width = table->size[0];
    table->shape.height = table->size[1] * table->size[2];
    return FRAGMA_OK;
}

static fragma_status read_format(const struct mpv_directive *directive, struct mpv_table *table)
{
    static const char *const depths[] = {"8", "16", "16hf", "16f", "32f", "32u", "32i"};
    /* The format writes "16f" data as 32-bit floats. */
    static const fragma_type types[] = {FRAGMA_U8,  FRAGMA_U16, FRAGMA_F16, FRAGMA_F32,
                                        FRAGMA_F32, FRAGMA_U32, FRAGMA_I32};
    const char *name = directive->rest;
    int channels = 0;
    while (channels < 4 && name[channels] == "rgba"[channels])
        channels++;
    const int depth = mpv_find_word(name + channels, depths, COUNT_OF(depths));
    if (channels == 0 || depth < 0)
        return MPV_FAIL(
            directive->place,
            "FORMAT '%.80s' is not r, rg, rgb or rgba with 8, 16, 16f, 16hf, 32f, 32u or 32i",
            name);
    table->shape.channels = channels;
    table->shape.type = types[depth];
    return FRAGMA_OK;
}

static fragma_status read_directive(const struct mpv_directive *directive, struct mpv_table *table)
{
    static const char *const filters[] = {"NEAREST", "LINEAR"};
    static const char *const borders[] = {"CLAMP", "REPEAT", "MIRROR"};
    static const fragma_border rules[] = {FRAGMA_BORDER_CLAMP, FRAGMA_BORDER_WRAP,
                                          FRAGMA_BORDER_MIRROR};
    int index = 0;
    TRY(mpv_identify(directive, "a TEXTURE block", directive_names, DIRECTIVE_COUNT, &index));
    switch (index) {
    case TEXTURE:
        if (table->name)
            return MPV_FAIL(table->place, "TEXTURE %.80s has no data", table->name);
        return mpv_read_name(directive->place, "TEXTURE", directive->rest, &table->name);
    case SIZE:
        return read_size(directive, table);
    case FORMAT:
        return read_format(directive, table);
    case FILTER:
        TRY(mpv_read_choice(directive->place, "FILTER", directive->rest, filters, 2, &index));
        table->linear = index == 1;
        return FRAGMA_OK;
    case BORDER:
        TRY(mpv_read_choice(directive->place, "BORDER", directive->rest, borders, 3, &index));
        table->border = rules[index];
        return FRAGMA_OK;
    case STORAGE:
        table->is_storage = true;
        return FRAGMA_OK;
    default:
        return FRAGMA_OK;
    }
}

static int hex_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    const int lower = digit | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static fragma_status read_texels(const struct mpv_block *block, struct mpv_table *table)
{
    mpv_blank_comments(block->body);
    table->texels = calloc(1, sizeof *table->texels + strlen(block->body) / 2 + 1);
    if (!table->texels)
        return FAIL_MEMORY();
    struct mpv_place place = block->body_place;
    const char *line = block->body;
    uint64_t digits = 0;
    for (const char *at = block->body; *at; at++) {
        const int value = hex_value(*at);
        if (value >= 0) {
            table->texels->bytes[digits / 2] |= (unsigned char)(digits % 2 ? value : value << 4);
            digits++;
        } else if (*at == '\n') {
            place.line++;
            line = at + 1;
        } else if (*at != ' ' && *at != '\t') {
            return MPV_FAIL(place, "%s %.80s: column %td is not a hex digit",
                            table->is_buffer ? "BUFFER" : "TEXTURE", table->name, at - line + 1);
        }
    }
    table->texels->length = digits / 2;
    if (table->is_buffer && digits % 8)
        return MPV_FAIL(block->body_place, "BUFFER %.80s has %llu hex digits, and a value takes 8",
                        table->name, (unsigned long long)digits);
    if (table->is_buffer || (table->is_storage && !digits))
        return FRAGMA_OK;
    table->texels->length = shape_bytes(table->shape);
    if (digits != 2 * table->texels->length)
        return MPV_FAIL(block->body_place,
                        "TEXTURE %.80s has %llu hex digits, and its SIZE and FORMAT need %llu",
                        table->name, (unsigned long long)digits,
                        2 * (unsigned long long)table->texels->length);
    return FRAGMA_OK;
}

fragma_status mpv_parse_table(const struct mpv_block *block, struct mpv_table *table)
{
    table->place = block->place;
    table->border = FRAGMA_BORDER_CLAMP;
    for (int i = 0; i < block->count; i++)
        TRY(read_directive(&block->directives[i], table));
    if (!table->dimensions || !table->shape.channels)
        return MPV_FAIL(table->place, "TEXTURE %.80s needs a %s directive", table->name,
                        table->dimensions ? "FORMAT" : "SIZE");
    if (!table->is_storage && type_in_shader(table->shape.type) != FRAGMA_F32)
        return MPV_FAIL(table->place, "TEXTURE %.80s holds integers, which needs STORAGE",
                        table->name);
    return read_texels(block, table);
}

static fragma_status read_buffer_directive(const struct mpv_directive *directive,
                                           struct mpv_table *table, struct text *members)
{
    static const char *const names[] = {"BUFFER", "VAR", "STORAGE", "DESC"};
    int index = 0;
    TRY(mpv_identify(directive, "a BUFFER block", names, COUNT_OF(names), &index));
    if (index == 0)
        return mpv_read_name(directive->place, "BUFFER", directive->rest, &table->name);
    table->is_storage |= index == 2;
    if (index != 1)
        return FRAGMA_OK;
    const size_t length = strcspn(directive->rest, ";");
    if (strcspn(directive->rest, " \t") >= length)
        return MPV_FAIL(directive->place, "VAR takes a type and a name, as in float levels[16]");
    text_format(members, "#line %d\n%.*s;\n", directive->place.line, (int)length, directive->rest);
    return FRAGMA_OK;
}

fragma_status mpv_parse_buffer(const struct mpv_block *block, struct mpv_table *table)
{
    struct text members = {0};
    fragma_status status = FRAGMA_OK;
    table->place = block->place;
    table->is_buffer = true;
    for (int i = 0; i < block->count && !status; i++)
        status = read_buffer_directive(&block->directives[i], table, &members);
    if (!status && !members.length && !members.failed)
        status = MPV_FAIL(table->place, "BUFFER %.80s needs a VAR directive", table->name);
    table->members = text_take(&members);
    TRY(status);
    return table->members ? read_texels(block, table) : FAIL_MEMORY();
}
