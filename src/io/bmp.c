/* BMP through stb_image. It misreads OS/2 palettes, 52- and 56-byte headers and gaps before the
 * pixels, so it is given a rewritten header: always version 4, with a whole palette. */
#include "base/numbers.h"
#include "io/stb.h"

/* Offsets in the file. */
enum {
    PIXEL_OFFSET = 10,
    HEADER_SIZE = 14,
    WIDTH = 18,
    HEIGHT = 22,
    PLANES = 26,
    DEPTH = 28,
    COMPRESSION = 30,
    MASKS = 54,
    COLOUR_SPACE = 70,
    ENDPOINTS = 74,
    GREEN_GAMMA = 114,
    PROFILE_OFFSET = 126,
    PROFILE_SIZE = 130
};
enum {
    OS2_HEADER = 12,
    VERSION_3_WITH_ALPHA = 56,
    OS2_LONG_HEADER = 64,
    VERSION_4 = 108,
    VERSION_5 = 124
};
enum { PLAIN = 0, RLE8 = 1, RLE4 = 2, BIT_FIELDS = 3, ALPHA_BIT_FIELDS = 6 };
enum { PALETTE = HEADER_SIZE + VERSION_4, PALETTE_BYTES = 256 * 4 };

struct header {
    uint32_t size, pixel_offset, depth, compression;
    int32_t width, height;
};

static struct header read_header(struct bytes file)
{
    struct header header = {.size = bytes_number(file, HEADER_SIZE, 4),
                            .pixel_offset = bytes_number(file, PIXEL_OFFSET, 4)};
    const size_t side = header.size == OS2_HEADER ? 2 : 4;
    header.width = (int32_t)bytes_number(file, WIDTH, side);
    header.height = (int32_t)bytes_number(file, WIDTH + side, side);
    header.depth = bytes_number(file, WIDTH + 2 * side + 2, 2);
    header.compression = header.size >= 20 ? bytes_number(file, COMPRESSION, 4) : PLAIN;
    return header;
}

static fragma_status check_header(struct header header, size_t file_size)
{
    const bool fields = header.compression == BIT_FIELDS || header.compression == ALPHA_BIT_FIELDS;
    if (file_size < HEADER_SIZE + header.size || file_size < header.pixel_offset)
        return FAIL_TRUNCATED("BMP");
    if (header.compression == RLE8 || header.compression == RLE4)
        return FAIL_FORMAT("run-length encoded (RLE) BMP is not supported");
    if (header.size == OS2_LONG_HEADER && header.compression != PLAIN)
        return FAIL_FORMAT("OS/2's Huffman and RLE24 compression of BMP is not supported");
    if (header.compression != PLAIN && !fields)
        return FAIL_FORMAT("BMP with compression %u (JPEG, PNG or other) is not supported",
                           header.compression);
    if (header.depth != 16 && header.depth != 32 &&
        (fields ||
         (header.depth != 1 && header.depth != 4 && header.depth != 8 && header.depth != 24)))
        return FAIL_FORMAT("BMP with %u bits per pixel is not supported", header.depth);
    if (header.width < 0 || header.pixel_offset < HEADER_SIZE + header.size)
        return FAIL_FORMAT("the BMP header is damaged");
    return FRAGMA_OK;
}

static void put(uint8_t *bytes, size_t offset, uint32_t value)
{
    for (size_t i = 0; i < 4; i++)
        bytes[offset + i] = (uint8_t)(value >> (8 * i));
}

static fragma_status copy_masks(struct bytes file, struct header header, uint8_t *rewritten)
{
    const bool alpha = header.size >= VERSION_3_WITH_ALPHA || header.compression != BIT_FIELDS;
    put(rewritten, COMPRESSION, BIT_FIELDS);
    for (size_t offset = MASKS; offset < MASKS + (alpha ? 16U : 12U); offset += 4) {
        const uint32_t mask = bytes_number(file, offset, 4);
        const uint32_t largest = mask ? mask / (mask & (~mask + 1)) : 0;
        if (largest > 255 || (!mask && offset < MASKS + 12) || (largest & (largest + 1)))
            return FAIL_FORMAT("BMP with the channel mask 0x%x is not supported", mask);
        put(rewritten, offset, mask);
    }
    return FRAGMA_OK;
}

static void copy_palette(struct bytes file, struct header header, uint8_t *rewritten)
{
    const size_t entry = header.size == OS2_HEADER ? 3 : 4, start = HEADER_SIZE + header.size;
    for (size_t i = 0; i < MIN((header.pixel_offset - start) / entry, 256); i++)
        put(rewritten, PALETTE + 4 * i, bytes_number(file, start + i * entry, 3));
}

/* A calibrated file has X, Y and Z of each primary, and exponents in 16.16 fixed point. It has no
 * white, and most such files have only zeros. */
static void read_calibration(struct bytes file, struct colour_tags *tags)
{
    struct chromaticities stated = {{{0.3127, 0.3290}}};
    for (size_t primary = 0; primary < 3; primary++) {
        double xyz[3];
        for (size_t i = 0; i < 3; i++)
            xyz[i] = (int32_t)bytes_number(file, ENDPOINTS + 12 * primary + 4 * i, 4);
        if (xyz[0] + xyz[1] + xyz[2] <= 0)
            return;
        for (size_t i = 0; i < 2; i++)
            stated.xy[primary + 1][i] = xyz[i] / (xyz[0] + xyz[1] + xyz[2]);
    }
    tags->chromaticities = stated;
    /* Programs disagree on whether to store the exponent or its reciprocal. */
    const double gamma = bytes_number(file, GREEN_GAMMA, 4) / 65536.0;
    tags->gamma = gamma > 1 ? 1 / gamma : gamma;
}

static fragma_status read_profile(struct decoding *decoding, struct header header)
{
    const struct bytes file = decoding->file;
    if (header.size >= VERSION_4 && !bytes_number(file, COLOUR_SPACE, 4))
        read_calibration(file, &decoding->metadata->tags);
    if (header.size >= VERSION_5 &&
        bytes_start_with(bytes_from(file, COLOUR_SPACE), LITERAL("KNIL")))
        notify(&decoding->notices, "its colour profile is in another file, and was skipped");
    if (header.size < VERSION_5 ||
        !bytes_start_with(bytes_from(file, COLOUR_SPACE), LITERAL("DEBM")))
        return FRAGMA_OK;
    const struct bytes rest =
        bytes_from(bytes_from(file, HEADER_SIZE), bytes_number(file, PROFILE_OFFSET, 4));
    const size_t size = bytes_number(file, PROFILE_SIZE, 4);
    if (size > rest.size)
        return FAIL_TRUNCATED("BMP");
    return metadata_add(decoding->metadata, NOTE_ICC, "", (struct bytes){rest.data, size});
}

fragma_status decode_bmp(struct decoding *decoding)
{
    const struct bytes file = decoding->file;
    const struct header header = read_header(file);
    TRY(check_header(header, file.size));
    TRY(read_profile(decoding, header));

    uint8_t rewritten[PALETTE + PALETTE_BYTES] = "BM";
    const uint32_t size = header.depth <= 8 ? sizeof rewritten : PALETTE;
    put(rewritten, PIXEL_OFFSET, size);
    put(rewritten, HEADER_SIZE, VERSION_4);
    put(rewritten, WIDTH, (uint32_t)header.width);
    put(rewritten, HEIGHT, (uint32_t)header.height);
    put(rewritten, PLANES, 1);
    put(rewritten, DEPTH, header.depth);
    if (header.compression != PLAIN)
        TRY(copy_masks(file, header, rewritten));
    if (header.depth <= 8)
        copy_palette(file, header, rewritten);

    const uint64_t width = (uint64_t)header.width;
    const uint64_t height = (uint64_t)MAX(header.height, -(int64_t)header.height);
    return decode_with_stb(decoding,
                           (struct stb_input){
                               .title = "BMP",
                               .header = {rewritten, size},
                               .rest = bytes_from(file, header.pixel_offset),
                               .width = width,
                               .height = height,
                               .channels = header.depth == 16 || header.depth == 32 ? 4 : 3,
                               .least_bytes = width * header.depth / 8 * height,
                               .doubtful_alpha = header.compression == PLAIN,
                           });
}
