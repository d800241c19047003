/* From a source to an upright image and its metadata. */
#include "base/sized.h"
#include "io/codec.h"
#include "io/source.h"

#include <stdlib.h>

#define DEFAULT_MAX_PIXELS (UINT64_C(1) << 30)
#define DEFAULT_MAX_MEMORY (UINT64_C(1) << 30)

/* Runs while the image is still as it was stored. */
static void record_extent(const struct decoding *decoding)
{
    const struct shape shape = decoding->image->shape;
    const struct turn turn = orientation_turn(decoding->orientation);
    const bool reduced = decoding->reduction > 1;
    const int decoded[] = {shape.width, shape.height};
    const int full[] = {reduced ? decoding->full_width : shape.width,
                        reduced ? decoding->full_height : shape.height};
    const int x = turn.transpose, y = !turn.transpose;
    fragma_metadata *metadata = decoding->metadata;
    fragma_metadata_info *info = &metadata->info;
    info->width = full[x];
    info->height = full[y];
    info->window_width = (double)full[x] / decoding->reduction;
    info->window_height = (double)full[y] / decoding->reduction;
    /* The last reduced pixel may be partly outside the picture, and a flip makes it the first. */
    info->window_x = turn.flip_x ? decoded[x] - info->window_width : 0;
    info->window_y = turn.flip_y ? decoded[y] - info->window_height : 0;
    const double density[] = {metadata->dots_per_inch[x], metadata->dots_per_inch[y]};
    memcpy(metadata->dots_per_inch, density, sizeof density);
}

static fragma_status read_whole_file(struct decoding *decoding)
{
    TRY(source_hold(decoding->source, decoding->budget, false, &decoding->file,
                    &decoding->file_size));
    if (decoding->file_size == UINT64_MAX)
        return FAIL_FORMAT("decoding would take more memory than %s, for the file alone",
                           decoding->bounded ? "`max_memory` allows" : "the host has");
    return decoding->file.size ? FRAGMA_OK : decoding_check_memory(decoding, decoding->file_size);
}

static fragma_status decode(struct decoding *decoding)
{
    fragma_metadata_info *info = &decoding->metadata->info;
    TRY(fragma_source_get_format(decoding->source, &info->format));
    const struct codec *codec = codec_of(info->format);
    if (!codec) {
        struct bytes start;
        TRY(source_peek(decoding->source, 0, &start));
        return fail_unrecognised(start);
    }
    if (!codec->decode && codec->library)
        return fail_not_built(FRAGMA_ERROR_FORMAT, codec);
    if (!codec->decode)
        return FAIL_FORMAT("this is a %s video, where a single image is needed", codec->title);
    info->content = codec->content;
    info->rank = 2;
    decoding->metadata->lends_rank = !decoding->options.as_numpy;
    if (!codec->reads_source)
        TRY(read_whole_file(decoding));
    const fragma_status status = codec->decode(decoding);
    /* A file that changes looks damaged, or decodes to a mix of old and new. */
    TRY(source_check_unchanged(decoding->source));
    if (status == FRAGMA_ERROR_CANCELLED && decoding->measures) {
        record_extent(decoding);
        return FRAGMA_OK;
    }
    TRY(status);
    TRY(band_flush(&decoding->band));
    fragma_image *image = decoding->image;
    info->type = image->form.type ? image->form.type : image->shape.type;
    if (image->shape.channels % 2 == 0 && !image->alpha && info->content != FRAGMA_CONTENT_NUMBERS)
        image->alpha = codec->alpha;
    if (!form_is_picture(&image->form))
        return FRAGMA_OK;
    const int colours = image->shape.channels - (image->alpha != FRAGMA_ALPHA_NONE);
    if (colours % 2)
        decoding->metadata->info.colors = colours;
    record_extent(decoding);
    return image_orient(image, decoding->orientation,
                        exceeds_share(decoding->budget, shape_bytes(image->shape)));
}

static fragma_status read_options(const fragma_load_desc *desc, fragma_load_desc *options)
{
    TRY(READ_DESC(*options, desc));
    if (options->metadata)
        *options->metadata = NULL;
    if ((unsigned)options->decimal > FRAGMA_DECIMAL_COMMA)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_decimal", (int)options->decimal);
    if (!options->max_pixels)
        options->max_pixels = DEFAULT_MAX_PIXELS;
    return FRAGMA_OK;
}

static fragma_status decode_image(fragma_source *source, fragma_load_desc options, bool measures,
                                  fragma_image **image)
{
    REQUIRE(source);
    struct decoding decoding = {
        .options = options,
        .measures = measures,
        .notices = {fragma_source_name(source), options.log, options.user},
        .source = source,
        .budget = codec_budget(options.max_memory),
        .bounded = options.max_memory != 0,
        .image = calloc(1, sizeof(fragma_image)),
        .metadata = calloc(1, sizeof(fragma_metadata)),
        .orientation = 1,
        .reduction = 1,
    };
    if (!decoding.bounded)
        decoding.options.max_memory = DEFAULT_MAX_MEMORY;
    decoding.band = (struct band){.image = decoding.image, .writes = true};
    fragma_status status = decoding.image && decoding.metadata ? decode(&decoding) : FAIL_MEMORY();
    band_clear(&decoding.band);
    /* The only arguments left to be wrong are the file's own figures. */
    if (status == FRAGMA_ERROR_ARGUMENT)
        status = FRAGMA_ERROR_FORMAT;
    if (status)
        fragma_image_destroy(decoding.image);
    else
        *image = decoding.image;
    if (status || !options.metadata)
        fragma_metadata_destroy(decoding.metadata);
    else
        *options.metadata = decoding.metadata;
    return name_failure(status, decoding.notices.name);
}

fragma_status fragma_image_decode(fragma_source *source, const fragma_load_desc *desc,
                                  fragma_image **image)
{
    REQUIRE(image);
    *image = NULL;
    fragma_load_desc options;
    TRY(read_options(desc, &options));
    return decode_image(source, options, false, image);
}

/* Having a target at all selects a TIFF's first page. */
static void ask_for_full_scale(void *user, int32_t width, int32_t height, int32_t *target_width,
                               int32_t *target_height)
{
    (void)user;
    *target_width = width;
    *target_height = height;
}

fragma_status fragma_image_measure(fragma_source *source, const fragma_load_desc *desc,
                                   int32_t *width, int32_t *height)
{
    REQUIRE(width);
    REQUIRE(height);
    fragma_load_desc given;
    TRY(read_options(desc, &given));
    fragma_metadata *metadata = NULL;
    fragma_image *image = NULL;
    const fragma_status status = decode_image(source,
                                              (fragma_load_desc){.metadata = &metadata,
                                                                 .max_pixels = given.max_pixels,
                                                                 .max_memory = given.max_memory,
                                                                 .target = ask_for_full_scale},
                                              true, &image);
    *width = metadata ? metadata->info.width : 0;
    *height = metadata ? metadata->info.height : 0;
    fragma_metadata_destroy(metadata);
    fragma_image_destroy(image);
    return status;
}

fragma_status fragma_load(fragma_context *context, const char *path, const fragma_load_desc *desc,
                          fragma_array **array)
{
    REQUIRE(array);
    *array = NULL;
    fragma_load_desc options;
    TRY(read_options(desc, &options));
    REQUIRE(context);
    fragma_source *source = NULL;
    TRY(fragma_source_open(path, &source));
    fragma_image *image = NULL;
    fragma_status status = fragma_image_decode(source, desc, &image);
    fragma_source_destroy(source);
    if (image)
        status = fragma_image_to_array(image, context, array);
    if (status && options.metadata) {
        fragma_metadata_destroy(*options.metadata);
        *options.metadata = NULL;
    }
    return status;
}
