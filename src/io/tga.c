/* TGA through stb_image. */
#include "base/numbers.h"
#include "io/stb.h"

/* Offsets in the file. */
enum {
    HAS_PALETTE = 1,
    KIND = 2,
    FIRST_ENTRY = 3,
    WIDTH = 12,
    HEIGHT = 14,
    DEPTH = 16,
    FLAGS = 17,
    HEADER_BYTES = 18
};
enum { INDEXED = 1, COLOUR = 2, GREY = 3, RUN_LENGTH = 8, LONGEST_RUN = 128 };
enum { ALPHA_BITS = 0x0f, RIGHT_TO_LEFT = 0x10, INTERLEAVED = 0xc0 };

fragma_status decode_tga(struct decoding *decoding)
{
    const struct bytes file = decoding->file;
    const bool indexed = (file.data[KIND] & ~RUN_LENGTH) == INDEXED;
    const int flags = file.data[FLAGS];
    if (flags & INTERLEAVED)
        return FAIL_FORMAT("interleaved TGA is not supported");
    if (indexed != file.data[HAS_PALETTE] || (indexed && bytes_number(file, FIRST_ENTRY, 2)))
        return FAIL_FORMAT("TGA with a missing, unused or offset palette is not supported");
    /* stb_image heeds only the vertical direction. */
    if (flags & RIGHT_TO_LEFT)
        decoding->orientation = 2;
    const uint64_t width = bytes_number(file, WIDTH, 2), height = bytes_number(file, HEIGHT, 2);
    return decode_with_stb(decoding, (struct stb_input){
                                         .title = "TGA",
                                         .rest = file,
                                         .width = width,
                                         .height = height,
                                         .channels = indexed ? 4 : MIN(file.data[DEPTH] / 5U, 4U),
                                         .least_bytes = width * height / LONGEST_RUN,
                                         .doubtful_alpha = !(flags & ALPHA_BITS),
                                     });
}
