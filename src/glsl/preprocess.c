/* Directives: includes, conditions, and the lines that pass on to later stages. */
#include "base/numbers.h"
#include "glsl/files.h"
#include "glsl/limits.h"
#include "glsl/macros.h"
#include "glsl/reading.h"

#include <stdlib.h>

#define DIRECTIVES                                                                                 \
    "define undef if ifdef ifndef elif else endif include pragma extension line error version"

enum { MAX_INCLUDE_DEPTH = 64, MAX_CONDITIONS = 256, MAX_LINE = 1 << 28 };

struct frame {
    int file;
    size_t at;
    int shown_file, line_shift; /* As #line has set them. */
    int outer_conditions;
};

struct condition {
    struct token place;
    bool live, decided, in_else;
};

struct preprocessor {
    struct reading *reading;
    struct unit *unit;
    struct frame frames[MAX_INCLUDE_DEPTH];
    struct condition conditions[MAX_CONDITIONS];
    int depth, condition_count, include_count;
};

static struct frame *top_frame(struct preprocessor *state)
{
    return &state->frames[state->depth - 1];
}

static bool is_live(const struct preprocessor *state)
{
    return !state->condition_count || state->conditions[state->condition_count - 1].live;
}

static struct token as_shown(const struct frame *frame, struct token token)
{
    token.file = (uint16_t)frame->shown_file;
    token.line += frame->line_shift;
    return token;
}

static void enter_file(struct preprocessor *state, int file)
{
    if (file >= 0)
        state->frames[state->depth++] = (struct frame){
            .file = file, .shown_file = file, .outer_conditions = state->condition_count};
}

/* The rest of a directive with macros expanded. The caller frees it. */
static struct tokens expand_line(struct preprocessor *state, struct span line, bool in_condition)
{
    struct tokens shown = {0}, expanded = {0};
    for (size_t i = 0; i < line.count; i++)
        tokens_push(state->unit, &shown, as_shown(top_frame(state), line.items[i]));
    const struct expansion how = {
        .unit = state->unit, .target = state->reading->target, .in_condition = in_condition};
    macros_expand(how, span_of(&shown), &expanded);
    free(shown.items);
    return expanded;
}

static bool holds(struct preprocessor *state, struct token place, const char *verb,
                  struct span line)
{
    if (list_has("ifdef ifndef", verb)) {
        if (span_is_name(line, 0))
            return macro_is_defined(line.items[0].word, state->reading->target) ==
                   (strcmp(verb, "ifdef") == 0);
        unit_fail(state->unit, place, "#%s needs a name", verb);
        return false;
    }
    struct tokens expanded = expand_line(state, line, true);
    int64_t value = 0;
    if (!evaluate_integer(span_of(&expanded), false, &value))
        unit_fail(state->unit, place, "#%s needs an integer expression, not '%s'", verb,
                  span_spelling(state->unit, span_of(&expanded)));
    free(expanded.items);
    return value != 0;
}

static void open_condition(struct preprocessor *state, struct token place, const char *verb,
                           struct span line)
{
    if (state->condition_count == MAX_CONDITIONS) {
        unit_fail(state->unit, place, "#if nests more than %d deep", MAX_CONDITIONS);
        return;
    }
    const bool outer = is_live(state), live = outer && holds(state, place, verb, line);
    state->conditions[state->condition_count++] =
        (struct condition){.place = place, .live = live, .decided = live || !outer};
}

static void continue_condition(struct preprocessor *state, struct token place, const char *verb,
                               struct span line)
{
    if (state->condition_count == top_frame(state)->outer_conditions) {
        unit_fail(state->unit, place, "#%s without #if", verb);
        return;
    }
    struct condition *condition = &state->conditions[state->condition_count - 1];
    if (strcmp(verb, "endif") == 0) {
        state->condition_count--;
        return;
    }
    if (condition->in_else)
        unit_fail(state->unit, place, "#%s after #else", verb);
    condition->in_else = strcmp(verb, "else") == 0;
    condition->live =
        !condition->decided && (condition->in_else || holds(state, place, verb, line));
    condition->decided = condition->decided || condition->live;
}

/* A file may be entered again while it is open, since its guard will then empty it. A third time
 * shows that it has none. */
static void check_cycle(struct preprocessor *state, struct token place, int file)
{
    const struct file *files = state->unit->files;
    int entries = 0;
    struct text chain = {0};
    for (int i = 0; i < state->depth && entries < 2; i++) {
        const struct frame *frame = &state->frames[i];
        entries += files[frame->file].text == files[file].text;
        text_format(&chain, "%s%s", i ? " -> " : "", files[frame->file].name);
    }
    if (entries == 2 && !chain.failed)
        unit_fail(state->unit, place, "include cycle: %s", chain.data);
    else if (state->depth == MAX_INCLUDE_DEPTH)
        unit_fail(state->unit, place, "includes nest more than %d deep", MAX_INCLUDE_DEPTH);
    free(chain.data);
}

static void include(struct preprocessor *state, struct token place, struct span line)
{
    struct unit *unit = state->unit;
    struct tokens expanded = expand_line(state, line, false);
    const char *name = span_spelling(unit, span_of(&expanded));
    free(expanded.items);
    const size_t length = strlen(name);
    if (length < 3 || !strchr("\"<", name[0]) || name[length - 1] != (name[0] == '<' ? '>' : '"')) {
        unit_fail(unit, place, "#include needs \"file\" or <file>");
        return;
    }
    if (++state->include_count > MAX_INCLUDES) {
        unit_fail(unit, place,
                  "the shader passes the limit of %d includes; give its headers #pragma once or "
                  "an include guard",
                  MAX_INCLUDES);
        return;
    }
    const int file =
        file_open_included(unit, state->reading->desc, top_frame(state)->file, place, name);
    if (file < 0)
        return;
    for (int i = 0; i < unit->file_count; i++)
        if (unit->files[i].once && unit->files[i].text == unit->files[file].text)
            return;
    check_cycle(state, place, file);
    if (!unit->status)
        enter_file(state, file);
}

static void pragma(struct preprocessor *state, struct token place, struct span line)
{
    const char *name = span_text(line, 0);
    if (strcmp(name, "once") == 0) {
        state->unit->files[top_frame(state)->file].once = true;
    } else if (strcmp(name, "fragma") == 0) {
        struct tokens expanded = expand_line(state, span_from(line, 2), false);
        struct tokens whole = {0};
        tokens_append(state->unit, &whole, span_part(line, 1, 2));
        tokens_append(state->unit, &whole, span_of(&expanded));
        read_pragma(state->reading, place, span_of(&whole));
        free(expanded.items);
        free(whole.items);
    } else if (list_has("optimize debug optionNV", name)) {
        text_format(&state->reading->directives, "#pragma %s\n", span_spelling(state->unit, line));
    } else if (list_has("border reach filter test_input test_size", name) ||
               (string_distance(name, "fragma") <= 2 && span_is(line, 2, "("))) {
        unit_fail(state->unit, place, "unknown pragma '%s'; did you mean '#pragma fragma %s'?",
                  name, span_spelling(state->unit, span_from(line, span_is(line, 2, "("))));
    }
}

static void extension(struct preprocessor *state, struct token place, struct span line)
{
    const char *name = span_text(line, 0), *behavior = span_text(line, 2);
    if (!span_is(line, 1, ":") || !list_has("require enable warn disable", behavior))
        unit_fail(state->unit, place, "#extension needs 'NAME : require|enable|warn|disable'");
    else if (!language_has_extension(state->reading->target, name) && span_is(line, 2, "require"))
        unit_fail(state->unit, place, "the device lacks the extension %s", name);
    else if (language_has_extension(state->reading->target, name) && !language_absorbs(name))
        text_format(&state->reading->directives, "#extension %s : %s\n", name, behavior);
}

static const char *unquote(struct unit *unit, const char *quoted)
{
    char *plain = unit_allocate(unit, strlen(quoted));
    if (!plain)
        return "";
    char *to = plain;
    for (const char *at = quoted + 1; at[0] && at[1]; at++) {
        at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
        *to++ = *at;
    }
    return plain;
}

static void set_line(struct preprocessor *state, struct token place, struct span line)
{
    struct frame *frame = top_frame(state);
    struct tokens expanded = expand_line(state, line, false);
    const struct span words = span_of(&expanded);
    const char *name = span_text(words, 1);
    int64_t number = 0;
    if (evaluate_integer(span_part(words, 0, 1), true, &number) && number >= 0 && number < MAX_LINE)
        frame->line_shift += (int)number - (place.line + 1);
    else
        unit_fail(state->unit, place, "#line needs a line number");
    if (name[0] == '"' && name[1]) {
        const int file = file_add(state->unit, unquote(state->unit, name), NULL);
        frame->shown_file = MAX(file, 0);
    }
    free(expanded.items);
}

static void run_directive(struct preprocessor *state, struct token place, struct span line)
{
    struct unit *unit = state->unit;
    const char *verb = span_text(line, 0);
    const struct span rest = span_from(line, 1);
    if (list_has("if ifdef ifndef", verb))
        open_condition(state, place, verb, rest);
    else if (list_has("elif else endif", verb))
        continue_condition(state, place, verb, rest);
    else if (!is_live(state) || !line.count)
        return;
    else if (strcmp(verb, "version") == 0)
        language_note_version(&state->reading->language, span_text(rest, 0));
    else if (strcmp(verb, "define") == 0)
        macro_define(unit, place, rest);
    else if (strcmp(verb, "undef") == 0 && span_is_name(rest, 0))
        rest.items[0].word->macro = NULL;
    else if (strcmp(verb, "undef") == 0)
        unit_fail(unit, place, "#undef needs a name");
    else if (strcmp(verb, "include") == 0)
        include(state, place, rest);
    else if (strcmp(verb, "pragma") == 0)
        pragma(state, place, rest);
    else if (strcmp(verb, "extension") == 0)
        extension(state, place, rest);
    else if (strcmp(verb, "line") == 0)
        set_line(state, place, rest);
    else if (strcmp(verb, "error") == 0)
        unit_fail(unit, place, "#error %s", span_spelling(unit, rest));
    else if (list_nearest(unit, DIRECTIVES, verb))
        unit_fail(unit, place, "unknown directive #%s; did you mean #%s?", verb,
                  list_nearest(unit, DIRECTIVES, verb));
    else
        unit_fail(unit, place, "unknown directive #%s", verb);
}

/* The next token of live text, running the directives on the way. */
static struct token read_token(void *reader)
{
    struct preprocessor *state = reader;
    struct unit *unit = state->unit;
    while (state->depth && !unit->status) {
        struct frame *frame = top_frame(state);
        const struct span file = span_of(&unit->files[frame->file].tokens);
        if (frame->at == file.count) {
            if (state->condition_count > frame->outer_conditions)
                unit_fail(unit, state->conditions[state->condition_count - 1].place,
                          "this #if has no #endif");
            state->depth--;
            continue;
        }
        const size_t start = frame->at++;
        const struct token token = as_shown(frame, file.items[start]);
        unit_work(unit, token);
        if (token.starts_line && span_is(file, start, "#")) {
            while (frame->at < file.count && !file.items[frame->at].starts_line)
                frame->at++;
            unit->work += frame->at - start;
            run_directive(state, token, span_part(file, start + 1, frame->at));
        } else if (is_live(state)) {
            return token;
        }
    }
    return (struct token){.word = &unit->none};
}

static void run_file(struct preprocessor *state, int file)
{
    enter_file(state, file);
    const struct expansion how = {
        .unit = state->unit, .target = state->reading->target, .read = read_token, .reader = state};
    macros_expand(how, (struct span){0}, &state->reading->tokens);
}

static void run_define(struct preprocessor *state, const char *define)
{
    struct unit *unit = state->unit;
    const int length = (int)strcspn(define, "=");
    const char *value = define[length] ? define + length + 1 : "1";
    const char *text = word_format(unit, "#define %.*s %s", length, define, value)->text;
    const int file = file_add(unit, word_format(unit, "-D %s", define)->text, text);
    if (file >= 0 &&
        (!length || strcspn(define, " ") < strcspn(define, "(=") || strpbrk(define, "\r\n")))
        unit_fail(unit, (struct token){.file = (uint16_t)file},
                  "a definition is NAME or NAME=VALUE, on one line");
    run_file(state, file);
}

static void check_characters(struct reading *reading)
{
    for (size_t i = 0; i < reading->tokens.count; i++) {
        const struct token token = reading->tokens.items[i];
        const char *text = token.word->text;
        if (token.word->kind == WORD_STRAY && (unsigned char)text[0] < ' ')
            unit_fail(reading->unit, token, "GLSL has no use for the control character %d",
                      text[0]);
        if (token.word->kind == WORD_STRAY || token.word->kind == WORD_QUOTED || text[0] == '#')
            unit_fail(reading->unit, token, "GLSL has no use for '%s' here", text);
    }
}

/* Shadertoy's shortest shaders define mainImage as a macro, which then needs a function. */
static void wrap_main_macro(struct preprocessor *state)
{
    static const char wrapper[] =
        "void fg_paint(inout vec4 fg_o, vec2 fg_u) { mainImage(fg_o, fg_u); }\n"
        "#undef mainImage\n"
        "void mainImage(out vec4 fg_o, vec2 fg_u) { fg_paint(fg_o, fg_u); }\n";
    const struct span all = span_of(&state->reading->tokens);
    for (size_t i = 0; i < all.count; i++)
        if (span_is(all, i, "main") || span_is(all, i, "mainImage"))
            return;
    run_file(state, file_add(state->unit, "<mainImage>", wrapper));
}

void preprocess(struct reading *reading)
{
    struct unit *unit = reading->unit;
    const struct source_desc *desc = reading->desc;
    struct preprocessor state = {.reading = reading, .unit = unit};
    if (file_open_root(unit, desc) < 0)
        return;
    reading->language = language_choose(unit, span_of(&unit->files[0].tokens), reading->target);
    language_define_macros(unit, &reading->language);
    if (desc->testing)
        macro_predefine(unit, "FG_TEST", "1");
    for (const char *const *define = desc->defines; define && *define; define++)
        run_define(&state, *define);
    if (desc->preamble)
        run_file(&state, file_add(unit, "<preamble>", desc->preamble));
    if (!unit->status)
        run_file(&state, 0);
    if (!unit->status && macro_is_defined(word_of(unit, "mainImage"), reading->target))
        wrap_main_macro(&state);
    check_characters(reading);
    drop_unused_functions(reading);
}
