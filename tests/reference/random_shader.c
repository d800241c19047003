/* Writes a random shader's text and its constructs together. Operands are made in statements of
 * their own, since C does not order the arguments of a call. */
#include "reference/random_shader.h"

#include "base/text.h"
#include "support/testing.h"

#include <stdlib.h>

enum { LOCALS = 3, MOST_FUNCTIONS = 2, LONGEST_CHAIN = 110, MOST_ROUNDS = 150 };

/* What the code at some place can see and do. */
struct scope {
    int locals[LOCALS]; /* The variables that v0, v1 and v2 name. */
    bool declared[LOCALS];
    int counter, array, length;
    int rounds; /* Of all the loops around it. */
    bool in_main, may_break, may_continue;
};

struct writer {
    uint64_t seed;
    struct text text;
    struct random_shader shader;
    struct construct *functions[MOST_FUNCTIONS];
    int function_count;
    int statements, calls, chains; /* How many more there may be. */
    bool discards;
};

#define SAY(...) text_format(&writer->text, __VA_ARGS__)

static int pick(struct writer *writer, int count)
{
    return random_between(&writer->seed, 0, count - 1);
}

static struct construct *make(struct writer *writer, struct construct construct)
{
    construct.older = writer->shader.newest;
    writer->shader.newest = malloc(sizeof construct);
    assert_non_null(writer->shader.newest);
    *writer->shader.newest = construct;
    return writer->shader.newest;
}
#define MAKE(of, ...) make(writer, (struct construct){.kind = CONSTRUCT_##of, __VA_ARGS__})

/* Gives the new end of the list. */
static struct construct **append(struct construct **end, struct construct *list)
{
    for (*end = list; *end;)
        end = &(*end)->next;
    return end;
}

static int new_variables(struct writer *writer, int count)
{
    writer->shader.variable_count += count;
    return writer->shader.variable_count - count;
}

static struct construct *number(struct writer *writer, uint32_t value)
{
    SAY("%uu", value);
    return MAKE(NUMBER, .value = value);
}

static struct construct *named(struct writer *writer, const char *name, int variable)
{
    SAY("%s", name);
    return MAKE(VARIABLE, .variable = variable);
}

/* The first three are the locals. */
static struct construct *writable(struct writer *writer, const struct scope *scope, int which)
{
    static const char *const names[] = {"v0", "v1", "v2", "o", "g"};
    return named(writer, names[which],
                 which < LOCALS ? scope->locals[which] : VARIABLE_OUTPUT + which - LOCALS);
}

static struct construct *expression(struct writer *writer, const struct scope *scope, int depth);

static struct construct *element(struct writer *writer, const struct scope *scope)
{
    SAY("a[");
    struct construct *index = expression(writer, scope, 0);
    SAY(" %% %du]", scope->length);
    return MAKE(VARIABLE, .variable = scope->array, .value = (uint32_t)scope->length, .a = index);
}

static struct construct *operation(struct writer *writer, const struct scope *scope, int which,
                                   int depth)
{
    SAY("%s", random_operators[which].before);
    struct construct *a = expression(writer, scope, depth);
    SAY("%s", random_operators[which].between);
    struct construct *b = expression(writer, scope, pick(writer, depth + 1));
    SAY("%s", random_operators[which].after);
    return MAKE(OPERATOR, .value = (uint32_t)which, .a = a, .b = b);
}

/* It has effects, so it stands only where GLSL fixes the order of evaluation. */
static struct construct *call(struct writer *writer, const struct scope *scope)
{
    const int function = pick(writer, writer->function_count), local = pick(writer, LOCALS);
    writer->calls--;
    SAY("f%d(", function);
    struct construct *argument = expression(writer, scope, 1);
    SAY(", v%d)", local);
    return MAKE(CALL, .a = argument, .variable = scope->locals[local],
                .c = writer->functions[function]);
}

static bool may_call(const struct writer *writer, const struct scope *scope)
{
    return writer->function_count && writer->calls > 0 && scope->rounds <= 8;
}

static struct construct *condition(struct writer *writer, const struct scope *scope, bool effects)
{
    const int kind = pick(writer, 8);
    if (kind < 2) {
        SAY("(");
        struct construct *a = condition(writer, scope, effects);
        SAY(kind ? " && " : " || ");
        struct construct *b = condition(writer, scope, effects);
        SAY(")");
        return kind ? MAKE(AND, .a = a, .b = b) : MAKE(OR, .a = a, .b = b);
    }
    if (kind > 2 || !effects || !may_call(writer, scope))
        return operation(writer, scope, pick(writer, RANDOM_COMPARISONS), pick(writer, 2));
    struct construct *a = call(writer, scope);
    SAY(" < ");
    return MAKE(OPERATOR, .value = RANDOM_BELOW, .a = a,
                .b = number(writer, 1U << pick(writer, 32)));
}

static struct construct *expression(struct writer *writer, const struct scope *scope, int depth)
{
    const int kind = pick(writer, 12);
    if (depth && kind == 0) {
        SAY("(");
        struct construct *a = condition(writer, scope, false);
        SAY(" ? ");
        struct construct *b = expression(writer, scope, depth - 1);
        SAY(" : ");
        struct construct *c = expression(writer, scope, 0);
        SAY(")");
        return MAKE(CHOICE, .a = a, .b = b, .c = c);
    }
    if (depth && kind == 1)
        return element(writer, scope);
    if (depth)
        return operation(writer, scope,
                         RANDOM_COMPARISONS + pick(writer, RANDOM_OPERATORS - RANDOM_COMPARISONS),
                         depth - 1);
    if (kind < 5)
        return writable(writer, scope, kind);
    if (kind < 7 && scope->counter) {
        SAY("i%d", scope->counter);
        return MAKE(VARIABLE, .variable = scope->counter);
    }
    if (kind < 10)
        return kind == 9 ? named(writer, "u", VARIABLE_UNIFORM)
                         : named(writer, "x", VARIABLE_PLACE);
    return number(writer, (uint32_t)random_bits(&writer->seed) >> (kind == 10 ? 0 : 28));
}

/* target = (target * 31u + something); so that no earlier mistake is forgotten. */
static struct construct *mixing(struct writer *writer, const struct scope *scope, int which,
                                int depth)
{
    struct construct *target = writable(writer, scope, which);
    SAY(" = ");
    struct construct *old = writable(writer, scope, which);
    SAY(" * 31u + ");
    struct construct *added = depth < 0 ? element(writer, scope) : expression(writer, scope, depth);
    SAY(";\n");
    return MAKE(ASSIGN, .a = target,
                .b = MAKE(OPERATOR, .value = RANDOM_MIX, .a = old, .b = added));
}

static struct construct *assignment(struct writer *writer, const struct scope *scope)
{
    const bool calls = may_call(writer, scope) && pick(writer, 2);
    if (!calls && pick(writer, 4))
        return mixing(writer, scope, pick(writer, LOCALS + 2), pick(writer, 3));
    struct construct *target =
        calls ? writable(writer, scope, pick(writer, LOCALS + 2)) : element(writer, scope);
    SAY(" = ");
    struct construct *value = calls ? call(writer, scope) : expression(writer, scope, 1);
    SAY(";\n");
    return MAKE(ASSIGN, .a = target, .b = value);
}

/* The new variable hides one that its initializer may still read. */
static struct construct *declaration(struct writer *writer, struct scope *scope, int local)
{
    struct construct *target = MAKE(VARIABLE, .variable = new_variables(writer, 1));
    const int kind = pick(writer, 4);
    SAY("uint v%d%s", local, kind ? " = " : "");
    struct construct *value = !kind                                 ? MAKE(NUMBER, .value = 0)
                              : kind > 1 && may_call(writer, scope) ? call(writer, scope)
                                                                    : expression(writer, scope, 1);
    SAY(";\n");
    scope->locals[local] = target->variable;
    scope->declared[local] = true;
    return MAKE(ASSIGN, .a = target, .b = value);
}

static struct construct *returning(struct writer *writer, const struct scope *scope)
{
    SAY("return ");
    struct construct *value = scope->in_main ? NULL : expression(writer, scope, 1);
    SAY(";\n");
    return MAKE(RETURN, .a = value);
}

static struct construct *jump(struct writer *writer, const struct scope *scope)
{
    const int kind = pick(writer, 6);
    if (kind < 2 && scope->may_continue) {
        SAY("continue;\n");
        return MAKE(CONTINUE, .value = 0);
    }
    if (kind < 4 && scope->may_break) {
        SAY("break;\n");
        return MAKE(BREAK, .value = 0);
    }
    if (kind % 2 || !writer->discards)
        return returning(writer, scope);
    SAY("discard;\n");
    return MAKE(DISCARD, .value = 0);
}

static struct construct *statement(struct writer *writer, struct scope *scope);

static struct construct *block(struct writer *writer, struct scope scope, bool may_jump)
{
    struct construct *first = NULL, **end = &first;
    for (int i = 0; i < LOCALS; i++)
        scope.declared[i] = false;
    SAY("{\n");
    for (int count = 1 + pick(writer, 3); count--;)
        end = append(end, statement(writer, &scope));
    if (may_jump && !pick(writer, 3))
        append(end, jump(writer, &scope));
    SAY("}\n");
    return first;
}

static struct construct *branch(struct writer *writer, const struct scope *scope)
{
    SAY("if (");
    struct construct *made = MAKE(IF, .a = condition(writer, scope, true));
    SAY(") ");
    made->b = pick(writer, 4) ? block(writer, *scope, true) : jump(writer, scope);
    if (pick(writer, 2)) {
        SAY("else ");
        made->c = pick(writer, 3) ? block(writer, *scope, true) : branch(writer, scope);
    }
    return made;
}

/* With more than a few cases, it is a table. */
static struct construct *switching(struct writer *writer, struct scope scope, int cases)
{
    const bool table = cases > 4;
    SAY("switch (");
    struct construct *selector =
        table ? named(writer, "x", VARIABLE_PLACE) : operation(writer, &scope, RANDOM_MIX, 0);
    SAY(" %% ");
    struct construct *modulus = number(writer, (uint32_t)(cases + 1) | 1);
    struct construct *made =
        MAKE(SWITCH, .a = MAKE(OPERATOR, .value = RANDOM_MODULO, .a = selector, .b = modulus));
    struct construct **end = &made->b;
    const int fallback = pick(writer, 2 * cases);
    scope.may_break = true;
    SAY(") {\n");
    for (int i = 0; i < cases; i++) {
        const uint32_t label = (uint32_t)((i + fallback) % cases);
        if (i == fallback)
            SAY("default: ");
        else
            SAY("case %uu: ", label);
        end = append(end, i == fallback ? MAKE(DEFAULT, .value = 0) : MAKE(CASE, .value = label));
        end = append(end, table ? mixing(writer, &scope, LOCALS, 0) : block(writer, scope, false));
        const int ending = pick(writer, table ? 16 : 4);
        if (ending > 1)
            SAY("break;\n");
        if (ending)
            end = append(end, ending > 1 ? MAKE(BREAK, .value = 0) : jump(writer, &scope));
    }
    SAY("}\n");
    return made;
}

static struct construct *loop_bound(struct writer *writer, const struct scope *scope, int rounds)
{
    const int kind = pick(writer, 4);
    if (kind < 2 || rounds < RANDOM_UNIFORM)
        return number(writer, (uint32_t)rounds);
    if (kind == 2)
        return named(writer, "u", VARIABLE_UNIFORM);
    SAY("min(");
    struct construct *a = expression(writer, scope, 0);
    SAY(", ");
    struct construct *b = number(writer, (uint32_t)rounds);
    SAY(")");
    return MAKE(OPERATOR, .value = RANDOM_LEAST, .a = a, .b = b);
}

/* The counter of a `while` or a `do` moves before the body, which therefore does not see it. */
static struct construct *loop(struct writer *writer, const struct scope *outer)
{
    const int style = pick(writer, 6), most = pick(writer, 4) ? 5 : 34;
    const int rounds = 1 + pick(writer, MIN(most, MOST_ROUNDS / outer->rounds));
    struct construct *made = MAKE(LOOP, .variable = new_variables(writer, 1), .value = style == 0);
    const int i = made->variable;
    struct scope scope = *outer;
    scope.may_break = scope.may_continue = true;
    scope.rounds *= rounds;
    scope.counter = style > 2 ? i : scope.counter;
    if (style == 0)
        SAY("{ uint i%d = 0u; do ", i);
    else if (style == 1)
        SAY("{ uint i%d = 0u; while (i%d++ < ", i, i);
    else if (style == 2)
        SAY("{ uint i%d = 0u; for (;;) { if (i%d++ >= ", i, i);
    else
        SAY("{ for (uint i%d = 0u; i%d < ", i, i);
    made->a = style ? loop_bound(writer, outer, rounds) : NULL;
    if (style > 2)
        SAY("; i%d++) ", i);
    else if (style)
        SAY(style == 1 ? ") " : ") break;\n");
    made->b = block(writer, scope, !pick(writer, 4));
    if (style == 0) {
        SAY("while (++i%d < ", i);
        made->a = loop_bound(writer, outer, rounds);
        SAY("); ");
    }
    SAY(style == 2 ? "} }\n" : "}\n");
    return made;
}

/* Which places pass link number `link` of a chain: one, or in a nest all that are further on. */
static struct construct *link_test(struct writer *writer, int link, bool nests)
{
    struct construct *a = number(writer, (uint32_t)link);
    SAY(nests ? " < " : " == ");
    return MAKE(OPERATOR, .value = nests ? RANDOM_BELOW : RANDOM_EQUALS, .a = a,
                .b = named(writer, "x", VARIABLE_PLACE));
}

static struct construct *choice_chain(struct writer *writer, const struct scope *scope, int links)
{
    struct construct *made = MAKE(ASSIGN, .a = writable(writer, scope, LOCALS)), **end = &made->b;
    const int brackets = pick(writer, 2) ? links : 0;
    SAY(" = ");
    for (int i = 0; i < links; i++, end = &(*end)->c) {
        SAY("%s", brackets ? "(" : "");
        *end = MAKE(CHOICE, .a = link_test(writer, i, false));
        SAY(" ? ");
        (*end)->b = may_call(writer, scope) && !pick(writer, 20) ? call(writer, scope)
                                                                 : expression(writer, scope, i % 2);
        SAY(" :\n");
    }
    *end = expression(writer, scope, 0);
    for (int i = 0; i < brackets; i++)
        SAY(")");
    SAY(";\n");
    return made;
}

static struct construct *chain(struct writer *writer, const struct scope *scope)
{
    enum { ELSE_IFS, JUMPS, NEST, CHOICES, TABLE };
    const int kind = pick(writer, TABLE + 1), links = 8 + pick(writer, LONGEST_CHAIN - 7);
    writer->chains--;
    if (kind >= CHOICES)
        return kind == TABLE ? switching(writer, *scope, links)
                             : choice_chain(writer, scope, links);
    struct construct *first = NULL, **end = &first;
    for (int i = 0; i < links; i++) {
        SAY("%sif (", kind == ELSE_IFS && i ? "else " : "");
        struct construct *link = *end = MAKE(IF, .a = link_test(writer, i, kind == NEST));
        SAY(") %s", kind == ELSE_IFS ? "" : "{ ");
        link->b = mixing(writer, scope, LOCALS, 0);
        link->b->next = kind == JUMPS ? jump(writer, scope) : NULL;
        SAY("%s", kind == JUMPS ? "}\n" : "");
        end = kind == ELSE_IFS ? &link->c : (kind == JUMPS ? &link->next : &link->b->next);
    }
    for (int i = 0; kind == NEST && i < links; i++)
        SAY("}");
    return first;
}

static struct construct *statement(struct writer *writer, struct scope *scope)
{
    const int kind = writer->statements-- > 0 ? pick(writer, 12) : 0, local = pick(writer, LOCALS);
    if (kind == 2 && !scope->declared[local])
        return declaration(writer, scope, local);
    if (kind < 4)
        return assignment(writer, scope);
    if (kind < 7)
        return writer->chains > 0 ? chain(writer, scope) : branch(writer, scope);
    if (kind < 9)
        return kind == 7 ? branch(writer, scope) : switching(writer, *scope, 1 + pick(writer, 4));
    return loop(writer, scope);
}

/* With `function` NULL, that of main(). */
static struct construct *body(struct writer *writer, const struct construct *function)
{
    struct scope scope = {.length = 2 + pick(writer, 7), .rounds = function ? 4 : 1};
    scope.in_main = !function;
    scope.array = new_variables(writer, scope.length + LOCALS);
    for (int i = 0; i < LOCALS; i++) {
        scope.locals[i] =
            function && i < 2 ? function->variable + i : scope.array + scope.length + i;
        scope.declared[i] = true;
    }
    SAY("{\nuint a[%d], %sv2;\n", scope.length, function ? "" : "v0, v1, ");
    struct construct *first =
        MAKE(CLEAR, .variable = scope.array, .value = (uint32_t)(scope.length + LOCALS));
    struct construct **end = &first->next;
    writer->statements = function ? 3 : 6;
    writer->calls = function ? 1 : 2;
    while (writer->statements > 0)
        end = append(end, statement(writer, &scope));
    end = append(end, mixing(writer, &scope, LOCALS, -1));
    if (function)
        append(end, returning(writer, &scope));
    for (int i = 0; !function && i < LOCALS + 2; i++) {
        SAY("o = o * 31u + ");
        struct construct *output = MAKE(VARIABLE, .variable = VARIABLE_OUTPUT);
        struct construct *sum =
            MAKE(OPERATOR, .value = RANDOM_MIX, .a = output, .b = writable(writer, &scope, i));
        end = append(end, MAKE(ASSIGN, .a = output, .b = sum));
        SAY(";\n");
    }
    SAY("}\n");
    return first;
}

struct random_shader random_shader_create(uint64_t seed)
{
    struct writer *writer = &(struct writer){.seed = seed};
    writer->shader.variable_count = FIRST_FREE_VARIABLE;
    writer->chains = !pick(writer, 8);
    writer->discards = !pick(writer, 4);
    SAY("#define x uint(fg_pos().y * %d + fg_pos().x)\n", RANDOM_WIDTH);
    SAY("uniform uint u = %du;\nout uint o;\nuint g;\n", RANDOM_UNIFORM);
    for (int count = pick(writer, MOST_FUNCTIONS + 1); writer->function_count < count;) {
        struct construct *function = MAKE(FUNCTION, .variable = new_variables(writer, 2));
        SAY("uint f%d(uint v0, inout uint v1)\n", writer->function_count);
        function->a = body(writer, function);
        writer->functions[writer->function_count++] = function;
    }
    SAY("void main()\n");
    writer->shader.main = body(writer, NULL);
    writer->shader.text = text_take(&writer->text);
    assert_non_null(writer->shader.text);
    return writer->shader;
}

void random_shader_destroy(struct random_shader *shader)
{
    while (shader->newest) {
        struct construct *older = shader->newest->older;
        free(shader->newest);
        shader->newest = older;
    }
    free(shader->text);
}
