#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

fragma_context *open_context(const fragma_context_desc *desc)
{
    fragma_context_desc chosen = desc ? *desc : (fragma_context_desc){.size = sizeof chosen};
    const char *api = getenv("FRAGMA_TEST_API");
    if (api && !strcmp(api, "gles"))
        chosen.api = FRAGMA_API_GLES;
    fragma_context *context;
    assert_ok(fragma_context_create(&chosen, &context));
    return context;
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
