/* A shader becomes one JSON object, which is either printed or laid out as a table. */
#include "cli/run/describe.h"

#include "cli/console.h"
#include "cli/json.h"

#include <fragma/mpv.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const sections[] = {[FRAGMA_ROLE_INPUT] = "inputs",
                                       [FRAGMA_ROLE_OUTPUT] = "outputs",
                                       [FRAGMA_ROLE_UNIFORM] = "parameters"};
static const fragma_role roles[] = {FRAGMA_ROLE_INPUT, FRAGMA_ROLE_UNIFORM, FRAGMA_ROLE_OUTPUT};

static void add_text(cJSON *object, const char *key, const char *text)
{
    if (text && *text)
        cJSON_AddItemToObject(object, key, json_text(text));
}

/* A float has the fewest digits that read back as that float. */
static cJSON *json_component(const fragma_effect_variable_desc *variable, double value)
{
    if (variable->glsl_type[0] == 'b')
        return cJSON_CreateBool(value != 0);
    char digits[32];
    for (int count = 1; count <= 9 && variable->type == FRAGMA_F32; count++) {
        (void)snprintf(digits, sizeof digits, "%.*g", count, value);
        if ((double)strtof(digits, NULL) == value)
            return json_number(strtod(digits, NULL));
    }
    return json_number(value);
}

static void add_values(cJSON *object, const char *key, const fragma_effect_variable_desc *variable,
                       const double *values)
{
    if (!values)
        return;
    cJSON *list = variable->components > 1 ? cJSON_AddArrayToObject(object, key) : NULL;
    for (int i = 0; list && i < variable->components; i++)
        cJSON_AddItemToArray(list, json_component(variable, values[i]));
    if (!list)
        cJSON_AddItemToObject(object, key, json_component(variable, *values));
}

static void add_variable(cJSON *shader, fragma_role role,
                         const fragma_effect_variable_desc *variable)
{
    static const char *const meanings[] = {NULL,       "color",    "point",  "event", "audio",
                                           "spectrum", "built-in", "buffer", "mesh"};
    cJSON *object = cJSON_CreateObject();
    add_text(object, "name", variable->name);
    add_text(object, "type", *variable->glsl_type ? variable->glsl_type : "unused");
    add_text(object, "meaning", meanings[variable->meaning]);
    add_text(object, "label", variable->label);
    add_values(object, "default", variable, variable->defaults);
    add_values(object, "min", variable, variable->minimum);
    add_values(object, "max", variable, variable->maximum);
    cJSON *choices = variable->choice_count ? cJSON_AddArrayToObject(object, "choices") : NULL;
    for (int i = 0; i < variable->choice_count; i++) {
        cJSON *choice = cJSON_CreateObject();
        cJSON_AddItemToObject(choice, "value",
                              json_number(variable->choices ? variable->choices[i] : i));
        add_text(choice, "label", variable->choice_labels ? variable->choice_labels[i] : NULL);
        cJSON_AddItemToArray(choices, choice);
    }
    add_text(object, "file", variable->path);
    if (role == FRAGMA_ROLE_INPUT)
        cJSON_AddBoolToObject(object, "required",
                              variable->used && !variable->array &&
                                  variable->need == FRAGMA_NEED_REQUIRED);
    cJSON_AddItemToArray(cJSON_GetObjectItem(shader, sections[role]), object);
}

static cJSON *start_shader(const char *path, const char *dialect)
{
    cJSON *shader = cJSON_CreateObject();
    add_text(shader, "file", path);
    add_text(shader, "dialect", dialect);
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        cJSON_AddArrayToObject(shader, sections[roles[i]]);
    return shader;
}

/* As -u takes it. */
static void append_value(char **text, const cJSON *value)
{
    if (cJSON_IsArray(value)) {
        for (const cJSON *part = value->child; part; part = part->next) {
            append_value(text, part);
            append_text(text, "%s", part->next ? "," : "");
        }
    } else if (value->valuestring) {
        append_text(text, "%s", value->valuestring);
    } else if (cJSON_IsBool(value)) {
        append_text(text, "%s", cJSON_IsTrue(value) ? "true" : "false");
    } else {
        append_text(text, "%s", number_text(value->valuedouble).text);
    }
}

/* Says whether the object has the key. */
static bool append_member(char **text, const char *before, const cJSON *object, const char *key)
{
    const cJSON *value = cJSON_GetObjectItem(object, key);
    if (value) {
        append_text(text, "%s", before);
        append_value(text, value);
    }
    return value != NULL;
}

static const char *text_at(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static void append_variable(char **text, const cJSON *variable)
{
    const cJSON *choices = cJSON_GetObjectItem(variable, "choices");
    char *notes = format_text("%s", "");
    append_member(&notes, "; ", variable, "label");
    append_member(&notes, "; ", variable, "meaning");
    append_member(&notes, "; default ", variable, "default");
    const bool has_least = append_member(&notes, "; from ", variable, "min");
    append_member(&notes, has_least ? " to " : "; up to ", variable, "max");
    for (const cJSON *choice = choices ? choices->child : NULL; choice; choice = choice->next) {
        append_member(&notes, choice == choices->child ? "; one of " : ", ", choice, "value");
        if (text_at(choice, "label"))
            append_text(&notes, " (%s)", text_at(choice, "label"));
    }
    const bool has_file = append_member(&notes, "; ", variable, "file");
    const cJSON *required = cJSON_GetObjectItem(variable, "required");
    if (required && has_file == (bool)cJSON_IsTrue(required))
        append_text(&notes, has_file ? " is missing" : "; optional");
    append_text(text, "\n  %-20s %-*s%s", text_at(variable, "name"), *notes ? 11 : 0,
                text_at(variable, "type"), *notes ? notes + 2 : "");
    free(notes);
}

/* Frees the object. */
static fragma_status print_shader(struct session *session, cJSON *shader)
{
    if (session_options(session)->json)
        return print_json(shader);
    char *text = format_text("%s: %s", text_at(shader, "file"), text_at(shader, "dialect"));
    append_member(&text, "\npasses: ", shader, "passes");
    append_member(&text, "\ndescription: ", shader, "description");
    append_member(&text, "\ncredit: ", shader, "credit");
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        const cJSON *list = cJSON_GetObjectItem(shader, sections[roles[i]]);
        if (list->child)
            append_text(&text, "\n%s:", list->string);
        for (const cJSON *variable = list->child; variable; variable = variable->next)
            append_variable(&text, variable);
    }
    const fragma_status status = print_line("%s", text);
    free(text);
    cJSON_Delete(shader);
    return status;
}

static fragma_status describe_mpv(struct session *session, const char *path)
{
    const fragma_mpv_shader files[] = {{.path = path}, {0}};
    fragma_mpv *mpv;
    TRY(fragma_mpv_create(FRAGMA_DESC(mpv, .shaders = files), &mpv));
    cJSON *shader = start_shader(path, "mpv");
    for (size_t r = 0; r < COUNT_OF(roles); r++)
        for (int32_t i = 0; i < fragma_mpv_variable_count(mpv, roles[r]); i++) {
            fragma_effect_variable_desc variable = {.size = sizeof variable};
            if (!fragma_mpv_get_variable(mpv, roles[r], i, &variable))
                add_variable(shader, roles[r], &variable);
        }
    fragma_mpv_destroy(mpv);
    return print_shader(session, shader);
}

static cJSON *describe_shader(const struct run_program *program, int32_t number)
{
    static const char *const dialects[] = {NULL, "glsl", "shadertoy", "isf", "transition"};
    const fragma_effect_shader_info info = run_shader_at(program, number);
    cJSON *shader = start_shader(info.path, dialects[info.dialect]);
    cJSON_AddItemToObject(shader, "passes", json_integer(info.pass_count));
    add_text(shader, "description", info.description);
    add_text(shader, "credit", info.credit);
    for (size_t r = 0; r < COUNT_OF(roles); r++)
        for (int32_t i = 0; i < fragma_effect_variable_count(program->effect, roles[r]); i++) {
            const fragma_effect_variable_desc variable = run_variable_at(program, roles[r], i);
            if (variable.shader == number)
                add_variable(shader, roles[r], &variable);
        }
    return shader;
}

static fragma_status describe_effect(struct session *session, const struct run_settings *settings,
                                     struct words shaders)
{
    struct run_inputs *inputs;
    struct run_program *program;
    TRY(run_inputs_open(session, settings, &inputs));
    TRY(run_program_create(settings, shaders, inputs, &program));
    fragma_status status = FRAGMA_OK;
    for (int32_t number = 1; number <= program->count && !status; number++)
        status = print_shader(session, describe_shader(program, number));
    run_program_destroy(program);
    return status;
}

fragma_status run_describe(struct session *session, const struct run_settings *settings,
                           struct words shaders)
{
    struct words others = {0};
    fragma_status status = FRAGMA_OK;
    for (int i = 0; i < shaders.count && !status; i++) {
        if (run_is_mpv_shader(shaders.items[i]))
            status = describe_mpv(session, shaders.items[i]);
        else
            words_add(&others, shaders.items[i]);
    }
    if (!status && (others.count || !shaders.count))
        status = describe_effect(session, settings, others);
    free(others.items);
    return status;
}
