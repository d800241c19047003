/* Computations written as text, in Python's expression syntax with NumPy's functions. docs/eval.md
 * describes the language.
 *
 *     fragma_evaluate(context, "(a - mean(a)) / std(a)",
 *                     FRAGMA_DESC(eval, .inputs = (fragma_input[]){{"a", volume}, {0}}), &scores);
 *
 * The message of a fault in the text has three lines: the cause, the text, and a caret under the
 * place. The function shader() reads the files that the text names. See <fragma/base.h> for errors,
 * ownership and threads, and <fragma/job.h> for `job` and `into`. */
#ifndef FRAGMA_EVAL_H
#define FRAGMA_EVAL_H

#include <fragma/graph.h>
#include <fragma/kernel.h>

FRAGMA_BEGIN_DECLARATIONS

/* A parsed text. It is a counted reference, and belongs to no context. */
typedef struct fragma_expression fragma_expression;

/* Give `path`, `text` or both. */
typedef struct fragma_expression_desc {
    size_t size;
    /* The file to read; with `text`, the name for errors. shader() looks beside it. */
    const char *path;
    const char *text; /* UTF-8. */
} fragma_expression_desc;

typedef struct fragma_eval_desc {
    size_t size;
    fragma_job *job;
    fragma_array *into;
    const fragma_input *inputs;       /* Arrays by name. Ends with an entry of zeros. */
    const fragma_argument *arguments; /* `count` other values by name: numbers, nodes, kernels. */
    int32_t count;
    fragma_rules rules; /* As in fragma_call_desc. */
    /* As there, but under FRAGMA_RULES_EVAL the default is F64 if the text reads an input of f64 or
     * of integers wider than 16 bits. */
    fragma_type precision;
    int32_t reserved;
} fragma_eval_desc;

/* Parses a text, for the caller to destroy. Errors: FRAGMA_ERROR_ARGUMENT for its syntax, length or
 * nesting, and FRAGMA_ERROR_FILE. Any thread. */
fragma_status fragma_expression_create(const fragma_expression_desc *desc,
                                       fragma_expression **expression);

/* Adds a reference for the caller to destroy, and returns `expression`. One thread at a time. */
fragma_expression *fragma_expression_retain(fragma_expression *expression);

/* Drops a reference. Accepts NULL. One thread at a time. */
void fragma_expression_destroy(fragma_expression *expression);

/* Nonzero if the text reads the name before any assignment to it, and if it assigns to the name.
 * Both give 0 for NULL. Any thread. */
int fragma_expression_reads(const fragma_expression *expression, const char *name);
int fragma_expression_assigns(const fragma_expression *expression, const char *name);

/* Gives `count` nodes for the caller to destroy: the last values of `names`, in which NULL stands
 * for the last statement's value. `names` itself may be NULL. Computes nothing, and ignores `job`
 * and `into`. Errors: those of fragma_node_call(). One thread at a time per context. */
fragma_status fragma_expression_build(fragma_context *context, const fragma_expression *expression,
                                      const fragma_eval_desc *desc, const char *const *names,
                                      int32_t count, fragma_node **nodes);

/* Parses, builds and computes. `result` receives the last statement's value as an array that the
 * context owns. Errors: those of the calls above and of fragma_compute(). One thread at a time. */
fragma_status fragma_evaluate(fragma_context *context, const char *text,
                              const fragma_eval_desc *desc, fragma_array **result);

FRAGMA_END_DECLARATIONS

#endif
