#include "support/graphs.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_KEPT = 4096 };

static struct {
    fragma_context *context, *own;
    fragma_rules rules;
    fragma_type precision;
    fragma_node *nodes[MOST_KEPT];
    void *memory[MOST_KEPT];
    size_t node_count, memory_count;
} graphs;

int graphs_set_up(void **state)
{
    graphs.context = *state;
    graphs_set_rules(FRAGMA_RULES_EVAL, FRAGMA_TYPE_DEFAULT);
    return 0;
}

/* The nodes outlive a context of the test's own. */
int graphs_tear_down(void **state)
{
    (void)state;
    if (graphs.own)
        close_context(graphs.own);
    graphs.own = NULL;
    while (graphs.node_count)
        fragma_node_destroy(graphs.nodes[--graphs.node_count]);
    while (graphs.memory_count)
        free(graphs.memory[--graphs.memory_count]);
    return 0;
}

fragma_context *graphs_use(const fragma_context_desc *desc)
{
    if (graphs.own)
        close_context(graphs.own);
    return graphs.context = graphs.own = open_own_context(desc);
}

fragma_context *graphs_context(void)
{
    return graphs.context;
}

void graphs_set_rules(fragma_rules rules, fragma_type precision)
{
    graphs.rules = rules;
    graphs.precision = precision;
}

bool graphs_have_doubles(void)
{
    fragma_device_info info = {.size = sizeof info};
    assert_ok(fragma_context_get_info(graphs.context, &info));
    return info.api == FRAGMA_API_GL && info.gl_version[0] >= '4';
}

static fragma_node *keep(fragma_node *node)
{
    assert_true(graphs.node_count < MOST_KEPT);
    return graphs.nodes[graphs.node_count++] = node;
}

void *graphs_allocate(size_t size)
{
    void *memory = calloc(size + 1, 1);
    assert_true(memory && graphs.memory_count < MOST_KEPT);
    return graphs.memory[graphs.memory_count++] = memory;
}

fragma_status graphs_try(const char *name, const fragma_call_desc *desc, fragma_node **node)
{
    fragma_call_desc ruled = *desc;
    ruled.rules = graphs.rules;
    ruled.precision = graphs.precision;
    fragma_node *made;
    const fragma_status status = fragma_node_call(graphs.context, name, &ruled, &made);
    keep(made);
    if (node)
        *node = made;
    return status;
}

fragma_node *graphs_call(const char *name, const fragma_call_desc *desc)
{
    fragma_node *node;
    assert_ok(graphs_try(name, desc, &node));
    return node;
}

fragma_node *node_of_array(fragma_array *array)
{
    fragma_node *node;
    assert_ok(fragma_node_from_array(array, &node));
    return keep(node);
}

fragma_node *node_of_bytes(fragma_type type, struct dims dims, const void *bytes)
{
    fragma_array *array;
    assert_ok(fragma_array_create(
        graphs.context,
        FRAGMA_DESC(array, .type = type, .data = bytes, .shape = dims.sides, .rank = dims.rank),
        &array));
    fragma_node *node = node_of_array(array);
    fragma_array_destroy(array);
    return node;
}

static fragma_type stored_type(fragma_type type)
{
    return type == FRAGMA_BOOL ? FRAGMA_U8 : type;
}

struct sample random_sample(uint64_t *seed, fragma_type type, struct dims dims, double low,
                            double high)
{
    const size_t count = (size_t)dims_count(&dims);
    void *bytes = graphs_allocate(count * fragma_type_size(type));
    double *values = graphs_allocate(count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        value_set(bytes, stored_type(type), i, low + (high - low) * random_unit(seed));
        values[i] = value_get(bytes, stored_type(type), i);
    }
    return (struct sample){node_of_bytes(type, dims, bytes), dims, values};
}

fragma_node_info info_of(const fragma_node *node)
{
    fragma_node_info info = {.size = sizeof info};
    assert_ok(fragma_node_get_info(node, &info));
    return info;
}

static void *take_bytes(fragma_array *array, fragma_array_info *info)
{
    *info = (fragma_array_info){.size = sizeof *info};
    assert_ok(fragma_array_get_info(array, info));
    void *bytes = graphs_allocate(info->bytes);
    assert_ok(fragma_array_read(array, NULL, bytes));
    fragma_array_destroy(array);
    return bytes;
}

void compute_values(fragma_node *const *nodes, int count, double **values)
{
    fragma_array *results[32];
    assert_ok(fragma_compute(graphs.context, nodes, count, NULL, results));
    for (int i = 0; i < count; i++) {
        fragma_array_info info;
        const void *bytes = take_bytes(results[i], &info);
        const size_t length = info.bytes / fragma_type_size(info.type);
        assert_int_equal(info.type, info_of(nodes[i]).type);
        assert_memory_equal(info.shape, info_of(nodes[i]).shape, sizeof info.shape);
        values[i] = graphs_allocate(length * sizeof(double));
        for (size_t j = 0; j < length; j++)
            values[i][j] = value_get(bytes, stored_type(info.type), j);
    }
}

double *values_of(fragma_node *node)
{
    double *values;
    compute_values(&node, 1, &values);
    return values;
}

void *bytes_of(fragma_node *node)
{
    fragma_array *result;
    fragma_array_info info;
    assert_ok(fragma_compute(graphs.context, &node, 1, NULL, &result));
    return take_bytes(result, &info);
}

fragma_status try_to_compute(fragma_node *node)
{
    fragma_array *result;
    const fragma_status status = fragma_compute(graphs.context, &node, 1, NULL, &result);
    assert_true(!status == !!result);
    if (result)
        fragma_array_destroy(result);
    return status;
}

void assert_values(const double *got, const double *wanted, int64_t count, double tolerance)
{
    for (int64_t i = 0; i < count; i++)
        assert_near(got[i], wanted[i], isfinite(wanted[i]) ? tolerance * fabs(wanted[i]) : 0);
}

void assert_sample(struct sample sample, double tolerance)
{
    const fragma_node_info info = info_of(sample.node);
    assert_int_equal(info.rank, sample.dims.rank);
    for (int i = 0; i < info.rank; i++)
        assert_int_equal(info.shape[i], sample.dims.sides[i]);
    assert_values(values_of(sample.node), sample.values, dims_count(&sample.dims), tolerance);
}
