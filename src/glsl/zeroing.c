/* WebGL starts variables at zero, and many shaders rely on it: for (float i; i < 9.; i++). Other
 * drivers may do anything with such a variable, so it is given its zero here. */
#include "glsl/declarator.h"
#include "glsl/reading.h"
#include "glsl/rewriter.h"
#include "glsl/scopes.h"

#include <stdlib.h>

/* A zero is a constructor with an argument for each element, which larger ones make too slow. */
enum { MOST_ELEMENTS = 1024, DEEPEST = 32 };

#define EXTENDED_TYPES                                                                             \
    "dmat2 dmat3 dmat4 dmat2x2 dmat2x3 dmat2x4 dmat3x2 dmat3x3 dmat3x4 dmat4x2 dmat4x3 dmat4x4 "   \
    "int64_t uint64_t i64vec2 i64vec3 i64vec4 u64vec2 u64vec3 u64vec4"

struct zero {
    struct unit *unit;
    struct text text;
    int elements;
};

static bool is_number_type(const struct word *name)
{
    return name->is_built_in_type
               ? strcmp(name->text, "void") != 0 && !strstr(name->text, "sampler")
               : list_has(EXTENDED_TYPES, name->text);
}

/* False where the type has no constructor that can be written. */
static bool write_zero(struct zero *zero, const struct value_type *type, int depth)
{
    bool known = depth < DEEPEST;
    text_format(&zero->text, "%s(", type_spelling(zero->unit, type));
    if (type->dimensions) {
        const struct value_type element = type_of_element(*type);
        known &= type->sizes[0] > 0;
        for (int i = 0; known && i < type->sizes[0]; i++) {
            text_add(&zero->text, i ? "," : "");
            known = write_zero(zero, &element, depth + 1);
        }
    } else if (type->members) {
        for (const struct symbol *member = type->members; known && member; member = member->next) {
            text_add(&zero->text, member == type->members ? "" : ",");
            known = write_zero(zero, &member->type, depth + 1);
        }
    } else {
        text_add(&zero->text, "0");
        known &= is_number_type(type->name) && ++zero->elements <= MOST_ELEMENTS;
    }
    text_add(&zero->text, ")");
    return known;
}

/* "= zero" for the variable of this name, or NULL. */
static const char *zero_of(struct unit *unit, const struct word *name)
{
    struct zero zero = {.unit = unit};
    text_add(&zero.text, "= ");
    const bool known = write_zero(&zero, &name->symbol->type, 0);
    if (zero.text.failed)
        unit_fail_memory(unit);
    const char *text = known && !unit->status ? word_of(unit, zero.text.data)->text : NULL;
    free(zero.text.data);
    return text;
}

static void zero_declaration(struct rewriter *rewriter, struct span whole)
{
    const struct declaration declaration = parse_declaration(whole);
    bool needs_name = span_is(declaration.type, 0, "struct") && span_is(declaration.type, 1, "{");
    struct declarator declarator;
    for (size_t at = 0; !*declaration.storage && next_declarator(&declaration, &at, &declarator);) {
        const struct word *name = declarator.name.word;
        const size_t after =
            (size_t)(declarator.named.items - whole.items) + declarator.named.count;
        const char *zero = span_is(whole, after, "=") ? NULL : zero_of(rewriter->unit, name);
        if (!zero)
            continue;
        if (needs_name) {
            rewriter_insert_after(rewriter, span_part(declaration.type, 0, 1));
            rewriter_say(rewriter, name->symbol->type.name->text);
            needs_name = false;
        }
        rewriter_insert_after(rewriter, declarator.named);
        rewriter_say(rewriter, zero);
    }
}

static void zero_output_parameters(struct rewriter *rewriter, const struct statement *function)
{
    const struct span list = function->value;
    for (size_t at = 0; at < list.count; at = span_find(list, at, ",") + 1) {
        const struct declaration parameter =
            parse_declaration(span_part(list, at, span_find(list, at, ",")));
        const bool is_output = !strcmp(parameter.storage, "out") &&
                               span_find(parameter.whole, 0, "in") == parameter.whole.count &&
                               declaration_is_well_formed(&parameter);
        const struct span name = span_part(parameter.declarators, 0, 1);
        const char *zero =
            is_output && name.count ? zero_of(rewriter->unit, name.items->word) : NULL;
        if (!zero)
            continue;
        rewriter_insert_after(rewriter, span_part(function->child->whole, 0, 1));
        rewriter_add(rewriter, name);
        rewriter_say(rewriter, zero);
        rewriter_say(rewriter, ";");
    }
}

static void visit(void *rewriter, const struct statement *statement)
{
    if (statement->kind == STATEMENT_DECLARATION)
        zero_declaration(rewriter, statement->value);
    else if (statement->kind == STATEMENT_FUNCTION)
        zero_output_parameters(rewriter, statement);
}

void zero_variables(struct reading *reading)
{
    struct unit *unit = reading->unit;
    struct rewriter rewriter = {.unit = unit, .tokens = &reading->tokens};
    scopes_walk(unit, statements_parse(unit, span_of(&reading->tokens)), visit, &rewriter);
    rewriter_finish(&rewriter, &reading->tokens);
}
