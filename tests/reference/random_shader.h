/* Seeded random shaders, and what each must give.
 *
 * A shader has one output, `uint o`, and one uniform, `uint u`. It uses branches, loops, switches,
 * calls, arrays and integer arithmetic, and nothing that GLSL leaves undefined apart from variables
 * without an initializer, which fragma starts at zero. Some hold a chain or a nest of up to 110
 * branches. */
#ifndef REFERENCE_RANDOM_SHADER_H
#define REFERENCE_RANDOM_SHADER_H

#include <stdbool.h>
#include <stdint.h>

enum { RANDOM_WIDTH = 16, RANDOM_HEIGHT = 8, RANDOM_UNIFORM = 3 };

/* Variables are numbered, and so is each element of an array. These come first. */
enum { VARIABLE_PLACE, VARIABLE_UNIFORM, VARIABLE_OUTPUT, VARIABLE_GLOBAL, FIRST_FREE_VARIABLE };

/* The letters are a construct's operands. Lists are linked by `next`. */
enum construct_kind {
    CONSTRUCT_NUMBER,   /* value */
    CONSTRUCT_VARIABLE, /* Number `variable`; with a, the element a % value from there on. */
    CONSTRUCT_OPERATOR, /* random_operators[value] on a and b */
    CONSTRUCT_AND,      /* a && b */
    CONSTRUCT_OR,       /* a || b */
    CONSTRUCT_CHOICE,   /* a ? b : c */
    CONSTRUCT_CALL,     /* Function c, with a for its `in` and `variable` for its `inout`. */
    CONSTRUCT_FUNCTION, /* The body a. Its parameters are `variable` and the next. */
    CONSTRUCT_ASSIGN,   /* a = b */
    CONSTRUCT_CLEAR,    /* Declares `value` variables from `variable` on. */
    CONSTRUCT_IF,       /* if (a) b else c */
    CONSTRUCT_SWITCH,   /* switch (a) b */
    CONSTRUCT_CASE,     /* case value: */
    CONSTRUCT_DEFAULT,
    CONSTRUCT_LOOP, /* Runs b while `variable`, counted from 0, is below a. With value, once more.
                     */
    CONSTRUCT_BREAK,
    CONSTRUCT_CONTINUE,
    CONSTRUCT_RETURN, /* a, which main() lacks */
    CONSTRUCT_DISCARD
};

struct construct {
    enum construct_kind kind;
    uint32_t value;
    int variable;
    struct construct *a, *b, *c, *next;
    struct construct *older; /* Links all of a shader's constructs. */
};

/* The text that goes before, between and after two uint operands, and the same in C. */
struct random_operator {
    const char *before, *between, *after;
    uint32_t (*apply)(uint32_t, uint32_t);
};

/* The comparisons come first. Some operators are also used by name. */
enum { RANDOM_COMPARISONS = 5, RANDOM_OPERATORS = 22 };
enum { RANDOM_EQUALS, RANDOM_BELOW, RANDOM_MIX = 5, RANDOM_MODULO = 16, RANDOM_LEAST = 18 };
extern const struct random_operator random_operators[RANDOM_OPERATORS];

struct random_shader {
    char *text;
    struct construct *main, *newest;
    int variable_count;
};

struct random_shader random_shader_create(uint64_t seed);
void random_shader_destroy(struct random_shader *shader);

/* The output at element `place`, counted in row order. */
uint32_t random_shader_value(const struct random_shader *shader, uint32_t place);

#endif
