/* Drivers walk a shader's syntax tree by recursion, so a deep one overflows their stack. A long sum
 * is deep too: each operator takes all that precedes it as one operand. */
#include "base/numbers.h"
#include "glsl/limits.h"
#include "glsl/reading.h"

/* What lies inside one pair of brackets. Commas and semicolons part it into items, and an item's
 * looser operators part that into terms. */
struct level {
    int factors, inner; /* The present term's own operators, and the depth of its brackets. */
    int terms, deepest_term;
    int deepest_item;
};

static void end_term(struct level *level)
{
    level->deepest_term = MAX(level->deepest_term, level->factors + level->inner);
    level->factors = level->inner = 0;
}

static int end_item(struct level *level)
{
    end_term(level);
    *level = (struct level){.deepest_item =
                                MAX(level->deepest_item, level->terms + level->deepest_term)};
    return level->deepest_item;
}

static bool ends_operand(struct span all, size_t at)
{
    return at < all.count &&
           (all.items[at].word->kind != WORD_SIGN || strchr(")]", all.items[at].word->text[0]));
}

/* Takes the sign at `at`. Returns the depth that is known so far of what it ends, or 0. */
static int take_sign(struct level *levels, int *count, struct span all, size_t at)
{
    struct level *level = &levels[*count - 1];
    const char sign = all.items[at].word->text[0];
    if (strchr("([{", sign)) {
        level->factors += sign == '[';
        levels[(*count)++] = (struct level){0};
    } else if (strchr(")]}", sign) && *count > 1) {
        struct level *outer = &levels[--*count - 1];
        const int depth = 1 + end_item(level);
        outer->inner = MAX(outer->inner, depth);
        return sign == '}' ? end_item(outer) : depth;
    } else if (strchr(",;", sign)) {
        return end_item(level);
    } else if (strchr("*/%.", sign) || !ends_operand(all, at - 1)) {
        level->factors++;
    } else {
        end_term(level);
        level->terms++;
    }
    return 0;
}

void limit_depth(struct reading *reading)
{
    struct unit *unit = reading->unit;
    const struct span all = span_of(&reading->tokens);
    if (all.count > MAX_TOKENS)
        unit_fail(unit, all.items[MAX_TOKENS],
                  "with its macros and includes the shader passes the limit of %d tokens",
                  MAX_TOKENS);
    struct level *levels = unit_allocate(unit, (MAX_BRACKETS + 2) * sizeof *levels);
    int count = 1;
    for (size_t at = 0; at < all.count && !unit->status; at++) {
        if (all.items[at].word->kind != WORD_SIGN)
            continue;
        if (take_sign(levels, &count, all, at) > MAX_DEPTH)
            unit_fail(unit, all.items[at],
                      "this expression chains more than %d operators, which is the limit; split "
                      "it into statements, or use a loop",
                      MAX_DEPTH);
        if (count > MAX_BRACKETS + 1)
            unit_fail(unit, all.items[at], "brackets nest more than %d deep", MAX_BRACKETS);
    }
}
