/* The expressions that size a pass, such as "max(floor($WIDTH * $quality), 1)". */
#ifndef EFFECTS_SIZE_EXPRESSION_H
#define EFFECTS_SIZE_EXPRESSION_H

#include <fragma/base.h>

#include <stdbool.h>

struct size_names {
    /* Gives the value of $name, or false where there is none. */
    bool (*find)(const void *data, const char *name, double *value);
    const void *data;
};

/* The value may be NaN or infinite. Errors: FRAGMA_ERROR_SHADER, with the cause alone. */
fragma_status size_expression_evaluate(const char *text, struct size_names names, double *value);

#endif
