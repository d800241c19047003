/* Operators, calls and indexing. Each takes its operands from `values`, and leaves its result in
 * `values[0]`, which exists also where there are none. */
#ifndef LANGUAGE_CALLS_H
#define LANGUAGE_CALLS_H

#include "language/values.h"

struct caller {
    fragma_context *context;
    fragma_call_desc rules; /* Only its rules and precision are set. */
    const char *path;       /* Of the text, or NULL. */
    struct heap heap;
    size_t place; /* What a failure points at. A call moves it to the argument that is at fault. */
};

fragma_status call_operator(struct caller *caller, const char *name, struct value *values,
                            int count);
fragma_status call_function(struct caller *caller, const char *name, struct value *values,
                            int count);
fragma_status call_method(struct caller *caller, const char *name, struct value *values, int count);
fragma_status call_attribute(struct caller *caller, const char *name, struct value *values);
fragma_status call_index(struct caller *caller, struct value *values);
fragma_status call_list(struct caller *caller, struct value *values, int count, bool is_tuple);

/* Makes a node of a number or a list. */
fragma_status call_as_node(struct caller *caller, struct value *value);

#endif
