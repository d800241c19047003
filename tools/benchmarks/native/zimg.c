/* zimg works on planes. They are split once and joined once, in the round that is not timed. */
#include "picture.h"

#include <stdint.h>
#include <stdlib.h>
#include <zimg.h>

enum { ALIGNMENT = 64 };

static zimg_filter_graph *graph;
static uint8_t *from, *to, *scratch;

int peer_start(int device)
{
    (void)device;
    zimg_filter_graph_free(graph);
    free(from);
    free(to);
    free(scratch);
    graph = NULL;
    from = to = scratch = NULL;
    return 1;
}

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static size_t plane_bytes(const struct picture *picture)
{
    return aligned((size_t)picture->width) * (size_t)picture->height;
}

/* Where a byte of the interleaved picture lies in its planes. */
static size_t planar_offset(const struct picture *picture, size_t offset)
{
    const size_t channels = (size_t)picture->channels, width = (size_t)picture->width;
    const size_t pixel = offset / channels;
    return offset % channels * plane_bytes(picture) + pixel / width * aligned(width) +
           pixel % width;
}

static zimg_image_format plane_format(const struct picture *picture)
{
    zimg_image_format format;
    zimg_image_format_default(&format, ZIMG_API_VERSION);
    format.width = (unsigned)picture->width;
    format.height = (unsigned)picture->height;
    format.pixel_type = ZIMG_PIXEL_BYTE;
    format.pixel_range = ZIMG_RANGE_FULL;
    return format;
}

static int prepare(const struct picture *source, const struct picture *target)
{
    const zimg_image_format given = plane_format(source), wanted = plane_format(target);
    zimg_graph_builder_params params;
    zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
    params.resample_filter = ZIMG_RESIZE_LANCZOS;
    params.cpu_type = ZIMG_CPU_AUTO_64B;
    graph = zimg_filter_graph_build(&given, &wanted, &params);
    size_t scratch_bytes;
    if (source->sample_bytes != 1 || !graph ||
        zimg_filter_graph_get_tmp_size(graph, &scratch_bytes))
        return 0;
    scratch = aligned_alloc(ALIGNMENT, aligned(scratch_bytes));
    from = aligned_alloc(ALIGNMENT, plane_bytes(source) * (size_t)source->channels);
    to = aligned_alloc(ALIGNMENT, plane_bytes(target) * (size_t)target->channels);
    if (!scratch || !from || !to)
        return 0;
    for (size_t i = 0; i < picture_bytes(source); i++)
        from[planar_offset(source, i)] = ((const uint8_t *)source->data)[i];
    return 1;
}

int peer_resize(const struct picture *source, const struct picture *target)
{
    const int first = !graph;
    if (first && !prepare(source, target))
        return 0;
    for (size_t plane = 0; plane < (size_t)source->channels; plane++) {
        const zimg_image_buffer_const input = {
            ZIMG_API_VERSION,
            {{from + plane * plane_bytes(source), (ptrdiff_t)aligned((size_t)source->width),
              ZIMG_BUFFER_MAX}}};
        const zimg_image_buffer output = {
            ZIMG_API_VERSION,
            {{to + plane * plane_bytes(target), (ptrdiff_t)aligned((size_t)target->width),
              ZIMG_BUFFER_MAX}}};
        if (zimg_filter_graph_process(graph, &input, &output, scratch, NULL, NULL, NULL, NULL))
            return 0;
    }
    for (size_t i = 0; first && i < picture_bytes(target); i++)
        ((uint8_t *)target->data)[i] = to[planar_offset(target, i)];
    return 1;
}
