#include "base/text.h"

#include "base/numbers.h"
#include "base/status.h"
#include "os/files.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(struct text *text, size_t more)
{
    if (text->failed)
        return false;
    const size_t needed = text->length + more + 1;
    if (text->data && needed <= text->capacity)
        return true;
    const size_t capacity = MAX(needed, text->capacity * 2);
    char *data = realloc(text->data, capacity);
    text->failed = !data;
    if (data) {
        text->data = data;
        text->capacity = capacity;
    }
    return data != NULL;
}

void text_append(struct text *text, const char *bytes, size_t length)
{
    if (!reserve(text, length))
        return;
    if (length)
        memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_vformat(struct text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0 || !reserve(text, (size_t)length)) {
        text->failed = true;
        return;
    }
    (void)vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

char *text_take(struct text *text)
{
    text_append(text, "", 0);
    char *data = text->failed ? NULL : text->data;
    if (!data)
        free(text->data);
    *text = (struct text){0};
    return data;
}

fragma_status text_read_file(struct text *text, const char *path)
{
    return text_read_start(text, path, SIZE_MAX);
}

fragma_status text_read_start(struct text *text, const char *path, size_t enough)
{
    FILE *file = os_open_stream(path, "rb");
    if (!file)
        return FAIL(FRAGMA_ERROR_FILE, "%s: %s", path, strerror(errno));
    char block[8192];
    size_t length;
    do {
        length = fread(block, 1, sizeof block, file);
        text_append(text, block, length);
    } while (length == sizeof block && !text->failed && text->length < enough);
    const int error = ferror(file) ? errno : 0;
    (void)fclose(file);
    if (error)
        return FAIL(FRAGMA_ERROR_FILE, "%s: %s", path, strerror(error));
    return text->failed ? FAIL_MEMORY() : FRAGMA_OK;
}

fragma_status text_read_shader(struct text *text, const char *path)
{
    enum { MAX_MIB = 64 };
    TRY(text_read_start(text, path, (size_t)MAX_MIB << 20 | 1));
    if (text->length > (size_t)MAX_MIB << 20)
        return FAIL(FRAGMA_ERROR_SHADER, "%s: a shader's file may have at most %d MiB", path,
                    MAX_MIB);
    return FRAGMA_OK;
}

fragma_status text_check_plain(const struct text *text, const char *path)
{
    if (strlen(text->data) == text->length)
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_SHADER,
                "%s: holds zero bytes, so it is binary or UTF-16; save it as UTF-8 text", path);
}

char *string_copy_part(const char *bytes, size_t length)
{
    struct text text = {0};
    text_append(&text, bytes, length);
    return text_take(&text);
}

char *string_copy(const char *string)
{
    return string_copy_part(string, strlen(string));
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

size_t string_distance(const char *a, const char *b)
{
    enum { LONGEST = 63 };
    const size_t rows = MIN(strlen(a), LONGEST), columns = MIN(strlen(b), LONGEST);
    unsigned char cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            int best = (int)(i + j);
            if (i && j) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    return cost[rows][columns];
}

bool string_is_near(const char *a, const char *b)
{
    return string_distance(a, b) <= MIN(MAX(strlen(a), strlen(b)) / 3, 3);
}
