/* Growing strings, and finding the name that someone meant. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <fragma/base.h>

#include <stdarg.h>
#include <stdbool.h>

/* Starts as {0}. Running out of memory sets `failed` and makes later additions do nothing, so one
 * check at the end is enough. The owner frees `data`, which is terminated once it exists. */
struct text {
    char *data;
    size_t length, capacity;
    bool failed;
};

void text_append(struct text *text, const char *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_format(struct text *text, const char *format, ...) FRAGMA_PRINTF(2, 3);
void text_vformat(struct text *text, const char *format, va_list arguments) FRAGMA_PRINTF(2, 0);

/* Hands the string to the caller, who frees it, and empties `text`. NULL if memory ran out. */
char *text_take(struct text *text);

/* Appends a whole file. The error names the file and the cause. */
fragma_status text_read_file(struct text *text, const char *path);

/* The same, but stops once `text` has `enough` bytes or more. */
fragma_status text_read_start(struct text *text, const char *path, size_t enough);

/* Reads a shader's file, or fails with FRAGMA_ERROR_SHADER where that is too large. */
fragma_status text_read_shader(struct text *text, const char *path);

/* Fails with FRAGMA_ERROR_SHADER where what was read from `path` holds zero bytes. */
fragma_status text_check_plain(const struct text *text, const char *path);

/* A terminated copy for the caller to free, or NULL. */
char *string_copy(const char *string);
char *string_copy_part(const char *bytes, size_t length);

/* Edits that turn one name into the other, ignoring case. A swap of neighbours counts as one. */
size_t string_distance(const char *a, const char *b);

/* Whether one name is worth suggesting for the other: at most a third of the letters differ. */
bool string_is_near(const char *a, const char *b);

#endif
