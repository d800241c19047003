/* What each peer's module offers to benchmarks/resizers.py. Both return 0 on failure. */
#ifndef PICTURE_H
#define PICTURE_H

#include <stddef.h>

/* Interleaved rows without padding. Samples of one byte are u8, and those of four f32. */
struct picture {
    void *data;
    int width, height, channels, sample_bytes;
};

static inline size_t picture_stride(const struct picture *picture)
{
    return (size_t)picture->width * (size_t)picture->channels * (size_t)picture->sample_bytes;
}

static inline size_t picture_bytes(const struct picture *picture)
{
    return picture_stride(picture) * (size_t)picture->height;
}

/* Called before the first resize at each new size. `device` is the index of fragma's device. */
int peer_start(int device);

/* Lanczos3, from host memory to host memory. */
int peer_resize(const struct picture *source, const struct picture *target);

#endif
