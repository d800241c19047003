/* What the readers of dialects share: a description that is being made, and JSON that knows its
 * lines. A reader opens no file and calls no GL. */
#ifndef IO_EFFECTS_READING_H
#define IO_EFFECTS_READING_H

#include "base/status.h"

#include <fragma/effect.h>

#include <cJSON.h>
#include <stdbool.h>

/* Starts with `shader.path` and `shader.source`. All that it points to lasts until it is freed. */
struct effect_reading {
    fragma_effect_shader_desc shader;
    fragma_effect_variable_desc **inputs, **parameters; /* The shader's lists. */
    fragma_effect_pass_desc **passes;
    size_t input_count, parameter_count, pass_count;
    fragma_effect_variable_desc *spare_variables;
    fragma_effect_pass_desc *spare_passes;
    cJSON *json;
    struct reading_block *blocks;
};

void reading_free(struct effect_reading *reading);

/* Zeros, or a formatted string. NULL where memory runs out. */
void *reading_allocate(struct effect_reading *reading, size_t count, size_t size);
const char *reading_format(struct effect_reading *reading, const char *format, ...)
    FRAGMA_PRINTF(2, 3);

/* Makes room for so many entries in each list. The calls below then add one, with its size set. */
fragma_status reading_reserve(struct effect_reading *reading, size_t count);
fragma_effect_variable_desc *reading_add_input(struct effect_reading *reading);
fragma_effect_variable_desc *reading_add_parameter(struct effect_reading *reading);
fragma_effect_pass_desc *reading_add_pass(struct effect_reading *reading);

/* Appends a binding to a pass's list, which has room for it. `sampling` is copied, or NULL. */
fragma_status reading_bind(struct effect_reading *reading, const fragma_binding_desc **list,
                           const char *sampler, const char *source,
                           const fragma_sampling_desc *sampling);

/* Adds a pass that prepares an input for the shader, at the input's size, into `*buffer`. `code` is
 * GLSL with one sampler, named source. */
fragma_status reading_prepare(struct effect_reading *reading, const char *input, const char *code,
                              const char **buffer);

/* Parses the part of the source from `start` to `end` into `json`. */
fragma_status reading_parse(struct effect_reading *reading, const char *start, const char *end);

/* The line on which a parsed value starts. */
int json_line(const cJSON *value);

/* A member of an object, whatever the case of its key. NULL where it is missing or null. */
const cJSON *json_member(const cJSON *object, const char *key);

/* A member that is a string, or else NULL. */
const char *json_string(const cJSON *object, const char *key);

/* Fails with "file:line: ..." for a parsed value. */
#define FAIL_VALUE(reading, value, ...)                                                            \
    (reading_fail(reading, json_line(value), __VA_ARGS__), FRAGMA_ERROR_SHADER)
void reading_fail(const struct effect_reading *reading, int line, const char *format, ...)
    FRAGMA_PRINTF(3, 4);

/* A member that is missing, which gives NULL, or a list of objects. */
fragma_status reading_objects(const struct effect_reading *reading, const cJSON *object,
                              const char *key, const cJSON **list);

/* A member that is missing, which gives false; or a truth value, as such, a number or a word. */
fragma_status reading_flag(const struct effect_reading *reading, const cJSON *object,
                           const char *key, bool *flag);

#endif
