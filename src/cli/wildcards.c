#include "cli/wildcards.h"

#include "os/files.h"

#include <ctype.h>
#include <stdlib.h>

/* Takes a character of UTF-8. Its bytes, as one number, are in the order of the code points. */
static uint32_t take_character(const char **text)
{
    uint32_t character = (unsigned char)*(*text)++;
    while (character >= 0xC0 && (**text & 0xC0) == 0x80)
        character = character << 8 | (unsigned char)*(*text)++;
    return character;
}

/* Takes a set that starts after its bracket. */
static bool take_set(const char **pattern, uint32_t character)
{
    const bool negated = **pattern == '!' || **pattern == '^';
    bool found = false;
    *pattern += negated;
    do {
        const uint32_t low = take_character(pattern);
        uint32_t high = low;
        if (**pattern == '-' && (*pattern)[1] != ']') {
            ++*pattern;
            high = take_character(pattern);
        }
        found = found || (character >= low && character <= high);
    } while (**pattern != ']');
    ++*pattern;
    return found != negated;
}

static bool starts_set(const char *pattern)
{
    if (*pattern++ != '[')
        return false;
    pattern += *pattern == '!' || *pattern == '^';
    return *pattern && strchr(pattern + 1, ']');
}

/* Takes one item of the pattern, which is no star, and says whether it stands for the character. */
static bool take_item(const char **pattern, uint32_t character, bool is_file)
{
    if (!is_file && starts_set(*pattern)) {
        ++*pattern;
        return take_set(pattern, character);
    }
    const bool quoted = !is_file && **pattern == '\\' && (*pattern)[1];
    *pattern += quoted;
    const uint32_t wanted = take_character(pattern);
    if (is_file && wanted < 0x80 && character < 0x80 &&
        tolower((int)wanted) == tolower((int)character))
        return true;
    return wanted == character || (wanted == '?' && !quoted);
}

/* Only the latest star ever has to take more. */
static bool match(const char *pattern, const char *text, bool is_file)
{
    const char *after_star = NULL, *untaken = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            untaken = text;
        } else if (!*pattern || !take_item(&pattern, take_character(&text), is_file)) {
            if (!after_star)
                return false;
            take_character(&untaken);
            pattern = after_star;
            text = untaken;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool wildcards_match(const char *pattern, const char *text)
{
    return match(pattern, text, false);
}

/* The first `plain` bytes of the pattern have no wildcards, or are a name that was found. */
static void expand_from(const char *pattern, size_t plain, struct words *paths)
{
    const char *end = strpbrk(pattern + plain, "*?");
    if (!end) {
        if (os_inspect_link(pattern).kind)
            words_add(paths, format_text("%s", pattern));
        return;
    }
    while (*end && !os_is_separator(*end))
        end++;
    char *start = format_text("%.*s", (int)(end - pattern), pattern);
    const char *part = os_base_name(start);
    char *folder = format_text("%.*s", (int)(part - start), start);
    struct words names = {0};
    (void)words_add_folder(&names, *folder ? folder : ".");
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if ((*name == '.' && *part != '.') || !match(part, name, true))
            continue;
        char *next = format_text("%s%s%s", folder, name, end);
        expand_from(next, strlen(folder) + strlen(name), paths);
        free(next);
    }
    words_free_all(&names);
    free(folder);
    free(start);
}

void wildcards_expand(const char *pattern, struct words *paths)
{
    const int before = paths->count;
    const size_t plain = strncmp(pattern, "\\\\?\\", 4) == 0 ? 4 : 0; /* It starts a long path. */
    if (strpbrk(pattern + plain, "*?"))
        expand_from(pattern, plain, paths);
    if (paths->count == before)
        words_add(paths, format_text("%s", pattern));
}
