/* Telling how a table's cells are separated. Titles and headers may hold any punctuation, so only
 * lines of numbers count. */
#include "io/csv.h"

#include "base/numbers.h"

enum { LINES_JUDGED = 1000 };

/* In order of precedence: each of the later ones can also stand inside or around a number. */
static const char delimiters[] = {';', '|', '\t', ',', ' '};

struct bytes csv_take_line(struct bytes *text)
{
    size_t size = 0;
    while (size < text->size && text->data[size] != '\n' && text->data[size] != '\r')
        size++;
    size += bytes_start_with(bytes_from(*text, size), LITERAL("\r\n")) ? 2 : size < text->size;
    const struct bytes line = {text->data, size};
    *text = bytes_from(*text, size);
    return line;
}

bool csv_is_error_value(struct bytes text)
{
    static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (bytes_start_with(text, bytes_of(errors[i])))
            return true;
    return false;
}

bool csv_is_comment(struct bytes line)
{
    return bytes_start_with(line, LITERAL("#")) && !csv_is_error_value(line);
}

static bool is_separator(int character)
{
    return character == '"' || is_white_space(character) ||
           memchr(delimiters, character, sizeof delimiters);
}

/* Whether the line has numbers and no words, wherever it might be split. */
static bool has_only_numbers(struct bytes line)
{
    bool numbers = false;
    for (size_t start = 0, end = 0; start < line.size; start = ++end) {
        while (end < line.size && !is_separator(line.data[end]))
            end++;
        const struct cell cell = csv_parse_cell((struct bytes){line.data + start, end - start});
        if (cell.kind == CELL_TEXT && !is_decimal_digit(line.data[start]))
            return false;
        numbers |= cell.kind == CELL_NUMBER;
    }
    return numbers;
}

/* Bit i says that delimiters[i] stands outside quotes. White space counts only between cells, not
 * as padding beside a comma or at the ends. */
static unsigned find_candidates(struct bytes line, fragma_decimal decimal)
{
    const bool commas = decimal != FRAGMA_DECIMAL_COMMA || memchr(line.data, '"', line.size);
    unsigned found = 0, pending = 0;
    bool quoted = false, after_cell = false;
    for (size_t at = 0; at < line.size; at++) {
        const int next = line.data[at];
        const char *delimiter = quoted ? NULL : memchr(delimiters, next, sizeof delimiters);
        const unsigned bit = delimiter ? 1U << (delimiter - delimiters) : 0;
        quoted ^= next == '"';
        if (is_white_space(next)) {
            pending |= after_cell ? bit : 0;
            continue;
        }
        after_cell = !bit || (next == ',' && !commas);
        found |= after_cell ? pending : bit;
        pending = 0;
    }
    return found;
}

char csv_find_delimiter(struct bytes text, fragma_decimal decimal)
{
    unsigned among_numbers = 0, anywhere = 0;
    bool numbers = false, tabs = false;
    for (int count = 0; text.size && count < LINES_JUDGED; count++) {
        const struct bytes line = csv_take_line(&text);
        if (csv_is_comment(line))
            continue;
        const unsigned found = find_candidates(line, decimal);
        anywhere |= found;
        if (has_only_numbers(line)) {
            among_numbers |= found;
            numbers = true;
            tabs |= memchr(line.data, '\t', line.size) != NULL;
        }
    }
    for (size_t i = 0; i < sizeof delimiters; i++)
        if ((numbers ? among_numbers : anywhere) & (1U << i))
            return delimiters[i];
    /* One cell in each row, so any delimiter does that is not in the numbers. */
    return tabs || decimal == FRAGMA_DECIMAL_COMMA ? '\t' : ',';
}
