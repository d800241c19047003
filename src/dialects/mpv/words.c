#include "dialects/mpv/words.h"

#include "base/numbers.h"
#include "base/text.h"
#include "glsl/lexer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define SPACES " \t\n\v\f"

void mpv_fail(struct mpv_place place, const char *format, ...)
{
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)fragma_fail(FRAGMA_ERROR_SHADER, "%s:%d: %s", place.path, place.line, cause);
}

char *mpv_next_word(char **rest)
{
    char *word = *rest + strspn(*rest, SPACES);
    *rest = word + strcspn(word, SPACES);
    if (**rest)
        *(*rest)++ = '\0';
    return *word ? word : NULL;
}

bool mpv_is_name(const char *word)
{
    return *word && !word[lex_name_length(word)];
}

bool mpv_read_number(const char *word, double *value)
{
    const char *whole = word + (*word == '-' || *word == '+');
    const size_t whole_digits = strspn(whole, DIGITS);
    const char *fraction = whole + whole_digits + (whole[whole_digits] == '.');
    const size_t fraction_digits = strspn(fraction, DIGITS);
    const char *end = fraction + fraction_digits;
    long exponent = 0;
    if (*end == 'e' || *end == 'E') {
        const char *digits = end + 1 + (end[1] == '-' || end[1] == '+');
        if (strspn(digits, DIGITS) == 0)
            return false;
        exponent = strtol(end + 1, NULL, 10);
        end = digits + strspn(digits, DIGITS);
    }
    char plain[96];
    if (*end || whole_digits + fraction_digits == 0 || whole_digits + fraction_digits > 80)
        return false;
    /* Without its point, the number reads the same in every locale. */
    (void)snprintf(plain, sizeof plain, "%.*s%.*se%ld", (int)(whole + whole_digits - word), word,
                   (int)fraction_digits, fraction,
                   CLAMP(exponent, -999, 999) - (long)fraction_digits);
    *value = strtod(plain, NULL);
    return fabs(*value) <= FLT_MAX;
}

fragma_status mpv_read_name(struct mpv_place place, const char *directive, char *rest,
                            const char **name)
{
    *name = mpv_next_word(&rest);
    if (!*name || mpv_next_word(&rest))
        return MPV_FAIL(place, "%s takes one name", directive);
    if (!mpv_is_name(*name))
        return MPV_FAIL(place, "%s: '%.80s' is not a GLSL name", directive, *name);
    return FRAGMA_OK;
}

int mpv_find_word(const char *word, const char *const *words, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

fragma_status mpv_read_choice(struct mpv_place place, const char *directive, char *rest,
                              const char *const *choices, int count, int *choice)
{
    const char *word = NULL;
    TRY(mpv_read_name(place, directive, rest, &word));
    *choice = mpv_find_word(word, choices, count);
    if (*choice >= 0)
        return FRAGMA_OK;
    struct text list = {0};
    for (int i = 0; i < count; i++)
        text_format(&list, "%s%s", i ? ", " : "", choices[i]);
    mpv_fail(place, "%s: '%.80s' is not one of %s", directive, word, list.data ? list.data : "");
    free(list.data);
    return FRAGMA_ERROR_SHADER;
}
