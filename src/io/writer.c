/* From an array to a file: convert, stage, encode, commit. */
#include "base/sized.h"
#include "io/conform.h"
#include "io/stage.h"

#include <stdlib.h>

enum { DEFAULT_COMPRESSION = 2, DEFAULT_RANK = 2 };

#define WRITTEN_FORMATS "png, jpg, webp, avif, tiff, npy, csv, tsv, pnm, pgm, ppm, pfm or exr"

struct fragma_writer {
    const struct codec *codec;
    struct encoding encoding;
    fragma_metadata metadata; /* A copy of the caller's. */
    float background[3];
    struct staged_file *stage;
    bool keeps_rank; /* A .npy gets the array's own. */
    enum { WRITER_EMPTY, WRITER_FILLED, WRITER_SPENT } state;
};

static fragma_status choose_format(const char *path, fragma_save_desc *options)
{
    if (!options->format)
        options->format = fragma_format_from_path(path);
    const struct codec *codec = codec_of(options->format);
    if (!codec)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "cannot tell which format to write: give an extension or "
                    "`format`, one of " WRITTEN_FORMATS);
    if (!codec->encode && codec->types)
        return fail_not_built(FRAGMA_ERROR_ARGUMENT, codec);
    if (options->lossless && options->format == FRAGMA_FORMAT_JPEG)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "JPEG cannot be lossless; PNG, WebP, AVIF and TIFF can");
    if (!codec->encode)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s %s: choose " WRITTEN_FORMATS, codec->title,
                    codec->recognise ? "is only read, not written" : "is for streams of frames");
    return conform_check_type(codec, options->type);
}

static fragma_status check_range(const char *name, int value, int low, int high)
{
    if (value && (value < low || value > high))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the %s must be from %d to %d, not %d", name, low, high,
                    value);
    return FRAGMA_OK;
}

static fragma_status settle_options(const char *path, fragma_save_desc *options)
{
    TRY(choose_format(path, options));
    TRY(check_range("quality", options->quality, 1, 100));
    TRY(check_range("compression", options->compression, 1, 9));
    TRY(check_range("rank", options->rank, 1, 3));
    TRY(check_range("content", (int)options->content, 1, FRAGMA_CONTENT_LINEAR));
    if (!options->quality)
        options->quality = codec_of(options->format)->quality;
    if (!options->compression)
        options->compression = DEFAULT_COMPRESSION;
    if (!options->content && options->metadata)
        options->content = options->metadata->info.content;
    return FRAGMA_OK;
}

static fragma_status start_writer(fragma_writer *writer, const char *path,
                                  const fragma_save_desc *options)
{
    const fragma_metadata *metadata = options->metadata;
    if (metadata)
        TRY(metadata_copy(&writer->metadata, metadata, options->strip_profile ? BIT(NOTE_ICC) : 0));
    if (options->strip_profile)
        writer->metadata.tags = (struct colour_tags){0};
    struct encoding *encoding = &writer->encoding;
    TRY(fragma_sink_open(path,
                         FRAGMA_DESC(sink, .temporary = options->temporary, .user = options->user),
                         &encoding->sink));
    writer->codec = codec_of(options->format);
    encoding->options = *options;
    encoding->options.metadata = NULL;
    if (options->background)
        encoding->options.background =
            memcpy(writer->background, options->background, sizeof writer->background);
    writer->keeps_rank = !options->rank && !(metadata && metadata->lends_rank);
    if (!options->rank)
        encoding->options.rank = writer->keeps_rank ? DEFAULT_RANK : metadata->info.rank;
    encoding->budget = codec_budget(options->max_memory);
    encoding->notices =
        (struct notices){fragma_sink_name(encoding->sink), options->log, options->user};
    return FRAGMA_OK;
}

fragma_status fragma_writer_open(const char *path, const fragma_save_desc *desc,
                                 fragma_writer **writer)
{
    REQUIRE(writer);
    *writer = NULL;
    REQUIRE(path);
    fragma_save_desc options;
    TRY(READ_DESC(options, desc));
    TRY(name_failure(settle_options(path, &options),
                     strcmp(path, "-") == 0 ? "standard output" : path));
    fragma_writer *made = calloc(1, sizeof *made);
    const fragma_status status = made ? start_writer(made, path, &options) : FAIL_MEMORY();
    if (status)
        fragma_writer_destroy(made);
    else
        *writer = made;
    return status;
}

void fragma_writer_destroy(fragma_writer *writer)
{
    if (!writer)
        return;
    stage_disown(writer->stage);
    fragma_sink_destroy(writer->encoding.sink);
    metadata_clear(&writer->metadata);
    free(writer);
}

static fragma_status plan_form(fragma_writer *writer, struct image_form form, fragma_alpha alpha,
                               struct conformance *plan)
{
    fragma_save_desc options = writer->encoding.options;
    const bool is_npy = options.format == FRAGMA_FORMAT_NPY, is_picture = form_is_picture(&form);
    if (!is_picture && !writer->codec->holds_volumes)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "%s cannot hold the shape %s, only (H, W) or (H, W, C) with 1 to 4 channels; a "
                    ".npy or a TIFF can",
                    writer->codec->title, dims_name(&form.dims).text);
    if (options.type == form.type)
        options.type = form.type == FRAGMA_BOOL ? FRAGMA_TYPE_DEFAULT : form.type;
    else if (options.type && !is_picture)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "an array of the shape %s is saved in its own type, %s",
                    dims_name(&form.dims).text, fragma_type_name(form.type));
    if (!is_picture)
        options.content = FRAGMA_CONTENT_NUMBERS;
    struct shape shape;
    TRY(dims_storage(&form.dims, form.type, &shape));
    TRY(conform_plan(writer->codec, &options, writer->metadata.info.type, shape, alpha, plan));
    form.type = plan->converts ? plan->stored.type : form.type;
    const bool has_form =
        !is_picture || (is_npy && (writer->keeps_rank || form.type == FRAGMA_BOOL));
    writer->encoding.alpha = plan->stored_alpha;
    writer->encoding.form = has_form ? form : (struct image_form){0};
    return FRAGMA_OK;
}

static fragma_status plan_values(fragma_writer *writer, struct image_form form, fragma_alpha alpha,
                                 struct conformance *plan)
{
    const char *name = writer->encoding.notices.name;
    if (writer->state != WRITER_EMPTY)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: the writer has already been given its values",
                    name);
    return name_failure(plan_form(writer, form, alpha, plan), name);
}

/* Reads an array descriptor, with the defaults that fragma_array_create() has. */
static fragma_status plan_described(fragma_writer *writer, const fragma_array_desc *given,
                                    fragma_array_desc *desc, struct conformance *plan)
{
    TRY(READ_DESC(*desc, given));
    struct image_form form = {.type = desc->type ? desc->type : FRAGMA_F32};
    const struct shape shape = {desc->width, desc->height ? desc->height : 1,
                                desc->channels ? desc->channels : 1, FRAGMA_U8};
    if (desc->shape)
        TRY(dims_make(desc->rank, desc->shape, &form.dims));
    else
        TRY(name_failure(shape_check(shape), writer->encoding.notices.name));
    if (!desc->shape)
        form.dims = dims_of_picture(shape);
    return plan_values(writer, form, desc->alpha, plan);
}

static fragma_status replace_stage(fragma_writer *writer, struct shape shape)
{
    const struct staged_file *old = writer->stage;
    if (old && stage_is_in_output(old) && !shape_equal(old->image.shape, shape))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: the file has been started as %s",
                    writer->encoding.notices.name, shape_name(old->image.shape).text);
    stage_disown(writer->stage);
    writer->stage = NULL;
    return stage_create(&writer->encoding, shape, &writer->stage);
}

fragma_status fragma_writer_create_array(fragma_writer *writer, fragma_context *context,
                                         const fragma_array_desc *shape, fragma_array **array)
{
    REQUIRE(array);
    *array = NULL;
    REQUIRE(writer);
    fragma_array_desc desc;
    struct conformance plan = {0};
    TRY(plan_described(writer, shape, &desc, &plan));
    if (plan.converts || (desc.type == FRAGMA_BOOL && !writer->encoding.form.type))
        return fragma_array_create(context,
                                   FRAGMA_DESC(array, .width = desc.width, .height = desc.height,
                                               .channels = desc.channels, .type = desc.type,
                                               .alpha = desc.alpha, .shape = desc.shape,
                                               .rank = desc.rank),
                                   array);
    TRY(replace_stage(writer, plan.stored));
    return stage_create_array(writer->stage, context, desc.alpha, array);
}

static fragma_status convert_to_stage(fragma_writer *writer, fragma_array *array,
                                      const struct conformance *plan, fragma_convert_report *report)
{
    fragma_convert_desc conversion = plan->conversion;
    TRY(replace_stage(writer, plan->stored));
    TRY(stage_create_array(writer->stage, fragma_array_context(array), plan->stored_alpha,
                           &conversion.into));
    conversion.report = report;
    const fragma_status status = fragma_convert(array, &conversion, NULL);
    fragma_array_destroy(conversion.into);
    return status;
}

static fragma_status put_converted(fragma_writer *writer, fragma_array *array,
                                   struct conformance *plan)
{
    fragma_convert_report report = {.size = sizeof report};
    const bool wanted = writer->encoding.notices.log || plan->may_widen;
    TRY(convert_to_stage(writer, array, plan, wanted ? &report : NULL));
    if (plan->may_widen && report.clipped) {
        plan->stored.type = plan->conversion.type = FRAGMA_U16;
        TRY(convert_to_stage(writer, array, plan, &report));
    }
    if (writer->metadata.is_mask && plan->given.type == FRAGMA_I8 &&
        writer->codec->content == FRAGMA_CONTENT_PICTURE)
        TRY(stage_whiten(writer->stage));
    conform_report(&writer->encoding, plan, &report);
    return FRAGMA_OK;
}

fragma_status fragma_writer_put(fragma_writer *writer, fragma_array *array)
{
    REQUIRE(writer);
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(array, &info));
    struct conformance plan = {0};
    struct image_form form = {.type = info.type};
    TRY(dims_make(info.rank, info.shape, &form.dims));
    TRY(plan_values(writer, form, info.alpha, &plan));
    if (plan.converts) {
        TRY(put_converted(writer, array, &plan));
    } else if (stage_is_under(writer->stage, array)) {
        /* The values are in place, unless a job has yet to write them. */
        double pixel[4];
        if (info.is_picture)
            TRY(fragma_array_read(array, FRAGMA_DESC(transfer, .width = 1, .height = 1), pixel));
    } else if (!info.is_picture && exceeds_share(writer->encoding.budget, info.bytes)) {
        TRY(replace_stage(writer, plan.stored));
        TRY(stage_fill_by_pages(writer->stage, array));
    } else {
        TRY(replace_stage(writer, plan.stored));
        TRY(stage_fill_from_array(writer->stage, array));
    }
    writer->state = WRITER_FILLED;
    return FRAGMA_OK;
}

fragma_status fragma_writer_put_pixels(fragma_writer *writer, const fragma_array_desc *pixels)
{
    REQUIRE(writer);
    fragma_array_desc desc;
    struct conformance plan = {0};
    TRY(plan_described(writer, pixels, &desc, &plan));
    REQUIRE(desc.data);
    const size_t row = (size_t)shape_row_bytes(plan.given);
    if (desc.stride && desc.stride < row)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the stride %zu is less than a row's %zu bytes",
                    desc.stride, row);
    if (plan.converts)
        return FAIL(
            FRAGMA_ERROR_ARGUMENT, "%s: writing %s as %s needs a conversion, and so a context",
            writer->encoding.notices.name, shape_name(plan.given).text, writer->codec->title);
    TRY(replace_stage(writer, plan.stored));
    TRY(stage_fill_from_rows(writer->stage, desc.data, desc.stride ? desc.stride : row));
    writer->state = WRITER_FILLED;
    return FRAGMA_OK;
}

fragma_status fragma_writer_encode(fragma_writer *writer, fragma_sink **sink)
{
    REQUIRE(sink);
    *sink = NULL;
    REQUIRE(writer);
    struct encoding encoding = writer->encoding;
    if (writer->state != WRITER_FILLED || !writer->stage)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: the writer has no values to commit",
                    encoding.notices.name);
    writer->state = WRITER_SPENT;
    fragma_metadata kept = {0};
    encoding.image = &writer->stage->image;
    struct band band = {.image = encoding.image};
    encoding.band = &band;
    encoding.metadata = &kept;
    fragma_status status = conform_metadata(&encoding, &writer->metadata, &kept);
    if (!status && !stage_is_in_output(writer->stage))
        status = writer->codec->encode(&encoding);
    band_clear(&band);
    metadata_clear(&kept);
    TRY(name_failure(status, encoding.notices.name));
    *sink = encoding.sink;
    return FRAGMA_OK;
}

fragma_status fragma_writer_commit(fragma_writer *writer)
{
    REQUIRE(writer);
    fragma_sink *sink;
    TRY(fragma_writer_encode(writer, &sink));
    return fragma_sink_commit(sink);
}

fragma_status fragma_save(fragma_array *array, const char *path, const fragma_save_desc *desc)
{
    REQUIRE(array);
    fragma_writer *writer = NULL;
    TRY(fragma_writer_open(path, desc, &writer));
    fragma_status status = fragma_writer_put(writer, array);
    if (!status)
        status = fragma_writer_commit(writer);
    fragma_writer_destroy(writer);
    return status;
}
