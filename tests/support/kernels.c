#include "support/kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

fragma_kernel *make_kernel(fragma_context *context, const char *source)
{
    fragma_kernel *kernel;
    assert_ok(fragma_kernel_create(
        context, FRAGMA_DESC(kernel, .path = "test.glsl", .source = source), &kernel));
    return kernel;
}

fragma_kernel *make_copy_kernel(fragma_context *context, struct shape shape)
{
    char source[256];
    const char *vector = vector_name(shape.type, shape.channels);
    (void)snprintf(source, sizeof source,
                   "uniform %s a;\n#pragma fragma reach(a, 0)\nout %s o;\n"
                   "void main() { o = %s(fg_at(a, fg_pos())); }\n",
                   sampler_name(shape.type), vector, vector);
    fragma_kernel *kernel = make_kernel(context, source);
    if (fragma_type_size(shape.type) < 8)
        assert_ok(fragma_kernel_set_output_type(kernel, NULL, shape.type));
    return kernel;
}

void *random_data(uint64_t *seed, struct shape shape)
{
    const size_t size = (size_t)shape_bytes(shape);
    uint8_t *bytes = malloc(size);
    assert_non_null(bytes);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)random_bits(seed);
    for (size_t i = 0; type_is_float(shape.type) && i < size / fragma_type_size(shape.type); i++)
        value_set(bytes, shape.type, i, (random_unit(seed) + 0.01) * (i % 3 ? 900 : -0.5));
    return bytes;
}

fragma_counters counters_of(const fragma_context *context)
{
    fragma_counters counters = {.size = sizeof counters};
    assert_ok(fragma_context_get_counters(context, &counters));
    return counters;
}

void assert_array_holds(fragma_array *array, const void *bytes)
{
    fragma_array_info info = {.size = sizeof info};
    assert_ok(fragma_array_get_info(array, &info));
    uint8_t *got = read_bytes(array);
    size_t same = 0;
    while (same < info.bytes && got[same] == ((const uint8_t *)bytes)[same])
        same++;
    free(got);
    if (same < info.bytes)
        fail_msg("%dx%dx%d %s differs first at byte %zu", info.width, info.height, info.channels,
                 fragma_type_name(info.type), same);
}

fragma_kernel *try_stencil(fragma_context *context, fragma_border border)
{
    const char *source =
        "uniform usampler2D state;\n#pragma fragma reach(state, 2)\nout uint next;\n"
        "uint at(int x, int y) { return fg_at(state, fg_pos() + ivec2(x, y)).x; }\n"
        "void main() { next = at(0, 0) + 3u * at(-2, 1) + 5u * at(2, -2) + 7u * at(1, 2)\n"
        "    + uint(fg_step() + fg_pos().x * fg_size().y + fg_pos().y); }\n";
    fragma_kernel *kernel;
    if (!fragma_kernel_create(context, FRAGMA_DESC(kernel, .source = source), &kernel))
        assert_ok(
            fragma_kernel_set_sampling(kernel, "state", FRAGMA_DESC(sampling, .border = border)));
    return kernel;
}

fragma_kernel *make_stencil(fragma_context *context, fragma_border border)
{
    fragma_kernel *kernel = try_stencil(context, border);
    if (!kernel)
        fail_msg("%s", fragma_last_error());
    return kernel;
}

/* -1 for outside. */
static int place(int at, int size, fragma_border border)
{
    if (border == FRAGMA_BORDER_WRAP)
        return (at % size + size) % size;
    if (border == FRAGMA_BORDER_ZERO)
        return at >= 0 && at < size ? at : -1;
    while (border == FRAGMA_BORDER_MIRROR && (at < 0 || at >= size))
        at = at < 0 ? -1 - at : 2 * size - 1 - at;
    return CLAMP(at, 0, size - 1);
}

void stencil_reference(uint32_t *state, int width, int height, fragma_border border, int steps)
{
    static const int taps[][3] = {{0, 0, 1}, {-2, 1, 3}, {2, -2, 5}, {1, 2, 7}};
    const size_t size = (size_t)width * (size_t)height * sizeof *state;
    uint32_t *next = malloc(size);
    assert_non_null(next);
    for (int step = 0; step < steps; step++) {
        for (int i = 0; i < width * height; i++) {
            next[i] = (uint32_t)(step + i % width * height + i / width);
            for (size_t t = 0; t < COUNT_OF(taps); t++) {
                const int x = place(i % width + taps[t][0], width, border);
                const int y = place(i / width + taps[t][1], height, border);
                next[i] += x < 0 || y < 0 ? 0 : (uint32_t)taps[t][2] * state[y * width + x];
            }
        }
        memcpy(state, next, size);
    }
    free(next);
}
