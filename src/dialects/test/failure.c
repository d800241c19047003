#include "dialects/test/failure.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The fewest digits that read back exactly, with a point whatever the host's locale. */
static void write_float(struct text *text, float value)
{
    char digits[32] = "nan";
    for (int count = FLT_DIG; count <= FLT_DECIMAL_DIG && !isnan(value); count++) {
        (void)snprintf(digits, sizeof digits, "%.*g", count, (double)value);
        if (strtof(digits, NULL) == value)
            break;
    }
    for (char *at = digits; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("+-", *at))
            *at = '.';
    text_add(text, digits);
}

static void write_number(struct text *text, enum value_kind kind, uint32_t bits)
{
    float real;
    memcpy(&real, &bits, sizeof real);
    if (kind == VALUE_FLOAT)
        write_float(text, real);
    else if (kind == VALUE_INT)
        text_format(text, "%" PRId32, (int32_t)bits);
    else if (kind == VALUE_UINT)
        text_format(text, "%" PRIu32, bits);
    else
        text_add(text, bits ? "true" : "false");
}

static void write_column(struct text *text, enum value_kind kind, int rows, const uint32_t *bits)
{
    static const char *const prefixes[] = {
        [VALUE_FLOAT] = "", [VALUE_INT] = "i", [VALUE_UINT] = "u", [VALUE_BOOL] = "b"};
    if (rows > 1)
        text_format(text, "%svec%d(", prefixes[kind], rows);
    for (int row = 0; row < rows; row++) {
        text_add(text, row ? ", " : "");
        write_number(text, kind, bits[row]);
    }
    text_add(text, rows > 1 ? ")" : "");
}

static void write_value(struct text *text, const struct failure *failure, const uint32_t bits[4][4])
{
    const int columns = failure->columns, rows = failure->rows;
    if (columns > 1 && columns == rows)
        text_format(text, "mat%d(", columns);
    else if (columns > 1)
        text_format(text, "mat%dx%d(", columns, rows);
    for (int column = 0; column < columns; column++) {
        text_add(text, column ? ", " : "");
        write_column(text, failure->kind, rows, bits[column]);
    }
    text_add(text, columns > 1 ? ")" : "");
}

void failure_write(struct text *text, const struct failure *failure, const char *relation)
{
    text_add(text, "got ");
    write_value(text, failure, failure->got);
    text_format(text, ", wanted %s", relation);
    write_value(text, failure, failure->wanted);

    const uint32_t *tolerance = failure->tolerance;
    bool varies = false;
    for (int row = 1; row < failure->rows; row++)
        varies |= tolerance[row] != tolerance[0];
    if (!varies && !tolerance[0])
        return;
    text_add(text, " within ");
    write_column(text, VALUE_FLOAT, varies ? failure->rows : 1, tolerance);
}
