#include "support/testing.h"

#include "support/gpu_model.h"

#include <fragma/gl.h>

#include <stdlib.h>
#include <string.h>

#if HAVE_GLFW
#include "support/window.h"
#endif

static bool is_set_to(const char *variable, const char *value)
{
    const char *found = getenv(variable);
    return found && strcmp(found, value) == 0;
}

/* All contexts share one window, which is current for the rest of the process: tests use several
 * contexts in turn, and an adopted one needs its host's context current in every call. */
static fragma_status adopt_window(const fragma_context_desc *desc, fragma_context **context)
{
#if HAVE_GLFW
    static GLFWwindow *window;
    if (!window)
        window = open_window(desc->api == FRAGMA_API_GLES);
    glfwMakeContextCurrent(window);
    return fragma_context_adopt(FRAGMA_DESC(adopt, .loader = glfwGetProcAddress), desc, context);
#else
    (void)desc, (void)context;
    return fragma_fail(FRAGMA_ERROR_NO_DEVICE, "these tests are built without GLFW");
#endif
}

static fragma_context *open_by(fragma_status (*open)(const fragma_context_desc *,
                                                     fragma_context **),
                               const fragma_context_desc *desc)
{
    fragma_context_desc chosen = desc ? *desc : (fragma_context_desc){.size = sizeof chosen};
    if (is_set_to("FRAGMA_TEST_API", "gles"))
        chosen.api = FRAGMA_API_GLES;
    fragma_context *context;
    assert_ok(open(&chosen, &context));
    if (is_set_to("FRAGMA_TEST_AS_GPU", "1"))
        model_gpu(context);
    return context;
}

fragma_context *open_context(const fragma_context_desc *desc)
{
    return open_by(is_set_to("FRAGMA_TEST_BACKEND", "glfw") ? adopt_window : fragma_context_create,
                   desc);
}

fragma_context *open_own_context(const fragma_context_desc *desc)
{
    return open_by(fragma_context_create, desc);
}

void close_context(fragma_context *context)
{
    fragma_context_destroy(context);
}

int setup_context(void **state)
{
    *state = open_context(NULL);
    return 0;
}

int teardown_context(void **state)
{
    close_context(*state);
    return 0;
}

fragma_array *make_array(fragma_context *context, struct shape shape, const void *data)
{
    fragma_array *array;
    assert_ok(fragma_array_create(context,
                                  FRAGMA_DESC(array, .width = shape.width, .height = shape.height,
                                              .channels = shape.channels, .type = shape.type,
                                              .data = data),
                                  &array));
    return array;
}

static fragma_array_info info_of(const fragma_array *array)
{
    fragma_array_info info = {.size = sizeof info};
    assert_ok(fragma_array_get_info(array, &info));
    return info;
}

void *read_bytes(fragma_array *array)
{
    void *bytes = malloc(info_of(array).bytes);
    assert_ok(fragma_array_read(array, NULL, bytes));
    return bytes;
}

double *read_values(fragma_array *array)
{
    const fragma_array_info info = info_of(array);
    const size_t count = info.bytes / fragma_type_size(info.type);
    void *bytes = read_bytes(array);
    double *values = malloc(count * sizeof *values);
    assert_non_null(values);
    for (size_t i = 0; i < count; i++)
        values[i] = value_get(bytes, info.type, i);
    free(bytes);
    return values;
}
