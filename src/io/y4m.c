#include "io/y4m.h"

#include "base/numbers.h"
#include "base/status.h"
#include "os/strings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 4096 };

static const char signature[] = "YUV4MPEG2";
static const char field_letters[] = "?ptb"; /* By fragma_fields. */

/* The X tags that stand for a field of the description. The range's is ffmpeg's, and the others are
 * our own, which ffmpeg passes over. Transfer functions and primaries go by H.273's numbers. */
enum { TAG_RANGE, TAG_MATRIX, TAG_SITING, TAG_TRANSFER, TAG_PRIMARIES, TAG_ALPHA, TAG_COUNT };
static const struct colour_tag {
    const char *key;
    const char *words[FRAGMA_MATRIX_BT2020 + 1]; /* By the field's value. */
} colour_tags[TAG_COUNT] = {
    [TAG_RANGE] = {"XCOLORRANGE=", {NULL, "LIMITED", "FULL"}},
    [TAG_MATRIX] = {"XCOLORMATRIX=",
                    {[FRAGMA_MATRIX_BT709] = "BT709",
                     [FRAGMA_MATRIX_BT601] = "BT601",
                     [FRAGMA_MATRIX_BT2020] = "BT2020"}},
    [TAG_SITING] = {"XCHROMALOCATION=", {NULL, "LEFT", "CENTER", "TOPLEFT"}},
    [TAG_TRANSFER] = {"XCOLORTRANSFER=", {0}},
    [TAG_PRIMARIES] = {"XCOLORPRIMARIES=", {0}},
    [TAG_ALPHA] = {"XALPHA=", {NULL, "STRAIGHT", "PREMULTIPLIED"}},
};

/* The kind of a tag, or TAG_COUNT. */
static int find_colour_tag(const char *tag)
{
    int kind = 0;
    while (kind < TAG_COUNT &&
           strncmp(tag, colour_tags[kind].key, strlen(colour_tags[kind].key)) != 0)
        kind++;
    return kind;
}

/* The values of the C tag. Only 8-bit 4:2:0 can say where its chroma lies. */
static const struct colour_space {
    const char *name, *layout;
    fragma_siting siting;
} colour_spaces[] = {
/* clang-format off */
#define DEPTHS(name, layout)                                                                       \
    {name "9", layout "9le", 0}, {name "10", layout "10le", 0}, {name "12", layout "12le", 0},     \
    {name "14", layout "14le", 0}, {name "16", layout "16le", 0}
    {"420jpeg", "yuv420p", FRAGMA_SITING_CENTER},
    {"420mpeg2", "yuv420p", FRAGMA_SITING_LEFT},
    {"420paldv", "yuv420p", FRAGMA_SITING_TOP_LEFT},
    {"420", "yuv420p", FRAGMA_SITING_CENTER},
    {"411", "yuv411p", 0},
    {"422", "yuv422p", 0},
    {"444", "yuv444p", 0},
    {"444alpha", "yuva444p", 0},
    {"mono", "gray", 0},
    DEPTHS("420p", "yuv420p"),
    DEPTHS("422p", "yuv422p"),
    DEPTHS("444p", "yuv444p"),
    DEPTHS("mono", "gray"),
    /* clang-format on */
};

/* Reads a byte at a time, since a live stream has nothing to give beyond its frame. `*length` is 0
 * at the end of the stream, and otherwise counts the newline too. */
static fragma_status read_line(fragma_source *source, const char *word, char *line, size_t *length)
{
    const size_t word_length = strlen(word);
    for (*length = 0; *length < LONGEST_LINE;) {
        size_t got;
        const size_t at = *length;
        TRY(fragma_source_read(source, &line[at], 1, &got));
        if (!got)
            return at ? FAIL(FRAGMA_ERROR_FORMAT, "the stream ends inside a %s line", word)
                      : FRAGMA_OK;
        ++*length;
        if (at < word_length ? line[at] != word[at]
                             : at == word_length && line[at] != ' ' && line[at] != '\n')
            return FAIL(FRAGMA_ERROR_FORMAT, "the stream is damaged: there is no %s line", word);
        if (line[at] == '\n') {
            line[at] = '\0';
            return FRAGMA_OK;
        }
        if (iscntrl((unsigned char)line[at]))
            return FAIL(FRAGMA_ERROR_FORMAT, "the %s line holds bytes that are not text", word);
    }
    return FAIL(FRAGMA_ERROR_FORMAT, "the %s line is longer than %d bytes", word, LONGEST_LINE);
}

/* Reads digits that `end` follows, and gives what comes after that; or NULL. */
static const char *read_count(const char *text, char end, int32_t *count)
{
    char *rest;
    if (!text || !isdigit((unsigned char)*text))
        return NULL;
    const long long value = strtoll(text, &rest, 10);
    if (value > INT32_MAX || *rest != end)
        return NULL;
    *count = (int32_t)value;
    return rest + 1;
}

static bool read_ratio(const char *text, int32_t *numerator, int32_t *denominator)
{
    if (!read_count(read_count(text, ':', numerator), '\0', denominator))
        return false;
    if (!*numerator || !*denominator)
        *numerator = *denominator = 0;
    return true;
}

static fragma_status read_colour_space(char *name, fragma_video_desc *desc)
{
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    for (size_t i = 0; i < COUNT_OF(colour_spaces); i++)
        if (strcmp(name, colour_spaces[i].name) == 0) {
            desc->layout = colour_spaces[i].layout;
            desc->siting = colour_spaces[i].siting;
            return FRAGMA_OK;
        }
    return FAIL(FRAGMA_ERROR_FORMAT, "the Y4M colour space C%.40s is not supported", name);
}

/* 0 for a value that is not known here. */
static int read_colour_tag(int kind, const char *tag)
{
    const struct colour_tag *known = &colour_tags[kind];
    const char *word = tag + strlen(known->key);
    int32_t number;
    if (!known->words[1])
        return read_count(word, '\0', &number) && number <= UINT8_MAX ? number : 0;
    for (int value = 0; value < (int)COUNT_OF(known->words); value++)
        if (known->words[value] && strcasecmp(word, known->words[value]) == 0)
            return value;
    return 0;
}

/* `colour` receives a value for each kind of tag. */
static fragma_status read_extension(char *tag, fragma_video_desc *desc, int *colour,
                                    struct text *others)
{
    static const char old_colour_space[] = "XYSCSS=";
    if (strncmp(tag, old_colour_space, strlen(old_colour_space)) == 0)
        return desc->layout ? FRAGMA_OK : read_colour_space(tag + strlen(old_colour_space), desc);
    const int kind = find_colour_tag(tag);
    if (kind < TAG_COUNT)
        colour[kind] = read_colour_tag(kind, tag);
    if (kind == TAG_MATRIX && !colour[kind])
        return FAIL(FRAGMA_ERROR_FORMAT,
                    "the Y4M tag %.40s is not supported: the matrices are "
                    "BT601, BT709 and BT2020",
                    tag);
    /* The others stay among the tags, for callers whose descriptor ends before their field. */
    if ((kind == TAG_RANGE || kind == TAG_SITING) && colour[kind])
        return FRAGMA_OK;
    text_format(others, "%s%s", others->length ? " " : "", tag);
    return others->failed ? FAIL_MEMORY() : FRAGMA_OK;
}

static fragma_status read_tag(char *tag, fragma_video_desc *desc, int *colour, struct text *others)
{
    char *value = tag + 1;
    bool valid = true;
    switch (*tag) {
    case 'W':
        valid = read_count(value, '\0', &desc->width) && desc->width;
        break;
    case 'H':
        valid = read_count(value, '\0', &desc->height) && desc->height;
        break;
    case 'F':
        valid = read_ratio(value, &desc->rate_numerator, &desc->rate_denominator);
        break;
    case 'A':
        valid = read_ratio(value, &desc->aspect_numerator, &desc->aspect_denominator);
        break;
    case 'I':
        if (strcmp(value, "m") == 0)
            return FAIL(FRAGMA_ERROR_FORMAT, "mixed interlacing (Im) is not supported");
        valid = strlen(value) == 1 && strchr(field_letters, *value);
        if (valid)
            desc->fields = (fragma_fields)(strchr(field_letters, *value) - field_letters);
        break;
    case 'C':
        return read_colour_space(value, desc);
    case 'X':
        return read_extension(tag, desc, colour, others);
    default:
        break;
    }
    return valid ? FRAGMA_OK : FAIL(FRAGMA_ERROR_FORMAT, "the Y4M header has a bad tag %.40s", tag);
}

fragma_status y4m_read_header(fragma_source *source, fragma_video_desc *desc, struct text *tags)
{
    char line[LONGEST_LINE];
    size_t length;
    int colour[TAG_COUNT] = {0};
    *desc = (fragma_video_desc){.size = sizeof *desc};
    TRY(read_line(source, signature, line, &length));
    for (size_t at = sizeof signature; at < length;) {
        const size_t end = at + strcspn(&line[at], " ");
        line[end] = '\0';
        TRY(read_tag(&line[at], desc, colour, tags));
        at = end + 1;
    }
    if (!desc->width || !desc->height)
        return FAIL(FRAGMA_ERROR_FORMAT, "the Y4M header has no %s",
                    desc->width ? "height" : "width");
    if (!desc->layout) {
        desc->layout = colour_spaces[0].layout;
        desc->siting = colour_spaces[0].siting;
    }
    desc->range = (fragma_range)colour[TAG_RANGE];
    desc->matrix = (fragma_matrix)colour[TAG_MATRIX];
    desc->siting = colour[TAG_SITING] ? (fragma_siting)colour[TAG_SITING] : desc->siting;
    desc->transfer = (fragma_transfer_function)colour[TAG_TRANSFER];
    desc->primaries = (fragma_primaries)colour[TAG_PRIMARIES];
    desc->alpha = (fragma_alpha)colour[TAG_ALPHA];
    desc->tags = tags->data;
    return FRAGMA_OK;
}

fragma_status y4m_read_frame_header(fragma_source *source, bool *found)
{
    char line[LONGEST_LINE];
    size_t length;
    TRY(read_line(source, "FRAME", line, &length));
    *found = length > 0;
    return FRAGMA_OK;
}

static const struct colour_space *find_colour_space(const fragma_video_desc *desc)
{
    for (size_t i = 0; i < COUNT_OF(colour_spaces); i++)
        if (strcmp(desc->layout, colour_spaces[i].layout) == 0 &&
            (!colour_spaces[i].siting || colour_spaces[i].siting == desc->siting))
            return &colour_spaces[i];
    return NULL;
}

/* `named` is the siting that the C tag gives, if any. */
static void add_extensions(struct text *line, const struct video *video, fragma_siting named)
{
    const fragma_video_desc *desc = &video->desc;
    const bool sited =
        !named && video->layout.subsample_x > 1 && desc->siting != FRAGMA_SITING_LEFT;
    const unsigned colour[TAG_COUNT + 1] = {
        [TAG_RANGE] = desc->range,
        [TAG_MATRIX] = desc->matrix,
        [TAG_SITING] = sited ? desc->siting : 0,
        [TAG_TRANSFER] = desc->transfer,
        [TAG_PRIMARIES] = desc->primaries,
        [TAG_ALPHA] = desc->alpha == FRAGMA_ALPHA_PREMULTIPLIED ? desc->alpha : 0};
    for (int kind = 0; kind < TAG_COUNT; kind++) {
        const struct colour_tag *tag = &colour_tags[kind];
        if (colour[kind] && tag->words[1])
            text_format(line, " %s%s", tag->key, tag->words[colour[kind]]);
        else if (colour[kind])
            text_format(line, " %s%u", tag->key, colour[kind]);
    }
    for (const char *tag = desc->tags ? desc->tags : ""; *tag; tag += strspn(tag, " ")) {
        const int length = (int)strcspn(tag, " "), kind = find_colour_tag(tag);
        if (length && !colour[kind] && !(kind == TAG_ALPHA && desc->alpha))
            text_format(line, " %.*s", length, tag);
        tag += length;
    }
}

fragma_status y4m_write_header(fragma_sink *sink, const struct video *video)
{
    const fragma_video_desc *desc = &video->desc;
    const struct colour_space *colour_space = find_colour_space(desc);
    if (!colour_space)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: Y4M cannot hold %s frames; write them as .raw",
                    fragma_sink_name(sink), desc->layout);
    if (desc->tags && strchr(desc->tags, '\n'))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "Y4M tags cannot hold a newline");
    const bool has_rate = desc->rate_numerator && desc->rate_denominator;
    struct text line = {0};
    text_format(&line, "%s W%d H%d F%d:%d", signature, desc->width, desc->height,
                has_rate ? desc->rate_numerator : 25, has_rate ? desc->rate_denominator : 1);
    if (desc->fields)
        text_format(&line, " I%c", field_letters[desc->fields]);
    text_format(&line, " A%d:%d C%s", desc->aspect_numerator, desc->aspect_denominator,
                colour_space->name);
    add_extensions(&line, video, colour_space->siting);
    text_add(&line, "\n");
    char *header = text_take(&line);
    if (!header)
        return FAIL_MEMORY();
    const fragma_status status = fragma_sink_write(sink, header, strlen(header));
    free(header);
    return status;
}
