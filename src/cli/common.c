#include "cli/common.h"

#include "cli/interrupt.h"
#include "os/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum exit_code exit_code_of(fragma_status status)
{
    switch (status) {
    case FRAGMA_OK:
        return EXIT_DONE;
    case FRAGMA_ERROR_NOT_FINITE:
        return EXIT_MISMATCH;
    case FRAGMA_ERROR_ARGUMENT:
    case FRAGMA_ERROR_FILE:
    case FRAGMA_ERROR_FORMAT:
    case FRAGMA_ERROR_SHADER:
    case FRAGMA_ERROR_OVERFLOW:
        return EXIT_BAD_INPUT;
    case FRAGMA_ERROR_CANCELLED:
        return EXIT_INTERRUPTED;
    default:
        return EXIT_DEVICE;
    }
}

void *reallocate(void *memory, size_t size)
{
    void *moved = realloc(memory, size ? size : 1);
    if (!moved)
        exit_out_of_memory();
    return moved;
}

void *allocate(size_t size)
{
    return memset(reallocate(NULL, size), 0, size);
}

char *format_text_list(const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    const int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    const size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = allocate(size);
    (void)vsnprintf(text, size, format, arguments);
    return text;
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    return text;
}

void append_text(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *more = format_text_list(format, arguments);
    va_end(arguments);
    const size_t length = *text ? strlen(*text) : 0, size = strlen(more) + 1;
    *text = reallocate(*text, length + size);
    memcpy(*text + length, more, size);
    free(more);
}

void words_add(struct words *words, const char *word)
{
    words->items = reallocate(words->items, ((size_t)words->count + 2) * sizeof *words->items);
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

bool words_has(const struct words *words, const char *word)
{
    for (int i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

static void add_name(void *names, const char *name)
{
    words_add(names, format_text("%s", name));
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool words_add_folder(struct words *names, const char *folder)
{
    const int first = names->count;
    if (!os_list_folder(folder, add_name, names))
        return false;
    if (names->count > first)
        qsort(names->items + first, (size_t)(names->count - first), sizeof *names->items,
              compare_words);
    return true;
}

void words_free_all(struct words *words)
{
    for (int i = 0; i < words->count; i++)
        free((void *)words->items[i]);
    free(words->items);
    *words = (struct words){0};
}

os_thread start_thread(void *(*function)(void *), void *argument)
{
    os_thread thread;
    if (!os_thread_start(&thread, function, argument))
        exit_out_of_threads();
    return thread;
}
