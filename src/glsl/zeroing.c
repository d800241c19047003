/* WebGL starts variables at zero, and many shaders rely on it: for (float i; i < 9.; i++). Other
 * drivers may do anything with such a variable, so it is given its zero here. */
#include "glsl/reading.h"

static bool starts_declaration(struct span all, size_t at)
{
    const char *type = span_text(all, at);
    if (!all.items[at].word->is_built_in_type || strcmp(type, "void") == 0 ||
        strstr(type, "sampler"))
        return false;
    return !at || list_has("{ } ;", span_text(all, at - 1)) ||
           (span_is(all, at - 1, "(") && span_is(all, at - 2, "for"));
}

/* Returns the index of the declaration's last token. */
static size_t zero_declaration(struct reading *reading, struct span all, size_t at)
{
    const char *type = span_text(all, at);
    while (span_is_name(all, at + 1) && !span_is(all, at + 2, "(")) {
        const size_t name = at + 1;
        for (at = name; at < all.count && !list_has(", ;", span_text(all, at));)
            at = span_closing(all, at) + 1;
        if (at == name + 1 && at < all.count)
            reading->tokens.items[name].word =
                word_format(reading->unit, "%s = %s(0)", word_spelling(all.items[name].word), type);
        if (!span_is(all, at, ","))
            break;
    }
    return at;
}

void zero_variables(struct reading *reading)
{
    const struct span all = span_of(&reading->tokens);
    for (size_t at = 0; at < all.count; at++) {
        if (span_is(all, at, "struct"))
            at = span_closing(all, at + 1 + span_is_name(all, at + 1));
        else if (starts_declaration(all, at))
            at = zero_declaration(reading, all, at);
        else if (span_is(all, at, "mainImage") && span_is(all, at + 2, "out"))
            reading->tokens.items[at + 2].word = word_of(reading->unit, "inout");
    }
}
