/* Small things that the whole program uses. */
#ifndef CLI_COMMON_H
#define CLI_COMMON_H

#include "cli/exit_code.h"
#include "os/system.h"
#include "os/threads.h"

#include <fragma/base.h>

#include <stdarg.h>
#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the calling function unless `call` succeeds. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const fragma_status try_status = (call);                                                   \
        if (try_status != FRAGMA_OK)                                                               \
            return try_status;                                                                     \
    } while (0)

/* fragma_fail(), in forms whose value compilers and analysers can see. */
#define FAIL(status, ...) (fragma_fail((status), __VA_ARGS__), (status))
#define FAIL_USAGE(...) FAIL(FRAGMA_ERROR_ARGUMENT, __VA_ARGS__)

enum exit_code exit_code_of(fragma_status status);

/* For small things: these end the program when memory runs out. The caller frees the result. */
void *allocate(size_t size); /* Zeroed. */
void *reallocate(void *memory, size_t size);
char *format_text(const char *format, ...) FRAGMA_PRINTF(1, 2);
char *format_text_list(const char *format, va_list arguments) FRAGMA_PRINTF(1, 0);

/* Adds to an allocated string, which may start as NULL. */
void append_text(char **text, const char *format, ...) FRAGMA_PRINTF(2, 3);

/* A list of borrowed strings, which starts as {0}. Once `items` exists it ends with NULL, and its
 * owner frees it. */
struct words {
    const char **items;
    int count;
};

void words_add(struct words *words, const char *word);
bool words_has(const struct words *words, const char *word);

/* Adds the names in a folder, allocated and in the order of strcmp(). False, with errno set, where
 * it cannot be read. */
bool words_add_folder(struct words *names, const char *folder);

/* Frees a list whose strings were allocated for it, and those strings. */
void words_free_all(struct words *words);

/* Ends the program where no thread can be had. */
os_thread start_thread(void *(*function)(void *), void *argument);

#endif
