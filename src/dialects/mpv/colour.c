#include "dialects/mpv/colour.h"

#include <math.h>

struct mpv_encoding mpv_encoding_of(fragma_mpv_matrix matrix, bool full_range, int bits)
{
    static const double shares[][2] = {[FRAGMA_MPV_BT709] = {0.2126, 0.0722},
                                       [FRAGMA_MPV_BT601] = {0.299, 0.114},
                                       [FRAGMA_MPV_BT2020] = {0.2627, 0.0593}};
    struct mpv_encoding encoding = {shares[matrix][0], shares[matrix][1], 0, 1, 0.5, 1};
    if (bits == 0)
        return encoding;
    /* The standards give levels for 8 bits, and shift them left for more. */
    const double level = ldexp(1, bits - 8) / (ldexp(1, bits) - 1);
    encoding.neutral = 128 * level;
    if (!full_range) {
        encoding.black = 16 * level;
        encoding.luma_range = 219 * level;
        encoding.chroma_range = 224 * level;
    }
    return encoding;
}

static struct mpv_matrix narrow(const double (*rows)[4], int count)
{
    struct mpv_matrix matrix = {0};
    for (int i = 0; i < count; i++)
        for (int j = 0; j < 4; j++)
            matrix.rows[i][j] = (float)rows[i][j];
    return matrix;
}

struct mpv_matrix mpv_matrix_from_rgb(struct mpv_encoding encoding, int first)
{
    const double red = encoding.red;
    const double blue = encoding.blue;
    const double green = 1 - red - blue;
    const double y = encoding.luma_range;
    const double cb = encoding.chroma_range / (2 * (1 - blue));
    const double cr = encoding.chroma_range / (2 * (1 - red));
    const double rows[3][4] = {{y * red, y * green, y * blue, encoding.black},
                               {-cb * red, -cb * green, cb * (1 - blue), encoding.neutral},
                               {cr * (1 - red), -cr * green, -cr * blue, encoding.neutral}};
    return narrow(rows + first, 3 - first);
}

struct mpv_matrix mpv_matrix_to_rgb(struct mpv_encoding encoding)
{
    const double green = 1 - encoding.red - encoding.blue;
    const double y = 1 / encoding.luma_range;
    const double chroma = encoding.chroma_range > 0 ? 2 / encoding.chroma_range : 0;
    const double cb = chroma * (1 - encoding.blue);
    const double cr = chroma * (1 - encoding.red);
    const double green_cb = -cb * encoding.blue / green;
    const double green_cr = -cr * encoding.red / green;
    const double base = -y * encoding.black;
    const double rows[3][4] = {
        {y, 0, cr, base - cr * encoding.neutral},
        {y, green_cb, green_cr, base - (green_cb + green_cr) * encoding.neutral},
        {y, cb, 0, base - cb * encoding.neutral}};
    return narrow(rows, 3);
}

struct mpv_matrix mpv_matrix_gain(double gain)
{
    const double rows[3][4] = {{gain, 0, 0, 0}, {0, gain, 0, 0}, {0, 0, gain, 0}};
    return narrow(rows, 3);
}
