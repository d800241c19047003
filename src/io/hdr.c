/* Radiance HDR through stb_image, which is given a plain header in place of the file's. */
#include "base/numbers.h"
#include "io/stb.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_RUN = 127, NARROWEST_ENCODED = 8, WIDEST_ENCODED = 32767 };

bool recognise_hdr(struct bytes start)
{
    return bytes_start_with(start, LITERAL("#?RADIANCE")) ||
           bytes_start_with(start, LITERAL("#?RGBE"));
}

/* Reads a line such as "-Y 480 +X 640", whose axes say in which order the pixels come. */
static fragma_status read_resolution(struct bytes line, struct stb_input *input, int *orientation)
{
    static const char *const orders[] = {"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                         "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    char text[64] = "", order[5] = "";
    memcpy(text, line.data, MIN(line.size, sizeof text - 1));
    char *at = text;
    uint64_t sides[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        at += strspn(at, " ");
        if (strlen(at) < 2)
            break;
        memcpy(order + 2 * i, at, 2);
        sides[i] = strtoull(at + 2, &at, 10);
    }
    input->height = sides[0];
    input->width = sides[1];
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (strcmp(order, orders[i]) == 0) {
            *orientation = (int)i + 1;
            return FRAGMA_OK;
        }
    return FAIL_FORMAT("the HDR file is damaged: it has no valid size line");
}

/* Before 1991 a run was marked by the pixel 1, 1, 1, which stb_image would take for a colour. */
static bool has_old_runs(const struct stb_input *input)
{
    const struct bytes pixels = input->rest;
    if (input->width >= NARROWEST_ENCODED && input->width <= WIDEST_ENCODED &&
        bytes_start_with(pixels, LITERAL("\2\2")) && bytes_number(pixels, 2, 1) < 128)
        return false;
    for (size_t at = 0; at < pixels.size; at += 4)
        if (bytes_start_with(bytes_from(pixels, at), LITERAL("\1\1\1")))
            return pixels.size / 4 < input->width * input->height;
    return false;
}

fragma_status decode_hdr(struct decoding *decoding)
{
    const struct bytes file = decoding->file;
    const struct bytes header = {file.data, bytes_find(file, LITERAL("\n\n"))};
    const struct bytes body = bytes_from(file, header.size + 2);
    const struct bytes line = {body.data, bytes_find(body, LITERAL("\n"))};
    if (line.size == body.size)
        return FAIL_TRUNCATED("HDR");
    if (bytes_find(header, LITERAL("FORMAT=32-bit_rle_xyze")) < header.size)
        return FAIL_FORMAT("HDR in XYZ colour (XYZE) is not supported");
    struct stb_input input = {
        .title = "HDR", .rest = bytes_from(body, line.size + 1), .floats = true};
    TRY(read_resolution(line, &input, &decoding->orientation));
    TRY(decoding_check_size(decoding, input.width, input.height, true));
    if (has_old_runs(&input))
        return FAIL_FORMAT("HDR with old-style run-length encoding (RLE) is not supported");
    char plain[80];
    const int size =
        snprintf(plain, sizeof plain, "#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n",
                 (int)input.height, (int)input.width);
    input.header = (struct bytes){(const uint8_t *)plain, (size_t)size};
    input.least_bytes = input.width * input.height / LONGEST_RUN * 8;
    return decode_with_stb(decoding, input);
}
