#include "io/stage.h"

#include "base/numbers.h"
#include "io/npy.h"
#include "io/sink.h"

#include <fragma/graph.h>

#include <stdlib.h>

enum { BAND_BYTES = 8 << 20 };

static void release_stage(void *user)
{
    struct staged_file *stage = user;
    if (atomic_fetch_sub(&stage->owners, 1) == 1) {
        image_clear(&stage->image);
        free(stage);
    }
}

void stage_disown(struct staged_file *stage)
{
    if (!stage)
        return;
    stage->sink = NULL;
    release_stage(stage);
}

static fragma_status check_sink(const struct staged_file *stage)
{
    if (!stage->sink)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the array's writer has been destroyed");
    return FRAGMA_OK;
}

static fragma_status read_stage(void *user, uint64_t offset, size_t size, void *to)
{
    const struct staged_file *stage = user;
    TRY(check_sink(stage));
    if (!stage_is_in_output(stage))
        return stage->image.read(stage->image.stream, offset, size, to);
    return sink_read_at(stage->sink, sizeof(struct npy_header) + offset, to, size);
}

static fragma_status write_stage(void *user, uint64_t offset, size_t size, const void *from)
{
    const struct staged_file *stage = user;
    TRY(check_sink(stage));
    if (!stage_is_in_output(stage))
        return stage->image.write(stage->image.stream, offset, size, from);
    return sink_write_at(stage->sink, sizeof(struct npy_header) + offset, from, size);
}

/* The last byte gives the file its length, whatever is written later. */
static fragma_status start_npy(struct staged_file *stage, int rank)
{
    const struct npy_header header = npy_make_header(&stage->image, rank);
    TRY(sink_write_at(stage->sink, 0, header.bytes, sizeof header.bytes));
    return write_stage(stage, shape_bytes(stage->image.shape) - 1, 1, "");
}

fragma_status stage_create(const struct encoding *encoding, struct shape shape,
                           struct staged_file **stage)
{
    struct staged_file *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    atomic_init(&made->owners, 1);
    made->image.shape = shape;
    made->image.form = encoding->form;
    made->sink = encoding->sink;
    const bool banded =
        encoding->options.format == FRAGMA_FORMAT_NPY && shape_bytes(shape) > BAND_BYTES;
    const bool spilled = codec_of(encoding->options.format)->encodes_bands &&
                         exceeds_share(encoding->budget, shape_bytes(shape));
    const fragma_status status = banded    ? start_npy(made, encoding->options.rank)
                                 : spilled ? image_spill(&made->image, shape)
                                           : image_allocate(&made->image, shape);
    if (status)
        stage_disown(made);
    else
        *stage = made;
    return status;
}

fragma_status stage_create_array(struct staged_file *stage, fragma_context *context,
                                 fragma_alpha alpha, fragma_array **array)
{
    fragma_array_desc desc = {.size = sizeof desc};
    TRY(fragma_image_get_pixels(&stage->image, &desc));
    desc.alpha = alpha;
    desc.storage = desc.data ? FRAGMA_STORAGE_BORROW : FRAGMA_STORAGE_STREAM;
    desc.read = desc.data ? NULL : read_stage;
    desc.write = desc.data ? NULL : write_stage;
    desc.release = release_stage;
    desc.user = stage;
    /* An empty array gives its share back at once. */
    atomic_fetch_add(&stage->owners, 1);
    const fragma_status status = fragma_array_create(context, &desc, array);
    if (status)
        atomic_fetch_sub(&stage->owners, 1);
    stage->array = *array;
    return status;
}

bool stage_is_under(const struct staged_file *stage, const fragma_array *array)
{
    /* With one owner left, the array is gone and its address may be another's. */
    return stage && stage->array == array && atomic_load(&stage->owners) > 1;
}

/* A band is whole rows, or a piece of one. */
static fragma_status copy_bands(struct staged_file *stage, fragma_array *array, void *buffer)
{
    const struct shape shape = stage->image.shape;
    const size_t pixel = shape_pixel_bytes(shape);
    const int columns = MIN((int)(BAND_BYTES / pixel), shape.width);
    const int rows = (int)MAX(BAND_BYTES / shape_row_bytes(shape), 1);
    fragma_transfer_desc band = {.size = sizeof band};
    for (uint64_t offset = 0; band.y < shape.height; band.y += band.height) {
        band.height = MIN(rows, shape.height - band.y);
        for (band.x = 0; band.x < shape.width; band.x += band.width) {
            band.width = MIN(columns, shape.width - band.x);
            const size_t size = (size_t)band.width * (size_t)band.height * pixel;
            TRY(fragma_array_read(array, &band, buffer));
            TRY(write_stage(stage, offset, size, buffer));
            offset += size;
        }
    }
    return FRAGMA_OK;
}

fragma_status stage_fill_from_array(struct staged_file *stage, fragma_array *array)
{
    /* Only a picture can be read in bands, but the engine writes any array in them. */
    if (!form_is_picture(&stage->image.form))
        return stage->image.data ? fragma_array_read(array, NULL, stage->image.data)
                                 : stage_fill_by_pages(stage, array);
    if (stage->image.data)
        return fragma_array_read(array, FRAGMA_DESC(transfer, .stride = stage->image.stride),
                                 stage->image.data);
    void *buffer = malloc(BAND_BYTES);
    const fragma_status status = buffer ? copy_bands(stage, array, buffer) : FAIL_MEMORY();
    free(buffer);
    return status;
}

fragma_status stage_fill_by_pages(struct staged_file *stage, fragma_array *array)
{
    fragma_context *context = fragma_array_context(array);
    fragma_array *into = NULL;
    fragma_node *node = NULL;
    TRY(stage_create_array(stage, context, FRAGMA_ALPHA_NONE, &into));
    fragma_status status = fragma_node_from_array(array, &node);
    if (!status)
        status = fragma_compute(context, &node, 1, FRAGMA_DESC(compute, .into = &into), NULL);
    fragma_node_destroy(node);
    fragma_array_destroy(into);
    return status;
}

fragma_status stage_fill_from_rows(struct staged_file *stage, const void *rows, size_t stride)
{
    const size_t size = image_row_bytes(&stage->image);
    const size_t height = (size_t)stage->image.shape.height;
    if (!npy_value_bytes(&stage->image))
        return FRAGMA_OK;
    if (stage->image.data) {
        image_fill(&stage->image, rows, stride);
        return FRAGMA_OK;
    }
    if (stride == size)
        return write_stage(stage, 0, size * height, rows);
    for (size_t y = 0; y < height; y++)
        TRY(write_stage(stage, (uint64_t)y * size, size, (const char *)rows + y * stride));
    return FRAGMA_OK;
}

static fragma_status whiten_rows(struct band *band)
{
    const fragma_image *image = band->image;
    const size_t size = fragma_type_size(image->shape.type), row_bytes = image_row_bytes(image);
    for (int y = 0; y < image->shape.height; y++) {
        uint8_t *row = NULL;
        TRY(band_row(band, y, &row));
        for (size_t at = 0; at < row_bytes; at += size)
            if (row[at] || row[at + size - 1])
                row[at] = row[at + size - 1] = UINT8_MAX;
    }
    return band_flush(band);
}

fragma_status stage_whiten(struct staged_file *stage)
{
    struct band band = {
        .image = &stage->image, .writes = true, .written = stage->image.shape.height};
    const fragma_status status = whiten_rows(&band);
    band_clear(&band);
    return status;
}
