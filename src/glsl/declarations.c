/* Global declarations. What is not understood here passes on, for the driver to judge. */
#include "base/numbers.h"
#include "glsl/compute.h"
#include "glsl/declarator.h"
#include "glsl/macros.h"
#include "glsl/names.h"
#include "glsl/reading.h"
#include "glsl/shadertoy.h"
#include "glsl/varyings.h"

#include <stdlib.h>

struct walker {
    struct reading *reading;
    struct unit *unit;
    struct tokens result;
    struct varyings varyings;
    int initializer_count;
};

static void keep(struct walker *walker, struct span span)
{
    tokens_append(walker->unit, &walker->result, span);
}

/* Adds generated text on the line of what was kept last. */
static void say(struct walker *walker, const char *text)
{
    const struct tokens *result = &walker->result;
    if (result->count)
        tokens_say(walker->unit, &walker->result, result->items[result->count - 1], text);
}

static void declare(struct walker *walker, const char *qualifier, struct span type,
                    struct span named)
{
    tokens_say(walker->unit, &walker->result, type.items[0], qualifier);
    keep(walker, type);
    keep(walker, named);
    say(walker, ";");
}

/* A type as later declarations name it. */
static struct span type_name(struct span type)
{
    return span_is(type, 0, "struct") ? span_part(type, 1, 2) : type;
}

/* Follows the declaration of a variable that fg_start() sets, which an initializer would undo. Mesa
 * warns of a read that no assignment precedes in the text, so this writes one that never runs. */
static void mark_assigned(struct walker *walker, struct span type, struct span named)
{
    if (span_is(named, 2, "]") || span_is(type, 2, "]"))
        return;
    say(walker, "void");
    say(walker, word_format(walker->unit, "fg_assigns_%zu", walker->result.count)->text);
    say(walker, "(");
    keep(walker, type_name(type));
    say(walker, "fg_value");
    keep(walker, span_from(named, 1));
    say(walker, ")");
    say(walker, "{");
    keep(walker, span_part(named, 0, 1));
    say(walker, "= fg_value");
    say(walker, ";");
    say(walker, "}");
}

static fragma_type type_of(const char *name)
{
    if (name[0] == 'i')
        return FRAGMA_I32;
    return name[0] == 'u' ? FRAGMA_U32 : FRAGMA_F32;
}

/* 0 where the size in these brackets is no positive number that can be worked out here. */
static int count_elements(struct span size)
{
    int64_t elements = 0;
    const bool known =
        size.count && evaluate_integer(span_part(size, 1, size.count - 1), true, &elements);
    return known && elements > 0 && elements <= INT32_MAX ? (int)elements : 0;
}

static void read_output(struct walker *walker, const struct declaration *declaration,
                        const struct declarator *declarator)
{
    const char *type = span_text(declaration->type, 0), *name = declarator->name.word->text;
    const int elements = count_elements(declarator->size);
    if (!list_has("float int uint vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4", type))
        unit_fail(walker->unit, declarator->name,
                  "output %s is a %s, but must be a float, int, uint or a vector of those", name,
                  type);
    if (declarator->size.count && (!elements || elements > MAX_OUTPUTS))
        unit_fail(walker->unit, declarator->name, "output %s needs a constant size from 1 to %d",
                  name, MAX_OUTPUTS);
    if (walker->unit->status)
        return;
    const struct source_output output = {
        .type = type_of(type),
        .channels = strstr(type, "vec") ? type[strcspn(type, "234")] - '0' : 1,
        .elements = elements};
    declarator->name.word->is_supplied = true;
    add_output(walker->reading, declarator->name, word_spelling(declarator->name.word), output);
    declare(walker, declaration->precise ? "precise" : "", declaration->type, declarator->named);
    mark_assigned(walker, declaration->type, declarator->named);
}

/* A test assigns to uniforms, so there they are variables. One without an initializer starts as a
 * copy of a uniform that nobody sets, which is zero whatever its type. */
static void declare_assignable(struct walker *walker, struct span type, struct span named,
                               struct span value)
{
    const struct word *name = named.items[0].word;
    if (value.count) {
        declare(walker, "", type, (struct span){named.items, named.count + 1 + value.count});
        return;
    }
    declare(walker, "", type, named);
    mark_assigned(walker, type, named);
    say(walker, "uniform");
    keep(walker, type_name(type));
    const char *tag = name_tag(walker->unit, name->text, walker->result.count);
    say(walker, word_format(walker->unit, "fg_unset_%s", tag)->text);
    keep(walker, span_from(named, 1));
    say(walker, ";");
    text_format(&walker->reading->starts, "%s = fg_unset_%s;\n", word_spelling(name), tag);
}

static void read_uniform(struct walker *walker, const struct declaration *declaration,
                         const struct declarator *declarator)
{
    struct reading *reading = walker->reading;
    const char *type = span_text(declaration->type, 0), *name = declarator->name.word->text;
    const bool opaque = !declaration->type.items[0].word->is_type &&
                        (strstr(type, "sampler") || strstr(type, "image"));
    const bool sampler = list_has("sampler2D isampler2D usampler2D", type);
    if (!strcmp(name, "fg_zero") || (reading->source->is_shadertoy && shadertoy_declares(name)))
        return;
    if (sampler && !declarator->size.count) {
        add_input(reading, declarator->name, type_of(type));
    } else if ((sampler || opaque) && reading->desc->testing) {
        /* It is refused only if the linker finds that a test reads it. */
        declare(walker, "uniform highp", declaration->type, declarator->named);
    } else if (reading->desc->testing) {
        declare_assignable(walker, declaration->type, declarator->named, declarator->value);
    } else if (sampler || opaque) {
        if (declarator->name.word->uses > 1)
            unit_fail(walker->unit, declarator->name,
                      "%s is a %s%s, but an input must be one sampler2D, isampler2D or usampler2D",
                      name, type, declarator->size.count ? " array" : "");
    } else if (reading->desc->constant_defaults && declarator->value.count) {
        declare(walker, "const", declaration->type,
                (struct span){declarator->named.items,
                              declarator->named.count + 1 + declarator->value.count});
    } else {
        add_uniform(reading, name, count_elements(declarator->size));
        if (declarator->name.word->rename) {
            /* It is set by its name, so the shader gets a version that leaves the name free. */
            declarator->name.word->rename = NULL;
            reading->language = language_floor(reading->language);
        }
        struct span named = declarator->named;
        if (declarator->value.count && reading->language.es)
            add_default(reading, declaration->type.items[0].word, declarator->name,
                        declarator->value);
        else if (declarator->value.count)
            named.count += 1 + declarator->value.count;
        declare(walker, "uniform", declaration->type, named);
    }
}

/* GLES wants a global's initializer to be constant, so there it moves into a function. */
static void read_global(struct walker *walker, const struct declaration *declaration,
                        const struct declarator *declarator)
{
    declare(walker, declaration->precise ? "precise" : "", declaration->type, declarator->named);
    if (!declarator->value.count)
        return;
    const int number = walker->initializer_count++;
    text_format(&walker->reading->initializers, "fg_initialize_%d();\n", number);
    say(walker, "void");
    say(walker, word_format(walker->unit, "fg_initialize_%d", number)->text);
    say(walker, "(");
    say(walker, ")");
    say(walker, "{");
    keep(walker, span_part(declarator->named, 0, 1));
    say(walker, "=");
    keep(walker, declarator->value);
    say(walker, ";");
    say(walker, "}");
}

/* Notes constants and initializers. Returns whether the declaration can stay as it is. */
static bool inspect_globals(struct walker *walker, const struct declaration *declaration)
{
    const bool constant = strcmp(declaration->storage, "const") == 0;
    bool initialized = false, movable = !span_is(declaration->type, 0, "struct");
    struct declarator declarator;
    for (size_t at = 0; next_declarator(declaration, &at, &declarator);) {
        struct word *name = declarator.name.word;
        int64_t value = 0;
        if (constant && list_has("int uint", span_text(declaration->type, 0))) {
            name->has_value = evaluate_integer(declarator.value, true, &value);
            name->value = value;
            name->is_unsigned |= span_is(declaration->type, 0, "uint");
        }
        initialized |= !constant && declarator.value.count;
        movable &= !span_is(declarator.size, 1, "]");
    }
    walker->reading->has_global_initializers |= initialized;
    return !initialized || !movable || !walker->reading->language.es;
}

/* `owner` is "" or, for a member of a named block, "name.". */
static void read_declarators(struct walker *walker, const struct declaration *declaration,
                             const char *owner)
{
    struct declarator declarator;
    for (size_t at = 0; !walker->unit->status && next_declarator(declaration, &at, &declarator);) {
        if (strcmp(declaration->storage, "uniform") == 0) {
            read_uniform(walker, declaration, &declarator);
        } else if (strcmp(declaration->storage, "out") == 0) {
            read_output(walker, declaration, &declarator);
        } else if (*declaration->storage) {
            varyings_add(
                walker->reading, &walker->varyings, declarator.name,
                declarator.size.count ? "array" : span_text(declaration->type, 0),
                word_format(walker->unit, "%s%s", owner, word_spelling(declarator.name.word))
                    ->text);
            declare(walker, "", declaration->type, declarator.named);
            declarator.name.word->is_supplied |= !*owner;
            if (!*owner)
                mark_assigned(walker, declaration->type, declarator.named);
        } else {
            read_global(walker, declaration, &declarator);
        }
    }
}

/* Nothing would back an interface block. Its members become plain declarations, or those of a
 * struct if it has a name of its own. */
static void read_block(struct walker *walker, const struct declaration *block)
{
    const bool named = block->declarators.count > 0;
    const bool uniform = strcmp(block->storage, "uniform") == 0;
    const char *name = span_text(block->declarators, 0);
    const struct span members = span_part(block->type, 2, block->type.count - 1);
    if (named) {
        tokens_say(walker->unit, &walker->result, block->type.items[0], "struct");
        keep(walker, span_part(block->type, 0, 2));
    }
    for (size_t at = 0; at < members.count; at = span_find(members, at, ";") + 1) {
        struct declaration member =
            parse_declaration(span_part(members, at, span_find(members, at, ";")));
        member.storage = block->storage;
        if (!declaration_is_well_formed(&member))
            unit_fail(walker->unit, members.items[at], "this member of a block is malformed");
        else if (named && uniform)
            declare(walker, "", member.type, member.declarators);
        else
            read_declarators(walker, &member,
                             named ? word_format(walker->unit, "%s.", name)->text : "");
    }
    if (!named)
        return;
    say(walker, "}");
    say(walker, ";");
    if (uniform && walker->reading->desc->testing) {
        declare_assignable(walker, span_part(block->type, 0, 1), block->declarators,
                           (struct span){0});
        return;
    }
    declare(walker, uniform ? "uniform" : "", span_part(block->type, 0, 1), block->declarators);
    if (uniform)
        add_uniform(walker->reading, name, 0);
    else
        block->declarators.items[0].word->is_supplied = true;
}

/* Row 0 is a picture's top, so origin_upper_left asks for what is the case. */
static void read_frag_coord(struct walker *walker, struct span whole)
{
    for (size_t at = 0; at < whole.count; at++)
        if (span_is(whole, at, "pixel_center_integer"))
            whole.items[whole.count - 1].word->rename =
                word_of(walker->unit, "vec4(fg_pos(), fg_own_gl_FragCoord.zw)");
}

/* Returns whether the declaration was dealt with. */
static bool read_declaration(struct walker *walker, struct span whole)
{
    const struct declaration declaration = parse_declaration(whole);
    const char *storage = declaration.storage;
    if (span_is(whole, 0, "invariant") && !*storage)
        return true;
    if (span_is(whole, whole.count - 1, "gl_FragCoord") && strcmp(storage, "in") == 0) {
        read_frag_coord(walker, whole);
        return true;
    }
    if (strcmp(storage, "buffer") == 0)
        unit_fail(walker->unit, whole.items[0],
                  "storage buffers are not supported; pass the data as a sampler2D");
    for (size_t i = 2; i < declaration.type.count; i++)
        if (declaration.type.items[i].word->is_built_in_type &&
            strstr(span_text(declaration.type, i), "sampler"))
            unit_fail(walker->unit, declaration.type.items[i],
                      "a sampler cannot be a member; declare it as a uniform of its own");
    if (list_has("uniform in", storage) && span_is(declaration.type, 1, "{") &&
        !span_is(declaration.type, 0, "struct")) {
        read_block(walker, &declaration);
        return true;
    }
    if (!declaration_is_well_formed(&declaration)) {
        if (list_has("uniform in out varying", storage) && declaration.type.count)
            unit_fail(walker->unit, whole.items[0],
                      "this declaration is malformed; is its ';' missing?");
        return false;
    }
    if (!list_has("uniform in out varying", storage) && inspect_globals(walker, &declaration))
        return false;
    read_declarators(walker, &declaration, "");
    return true;
}

/* A driver would blame the generated code that follows the shader. */
static void fail_unfinished(struct unit *unit, struct span statement)
{
    size_t at = 0;
    while (at < statement.count && span_closing(statement, at) < statement.count)
        at = span_closing(statement, at) + 1;
    if (at < statement.count)
        unit_fail(unit, statement.items[at], "this '%s' is never closed", span_text(statement, at));
    else
        unit_fail(unit, statement.items[0], "unexpected '%s', or a missing ';' after it",
                  span_text(statement, 0));
}

static void read_statement(struct walker *walker, struct span statement)
{
    const size_t end = statement.count - 1;
    if (walker->reading->source->is_compute &&
        compute_read_statement(walker->reading, statement, &walker->result))
        return;
    if (!span_is(statement, end, ";") ||
        (end && !read_declaration(walker, span_part(statement, 0, end))))
        keep(walker, statement);
}

void read_declarations(struct reading *reading)
{
    struct walker walker = {.reading = reading, .unit = reading->unit};
    const struct span all = span_of(&reading->tokens);
    for (size_t at = 0; at < all.count && !walker.unit->status;) {
        const size_t end = global_statement_end(all, at);
        if (end == all.count)
            fail_unfinished(walker.unit, span_from(all, at));
        else
            read_statement(&walker, span_part(all, at, end + 1));
        at = end + 1;
    }
    varyings_fill(reading, &walker.varyings);
    if (reading->source->is_compute)
        compute_finish(reading);
    if (!reading->source->output_count)
        unit_fail(walker.unit, (struct token){0},
                  "the shader has no output; declare one, such as: out vec4 color;");
    free(reading->tokens.items);
    reading->tokens = walker.result;
}
