/* How graphs become passes: fusion, cuts, compiling, streams, textures and jobs. */
#include "support/graphs.h"

#include "support/host.h"

#include <math.h>
#include <string.h>

struct plan {
    int passes, reads;
};

static void add_step(void *user, const fragma_step_info *step)
{
    struct plan *plan = user;
    plan->passes += step->passes;
    plan->reads += step->array_count;
    assert_true(strlen(step->description) > 0);
}

static struct plan plan_of(fragma_node *node)
{
    struct plan plan = {0};
    assert_ok(fragma_explain(graphs_context(), &node, 1, add_step, &plan));
    return plan;
}

static fragma_node *weighted_sum(fragma_node *a, double p, fragma_node *b, double q)
{
    return CALL("add", N(CALL("multiply", R(p), N(a))), N(CALL("multiply", R(q), N(b))));
}

static fragma_node *z_score(fragma_node *a)
{
    return CALL("divide", N(CALL("subtract", N(a), N(CALL("mean", N(a))))), N(CALL("std", N(a))));
}

static void work_is_fused(void **state)
{
    (void)state;
    fragma_node *a = node_of_bytes(FRAGMA_F32, DIMS(50, 60, 70), NULL);
    fragma_node *b = node_of_bytes(FRAGMA_U16, DIMS(70, 60), NULL);
    const struct plan plan = plan_of(weighted_sum(a, 2, CALL("transpose", N(b)), 3));
    assert_true(plan.passes == 1 && plan.reads == 2);
    assert_int_equal(plan_of(z_score(a)).reads, 2);
    assert_int_equal(plan_of(CALL("sum", N(CALL("square", N(CALL("sin", N(a))))))).passes,
                     plan_of(CALL("sum", N(a))).passes);
}

static uint64_t programs_compiled(void)
{
    fragma_counters counters = {.size = sizeof counters};
    assert_ok(fragma_context_get_counters(graphs_context(), &counters));
    return counters.programs_compiled;
}

static void new_sizes_and_constants_compile_nothing(void **state)
{
    (void)state;
    uint64_t seed = 1, compiled = 0;
    const struct dims sizes[] = {DIMS(40, 100), DIMS(333, 77), DIMS(128, 256), DIMS(90, 1001)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const struct sample a = random_sample(&seed, FRAGMA_F32, sizes[i], 1, 2);
        struct sample b = random_sample(&seed, FRAGMA_F32, sizes[i], 1, 2);
        double sum = 0;
        b.node = weighted_sum(a.node, 2, b.node, (double)i);
        for (int64_t j = 0; j < dims_count(&b.dims); j++)
            sum += b.values[j] = 2 * a.values[j] + (double)i * b.values[j];
        assert_sample(b, 0x1p-23);
        assert_values(values_of(CALL("sum", N(b.node))), &sum, 1, 0x1p-22);
        compiled = i ? compiled : programs_compiled();
    }
    assert_int_equal(programs_compiled(), compiled);
}

static fragma_node *long_chain(fragma_node *x, int length)
{
    fragma_node_retain(x);
    for (int i = 0; i < length; i++) {
        fragma_node *next;
        assert_ok(fragma_node_call(graphs_context(), "add", FRAGMA_CALL(N(x), I(i % 3)), &next));
        fragma_node_destroy(x);
        x = next;
    }
    return x;
}

static void large_graphs_are_cut(void **state)
{
    (void)state;
    fragma_node *x = NODE_OF(float, FRAGMA_F32, 1, 2), *chain = long_chain(x, 600);
    assert_true(plan_of(chain).passes > 1);
    assert_bytes(chain, float, 601, 602);
    fragma_node_destroy(chain);
    fragma_node_destroy(long_chain(x, 100000));

    for (int i = 0; i < 40; i++)
        x = CALL("add", N(x), N(NODE_OF(float, FRAGMA_F32, (float)i, 1)));
    assert_bytes(x, float, 781, 42);
}

static uint8_t byte_at(uint64_t offset)
{
    return (uint8_t)(offset % 251 + (offset >> 31));
}

static fragma_status read_stream(void *user, uint64_t offset, size_t size, void *to)
{
    *(uint64_t *)user += size;
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)to)[i] = byte_at(offset + i);
    return FRAGMA_OK;
}

static fragma_node *stream_of(struct dims dims, uint64_t *bytes_read)
{
    fragma_array *array;
    assert_ok(fragma_array_create(graphs_context(),
                                  FRAGMA_DESC(array, .type = FRAGMA_U8, .shape = dims.sides,
                                              .rank = dims.rank, .storage = FRAGMA_STORAGE_STREAM,
                                              .read = read_stream, .user = bytes_read),
                                  &array));
    fragma_node *node = node_of_array(array);
    fragma_array_destroy(array);
    return node;
}

static void indices_reach_past_32_bits(void **state)
{
    (void)state;
    const int64_t count = INT64_C(3001) * 3003 * 1005, first = count - 3000;
    uint64_t bytes_read = 0;
    fragma_node *line = CALL("ravel", N(stream_of(DIMS(3001, 3003, 1005), &bytes_read)));
    const uint8_t *tail = bytes_of(CALL("getitem", N(line), FRAGMA_SLICE(I(first))));
    for (int i = 0; i < 3000; i++)
        assert_int_equal(tail[i], byte_at((uint64_t)(first + i)));
    assert_true(bytes_read < 1 << 16);

    fragma_node *grid = CALL("reshape", N(CALL("arange", I(count))), FRAGMA_LIST(I(3003), I(-1)));
    grid = CALL("ravel", N(CALL("transpose", N(grid))));
    assert_bytes(CALL("getitem", N(grid), FRAGMA_SLICE(I(-2))), int64_t, count - 1 - count / 3003,
                 count - 1);
}

static void a_stream_is_read_once_for_each_step(void **state)
{
    (void)state;
    enum { PLANES = 40, PLANE = 64 * 512 };
    graphs_use(FRAGMA_DESC(context, .max_memory = 1 << 20));
    uint64_t bytes_read = 0;
    fragma_node *x = stream_of(DIMS(PLANES, 64, 512), &bytes_read);
    const int64_t *sums = bytes_of(CALL("sum", N(x), I(0)));
    for (uint64_t i = 0; i < PLANE; i++) {
        int64_t sum = 0;
        for (uint64_t plane = 0; plane < PLANES; plane++)
            sum += byte_at(plane * PLANE + i);
        assert_int_equal(sums[i], sum);
    }
    assert_int_equal(bytes_read, PLANES * PLANE);
}

static void nodes_outlive_arrays_and_contexts(void **state)
{
    (void)state;
    graphs_use(NULL);
    fragma_node *x = CALL("negative", N(NODE_OF(float, FRAGMA_F32, 1, 2)));
    graphs_use(NULL);
    assert_int_equal(info_of(x).shape[0], 2);
    assert_fails(try_to_compute(x), FRAGMA_ERROR_ARGUMENT, "another context");
}

static void results_go_into_arrays_of_their_shape(void **state)
{
    fragma_array *into, *input = make_array(*state, (struct shape){3, 1, 1, FRAGMA_F32}, NULL);
    float memory[3];
    assert_ok(fragma_array_create(
        *state, FRAGMA_DESC(array, .width = 3, .data = memory, .storage = FRAGMA_STORAGE_BORROW),
        &into));
    fragma_node *node = CALL("negative", N(node_of_array(input)));
    assert_ok(fragma_array_write(input, NULL, (float[]){1, 2, 3}));
    assert_ok(fragma_compute(*state, &node, 1, FRAGMA_DESC(compute, .into = &into), NULL));
    assert_true(memory[0] == -1 && memory[2] == -3);
    assert_fails(fragma_compute(*state, &node, 1, FRAGMA_DESC(compute, .into = &input), NULL),
                 FRAGMA_ERROR_ARGUMENT, "cannot also be the output");
    node = CALL("zeros", FRAGMA_LIST(I(1), I(1), I(1), I(3)));
    assert_fails(fragma_compute(*state, &node, 1, FRAGMA_DESC(compute, .into = &into), NULL),
                 FRAGMA_ERROR_ARGUMENT, "(1, 1, 1, 3)");
    fragma_array_destroy(into);
    fragma_array_destroy(input);
}

static fragma_array *wrap(fragma_context *context, GLuint texture)
{
    fragma_array *array;
    assert_ok(fragma_array_wrap_texture(context, FRAGMA_DESC(texture, .texture = texture), &array));
    return array;
}

/* max(a) - a[::-1], from a texture into a texture, every frame. */
static void a_renderer_submits_a_graph_every_frame(void **state)
{
    (void)state;
    enum { WIDTH = 9, HEIGHT = 5, ROW = WIDTH * 4 };
    struct host host;
    fragma_context *context;
    host_open(&host, PROFILE_CORE);
    assert_ok(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = host.loader), NULL, &context));
    void *adopted = context;
    graphs_set_up(&adopted);
    GLuint textures[2];
    for (int i = 0; i < 2; i++)
        textures[i] =
            host_make_texture(&host, GL_RGBA8, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    fragma_node *a = node_of_array(wrap(context, textures[0]));
    fragma_array *target = wrap(context, textures[1]);
    fragma_node *node = CALL("subtract", N(CALL("max", N(a))), N(CALL("flipud", N(a))));
    node = CALL("astype", N(node), FRAGMA_TYPE(FRAGMA_U8));
    fragma_job *job;
    assert_ok(fragma_job_create(context, &job));
    assert_ok(
        fragma_compute(context, &node, 1, FRAGMA_DESC(compute, .job = job, .into = &target), NULL));
    for (int frame = 0; frame < 2; frame++) {
        uint8_t given[HEIGHT * ROW], got[HEIGHT * ROW];
        for (int i = 0; i < HEIGHT * ROW; i++)
            given[i] = (uint8_t)(i >> frame);
        host.gl.BindTexture(GL_TEXTURE_2D, textures[0]);
        host.gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE,
                              given);
        assert_ok(fragma_job_submit(job));
        host.gl.BindTexture(GL_TEXTURE_2D, textures[1]);
        host.gl.GetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, got);
        for (int i = 0; i < HEIGHT * ROW; i++)
            assert_int_equal(got[i], given[HEIGHT * ROW - 1] -
                                         given[(HEIGHT - 1 - i / ROW) * ROW + i % ROW]);
    }
    fragma_context_destroy(context);
    host_close(&host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(work_is_fused),
        GRAPH_TEST(new_sizes_and_constants_compile_nothing),
        GRAPH_TEST(large_graphs_are_cut),
        GRAPH_TEST(indices_reach_past_32_bits),
        GRAPH_TEST(a_stream_is_read_once_for_each_step),
        GRAPH_TEST(nodes_outlive_arrays_and_contexts),
        GRAPH_TEST(results_go_into_arrays_of_their_shape),
        GRAPH_TEST(a_renderer_submits_a_graph_every_frame),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
