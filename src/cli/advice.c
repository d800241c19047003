#include "cli/advice.h"

#include "cli/common.h"

#include <string.h>

static const struct remedy {
    const char *field, *option;
} remedies[] = {{"as_numpy", "'fragma eval'"},      {"camera", "--camera"},
                {"decimal", "--decimal"},           {"format", "--format"},
                {"keep_inks", "--to-profile srgb"}, {"layout", "--raw"},
                {"max_memory", "--max-memory"},     {"max_pixels", "--max-pixels"},
                {"max_texture", "--max-texture"},   {"mesh", "--mesh"},
                {"precision", "--precision"},       {"reach", "--reach N"},
                {"tile_ms", "--tile-ms"},           {"until", "--until"}};

/* Appends the option for the field that `quote` opens, and gives what follows it; or NULL. */
static const char *append_option(char **text, const char *quote)
{
    const char *field = quote + 1, *end = field + strcspn(field, "` \n");
    const size_t length = strcspn(field, "`=");
    for (size_t i = 0; *end == '`' && i < COUNT_OF(remedies); i++) {
        if (strlen(remedies[i].field) != length || strncmp(field, remedies[i].field, length) != 0)
            continue;
        const char *value = field + length + 1;
        append_text(text, "%s", remedies[i].option);
        if (value < end)
            append_text(text, " %.*s", (int)(end - value), value);
        return end + 1;
    }
    return NULL;
}

char *advice_for_options(const char *message)
{
    char *text = NULL;
    for (const char *quote; (quote = strchr(message, '`')) != NULL;) {
        append_text(&text, "%.*s", (int)(quote - message), message);
        message = append_option(&text, quote);
        if (!message) {
            append_text(&text, "`");
            message = quote + 1;
        }
    }
    append_text(&text, "%s", message);
    return text;
}
