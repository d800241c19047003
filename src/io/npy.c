/* The values of NumPy's .npy files, in memory or left on disk. */
#include "io/npy.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/codec.h"
#include "io/source.h"
#include "os/descriptor.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { LONGEST_HEADER = 1 << 20 };

/* A file that stays on disk. */
struct stream {
    char *name;
    int descriptor;
    struct file_stamp stamp;
    bool is_copy;   /* A scratch file has taken the place of the stamped one. */
    uint64_t start; /* Of the values. */
    struct npy_layout layout;
    /* Where the file's bytes are not the array's: a part of the array, decoded. */
    struct rect held;
    fragma_image part;
    uint8_t *stored; /* The same part as the file has it. */
};

bool recognise_npy(struct bytes start)
{
    return bytes_start_with(start, LITERAL(NPY_MAGIC));
}

static uint64_t stored_bytes(const struct npy_layout *layout, int width, int height)
{
    return (uint64_t)width * (uint64_t)height * (uint64_t)layout->shape.channels *
           layout->stored_size;
}

static bool is_narrowed(const struct npy_layout *layout)
{
    return layout->stored_size != fragma_type_size(layout->shape.type);
}

static bool is_verbatim(const struct npy_layout *layout)
{
    return !layout->swapped && !layout->fortran && !is_narrowed(layout);
}

/* Fills an image's first rows and columns from stored values, which it spoils. */
static void unpack(const struct npy_layout *layout, uint8_t *stored, int width, int height,
                   fragma_image *image)
{
    const size_t size = (size_t)stored_bytes(layout, width, height);
    if (layout->swapped)
        bytes_swap(stored, size, layout->stored_size);
    for (size_t at = 0; is_narrowed(layout) && at < size; at += layout->stored_size) {
        long double wide = 0;
        memcpy(&wide, stored + at, sizeof wide);
        const double narrow = (double)wide;
        memcpy(stored + at, &narrow, sizeof narrow);
    }
    const ptrdiff_t step = (ptrdiff_t)layout->stored_size, channels = layout->shape.channels;
    const size_t value = fragma_type_size(layout->shape.type);
    for (ptrdiff_t channel = 0; channel < channels; channel++) {
        const struct grid to = {image->data + (size_t)channel * value, channels * (ptrdiff_t)value,
                                (ptrdiff_t)image->stride};
        const struct grid from =
            layout->fortran
                ? (struct grid){stored + channel * step * width * height, step * height, step}
                : (struct grid){stored + channel * step, step * channels, step * channels * width};
        grid_copy(to, from, width, height, value);
    }
}

static fragma_status read_stored(const struct stream *stream, uint64_t offset, size_t size,
                                 void *to)
{
    size_t got = 0;
    if (!os_read(stream->descriptor, stream->start + offset, to, size, size, &got))
        return FAIL(FRAGMA_ERROR_FILE, "%s: cannot read: %s", stream->name, strerror(errno));
    if (got < size)
        return FAIL(FRAGMA_ERROR_FILE, "%s: the file shrank while it was read", stream->name);
    return stream->is_copy ? FRAGMA_OK : file_stamp_check(&stream->stamp, stream->descriptor);
}

/* Decodes the part that holds a pixel: whole rows, or a piece of one. */
static fragma_status hold(struct stream *stream, int x, int y)
{
    const struct npy_layout *layout = &stream->layout;
    const struct shape whole = layout->shape, room = stream->part.shape;
    struct rect part = {x - x % room.width, y - y % room.height, 0, 0};
    part.width = MIN(room.width, whole.width - part.x);
    part.height = MIN(room.height, whole.height - part.y);
    stream->held = (struct rect){0};
    const size_t run = (size_t)part.height * layout->stored_size;
    uint8_t *to = stream->stored;
    for (int channel = 0; layout->fortran && channel < whole.channels; channel++)
        for (int column = part.x; column < part.x + part.width; column++, to += run) {
            const uint64_t runs = (uint64_t)channel * (uint64_t)whole.width + (uint64_t)column;
            const uint64_t index = runs * (uint64_t)whole.height + (uint64_t)part.y;
            TRY(read_stored(stream, index * layout->stored_size, run, to));
        }
    if (!layout->fortran)
        TRY(read_stored(stream,
                        stored_bytes(layout, whole.width, part.y) + stored_bytes(layout, part.x, 1),
                        (size_t)stored_bytes(layout, part.width, part.height), to));
    unpack(layout, stream->stored, part.width, part.height, &stream->part);
    stream->held = part;
    return FRAGMA_OK;
}

static fragma_status read_stream(void *user, uint64_t offset, size_t size, void *to)
{
    struct stream *stream = user;
    const struct shape shape = stream->layout.shape;
    if (offset > shape_bytes(shape) || size > shape_bytes(shape) - offset)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: a read lies beyond the array", stream->name);
    if (is_verbatim(&stream->layout))
        return read_stored(stream, offset, size, to);
    const size_t pixel = shape_pixel_bytes(shape);
    const struct rect *held = &stream->held;
    for (size_t done = 0, count = 0; done < size; done += count) {
        const uint64_t along = (offset + done) % shape_row_bytes(shape);
        const int x = (int)(along / pixel), y = (int)((offset + done) / shape_row_bytes(shape));
        if (x < held->x || x - held->x >= held->width || y < held->y || y - held->y >= held->height)
            TRY(hold(stream, x, y));
        const size_t first = (size_t)(along - (uint64_t)held->x * pixel);
        count = MIN(size - done, (size_t)held->width * pixel - first);
        memcpy((char *)to + done, image_row(&stream->part, y - held->y) + first, count);
    }
    return FRAGMA_OK;
}

static void close_stream(void *user)
{
    struct stream *stream = user;
    if (stream->descriptor >= 0)
        os_close(stream->descriptor);
    image_clear(&stream->part);
    free(stream->stored);
    free(stream->name);
    free(stream);
}

static fragma_status check_length(const struct npy_layout *layout, uint64_t available)
{
    const uint64_t needed = (uint64_t)dims_count(&layout->dims) * layout->stored_size;
    if (available >= needed)
        return FRAGMA_OK;
    return FAIL_FORMAT("the NPY file is truncated: %s needs %" PRIu64 " bytes, and %" PRIu64
                       " are there",
                       dims_are_picture(&layout->dims) ? shape_name(layout->shape).text
                                                       : dims_name(&layout->dims).text,
                       needed, available);
}

/* Whether the values are in an order that unpack() does not know. */
static bool needs_reordering(const struct npy_layout *layout)
{
    return layout->fortran && !dims_are_picture(&layout->dims);
}

/* A band of such an array is scattered all over its file, so it is put in order once. */
static fragma_status reorder_stream(struct stream *stream, uint64_t buffer_bytes)
{
    const struct npy_values from = {stream->descriptor, stream->start};
    const struct npy_values to = {os_open_scratch()};
    fragma_status status = FRAGMA_OK;
    if (to.descriptor < 0 || !npy_reorder_file(&stream->layout, &from, &to, buffer_bytes))
        status = FAIL(FRAGMA_ERROR_FILE, "%s: cannot copy its values into C order, in TMPDIR: %s",
                      stream->name, strerror(errno));
    if (!status)
        status = file_stamp_check(&stream->stamp, from.descriptor);
    os_close(from.descriptor);
    stream->descriptor = to.descriptor;
    stream->start = 0;
    stream->is_copy = true;
    stream->layout.fortran = false;
    return status;
}

static fragma_status open_stream(struct decoding *decoding, const struct npy_layout *layout)
{
    struct stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return FAIL_MEMORY();
    *stream = (struct stream){
        .name = string_copy(decoding->notices.name), .descriptor = -1, .layout = *layout};
    *decoding->image = (fragma_image){.shape = layout->shape,
                                      .form = decoding->image->form,
                                      .read = read_stream,
                                      .close = close_stream,
                                      .stream = stream};
    if (!stream->name)
        return FAIL_MEMORY();
    stream->stamp = source_stamp(decoding->source);
    struct shape part = layout->shape;
    uint64_t available = 0;
    TRY(source_detach(decoding->source, stored_bytes(layout, part.width, part.height),
                      &stream->descriptor, &stream->start, &available));
    TRY(check_length(layout, available));
    if (needs_reordering(layout))
        TRY(reorder_stream(stream, decoding->options.max_memory / 8));
    if (is_verbatim(&stream->layout))
        return FRAGMA_OK;
    const uint64_t pixels = MAX(decoding->options.max_memory / 8 / stored_bytes(layout, 1, 1), 1);
    part.height = (int)CLAMP(pixels / (uint64_t)part.width, 1, (uint64_t)part.height);
    part.width = (int)MIN(pixels, (uint64_t)part.width);
    TRY(image_allocate(&stream->part, part));
    stream->stored = malloc((size_t)stored_bytes(layout, part.width, part.height));
    return stream->stored ? FRAGMA_OK : FAIL_MEMORY();
}

static fragma_status read_exactly(fragma_source *source, void *to, size_t size)
{
    size_t got = 0;
    TRY(fragma_source_read(source, to, size, &got));
    return got == size ? FRAGMA_OK : FAIL_TRUNCATED("NPY");
}

/* Spoils `stored`. */
static fragma_status unpack_whole(struct npy_layout layout, uint8_t *stored, fragma_image *image)
{
    const struct shape shape = layout.shape;
    const bool reorders = needs_reordering(&layout);
    layout.fortran &= !reorders;
    if (reorders && is_verbatim(&layout) && image->stride == image_row_bytes(image)) {
        npy_reorder(&layout.dims, layout.stored_size, stored, image->data);
        return FRAGMA_OK;
    }
    uint8_t *ordered = NULL;
    if (reorders) {
        ordered = malloc((size_t)stored_bytes(&layout, shape.width, shape.height));
        if (!ordered)
            return FAIL_MEMORY();
        npy_reorder(&layout.dims, layout.stored_size, stored, ordered);
    }
    unpack(&layout, ordered ? ordered : stored, shape.width, shape.height, image);
    free(ordered);
    return FRAGMA_OK;
}

static fragma_status read_values(struct decoding *decoding, const struct npy_layout *layout)
{
    fragma_image *image = decoding->image;
    const struct shape shape = layout->shape;
    const size_t size = (size_t)stored_bytes(layout, shape.width, shape.height);
    TRY(image_allocate(image, shape));
    if (!dims_count(&layout->dims))
        return FRAGMA_OK;
    if (is_verbatim(layout) && image->stride == image_row_bytes(image))
        return read_exactly(decoding->source, image->data, size);
    if (is_verbatim(layout)) {
        for (int y = 0; y < shape.height; y++)
            TRY(read_exactly(decoding->source, image_row(image, y), image_row_bytes(image)));
        return FRAGMA_OK;
    }
    uint8_t *stored = malloc(size);
    fragma_status status = stored ? read_exactly(decoding->source, stored, size) : FAIL_MEMORY();
    if (!status)
        status = unpack_whole(*layout, stored, image);
    free(stored);
    return status;
}

static fragma_status read_header(fragma_source *source, struct npy_layout *layout)
{
    uint8_t start[sizeof NPY_MAGIC + 1], length[4] = {0};
    TRY(read_exactly(source, start, sizeof start));
    const int version = start[sizeof NPY_MAGIC - 1];
    if (version < 1 || version > 3)
        return FAIL_FORMAT("NPY version %d is not supported", version);
    TRY(read_exactly(source, length, version == 1 ? 2 : 4));
    const size_t size = bytes_number((struct bytes){length, sizeof length}, 0, sizeof length);
    if (size > LONGEST_HEADER)
        return FAIL_FORMAT("the NPY header is damaged: it claims %zu bytes", size);
    uint8_t *text = malloc(size + 1);
    fragma_status status = text ? read_exactly(source, text, size) : FAIL_MEMORY();
    if (!status)
        status = npy_parse_header((struct bytes){text, size}, layout);
    free(text);
    return status;
}

static fragma_status choose_form(struct decoding *decoding, const struct npy_layout *layout)
{
    const bool is_picture = dims_are_picture(&layout->dims), as_numpy = decoding->options.as_numpy;
    if (!as_numpy && !dims_count(&layout->dims))
        return FAIL_FORMAT("the array is empty");
    const bool flattens = decoding->options.flatten;
    if (!as_numpy && !is_picture && !flattens && !decoding->options.volumes)
        return FAIL_FORMAT(
            "the array has %d dimensions and the shape %s, but this needs (N,), (H, W) "
            "or (H, W, C) with 1 to 4 channels; `as_numpy` takes any shape",
            layout->dims.rank, dims_name(&layout->dims).text);
    if (!is_picture)
        decoding->metadata->dims = layout->dims;
    decoding->metadata->info.rank = layout->dims.rank;
    decoding->metadata->lends_rank = is_picture && !as_numpy;
    decoding->metadata->is_mask = layout->is_mask && !as_numpy;
    const fragma_type type = as_numpy && layout->is_mask ? FRAGMA_BOOL : layout->shape.type;
    if (as_numpy || (!is_picture && !flattens))
        decoding->image->form = (struct image_form){layout->dims, type};
    return FRAGMA_OK;
}

fragma_status decode_npy(struct decoding *decoding)
{
    struct npy_layout layout = {0};
    TRY(read_header(decoding->source, &layout));
    TRY(choose_form(decoding, &layout));
    TRY(check_length(&layout, source_bytes_left(decoding->source)));
    if (is_narrowed(&layout))
        notify(&decoding->notices, "long double values were rounded to f64");
    if (shape_bytes(layout.shape) > decoding->options.max_memory / 4 && dims_count(&layout.dims) &&
        !source_is_memory(decoding->source))
        return open_stream(decoding, &layout);
    return read_values(decoding, &layout);
}

fragma_status encode_npy(const struct encoding *encoding)
{
    const fragma_image *image = encoding->image;
    const struct npy_header header = npy_make_header(image, encoding->options.rank);
    TRY(fragma_sink_write(encoding->sink, header.bytes, sizeof header.bytes));
    if (image->stride == image_row_bytes(image))
        return fragma_sink_write(encoding->sink, image->data, (size_t)npy_value_bytes(image));
    for (int y = 0; y < image->shape.height; y++)
        TRY(fragma_sink_write(encoding->sink, image_row(image, y), image_row_bytes(image)));
    return FRAGMA_OK;
}
