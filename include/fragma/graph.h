/* Lazy computations on N-D arrays, with NumPy's functions. A node stands for a value that has yet
 * to be computed. Computing it fuses its element-wise work, views and reductions into few passes.
 *
 *     fragma_node *a, *mean, *centred;
 *     fragma_node_from_array(array, &a);
 *     fragma_node_call(context, "mean", FRAGMA_CALL(FRAGMA_NODE(a), FRAGMA_INTEGER(0)), &mean);
 *     fragma_node_call(context, "subtract", FRAGMA_CALL(FRAGMA_NODE(a), FRAGMA_NODE(mean)),
 *                      &centred);
 *     fragma_compute(context, &centred, 1, NULL, &result);
 *
 * Values are in their own units: the u8 255 is 255. Nodes never change, and are counted references
 * that keep their operands and arrays alive. They may be destroyed in any order, also after their
 * context. Nodes that share an operand or a context serve one thread at a time.
 *
 * See <fragma/base.h> for errors.
 */
#ifndef FRAGMA_GRAPH_H
#define FRAGMA_GRAPH_H

#include <fragma/array.h>

FRAGMA_BEGIN_DECLARATIONS

typedef struct fragma_node fragma_node;

typedef enum fragma_argument_kind {
    FRAGMA_ARGUMENT_NONE = 0, /* Python's None. */
    FRAGMA_ARGUMENT_NODE = 1,
    /* Numbers take the type of the arrays that they meet, as Python's do in NumPy 2. */
    FRAGMA_ARGUMENT_BOOL = 2, /* In `integer`. */
    FRAGMA_ARGUMENT_INTEGER = 3,
    FRAGMA_ARGUMENT_UNSIGNED = 4, /* For integers from 2^63 on. */
    FRAGMA_ARGUMENT_REAL = 5,
    FRAGMA_ARGUMENT_STRING = 6,
    FRAGMA_ARGUMENT_TYPE = 7,
    FRAGMA_ARGUMENT_LIST = 8,  /* `count` items. Nested lists of numbers serve as arrays too. */
    FRAGMA_ARGUMENT_SLICE = 9, /* Three items, each an integer or none: start, stop and step. */
    FRAGMA_ARGUMENT_ELLIPSIS = 10,
    FRAGMA_ARGUMENT_KERNEL = 11
} fragma_argument_kind;

typedef struct fragma_argument {
    const char *name; /* Of a keyword argument. NULL for one that is given by position. */
    fragma_argument_kind kind;
    int32_t count;
    union {
        fragma_node *node;
        int64_t integer;
        uint64_t unsigned_integer;
        double real;
        const char *string;
        fragma_type type;
        const struct fragma_argument *items;
        fragma_kernel *kernel;
    } as;
} fragma_argument;

/* How a call chooses the type of its result. Nodes made under different rules can be mixed. */
typedef enum fragma_rules {
    /* Integer arithmetic gives i64 and never wraps: a result that does not fit, and division by
     * zero, are errors. Floating-point work is in f32, unless the operands come from f64 data or
     * from integers wider than 16 bits. */
    FRAGMA_RULES_EVAL = 0,
    /* The types of the Python array API standard, and NumPy's where that is silent. Integers wrap,
     * and give 0 when divided by zero. */
    FRAGMA_RULES_ARRAY_API = 1
} fragma_rules;

typedef struct fragma_call_desc {
    size_t size;
    const fragma_argument *arguments;
    int32_t count;
    fragma_rules rules;
    /* FRAGMA_F32 or FRAGMA_F64. Under FRAGMA_RULES_EVAL it is the type of all floating-point work,
     * and under FRAGMA_RULES_ARRAY_API the default floating-point type, which is otherwise f64. */
    fragma_type precision;
    int32_t reserved;
    /* If not NULL, receives the index of the argument that made the call fail, or else -1. */
    int32_t *culprit;
} fragma_call_desc;

typedef struct fragma_node_info {
    size_t size;
    fragma_type type;
    fragma_alpha alpha; /* Of a picture. */
    int32_t rank;
    /* Whether it was made from numbers alone. It then counts as a number in later calls. */
    int32_t is_number;
    int64_t shape[FRAGMA_MAX_RANK];
} fragma_node_info;

typedef struct fragma_function_info {
    size_t size;
    const char *name;
    const char *aliases;    /* Its other names, separated by spaces, or "". */
    const char *parameters; /* As Python writes them, such as "a, axis=None, keepdims=False". */
    const char *family;     /* A heading, such as "Reductions". */
    const char *summary;
} fragma_function_info;

typedef struct fragma_compute_desc {
    size_t size;
    fragma_job *job;
    fragma_array *const *into; /* One for each node. Any of them may be NULL. */
} fragma_compute_desc;

/* One step of a computation. It is valid during the callback. */
typedef struct fragma_step_info {
    size_t size;
    const char *description;     /* Such as "sum(multiply) over (4096, 4096)". */
    fragma_array *const *arrays; /* Those of the caller's arrays that it reads, each once. */
    int32_t array_count;
    int32_t passes; /* 1, except for an operation that has several. */
} fragma_step_info;

typedef void (*fragma_step_callback)(void *user, const fragma_step_info *step);

/* A node for the caller to destroy, which reads the array as it is each time that the node is
 * computed. Errors: only the common ones. One thread at a time. */
fragma_status fragma_node_from_array(fragma_array *array, fragma_node **node);

/* Calls a function by NumPy's name or the array API's, and gives a node for the caller to destroy.
 * Operators are functions too, such as "add" and "less", and "getitem" takes an array and then its
 * indices. Arguments bind as in Python. Checks and broadcasts. It computes nothing, except where
 * the shape depends on the data, as for a mask: what decides the shape is computed now, once. So
 * are a filter's weights and a transform's matrix. Errors: the common ones, FRAGMA_ERROR_OVERFLOW
 * for a number that does not fit, and those of an operation that the function stands for. One
 * thread at a time. */
fragma_status fragma_node_call(fragma_context *context, const char *function,
                               const fragma_call_desc *desc, fragma_node **node);

/* Adds a reference for the caller to destroy, and returns `node`. One thread at a time. */
fragma_node *fragma_node_retain(fragma_node *node);

/* Drops a reference. Accepts NULL. One thread at a time. */
void fragma_node_destroy(fragma_node *node);

/* Fails only on a bad argument. Any thread. */
fragma_status fragma_node_get_info(const fragma_node *node, fragma_node_info *info);

/* Computes up to 32 nodes together, sharing their common work, into as many arrays that the context
 * owns. `results` may be NULL if every node has an array in `into`. Errors: device errors;
 * FRAGMA_ERROR_OVERFLOW for an integer that does not fit or is divided by zero; and
 * FRAGMA_ERROR_UNSUPPORTED for f64 work on a device without doubles. One thread at a time. */
fragma_status fragma_compute(fragma_context *context, fragma_node *const *nodes, int32_t count,
                             const fragma_compute_desc *desc, fragma_array **results);

/* Reports the steps that fragma_compute() would take, in order, and runs none. Errors and threads
 * as for fragma_compute(). */
fragma_status fragma_explain(fragma_context *context, fragma_node *const *nodes, int32_t count,
                             fragma_step_callback callback, void *user);

/* The functions that fragma_node_call() knows, family by family. Their texts are static. Fails only
 * on a bad argument. Any thread. */
int32_t fragma_function_count(void);
fragma_status fragma_function_get_info(int32_t index, fragma_function_info *info);

FRAGMA_END_DECLARATIONS

/* Shorthand for C. FRAGMA_INTEGER(0, .name = "axis") is a keyword argument. */
#ifndef __cplusplus
/* clang-format off */
#define FRAGMA_NONE {.kind = FRAGMA_ARGUMENT_NONE}
#define FRAGMA_NODE(...) {.kind = FRAGMA_ARGUMENT_NODE, .as.node = __VA_ARGS__}
#define FRAGMA_TRUTH(...) {.kind = FRAGMA_ARGUMENT_BOOL, .as.integer = __VA_ARGS__}
#define FRAGMA_INTEGER(...) {.kind = FRAGMA_ARGUMENT_INTEGER, .as.integer = __VA_ARGS__}
#define FRAGMA_REAL(...) {.kind = FRAGMA_ARGUMENT_REAL, .as.real = __VA_ARGS__}
#define FRAGMA_STRING(...) {.kind = FRAGMA_ARGUMENT_STRING, .as.string = __VA_ARGS__}
#define FRAGMA_TYPE(...) {.kind = FRAGMA_ARGUMENT_TYPE, .as.type = __VA_ARGS__}
#define FRAGMA_SLICE(...) \
    {.kind = FRAGMA_ARGUMENT_SLICE, .count = 3, .as.items = (fragma_argument[3]){__VA_ARGS__}}
#define FRAGMA_LIST(...) \
    {.kind = FRAGMA_ARGUMENT_LIST, .count = FRAGMA_COUNT(__VA_ARGS__), \
     .as.items = (fragma_argument[]){__VA_ARGS__}}
#define FRAGMA_CALL(...) \
    FRAGMA_DESC(call, .arguments = (fragma_argument[]){__VA_ARGS__}, \
                .count = FRAGMA_COUNT(__VA_ARGS__))
#define FRAGMA_COUNT(...) \
    (int32_t)(sizeof((fragma_argument[]){__VA_ARGS__}) / sizeof(fragma_argument))
/* clang-format on */
#endif

#endif
