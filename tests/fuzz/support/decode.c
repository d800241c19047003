#include "fuzz/support/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PIXELS = 1 << 16 };

static void require(int condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "%s; the last error was: %s\n", what, fragma_last_error());
    abort();
}

static void on_notice(void *user, fragma_log_level level, const char *message)
{
    (void)user, (void)level;
    require(strncmp(message, "input: ", 7) == 0 && !strchr(message, '\n'),
            "a notice is not one line that names the source");
}

static void check_image(const fragma_image *image, const fragma_metadata *metadata)
{
    fragma_array_desc pixels = {.size = sizeof pixels};
    fragma_metadata_info info = {.size = sizeof info};
    require(!fragma_image_get_pixels(image, &pixels) && !fragma_metadata_get_info(metadata, &info),
            "an image cannot be described");
    if (pixels.shape) {
        size_t bytes = fragma_type_size(pixels.type);
        for (int axis = 0; axis < pixels.rank; axis++)
            bytes *= (size_t)pixels.shape[axis];
        require(pixels.rank == info.rank && pixels.type == info.type, "a shape has changed");
        (void)((const volatile uint8_t *)pixels.data)[bytes ? bytes - 1 : 0];
        return;
    }
    require(pixels.width == info.width && pixels.height == info.height && pixels.type == info.type,
            "an image and its metadata disagree");
    const size_t row =
        (size_t)pixels.width * (size_t)pixels.channels * fragma_type_size(pixels.type);
    require(row && pixels.height > 0 && pixels.stride >= row, "an image has no valid layout");
    const volatile uint8_t *values = pixels.data;
    (void)values[(size_t)(pixels.height - 1) * pixels.stride + row - 1];
}

void fuzz_decode(const uint8_t *data, size_t size, unsigned formats, fragma_decimal decimal)
{
    fragma_source *source = NULL;
    fragma_format format = FRAGMA_FORMAT_AUTO;
    require(!fragma_source_open_memory("input", data, size, &source) &&
                !fragma_source_get_format(source, &format),
            "memory cannot be opened");
    if (format == FRAGMA_FORMAT_AUTO || formats & (1U << format)) {
        fragma_image *image = NULL;
        fragma_metadata *metadata = NULL;
        const fragma_status status = fragma_image_decode(
            source,
            FRAGMA_DESC(load, .metadata = &metadata, .max_pixels = MOST_PIXELS, .log = on_notice,
                        .decimal = decimal, .as_numpy = formats == FORMAT_BIT(NPY) && size % 2,
                        .flatten = 1),
            &image);
        if (status)
            require(status == FRAGMA_ERROR_FORMAT && !image && !metadata &&
                        strncmp(fragma_last_error(), "input: ", 7) == 0,
                    "a refusal is not a format error that names the source");
        else
            check_image(image, metadata);
        fragma_image_destroy(image);
        fragma_metadata_destroy(metadata);
    }
    fragma_source_destroy(source);
}
