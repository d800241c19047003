#include "glsl/interface.h"

#include "glsl/declarator.h"
#include "glsl/macros.h"

#include <stdlib.h>

struct walker {
    struct interface *interface;
    struct unit *unit;
    struct span all;
    struct tokens result;
};

static void keep(struct walker *walker, struct span span)
{
    tokens_append(walker->unit, &walker->result, span);
}

static void say(struct walker *walker, struct token place, const char *text)
{
    place.word = word_of(walker->unit, text);
    tokens_push(walker->unit, &walker->result, place);
}

static int read_integer(struct span span)
{
    int64_t value = 0;
    return evaluate_integer(span, true, &value) && value >= 0 && value <= INT16_MAX ? (int)value
                                                                                    : -1;
}

/* Changes what the qualifiers before a declaration's type name. */
static void read_qualifiers(const struct declaration *declaration, struct port *port)
{
    const struct span whole = declaration->whole;
    const struct span before = span_part(whole, 0, (size_t)(declaration->type.items - whole.items));
    for (size_t at = 0; at < before.count; at++) {
        if (list_has("smooth flat noperspective", span_text(before, at)))
            port->interpolation = span_text(before, at);
        if (!span_is(before, at, "location") || !span_is(before, at + 1, "="))
            continue;
        size_t end = at + 2;
        while (end < before.count && !list_has(", )", span_text(before, end)))
            end = span_closing(before, end) + 1;
        port->location = read_integer(span_part(before, at + 2, end));
    }
}

static bool occurs_twice(const struct walker *walker, const struct word *name)
{
    int count = 0;
    for (size_t at = 0; at < walker->all.count && count < 2; at++)
        count += walker->all.items[at].word == name;
    return count == 2;
}

/* `model` has what a block gives its members, with prefixes as its key and variable. */
static void add_ports(struct walker *walker, const struct declaration *declaration,
                      struct port model)
{
    struct interface *interface = walker->interface;
    struct declarator declarator;
    read_qualifiers(declaration, &model);
    for (size_t at = 0; next_declarator(declaration, &at, &declarator); model.location = -1) {
        if (interface->port_count == MAX_PORTS) {
            unit_fail(walker->unit, declarator.name, "a shader has at most %d inputs and outputs",
                      MAX_PORTS);
            return;
        }
        const char *name = declarator.name.word->text;
        const struct span size = declarator.size;
        struct port *port = &interface->ports[interface->port_count++];
        *port = model;
        port->name = declarator.name;
        port->key = word_format(walker->unit, "%s%s", model.key, name)->text;
        port->variable = word_format(walker->unit, "%s%s", model.variable, name)->text;
        port->type = span_text(declaration->type, 0);
        port->elements = size.count ? read_integer(span_part(size, 1, size.count - 1)) : 0;
        port->is_used = occurs_twice(walker, declarator.name.word);
    }
}

static void declare_plainly(struct walker *walker, const struct declaration *declaration)
{
    keep(walker, declaration->type);
    keep(walker, declaration->declarators);
    say(walker, declaration->type.items[0], ";");
}

/* Its members become plain declarations, or those of a struct if it has a name of its own. */
static void read_block(struct walker *walker, const struct declaration *block, struct port model)
{
    struct unit *unit = walker->unit;
    const struct token place = block->type.items[0];
    const struct span members = span_part(block->type, 2, block->type.count - 1);
    const bool is_named = block->declarators.count > 0;
    read_qualifiers(block, &model);
    model.location = -1;
    model.key = word_format(unit, "%s_", place.word->text)->text;
    if (is_named) {
        model.variable = word_format(unit, "%s.", span_text(block->declarators, 0))->text;
        say(walker, place, "struct");
        keep(walker, span_part(block->type, 0, 2));
    }
    for (size_t at = 0; at < members.count; at = span_find(members, at, ";") + 1) {
        const struct declaration member =
            parse_declaration(span_part(members, at, span_find(members, at, ";")));
        if (!declaration_is_well_formed(&member)) {
            unit_fail(unit, members.items[at], "this member of a block is malformed");
            return;
        }
        add_ports(walker, &member, model);
        declare_plainly(walker, &member);
    }
    if (!is_named)
        return;
    say(walker, place, "}");
    say(walker, place, ";");
    keep(walker, span_part(block->type, 0, 1));
    keep(walker, block->declarators);
    say(walker, place, ";");
}

const char *interface_add_twin(struct interface *interface, const char *type, const char *size)
{
    const char *name = word_format(interface->unit, "fg_twin_%zu", interface->twins.length)->text;
    text_format(&interface->twins, "%s %s%s;\n", type, name, size);
    return name;
}

static void note_global(struct walker *walker, const struct declaration *declaration)
{
    struct unit *unit = walker->unit;
    const bool is_struct = span_is(declaration->type, 0, "struct");
    const char *type =
        is_struct ? span_text(declaration->type, 1) : span_spelling(unit, declaration->type);
    struct declarator declarator;
    for (size_t at = 0; next_declarator(declaration, &at, &declarator);) {
        struct word *name = declarator.name.word;
        const struct span rest = {declarator.named.items + 1,
                                  declarator.named.count - 1 +
                                      (declarator.value.count ? declarator.value.count + 1 : 0)};
        if (*declaration->storage && list_has("int uint", type))
            name->has_value = evaluate_integer(declarator.value, true, &name->value);
        if (*declaration->storage || strncmp(name->text, "fg_", 3) == 0 || *type == '{')
            continue;
        const bool is_expression = declarator.value.count && !span_is(declarator.value, 0, "{");
        const char *value =
            is_expression ? span_spelling(unit, declarator.value)
                          : interface_add_twin(walker->interface, type, span_spelling(unit, rest));
        text_format(&walker->interface->resets, "%s = %s;\n", name->text, value);
    }
}

/* Returns whether the statement, which lacks its semicolon, has been dealt with. */
static bool read_declaration(struct walker *walker, struct span whole)
{
    const bool is_vertex = walker->interface->is_vertex;
    const struct declaration declaration = parse_declaration(whole);
    const char *storage = declaration.storage;
    const struct port model = {.key = "",
                               .variable = "",
                               .interpolation = "smooth",
                               .location = -1,
                               .is_output = list_has(is_vertex ? "out varying" : "out", storage)};
    if (!list_has("in out varying", storage)) {
        if ((!*storage || strcmp(storage, "const") == 0) &&
            declaration_is_well_formed(&declaration))
            note_global(walker, &declaration);
        return false;
    }
    if (span_is(declaration.type, 0, "gl_PerVertex") ||
        list_has("gl_ClipDistance gl_FragDepth", span_text(declaration.declarators, 0)))
        return true;
    if (span_is(declaration.type, 1, "{") && !span_is(declaration.type, 0, "struct")) {
        read_block(walker, &declaration, model);
        return true;
    }
    if (!declaration_is_well_formed(&declaration) ||
        span_is(declaration.declarators, 0, "gl_FragCoord"))
        return false;
    add_ports(walker, &declaration, model);
    if (model.is_output && !is_vertex)
        return false;
    declare_plainly(walker, &declaration);
    return true;
}

void interface_read(struct interface *interface, struct tokens *tokens)
{
    struct walker walker = {interface, interface->unit, span_of(tokens)};
    const struct span all = walker.all;
    for (size_t at = 0; interface->is_vertex && at < all.count; at++)
        if (span_is(all, at, "attribute"))
            tokens->items[at].word = word_of(walker.unit, "in");
    for (size_t at = 0, end; at < all.count && !walker.unit->status; at = end + 1) {
        end = global_statement_end(all, at);
        if (!span_is(all, end, ";") || !read_declaration(&walker, span_part(all, at, end)))
            keep(&walker, span_part(all, at, end + 1));
    }
    free(tokens->items);
    *tokens = walker.result;
}
