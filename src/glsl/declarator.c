#include "glsl/declarator.h"

#define STORAGE "const uniform in out inout varying buffer shared"
#define QUALIFIERS                                                                                 \
    "flat smooth noperspective centroid sample invariant precise coherent volatile restrict "      \
    "readonly writeonly"

static size_t skip_sizes(struct span span, size_t at)
{
    while (span_is(span, at, "["))
        at = span_closing(span, at) + 1;
    return at;
}

struct declaration parse_declaration(struct span whole)
{
    struct declaration declaration = {.whole = whole, .storage = ""};
    size_t at = 0;
    for (;; at++) {
        const char *text = span_text(whole, at);
        declaration.precise |= strcmp(text, "precise") == 0;
        if (list_has(STORAGE, text))
            declaration.storage = text;
        else if (strcmp(text, "layout") == 0)
            at = span_closing(whole, at + 1);
        else if (!list_has(QUALIFIERS, text))
            break;
    }
    size_t end = at + 1 + (span_is(whole, at, "struct") && span_is_name(whole, at + 1));
    end = skip_sizes(whole, span_is(whole, end, "{") ? span_closing(whole, end) + 1 : end);
    declaration.type = span_part(whole, at, end);
    declaration.declarators = span_from(whole, end);
    return declaration;
}

bool next_declarator(const struct declaration *declaration, size_t *at,
                     struct declarator *declarator)
{
    const size_t end = span_find(declaration->declarators, *at, ",");
    const struct span span = span_part(declaration->declarators, *at, end);
    const size_t equals = span_find(span, 0, "=");
    if (!span_is_name(span, 0) || equals != skip_sizes(span, 1))
        return false;
    *at = end + 1;
    *declarator = (struct declarator){.name = span.items[0],
                                      .named = span_part(span, 0, equals),
                                      .size = span_part(span, 1, equals),
                                      .value = span_from(span, equals + 1)};
    if (!declarator->size.count && span_is(declaration->type, 1, "["))
        declarator->size = span_from(declaration->type, 1);
    return true;
}

bool declaration_is_well_formed(const struct declaration *declaration)
{
    size_t at = 0;
    struct declarator declarator;
    while (next_declarator(declaration, &at, &declarator))
        continue;
    return at == declaration->declarators.count + 1;
}

bool is_declaration(struct span whole)
{
    const struct declaration declaration = parse_declaration(whole);
    return span_is_name(declaration.type, 0) &&
           (span_is_name(declaration.declarators, 0) || declaration.type.items != whole.items ||
            span_is(declaration.type, 0, "struct"));
}

size_t global_statement_end(struct span all, size_t start)
{
    for (size_t i = start; i < all.count; i = span_closing(all, i) + 1) {
        if (span_is(all, i, ";"))
            return i;
        if (span_is(all, i, "{") && span_is(all, i - 1, ")"))
            return span_closing(all, i);
    }
    return all.count;
}
