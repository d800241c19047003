/* The parts of reading a table of numbers. */
#ifndef IO_CSV_H
#define IO_CSV_H

#include "io/bytes.h"
#include "io/image.h"

#include <fragma/io.h>

struct cell {
    enum {
        CELL_EMPTY,
        CELL_MISSING, /* Such as "NA". */
        CELL_NUMBER,
        CELL_TEXT
    } kind;
    double value;
    uint64_t magnitude; /* Of a whole number that `value` only comes near; else 0. */
    /* The decimal mark that the spelling proves: '.', ',' or 0 for neither. */
    char decimal;
    /* The mark in a spelling such as 1,234, or 0. `value` takes it for the decimal mark. */
    char doubtful;
    bool grouped; /* It has thousands marks beyond doubt. */
};

struct cell csv_parse_cell(struct bytes text);

/* Counted from 0. */
struct long_integer {
    size_t row, column;
    uint64_t magnitude;
};

/* Turns an image of F64 into I64 or U64, with these cells exact, if either holds all its values.
 * The cells come in order. */
bool csv_restore_integers(fragma_image *image, const struct long_integer *exact, size_t count);

/* Splits off the next line, with its LF, CR or CRLF. */
struct bytes csv_take_line(struct bytes *text);

/* Whether the text starts with a spreadsheet's error value, such as #DIV/0!. */
bool csv_is_error_value(struct bytes text);

bool csv_is_comment(struct bytes line);

/* Tab, ';', '|', ',' or ' ', judged from the lines of numbers. */
char csv_find_delimiter(struct bytes text, fragma_decimal decimal);

#endif
