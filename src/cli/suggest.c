#include "cli/suggest.h"

#include "os/strings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_NAMES = 16, MOST_SUGGESTIONS = 4, MOST_EDITS = 3, FAR = 1000 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, ignoring case. */
static size_t edits_between(const char *word, const char *name)
{
    const size_t length = strlen(name);
    size_t *row = allocate((length + 1) * sizeof *row);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *word; word++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < length; j++) {
            const bool differs = tolower((unsigned char)*word) != tolower((unsigned char)name[j]);
            const size_t best = smaller(diagonal + differs, smaller(row[j], row[j + 1]) + 1);
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    const size_t edits = row[length];
    free(row);
    return edits;
}

static bool differs_by_swap(const char *word, const char *name)
{
    while (*word && *word == *name)
        word++, name++;
    return *word && *name && word[0] == name[1] && word[1] == name[0] &&
           strcmp(word + 2, name + 2) == 0;
}

/* A shortened name, or one with two neighbours swapped, is as near as one slip. Otherwise at most a
 * third of the letters may differ. */
static size_t nearness(const char *word, const char *name)
{
    word += strspn(word, "-");
    name += strspn(name, "-");
    const size_t length = strlen(word), edits = edits_between(word, name);
    if (differs_by_swap(word, name) || (length >= 2 && edits && !strncasecmp(word, name, length)))
        return 1;
    const size_t longer = length > strlen(name) ? length : strlen(name);
    return edits <= smaller(longer / 3, MOST_EDITS) ? edits : FAR;
}

static bool append_nearest(char **message, const char *word, const struct words *names)
{
    size_t nearest = FAR;
    for (int i = 0; i < names->count; i++)
        nearest = smaller(nearest, nearness(word, names->items[i]));
    if (nearest == FAR)
        return false;
    for (int i = 0, found = 0; i < names->count && found < MOST_SUGGESTIONS; i++)
        if (nearness(word, names->items[i]) == nearest)
            append_text(message, "%s'%s'", found++ ? " or " : "; did you mean ", names->items[i]);
    append_text(message, "?");
    return true;
}

fragma_status fail_unknown(const char *kind, const char *word, const struct words *names)
{
    char *message = format_text("unknown %s '%s'", kind, word);
    const bool suggested = append_nearest(&message, word, names);
    const char *opening = suggested ? " Choose from " : "; choose from ";
    if (!suggested || names->count <= FEW_NAMES)
        for (int i = 0; i < names->count; i++)
            append_text(&message, "%s%s", i ? ", " : opening, names->items[i]);
    fragma_fail(FRAGMA_ERROR_ARGUMENT, "%s", message);
    free(message);
    return FRAGMA_ERROR_ARGUMENT;
}
