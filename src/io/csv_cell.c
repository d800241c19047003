/* Numbers as spreadsheets and programs spell them, whatever the locale. */
#include "io/csv.h"

#include "base/numbers.h"
#include "os/strings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 400, EXACT_DIGITS = 15, LARGEST_EXPONENT = 100000 };

static const struct {
    const char *spelling;
    char plain;
} typography[] = {
    {"\xe2\x88\x92", '-'}, /* Minus sign. */
    {"\xc2\xa0", ' '},     /* No-break space. */
    {"\xe2\x80\xaf", ' '}, /* Narrow no-break space. */
    {"\xe2\x80\x89", ' '}, /* Thin space. */
    {"\xe2\x80\x99", '\''},
};

/* Copies a cell as plain characters, without the space around it. NULL if it is too long. */
static const char *make_plain(struct bytes text, char plain[LONGEST_NUMBER])
{
    size_t length = 0;
    for (size_t step = 1; text.size; text = bytes_from(text, step)) {
        if (length + 1 == LONGEST_NUMBER || !text.data[0])
            return NULL;
        char next = (char)text.data[0];
        step = 1;
        for (size_t i = 0; text.data[0] >= 0x80 && i < COUNT_OF(typography); i++) {
            const char *spelling = typography[i].spelling;
            if (bytes_start_with(text, bytes_of(spelling))) {
                next = typography[i].plain;
                step = strlen(spelling);
            }
        }
        /* Full-width forms, from U+FF01 on, follow ASCII's order. */
        if (bytes_start_with(text, LITERAL("\xef\xbc")) && bytes_number(text, 2, 1) >> 6 == 2) {
            next = (char)(text.data[2] - 0x80 + ' ');
            step = 3;
        }
        if (length || !is_white_space(next))
            plain[length++] = next;
    }
    while (length && is_white_space(plain[length - 1]))
        length--;
    plain[length] = '\0';
    return plain;
}

static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (is_decimal_digit(text[count]))
        count++;
    return count;
}

/* The digits of a number without its marks, and the power of ten that they are to be scaled by. */
struct digits {
    char text[LONGEST_NUMBER + 16];
    size_t count;
    long exponent;
};

static size_t take_digits(const char **text, struct digits *digits)
{
    const size_t count = count_digits(*text);
    memcpy(digits->text + digits->count, *text, count);
    digits->count += count;
    *text += count;
    return count;
}

static char other_mark(char mark)
{
    return (char)(mark == '.' ? ',' : mark == ',' ? '.' : 0);
}

/* Reads up to the exponent, and notes what the marks show. */
static const char *take_mantissa(const char *text, struct digits *digits, struct cell *cell)
{
    const size_t leading = take_digits(&text, digits);
    const char mark = *text;
    size_t groups = 0;
    if (leading >= 1 && leading <= 3 && digits->text[0] != '0' && mark && strchr(".,' ", mark))
        for (; *text == mark && count_digits(text + 1) == 3; groups++) {
            text++;
            take_digits(&text, digits);
        }
    const bool fraction = other_mark(*text) && (!groups || *text != mark);
    if (fraction) {
        cell->decimal = *text++;
        digits->exponent = -(long)take_digits(&text, digits);
    }
    if (groups == 1 && !fraction && other_mark(mark)) {
        digits->exponent = -3;
        *(*text ? &cell->decimal : &cell->doubtful) = mark;
    } else if (groups) {
        cell->grouped = other_mark(mark);
        if (!fraction)
            cell->decimal = other_mark(mark);
    }
    return text;
}

static double evaluate(struct digits *digits)
{
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    /* Both factors are exact, so one rounding gives what strtod() would. */
    if (digits->count <= EXACT_DIGITS && labs(digits->exponent) <= EXACT_DIGITS) {
        double whole = 0;
        for (size_t i = 0; i < digits->count; i++)
            whole = whole * 10 + (digits->text[i] - '0');
        const double power = powers[labs(digits->exponent)];
        return digits->exponent < 0 ? whole / power : whole * power;
    }
    (void)snprintf(digits->text + digits->count, sizeof digits->text - digits->count, "e%ld",
                   digits->exponent);
    return strtod(digits->text, NULL);
}

/* 0 for digits that have a fraction or a power of ten, or that 64 bits do not hold. */
static uint64_t whole_number(const struct digits *digits)
{
    size_t count = digits->count;
    long exponent = digits->exponent;
    for (; exponent < 0 && count && digits->text[count - 1] == '0'; exponent++)
        count--;
    uint64_t whole = 0;
    for (size_t i = 0; i < count && !exponent; i++) {
        const uint64_t digit = (uint64_t)(digits->text[i] - '0');
        if (whole > (UINT64_MAX - digit) / 10)
            return 0;
        whole = whole * 10 + digit;
    }
    return whole;
}

static struct cell parse_unsigned(const char *text)
{
    if (strcasecmp(text, "nan") == 0)
        return (struct cell){.kind = CELL_NUMBER, .value = NAN};
    if (strcasecmp(text, "inf") == 0 || strcasecmp(text, "infinity") == 0)
        return (struct cell){.kind = CELL_NUMBER, .value = INFINITY};
    struct cell cell = {.kind = CELL_NUMBER};
    struct digits digits;
    digits.count = 0;
    digits.exponent = 0;
    text = take_mantissa(text, &digits, &cell);
    if ((*text == 'e' || *text == 'E') &&
        is_decimal_digit(text[1 + (text[1] == '+' || text[1] == '-')])) {
        char *end = NULL;
        const long exponent = strtol(text + 1, &end, 10);
        digits.exponent += CLAMP(exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT);
        text = end;
    }
    if (*text || !digits.count)
        return (struct cell){.kind = CELL_TEXT};
    const uint64_t whole = digits.count > EXACT_DIGITS ? whole_number(&digits) : 0;
    cell.value = evaluate(&digits);
    if (whole && (cell.value >= 0x1p64 || (uint64_t)cell.value != whole))
        cell.magnitude = whole;
    return cell;
}

struct cell csv_parse_cell(struct bytes text)
{
    static const char *const missing[] = {"NA", "N/A", "#N/A", "null"};
    char buffer[LONGEST_NUMBER];
    const char *plain = make_plain(text, buffer);
    if (!plain)
        return (struct cell){.kind = CELL_TEXT};
    if (!*plain)
        return (struct cell){.kind = CELL_EMPTY, .value = NAN};
    struct cell cell = parse_unsigned(plain + (*plain == '-' || *plain == '+'));
    if (*plain == '-')
        cell.value = -cell.value;
    for (size_t i = 0; cell.kind == CELL_TEXT && i < COUNT_OF(missing); i++)
        if (strcasecmp(plain, missing[i]) == 0)
            cell = (struct cell){.kind = CELL_MISSING, .value = NAN};
    return cell;
}
