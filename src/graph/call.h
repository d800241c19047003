/* A function of the table, and the arguments of one call of it.
 *
 * Arguments are bound to the function's parameters before it is built, and read by the parameter's
 * position. A reader that meets the wrong thing fails the builder, names the parameter and gives a
 * harmless value. */
#ifndef GRAPH_CALL_H
#define GRAPH_CALL_H

#include "graph/builder.h"

enum { MAX_PARAMETERS = 16 };

struct call;

struct function {
    const char *name;
    const char *aliases;
    /* As Python writes them. A default is None, True, False, a number or a 'string'. *name takes
     * the other positional arguments, and **name the other keyword arguments, each as a list. */
    const char *parameters;
    const char *summary;
    fragma_node *(*build)(struct call *call);
    /* For functions that share `build`. */
    const void *data;
    int variant;
};

struct family {
    const char *title;
    const struct function *functions;
    size_t count;
};

struct parameter {
    const char *name; /* Not terminated. */
    int name_length;
    int given; /* The caller's argument, or -1 for a default. */
    fragma_argument value;
    char text[24]; /* Of a default that is a string. */
};

struct call {
    struct builder *builder;
    const struct function *function;
    struct parameter parameters[MAX_PARAMETERS];
    int parameter_count;
    int culprit;
};

/* Binds the arguments and builds the function. `culprit` is as in fragma_call_desc. */
fragma_node *call_build(struct builder *builder, const struct function *function,
                        const fragma_argument *arguments, int count, int32_t *culprit);

/* Fails with FRAGMA_ERROR_ARGUMENT, and blames the argument that a parameter was given. */
fragma_node *call_fail(struct call *call, int parameter, const char *format, ...)
    FRAGMA_PRINTF(3, 4);

#endif
