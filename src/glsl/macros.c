#include "glsl/macros.h"

#include <stdlib.h>

enum { MAX_PARAMETERS = 128, MAX_NESTING = 100 };

struct macro {
    struct token name;
    bool takes_arguments;
    struct span parameters; /* With the commas between them. */
    struct span body;
};

struct expander {
    struct expansion how;
    struct tokens pending; /* Read from the end. */
};

static size_t parameter_count(const struct macro *macro)
{
    return (macro->parameters.count + 1) / 2;
}

static bool same_words(struct span a, struct span b)
{
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (a.items[i].word != b.items[i].word)
            return false;
    return a.count == b.count;
}

static bool valid_parameters(struct span list)
{
    for (size_t i = 0; i < list.count; i++)
        if (i % 2 ? !span_is(list, i, ",") : !span_is_name(list, i))
            return false;
    return !list.count || (list.count % 2 && list.count / 2 < MAX_PARAMETERS);
}

static void check_redefinition(struct unit *unit, struct token place, const struct macro *macro)
{
    const struct macro *old = macro->name.word->macro;
    if (!old || !old->name.line ||
        (old->takes_arguments == macro->takes_arguments &&
         same_words(old->parameters, macro->parameters) && same_words(old->body, macro->body)))
        return;
    unit_fail(unit, place,
              "macro %s already has another value, from %s:%d; put a default inside #ifndef %s",
              old->name.word->text, unit->files[old->name.file].name, old->name.line,
              old->name.word->text);
}

void macro_define(struct unit *unit, struct token place, struct span line)
{
    if (!span_is_name(line, 0)) {
        unit_fail(unit, place, "#define needs a name, not '%s'", span_text(line, 0));
        return;
    }
    struct macro *macro = unit_allocate(unit, sizeof *macro);
    if (!macro)
        return;
    place.word = line.items[0].word;
    *macro = (struct macro){.name = place, .body = span_from(line, 1)};
    if (span_is(line, 1, "(") && !line.items[1].follows_space) {
        const size_t close = span_closing(line, 1);
        macro->takes_arguments = true;
        macro->parameters = span_part(line, 2, close);
        macro->body = span_from(line, close + 1);
        if (!span_is(line, close, ")") || !valid_parameters(macro->parameters))
            unit_fail(unit, place, "the parameters of macro %s are not a list of up to %d names",
                      place.word->text, MAX_PARAMETERS);
    }
    if (span_is(macro->body, 0, "##") || span_is(macro->body, macro->body.count - 1, "##"))
        unit_fail(unit, place, "## needs something on both sides");
    check_redefinition(unit, place, macro);
    place.word->macro = macro;
}

void macro_predefine(struct unit *unit, const char *name, const char *value)
{
    struct token *line = unit_allocate(unit, 2 * sizeof *line);
    if (!line)
        return;
    line[0].word = word_of(unit, name);
    line[1].word = word_of(unit, value);
    macro_define(unit, line[0], (struct span){line, *value ? 2 : 1});
}

void language_define_macros(struct unit *unit, const struct language *language)
{
    macro_predefine(unit, "__VERSION__", word_format(unit, "%d", language->version)->text);
    macro_predefine(unit, language->es ? "GL_ES" : "GL_core_profile", "1");
    macro_predefine(unit, "GL_FRAGMENT_PRECISION_HIGH", "1");
    macro_predefine(unit, "FG_ES", language->es ? "1" : "0");
    macro_predefine(unit, "FG_HAS_PRECISE", language->has_precise ? "1" : "0");
    macro_predefine(unit, "FG_HAS_GATHER", language->has_gather ? "1" : "0");
    macro_predefine(unit, "FG_HAS_PACKING", language->has_packing ? "1" : "0");
    macro_predefine(unit, "FG_PRECISE", language->has_precise ? "precise" : "");
}

bool macro_is_defined(const struct word *name, const struct glsl_target *target)
{
    return name->macro || list_has("__LINE__ __FILE__", name->text) ||
           language_has_extension(target, name->text);
}

static struct token pull(struct expander *expander)
{
    while (expander->pending.count) {
        struct token token = expander->pending.items[--expander->pending.count];
        if (!token.ends_macro) {
            token.inert = token.inert || token.word->expanding;
            return token;
        }
        token.word->expanding = false;
    }
    if (expander->how.read)
        return expander->how.read(expander->how.reader);
    return (struct token){.word = &expander->how.unit->none};
}

static void push_back(struct expander *expander, struct span span)
{
    for (size_t i = span.count; i-- > 0;)
        tokens_push(expander->how.unit, &expander->pending, span.items[i]);
}

/* Takes the next token if it is `text`. */
static bool accept(struct expander *expander, const char *text)
{
    const struct token token = pull(expander);
    if (strcmp(token.word->text, text) == 0)
        return true;
    if (token.word->kind)
        push_back(expander, (struct span){&token, 1});
    return false;
}

/* The arguments of one call. Argument i ends at `ends[i]` of `all`. */
struct call {
    struct token name;
    const struct macro *macro;
    struct tokens all;
    size_t ends[MAX_PARAMETERS];
};

static void read_arguments(struct expander *expander, struct call *call)
{
    struct unit *unit = expander->how.unit;
    size_t count = 0;
    for (int depth = 1; depth && !unit->status;) {
        const struct token token = pull(expander);
        const char first = token.word->text[0];
        depth += (first == '(') - (first == ')');
        if (!token.word->kind)
            unit_fail(unit, call->name, "the call of macro %s lacks a ')'", call->name.word->text);
        else if (depth > 1 || (depth == 1 && first != ','))
            tokens_push(unit, &call->all, token);
        else if (count++ < MAX_PARAMETERS)
            call->ends[count - 1] = call->all.count;
    }
    const size_t wanted = parameter_count(call->macro);
    if (count != wanted && (wanted || count > 1 || call->all.count))
        unit_fail(unit, call->name, "macro %s takes %zu arguments, not %zu", call->name.word->text,
                  wanted, count);
}

static bool find_argument(const struct call *call, const struct word *word, struct span *argument)
{
    for (size_t i = 0; i < parameter_count(call->macro); i++)
        if (call->macro->parameters.items[2 * i].word == word) {
            *argument = span_part(span_of(&call->all), i ? call->ends[i - 1] : 0, call->ends[i]);
            return true;
        }
    return false;
}

static void paste(struct unit *unit, struct token *left, const struct word *right)
{
    enum { LONGEST_NAME = 1024 }; /* As in GLSL ES. */
    left->word = word_format(unit, "%s%s", left->word->text, right->text);
    left->inert = false;
    if (strlen(left->word->text) > LONGEST_NAME)
        unit_fail(unit, *left, "## makes a name of more than %d characters", LONGEST_NAME);
}

/* The macro's body with the arguments in it, on the line of the call. */
static void substitute(struct expansion how, const struct call *call, struct tokens *result)
{
    const struct span body = call->macro->body;
    size_t operand_start = 0; /* Where the left side of a ## begins, so that it may be empty. */
    how.read = NULL;
    how.depth++;
    for (size_t i = 0; i < body.count && !how.unit->status; i++) {
        if (span_is(body, i, "##"))
            continue;
        struct token token = call->name;
        token.word = body.items[i].word;
        token.follows_space = body.items[i].follows_space;
        struct span piece = {&token, 1};
        const bool is_argument = find_argument(call, token.word, &piece);
        const bool joins_left = span_is(body, i - 1, "##");
        if (!joins_left)
            operand_start = result->count;
        if (joins_left && piece.count && result->count > operand_start) {
            paste(how.unit, &result->items[result->count - 1], piece.items[0].word);
            tokens_append(how.unit, result, span_from(piece, 1));
        } else if (is_argument && !joins_left && !span_is(body, i + 1, "##")) {
            macros_expand(how, piece, result);
        } else {
            tokens_append(how.unit, result, piece);
        }
    }
}

/* Replaces a macro's name and arguments among the pending tokens. False where it is no call. */
static bool expand_call(struct expander *expander, struct token name)
{
    struct unit *unit = expander->how.unit;
    struct call call = {.name = name, .macro = name.word->macro};
    if (!call.macro || name.inert || (call.macro->takes_arguments && !accept(expander, "(")))
        return false;
    if (expander->how.depth > MAX_NESTING)
        unit_fail(unit, name, "macro calls nest more than %d deep", MAX_NESTING);
    if (call.macro->takes_arguments)
        read_arguments(expander, &call);
    struct tokens result = {0};
    substitute(expander->how, &call, &result);
    name.word->expanding = true;
    name.ends_macro = true;
    tokens_push(unit, &expander->pending, name);
    push_back(expander, span_of(&result));
    free(result.items);
    free(call.all.items);
    return true;
}

static bool read_defined(struct expander *expander, struct token place)
{
    const bool bracketed = accept(expander, "(");
    const struct word *name = pull(expander).word;
    if (name->kind != WORD_NAME || (bracketed && !accept(expander, ")")))
        unit_fail(expander->how.unit, place, "'defined' needs one name");
    return macro_is_defined(name, expander->how.target);
}

/* The value of a name that the language itself defines, or else the name. */
static struct word *expand_built_in(struct expander *expander, struct token token)
{
    struct unit *unit = expander->how.unit;
    const char *name = token.word->text;
    if (strcmp(name, "__LINE__") == 0)
        return word_format(unit, "%d", token.line);
    if (strcmp(name, "__FILE__") == 0)
        return word_format(unit, "%d", unit->files[token.file].number);
    if (!expander->how.in_condition)
        return token.word;
    if (strcmp(name, "defined") == 0)
        return word_format(unit, "%d", read_defined(expander, token));
    return language_has_extension(expander->how.target, name) ? word_of(unit, "1") : token.word;
}

void macros_expand(struct expansion how, struct span span, struct tokens *result)
{
    struct expander expander = {.how = how};
    push_back(&expander, span);
    while (!how.unit->status) {
        struct token token = pull(&expander);
        if (!token.word->kind)
            break;
        if (expand_call(&expander, token))
            continue;
        if (token.word->kind == WORD_NAME)
            token.word = expand_built_in(&expander, token);
        tokens_push(how.unit, result, token);
    }
    free(expander.pending.items);
}
