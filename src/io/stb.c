#include "io/stb.h"

#include "base/numbers.h"

#include <limits.h>

/* A private copy: the host may have its own, with other global settings. */
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_MAX_DIMENSIONS INT_MAX
#define STBI_FAILURE_USERMSG
#define STBI_ASSERT(condition) ((void)0)
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#pragma GCC diagnostic ignored "-Wunused-function" /* It declares what is configured out. */
#include <stb/stb_image.h>

struct feed {
    struct bytes parts[2];
    const char *lookahead; /* stb_image's own buffer, which it fills without needing it all. */
    bool overrun;
};

static size_t consume(struct feed *feed, char *to, size_t size)
{
    size_t done = 0;
    for (size_t i = 0; i < COUNT_OF(feed->parts); i++) {
        const size_t count = MIN(size - done, feed->parts[i].size);
        if (to && count)
            memcpy(to + done, feed->parts[i].data, count);
        feed->parts[i] = bytes_from(feed->parts[i], count);
        done += count;
    }
    return done;
}

/* stb_image takes the end for endless zeros. So note the overrun, and give it bytes that make the
 * most progress. */
static int on_read(void *user, char *to, int size)
{
    struct feed *feed = user;
    if (!feed->lookahead)
        feed->lookahead = to;
    const size_t got = consume(feed, to, (size_t)size);
    if (got == (size_t)size || (got && to == feed->lookahead))
        return (int)got;
    feed->overrun = true;
    memset(to + got, 0xff, (size_t)size - got);
    return size;
}

static void on_skip(void *user, int size)
{
    consume(user, NULL, (size_t)size);
}

static int on_end(void *user)
{
    const struct feed *feed = user;
    return feed->overrun;
}

static bool alpha_is_padding(const uint8_t *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pixels[4 * i + 3] != pixels[3])
            return false;
    return pixels[3] == 0 || pixels[3] == 255;
}

static fragma_status copy_pixels(fragma_image *image, struct shape shape, uint8_t *pixels,
                                 bool doubtful_alpha)
{
    const size_t stride = (size_t)shape_row_bytes(shape);
    const bool padded = doubtful_alpha && shape.channels == 4 &&
                        alpha_is_padding(pixels, (size_t)shape.width * (size_t)shape.height);
    shape.channels -= padded;
    TRY(image_allocate(image, shape));
    if (padded)
        grid_copy((struct grid){image->data, 3, (ptrdiff_t)image->stride},
                  (struct grid){pixels, 4, (ptrdiff_t)stride}, shape.width, shape.height, 3);
    else
        image_fill(image, pixels, stride);
    return FRAGMA_OK;
}

fragma_status decode_with_stb(struct decoding *decoding, struct stb_input input)
{
    TRY(decoding_check_size(decoding, input.width, input.height, true));
    if (input.rest.size < input.least_bytes)
        return FAIL_TRUNCATED(input.title);
    if (input.width * input.height > INT_MAX / 4)
        return FAIL_FORMAT("%s files that decode to over 2 GiB are not supported", input.title);
    /* The pixels lie in stb_image's memory and in the image. */
    TRY(decoding_check_memory(decoding, 2 * input.width * input.height * input.channels));
    const stbi_io_callbacks callbacks = {on_read, on_skip, on_end};
    struct feed feed = {.parts = {input.header, input.rest}};
    struct shape shape = {.type = FRAGMA_U8};
    uint8_t *pixels = stbi_load_from_callbacks(&callbacks, &feed, &shape.width, &shape.height,
                                               &shape.channels, 0);
    fragma_status status = FRAGMA_OK;
    if (feed.overrun)
        status = FAIL_TRUNCATED(input.title);
    else if (!pixels && stbi_failure_reason() &&
             strcmp(stbi_failure_reason(), "Out of memory") == 0)
        status = FAIL_MEMORY();
    else if (!pixels)
        status = FAIL_FORMAT("the %s file is damaged (%s)", input.title,
                             stbi_failure_reason() ? stbi_failure_reason() : "bad data");
    else
        status = copy_pixels(decoding->image, shape, pixels, input.doubtful_alpha);
    stbi_image_free(pixels);
    return status;
}
