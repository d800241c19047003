#include "language/lexer.h"

#include "base/numbers.h"
#include "base/status.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS
#define FAIL_SYNTAX(...) FAIL(FRAGMA_ERROR_ARGUMENT, __VA_ARGS__)

/* Longer signs come before those that they start with. */
static const char *const signs[] = {
    "...", "**=", "//=", "<<=", ">>=", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "+=",
    "-=",  "*=",  "/=",  "%=",  "&=",  "|=", "^=", "@=", "+",  "-",  "*",  "/",  "%",  "@",
    "&",   "|",   "^",   "~",   "<",   ">",  "=",  "(",  ")",  "[",  "]",  ",",  ":",  "."};

static const struct {
    const char *written, *advice;
} foreign_signs[] = {{"&&", "write (x) & (y)"},
                     {"||", "write (x) | (y)"},
                     {"!", "write ~(x)"},
                     {"?", "write where(condition, x, y)"},
                     {"/*", "a comment starts with #"}};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t skip_space(const char *text, size_t at, bool in_brackets)
{
    for (;;) {
        at += strspn(text + at, in_brackets ? " \t\f\r\n" : " \t\f");
        if (text[at] == '#')
            at += strcspn(text + at, "\r\n");
        else if (starts_with(text + at, "\\\r\n"))
            at += 3;
        else if (starts_with(text + at, "\\\n") || starts_with(text + at, "\\\r"))
            at += 2;
        else
            return at;
    }
}

/* Takes in all that sticks to a number, so that "2x" is one bad number. */
static size_t number_length(const char *text)
{
    const bool is_hexadecimal = starts_with(text, "0x") || starts_with(text, "0X");
    size_t length = strspn(text, NAME_CHARACTERS ".");
    if (!is_hexadecimal && strchr("eE", text[length - 1]) && strspn(text + length, "+-"))
        length += 1 + strspn(text + length + 1, NAME_CHARACTERS ".");
    return length;
}

/* With both quotes, or 0 if it does not end on its line. */
static size_t string_length(const char *text)
{
    for (size_t at = 1; text[at] && !strchr("\r\n", text[at]); at++) {
        if (text[at] == text[0])
            return at + 1;
        at += text[at] == '\\' && strspn(text + at + 1, "\\'\"");
    }
    return 0;
}

static fragma_status fail_character(const char *text)
{
    const unsigned char first = (unsigned char)text[0];
    if (first > ' ' && first < 0x7f)
        return FAIL_SYNTAX("'%c' has no meaning here", first);
    if (first < 0x80)
        return FAIL_SYNTAX("the control character %d has no meaning here", first);
    return FAIL_SYNTAX("only strings and comments may hold characters outside ASCII, such as curly "
                       "quotes, long dashes and no-break spaces");
}

static fragma_status measure_sign(const char *text, size_t *length)
{
    for (size_t i = 0; i < COUNT_OF(foreign_signs) && !starts_with(text, "!="); i++)
        if (starts_with(text, foreign_signs[i].written))
            return FAIL_SYNTAX("'%s' is not in Python's syntax: %s", foreign_signs[i].written,
                               foreign_signs[i].advice);
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (starts_with(text, signs[i])) {
            *length = strlen(signs[i]);
            return FRAGMA_OK;
        }
    return fail_character(text);
}

fragma_status lexer_advance(struct lexer *lexer)
{
    lexer->start = lexer->end = skip_space(lexer->text, lexer->end, lexer->brackets > 0);
    lexer->kind = LEXEME_END;
    const char *text = lexer->text + lexer->start;
    size_t length = 1;
    if (!text[0])
        return FRAGMA_OK;
    if (strchr(";\r\n", text[0])) {
        lexer->kind = LEXEME_BREAK;
    } else if (strspn(text + (text[0] == '.'), DIGITS)) {
        length = number_length(text);
        lexer->kind = LEXEME_NUMBER;
    } else if (strchr(NAME_CHARACTERS, text[0])) {
        length = strspn(text, NAME_CHARACTERS);
        lexer->kind = LEXEME_NAME;
    } else if (strchr("'\"", text[0])) {
        length = string_length(text);
        if (!length)
            return FAIL_SYNTAX("this string has no closing quote");
        lexer->kind = LEXEME_STRING;
    } else {
        TRY(measure_sign(text, &length));
        lexer->brackets += (strchr("([", text[0]) != NULL) - (strchr(")]", text[0]) != NULL);
        lexer->kind = LEXEME_SIGN;
    }
    lexer->end += length;
    return FRAGMA_OK;
}

bool lexer_is(const struct lexer *lexer, const char *spelling)
{
    return lexer->end - lexer->start == strlen(spelling) &&
           starts_with(lexer->text + lexer->start, spelling);
}

/* Copies digits, between which single underscores may stand, and returns what follows them. */
static const char *take_digits(const char *text, const char *digits, struct text *taken)
{
    for (size_t count; (count = strspn(text, digits)) != 0;) {
        text_append(taken, text, count);
        text += count;
        text += text[0] == '_' && strspn(text + 1, digits);
    }
    return text;
}

static fragma_status read_integer(const char *digits, int base, fragma_argument *value)
{
    errno = 0;
    const uint64_t number = strtoull(digits, NULL, base);
    if (errno)
        return FAIL(FRAGMA_ERROR_OVERFLOW, "this integer does not fit 64 bits; add .0 for a float");
    if (base == 10 && digits[0] == '0' && number)
        return FAIL_SYNTAX("an integer cannot start with 0; octal numbers start with 0o");
    value->kind = number > INT64_MAX ? FRAGMA_ARGUMENT_UNSIGNED : FRAGMA_ARGUMENT_INTEGER;
    value->as.unsigned_integer = number;
    return FRAGMA_OK;
}

/* Adds a float's fraction and exponent to its digits, without the decimal mark, which strtod()
 * takes from the locale. Returns what follows, or NULL. */
static const char *take_fraction(const char *text, struct text *digits)
{
    const size_t whole = digits->length;
    if (text[0] == '.')
        text = take_digits(text + 1, DIGITS, digits);
    long exponent = 0;
    if (strspn(text, "eE")) {
        char *end = NULL;
        exponent = strtol(text + 1, &end, 10);
        text = end > text + 1 && strspn(text + 1, "+-" DIGITS) ? end : NULL;
    }
    exponent = CLAMP(exponent, -2L * MAX_TEXT_BYTES, 2L * MAX_TEXT_BYTES);
    text_format(digits, "e%ld", exponent - (long)(digits->length - whole));
    return text;
}

static fragma_status read_number(const char *text, size_t length, struct text *digits,
                                 fragma_argument *value)
{
    static const struct {
        const char *letters, *digits;
        int base;
    } bases[] = {{"xX", DIGITS "abcdefABCDEF", 16}, {"oO", "01234567", 8}, {"bB", "01", 2}};
    int base = 10;
    const char *rest = text;
    for (size_t i = 0; i < COUNT_OF(bases); i++)
        if (text[0] == '0' && strspn(text + 1, bases[i].letters)) {
            base = bases[i].base;
            rest = take_digits(text + 2, bases[i].digits, digits);
        }
    if (base == 10)
        rest = take_digits(text, DIGITS, digits);
    const bool is_real = base == 10 && rest < text + length;
    if (is_real)
        rest = take_fraction(rest, digits);
    if (digits->failed)
        return FAIL_MEMORY();
    if (rest != text + length || !digits->length)
        return FAIL_SYNTAX("'%.*s' is no real number", (int)MIN(length, 40), text);
    if (!is_real)
        return read_integer(digits->data, base, value);
    *value = (fragma_argument)FRAGMA_REAL(strtod(digits->data, NULL));
    return FRAGMA_OK;
}

fragma_status lexer_constant(const struct lexer *lexer, struct arena *arena, fragma_argument *value)
{
    const char *text = lexer->text + lexer->start;
    const size_t length = lexer->end - lexer->start;
    if (lexer->kind == LEXEME_NUMBER) {
        struct text digits = {0};
        const fragma_status status = read_number(text, length, &digits, value);
        free(digits.data);
        return status;
    }
    /* Strings are options and paths, so a backslash escapes only a quote or another backslash. */
    char *string = arena_allocate(arena, length);
    if (!string)
        return FAIL_MEMORY();
    *value = (fragma_argument)FRAGMA_STRING(string);
    for (size_t at = 1; at + 1 < length; at++) {
        at += text[at] == '\\' && strspn(text + at + 1, "\\'\"");
        *string++ = text[at];
    }
    return FRAGMA_OK;
}
