/* How large a shader may grow. Drivers have no such limits: they overflow their stack, or take
 * gigabytes. docs/limits.md states these figures, and what published shaders need. */
#ifndef GLSL_LIMITS_H
#define GLSL_LIMITS_H

enum {
    MAX_INCLUDES = 10000,    /* #include lines that are followed. */
    MAX_WORK = 8000000,      /* Tokens that are read or copied while macros expand. */
    WORK_OF_A_NEW_WORD = 16, /* So the table of words stays small and quick. */
    MAX_TOKENS = 1000000,    /* After preprocessing. */
    MAX_DEPTH = 8192,        /* Of an expression's tree. */
    MAX_BRACKETS = 2000,     /* Inside each other; and as many calls. */
    MAX_INLINED = 1000000,   /* Tokens, with every call replaced by the function's body. */
    MAX_NUMBERS = 131072     /* In all arrays and structs together. */
};

#endif
