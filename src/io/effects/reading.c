#include "io/effects/reading.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct reading_block {
    struct reading_block *next;
    max_align_t bytes[];
};

void reading_free(struct effect_reading *reading)
{
    for (size_t i = 0; i < reading->input_count; i++)
        fragma_array_destroy(reading->inputs[i]->array);
    cJSON_Delete(reading->json);
    while (reading->blocks) {
        struct reading_block *block = reading->blocks;
        reading->blocks = block->next;
        free(block);
    }
}

void *reading_allocate(struct effect_reading *reading, size_t count, size_t size)
{
    struct reading_block *block =
        count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block)
        return NULL;
    block->next = reading->blocks;
    reading->blocks = block;
    return block->bytes;
}

const char *reading_format(struct effect_reading *reading, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    char *kept = text.failed ? NULL : reading_allocate(reading, text.length + 1, 1);
    if (kept && text.length)
        memcpy(kept, text.data, text.length);
    free(text.data);
    return kept;
}

fragma_status reading_reserve(struct effect_reading *reading, size_t count)
{
    fragma_effect_variable_desc *variables =
        reading_allocate(reading, 2 * count, sizeof *variables);
    fragma_effect_pass_desc *passes = reading_allocate(reading, count, sizeof *passes);
    reading->inputs =
        (fragma_effect_variable_desc **)reading_allocate(reading, 2 * count + 2, sizeof(void *));
    reading->passes =
        (fragma_effect_pass_desc **)reading_allocate(reading, count + 1, sizeof(void *));
    if (!variables || !passes || !reading->inputs || !reading->passes)
        return FAIL_MEMORY();
    reading->parameters = reading->inputs + count + 1;
    reading->spare_variables = variables;
    reading->spare_passes = passes;
    reading->shader.inputs = (const fragma_effect_variable_desc *const *)reading->inputs;
    reading->shader.parameters = (const fragma_effect_variable_desc *const *)reading->parameters;
    reading->shader.passes = (const fragma_effect_pass_desc *const *)reading->passes;
    return FRAGMA_OK;
}

static fragma_effect_variable_desc *take_variable(struct effect_reading *reading)
{
    reading->spare_variables->size = sizeof *reading->spare_variables;
    return reading->spare_variables++;
}

fragma_effect_variable_desc *reading_add_input(struct effect_reading *reading)
{
    return reading->inputs[reading->input_count++] = take_variable(reading);
}

fragma_effect_variable_desc *reading_add_parameter(struct effect_reading *reading)
{
    return reading->parameters[reading->parameter_count++] = take_variable(reading);
}

fragma_effect_pass_desc *reading_add_pass(struct effect_reading *reading)
{
    reading->spare_passes->size = sizeof *reading->spare_passes;
    return reading->passes[reading->pass_count++] = reading->spare_passes++;
}

fragma_status reading_bind(struct effect_reading *reading, const fragma_binding_desc **list,
                           const char *sampler, const char *source,
                           const fragma_sampling_desc *sampling)
{
    struct {
        fragma_binding_desc binding;
        fragma_sampling_desc sampling;
    } *made = reading_allocate(reading, 1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    made->binding = (fragma_binding_desc){sizeof made->binding, sampler, source};
    if (sampling) {
        made->sampling = *sampling;
        made->binding.sampling = &made->sampling;
    }
    while (*list)
        list++;
    *list = &made->binding;
    return FRAGMA_OK;
}

fragma_status reading_prepare(struct effect_reading *reading, const char *input, const char *code,
                              const char **buffer)
{
    const fragma_binding_desc **bindings =
        (const fragma_binding_desc **)reading_allocate(reading, 2, sizeof(void *));
    fragma_effect_pass_desc *pass = reading_add_pass(reading);
    pass->path = reading->shader.path;
    pass->source = code;
    pass->bindings = bindings;
    pass->size_of = input;
    pass->buffer = *buffer = reading_format(reading, "%s, form %zu", input, reading->pass_count);
    if (!bindings || !code || !*buffer)
        return FAIL_MEMORY();
    return reading_bind(reading, bindings, "source", input, NULL);
}

void reading_fail(const struct effect_reading *reading, int line, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fragma_fail(FRAGMA_ERROR_SHADER, "%s:%d: %s", reading->shader.path, line, cause);
}

/* A walk over text that cJSON has accepted, since its values do not say where they were. */
struct cursor {
    const char *at;
    int line;
    int zero_line; /* Of the first \u0000, at which cJSON would cut a string short. */
};

static void advance(struct cursor *cursor, const char *to)
{
    for (; cursor->at < to; cursor->at++)
        cursor->line += *cursor->at == '\n' || (*cursor->at == '\r' && cursor->at[1] != '\n');
}

static void skip_separators(struct cursor *cursor)
{
    const char *at = cursor->at;
    while (*at && ((unsigned char)*at <= ' ' || strchr(",:]}", *at)))
        at++;
    advance(cursor, at);
}

static void skip_token(struct cursor *cursor)
{
    const char *at = cursor->at + 1;
    if (*cursor->at == '"') {
        for (; *at != '"'; at += 1 + (*at == '\\'))
            if (!cursor->zero_line && strncmp(at, "\\u0000", 6) == 0)
                cursor->zero_line = cursor->line;
        at++;
    } else if (*cursor->at != '{' && *cursor->at != '[') {
        at += strspn(at, "0123456789+-.eErulas");
    }
    advance(cursor, at);
}

/* The field for a number's whole part is free, since nothing here reads it. */
static void number_lines(struct cursor *cursor, cJSON *value)
{
    skip_separators(cursor);
    value->valueint = cursor->line;
    if (value->string) {
        skip_token(cursor);
        skip_separators(cursor);
    }
    skip_token(cursor);
    for (cJSON *child = value->child; child; child = child->next)
        number_lines(cursor, child);
}

int json_line(const cJSON *value)
{
    return value->valueint;
}

/* Whether the text stops inside a bracket or a string. */
static bool is_cut_short(const char *at, const char *end)
{
    int depth = 0;
    bool in_string = false;
    for (; at < end; at += 1 + (in_string && *at == '\\')) {
        in_string ^= *at == '"';
        depth += in_string ? 0 : (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    }
    return depth > 0;
}

/* cJSON may stop just past the start of what it cannot take. */
static fragma_status fail_syntax(const struct effect_reading *reading, struct cursor cursor,
                                 const char *place, const char *end)
{
    const char *start = cursor.at;
    const char *before = place - (place > start && !strchr("]}", *place));
    const bool closes = before < end && strchr("]}", *before);
    while (before > start && strchr(" \t\r\n", *--before))
        continue;
    const bool trails = closes && *before == ',';
    advance(&cursor, trails ? before : place);
    if (trails ||
        (is_cut_short(start, end) && place + 1 + strspn(place + (place < end), " \t\r\n") >= end)) {
        reading_fail(reading, cursor.line, "%s",
                     trails ? "JSON allows no comma after the last entry"
                            : "the JSON ends before it is complete");
        return FRAGMA_ERROR_SHADER;
    }
    const char *from = place;
    while (from > start && place - from < 30 && !strchr("\r\n", from[-1]))
        from--;
    while (from < place && (strchr(" \t", *from) || (*from & 0xc0) == 0x80))
        from++;
    const char *to = place;
    while (to < end && (to - place < 20 || (*to & 0xc0) == 0x80) && !strchr("\r\n", *to))
        to++;
    reading_fail(reading, cursor.line, "the JSON is malformed near '%.*s'", (int)(to - from), from);
    return FRAGMA_ERROR_SHADER;
}

fragma_status reading_parse(struct effect_reading *reading, const char *start, const char *end)
{
    struct cursor cursor = {reading->shader.source, 1};
    advance(&cursor, start);
    const char *place = start;
    if (strncmp(start, "\xef\xbb\xbf", 3) != 0)
        reading->json = cJSON_ParseWithLengthOpts(start, (size_t)(end - start), &place, false);
    if (reading->json)
        place += strspn(place, " \t\r\n");
    if (!reading->json)
        return fail_syntax(reading, cursor, place, end);
    if (place < end) {
        advance(&cursor, place);
        reading_fail(reading, cursor.line, "there is more text after the JSON has ended");
        return FRAGMA_ERROR_SHADER;
    }
    number_lines(&cursor, reading->json);
    if (!cursor.zero_line)
        return FRAGMA_OK;
    reading_fail(reading, cursor.zero_line, "a string holds a zero character");
    return FRAGMA_ERROR_SHADER;
}

const cJSON *json_member(const cJSON *object, const char *key)
{
    const cJSON *member = cJSON_IsObject(object) ? cJSON_GetObjectItem(object, key) : NULL;
    return cJSON_IsNull(member) ? NULL : member;
}

const char *json_string(const cJSON *object, const char *key)
{
    const cJSON *member = json_member(object, key);
    return cJSON_IsString(member) ? member->valuestring : NULL;
}

fragma_status reading_objects(const struct effect_reading *reading, const cJSON *object,
                              const char *key, const cJSON **list)
{
    *list = json_member(object, key);
    if (*list && !cJSON_IsArray(*list))
        return FAIL_VALUE(reading, *list, "%s must be a list", key);
    for (const cJSON *entry = *list ? (*list)->child : NULL; entry; entry = entry->next)
        if (!cJSON_IsObject(entry))
            return FAIL_VALUE(reading, entry, "each entry of %s must be an object", key);
    return FRAGMA_OK;
}

fragma_status reading_flag(const struct effect_reading *reading, const cJSON *object,
                           const char *key, bool *flag)
{
    const cJSON *member = json_member(object, key);
    const char *word = json_string(object, key);
    *flag = word ? strcmp(word, "true") == 0 || strcmp(word, "1") == 0
                 : cJSON_IsTrue(member) || (cJSON_IsNumber(member) && member->valuedouble > 0);
    if (word ? *flag || strcmp(word, "false") == 0 || strcmp(word, "0") == 0
             : !member || cJSON_IsBool(member) || cJSON_IsNumber(member))
        return FRAGMA_OK;
    return FAIL_VALUE(reading, member, "%s must be true or false", key);
}
