#include "base/dims.h"

#include "base/numbers.h"
#include "base/status.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Rows take in more axes until they have SHORT_ROW elements. */
enum { SHORT_ROW = 64, LONGEST_ROW = INT32_MAX - 64 };

fragma_status dims_make(int64_t rank, const int64_t *sides, struct dims *dims)
{
    if (rank < 0 || rank > FRAGMA_MAX_RANK)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "an array has 0 to %d dimensions, not %" PRId64,
                    FRAGMA_MAX_RANK, rank);
    struct dims made = {.rank = (int)rank};
    double count = 1;
    bool negative = false;
    for (int i = 0; i < rank; i++) {
        made.sides[i] = sides[i];
        count *= (double)MAX(sides[i], 1);
        negative |= sides[i] < 0;
    }
    if (negative || count > 0x1p45)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the shape %s %s", dims_name(&made).text,
                    negative ? "has a negative side" : "is too large to address");
    *dims = made;
    return FRAGMA_OK;
}

int64_t dims_product(const struct dims *dims, int first, int end)
{
    int64_t count = 1;
    for (int i = first; i < end; i++)
        count *= dims->sides[i];
    return count;
}

int64_t dims_count(const struct dims *dims)
{
    return dims_product(dims, 0, dims->rank);
}

bool dims_equal(const struct dims *a, const struct dims *b)
{
    return a->rank == b->rank && !memcmp(a->sides, b->sides, (size_t)a->rank * sizeof *a->sides);
}

struct dims_name dims_name(const struct dims *dims)
{
    struct dims_name name = {"("};
    size_t length = 1;
    for (int i = 0; i < dims->rank; i++)
        length += (size_t)snprintf(name.text + length, sizeof name.text - length, "%s%" PRId64,
                                   i ? ", " : "", dims->sides[i]);
    (void)snprintf(name.text + length, sizeof name.text - length, dims->rank == 1 ? ",)" : ")");
    return name;
}

bool dims_are_picture(const struct dims *dims)
{
    for (int i = 0; i < dims->rank; i++)
        if (dims->sides[i] < 1 || dims->sides[i] > (i < 2 ? INT32_MAX : 4))
            return false;
    return dims->rank <= 3;
}

struct dims dims_of_picture(struct shape shape)
{
    return (struct dims){shape.channels > 1 ? 3 : 2, {shape.height, shape.width, shape.channels}};
}

/* A length of row that divides `count`, or 0 if there is none that a store can have. */
static int64_t even_row(int64_t count)
{
    for (int64_t row = 1 << 16; row >= 16; row -= 16)
        if (count % row == 0 && count / row <= INT32_MAX)
            return row;
    for (int64_t rows = count / LONGEST_ROW + 1; rows <= count / rows; rows++)
        if (count % rows == 0)
            return count / rows;
    for (int64_t row = count / INT32_MAX + 1; row <= count / row; row++)
        if (count % row == 0)
            return row;
    return 0;
}

fragma_status dims_storage(const struct dims *dims, fragma_type type, struct shape *shape)
{
    const int64_t *sides = dims->sides, count = dims_count(dims);
    *shape = (struct shape){1, 1, 1, type == FRAGMA_BOOL ? FRAGMA_U8 : type};
    if (dims_are_picture(dims) && dims->rank) {
        shape->height = dims->rank > 1 ? (int)sides[0] : 1;
        shape->width = (int)sides[dims->rank > 1];
        shape->channels = dims->rank > 2 ? (int)sides[2] : 1;
    } else if (count) {
        int64_t row = 1;
        for (int axis = dims->rank - 1; axis >= 0 && row < SHORT_ROW; axis--)
            row *= sides[axis];
        if (row > LONGEST_ROW || count / row > INT32_MAX)
            row = even_row(count);
        if (!row)
            return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                        "an array of the shape %s cannot be stored: a side has a prime factor "
                        "above 2^31",
                        dims_name(dims).text);
        shape->width = (int)row;
        shape->height = (int)(count / row);
    }
    return shape_check(*shape);
}
