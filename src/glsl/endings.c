/* How loops and fragments end.
 *
 * An optimiser that can prove a loop endless removes it, and the loop guard then sees nothing. So
 * such a loop's condition gets fg_goes_on(), which is true in a way that no optimiser can tell.
 *
 * A `discard` never reaches the driver. It sets fg_discarded and returns, loops then stop, and the
 * outputs are stored as zero. So the guards and the tests see what such a fragment did, and nothing
 * depends on clearing a tile first, which Zink 22.3 may skip. */
#include "glsl/declarator.h"
#include "glsl/reading.h"
#include "glsl/rewriter.h"
#include "glsl/statements.h"

/* Whether the step of a `for` moves a signed name of its condition. */
static bool is_counting(struct span condition, struct span step)
{
    for (size_t at = 0; at < condition.count; at++)
        for (size_t i = 0; span_is_name(condition, at) && i < step.count; i++)
            if (step.items[i].word == condition.items[at].word && !step.items[i].word->is_unsigned)
                return true;
    return false;
}

static bool may_discard(struct span code)
{
    for (size_t at = 0; at < code.count; at++)
        if (code.items[at].word->discards)
            return true;
    return false;
}

static void end_loop(const struct reading *reading, struct rewriter *rewriter,
                     const struct statement *loop)
{
    struct span condition = loop->value;
    if (is_declaration(condition))
        condition = span_from(condition, span_find(condition, 0, "=") + 1);
    const bool keeps = !is_counting(condition, loop->step);
    /* A test goes on after a discard, and so do its other loops. */
    const bool stops = reading->desc->testing ? may_discard(loop->whole)
                                              : word_of(reading->unit, "discard")->uses > 0;
    /* The driver's own words explain `while (1)` best. */
    const bool is_number = condition.count == 1 && !span_is_name(condition, 0);
    if ((!keeps && !stops) || is_number || !condition.items ||
        (!condition.count && loop->kind != STATEMENT_FOR))
        return;
    rewriter_insert_before(rewriter, condition);
    rewriter_say(rewriter, condition.count ? "(" : "( true");
    rewriter_insert_after(rewriter, condition);
    rewriter_say(rewriter, keeps ? ") && fg_goes_on ( )" : ")");
    rewriter_say(rewriter, stops ? "&& ! fg_discarded" : "");
}

static void end_function(struct rewriter *rewriter, const struct statement *function,
                         const struct statement *discard)
{
    rewriter_replace(rewriter, discard->whole);
    rewriter_say(rewriter, "{ fg_discarded = true ;");
    if (span_is(function->type, 0, "void")) {
        rewriter_say(rewriter, "return ; }");
        return;
    }
    rewriter_add(rewriter, function->type);
    rewriter_say(rewriter, "fg_nothing ; return fg_nothing ; }");
}

/* After a prototype, calls come before the definition. */
static void find_discards(const struct statement *first)
{
    for (bool found = true; found;) {
        found = false;
        for (const struct statement *function = first; function; function = function->next)
            if (function->kind == STATEMENT_FUNCTION && !function->name->discards &&
                may_discard(function->whole))
                found = function->name->discards = true;
    }
}

void rewrite_endings(struct reading *reading)
{
    struct word *discard = word_of(reading->unit, "discard");
    const bool unbounded = reading->source->iterations >= UNBOUNDED_ITERATIONS;
    if (!unbounded && !discard->uses)
        return;
    const struct statements tree = statements_parse(reading->unit, span_of(&reading->tokens));
    discard->discards = true;
    if (discard->uses && reading->desc->testing)
        find_discards(tree.first);
    struct rewriter rewriter = {.unit = reading->unit, .tokens = &reading->tokens};
    const struct statement *function = NULL;
    for (const struct statement *at = tree.first; at; at = at->following) {
        if (at->kind == STATEMENT_FUNCTION)
            function = at;
        else if (at->kind == STATEMENT_DISCARD && function)
            end_function(&rewriter, function, at);
        else if (statement_is_loop(at) && unbounded)
            end_loop(reading, &rewriter, at);
    }
    rewriter_finish(&rewriter, &reading->tokens);
}
