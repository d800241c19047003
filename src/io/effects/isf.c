#include "io/effects/isf.h"

#include "base/numbers.h"
#include "io/effects/isf_inputs.h"

#include <math.h>
#include <string.h>

#define SPACES " \t\r\n"

/* The inside of a comment. `end` is the text's end where the comment is never closed. */
struct header {
    const char *start, *end;
};

static bool mentions(struct header header, const char *word)
{
    const char *found = strstr(header.start, word);
    return found && found < header.end;
}

/* Plain shaders for other hosts, such as VEDA, also start with JSON, and declare their uniforms. */
static bool is_header(const char *path, struct header header)
{
    static const char *const names[] = {"FragNormCoord", "RENDERSIZE", "PASSINDEX", "IMG_"};
    const char *first = header.start + strspn(header.start, SPACES);
    const char *extension = strrchr(path, '.');
    if (mentions(header, "\"ISFVSN\"") || (strchr("{\"", *first) && mentions(header, "\"INPUTS\"")))
        return true;
    if (*first != '{')
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strstr(header.end, names[i]))
            return true;
    return extension && strcmp(extension, ".fs") == 0 && !strstr(header.end, "uniform ");
}

/* A licence may come before the header. `start` is NULL where there is none. */
static struct header find_header(const char *path, const char *source)
{
    const char *at = source + (strncmp(source, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (int comments = 0; comments < 64;) {
        at += strspn(at, SPACES);
        if (strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\r\n");
            continue;
        }
        if (strncmp(at, "/*", 2) != 0)
            break;
        const char *end = strstr(at + 2, "*/");
        const struct header header = {at + 2, end ? end : at + strlen(at)};
        if (is_header(path, header))
            return header;
        at = header.end + (end ? 2 : 0);
        comments++;
    }
    return (struct header){0};
}

bool isf_is(const char *path, const char *source)
{
    return find_header(path, source).start != NULL;
}

static fragma_status check_version(const struct effect_reading *reading)
{
    const cJSON *version = json_member(reading->json, "ISFVSN");
    const char *text = json_string(reading->json, "ISFVSN");
    if (!version || (text ? *text && strchr("12", *text) && strchr(".", text[1])
                          : version->valuedouble >= 1 && version->valuedouble < 3))
        return FRAGMA_OK;
    return FAIL_VALUE(reading, version, "ISFVSN must be 1 or 2, the versions that fragma reads");
}

/* Version 1 lists its imports, each with a NAME. */
static fragma_status read_import(struct effect_reading *reading, const cJSON *entry)
{
    const char *name = entry->string ? entry->string : json_string(entry, "NAME");
    if (!name)
        return FAIL_VALUE(reading, entry, "an entry of IMPORTED needs a NAME");
    if (cJSON_IsArray(json_member(entry, "PATH")))
        return FAIL(FRAGMA_ERROR_UNSUPPORTED, "%s:%d: %s is a cube map, which fragma cannot sample",
                    reading->shader.path, json_line(entry), name);
    fragma_effect_variable_desc *input = reading_add_input(reading);
    input->name = name;
    input->path = json_string(entry, "PATH");
    input->line = json_line(input->path ? json_member(entry, "PATH") : entry);
    if (!input->path || !*input->path)
        return FAIL_VALUE(reading, entry, "the import %s needs a PATH, which is a string", name);
    return FRAGMA_OK;
}

/* Leaves `*side` as it is where the object lacks the key. */
static fragma_status read_side(struct effect_reading *reading, const cJSON *object, const char *key,
                               const char **side)
{
    const cJSON *value = json_member(object, key);
    if (!value)
        return FRAGMA_OK;
    if (cJSON_IsString(value))
        *side = value->valuestring;
    else if (cJSON_IsNumber(value) && fabs(value->valuedouble) < INT32_MAX)
        *side = reading_format(reading, "%d", (int)value->valuedouble);
    else
        return FAIL_VALUE(reading, value, "%s must be a size, or an expression in a string", key);
    return *side ? FRAGMA_OK : FAIL_MEMORY();
}

/* From a pass, or in version 1 also from an entry of PERSISTENT_BUFFERS. */
static fragma_status read_buffer(struct effect_reading *reading, const cJSON *object,
                                 fragma_effect_pass_desc *pass)
{
    bool is_float, is_persistent;
    TRY(reading_flag(reading, object, "FLOAT", &is_float));
    TRY(reading_flag(reading, object, "PERSISTENT", &is_persistent));
    TRY(read_side(reading, object, "WIDTH", &pass->width));
    TRY(read_side(reading, object, "HEIGHT", &pass->height));
    pass->type = is_float ? FRAGMA_F32 : pass->type;
    pass->persistent |= is_persistent;
    if (json_member(object, "WIDTH"))
        pass->line = json_line(json_member(object, "WIDTH"));
    return FRAGMA_OK;
}

static const char *persistent_name(const cJSON *entry)
{
    return entry->string ? entry->string : cJSON_IsString(entry) ? entry->valuestring : NULL;
}

static fragma_effect_pass_desc *find_writer(const struct effect_reading *reading, const char *name)
{
    for (size_t i = reading->pass_count; i--;)
        if (reading->passes[i]->buffer && strcmp(reading->passes[i]->buffer, name) == 0)
            return reading->passes[i];
    return NULL;
}

static fragma_status read_pass(struct effect_reading *reading, const cJSON *entry,
                               const cJSON *persistent, const fragma_binding_desc **bindings)
{
    const cJSON *target = json_member(entry, "TARGET");
    if (target && !cJSON_IsString(target))
        return FAIL_VALUE(reading, target, "TARGET must be a string");
    const char *name = target && *target->valuestring ? target->valuestring : NULL;
    /* A buffer's size and type belong to its name, so a second writer shares them. */
    const fragma_effect_pass_desc *earlier = name ? find_writer(reading, name) : NULL;
    fragma_effect_pass_desc *pass = reading_add_pass(reading);
    pass->buffer = name;
    pass->type = name ? FRAGMA_U8 : FRAGMA_TYPE_DEFAULT;
    if (earlier)
        *pass = *earlier;
    pass->bindings = bindings;
    pass->line = json_line(target ? target : entry);
    for (const cJSON *at = name && persistent ? persistent->child : NULL; at; at = at->next)
        if (strcmp(persistent_name(at), name) == 0) {
            pass->persistent = true;
            TRY(read_buffer(reading, at, pass));
        }
    return read_buffer(reading, entry, pass);
}

static fragma_status read_passes(struct effect_reading *reading, const cJSON *passes,
                                 const cJSON *persistent, const fragma_binding_desc **bindings)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, persistent)
        if (!persistent_name(entry))
            return FAIL_VALUE(reading, entry, "PERSISTENT_BUFFERS must hold names");
    cJSON_ArrayForEach (entry, passes)
        TRY(read_pass(reading, entry, persistent, bindings));
    if (!passes || !passes->child)
        reading_add_pass(reading)->bindings = bindings;
    cJSON_ArrayForEach (entry, persistent)
        if (!find_writer(reading, persistent_name(entry))) {
            fragma_effect_variable_desc *empty = reading_add_input(reading);
            empty->name = persistent_name(entry);
            empty->need = FRAGMA_NEED_OPTIONAL;
            empty->line = json_line(entry);
        }
    return FRAGMA_OK;
}

/* A member that is missing, a list or an object. */
static fragma_status read_collection(const struct effect_reading *reading, const char *key,
                                     const cJSON **collection)
{
    *collection = json_member(reading->json, key);
    if (*collection && !cJSON_IsArray(*collection) && !cJSON_IsObject(*collection))
        return FAIL_VALUE(reading, *collection, "%s must be an object or a list", key);
    return FRAGMA_OK;
}

/* Pictures that are given without a name go to the inputs in order, so the filter's own is first.
 */
static void put_filtered_first(const struct effect_reading *reading)
{
    static const char *const names[] = {"endImage", "startImage", "inputImage"};
    for (size_t n = 0; n < COUNT_OF(names); n++)
        for (size_t i = 1; i < reading->input_count; i++) {
            fragma_effect_variable_desc *input = reading->inputs[i];
            if (strcmp(input->name, names[n]) != 0)
                continue;
            memmove((void *)(reading->inputs + 1), (void *)reading->inputs, i * sizeof(void *));
            reading->inputs[0] = input;
            break;
        }
}

static fragma_status read_members(struct effect_reading *reading)
{
    enum { MAX_ENTRIES = 4096 };
    const cJSON *inputs, *passes, *imports, *persistent, *entry;
    TRY(reading_objects(reading, reading->json, "INPUTS", &inputs));
    TRY(reading_objects(reading, reading->json, "PASSES", &passes));
    TRY(read_collection(reading, "IMPORTED", &imports));
    TRY(read_collection(reading, "PERSISTENT_BUFFERS", &persistent));
    const size_t count = (size_t)cJSON_GetArraySize(inputs) + (size_t)cJSON_GetArraySize(passes) +
                         (size_t)cJSON_GetArraySize(imports) +
                         (size_t)cJSON_GetArraySize(persistent);
    if (count > MAX_ENTRIES)
        return FAIL_VALUE(reading, reading->json, "a header has at most %d inputs and passes",
                          MAX_ENTRIES);
    TRY(reading_reserve(reading, count + 1));
    const fragma_binding_desc **bindings =
        (const fragma_binding_desc **)reading_allocate(reading, count + 1, sizeof(void *));
    if (!bindings)
        return FAIL_MEMORY();
    cJSON_ArrayForEach (entry, inputs)
        TRY(isf_read_input(reading, entry, bindings));
    put_filtered_first(reading);
    cJSON_ArrayForEach (entry, imports)
        TRY(read_import(reading, entry));
    return read_passes(reading, passes, persistent, bindings);
}

fragma_status isf_read(struct effect_reading *reading)
{
    const struct header header = find_header(reading->shader.path, reading->shader.source);
    REQUIRE(header.end);
    TRY(reading_parse(reading, header.start, header.end));
    if (!cJSON_IsObject(reading->json) || !*header.end)
        return FAIL_VALUE(reading, reading->json,
                          "the header must be a JSON object in a comment that is closed");
    TRY(check_version(reading));
    reading->shader.dialect = FRAGMA_DIALECT_ISF;
    reading->shader.description = json_string(reading->json, "DESCRIPTION");
    reading->shader.credit = json_string(reading->json, "CREDIT");
    return read_members(reading);
}
