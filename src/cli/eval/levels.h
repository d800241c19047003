/* Between the values of a text and those that a file can hold. Values are never scaled, except that
 * frames of 9 to 15 bits travel through the program stretched to 16. */
#ifndef CLI_EVAL_LEVELS_H
#define CLI_EVAL_LEVELS_H

#include "cli/input.h"

#include <fragma/eval.h>

/* An input of the text. */
struct binding {
    const char *name;
    const struct item *item;
    fragma_array *array;
};

/* A node in the file's own units, for the caller to destroy. */
fragma_status levels_of_input(const struct binding *input, fragma_node **node);

struct destination {
    const char *path;
    fragma_format format;
    fragma_type type;              /* As the user asked, or the default. */
    const struct binding *picture; /* The input that gives the depth, or NULL. */
};

/* Replaces a node by its values in a type: rounded and clipped, if that is an integer type. The
 * default type changes nothing. */
fragma_status levels_convert(fragma_context *context, fragma_type type, fragma_node **node);

/* Replaces a result by what it is saved as, and describes that. `shape` may point into `info`. */
fragma_status levels_for_output(fragma_context *context, const struct destination *destination,
                                fragma_node **node, fragma_node_info *info,
                                fragma_array_desc *shape);

bool levels_is_picture(const fragma_node_info *info);

/* Whether an input has a depth that pictures can take after. */
bool levels_has_depth(const struct binding *input);

#endif
