/* Rewrites a shader that nests deeper than its driver can follow, so that its branches come one
 * after the other. In a flattened function, fg_on says whether the fragment is at this place, and
 * jumps only change that and these flags, which hide those of the statements around:
 *
 *   fg_waiting    it has come to this `if` or switch, and no arm or case has taken it yet
 *   fg_passed     it has run to the end of an arm
 *   fg_left       it has left this loop or switch, and goes on after it
 *   fg_continued  it goes on with the next round of this loop
 *
 * What is shallow enough, and jumps nowhere, stays as it is written. Only loops and calls still
 * nest, by one level each. */
#include "base/numbers.h"
#include "glsl/choices.h"
#include "glsl/declarator.h"
#include "glsl/nesting.h"

#include <stdlib.h>

/* For the generated main(), which calls the shader's from a branch or a loop. */
enum { RESERVED_LEVELS = 3 };

/* What the loop of a run and the reads of packed inputs may add to that. */
enum { RUN_LEVELS = 4 };

struct flattener {
    struct reading *reading;
    struct rewriter rewriter;
    const struct nesting *nestings;
    int kept_levels; /* Statements of up to this many stay as they are. */
    bool returns_value;
    int initializer_count;
};

static void flatten_list(struct flattener *flattener, const struct statement *statement);

static void say(struct flattener *flattener, const char *code)
{
    rewriter_say(&flattener->rewriter, code);
}

static void add(struct flattener *flattener, struct span span)
{
    rewriter_add(&flattener->rewriter, span);
}

static void add_between(struct flattener *flattener, const char *before, struct span expression,
                        const char *after)
{
    say(flattener, before);
    add_with_shallow_choices(flattener->reading, &flattener->rewriter, expression);
    say(flattener, after);
}

static bool is_shallow(const struct flattener *flattener, const struct statement *statement)
{
    const struct nesting *nesting = &flattener->nestings[statement->number];
    return nesting->levels <= flattener->kept_levels && !nesting->has_unsound_switch;
}

static void flatten_scope(struct flattener *flattener, const struct statement *statement)
{
    say(flattener, "{");
    flatten_list(flattener, statement);
    say(flattener, "}");
}

static bool lacks_size(struct span span)
{
    for (size_t at = 0; at < span.count; at++)
        if (span_is(span, at, "[") && span_is(span, at + 1, "]"))
            return true;
    return false;
}

/* The variable must outlive the branch that computes it, and its initializer may read one that it
 * hides. So the value goes through a variable in between. */
static void flatten_declarator(struct flattener *flattener, struct span qualifiers,
                               struct span type, const struct declarator *declarator)
{
    struct unit *unit = flattener->reading->unit;
    const bool unsized = lacks_size(type) || lacks_size(declarator->named);
    if (unsized && has_effects(declarator->value))
        unit_refuse(unit, declarator->name,
                    "this function nests too deep for the driver, and can be rewritten only if "
                    "the array %s is declared with its size",
                    declarator->name.word->text);
    const bool guarded = declarator->value.count && !unsized;
    const char *between =
        guarded ? word_format(unit, "fg_initial_%d", flattener->initializer_count++)->text : "";
    if (guarded) {
        add(flattener, type);
        say(flattener, between);
        add(flattener, span_from(declarator->named, 1));
        say(flattener, "; if ( fg_on ) {");
    }
    add(flattener, qualifiers);
    add(flattener, type);
    add(flattener, declarator->named);
    add_between(flattener, declarator->value.count ? "=" : "", declarator->value, ";");
    if (!guarded)
        return;
    say(flattener, word_format(unit, "%s =", between)->text);
    add(flattener, span_part(declarator->named, 0, 1));
    say(flattener, "; }");
    add(flattener, qualifiers);
    add(flattener, type);
    add(flattener, declarator->named);
    say(flattener, word_format(unit, "= %s ;", between)->text);
}

static void flatten_declaration(struct flattener *flattener, struct span whole, bool is_constant)
{
    const struct declaration declaration = parse_declaration(whole);
    struct span type = declaration.type;
    const bool defines_struct = span_is(type, 0, "struct");
    if (is_constant || !declaration_is_well_formed(&declaration) ||
        (defines_struct && !span_is_name(type, 1))) {
        add(flattener, whole);
        say(flattener, ";");
        return;
    }
    if (defines_struct) {
        add(flattener, type);
        say(flattener, ";");
        type = span_part(type, 1, 2);
    }
    const struct span qualifiers = {whole.items, (size_t)(declaration.type.items - whole.items)};
    struct declarator declarator;
    for (size_t at = 0; next_declarator(&declaration, &at, &declarator);)
        flatten_declarator(flattener, qualifiers, type, &declarator);
}

static void flatten_arms(struct flattener *flattener, const struct statement *arm)
{
    say(flattener, "{ bool fg_waiting = fg_on , fg_passed = false ;");
    for (; arm; arm = arm->next) {
        say(flattener, "fg_on = fg_waiting ;");
        if (arm->value.count)
            add_between(flattener, "if ( fg_on ) fg_on = (", arm->value, ") ;");
        say(flattener, "fg_waiting = fg_waiting && ! fg_on ;");
        flatten_scope(flattener, arm->child);
        say(flattener, "fg_passed = fg_passed || fg_on ;");
    }
    say(flattener, "fg_on = fg_passed || fg_waiting ; }");
}

static void add_match(struct flattener *flattener, const char *before, struct span value)
{
    say(flattener, before);
    add(flattener, value);
    say(flattener, ") ;");
}

/* A default takes those that no case does, be it an earlier or a later one. */
static void flatten_label(struct flattener *flattener, const struct statement *label)
{
    const char *const differs = "fg_taken = fg_taken && fg_selector != int (";
    say(flattener, "fg_taken = fg_waiting ;");
    if (label->value.count)
        add_match(flattener, "fg_taken = fg_taken && fg_selector == int (", label->value);
    for (const struct statement *later = label; later && !label->value.count; later = later->next)
        if (later->kind == STATEMENT_LABEL && later->value.count)
            add_match(flattener, differs, later->value);
    say(flattener, "fg_waiting = fg_waiting && ! fg_taken ; fg_on = fg_on || fg_taken ;");
}

static void flatten_switch(struct flattener *flattener, const struct statement *choice)
{
    add_between(flattener, "{ int fg_selector = 0 ; if ( fg_on ) fg_selector = int ( (",
                choice->value, ") ) ;");
    say(flattener,
        "bool fg_waiting = fg_on , fg_taken = false , fg_left = false ; fg_on = false ;");
    flatten_list(flattener, choice->child);
    say(flattener, "fg_on = fg_on || fg_left || fg_waiting ; }");
}

static void flatten_condition(struct flattener *flattener, struct span condition)
{
    if (is_declaration(condition)) {
        flatten_declaration(flattener, condition, false);
        condition = span_part(parse_declaration(condition).declarators, 0, 1);
    }
    if (condition.count)
        add_between(flattener, "if ( fg_on ) { fg_on = (", condition, ") ; fg_left = ! fg_on ; }");
}

/* It has one way out, which the driver cannot foresee, and so is never unrolled. */
static void flatten_loop(struct flattener *flattener, const struct statement *loop)
{
    say(flattener, "{");
    flatten_list(flattener, loop->start);
    say(flattener, "bool fg_left = false ; do { bool fg_continued = false ;");
    if (loop->kind != STATEMENT_DO)
        flatten_condition(flattener, loop->value);
    flatten_scope(flattener, loop->child);
    say(flattener, "fg_on = fg_on || fg_continued ;");
    if (loop->step.count)
        add_between(flattener, "if ( fg_on )", loop->step, ";");
    if (loop->kind == STATEMENT_DO)
        flatten_condition(flattener, loop->value);
    say(flattener, "} while ( fg_repeats ( fg_on ) ) ; fg_on = fg_left ; }");
}

static void flatten_return(struct flattener *flattener, struct span value)
{
    if (!value.count && flattener->returns_value)
        say(flattener, "return ;"); /* For the driver to report. */
    else if (flattener->returns_value)
        add_between(flattener, "if ( fg_on ) fg_result = (", value, ") ;");
    else if (value.count)
        add_between(flattener, "if ( fg_on ) return", value, ";");
    say(flattener, "fg_on = false ;");
}

static void flatten_statement(struct flattener *flattener, const struct statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_DECLARATION:
        flatten_declaration(flattener, statement->value,
                            flattener->nestings[statement->number].is_constant);
        break;
    case STATEMENT_BLOCK:
        flatten_scope(flattener, statement->child);
        break;
    case STATEMENT_IF:
        flatten_arms(flattener, statement->child);
        break;
    case STATEMENT_SWITCH:
        flatten_switch(flattener, statement);
        break;
    case STATEMENT_LABEL:
        flatten_label(flattener, statement);
        break;
    case STATEMENT_FOR:
    case STATEMENT_WHILE:
    case STATEMENT_DO:
        flatten_loop(flattener, statement);
        break;
    case STATEMENT_BREAK:
        say(flattener, "fg_left = fg_left || fg_on ; fg_on = false ;");
        break;
    case STATEMENT_CONTINUE:
        say(flattener, "fg_continued = fg_continued || fg_on ; fg_on = false ;");
        break;
    case STATEMENT_RETURN:
        flatten_return(flattener, statement->value);
        break;
    default:
        add_between(flattener, "if ( fg_on )", statement->value, ";");
    }
}

static bool stays(const struct flattener *flattener, const struct statement *statement)
{
    return statement && statement->kind != STATEMENT_DECLARATION &&
           statement->kind != STATEMENT_LABEL && is_shallow(flattener, statement) &&
           !flattener->nestings[statement->number].jumps;
}

static void flatten_list(struct flattener *flattener, const struct statement *statement)
{
    for (bool in_run = false; statement; statement = statement->next) {
        if (statement->whole.count)
            flattener->rewriter.place = statement->whole.items[0];
        if (!stays(flattener, statement)) {
            flatten_statement(flattener, statement);
            continue;
        }
        say(flattener, in_run ? "" : "if ( fg_on ) {");
        add(flattener, statement->whole);
        in_run = stays(flattener, statement->next);
        say(flattener, in_run ? "" : "}");
    }
}

static void flatten_function(struct flattener *flattener, const struct statement *function)
{
    flattener->returns_value = !span_is(function->type, 0, "void");
    rewriter_replace(&flattener->rewriter, function->child->whole);
    say(flattener, "{ bool fg_on = true ;");
    if (flattener->returns_value) {
        add(flattener, function->type);
        say(flattener, "fg_result ;");
    }
    flatten_list(flattener, function->child->child);
    say(flattener, flattener->returns_value ? "return fg_result ; }" : "}");
}

/* The caller frees the tokens. */
static struct tokens flatten(struct reading *reading, const struct nestings *nestings,
                             int kept_levels)
{
    struct flattener flattener = {.reading = reading,
                                  .rewriter = {.unit = reading->unit, .tokens = &reading->tokens},
                                  .nestings = nestings->items,
                                  .kept_levels = kept_levels};
    for (const struct statement *at = nestings->tree.first; at; at = at->next) {
        if (is_shallow(&flattener, at))
            continue;
        if (at->kind == STATEMENT_FUNCTION) {
            flatten_function(&flattener, at);
        } else {
            rewriter_replace(&flattener.rewriter, at->value);
            add_between(&flattener, "", at->value, "");
        }
    }
    struct tokens result = {0};
    rewriter_finish(&flattener.rewriter, &result);
    return result;
}

void fit_nesting(struct reading *reading)
{
    struct unit *unit = reading->unit;
    const struct driver_limits *limits = reading->desc->limits;
    if (!limits)
        return;
    const struct nestings written = nestings_measure(reading, span_of(&reading->tokens));
    const int needed = written.whole.levels + RESERVED_LEVELS;
    int levels = limits->assured_nesting;
    if (needed > levels && !unit->status)
        unit->status = limits->find_nesting(limits->driver, &levels);
    reading->is_deep = needed + RUN_LEVELS > levels;
    if (unit->status || (needed <= levels && !written.whole.has_unsound_switch))
        return;
    struct nesting flat = {0};
    /* As little as will do, since flat code is slower. */
    const int tries[] = {needed <= levels ? levels : levels * 3 / 4, levels / 3, 0};
    for (size_t i = 0; i < COUNT_OF(tries) && !unit->status; i++) {
        struct tokens tokens = flatten(reading, &written, tries[i]);
        flat = tokens.count ? nestings_measure(reading, span_of(&tokens)).whole : written.whole;
        if (tokens.count && flat.levels + RESERVED_LEVELS <= levels) {
            free(reading->tokens.items);
            reading->tokens = tokens;
            return;
        }
        free(tokens.items);
    }
    unit_refuse(unit, flat.deepest,
                "the driver gives wrong values where branches nest more than %d deep, and here "
                "they may nest %d deep, counting the calls and loops around. Nest fewer calls, "
                "loops and brackets with ?:, && or ||, or use a GPU",
                levels, flat.levels + RESERVED_LEVELS);
}
