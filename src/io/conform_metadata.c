/* What a file is to carry of the metadata of another, and naming what it cannot. */
#include "base/numbers.h"
#include "io/conform.h"

enum { ICC_COLOUR_SPACE = 16 };

static bool profile_fits(const struct note *icc, int channels)
{
    return bytes_start_with(bytes_from(note_bytes(icc), ICC_COLOUR_SPACE),
                            channels < 3 ? LITERAL("GRAY") : LITERAL("RGB "));
}

/* Whether a picture without tags would look different. */
static bool tags_matter(const struct colour_tags *tags, int channels)
{
    return !tags_have_srgb_curve(tags) || (channels >= 3 && !tags_have_srgb_primaries(tags));
}

/* EXR states its primaries. Its values are linear, and were made so by the sRGB curve. */
static void conform_linear(const struct encoding *encoding, const struct colour_tags *tags,
                           fragma_metadata *kept)
{
    struct colour_tags lost = *tags;
    if (!tags_have_srgb_primaries(tags))
        kept->tags.chromaticities = tags_chromaticities(tags);
    if (kept->tags.chromaticities.xy[0][1] > 0) {
        lost.primaries = PRIMARIES_BT709;
        lost.chromaticities = (struct chromaticities){0};
    }
    if (encoding->options.content == FRAGMA_CONTENT_PICTURE &&
        tags_matter(&lost, encoding->image->shape.channels))
        notify(&encoding->notices, "the input has %s, but was made linear as if it were sRGB",
               tags_name(&lost).text);
}

static fragma_status keep_profile(const struct encoding *encoding, const struct note *icc,
                                  fragma_metadata *kept)
{
    const struct codec *codec = codec_of(encoding->options.format);
    const int channels = encoding->image->shape.channels;
    if (!(codec->notes & BIT(NOTE_ICC)))
        notify(&encoding->notices, "%s has no colour profile, so it was dropped", codec->title);
    else if (!profile_fits(icc, channels))
        notify(&encoding->notices, "the colour profile is not for %s images, and was dropped",
               channels < 3 ? "grey" : "RGB");
    else
        return metadata_add(kept, NOTE_ICC, "", note_bytes(icc));
    return FRAGMA_OK;
}

static fragma_status replace_tags(const struct encoding *encoding, const struct colour_tags *tags,
                                  fragma_metadata *kept)
{
    const struct codec *codec = codec_of(encoding->options.format);
#if HAVE_LCMS
    if (codec->notes & BIT(NOTE_ICC))
        TRY(metadata_add_equal_profile(kept, tags, encoding->image->shape.channels < 3));
#endif
    if (!metadata_find(kept, NOTE_ICC) && !kept->tags.coded)
        notify(&encoding->notices, "this %s cannot state %s, so the colours will be taken for sRGB",
               codec->title, tags_name(tags).text);
    else if (tags_are_high_range(tags))
        notify(&encoding->notices,
               "%s is stated by a colour profile, which most programs show tone-mapped",
               tags_name(tags).text);
    return FRAGMA_OK;
}

/* A profile outranks tags, except that it is only a fallback beside PQ or HLG. */
static fragma_status conform_colour(const struct encoding *encoding,
                                    const fragma_metadata *metadata, fragma_metadata *kept)
{
    const struct codec *codec = codec_of(encoding->options.format);
    const struct shape shape = encoding->image->shape;
    const struct note *icc = metadata_find(metadata, NOTE_ICC);
    struct colour_tags tags = metadata->tags;
    if (encoding->options.content == FRAGMA_CONTENT_LINEAR &&
        conform_content(codec, shape.type) == FRAGMA_CONTENT_NUMBERS)
        tags.gamma = 1;
    /* PNG's older chunks cannot state other primaries with the sRGB curve, or negative ones. */
    const bool to_png = encoding->options.format == FRAGMA_FORMAT_PNG;
    const bool same_chunks = to_png && metadata->info.format == FRAGMA_FORMAT_PNG;
    const bool as_tags = same_chunks || (codec->holds_codes && tags.coded && tags.full_range);
    if (as_tags)
        kept->tags = tags;
    if (icc && (as_tags || !tags_are_high_range(&tags)))
        return keep_profile(encoding, icc, kept);
    /* Few programs read a PNG's cICP, so it gets a profile too. */
    const bool stated = same_chunks || (as_tags && (!to_png || tags_are_high_range(&tags)));
    if (codec->content == FRAGMA_CONTENT_LINEAR)
        conform_linear(encoding, &tags, kept);
    else if (!stated && tags_matter(&tags, shape.channels))
        return replace_tags(encoding, &tags, kept);
    return FRAGMA_OK;
}

/* JPEG has room for comments, but not for text under other keys. */
static bool holds_note(fragma_format format, const struct note *note)
{
    const bool keyed = note->kind >= NOTE_TEXT && strcmp(note->key, COMMENT_KEY) != 0;
    return (codec_of(format)->notes & BIT(note->kind)) && !(keyed && format == FRAGMA_FORMAT_JPEG);
}

static fragma_status keep_notes(const struct encoding *encoding, const fragma_metadata *metadata,
                                fragma_metadata *kept)
{
    static const char *const names[] = {
        [NOTE_EXIF] = "EXIF", [NOTE_XMP] = "XMP", [NOTE_PHOTOSHOP] = "IPTC", [NOTE_TEXT] = "text"};
    const struct shape shape = encoding->image->shape;
    unsigned lost = 0;
    memcpy(kept->dots_per_inch, metadata->dots_per_inch, sizeof kept->dots_per_inch);
    for (const struct note *note = metadata->notes; note; note = note->next) {
        if (!holds_note(encoding->options.format, note))
            lost |= BIT(MIN(note->kind, NOTE_TEXT));
        else if (note->kind == NOTE_EXIF)
            TRY(metadata_add_resized_exif(kept, note_bytes(note), shape.width, shape.height));
        else if (note->kind > NOTE_EXIF)
            TRY(metadata_add(kept, note->kind, note->key, note_bytes(note)));
    }
    for (size_t kind = NOTE_EXIF; kind < COUNT_OF(names); kind++)
        if (lost & BIT(kind))
            notify(&encoding->notices, "the %s metadata is not written to %s, and was dropped",
                   names[kind], codec_of(encoding->options.format)->title);
    if (metadata->has_unread_exif)
        notify(&encoding->notices, "a TIFF's EXIF and description are not read, and were dropped");
    return FRAGMA_OK;
}

fragma_status conform_metadata(const struct encoding *encoding, const fragma_metadata *metadata,
                               fragma_metadata *kept)
{
    const struct codec *codec = codec_of(encoding->options.format);
    kept->bands = metadata->bands;
    /* A writer cannot know where the values of an array lay in their file. */
    if (metadata->is_georeferenced)
        notify(&encoding->notices, "the input's GeoTIFF tags were dropped");
    if (codec->content != FRAGMA_CONTENT_NUMBERS) {
        if (form_is_picture(&encoding->image->form) && !encoding->options.strip_profile)
            TRY(conform_colour(encoding, metadata, kept));
        else if (metadata_find(metadata, NOTE_ICC))
            notify(&encoding->notices, "the colour profile of the pages was dropped");
        if (metadata->companion)
            notify(&encoding->notices, "the input's %s was dropped", metadata->companion);
    }
    return encoding->options.keep_metadata ? keep_notes(encoding, metadata, kept) : FRAGMA_OK;
}
