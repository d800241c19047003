/* Running mpv user shaders that are written in a test. */
#ifndef SUPPORT_MPV_H
#define SUPPORT_MPV_H

#include "support/testing.h"

/* A body that returns an expression. */
#define RETURNS(...) "vec4 hook() { return vec4(" #__VA_ARGS__ "); }\n"

/* The file is called a.glsl. `setting` may be NULL. */
fragma_mpv *make_shaders(const char *source, const char *setting);

/* An array whose value `index` is `step * index`. */
fragma_array *make_ramp(fragma_context *context, struct shape shape, double step);

/* Resizes and reads the result, for the caller to free. `frame` may be NULL. */
double *resize_through(const char *source, fragma_array *array, const fragma_resize_desc *resize,
                       const fragma_mpv_frame_desc *frame);

/* Compares the first values with a list. */
#define assert_values(got, tolerance, ...)                                                         \
    check_values(got, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})),    \
                 tolerance, __FILE__, __LINE__)
void check_values(const double *got, const double *wanted, size_t count, double tolerance,
                  const char *file, int line);

#endif
