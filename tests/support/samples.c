#include "support/samples.h"

#include "engine/op.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct sample sample_create(struct shape shape)
{
    const size_t count = (size_t)shape.width * (size_t)shape.height * (size_t)shape.channels;
    const struct sample sample = {shape, count, calloc(count, fragma_type_size(shape.type)),
                                  calloc(count, sizeof(double))};
    assert_true(sample.data && sample.values);
    return sample;
}

void sample_set(struct sample *sample, size_t index, double value)
{
    value_set(sample->data, sample->shape.type, index, value);
    value = value_get(sample->data, sample->shape.type, index);
    sample->values[index] = value;
}

static double random_value(uint64_t *seed, fragma_type type)
{
    const double unit = random_unit(seed);
    if (type_is_float(type))
        return ldexp(unit - 0.4, random_between(seed, -12, 6));
    const bool is_signed = type_in_shader(type) == FRAGMA_I32 || type == FRAGMA_I64;
    const double span = ldexp(1, 8 * (int)MIN(fragma_type_size(type), 4));
    const double stretched = CLAMP(floor((unit * 1.02 - 0.01) * span), 0, span - 1);
    return stretched - (is_signed ? span / 2 : 0);
}

struct sample sample_random(uint64_t *seed, struct shape shape)
{
    struct sample sample = sample_create(shape);
    for (size_t i = 0; i < sample.count; i++)
        sample_set(&sample, i, random_value(seed, shape.type));
    return sample;
}

struct sample sample_of(struct shape shape, const double *values)
{
    struct sample sample = sample_create(shape);
    for (size_t i = 0; i < sample.count; i++)
        sample_set(&sample, i, values[i]);
    return sample;
}

void sample_free(struct sample *sample)
{
    free(sample->data);
    free(sample->values);
}

void sample_spoil(uint64_t *seed, struct sample *sample)
{
    const double specials[] = {NAN, -NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(specials) && type_is_float(sample->shape.type); i++)
        sample_set(sample, random_bits(seed) % sample->count, specials[i]);
}

static fragma_status read_stream(void *user, uint64_t offset, size_t size, void *to)
{
    memcpy(to, (const char *)user + offset, size);
    return FRAGMA_OK;
}

fragma_array *sample_array(fragma_context *context, const struct sample *sample, bool streamed)
{
    const struct shape shape = sample->shape;
    fragma_array *array;
    assert_ok(fragma_array_create(
        context,
        FRAGMA_DESC(array, .width = shape.width, .height = shape.height, .channels = shape.channels,
                    .type = shape.type,
                    .storage = streamed ? FRAGMA_STORAGE_STREAM : FRAGMA_STORAGE_BORROW,
                    .data = streamed ? NULL : sample->data, .read = streamed ? read_stream : NULL,
                    .user = sample->data),
        &array));
    return array;
}

int setup_contexts(void **state)
{
    struct contexts *contexts = malloc(sizeof *contexts);
    if (!contexts)
        return -1;
    contexts->whole = open_context(NULL);
    contexts->paged = open_context(FRAGMA_DESC(context, .max_texture = 16, .max_memory = 64 << 10));
    *state = contexts;
    return 0;
}

int teardown_contexts(void **state)
{
    struct contexts *contexts = *state;
    close_context(contexts->paged);
    close_context(contexts->whole);
    free(contexts);
    return 0;
}

bool stores_in_place(fragma_context *context)
{
    struct op op;
    assert_ok(op_begin(&op, context, NULL));
    assert_ok(op_end(&op));
    return op.limits.in_place;
}

bool is_exhaustive(void)
{
    return getenv("FRAGMA_TEST_EXHAUSTIVE") != NULL; /* NOLINT(concurrency-mt-unsafe) */
}

bool next_format(const struct shape *formats, size_t count, size_t index, struct shape *shape)
{
    if (is_exhaustive()) {
        *shape = (struct shape){.channels = (int)(index % 4 + 1),
                                .type = (fragma_type)(index / 4 + FRAGMA_U8)};
        return shape->type <= FRAGMA_U64;
    }
    if (index < count)
        *shape = formats[index];
    return index < count;
}

void assert_same_and_destroy(fragma_array *a, fragma_array *b)
{
    fragma_array_info info = {.size = sizeof info};
    assert_ok(fragma_array_get_info(a, &info));
    double *first = read_values(a), *second = read_values(b);
    for (size_t i = 0; i < info.bytes / fragma_type_size(info.type); i++)
        assert_near(second[i], first[i], 0);
    free(first);
    free(second);
    fragma_array_destroy(a);
    fragma_array_destroy(b);
}
