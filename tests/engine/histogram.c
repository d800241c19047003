#include "reference/toolbox.h"
#include "support/samples.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Checks the counts against the edges, which it returns for the caller to free. */
static double *check(fragma_context *context, const struct sample *sample,
                     const fragma_histogram_desc *desc, bool streamed)
{
    fragma_array *input = sample_array(context, sample, streamed), *counts, *edges;
    fragma_array_info info = {.size = sizeof info};
    assert_ok(fragma_histogram(input, desc, &counts, &edges));
    assert_ok(fragma_array_get_info(counts, &info));
    assert_int_equal(info.width, desc->bins);
    double *got = read_values(counts), *edge_values = read_values(edges);
    double *wanted = reference_histogram(sample->values, sample->shape, edge_values, info.width);
    for (int i = 0; i < info.width * sample->shape.channels; i++)
        assert_near(got[i], wanted[i], 0);
    free(got);
    free(wanted);
    fragma_array_destroy(input);
    fragma_array_destroy(counts);
    fragma_array_destroy(edges);
    return edge_values;
}

static void assert_edges_span(const double *edges, int bins, const struct sample *sample)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < sample->count; i++) {
        low = fmin(low, sample->values[i]);
        high = fmax(high, sample->values[i]);
    }
    assert_near(edges[0], low, 0);
    assert_near(edges[bins], high, 0);
    for (int edge = 0; edge <= bins; edge++)
        assert_near(edges[edge], low + (high - low) * edge / bins, 1e-3 * fmax(-low, high));
}

static void counts_match_the_reference(void **state)
{
    const struct contexts *contexts = *state;
    const struct shape formats[] = {{.channels = 1, .type = FRAGMA_F32},
                                    {.channels = 3, .type = FRAGMA_I16},
                                    {.channels = 1, .type = FRAGMA_I64}};
    uint64_t seed = 5;
    struct shape shape;
    for (size_t format = 0; next_format(formats, COUNT_OF(formats), format, &shape); format++)
        for (int round = 0; round < 6; round++) {
            shape.width = random_between(&seed, 3, round == 1 ? 9000 : 400);
            shape.height = round == 1 ? 2 : random_between(&seed, 1, 30);
            struct sample sample = sample_random(&seed, shape);
            const double one = sample.values[0], other = sample.values[1];
            const bool automatic = round % 3 == 0 || (round == 5 && format == 1);
            if (!automatic)
                sample_spoil(&seed, &sample);
            const int bins = random_between(&seed, 1, round == 5 ? 3000 : 300);
            const fragma_histogram_desc *desc =
                FRAGMA_DESC(histogram, .bins = bins, .low = automatic ? 0 : fmin(one, other) - 0.25,
                            .high = automatic ? 0 : fmax(one, other));
            double *edges = check(contexts->whole, &sample, desc, false);
            if (automatic)
                assert_edges_span(edges, bins, &sample);
            if (is_exhaustive() ? round < 5 : format == 0 && round == 1)
                free(check(contexts->paged, &sample, desc, round % 2));
            free(edges);
            sample_free(&sample);
        }
}

/* The later ranges are too narrow, small or large for a guess to find the bin. */
static void values_beside_edges_fall_on_the_right_side(void **state)
{
    enum { BINS = 300 };
    fragma_context *context = ((struct contexts *)*state)->whole;
    const double ranges[][2] = {{-1, 2},    {0.1, 0.7},          {1e6, 1e6 + 1},
                                {0, 1e-40}, {-FLT_MAX, FLT_MAX}, {-1e300, 1e300}};
    struct sample sample =
        sample_random(&(uint64_t){6}, (struct shape){BINS + 1, 4, 1, FRAGMA_F32});
    for (size_t range = 0; range < COUNT_OF(ranges); range++) {
        const fragma_histogram_desc *desc =
            FRAGMA_DESC(histogram, .bins = BINS, .low = ranges[range][0], .high = ranges[range][1]);
        double *edges = check(context, &sample, desc, false);
        for (size_t edge = 0; edge <= BINS; edge++) {
            const float value = (float)edges[edge];
            sample_set(&sample, 4 * edge, nextafterf(value, -INFINITY));
            sample_set(&sample, 4 * edge + 1, value);
            sample_set(&sample, 4 * edge + 2, nextafterf(value, INFINITY));
            sample_set(&sample, 4 * edge + 3, -value);
        }
        free(edges);
        free(check(context, &sample, desc, false));
    }
    sample_free(&sample);
}

static void a_range_may_exceed_the_type(void **state)
{
    struct sample sample = sample_random(&(uint64_t){7}, (struct shape){500, 1, 1, FRAGMA_U32});
    const double ranges[][2] = {{-1e10, 1e10}, {-9, -1}, {5e9, 6e9}, {0x1p32 - 3, 0x1p32 + 3}};
    for (size_t range = 0; range < COUNT_OF(ranges); range++)
        free(check(
            ((struct contexts *)*state)->whole, &sample,
            FRAGMA_DESC(histogram, .bins = 50, .low = ranges[range][0], .high = ranges[range][1]),
            false));
    sample_free(&sample);
}

/* Every integer of a stretch, where edges fall on them, between them, and a hair's breadth off. */
static void integers_beside_edges_fall_on_the_right_side(void **state)
{
    struct sample sample = sample_random(&(uint64_t){8}, (struct shape){1000, 1, 1, FRAGMA_U32});
    const double ranges[][2] = {{0, 900}, {7, 97}, {-0.5, 899.5}, {1e-7, 900}, {3, 33}, {1, 998}};
    for (uint64_t base = 0; base <= 4000000000; base += 4000000000)
        for (size_t range = 0; range < COUNT_OF(ranges); range++) {
            for (size_t i = 0; i < sample.count; i++)
                sample_set(&sample, i, (double)(base + i));
            free(check(((struct contexts *)*state)->whole, &sample,
                       FRAGMA_DESC(histogram, .bins = 90, .low = (double)base + ranges[range][0],
                                   .high = (double)base + ranges[range][1]),
                       false));
        }
    sample_free(&sample);
}

/* Where passes store in place, a large array is tallied. Chunks end within rows and across them. */
static void large_arrays_match_the_reference(void **state)
{
    if (!stores_in_place(((struct contexts *)*state)->whole))
        return;
    const struct shape shapes[] = {{300007, 1, 1, FRAGMA_F32}, {521, 505, 3, FRAGMA_U8}};
    fragma_context *context = ((struct contexts *)*state)->whole;
    fragma_context *small = open_context(FRAGMA_DESC(context, .max_memory = 1 << 19));
    uint64_t seed = 9;
    struct shape shape;
    for (size_t format = 0; next_format(shapes, COUNT_OF(shapes), format, &shape); format++) {
        shape.width = shapes[format % 2].width;
        shape.height = shapes[format % 2].height;
        struct sample sample = sample_random(&seed, shape);
        const bool levels = shape.type == FRAGMA_U8;
        const double one = sample.values[0], other = sample.values[1];
        const fragma_histogram_desc *desc = FRAGMA_DESC(histogram, .bins = levels ? 256 : 201,
                                                        .low = levels ? 0 : fmin(one, other) - 1,
                                                        .high = levels ? 256 : fmax(one, other));
        double *edges = check(context, &sample, desc, false);
        /* Values on the edges take the longest search, and one bin overflows any narrow count. */
        for (size_t i = 0; i < sample.count; i++)
            sample_set(&sample, i, edges[i < sample.count / 2 ? i % 201 : 77]);
        sample_spoil(&seed, &sample);
        free(check(format == 0 || is_exhaustive() ? small : context, &sample, desc, true));
        free(edges);
        sample_free(&sample);
    }
    close_context(small);
}

/* Counts come in chunks, of which this has several along both axes. */
static void chunks_add_up(void **state)
{
    struct sample sample = sample_random(&(uint64_t){9}, (struct shape){5000, 7, 1, FRAGMA_F32});
    free(check(((struct contexts *)*state)->paged, &sample,
               FRAGMA_DESC(histogram, .bins = 70, .low = -1, .high = 1), false));
    sample_free(&sample);
}

static void bytes_get_a_bin_each(void **state)
{
    const uint8_t values[] = {0, 255, 255};
    fragma_array *counts, *input = make_array(((struct contexts *)*state)->whole,
                                              (struct shape){3, 1, 1, FRAGMA_U8}, values);
    assert_ok(fragma_histogram(input, NULL, &counts, NULL));
    double *got = read_values(counts);
    for (int bin = 0; bin < 256; bin++)
        assert_near(got[bin], bin == 255 ? 2 : bin == 0, 0);
    free(got);
}

static void bad_ranges_are_named(void **state)
{
    fragma_array *counts, *input = make_array(((struct contexts *)*state)->whole,
                                              (struct shape){2, 1, 1, FRAGMA_F32}, NULL);
    assert_fails(
        fragma_histogram(input, FRAGMA_DESC(histogram, .low = 3, .high = 3), &counts, NULL),
        FRAGMA_ERROR_ARGUMENT, "3:3 is empty");
    assert_null(counts);
    assert_fails(fragma_histogram(input, FRAGMA_DESC(histogram, .high = NAN), &counts, NULL),
                 FRAGMA_ERROR_ARGUMENT, "not finite");
    assert_fails(fragma_histogram(input, FRAGMA_DESC(histogram, .bins = -2), &counts, NULL),
                 FRAGMA_ERROR_ARGUMENT, "not -2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_match_the_reference),
        cmocka_unit_test(values_beside_edges_fall_on_the_right_side),
        cmocka_unit_test(a_range_may_exceed_the_type),
        cmocka_unit_test(integers_beside_edges_fall_on_the_right_side),
        cmocka_unit_test(chunks_add_up),
        cmocka_unit_test(large_arrays_match_the_reference),
        cmocka_unit_test(bytes_get_a_bin_each),
        cmocka_unit_test(bad_ranges_are_named),
    };
    return cmocka_run_group_tests(tests, setup_contexts, teardown_contexts);
}
