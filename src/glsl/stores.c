/* softpipe runs four fragments together. Where they store into an array or a matrix at a variable
 * index, all use the index of the first, even if that one is in another branch. So for it,
 * `a[i].x += 1;` works on a copy of the element, and stores that back at a constant index:
 *
 *   { int n = int(i); T e = a[n]; e.x += 1; if (n == 0) a[0] = e; if (n == 1) a[1] = e; } */
#include "glsl/declarator.h"
#include "glsl/macros.h"
#include "glsl/reading.h"
#include "glsl/rewriter.h"
#include "glsl/scopes.h"

/* A round rewrites one store of each statement. */
enum { MOST_ELEMENTS = 1024, MOST_ROUNDS = 16 };

struct finder {
    struct rewriter rewriter;
    struct unit *unit;
    int count; /* Of the stores so far. */
    bool is_last_round;
};

/* A variable, with the members and subscripts after it. The numbers index the expression. */
struct path {
    size_t start, end;
    size_t open, close; /* The first variable subscript, or zeros. */
    size_t array_start; /* Where what it subscripts starts. */
    struct value_type element;
    int size;
};

/* Moves to the type of an element or a column. False for a vector, which is stored soundly. */
static bool subscript(struct unit *unit, struct value_type *type, int *size)
{
    const char *name = type->name->text, *columns = strpbrk(name, "234");
    if (type->dimensions) {
        *size = type->sizes[0];
        *type = type_of_element(*type);
        return true;
    }
    if (type->members || !strstr(name, "mat") || !columns)
        return false;
    *size = *columns - '0';
    type->name = word_format(unit, "%svec%c", *name == 'd' ? "d" : "", name[strlen(name) - 1]);
    return true;
}

static struct path read_path(struct unit *unit, struct span all, size_t start)
{
    struct path path = {.start = start, .end = start + 1};
    struct value_type type = all.items[start].word->symbol->type;
    for (;;) {
        const size_t at = path.end;
        int64_t index;
        int size;
        if (span_is(all, at, ".")) {
            const struct symbol *member = type.members;
            while (member && !span_is(all, at + 1, member->name->text))
                member = member->next;
            type = member ? member->type : type;
            path.end += 2;
        } else if (span_is(all, at, "[")) {
            path.end = span_closing(all, at) + 1;
            if (!path.open && subscript(unit, &type, &size) &&
                !evaluate_integer(span_part(all, at + 1, path.end - 1), true, &index))
                path =
                    (struct path){path.start, path.end, at, path.end - 1, path.start, type, size};
        } else if (span_is(all, at, ")") && span_is(all, path.start - 1, "(") &&
                   !span_is_name(all, path.start - 2)) {
            path.start--;
            path.end++;
        } else {
            return path;
        }
    }
}

static uint32_t output_parameters(const struct word *function)
{
    if (list_has("modf frexp", function->text))
        return 2;
    if (list_has("uaddCarry usubBorrow", function->text))
        return 4;
    return list_has("umulExtended imulExtended", function->text) ? 12 : function->output_parameters;
}

static bool is_output_argument(struct span all, const struct path *path)
{
    if (!list_has("( ,", span_text(all, path->start - 1)) ||
        !list_has(") ,", span_text(all, path->end)))
        return false;
    uint32_t bit = 1;
    int depth = 0;
    for (size_t at = path->start; at-- > 1;) {
        const char sign = *span_text(all, at);
        depth += (sign == ')' || sign == ']') - (sign == '(' || sign == '[');
        if (depth < 0)
            return output_parameters(all.items[at - 1].word) & bit;
        bit <<= !depth && sign == ',';
    }
    return false;
}

static bool is_stored(struct span all, const struct path *path)
{
    return is_assignment(span_text(all, path->end)) ||
           list_has("++ --", span_text(all, path->end)) ||
           list_has("++ --", span_text(all, path->start - 1)) || is_output_argument(all, path);
}

static bool find_store(struct unit *unit, struct span all, struct path *path)
{
    for (size_t at = 0; at < all.count; at++) {
        if (!all.items[at].word->symbol || span_is(all, at - 1, "."))
            continue;
        *path = read_path(unit, all, at);
        if (path->open && path->end <= all.count && is_stored(all, path))
            return true;
    }
    return false;
}

/* Whether the index can be computed before the statement, and the element stored after it. */
static bool stands_alone(struct span all, const struct path *path)
{
    for (size_t at = 0; at < path->start; at++)
        if (list_has("? && ||", span_text(all, at)))
            return false;
    for (size_t at = path->end; at < all.count; at++)
        if (list_has("? && ||", span_text(all, at)) && !is_assignment(span_text(all, path->end)))
            return false;
    return span_find(all, 0, ",") == all.count && path->size && path->size <= MOST_ELEMENTS;
}

#define SAY(...) rewriter_say(rewriter, word_format(rewriter->unit, __VA_ARGS__)->text)

static void rewrite_store(struct finder *finder, const struct statement *statement, struct span all,
                          const struct path *path)
{
    struct rewriter *rewriter = &finder->rewriter;
    const struct span array = span_part(all, path->array_start, path->open);
    const bool braces = statement->kind != STATEMENT_DECLARATION;
    const int n = finder->count++;
    rewriter_insert_before(rewriter, statement->whole);
    SAY("%sint fg_index_%d = int ( (", braces ? "{ " : "", n);
    rewriter_add(rewriter, span_part(all, path->open + 1, path->close));
    SAY(") ) ; %s fg_element_%d", word_spelling(path->element.name), n);
    for (int i = 0; i < path->element.dimensions; i++)
        SAY("[ %d ]", path->element.sizes[i]);
    rewriter_say(rewriter, "=");
    rewriter_add(rewriter, array);
    SAY("[ fg_index_%d ] ;", n);
    rewriter_replace(rewriter, span_part(all, path->array_start, path->close + 1));
    SAY("fg_element_%d", n);
    rewriter_insert_after(rewriter, statement->whole);
    for (int i = 0; i < path->size; i++) {
        SAY("if ( fg_index_%d == %d )", n, i);
        rewriter_add(rewriter, array);
        SAY("[ %d ] = fg_element_%d ;", i, n);
    }
    rewriter_say(rewriter, braces ? "}" : "");
}

static void check(struct finder *finder, const struct statement *statement, struct span all,
                  bool may_rewrite)
{
    struct path path;
    if (!find_store(finder->unit, all, &path))
        return;
    if (may_rewrite && !finder->is_last_round && stands_alone(all, &path))
        rewrite_store(finder, statement, all, &path);
    else
        unit_refuse(
            finder->unit, all.items[path.start],
            "the driver stores wrongly at a variable index. That can be mended for an array "
            "of up to %d elements whose size is plain arithmetic, where the store is a "
            "statement of its own. Write it so, or use another driver",
            MOST_ELEMENTS);
}

static bool is_start_of_for(const struct finder *finder, const struct statement *statement)
{
    const struct span all = span_of(finder->rewriter.tokens);
    return span_is(all, (size_t)(statement->whole.items - all.items) - 1, "(");
}

static void visit(void *user, const struct statement *statement)
{
    struct finder *finder = user;
    const bool is_free = !is_start_of_for(finder, statement);
    if (statement->kind == STATEMENT_DECLARATION) {
        const struct declaration declaration = parse_declaration(statement->value);
        const bool is_alone =
            span_find(declaration.declarators, 0, ",") == declaration.declarators.count;
        struct declarator declarator;
        for (size_t at = 0; next_declarator(&declaration, &at, &declarator);)
            check(finder, statement, declarator.value, is_free && is_alone);
    } else if (!statement->name) {
        check(finder, statement, statement->value,
              is_free && statement->kind == STATEMENT_EXPRESSION);
        check(finder, statement, statement->step, false);
    }
}

void mend_stores(struct reading *reading)
{
    struct unit *unit = reading->unit;
    if (!reading->desc->limits || !reading->desc->limits->stores_wrongly)
        return;
    for (int round = 0, count = 0, before = -1; count > before && !unit->status; round++) {
        struct finder finder = {.rewriter = {.unit = unit, .tokens = &reading->tokens},
                                .unit = unit,
                                .count = count,
                                .is_last_round = round == MOST_ROUNDS};
        scopes_walk(unit, statements_parse(unit, span_of(&reading->tokens)), visit, &finder);
        rewriter_finish(&finder.rewriter, &reading->tokens);
        before = count;
        count = finder.count;
    }
}
