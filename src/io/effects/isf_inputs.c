#include "io/effects/isf_inputs.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

enum { MAX_AUDIO_COLUMNS = 65535 };

static const struct isf_type {
    const char *name;
    const char *glsl_type; /* NULL for a picture. */
    int components;
    fragma_meaning meaning;
} types[] = {{"float", "float", 1},
             {"long", "int", 1},
             {"bool", "bool", 1},
             {"event", "bool", 1, FRAGMA_MEANING_EVENT},
             {"point2D", "vec2", 2, FRAGMA_MEANING_POINT},
             {"color", "vec4", 4, FRAGMA_MEANING_COLOR},
             {"image"},
             {"audio", .meaning = FRAGMA_MEANING_AUDIO},
             {"audioFFT", .meaning = FRAGMA_MEANING_SPECTRUM}};

/* Editors have also saved numbers as strings. */
static bool read_number(const cJSON *value, double *number)
{
    cJSON *parsed =
        cJSON_IsString(value) ? cJSON_ParseWithOpts(value->valuestring, NULL, true) : NULL;
    const cJSON *plain = parsed ? parsed : value;
    const bool is_number = cJSON_IsBool(plain) || cJSON_IsNumber(plain);
    *number = cJSON_IsBool(plain) ? cJSON_IsTrue(plain) : plain->valuedouble;
    cJSON_Delete(parsed);
    return is_number && isfinite(*number);
}

/* Leaves `*numbers` NULL where the entry lacks the key. */
static fragma_status read_numbers(struct effect_reading *reading, const cJSON *entry,
                                  const char *key, const struct isf_type *type, double **numbers)
{
    const cJSON *value = json_member(entry, key);
    if (!value)
        return FRAGMA_OK;
    *numbers = reading_allocate(reading, 4, sizeof **numbers);
    if (!*numbers)
        return FAIL_MEMORY();
    const bool is_list = cJSON_IsArray(value);
    const int count = is_list ? cJSON_GetArraySize(value) : 1;
    bool is_fit = count == type->components || (count == 3 && type->components == 4);
    (*numbers)[3] = strcmp(key, "MIN") != 0;
    for (int i = 0; is_fit && i < count; i++)
        is_fit = read_number(is_list ? cJSON_GetArrayItem(value, i) : value, &(*numbers)[i]);
    if (is_fit)
        return FRAGMA_OK;
    const char *name = json_string(entry, "NAME");
    if (type->components == 1)
        return FAIL_VALUE(reading, value, "%s of %s must be a number", key, name);
    return FAIL_VALUE(reading, value, "%s of %s must be a list of %d numbers", key, name,
                      type->components);
}

static fragma_status read_choices(struct effect_reading *reading, const cJSON *entry,
                                  fragma_effect_variable_desc *parameter)
{
    const cJSON *values = json_member(entry, "VALUES"), *labels = json_member(entry, "LABELS");
    if (!values)
        return FRAGMA_OK;
    if (!cJSON_IsArray(values) || (labels && !cJSON_IsArray(labels)))
        return FAIL_VALUE(reading, values, "VALUES and LABELS of %s must be lists",
                          parameter->name);
    const size_t count = (size_t)cJSON_GetArraySize(values);
    double *choices = reading_allocate(reading, count, sizeof *choices);
    const char **names = (const char **)reading_allocate(reading, count, sizeof *names);
    if (!choices || !names)
        return FAIL_MEMORY();
    const cJSON *label = labels ? labels->child : NULL;
    for (const cJSON *value = values->child; value; value = value->next) {
        double *choice = &choices[parameter->choice_count];
        if (!read_number(value, choice) || *choice != floor(*choice) || fabs(*choice) > INT32_MAX)
            return FAIL_VALUE(reading, value, "VALUES of %s must be whole numbers",
                              parameter->name);
        names[parameter->choice_count++] = cJSON_GetStringValue(label);
        label = label ? label->next : NULL;
    }
    parameter->choices = count ? choices : NULL;
    parameter->choice_labels = count && labels ? names : NULL;
    return FRAGMA_OK;
}

/* As in the format's reference host, a float starts in the middle of its range, or of 0 to 1. */
static fragma_status invent_default(struct effect_reading *reading, const struct isf_type *type,
                                    fragma_effect_variable_desc *parameter)
{
    double *values = reading_allocate(reading, 4, sizeof *values);
    if (!values)
        return FAIL_MEMORY();
    for (int i = 0; i < type->components; i++) {
        if (strcmp(type->name, "float") == 0)
            values[i] = parameter->minimum && parameter->maximum
                            ? parameter->minimum[i] / 2 + parameter->maximum[i] / 2
                            : 0.5;
        values[i] = parameter->minimum ? fmax(values[i], parameter->minimum[i]) : values[i];
        values[i] = parameter->maximum ? fmin(values[i], parameter->maximum[i]) : values[i];
    }
    parameter->defaults = parameter->choices ? parameter->choices : values;
    return FRAGMA_OK;
}

static fragma_status read_parameter(struct effect_reading *reading, const cJSON *entry,
                                    const struct isf_type *type,
                                    fragma_effect_variable_desc *parameter)
{
    double *defaults = NULL, *minimum = NULL, *maximum = NULL;
    parameter->glsl_type = type->glsl_type;
    if (type->meaning == FRAGMA_MEANING_EVENT)
        return FRAGMA_OK;
    TRY(read_numbers(reading, entry, "DEFAULT", type, &defaults));
    parameter->defaults = defaults;
    if (strcmp(type->name, "bool") == 0) {
        if (defaults)
            *defaults = *defaults != 0;
        return FRAGMA_OK;
    }
    TRY(read_numbers(reading, entry, "MIN", type, &minimum));
    TRY(read_numbers(reading, entry, "MAX", type, &maximum));
    /* A slider may run backwards. */
    for (int i = 0; minimum && maximum && i < type->components; i++) {
        const double least = fmin(minimum[i], maximum[i]);
        maximum[i] = fmax(minimum[i], maximum[i]);
        minimum[i] = least;
    }
    parameter->minimum = minimum;
    parameter->maximum = maximum;
    if (strcmp(type->name, "long") == 0)
        TRY(read_choices(reading, entry, parameter));
    return defaults ? FRAGMA_OK : invent_default(reading, type, parameter);
}

static fragma_status read_audio(struct effect_reading *reading, const cJSON *entry,
                                const char *name, const fragma_binding_desc **bindings)
{
    const cJSON *most = json_member(entry, "MAX");
    double columns = 0;
    if (most && (!read_number(most, &columns) || columns < 0 || columns > MAX_AUDIO_COLUMNS))
        return FAIL_VALUE(reading, most, "MAX of %s must be a number of samples, up to %d", name,
                          MAX_AUDIO_COLUMNS);
    const char *buffer;
    TRY(reading_prepare(reading, name, "#include <fragma/effects/audio.glsl>\n", &buffer));
    fragma_effect_pass_desc *pass = reading->passes[reading->pass_count - 1];
    pass->width = columns >= 1 ? reading_format(reading, "%d", (int)columns) : "$WIDTH";
    return pass->width ? reading_bind(reading, bindings, name, buffer, NULL) : FAIL_MEMORY();
}

fragma_status isf_read_input(struct effect_reading *reading, const cJSON *entry,
                             const fragma_binding_desc **bindings)
{
    const char *name = json_string(entry, "NAME"), *type_name = json_string(entry, "TYPE");
    if (!name)
        return FAIL_VALUE(reading, entry, "an input needs a NAME, which is a string");
    const struct isf_type *type = types, *end = types + COUNT_OF(types);
    while (type < end && (!type_name || strcmp(type->name, type_name) != 0))
        type++;
    if (type == end)
        return FAIL_VALUE(reading, type_name ? json_member(entry, "TYPE") : entry,
                          "the TYPE of %s must be float, long, bool, event, point2D, color, image, "
                          "audio or audioFFT%s%s",
                          name, type_name ? ", not " : "", type_name ? type_name : "");
    fragma_effect_variable_desc *variable =
        type->glsl_type ? reading_add_parameter(reading) : reading_add_input(reading);
    variable->name = name;
    variable->label = json_string(entry, "LABEL");
    variable->meaning = type->meaning;
    variable->line = json_line(json_member(entry, "NAME"));
    if (type->glsl_type)
        return read_parameter(reading, entry, type, variable);
    const bool is_conventional = strcmp(name, "inputImage") == 0 ||
                                 strcmp(name, "startImage") == 0 || strcmp(name, "endImage") == 0;
    variable->need = is_conventional ? FRAGMA_NEED_REQUIRED : FRAGMA_NEED_EXPECTED;
    return type->meaning ? read_audio(reading, entry, name, bindings) : FRAGMA_OK;
}
