#include "dialects/mpv/block.h"

#include "base/text.h"

#include <string.h>

void mpv_blank_comments(char *text)
{
    for (char *comment = strstr(text, "//"); comment; comment = strstr(comment, "//"))
        memset(comment, ' ', strcspn(comment, "\n"));
}

fragma_status mpv_identify(const struct mpv_directive *directive, const char *kind,
                           const char *const *names, int count, int *index)
{
    *index = mpv_find_word(directive->name, names, count);
    if (*index >= 0)
        return FRAGMA_OK;
    for (int i = 0; i < count; i++)
        if (string_distance(directive->name, names[i]) <= 1 + strlen(names[i]) / 6)
            return MPV_FAIL(directive->place, "unknown directive " MPV_MARK "%s; did you mean %s?",
                            directive->name, names[i]);
    return MPV_FAIL(directive->place, "unknown directive " MPV_MARK "%.80s in %s", directive->name,
                    kind);
}
