/* The words and numbers of directives, and errors that name their line. */
#ifndef MPV_WORDS_H
#define MPV_WORDS_H

#include "base/status.h"

#include <stdbool.h>

struct mpv_place {
    const char *path;
    int line;
};

#define MPV_FAIL(place, ...) (mpv_fail((place), __VA_ARGS__), FRAGMA_ERROR_SHADER)
void mpv_fail(struct mpv_place place, const char *format, ...) FRAGMA_PRINTF(2, 3);

/* Terminates the next word in place and moves past it. NULL at the end. */
char *mpv_next_word(char **rest);

bool mpv_is_name(const char *word);

/* A decimal number that a float can hold, whatever the locale. */
bool mpv_read_number(const char *word, double *value);

/* Each reads all of a directive's arguments, and names the directive in its error. */
fragma_status mpv_read_name(struct mpv_place place, const char *directive, char *rest,
                            const char **name);
fragma_status mpv_read_choice(struct mpv_place place, const char *directive, char *rest,
                              const char *const *choices, int count, int *choice);

/* The index of a word in a list, or -1. */
int mpv_find_word(const char *word, const char *const *words, int count);

#endif
