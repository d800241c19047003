/* How large a shader may grow. Drivers have no such limits: they overflow their stack, or take
 * gigabytes. docs/limits.md states these figures, and what published shaders need. */
#ifndef GLSL_LIMITS_H
#define GLSL_LIMITS_H

enum {
    MAX_FILE_MIB = 64,
    MAX_INCLUDES = 10000,       /* #include lines that are followed. */
    MAX_WORK = 8000000,         /* Tokens that are read or copied while macros expand. */
    MAX_TOKENS = 1000000,       /* After preprocessing. */
    MAX_DEPTH = 4096,           /* Of an expression's tree, and of brackets. */
    MAX_INLINED = 2000000,      /* Tokens, with every call replaced by the function's body. */
    MAX_VARIABLE_SIZE = 1 << 16 /* Numbers in one array or struct. */
};

#endif
