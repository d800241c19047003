#include "check/trial.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

double noise(int x, int y, int channel)
{
    const uint32_t mixed = (uint32_t)(x * 7919 + y * 104729 + channel * 611953 + 1) * 2654435761U;
    return ((mixed ^ mixed >> 15) * 2246822519U) >> 24;
}

double real_noise(int x, int y, int channel)
{
    return (noise(x, y, channel) - 127.5) / 32;
}

/* clang-format off */
#define EACH_PLAIN_TYPE(X)                                                                         \
    X(FRAGMA_U8, uint8_t) X(FRAGMA_BOOL, uint8_t) X(FRAGMA_I8, int8_t) X(FRAGMA_U16, uint16_t)     \
    X(FRAGMA_I16, int16_t) X(FRAGMA_U32, uint32_t) X(FRAGMA_I32, int32_t) X(FRAGMA_U64, uint64_t)  \
    X(FRAGMA_I64, int64_t) X(FRAGMA_F32, float) X(FRAGMA_F64, double)
/* clang-format on */

/* Halves are only ever normal numbers here, and exact. */
static uint16_t to_half(double value)
{
    int exponent;
    const double fraction = frexp(fabs(value), &exponent);
    return (uint16_t)((value < 0) << 15 | (exponent + 14) << 10 | (int)(fraction * 2048 - 1024));
}

static double from_half(uint16_t bits)
{
    return ldexp(bits >> 15 ? -1 : 1, (bits >> 10 & 31) - 25) * (1024 + (bits & 1023));
}

/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-branch-clone) */
static void store_value(void *data, fragma_type type, size_t index, double value)
{
#define STORE(name, stored)                                                                        \
    case name:                                                                                     \
        ((stored *)data)[index] = (stored)value;                                                   \
        return;
    switch (type) {
        EACH_PLAIN_TYPE(STORE)
    default:
        ((uint16_t *)data)[index] = to_half(value);
    }
}

static double load_value(const void *data, fragma_type type, size_t index)
{
#define LOAD(name, stored)                                                                         \
    case name:                                                                                     \
        return (double)((const stored *)data)[index];
    switch (type) {
        EACH_PLAIN_TYPE(LOAD)
    default:
        return from_half(((const uint16_t *)data)[index]);
    }
}
/* NOLINTEND(bugprone-macro-parentheses, bugprone-branch-clone) */

static void keep_failure(struct trial *trial, fragma_status status)
{
    if (!status || trial->status)
        return;
    trial->status = status;
    (void)snprintf(trial->failure, sizeof trial->failure, "%s", fragma_last_error());
}

fragma_array **trial_result(struct trial *trial)
{
    if (trial->array_count == TRIAL_MOST_ARRAYS)
        keep_failure(trial, FAIL(FRAGMA_ERROR_ARGUMENT, "the case has too many arrays"));
    else
        trial->array_count++;
    return &trial->arrays[trial->array_count - 1];
}

fragma_array *trial_array(struct trial *trial, struct shape shape, formula values)
{
    void *data = calloc(1, (size_t)shape_bytes(shape));
    size_t index = 0;
    for (int y = 0; data && values && y < shape.height; y++)
        for (int x = 0; x < shape.width; x++)
            for (int channel = 0; channel < shape.channels; channel++)
                store_value(data, shape.type, index++, values(x, y, channel));
    fragma_array **array = trial_result(trial);
    const fragma_array_desc desc = {.size = sizeof desc,
                                    .width = shape.width,
                                    .height = shape.height,
                                    .channels = shape.channels,
                                    .type = shape.type,
                                    .data = data};
    keep_failure(trial, data ? fragma_array_create(trial->context, &desc, array) : FAIL_MEMORY());
    free(data);
    return *array;
}

fragma_kernel *trial_kernel(struct trial *trial, const char *name, const char *define)
{
    if (trial->kernel_count == TRIAL_MOST_KERNELS) {
        keep_failure(trial, FAIL(FRAGMA_ERROR_ARGUMENT, "the case has too many kernels"));
        return NULL;
    }
    char path[64];
    (void)snprintf(path, sizeof path, "<fragma/check/%s.glsl>", name);
    const char *const defines[] = {define, NULL};
    fragma_kernel **kernel = &trial->kernels[trial->kernel_count++];
    keep_failure(trial, fragma_kernel_create(trial->context,
                                             FRAGMA_DESC(kernel, .path = path, .defines = defines),
                                             kernel));
    return *kernel;
}

fragma_status trial_read(fragma_array *array, struct shape shape, double *values)
{
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(array, &info));
    const struct shape actual = {info.width, info.height, info.channels, info.type};
    if (!shape_equal(actual, shape))
        return FAIL(FRAGMA_ERROR_DRIVER, "a result is %s instead of %s", shape_name(actual).text,
                    shape_name(shape).text);
    void *data = malloc((size_t)info.bytes);
    const fragma_status status = data ? fragma_array_read(array, NULL, data) : FAIL_MEMORY();
    for (size_t i = 0; !status && i < info.bytes / fragma_type_size(shape.type); i++)
        values[i] = load_value(data, shape.type, i);
    free(data);
    return status;
}

static bool is_near(double got, double wanted, double tolerance)
{
    return isnan(wanted) ? isnan(got) != 0 : got == wanted || fabs(got - wanted) <= tolerance;
}

static fragma_status compare_values(const char *what, const double *values, struct shape shape,
                                    formula wanted, double tolerance)
{
    const int count = shape.width * shape.height * shape.channels;
    int wrong = 0;
    char first[160] = "";
    for (int i = 0; i < count; i++) {
        const int channel = i % shape.channels, x = i / shape.channels % shape.width,
                  y = i / shape.channels / shape.width;
        const double right = wanted(x, y, channel);
        if (!is_near(values[i], right, tolerance) && !wrong++)
            (void)snprintf(first, sizeof first, "channel %d at (%d, %d) is %.17g instead of %.17g",
                           channel, x, y, values[i], right);
    }
    return wrong ? FAIL(FRAGMA_ERROR_DRIVER, "%s: %d of %d values of %s are wrong; %s", what, wrong,
                        count, shape_name(shape).text, first)
                 : FRAGMA_OK;
}

fragma_status expect_array(struct trial *trial, const char *what, fragma_array *array,
                           struct shape shape, formula wanted, double tolerance)
{
    const size_t count = (size_t)shape_bytes(shape) / fragma_type_size(shape.type);
    double *values = calloc(count, sizeof *values);
    fragma_status status = values ? trial_read(array, shape, values) : FAIL_MEMORY();
    if (!status)
        status = compare_values(what, values, shape, wanted, tolerance);
    free(values);
    trial->values += count;
    return status;
}

fragma_status expect_number(struct trial *trial, const char *what, double got, double wanted,
                            double tolerance)
{
    trial->values++;
    return is_near(got, wanted, tolerance)
               ? FRAGMA_OK
               : FAIL(FRAGMA_ERROR_DRIVER, "%s is %.17g instead of %.17g", what, got, wanted);
}

fragma_status expect_refusal(struct trial *trial, const char *what, fragma_status got,
                             fragma_status wanted)
{
    trial->values++;
    if (got == wanted)
        return FRAGMA_OK;
    return got ? got : FAIL(FRAGMA_ERROR_DRIVER, "%s went unnoticed", what);
}

fragma_status trial_note(struct trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(trial->note, sizeof trial->note, format, arguments);
    va_end(arguments);
    return FRAGMA_OK;
}

fragma_status trial_end(struct trial *trial, fragma_status status)
{
    keep_failure(trial, status);
    for (int i = 0; i < trial->array_count; i++)
        fragma_array_destroy(trial->arrays[i]);
    for (int i = 0; i < trial->kernel_count; i++)
        fragma_kernel_destroy(trial->kernels[i]);
    return trial->status;
}
