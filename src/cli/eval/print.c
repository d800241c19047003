#include "cli/eval/print.h"

#include "cli/console.h"
#include "cli/elements.h"
#include "cli/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Beyond MOST_SHOWN elements, only EDGE items show at each end of an axis. */
enum { MOST_SHOWN = 1000, EDGE = 3 };

struct printer {
    fragma_array_info info;
    const void *values;
    bool json, abridged;
    int width; /* Of the widest element, which a first round measures. */
    char *text;
    size_t length, capacity;
};

static void add(struct printer *printer, int width, const char *text)
{
    const size_t room = printer->length + strlen(text) + (size_t)width + 1;
    if (room > printer->capacity) {
        printer->capacity = 2 * room;
        printer->text = reallocate(printer->text, printer->capacity);
    }
    printer->length += (size_t)snprintf(printer->text + printer->length,
                                        printer->capacity - printer->length, "%*s", width, text);
}

/* The fewest digits that tell a value from its neighbours of `bits` significant bits. */
static struct number_text shortest_text(double value, int bits)
{
    struct number_text number = number_text(value);
    for (int digits = 1; digits < 10 && isnormal(value); digits++) {
        char text[sizeof number.text];
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        const double read = strtod(text, NULL);
        if (fabs(read - value) < ldexp(1, ilogb(fmin(fabs(read), fabs(value))) - bits))
            return number_text(read);
    }
    return number;
}

static void add_element(struct printer *printer, int64_t index)
{
    const fragma_type type = printer->info.type;
    struct number_text number = element_text(printer->values, type, (size_t)index);
    const double value = strtod(number.text, NULL);
    if (type == FRAGMA_BOOL)
        (void)snprintf(
            number.text, sizeof number.text, "%s",
            (const char *[]){"False", "True", "false", "true"}[2 * printer->json + (value != 0)]);
    else if (!printer->json && (type == FRAGMA_F16 || type == FRAGMA_F32))
        number = shortest_text(value, type == FRAGMA_F16 ? 11 : 24);
    const char *quote = printer->json && !isfinite(value) ? "\"" : "";
    if (!printer->json && (int)strlen(number.text) > printer->width)
        printer->width = (int)strlen(number.text);
    add(printer, 0, quote);
    add(printer, printer->width, number.text);
    add(printer, 0, quote);
}

static void add_separator(struct printer *printer, int axis)
{
    const int rank = printer->info.rank;
    add(printer, 0,
        printer->json      ? ","
        : axis == rank - 1 ? ", "
        : axis == rank - 2 ? ",\n"
                           : ",\n\n");
    if (!printer->json && axis < rank - 1)
        add(printer, axis + 1, "");
}

/* `index` counts through the axes before this one. */
static void add_block(struct printer *printer, int axis, int64_t index)
{
    if (axis == printer->info.rank) {
        add_element(printer, index);
        return;
    }
    const int64_t side = printer->info.shape[axis];
    add(printer, 0, "[");
    for (int64_t i = 0; i < side; i++) {
        if (i)
            add_separator(printer, axis);
        if (printer->abridged && i == EDGE && side > 2 * (int64_t)EDGE) {
            add(printer, 0, "...");
            i = side - EDGE - 1;
        } else {
            add_block(printer, axis + 1, index * side + i);
        }
    }
    add(printer, 0, "]");
}

static fragma_status print_text(const struct printer *printer, struct label label)
{
    if (printer->json) {
        cJSON *line = cJSON_CreateObject();
        if (label.file)
            cJSON_AddItemToObject(line, "file", json_text(label.file));
        if (label.frame >= 0)
            cJSON_AddItemToObject(line, "frame", json_integer(label.frame));
        cJSON_AddRawToObject(line, "result", printer->text);
        return print_json(line);
    }
    char *heading = format_text("%s", label.file ? label.file : "");
    if (label.frame >= 0)
        append_text(&heading, "%sframe %" PRId64, label.file ? ", " : "", label.frame);
    if (*heading)
        append_text(&heading, strchr(printer->text, '\n') ? ":\n" : ": ");
    const fragma_status status = print_line("%s%s", heading, printer->text);
    free(heading);
    return status;
}

fragma_status print_result(fragma_array *array, struct label label, bool json)
{
    struct printer printer = {.info = {sizeof printer.info}, .json = json};
    TRY(fragma_array_get_info(array, &printer.info));
    void *values = printer.info.bytes < SIZE_MAX ? malloc((size_t)printer.info.bytes + 1) : NULL;
    if (!values)
        return FAIL(FRAGMA_ERROR_MEMORY, "the result is too large to print; save it with -o");
    printer.values = values;
    printer.abridged =
        !json && (!printer.info.bytes ||
                  printer.info.bytes > MOST_SHOWN * fragma_type_size(printer.info.type));
    fragma_status status = fragma_array_read(array, NULL, values);
    for (int round = json; round < 2 && !status; round++) {
        printer.length = 0;
        add_block(&printer, 0, 0);
    }
    if (!status)
        status = print_text(&printer, label);
    free(printer.text);
    free(values);
    return status;
}

struct plan {
    const struct binding *inputs;
    int input_count, passes;
    cJSON *steps, *reads;
};

static void add_step(void *user, const fragma_step_info *step)
{
    struct plan *plan = user;
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(plan->steps, entry);
    cJSON_AddItemToObject(entry, "description", json_text(step->description));
    cJSON_AddNumberToObject(entry, "passes", step->passes);
    cJSON *names = cJSON_AddArrayToObject(entry, "reads");
    for (int i = 0; i < plan->input_count; i++)
        for (int read = 0; read < step->array_count; read++)
            if (step->arrays[read] == plan->inputs[i].array) {
                cJSON *count = cJSON_GetArrayItem(plan->reads, i);
                cJSON_SetNumberHelper(count, count->valuedouble + 1);
                cJSON_AddItemToArray(names, json_text(plan->inputs[i].name));
            }
    plan->passes += step->passes;
}

static fragma_status print_steps(const struct plan *plan)
{
    char *text = NULL;
    int number = 1;
    for (const cJSON *step = plan->steps->child; step; step = step->next) {
        const int passes = cJSON_GetObjectItem(step, "passes")->valueint;
        append_text(&text, "%d. %s", number++,
                    cJSON_GetObjectItem(step, "description")->valuestring);
        if (passes != 1)
            append_text(&text, ", in %d passes", passes);
        const cJSON *first = cJSON_GetObjectItem(step, "reads")->child;
        for (const cJSON *name = first; name; name = name->next)
            append_text(&text, "%s%s", name == first ? "; reads " : ", ", name->valuestring);
        append_text(&text, "\n");
    }
    append_text(&text, "%d pass%s", plan->passes, plan->passes == 1 ? "" : "es");
    for (const cJSON *count = plan->reads->child; count; count = count->next)
        append_text(&text, "; %s is read %d time%s", count->string, count->valueint,
                    count->valueint == 1 ? "" : "s");
    const fragma_status status = print_line("%s", text);
    free(text);
    return status;
}

fragma_status print_plan(fragma_context *context, fragma_node *const *nodes, int count,
                         const struct binding *inputs, int input_count, bool json)
{
    cJSON *line = cJSON_CreateObject(), *passes = cJSON_AddNumberToObject(line, "passes", 0);
    struct plan plan = {inputs, input_count, .reads = cJSON_AddObjectToObject(line, "reads")};
    plan.steps = cJSON_AddArrayToObject(line, "steps");
    for (int i = 0; i < input_count; i++)
        cJSON_AddNumberToObject(plan.reads, inputs[i].name, 0);
    fragma_status status = fragma_explain(context, nodes, count, add_step, &plan);
    cJSON_SetNumberHelper(passes, plan.passes);
    if (!status && json)
        return print_json(line);
    if (!status)
        status = print_steps(&plan);
    cJSON_Delete(line);
    return status;
}

fragma_status print_functions(bool json)
{
    const char *family = "";
    for (int32_t i = 0; i < fragma_function_count(); i++) {
        fragma_function_info info = {.size = sizeof info};
        TRY(fragma_function_get_info(i, &info));
        if (json) {
            cJSON *line = cJSON_CreateObject();
            cJSON_AddStringToObject(line, "name", info.name);
            cJSON_AddStringToObject(line, "aliases", info.aliases);
            cJSON_AddStringToObject(line, "parameters", info.parameters);
            cJSON_AddStringToObject(line, "family", info.family);
            cJSON_AddStringToObject(line, "summary", info.summary);
            TRY(print_json(line));
            continue;
        }
        if (strcmp(family, info.family) != 0)
            TRY(print_line("%s%s", i ? "\n" : "", info.family));
        family = info.family;
        TRY(print_line("  %s(%s)%s%s\n      %s", info.name, info.parameters,
                       *info.aliases ? ", also " : "", info.aliases, info.summary));
    }
    return FRAGMA_OK;
}
