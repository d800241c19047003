#include "plan/color_matrix.h"

#include <math.h>

struct affine {
    double rows[3][4];
};

struct color_encoding color_encoding_plain(enum color_model model, fragma_matrix matrix)
{
    return (struct color_encoding){model, matrix, 0, 1, 0.5, 1, 1};
}

struct color_encoding color_encoding_of(enum color_model model, fragma_matrix matrix, bool limited,
                                        int bits, double opaque)
{
    /* The standards give levels for 8 bits, and shift them left for more. */
    const double level = opaque * ldexp(1, bits - 8) / (ldexp(1, bits) - 1);
    if (limited && model != MODEL_RGB)
        return (struct color_encoding){model,       matrix,      16 * level, 219 * level,
                                       128 * level, 224 * level, opaque};
    return (struct color_encoding){model, matrix, 0, opaque, 128 * level, opaque, opaque};
}

/* `second` applied to the result of `first`. */
static struct affine compose(struct affine first, struct affine second)
{
    struct affine both = {0};
    for (int row = 0; row < 3; row++) {
        both.rows[row][3] = second.rows[row][3];
        for (int column = 0; column < 4; column++)
            for (int i = 0; i < 3; i++)
                both.rows[row][column] += second.rows[row][i] * first.rows[i][column];
    }
    return both;
}

/* Between samples and signals: 0 to 1, or -0.5 to 0.5 for chroma. */
static struct affine levels(const struct color_encoding *encoding, bool decodes)
{
    struct affine result = {0};
    for (int row = 0; row < (encoding->model == MODEL_GREY ? 1 : 3); row++) {
        const bool chroma = row > 0 && encoding->model == MODEL_YCBCR;
        const double zero = chroma ? encoding->neutral : encoding->black;
        const double span = chroma ? encoding->chroma_span : encoding->span;
        result.rows[row][row] = decodes ? 1 / span : span;
        result.rows[row][3] = decodes ? -zero / span : zero;
    }
    return result;
}

/* The shares of the primaries in luma. */
struct shares {
    double red, green, blue;
};

static struct shares shares_of(fragma_matrix matrix)
{
    if (matrix == FRAGMA_MATRIX_BT601)
        return (struct shares){0.299, 0.587, 0.114};
    if (matrix == FRAGMA_MATRIX_BT2020)
        return (struct shares){0.2627, 0.678, 0.0593};
    return (struct shares){0.2126, 0.7152, 0.0722};
}

static struct affine to_rgb(struct shares shares)
{
    const double cb = 2 * (1 - shares.blue), cr = 2 * (1 - shares.red);
    return (struct affine){
        {{1, 0, cr, 0},
         {1, -cb * shares.blue / shares.green, -cr * shares.red / shares.green, 0},
         {1, cb, 0, 0}}};
}

static struct affine from_rgb(struct shares shares)
{
    const double cb = 0.5 / (1 - shares.blue), cr = 0.5 / (1 - shares.red);
    return (struct affine){{{shares.red, shares.green, shares.blue, 0},
                            {-cb * shares.red, -cb * shares.green, 0.5, 0},
                            {0.5, -cr * shares.green, -cr * shares.blue, 0}}};
}

bool color_mixes_channels(const struct color_encoding *from, const struct color_encoding *to)
{
    if (from->model == MODEL_YCBCR && to->model == MODEL_YCBCR)
        return from->matrix != to->matrix;
    return (from->model == MODEL_RGB) != (to->model == MODEL_RGB);
}

struct color_matrix color_matrix_between(const struct color_encoding *from,
                                         const struct color_encoding *to)
{
    struct affine exact = levels(from, true);
    if (color_mixes_channels(from, to) && from->model != MODEL_RGB)
        exact = compose(exact, to_rgb(shares_of(from->matrix)));
    if (color_mixes_channels(from, to) && to->model != MODEL_RGB)
        exact = compose(exact, from_rgb(shares_of(to->matrix)));
    exact = compose(exact, levels(to, false));
    struct color_matrix matrix;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            const double value = exact.rows[row][column];
            matrix.rows[row][column] = fabs(value) < 1e-12 ? 0 : (float)value;
        }
    return matrix;
}

struct color_matrix color_matrix_gain(double gain)
{
    const float factor = (float)gain;
    return (struct color_matrix){{{factor, 0, 0, 0}, {0, factor, 0, 0}, {0, 0, factor, 0}}};
}

bool color_row_is_identity(const struct color_matrix *matrix, int row)
{
    for (int column = 0; column < 4; column++)
        if (matrix->rows[row][column] != (float)(column == row))
            return false;
    return true;
}
