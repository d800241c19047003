/* Reading and altering EXIF data, through libexif. */
#include "io/metadata.h"

#include "base/numbers.h"
#include "base/status.h"
#include "base/text.h"

#include <libexif/exif-data.h>
#include <limits.h>
#include <stdlib.h>

/* libexif wants and gives the prefix that JPEG files use. */
#define PREFIX "Exif\0\0"

static ExifData *parse(struct bytes exif)
{
    struct text prefixed = {0};
    if (!bytes_start_with(exif, LITERAL(PREFIX)))
        text_append(&prefixed, PREFIX, LITERAL(PREFIX).size);
    text_append(&prefixed, (const char *)exif.data, exif.size);
    ExifData *data = prefixed.failed ? NULL : exif_data_new();
    if (data) {
        exif_data_unset_option(data, EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
        exif_data_unset_option(data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
        exif_data_set_option(data, EXIF_DATA_OPTION_DONT_CHANGE_MAKER_NOTE);
        exif_data_load_data(data, (const unsigned char *)prefixed.data,
                            (unsigned)MIN(prefixed.length, UINT_MAX));
    }
    free(prefixed.data);
    return data;
}

/* Sets a whole number where the tag exists. Returns what it was, or 0. */
static uint32_t replace(ExifData *data, ExifIfd folder, ExifTag tag, uint32_t value)
{
    ExifEntry *entry = exif_content_get_entry(data->ifd[folder], tag);
    const ExifByteOrder order = exif_data_get_byte_order(data);
    uint32_t old = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2) {
        old = exif_get_short(entry->data, order);
        exif_set_short(entry->data, order, (ExifShort)MIN(value, UINT16_MAX));
    } else if (entry && entry->format == EXIF_FORMAT_LONG && entry->size >= 4) {
        old = exif_get_long(entry->data, order);
        exif_set_long(entry->data, order, value);
    }
    return old;
}

/* The thumbnail shows the picture as it was before any turn or edit. */
static void remove_thumbnail(ExifData *data)
{
    ExifContent *tags = data->ifd[EXIF_IFD_1];
    for (unsigned i = tags->count; i > 0; i--)
        exif_content_remove_entry(tags, tags->entries[i - 1]);
    free(data->data);
    data->data = NULL;
    data->size = 0;
}

/* Consumes `data`. */
static fragma_status add_note(fragma_metadata *metadata, ExifData *data)
{
    remove_thumbnail(data);
    unsigned tags = 0, size = 0;
    for (int folder = 0; folder < EXIF_IFD_COUNT; folder++)
        tags += data->ifd[folder]->count;
    unsigned char *saved = NULL;
    if (tags)
        exif_data_save_data(data, &saved, &size);
    exif_data_unref(data);
    const struct bytes exif = bytes_from((struct bytes){saved, size}, LITERAL(PREFIX).size);
    const fragma_status status =
        exif.size ? metadata_add(metadata, NOTE_EXIF, "", exif) : FRAGMA_OK;
    free(saved);
    return status;
}

/* Cameras that are set to Adobe RGB embed no profile, and follow DCF's rule "R03". */
static void read_colour_space(ExifData *data, struct colour_tags *tags)
{
    const ExifEntry *rule = exif_content_get_entry(data->ifd[EXIF_IFD_INTEROPERABILITY],
                                                   EXIF_TAG_INTEROPERABILITY_INDEX);
    const ExifEntry *space = exif_content_get_entry(data->ifd[EXIF_IFD_EXIF], EXIF_TAG_COLOR_SPACE);
    if (rule && bytes_start_with((struct bytes){rule->data, rule->size}, LITERAL("R03")) && space &&
        bytes_start_with((struct bytes){space->data, space->size}, LITERAL("\xff\xff")))
        *tags = (struct colour_tags){
            .gamma = 256.0 / 563,
            .chromaticities = {{{0.3127, 0.3290}, {0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}}}};
}

fragma_status metadata_take_exif(fragma_metadata *metadata, struct bytes exif, int *orientation)
{
    ExifData *data = parse(exif);
    if (!data)
        return FAIL_MEMORY();
    const uint32_t stated = replace(data, EXIF_IFD_0, EXIF_TAG_ORIENTATION, 1);
    *orientation = stated >= 1 && stated <= 8 ? (int)stated : 1;
    if (metadata->info.format != FRAGMA_FORMAT_PNG)
        read_colour_space(data, &metadata->tags);
    return add_note(metadata, data);
}

fragma_status metadata_add_resized_exif(fragma_metadata *metadata, struct bytes exif, int width,
                                        int height)
{
    ExifData *data = parse(exif);
    if (!data)
        return FAIL_MEMORY();
    replace(data, EXIF_IFD_0, EXIF_TAG_IMAGE_WIDTH, (uint32_t)width);
    replace(data, EXIF_IFD_0, EXIF_TAG_IMAGE_LENGTH, (uint32_t)height);
    replace(data, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_X_DIMENSION, (uint32_t)width);
    replace(data, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_Y_DIMENSION, (uint32_t)height);
    return add_note(metadata, data);
}

fragma_status metadata_add_recoloured_exif(fragma_metadata *metadata, struct bytes exif, bool srgb)
{
    ExifData *data = parse(exif);
    if (!data)
        return FAIL_MEMORY();
    ExifContent *rules = data->ifd[EXIF_IFD_INTEROPERABILITY];
    ExifEntry *rule = exif_content_get_entry(rules, EXIF_TAG_INTEROPERABILITY_INDEX);
    if (rule)
        exif_content_remove_entry(rules, rule);
    replace(data, EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE, srgb ? 1 : UINT16_MAX);
    return add_note(metadata, data);
}
