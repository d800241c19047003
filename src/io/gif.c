/* The first frame of a GIF through stb_image, after a walk over the blocks of all frames. */
#include "io/stb.h"

/* Offsets in the file, and in an image block. */
enum { WIDTH = 6, HEIGHT = 8, SCREEN_FLAGS = 10, BACKGROUND = 11, HEADER_BYTES = 13 };
enum { FRAME_WIDTH = 5, FRAME_HEIGHT = 7, FRAME_FLAGS = 9, FRAME_BYTES = 10 };
enum { EXTENSION = 0x21, IMAGE = 0x2c, TRAILER = 0x3b, GRAPHIC_CONTROL = 0xf9 };

struct outline {
    size_t frames;
    uint64_t first_pixels;
    bool first_transparent;
};

bool recognise_gif(struct bytes start)
{
    return bytes_start_with(start, LITERAL("GIF87a")) || bytes_start_with(start, LITERAL("GIF89a"));
}

static size_t palette_bytes(uint32_t flags)
{
    return flags & 0x80 ? (size_t)6 << (flags & 7) : 0;
}

static fragma_status walk_blocks(struct bytes file, struct outline *outline)
{
    size_t at = HEADER_BYTES + palette_bytes(bytes_number(file, SCREEN_FLAGS, 1));
    /* Some programs leave the trailer out. */
    while (at < file.size && file.data[at] != TRAILER) {
        const struct bytes block = bytes_from(file, at);
        if (block.data[0] == IMAGE) {
            if (outline->frames++ == 0)
                outline->first_pixels = (uint64_t)bytes_number(block, FRAME_WIDTH, 2) *
                                        bytes_number(block, FRAME_HEIGHT, 2);
            at += FRAME_BYTES + palette_bytes(bytes_number(block, FRAME_FLAGS, 1)) + 1;
        } else if (block.data[0] == EXTENSION) {
            if (!outline->frames && bytes_number(block, 1, 1) == GRAPHIC_CONTROL)
                outline->first_transparent = bytes_number(block, 3, 1) & 1;
            at += 2;
        } else {
            return outline->frames ? FRAGMA_OK : FAIL_FORMAT("the GIF file is damaged");
        }
        while (at < file.size && file.data[at])
            at += 1U + file.data[at];
        at++;
    }
    return at > file.size || !outline->frames ? FAIL_TRUNCATED("GIF") : FRAGMA_OK;
}

/* stb_image stops quietly where the compressed data ends early, leaving the rest transparent. */
static uint64_t count_opaque(const fragma_image *image)
{
    uint64_t count = 0;
    for (int y = 0; y < image->shape.height; y++)
        for (size_t x = 0; x < (size_t)image->shape.width; x++)
            count += image->shape.channels == 3 || image_row(image, y)[4 * x + 3];
    return count;
}

fragma_status decode_gif(struct decoding *decoding)
{
    const struct bytes file = decoding->file;
    struct outline outline = {0};
    TRY(walk_blocks(file, &outline));
    /* What the frame does not cover is transparent, as in browsers. stb_image would fill it with
     * the background colour, red and blue exchanged. */
    uint8_t header[HEADER_BYTES];
    memcpy(header, file.data, sizeof header);
    header[BACKGROUND] = 0;
    TRY(decode_with_stb(decoding, (struct stb_input){
                                      .title = "GIF",
                                      .header = {header, sizeof header},
                                      .rest = bytes_from(file, sizeof header),
                                      .width = bytes_number(file, WIDTH, 2),
                                      .height = bytes_number(file, HEIGHT, 2),
                                      .doubtful_alpha = !outline.first_transparent,
                                  }));
    if (!outline.first_transparent && count_opaque(decoding->image) < outline.first_pixels)
        return FAIL_FORMAT("the GIF file is damaged: its first frame ends early");
    if (outline.frames > 1)
        notify(&decoding->notices, "only the first of the GIF's %zu frames is read",
               outline.frames);
    return FRAGMA_OK;
}
