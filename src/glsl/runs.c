/* A shader whose main() one fragment calls for many positions. Its uniforms become variables, which
 * are read once, and its global variables start anew at each position. All that is added stays on
 * the lines that were there. */
#include "glsl/declarator.h"
#include "glsl/macros.h"
#include "glsl/names.h"
#include "glsl/reading.h"
#include "glsl/rewriter.h"
#include "glsl/statements.h"

/* Copying a longer array would cost more than it saves. */
enum { MOST_HELD_ELEMENTS = 64 };

/* A uniform keeps its name, which may be one that storing into buffers takes. */
#define STORAGE_KEYWORDS "buffer coherent readonly restrict volatile writeonly"

struct editor {
    struct reading *reading;
    struct rewriter rewriter;
    int function_count;
    bool can_run;
};

static void say(struct editor *editor, struct span span)
{
    for (size_t i = 0; i < span.count; i++)
        rewriter_say(&editor->rewriter, word_spelling(span.items[i].word));
}

/* Starts a function, and adds a call of it to `calls`. */
static void open_function(struct editor *editor, struct text *calls)
{
    const int number = editor->function_count++;
    text_format(calls, "fg_set_%d();\n", number);
    rewriter_say(&editor->rewriter,
                 word_format(editor->reading->unit, "void fg_set_%d ( ) {", number)->text);
}

static bool is_worth_holding(struct unit *unit, const struct declaration *declaration,
                             const struct declarator *declarator)
{
    const char *name = declarator->name.word->text;
    const struct span size = declarator->size;
    int64_t elements = 1;
    return declaration->type.items[0].word->is_built_in_type && name_tag(unit, name, 0) == name &&
           (!size.count || evaluate_integer(span_part(size, 1, size.count - 1), true, &elements)) &&
           elements <= MOST_HELD_ELEMENTS;
}

/* The branch keeps the compiler from undoing the copy: see fg_placement in prelude.glsl. */
static void hold_uniform(struct editor *editor, struct span whole,
                         const struct declaration *declaration)
{
    struct unit *unit = editor->reading->unit;
    struct declarator declarator;
    size_t at = 0;
    if (!next_declarator(declaration, &at, &declarator) ||
        !is_worth_holding(unit, declaration, &declarator))
        return;
    const char *name = declarator.name.word->text;
    rewriter_replace(&editor->rewriter, span_part(declarator.named, 0, 1));
    rewriter_say(&editor->rewriter, word_format(unit, HELD_UNIFORM_PREFIX "%s", name)->text);
    rewriter_insert_after(&editor->rewriter, whole);
    say(editor, declaration->type);
    say(editor, declarator.named);
    rewriter_say(&editor->rewriter, ";");
    open_function(editor, &editor->reading->holds);
    rewriter_say(
        &editor->rewriter,
        word_format(unit, "if ( fg_held_zero == 0 ) %s = " HELD_UNIFORM_PREFIX "%s ; }", name, name)
            ->text);
}

static bool calls(struct span code, const struct word *name)
{
    for (size_t i = 0; i < code.count; i++)
        if (code.items[i].word == name && span_is(code, i + 1, "("))
            return true;
    return false;
}

static void reset_variables(struct editor *editor, struct span whole,
                            const struct declaration *declaration)
{
    struct declarator declarator;
    rewriter_insert_after(&editor->rewriter, whole);
    open_function(editor, &editor->reading->resets);
    for (size_t at = 0; next_declarator(declaration, &at, &declarator);) {
        if (declarator.name.word->is_supplied)
            continue;
        /* One without a value was too large to be zeroed. An assignment takes no braces, and there
         * the variable would hide the function. */
        if (!declarator.value.count || span_is(declarator.value, 0, "{") ||
            calls(whole, declarator.name.word))
            editor->can_run = false;
        say(editor, span_part(declarator.named, 0, 1));
        rewriter_say(&editor->rewriter, "=");
        say(editor, declarator.value);
        rewriter_say(&editor->rewriter, ";");
    }
    rewriter_say(&editor->rewriter, "}");
}

/* The compiler cannot see through the float that ivec2(gl_FragCoord.xy) is the position, and so
 * would not find that neighbours read the same cell. */
static void shorten_positions(struct editor *editor, struct span code)
{
    for (size_t at = 0; at < code.count; at++) {
        if (!span_is(code, at, "ivec2") || !span_is(code, at + 1, "(") ||
            !span_is(code, at + 2, "gl_FragCoord"))
            continue;
        const bool swizzled =
            span_is(code, at + 3, ".") && list_has("xy st", span_text(code, at + 4));
        const size_t close = at + (swizzled ? 5 : 3);
        if (!span_is(code, close, ")"))
            continue;
        rewriter_replace(&editor->rewriter, span_part(code, at + 2, close));
        rewriter_say(&editor->rewriter, "fg_pos ( ) . x ,");
        rewriter_add(&editor->rewriter, span_part(code, at + 2, at + 3));
        rewriter_say(&editor->rewriter, ". y");
    }
}

bool adapt_to_runs(struct reading *reading)
{
    struct unit *unit = reading->unit;
    struct editor editor = {reading, {.unit = unit, .tokens = &reading->tokens}, .can_run = true};
    for (size_t i = 0; i < reading->tokens.count; i++)
        if (list_has(STORAGE_KEYWORDS, word_spelling(reading->tokens.items[i].word)))
            return false;
    const struct statements tree = statements_parse(unit, span_of(&reading->tokens));
    for (const struct statement *at = tree.first; at; at = at->next) {
        if (at->kind == STATEMENT_FUNCTION)
            shorten_positions(&editor, at->whole);
        if (at->kind != STATEMENT_DECLARATION)
            continue;
        const struct declaration declaration = parse_declaration(at->value);
        if (!strcmp(declaration.storage, "uniform") && declaration.type.count)
            hold_uniform(&editor, at->whole, &declaration);
        else if (!*declaration.storage && !reading->prepares)
            reset_variables(&editor, at->whole, &declaration);
    }
    rewriter_finish(&editor.rewriter, &reading->tokens);
    for (int i = 0; i < reading->source->input_count; i++) {
        const char *tag = reading->source->inputs[i].tag;
        word_format(unit, "fg_extent_%s", tag)->rename = word_format(unit, "fg_measure_%s(0)", tag);
    }
    return editor.can_run;
}
