#include "glsl/scopes.h"

#include "base/grow.h"
#include "glsl/declarator.h"
#include "glsl/macros.h"

enum { DEEPEST_STRUCT = 64 };

struct walker {
    struct unit *unit;
    void (*visit)(void *user, const struct statement *statement);
    void *user;
    /* What names meant before the declarations of the open scopes. */
    struct hidden {
        struct word *word;
        const struct symbol *symbol;
        bool has_value;
        int64_t value;
    } * hidden;
    size_t hidden_count, hidden_capacity;
    int nameless_count;
};

struct value_type type_of_element(struct value_type array)
{
    array.dimensions--;
    memmove(array.sizes, array.sizes + 1, (size_t)array.dimensions * sizeof *array.sizes);
    return array;
}

const char *type_spelling(struct unit *unit, const struct value_type *type)
{
    const char *text = word_spelling(type->name);
    for (int i = 0; i < type->dimensions; i++)
        text = word_format(unit, "%s[%d]", text, type->sizes[i])->text;
    return text;
}

static void declare(struct walker *walker, struct word *name, struct value_type type)
{
    struct symbol *symbol = unit_allocate(walker->unit, sizeof *symbol);
    if (!symbol || RESERVE(walker->hidden, walker->hidden_capacity, walker->hidden_count + 1)) {
        unit_fail_memory(walker->unit);
        return;
    }
    walker->hidden[walker->hidden_count++] =
        (struct hidden){name, name->symbol, name->has_value, name->value};
    *symbol = (struct symbol){name, type, NULL};
    name->symbol = symbol;
    name->has_value = false;
}

static void close_scopes(struct walker *walker, size_t hidden_count)
{
    while (walker->hidden_count > hidden_count) {
        const struct hidden *hidden = &walker->hidden[--walker->hidden_count];
        hidden->word->symbol = hidden->symbol;
        hidden->word->has_value = hidden->has_value;
        hidden->word->value = hidden->value;
    }
}

/* `span` ends with the sizes. */
static void add_sizes(struct value_type *type, struct span span)
{
    for (size_t at = span_find(span, 0, "["); at < span.count; at = span_closing(span, at) + 1) {
        int64_t size = 0;
        const bool known =
            evaluate_integer(span_part(span, at + 1, span_closing(span, at)), true, &size);
        if (type->dimensions == MAX_DIMENSIONS)
            type->sizes[MAX_DIMENSIONS - 1] = 0;
        else
            type->sizes[type->dimensions++] = known && size > 0 && size < INT32_MAX ? (int)size : 0;
    }
}

/* Of `{a, b}` or `float[](a, b)`, or else 0. */
static int count_initializers(struct span value)
{
    const bool braced = span_is(value, 0, "{");
    const size_t open = braced ? 0 : span_find(value, 0, "(");
    if (!(braced || span_is(value, open - 1, "]")) || span_closing(value, open) != value.count - 1)
        return 0;
    const struct span list = span_part(value, open + 1, value.count - 1);
    int count = 0;
    for (size_t at = 0; at < list.count; at = span_find(list, at, ",") + 1)
        count++;
    return count;
}

static struct value_type type_of(struct value_type element, const struct declaration *declaration,
                                 const struct declarator *declarator)
{
    add_sizes(&element, declarator->named);
    add_sizes(&element, declaration->type);
    if (element.dimensions && !element.sizes[0])
        element.sizes[0] = count_initializers(declarator->value);
    return element;
}

static struct value_type read_element(struct walker *walker, struct span type, int depth);

/* NULL where they are malformed. */
static const struct symbol *read_members(struct walker *walker, struct span list, int depth)
{
    const struct symbol *first = NULL, **end = &first;
    for (size_t at = 0; at < list.count; at = span_find(list, at, ";") + 1) {
        const struct declaration line =
            parse_declaration(span_part(list, at, span_find(list, at, ";")));
        if (!declaration_is_well_formed(&line) || depth == DEEPEST_STRUCT)
            return NULL;
        const struct value_type element = read_element(walker, line.type, depth + 1);
        struct declarator declarator;
        for (size_t i = 0; next_declarator(&line, &i, &declarator);) {
            struct symbol *member = unit_allocate(walker->unit, sizeof *member);
            if (!member)
                return NULL;
            *member =
                (struct symbol){declarator.name.word, type_of(element, &line, &declarator), NULL};
            *end = member;
            end = &member->next;
        }
    }
    return first;
}

static struct value_type read_element(struct walker *walker, struct span type, int depth)
{
    struct word *name = type.items[0].word;
    if (!span_is(type, 0, "struct"))
        return (struct value_type){.name = name,
                                   .members = name->symbol ? name->symbol->type.members : NULL};
    name = span_is_name(type, 1)
               ? type.items[1].word
               : word_format(walker->unit, "fg_struct_%d", walker->nameless_count++);
    const size_t open = span_find(type, 0, "{");
    const struct value_type defined = {
        .name = name,
        .members =
            read_members(walker, span_part(type, open + 1, span_closing(type, open)), depth)};
    declare(walker, name, defined);
    return defined;
}

static void read_declaration(struct walker *walker, struct span whole)
{
    const struct declaration declaration = parse_declaration(whole);
    if (!declaration.type.count)
        return;
    const struct value_type element = read_element(walker, declaration.type, 0);
    const bool is_integer =
        !strcmp(declaration.storage, "const") && list_has("int uint", element.name->text);
    struct declarator declarator;
    for (size_t at = 0; next_declarator(&declaration, &at, &declarator);) {
        struct word *name = declarator.name.word;
        int64_t value = 0;
        const bool known = is_integer && evaluate_integer(declarator.value, true, &value);
        declare(walker, name, type_of(element, &declaration, &declarator));
        name->has_value = known;
        name->value = value;
    }
}

static void read_parameters(struct walker *walker, const struct statement *function)
{
    const struct span list = function->value;
    uint32_t bit = 1;
    for (size_t at = 0; at < list.count; at = span_find(list, at, ",") + 1, bit <<= 1) {
        const struct span whole = span_part(list, at, span_find(list, at, ","));
        if (span_find(whole, 0, "out") < whole.count || span_find(whole, 0, "inout") < whole.count)
            function->name->output_parameters |= bit;
        read_declaration(walker, whole);
    }
}

static void walk(struct walker *walker, const struct statement *statement)
{
    for (; statement && !walker->unit->status; statement = statement->next) {
        const size_t outside = walker->hidden_count;
        if (statement->kind == STATEMENT_DECLARATION)
            read_declaration(walker, statement->value);
        else if (statement->name)
            read_parameters(walker, statement);
        walk(walker, statement->start);
        if (!walker->unit->status)
            walker->visit(walker->user, statement);
        walk(walker, statement->child);
        if (statement->kind != STATEMENT_DECLARATION)
            close_scopes(walker, outside);
    }
}

void scopes_walk(struct unit *unit, struct statements tree,
                 void (*visit)(void *user, const struct statement *statement), void *user)
{
    struct walker walker = {.unit = unit, .visit = visit, .user = user};
    walk(&walker, tree.first);
    close_scopes(&walker, 0);
    free(walker.hidden);
}
