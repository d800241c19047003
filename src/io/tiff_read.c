/* Reading TIFF through libtiff: which pages make the array, and their metadata. */
#include "base/numbers.h"
#include "io/source.h"
#include "io/tiff_page.h"

#include <stdlib.h>

enum { PIXEL_SCALE = 33550, TIE_POINTS = 33922, TRANSFORMATION = 34264, GEO_KEYS = 34735 };
enum { CAMERA_MODEL = 50844, NO_DATA = 42113 };

struct outline {
    struct tiff_page first;
    uint64_t start; /* Where the first page's directory lies. */
    int pages;      /* Not counting previews and masks. */
    bool pages_differ;
    uint64_t working_bytes;
};

static bool has_tag(TIFF *tiff, uint32_t tag)
{
    for (int i = 0; i < TIFFGetTagListCount(tiff); i++)
        if (TIFFGetTagListEntry(tiff, i) == tag)
            return true;
    return false;
}

static bool is_preview_or_mask(TIFF *tiff)
{
    uint32_t kind = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    return kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

/* Such a file starts with a preview, which must not pass for the photo. */
static fragma_status check_not_raw(struct tiff_file *file)
{
    uint8_t mark[2] = {0};
    size_t got = 0;
    uint16_t children = 0;
    const uint64_t *offsets = NULL;
    TRY(source_read_at(file->decoding->source, 8, mark, sizeof mark, &got));
    TIFFGetField(file->tiff, TIFFTAG_SUBIFD, &children, &offsets);
    if (has_tag(file->tiff, TIFFTAG_DNGVERSION) || (children && is_preview_or_mask(file->tiff)) ||
        (memcmp(mark, "CR", sizeof mark) == 0 && TIFFCurrentDirOffset(file->tiff) == 16))
        return FAIL_FORMAT("a camera's raw file is not supported");
    return FRAGMA_OK;
}

/* Moves on to the next page, if there is one. */
static fragma_status next_page(struct tiff_file *file, bool *found)
{
    for (*found = false; !*found && !TIFFLastDirectory(file->tiff);) {
        TRY(tiff_check(file, TIFFReadDirectory(file->tiff)));
        *found = !is_preview_or_mask(file->tiff);
    }
    return FRAGMA_OK;
}

static bool pages_match(const struct tiff_page *a, const struct tiff_page *b)
{
    return a->width == b->width && a->height == b->height && a->channels == b->channels &&
           a->type == b->type && a->alpha == b->alpha && a->orientation == b->orientation;
}

static fragma_status survey_pages(struct tiff_file *file, struct outline *outline)
{
    bool found = true;
    outline->start = TIFFCurrentDirOffset(file->tiff);
    if (is_preview_or_mask(file->tiff))
        TRY(next_page(file, &found));
    if (found)
        outline->start = TIFFCurrentDirOffset(file->tiff);
    else
        TRY(tiff_check(file, TIFFSetSubDirectory(file->tiff, outline->start)));
    TRY(tiff_describe_page(file, &outline->first));
    do {
        struct tiff_page page;
        uint64_t bytes = 0;
        outline->pages_differ |=
            tiff_describe_page(file, &page) || !pages_match(&page, &outline->first);
        if (!outline->pages_differ)
            TRY(tiff_measure_page(file, &page, &bytes));
        outline->working_bytes = MAX(outline->working_bytes, bytes);
        outline->pages++;
        TRY(next_page(file, &found));
    } while (found);
    return tiff_check(file, TIFFSetSubDirectory(file->tiff, outline->start));
}

/* A stack or a page of many bands lies in the image as rows of single values. */
static fragma_status make_room(struct decoding *decoding, const struct outline *outline, int pages)
{
    const struct tiff_page *page = &outline->first;
    const uint64_t values = (uint64_t)page->width * (uint64_t)page->channels;
    const uint64_t rows = (uint64_t)page->height * (uint64_t)pages;
    if (pages == 1 && page->channels <= 4) {
        decoding->orientation = CLAMP(page->orientation, 1, 8);
        decoding->image->alpha = page->alpha;
        return decoding_allocate_bands(
            decoding,
            (struct shape){(int)page->width, (int)page->height, page->channels, page->type},
            outline->working_bytes);
    }
    if (page->orientation != ORIENTATION_TOPLEFT)
        return FAIL_FORMAT("a turned TIFF of several pages or over 4 bands is not supported");
    TRY(decoding_check_size(decoding, values, rows, false));
    /* Four bands count as a pixel, and only where the file is smaller than its values. */
    TRY(decoding_check_size(decoding,
                            (uint64_t)page->width * (uint64_t)divide_up(page->channels, 4), rows,
                            values * rows > decoding->file_size));
    const int64_t sides[] = {pages, page->height, page->width, page->channels};
    const int rank = 2 + (pages > 1) + (page->channels > 1);
    decoding->image->form.type = page->type;
    TRY(dims_make(rank, sides + (pages == 1), &decoding->image->form.dims));
    return decoding_allocate_bands(decoding, (struct shape){(int)values, (int)rows, 1, page->type},
                                   outline->working_bytes);
}

/* Gives those rows, which have no padding, the shape in which arrays store such values. */
static fragma_status finish_volume(struct decoding *decoding)
{
    fragma_image *image = decoding->image;
    TRY(band_flush(&decoding->band));
    TRY(dims_storage(&image->form.dims, image->form.type, &image->shape));
    image->stride = image->data ? image_row_bytes(image) : 0;
    decoding->metadata->info.rank = image->form.dims.rank;
    /* A stack of up to four columns has a picture's shape, without being one. */
    if (form_is_picture(&image->form))
        decoding->metadata->info.content = FRAGMA_CONTENT_NUMBERS;
    decoding->metadata->lends_rank = false;
    if (form_is_picture(&image->form))
        return FRAGMA_OK;
    decoding->metadata->dims = image->form.dims;
    if (decoding->options.flatten && !decoding->options.as_numpy)
        image->form = (struct image_form){0};
    return FRAGMA_OK;
}

static fragma_status read_note(TIFF *tiff, uint32_t tag, enum note_kind kind,
                               fragma_metadata *metadata)
{
    uint32_t size = 0;
    const uint8_t *data = NULL;
    if (!TIFFGetField(tiff, tag, &size, &data) || !size)
        return FRAGMA_OK;
    return metadata_add(metadata, kind, "", (struct bytes){data, size});
}

/* libtiff gives a tag that it does not know together with its length. */
static struct bytes read_text(TIFF *tiff, uint32_t tag)
{
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ASCII);
    const char *text = NULL;
    uint32_t size = UINT32_MAX;
    if (field && !TIFFFieldPassCount(field))
        TIFFGetField(tiff, tag, &text);
    else if (field && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
        TIFFGetField(tiff, tag, &size, &text);
    return text ? (struct bytes){(const uint8_t *)text, strnlen(text, size)} : LITERAL("");
}

static void report_omissions(TIFF *tiff, const struct decoding *decoding, int pages)
{
    const struct bytes gap = read_text(tiff, NO_DATA);
    const struct bytes description = read_text(tiff, TIFFTAG_IMAGEDESCRIPTION);
    const size_t digits = gap.size < 40 ? gap.size : 0;
    bool printable = digits > 0;
    for (size_t i = 0; i < digits; i++)
        printable &= gap.data[i] >= ' ' && gap.data[i] < 0x7f;
    if (printable && bytes_find(gap, LITERAL("nan")) == gap.size)
        notify(&decoding->notices,
               "%.*s marks missing data, and is read as a number like any other", (int)digits,
               (const char *)gap.data);
    /* Past 4 GB, ImageJ writes the directory of the first image alone. */
    const struct bytes key = LITERAL("\nimages=");
    const struct bytes count = bytes_from(description, bytes_find(description, key) + key.size);
    if (bytes_start_with(description, LITERAL("ImageJ=")) && count.size && pages == 1 &&
        strtol((const char *)count.data, NULL, 10) > 1)
        notify(&decoding->notices, "only the first image of this ImageJ stack is read");
}

static fragma_status read_metadata(TIFF *tiff, const struct tiff_page *page,
                                   struct decoding *decoding)
{
    fragma_metadata *metadata = decoding->metadata;
    if (!page->is_picture)
        metadata->info.content = FRAGMA_CONTENT_NUMBERS;
    metadata->bands = page->alpha ? 0 : page->channels;
    if (page->keeps_inks)
        decoding_keep_inks(decoding);
    if (page->photometric != PHOTOMETRIC_SEPARATED || page->keeps_inks)
        TRY(read_note(tiff, TIFFTAG_ICCPROFILE, NOTE_ICC, metadata));
    else if (has_tag(tiff, TIFFTAG_ICCPROFILE) && decoding->options.keep_inks)
        return FAIL_FORMAT("applying the profile of CMYK with further samples is not supported");
    else if (has_tag(tiff, TIFFTAG_ICCPROFILE))
        notify(&decoding->notices, CMYK_PROFILE_NOTICE);
    TRY(read_note(tiff, TIFFTAG_XMLPACKET, NOTE_XMP, metadata));
    metadata->has_unread_exif = has_tag(tiff, TIFFTAG_EXIFIFD) || has_tag(tiff, TIFFTAG_GPSIFD) ||
                                has_tag(tiff, TIFFTAG_IMAGEDESCRIPTION);
    metadata->is_georeferenced = has_tag(tiff, PIXEL_SCALE) || has_tag(tiff, TIE_POINTS) ||
                                 has_tag(tiff, TRANSFORMATION) || has_tag(tiff, GEO_KEYS) ||
                                 has_tag(tiff, CAMERA_MODEL);
    uint16_t unit = RESUNIT_INCH;
    TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    for (int axis = 0; axis < 2 && unit != RESUNIT_NONE; axis++) {
        float density = 0;
        TIFFGetField(tiff, axis ? TIFFTAG_YRESOLUTION : TIFFTAG_XRESOLUTION, &density);
        if (density > 0 && density < 1e7)
            metadata->dots_per_inch[axis] = density * (unit == RESUNIT_CENTIMETER ? 2.54 : 1);
    }
    return FRAGMA_OK;
}

static fragma_status read_tiff(struct tiff_file *file, struct decoding *decoding)
{
    struct outline outline = {0};
    TRY(check_not_raw(file));
    TRY(survey_pages(file, &outline));
    /* A caller that is about to scale wants a picture. */
    const int pages = outline.pages_differ || decoding->options.target ? 1 : outline.pages;
    TRY(make_room(decoding, &outline, pages));
    TRY(read_metadata(file->tiff, &outline.first, decoding));
    report_omissions(file->tiff, decoding, outline.pages);
    for (int index = 0; index < pages; index++) {
        struct tiff_page page;
        bool found = true;
        if (index)
            TRY(next_page(file, &found));
        TRY(tiff_describe_page(file, &page));
        TRY(tiff_check(file, found && pages_match(&page, &outline.first)));
        TRY(tiff_read_page(file, &page, index * (int)page.height));
    }
    if (pages < outline.pages)
        notify(&decoding->notices, "only the first of the TIFF's %d pages is read%s", outline.pages,
               outline.pages_differ ? ", since they differ in size or type" : "");
    return decoding->image->form.type ? finish_volume(decoding) : FRAGMA_OK;
}

fragma_status decode_tiff(struct decoding *decoding)
{
    struct tiff_file file = {.decoding = decoding};
    TRY(decoding_hold_file(decoding));
    fragma_status status = tiff_open(&file, "rm", decoding->budget);
    if (!status)
        status = read_tiff(&file, decoding);
    tiff_close(&file);
    return status;
}
