/* The files of the maths library hold nothing but functions, each defined before its callers. So
 * one walk from the end finds those that are needed. Overloads stay or go together. */
#include "glsl/reading.h"

#define LIBRARY_PREFIX "<fragma/math"

static bool is_library(const struct unit *unit, struct token token)
{
    return strncmp(unit->files[token.file].name, LIBRARY_PREFIX, strlen(LIBRARY_PREFIX)) == 0;
}

/* The index of the return type of the function that ends just before `end`. */
static size_t function_start(const struct unit *unit, struct span all, size_t end)
{
    size_t at = end;
    for (int depth = 0; at && is_library(unit, all.items[at - 1]); at--) {
        const char sign = all.items[at - 1].word->text[0];
        if (sign == '}' && !depth && at < end)
            break;
        depth += (sign == '}') - (sign == '{');
    }
    return at;
}

void drop_unused_functions(struct reading *reading)
{
    const struct span all = span_of(&reading->tokens);
    struct token *tokens = reading->tokens.items;
    size_t kept = all.count; /* What stays gathers at the end. */
    for (size_t end = all.count, start; end; end = start) {
        const bool optional = is_library(reading->unit, tokens[end - 1]);
        start = optional ? function_start(reading->unit, all, end) : end - 1;
        if (optional && start + 1 < end && !tokens[start + 1].word->is_needed)
            continue;
        for (size_t at = end; at-- > start;) {
            tokens[at].word->is_needed = true;
            tokens[--kept] = tokens[at];
        }
    }
    reading->tokens.count -= kept;
    if (kept)
        memmove(tokens, tokens + kept, reading->tokens.count * sizeof *tokens);
}
