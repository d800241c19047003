/* A host's buffer objects, wrapped as inputs and outputs. */
#include "support/kernels.h"
#include "support/textures.h"

#include <string.h>

enum { BYTES = 4096, FILLER = 0xA5 };

static struct host host;
static struct snapshot before;

static GLuint make_buffer(const void *bytes)
{
    GLuint name;
    host.gl.GenBuffers(1, &name);
    host.gl.BindBuffer(GL_COPY_READ_BUFFER, name);
    host.gl.BufferData(GL_COPY_READ_BUFFER, BYTES, bytes, GL_DYNAMIC_COPY);
    return name;
}

static void assert_holds(GLuint name, const void *bytes)
{
    host.gl.BindBuffer(GL_COPY_READ_BUFFER, name);
    assert_memory_equal(host.gl.MapBufferRange(GL_COPY_READ_BUFFER, 0, BYTES, GL_MAP_READ_BIT),
                        bytes, BYTES);
    host.gl.UnmapBuffer(GL_COPY_READ_BUFFER);
}

/* Sums along each row from one buffer into another, whose other bytes must stay. */
static void check_scan(fragma_context *context, fragma_buffer_desc desc)
{
    static _Alignas(8) uint8_t given[BYTES], wanted[BYTES];
    const size_t row = (size_t)desc.width * (size_t)desc.channels;
    const size_t stride = desc.stride ? desc.stride : row * fragma_type_size(desc.type);
    memset(given, FILLER, BYTES);
    memset(wanted, FILLER, BYTES);
    const GLuint target = make_buffer(wanted);
    for (size_t y = 0; y < (size_t)desc.height; y++) {
        double sums[4] = {0};
        for (size_t i = 0; i < row; i++) {
            const double value = (double)((i * 7 + y) % 5);
            value_set(given + desc.offset + y * stride, desc.type, i, value);
            value_set(wanted + desc.offset + y * stride, desc.type, i,
                      sums[i % (size_t)desc.channels] += value);
        }
    }
    fragma_array *from, *to;
    desc.size = sizeof desc;
    desc.buffer = make_buffer(given);
    host_take_snapshot(&host, &before);
    assert_ok(fragma_array_wrap_buffer(context, &desc, &from));
    desc.buffer = target;
    assert_ok(fragma_array_wrap_buffer(context, &desc, &to));
    assert_ok(fragma_scan(from, FRAGMA_DESC(scan, .into = to, .axis = FRAGMA_SCAN_X), NULL));
    host_assert_state(&host, &before);
    assert_holds(target, wanted);
}

static void buffers_are_read_and_written_in_their_own_layout(void **state)
{
    (void)state;
    static const fragma_buffer_desc layouts[] = {
        {.width = 7, .height = 3, .channels = 4, .type = FRAGMA_F32, .offset = 32, .stride = 128},
        {.width = 5, .height = 4, .channels = 3, .type = FRAGMA_F32, .offset = 4, .stride = 64},
        {.width = 301, .height = 1, .channels = 1, .type = FRAGMA_F32, .offset = 12}};
    for (int kind = 0; kind < HOST_KINDS; kind += HOST_GLES_3_0) {
        fragma_context *context = host_adopt(&host, kind, FRAGMA_DESC(context, .max_texture = 64));
        host_spoil_state(&host);
        for (size_t i = 0; i < COUNT_OF(layouts); i++)
            check_scan(context, layouts[i]);
        fragma_context_destroy(context);
        host_close(&host);
    }
}

static void a_buffer_that_is_short_resized_or_deleted_is_an_error(void **state)
{
    (void)state;
    fragma_context *context = host_adopt(&host, 0, NULL);
    const GLuint name = make_buffer(NULL);
    fragma_array *array;
    float values[4];
    assert_fails(fragma_array_wrap_buffer(
                     context, FRAGMA_DESC(buffer, name, .width = 4, .offset = BYTES - 12), &array),
                 FRAGMA_ERROR_ARGUMENT, "too few");
    assert_ok(fragma_array_wrap_buffer(context, FRAGMA_DESC(buffer, name, .width = 4), &array));
    host.gl.BufferData(GL_COPY_READ_BUFFER, 8, NULL, GL_DYNAMIC_COPY);
    assert_fails(fragma_array_read(array, NULL, values), FRAGMA_ERROR_ARGUMENT, "wrap it again");
    host.gl.DeleteBuffers(1, &name);
    assert_fails(fragma_array_read(array, NULL, values), FRAGMA_ERROR_ARGUMENT, "deleted");
    fragma_context_destroy(context);
    host_close(&host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_are_read_and_written_in_their_own_layout),
        cmocka_unit_test(a_buffer_that_is_short_resized_or_deleted_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
