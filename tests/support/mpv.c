#include "support/mpv.h"

#include <stdlib.h>

fragma_mpv *make_shaders(const char *source, const char *setting)
{
    const fragma_mpv_shader shaders[] = {{"a.glsl", source}, {0}};
    const char *const params[] = {setting, NULL};
    fragma_mpv *mpv = NULL;
    assert_ok(fragma_mpv_create(FRAGMA_DESC(mpv, .shaders = shaders, .params = params), &mpv));
    return mpv;
}

fragma_array *make_ramp(fragma_context *context, struct shape shape, double step)
{
    void *data = malloc((size_t)shape_bytes(shape));
    assert_non_null(data);
    for (size_t i = 0; i < shape_bytes(shape) / fragma_type_size(shape.type); i++)
        value_set(data, shape.type, i, step * (double)i);
    fragma_array *array = make_array(context, shape, data);
    free(data);
    return array;
}

double *resize_through(const char *source, fragma_array *array, const fragma_resize_desc *resize,
                       const fragma_mpv_frame_desc *frame)
{
    fragma_mpv *mpv = make_shaders(source, NULL);
    fragma_array *result = NULL;
    assert_ok(fragma_mpv_resize(mpv, array, resize, frame, &result));
    double *values = read_values(result);
    fragma_array_destroy(result);
    fragma_mpv_destroy(mpv);
    return values;
}

void check_values(const double *got, const double *wanted, size_t count, double tolerance,
                  const char *file, int line)
{
    for (size_t i = 0; i < count; i++)
        check_near(got[i], wanted[i], tolerance, file, line);
}
