/* Building and computing graphs in tests. Nodes and memory last until the test's teardown. */
#ifndef SUPPORT_GRAPHS_H
#define SUPPORT_GRAPHS_H

#include "support/testing.h"

#include "base/dims.h"

#define DIMS(...) ((struct dims){sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), {__VA_ARGS__}})
#define N FRAGMA_NODE
#define I FRAGMA_INTEGER
#define R FRAGMA_REAL

/* A test whose context is the group's, until it calls graphs_use(). */
#define GRAPH_TEST(test) cmocka_unit_test_setup_teardown(test, graphs_set_up, graphs_tear_down)
int graphs_set_up(void **state);
int graphs_tear_down(void **state);

/* Goes on in a context of its own, or under other rules. */
fragma_context *graphs_use(const fragma_context_desc *desc);
fragma_context *graphs_context(void);
void graphs_set_rules(fragma_rules rules, fragma_type precision);
bool graphs_have_doubles(void);

#define CALL(name, ...) graphs_call(name, FRAGMA_CALL(__VA_ARGS__))
#define TRY_CALL(name, ...) graphs_try(name, FRAGMA_CALL(__VA_ARGS__), NULL)
fragma_node *graphs_call(const char *name, const fragma_call_desc *desc);
fragma_status graphs_try(const char *name, const fragma_call_desc *desc, fragma_node **node);

void *graphs_allocate(size_t size);

/* A node, and the values that it should have. */
struct sample {
    fragma_node *node;
    struct dims dims;
    double *values;
};

fragma_node *node_of_array(fragma_array *array);
fragma_node *node_of_bytes(fragma_type type, struct dims dims, const void *bytes);
#define NODE_OF(c_type, type, ...)                                                                 \
    node_of_bytes(type, DIMS(sizeof((c_type[]){__VA_ARGS__}) / sizeof(c_type)),                    \
                  (c_type[]){__VA_ARGS__})

/* Random values from `low` to `high`, as the type holds them. */
struct sample random_sample(uint64_t *seed, fragma_type type, struct dims dims, double low,
                            double high);

fragma_node_info info_of(const fragma_node *node);

/* Computes nodes together, giving each one's values. */
void compute_values(fragma_node *const *nodes, int count, double **values);
double *values_of(fragma_node *node);
void *bytes_of(fragma_node *node);
fragma_status try_to_compute(fragma_node *node);

/* Each value is within `tolerance` of itself. */
void assert_values(const double *got, const double *wanted, int64_t count, double tolerance);
void assert_sample(struct sample sample, double tolerance);

#define assert_bytes(node, c_type, ...)                                                            \
    do {                                                                                           \
        const c_type wanted_bytes[] = {__VA_ARGS__};                                               \
        assert_memory_equal(bytes_of(node), wanted_bytes, sizeof wanted_bytes);                    \
    } while (0)

#endif
