/* Tables of numbers, split into cells by libcsv. */
#include "io/csv.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/codec.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>

#define DECIMAL_ADVICE "say which with `decimal=point` or `decimal=comma`"

/* A cell that a message may have to name. Line 0 stands for none. */
struct witness {
    size_t line, column;
    char text[40];
};

struct row {
    size_t line, cells, numbers, empty;
    size_t first_used, last_used; /* Columns that are not empty, from 1. */
    bool starts_like_number;
    struct witness text, point, comma, doubtful_point, doubtful_comma;
    bool grouped, unlike_fraction, padded_fraction;
};

struct table {
    const struct decoding *decoding;
    char delimiter;
    size_t line;
    fragma_status status;
    struct row row;    /* Being read. */
    struct row header; /* The last row above the numbers. */
    struct row all;    /* The first row of numbers, with what the others showed added. */
    size_t rows, last_line;
    size_t blank_rows, pending_blank_rows; /* Of empty cells: among the numbers, and after them. */
    bool has_empty_corner; /* The first row of numbers starts in the second column. */
    struct text values;    /* Of double. */
    struct text doubts;    /* Of struct doubt. */
    struct text integers;  /* Of struct long_integer. */
};

struct doubt {
    size_t index;
    size_t mark;
};

static void witness(struct witness *first, const struct table *table, struct bytes text)
{
    if (first->line)
        return;
    *first = (struct witness){.line = table->line, .column = table->row.cells};
    size_t size = MIN(text.size, sizeof first->text - 1);
    while (size && size < text.size && (text.data[size] & 0xc0) == 0x80)
        size--;
    for (size_t i = 0; i < size; i++)
        first->text[i] = (char)(text.data[i] < ' ' ? ' ' : text.data[i]);
}

/* Gathers the signs of whether two cells "1" and "05" are really the one number 1,05. */
static void judge_fraction(struct row *row, struct bytes text)
{
    const size_t sign = row->cells == 1 && text.size && text.data[0] == '-';
    row->unlike_fraction |= row->cells > 2 || text.size == sign;
    for (size_t i = sign; i < text.size && !row->unlike_fraction; i++)
        row->unlike_fraction = !is_decimal_digit(text.data[i]);
    row->padded_fraction |= row->cells == 2 && text.size > 1 && text.data[0] == '0';
}

static void note_marks(struct table *table, struct cell cell, struct bytes text)
{
    struct row *row = &table->row;
    row->grouped |= cell.grouped;
    if (cell.decimal)
        witness(cell.decimal == '.' ? &row->point : &row->comma, table, text);
    if (cell.doubtful) {
        witness(cell.doubtful == '.' ? &row->doubtful_point : &row->doubtful_comma, table, text);
        const struct doubt doubt = {table->values.length / sizeof(double), (size_t)cell.doubtful};
        text_append(&table->doubts, (const char *)&doubt, sizeof doubt);
    }
}

static void on_cell(void *data, size_t size, void *user)
{
    struct table *table = user;
    struct row *row = &table->row;
    if (table->status || (table->delimiter == ' ' && !size))
        return;
    const struct bytes text = {data, size};
    const struct cell cell = csv_parse_cell(text);
    if (row->cells++ == 0)
        row->line = table->line;
    if (cell.kind != CELL_EMPTY && !row->first_used) {
        row->first_used = row->cells;
        row->starts_like_number = cell.kind != CELL_TEXT || is_decimal_digit(text.data[0]);
    }
    if (cell.kind != CELL_EMPTY)
        row->last_used = row->cells;
    if (cell.kind == CELL_TEXT)
        witness(&row->text, table, text);
    row->numbers += cell.kind == CELL_NUMBER;
    row->empty += cell.kind == CELL_EMPTY || cell.kind == CELL_MISSING;
    judge_fraction(row, text);
    note_marks(table, cell, text);
    const struct long_integer exact = {table->rows, row->cells - 1, cell.magnitude};
    if (cell.magnitude)
        text_append(&table->integers, (const char *)&exact, sizeof exact);
    text_append(&table->values, (const char *)&cell.value, sizeof cell.value);
}

static void keep_first(struct witness *first, const struct witness *later)
{
    if (!first->line)
        *first = *later;
}

static fragma_status fail_text(const struct witness *text)
{
    return FAIL_FORMAT("line %zu, column %zu: \"%s\" is not a number", text->line, text->column,
                       text->text);
}

/* A row with words above the numbers might be damaged data. It is refused where that is likely,
 * and not skipped in silence where it is possible. */
static fragma_status add_header(struct table *table)
{
    const struct row *row = &table->row, *above = &table->header;
    const bool under_header = above->cells == row->cells && !above->empty && !above->numbers &&
                              above->line + 1 == row->line;
    if (csv_is_error_value(bytes_of(row->text.text)) ||
        (row->numbers && (row->starts_like_number || under_header)))
        return fail_text(&row->text);
    if (row->numbers || row->starts_like_number ||
        (under_header && strpbrk(row->text.text, "0123456789")))
        keep_first(&table->all.text, &row->text);
    table->header = *row;
    /* Whatever came before had no numbers, and was padding between titles. */
    table->all = (struct row){.text = table->all.text};
    table->rows = table->values.length = table->doubts.length = 0;
    table->blank_rows = table->pending_blank_rows = table->integers.length = 0;
    return FRAGMA_OK;
}

static fragma_status add_numbers(struct table *table)
{
    const struct row *row = &table->row;
    struct row *all = &table->all;
    if (row->text.line)
        return fail_text(&row->text);
    if (table->rows++ == 0) {
        all->line = row->line;
        all->cells = row->cells;
        all->first_used = row->first_used;
        table->has_empty_corner = row->first_used == 2;
    }
    if (row->cells != all->cells) {
        const bool fractions =
            table->delimiter == ',' && !all->unlike_fraction && !row->unlike_fraction;
        return FAIL_FORMAT("line %zu has %zu %s, but line %zu has %zu%s", row->line, row->cells,
                           row->cells == 1 ? "column" : "columns", all->line, all->cells,
                           fractions ? "; for decimal commas, give `decimal=comma`" : "");
    }
    table->last_line = row->line;
    table->blank_rows += table->pending_blank_rows;
    table->pending_blank_rows = 0;
    all->numbers += row->numbers;
    all->empty += row->empty;
    all->first_used = MIN(all->first_used, row->first_used);
    all->last_used = MAX(all->last_used, row->last_used);
    all->grouped |= row->grouped;
    all->unlike_fraction |= row->unlike_fraction;
    all->padded_fraction |= row->padded_fraction;
    keep_first(&all->point, &row->point);
    keep_first(&all->comma, &row->comma);
    keep_first(&all->doubtful_point, &row->doubtful_point);
    keep_first(&all->doubtful_comma, &row->doubtful_comma);
    return FRAGMA_OK;
}

static void on_row(int terminator, void *user)
{
    (void)terminator;
    struct table *table = user;
    struct row *row = &table->row;
    const bool header = row->text.line && !table->all.numbers;
    /* In a table of one column, "" is how an empty cell differs from an empty line. */
    if (row->cells == 1 && (table->rows ? table->all.cells : table->header.cells) == 1)
        row->first_used = row->last_used = 1;
    if (!table->status && row->first_used)
        table->status = header ? add_header(table) : add_numbers(table);
    table->pending_blank_rows +=
        !row->first_used && row->cells > 1 && (table->rows || table->header.last_used > 1);
    if (!row->first_used && !table->values.failed)
        table->values.length -= row->cells * sizeof(double);
    *row = (struct row){0};
}

static fragma_status read_rows(struct table *table, struct bytes text)
{
    struct csv_parser parser;
    if (csv_init(&parser, 0))
        return FAIL_MEMORY();
    csv_set_delim(&parser, (unsigned char)table->delimiter);
    csv_set_blk_size(&parser, 1 << 16);
    while (text.size && !table->status) {
        const struct bytes line = csv_take_line(&text);
        table->line++;
        if (!csv_is_comment(line) &&
            csv_parse(&parser, line.data, line.size, on_cell, on_row, table) != line.size)
            table->status = FAIL_MEMORY();
    }
    /* Strict only now: a title may have a stray quote, but none may be left open. */
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, on_cell, on_row, table) != 0 && !table->status)
        table->status = FAIL_FORMAT("line %zu: the file ends inside quotes", table->line);
    csv_free(&parser);
    TRY(table->status);
    if (table->values.failed || table->doubts.failed || table->integers.failed)
        return FAIL_MEMORY();
    if (!table->rows && table->all.text.line)
        return fail_text(&table->all.text);
    if (!table->rows)
        return FAIL_FORMAT("this is text without a row of numbers, and no image that fragma reads");
    return FRAGMA_OK;
}

static fragma_status fail_ambiguous(const struct witness *cell, const char *mark)
{
    return FAIL_FORMAT("line %zu, column %zu: \"%s\" is ambiguous, as the %s may mark decimals or "
                       "thousands; " DECIMAL_ADVICE,
                       cell->line, cell->column, cell->text, mark);
}

/* Without the option, a doubtful mark is taken for thousands only if other cells have those. */
static fragma_status infer_mark(const struct table *table, char *mark)
{
    const struct row *all = &table->all;
    if (all->point.line && all->comma.line)
        return FAIL_FORMAT("line %zu has \"%s\" and line %zu has \"%s\": the decimal mark is "
                           "ambiguous, and must be the same throughout",
                           all->point.line, all->point.text, all->comma.line, all->comma.text);
    const bool lone_header = table->header.cells == 1 && table->header.line + 1 == all->line;
    if (table->delimiter == ',' && all->cells == 2 && !all->unlike_fraction &&
        (lone_header || all->padded_fraction))
        return FAIL_FORMAT(
            "line %zu is ambiguous, as the comma may separate two columns (point) or "
            "mark decimals (comma); " DECIMAL_ADVICE,
            all->line);
    *mark = all->comma.line ? ',' : '.';
    const bool proven = all->point.line || all->comma.line;
    if (all->doubtful_comma.line && *mark != ',' && !all->grouped)
        return fail_ambiguous(&all->doubtful_comma, "comma");
    /* Semicolons come from the countries where a point marks thousands. */
    if (all->doubtful_point.line && !all->grouped &&
        (*mark == ',' || (!proven && table->delimiter == ';')))
        return fail_ambiguous(&all->doubtful_point, "point");
    return FRAGMA_OK;
}

static fragma_status settle_marks(struct table *table)
{
    const fragma_decimal option = table->decoding->options.decimal;
    char mark = option == FRAGMA_DECIMAL_COMMA ? ',' : '.';
    if (!option)
        TRY(infer_mark(table, &mark));
    const struct witness *wrong = mark == ',' ? &table->all.point : &table->all.comma;
    if (wrong->line)
        return FAIL_FORMAT("line %zu, column %zu: \"%s\" is not a number with a decimal %s",
                           wrong->line, wrong->column, wrong->text,
                           mark == ',' ? "comma" : "point");
    double *values = (double *)table->values.data;
    const struct doubt *doubts = (const struct doubt *)table->doubts.data;
    for (size_t i = 0; i < table->doubts.length / sizeof *doubts; i++)
        if (doubts[i].mark != (size_t)mark)
            values[doubts[i].index] = round(values[doubts[i].index] * 1000);
    return FRAGMA_OK;
}

/* Whether values that lie `step` apart go up by one from `start`. */
static bool counts_up(const double *values, size_t count, size_t step, double start)
{
    for (size_t i = 0; i < count; i++)
        if (values[i * step] != start + (double)i)
            return false;
    return count > 0;
}

/* What is left of the cells without their labels and margins. Columns count from 1. */
struct body {
    size_t top, first, last;
    bool numbered;
};

/* pandas and R number the rows under an empty heading, and pandas numbers nameless columns too.
 * Columns at either side that have neither a heading nor a value are not part of the table. */
static struct body find_body(const struct table *table)
{
    const struct row *all = &table->all, *header = &table->header;
    const double *values = (const double *)table->values.data;
    struct body body = {.first = all->first_used, .last = all->last_used};
    if (header->cells == all->cells) {
        body.numbered =
            header->first_used == 2 && counts_up(values, table->rows, all->cells, values[0] == 1);
        body.first = MIN(body.first, header->first_used);
        body.last = MAX(body.last, header->last_used);
    } else if (table->has_empty_corner && counts_up(values + 1, all->cells - 1, 1, 0)) {
        body.numbered = counts_up(values + all->cells, table->rows - 1, all->cells, 0);
        body.top = body.numbered;
    }
    body.first += body.numbered;
    return body;
}

static void report_omissions(const struct table *table, struct body body)
{
    const struct row *all = &table->all, *header = &table->header;
    const struct notices *notices = &table->decoding->notices;
    const size_t margins = body.first - 1 - body.numbered + all->cells - body.last;
    const size_t empty = all->empty - margins * table->rows - body.top;
    if (empty)
        notify(notices, "%zu empty %s read as NaN", empty, empty == 1 ? "cell was" : "cells were");
    if (body.numbered)
        notify(notices, "the numbers of the rows%s were skipped", body.top ? " and columns" : "");
    if (all->cells == 1 && table->last_line - all->line >= table->rows)
        notify(notices, "lines without a value were skipped; write nan to keep their place");
    else if (table->blank_rows)
        notify(notices, "%zu %s of empty cells %s skipped; write nan to keep a row's place",
               table->blank_rows, table->blank_rows == 1 ? "row" : "rows",
               table->blank_rows == 1 ? "was" : "were");
    if (all->text.line)
        notify(notices, "line %zu was skipped as a heading, since \"%s\" is not a number",
               all->text.line, all->text.text);
    if (table->delimiter != ' ' && header->line + 1 == all->line && header->last_used > 1 &&
        header->cells != all->cells && header->last_used != all->last_used)
        notify(notices, "line %zu has %zu headings, but the numbers have %zu %s", header->line,
               header->last_used, all->last_used, all->last_used == 1 ? "column" : "columns");
}

static fragma_status make_image(const struct table *table, fragma_image *image)
{
    const struct body body = find_body(table);
    const size_t width = body.last - body.first + 1, height = table->rows - body.top;
    const size_t cells = table->all.cells;
    TRY(decoding_check_size(table->decoding, width, height, false));
    TRY(image_allocate(image, (struct shape){(int)width, (int)height, 1, FRAGMA_F64}));
    image_fill(image, table->values.data + (body.top * cells + body.first - 1) * sizeof(double),
               cells * sizeof(double));
    report_omissions(table, body);
    struct long_integer *exact = (struct long_integer *)table->integers.data;
    const size_t count = table->integers.length / sizeof *exact;
    for (size_t i = 0; i < count; i++) {
        exact[i].row -= body.top;
        exact[i].column -= body.first - 1;
    }
    if (count && !csv_restore_integers(image, exact, count))
        notify(&table->decoding->notices,
               "whole numbers beyond 2^53 were rounded, since no integer type holds all cells");
    return FRAGMA_OK;
}

/* No fewer than the text has. */
static uint64_t count_cells(struct bytes text, char delimiter)
{
    uint64_t cells = 1;
    for (size_t i = 1; i < text.size; i++) {
        const uint8_t next = text.data[i];
        const bool ends_line = next == '\n' || next == '\r';
        if (ends_line || next == (uint8_t)delimiter)
            cells += !(ends_line || next == ' ') || text.data[i - 1] == '\t' ||
                     !is_white_space(text.data[i - 1]);
    }
    return cells;
}

fragma_status decode_csv(struct decoding *decoding)
{
    const struct bytes byte_order_mark = LITERAL("\xef\xbb\xbf");
    struct bytes text = decoding->file;
    if (bytes_start_with(text, byte_order_mark))
        text = bytes_from(text, byte_order_mark.size);
    struct table table = {.decoding = decoding,
                          .delimiter = csv_find_delimiter(text, decoding->options.decimal)};
    if (table.delimiter == '\t')
        decoding->metadata->info.format = FRAGMA_FORMAT_TSV;
    /* The values are gathered, and then copied into the image. */
    TRY(decoding_check_memory(decoding, 2 * sizeof(double) * count_cells(text, table.delimiter)));
    fragma_status status = read_rows(&table, text);
    if (!status)
        status = settle_marks(&table);
    if (!status)
        status = make_image(&table, decoding->image);
    free(table.values.data);
    free(table.doubts.data);
    free(table.integers.data);
    return status;
}
