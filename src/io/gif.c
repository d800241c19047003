/* The first frame of a GIF, as browsers show it. */
#include "base/numbers.h"
#include "io/codec.h"

/* Offsets in the file, and in an image block. */
enum { WIDTH = 6, HEIGHT = 8, SCREEN_FLAGS = 10, HEADER_BYTES = 13 };
enum { FRAME_LEFT = 1, FRAME_TOP = 3, FRAME_WIDTH = 5, FRAME_HEIGHT = 7, FRAME_FLAGS = 9 };
enum { FRAME_BYTES = 10, INTERLACED = 0x40 };
enum { EXTENSION = 0x21, IMAGE = 0x2c, TRAILER = 0x3b, GRAPHIC_CONTROL = 0xf9 };
enum { WIDEST_CODE = 12, CODES = 1 << WIDEST_CODE, NO_CODE = -1 };

#define PROFILE_EXTENSION LITERAL("!\377\013ICCRGBG1012")

struct frame {
    struct rect place;
    bool interlaced;
    int transparent; /* An index, or -1. */
    struct bytes palette;
    struct bytes data; /* From the size of its codes to the end of the file. */
};

struct outline {
    size_t frames;
    struct frame first;
    struct bytes profile; /* From its first sub-block on. */
};

/* Codes, packed from the low bit up into sub-blocks that each start with their length. */
struct code_reader {
    struct bytes data;
    size_t left_in_block;
    uint32_t bits;
    int bit_count;
};

/* Where the next pixel goes. */
struct pen {
    const struct frame *frame;
    const fragma_image *image;
    int x, y, step;
    uint64_t left;
};

static size_t palette_bytes(uint32_t flags)
{
    return flags & 0x80 ? (size_t)6 << (flags & 7) : 0;
}

static struct bytes palette_at(struct bytes block, size_t offset, uint32_t flags)
{
    const struct bytes rest = bytes_from(block, offset);
    return (struct bytes){rest.data, MIN(rest.size, palette_bytes(flags))};
}

static void read_frame(struct bytes block, struct frame *frame)
{
    const uint32_t flags = bytes_number(block, FRAME_FLAGS, 1);
    frame->place = (struct rect){
        (int)bytes_number(block, FRAME_LEFT, 2), (int)bytes_number(block, FRAME_TOP, 2),
        (int)bytes_number(block, FRAME_WIDTH, 2), (int)bytes_number(block, FRAME_HEIGHT, 2)};
    frame->interlaced = flags & INTERLACED;
    if (palette_bytes(flags))
        frame->palette = palette_at(block, FRAME_BYTES, flags);
    frame->data = bytes_from(block, FRAME_BYTES + palette_bytes(flags));
}

static fragma_status walk_blocks(struct bytes file, struct outline *outline)
{
    const uint32_t flags = bytes_number(file, SCREEN_FLAGS, 1);
    outline->first =
        (struct frame){.transparent = -1, .palette = palette_at(file, HEADER_BYTES, flags)};
    size_t at = HEADER_BYTES + palette_bytes(flags);
    /* Some programs leave the trailer out. */
    while (at < file.size && file.data[at] != TRAILER) {
        const struct bytes block = bytes_from(file, at);
        if (block.data[0] == IMAGE) {
            if (outline->frames++ == 0)
                read_frame(block, &outline->first);
            at += FRAME_BYTES + palette_bytes(bytes_number(block, FRAME_FLAGS, 1)) + 1;
        } else if (block.data[0] == EXTENSION) {
            if (!outline->frames && bytes_number(block, 1, 1) == GRAPHIC_CONTROL)
                outline->first.transparent =
                    bytes_number(block, 3, 1) & 1 ? (int)bytes_number(block, 6, 1) : -1;
            if (bytes_start_with(block, PROFILE_EXTENSION))
                outline->profile = bytes_from(block, PROFILE_EXTENSION.size);
            at += 2;
        } else if (outline->frames) {
            return FRAGMA_OK;
        } else if (block.data[0]) {
            return FAIL_FORMAT("the GIF file is damaged: no block starts at byte %zu", at);
        }
        while (at < file.size && file.data[at])
            at += 1U + file.data[at];
        at++;
    }
    if (at < file.size && !outline->frames)
        return FAIL_FORMAT("the GIF has no picture in it");
    return at > file.size || !outline->frames ? FAIL_TRUNCATED("GIF") : FRAGMA_OK;
}

/* The next byte of a chain of sub-blocks, or -1 at its end. */
static int read_byte(struct code_reader *reader)
{
    if (!reader->left_in_block) {
        reader->left_in_block = bytes_number(reader->data, 0, 1);
        reader->data = bytes_from(reader->data, reader->left_in_block ? 1 : SIZE_MAX);
    }
    if (!reader->data.size)
        return -1;
    reader->left_in_block--;
    reader->data.size--;
    return *reader->data.data++;
}

static int read_code(struct code_reader *reader, int width)
{
    for (; reader->bit_count < width; reader->bit_count += 8) {
        const int byte = read_byte(reader);
        if (byte < 0)
            return NO_CODE;
        reader->bits |= (uint32_t)byte << reader->bit_count;
    }
    const int code = (int)(reader->bits & ((1U << width) - 1));
    reader->bits >>= width;
    reader->bit_count -= width;
    return code;
}

/* Interlaced rows come in four passes: every 8th from 0, every 8th from 4, every 4th from 2, and
 * every other from 1. An index that the palette lacks is black. */
static void draw_pixel(struct pen *pen, int index)
{
    const struct frame *frame = pen->frame;
    const size_t channels = (size_t)pen->image->shape.channels;
    uint8_t *pixel = image_row(pen->image, frame->place.y + pen->y) +
                     (size_t)(frame->place.x + pen->x) * channels;
    if (index != frame->transparent && 3 * (size_t)index + 3 <= frame->palette.size)
        memcpy(pixel, frame->palette.data + 3 * (size_t)index, 3);
    if (index != frame->transparent && channels == 4)
        pixel[3] = UINT8_MAX;
    if (!--pen->left || ++pen->x < frame->place.width)
        return;
    pen->x = 0;
    pen->y += MIN(pen->step, 8);
    while (pen->y >= frame->place.height) {
        pen->step /= 2;
        pen->y = pen->step / 2;
    }
}

/* LZW. The table starts clear, whether or not a code says so, and may stay full for ever. */
static fragma_status draw_frame(const struct frame *frame, const fragma_image *image)
{
    const int root_width = (int)bytes_number(frame->data, 0, 1);
    if (root_width < 1 || root_width >= WIDEST_CODE)
        return FAIL_FORMAT("the GIF file is damaged: its codes claim %d bits", root_width);
    struct code_reader reader = {.data = bytes_from(frame->data, 1)};
    struct pen pen = {frame, image, 0, 0, frame->interlaced ? 16 : 1, rect_area(frame->place)};
    uint16_t prefixes[CODES] = {0}, suffixes[CODES] = {0}, string[CODES];
    const int clear = 1 << root_width, end = clear + 1;
    for (int next = end + 1, width = root_width + 1, last = NO_CODE, first = 0; pen.left;) {
        const int code = read_code(&reader, width);
        if (code == NO_CODE || code == end)
            return FAIL_FORMAT("the GIF file is damaged: its first frame ends early");
        if (code == clear) {
            next = end + 1, width = root_width + 1, last = NO_CODE;
            continue;
        }
        if (code > next || (code == next && last == NO_CODE))
            return FAIL_FORMAT("the GIF file is damaged: its first frame has an unknown code");
        int length = 0, link = code;
        if (code == next) {
            string[length++] = (uint16_t)first;
            link = last;
        }
        for (; link > end; link = prefixes[link])
            string[length++] = suffixes[link];
        string[length++] = (uint16_t)(first = link);
        while (length && pen.left)
            draw_pixel(&pen, string[--length]);
        if (last != NO_CODE && next < CODES) {
            prefixes[next] = (uint16_t)last;
            suffixes[next++] = (uint16_t)first;
        }
        width += next >= 1 << width && width < WIDEST_CODE;
        last = code;
    }
    return FRAGMA_OK;
}

static fragma_status read_profile(struct bytes blocks, fragma_metadata *metadata)
{
    TRY(metadata_add(metadata, NOTE_ICC, "", blocks));
    struct note *note = metadata->last_note;
    struct code_reader reader = {.data = blocks};
    note->size = 0;
    for (int byte = read_byte(&reader); byte >= 0; byte = read_byte(&reader))
        note->data[note->size++] = (uint8_t)byte;
    return FRAGMA_OK;
}

fragma_status decode_gif(struct decoding *decoding)
{
    const struct bytes file = decoding->file;
    struct outline outline = {0};
    TRY(walk_blocks(file, &outline));
    /* The screen grows to hold the frame, and what the frame does not cover is transparent. */
    const struct rect place = outline.first.place;
    struct shape shape = {MAX((int)bytes_number(file, WIDTH, 2), place.x + place.width),
                          MAX((int)bytes_number(file, HEIGHT, 2), place.y + place.height), 4,
                          FRAGMA_U8};
    if (outline.first.transparent < 0 && place.width == shape.width && place.height == shape.height)
        shape.channels = 3;
    TRY(decoding_check_size(decoding, (uint64_t)shape.width, (uint64_t)shape.height, true));
    if (!outline.first.palette.size)
        return FAIL_FORMAT("GIF without a colour table is not supported");
    fragma_image *image = decoding->image;
    TRY(decoding_allocate(decoding, shape, 0));
    memset(image->data, 0, image->stride * (size_t)shape.height);
    TRY(draw_frame(&outline.first, image));
    if (outline.frames > 1)
        notify(&decoding->notices, "only the first of the GIF's %zu frames is read",
               outline.frames);
    return outline.profile.size ? read_profile(outline.profile, decoding->metadata) : FRAGMA_OK;
}
