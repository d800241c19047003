#include "cli/percentiles.h"

#include "cli/values.h"

#include <stdlib.h>
#include <string.h>

static fragma_status add_percentile(const char *word, struct percentiles *list)
{
    double value;
    if (parse_number(word, &value) || !(value >= 0 && value <= 100))
        return FAIL_USAGE("--percentile: '%s' is not a number from 0 to 100", word);
    for (int i = 0; i < list->count; i++)
        if (list->values[i] == value)
            return FRAGMA_OK;
    if (list->count == MOST_PERCENTILES)
        return FAIL_USAGE("at most %d percentiles can be given", MOST_PERCENTILES);
    list->values[list->count++] = value + 0.0;
    return FRAGMA_OK;
}

static fragma_status add_list(const char *word, struct percentiles *list)
{
    for (;; word++) {
        const size_t length = strcspn(word, ",");
        char *item = format_text("%.*s", (int)length, word);
        const fragma_status status = add_percentile(item, list);
        free(item);
        word += length;
        if (status || !*word)
            return status;
    }
}

fragma_status percentiles_parse(const struct words *words, bool median, struct percentiles *list)
{
    *list = (struct percentiles){.ends_in_median = median};
    for (int i = 0; i < words->count; i++)
        TRY(add_list(words->items[i], list));
    if (median)
        list->values[list->count++] = 50;
    return FRAGMA_OK;
}

/* The collapsed axes stay, with a length of 1. */
static fragma_status compute(fragma_array *array, fragma_argument percents,
                             const fragma_reduce_desc *desc, fragma_array **result)
{
    fragma_context *context = fragma_array_context(array);
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(array, &info));
    const bool narrow = !desc->type && (info.type == FRAGMA_F16 || info.type == FRAGMA_F32);
    const fragma_argument sides[] = {FRAGMA_INTEGER(info.height), FRAGMA_INTEGER(info.width),
                                     FRAGMA_INTEGER(info.channels)};
    const fragma_argument axes[] = {FRAGMA_INTEGER(0), FRAGMA_INTEGER(1)};
    fragma_node *given, *picture = NULL, *found = NULL;
    TRY(fragma_node_from_array(array, &given));
    fragma_status status = fragma_node_call(
        context, "reshape",
        FRAGMA_CALL(FRAGMA_NODE(given), {NULL, FRAGMA_ARGUMENT_LIST, 3, {.items = sides}}),
        &picture);
    const fragma_argument arguments[] = {FRAGMA_NODE(picture),
                                         percents,
                                         {"axis",
                                          FRAGMA_ARGUMENT_LIST,
                                          desc->axis ? 1 : 2,
                                          {.items = &axes[desc->axis == FRAGMA_COLLAPSE_X]}},
                                         FRAGMA_TRUTH(true, .name = "keepdims")};
    if (!status)
        status = fragma_node_call(context, desc->skip_nan ? "nanpercentile" : "percentile",
                                  FRAGMA_DESC(call, .arguments = arguments, .count = 4,
                                              .precision = narrow ? FRAGMA_F32 : FRAGMA_F64),
                                  &found);
    status = status ? status : fragma_compute(context, &found, 1, NULL, result);
    fragma_node_destroy(found);
    fragma_node_destroy(picture);
    fragma_node_destroy(given);
    return status;
}

fragma_status percentiles_add(const struct percentiles *list, fragma_array *array, bool skip_nan,
                              cJSON *line)
{
    fragma_argument items[COUNT_OF(list->values)];
    double values[COUNT_OF(list->values) * 4];
    for (int i = 0; i < list->count; i++)
        items[i] = (fragma_argument)FRAGMA_REAL(list->values[i]);
    fragma_array_info info = {.size = sizeof info};
    fragma_array *found;
    TRY(fragma_array_get_info(array, &info));
    TRY(compute(array, (fragma_argument){NULL, FRAGMA_ARGUMENT_LIST, list->count, {.items = items}},
                FRAGMA_DESC(reduce, .skip_nan = skip_nan, .type = FRAGMA_F64), &found));
    const fragma_status status = fragma_array_read(found, NULL, values);
    fragma_array_destroy(found);
    for (int i = 0; i < list->count && !status; i++) {
        char *name = list->ends_in_median && i == list->count - 1
                         ? format_text("median")
                         : format_text("p%.15g", list->values[i]);
        for (int channel = 0; channel < info.channels; channel++)
            cJSON_AddItemToArray(json_list_named(line, name),
                                 json_number(values[i * info.channels + channel]));
        free(name);
    }
    return status;
}

fragma_status percentile_to_array(fragma_array *array, double percent,
                                  const fragma_reduce_desc *desc, fragma_array **result)
{
    fragma_array *found;
    TRY(compute(array, (fragma_argument)FRAGMA_REAL(percent), desc, &found));
    /* The mean of one value is that value, in the shape and type that a statistic has. */
    const fragma_status status = fragma_reduce_to_array(
        found,
        FRAGMA_DESC(reduce, .statistics = FRAGMA_STAT_MEAN, .axis = desc->axis, .type = desc->type),
        result);
    fragma_array_destroy(found);
    return status;
}
