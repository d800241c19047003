/* fragma reduce: statistics, and folds with the user's own GLSL. */
#include "cli/batch/batch.h"
#include "cli/command.h"
#include "cli/paths.h"
#include "cli/percentiles.h"
#include "cli/testing/files.h"
#include "cli/volume.h"

#include <inttypes.h>
#include <stdlib.h>

/* Beside the statistics that one pass gives. */
enum { STAT_MEDIAN = 1 << 30 };

struct settings {
    int statistics, axis, type, channels;
    bool skip_nan;
    const char *output, *shader, *map, *combine;
    struct words percentiles, defines, include_dirs;
};

struct task {
    const struct settings *settings;
    bool json, several;
    struct percentiles percentiles;
    char *fold_source; /* Made of --map and --combine, or read from a pipe. */
};

static const struct choice statistics[] = {{"sum", FRAGMA_STAT_SUM},
                                           {"mean", FRAGMA_STAT_MEAN},
                                           {"min", FRAGMA_STAT_MIN},
                                           {"max", FRAGMA_STAT_MAX},
                                           {"var", FRAGMA_STAT_VAR},
                                           {"std", FRAGMA_STAT_STD},
                                           {"argmin", FRAGMA_STAT_ARGMIN},
                                           {"argmax", FRAGMA_STAT_ARGMAX},
                                           {"count", FRAGMA_STAT_COUNT},
                                           {"nans", FRAGMA_STAT_NANS},
                                           {"infs", FRAGMA_STAT_INFS},
                                           {"median", STAT_MEDIAN},
                                           {0}};

static cJSON *json_int128(fragma_int128 value)
{
    const bool negative = value.high < 0;
    const uint64_t low = negative ? 0 - value.low : value.low;
    const uint64_t high = negative ? ~(uint64_t)value.high + (low == 0) : (uint64_t)value.high;
    uint64_t words[] = {high >> 32, high & UINT32_MAX, low >> 32, low & UINT32_MAX};
    char digits[48] = "", *first = digits + sizeof digits - 1;
    do {
        uint64_t rest = 0;
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            const uint64_t part = rest << 32 | words[i];
            words[i] = part / 10;
            rest = part % 10;
        }
        *--first = (char)('0' + rest);
    } while (words[0] | words[1] | words[2] | words[3]);
    if (negative)
        *--first = '-';
    return cJSON_CreateRaw(first);
}

static cJSON *json_place(const struct item *item, const int32_t position[2])
{
    return position[0] < 0 ? cJSON_CreateNull() : item_position(item, position);
}

static cJSON *json_statistic(const struct item *item, const fragma_stats *stats, int statistic,
                             int channel, bool exact)
{
    switch (statistic) {
    case FRAGMA_STAT_SUM:
        return exact ? json_int128(stats->exact_sum[channel]) : json_number(stats->sum[channel]);
    case FRAGMA_STAT_MEAN:
        return json_number(stats->mean[channel]);
    case FRAGMA_STAT_MIN:
        return exact ? json_int128(stats->exact_min[channel]) : json_number(stats->min[channel]);
    case FRAGMA_STAT_MAX:
        return exact ? json_int128(stats->exact_max[channel]) : json_number(stats->max[channel]);
    case FRAGMA_STAT_VAR:
        return json_number(stats->var[channel]);
    case FRAGMA_STAT_STD:
        return json_number(stats->std[channel]);
    case FRAGMA_STAT_ARGMIN:
        return json_place(item, stats->argmin[channel]);
    case FRAGMA_STAT_ARGMAX:
        return json_place(item, stats->argmax[channel]);
    case FRAGMA_STAT_COUNT:
        return json_unsigned(stats->count[channel]);
    case FRAGMA_STAT_NANS:
        return json_unsigned(stats->nans[channel]);
    default:
        return json_unsigned(stats->infs[channel]);
    }
}

static fragma_type type_of(const fragma_array *array)
{
    fragma_array_info info = {.size = sizeof info};
    return fragma_array_get_info(array, &info) ? FRAGMA_TYPE_DEFAULT : info.type;
}

static fragma_status add_statistics(const struct task *task, const struct item *item,
                                    fragma_array *array, cJSON *line)
{
    const struct settings *settings = task->settings;
    const uint32_t in_one_pass = (uint32_t)(settings->statistics & ~STAT_MEDIAN);
    const bool ranks = task->percentiles.count;
    fragma_stats stats = {.size = sizeof stats};
    if (in_one_pass || !ranks)
        TRY(fragma_reduce(
            array, FRAGMA_DESC(reduce, .statistics = in_one_pass, .skip_nan = settings->skip_nan),
            &stats));
    const fragma_type type = type_of(array);
    const bool exact = type != FRAGMA_F16 && type != FRAGMA_F32 && type != FRAGMA_F64;
    for (const struct choice *choice = statistics; choice->name; choice++)
        if (stats.statistics & (uint32_t)choice->value)
            for (int channel = 0; channel < stats.channels; channel++)
                cJSON_AddItemToArray(json_list_named(line, choice->name),
                                     json_statistic(item, &stats, choice->value, channel, exact));
    return ranks ? percentiles_add(&task->percentiles, array, settings->skip_nan, line) : FRAGMA_OK;
}

static bool folds(const struct settings *settings)
{
    return settings->shader || settings->combine;
}

static fragma_status fold(const struct task *task, fragma_array *array, fragma_array **result)
{
    const struct settings *settings = task->settings;
    return fragma_fold(array,
                       FRAGMA_DESC(fold, .path = settings->shader, .source = task->fold_source,
                                   .defines = settings->defines.items,
                                   .include_dirs = settings->include_dirs.items,
                                   .axis = (fragma_collapse)settings->axis,
                                   .type = (fragma_type)settings->type,
                                   .channels = settings->channels),
                       result);
}

static fragma_status add_fold(const struct task *task, fragma_array *array, cJSON *line)
{
    fragma_array *result;
    fragma_array_info info = {.size = sizeof info};
    union {
        float floats[4];
        int32_t ints[4];
        uint32_t uints[4];
    } values;
    TRY(fold(task, array, &result));
    fragma_status status = fragma_array_get_info(result, &info);
    status = status ? status : fragma_array_read(result, NULL, &values);
    fragma_array_destroy(result);
    TRY(status);
    for (int i = 0; i < info.channels; i++)
        cJSON_AddItemToArray(json_list_named(line, "result"),
                             info.type == FRAGMA_F32   ? json_number(values.floats[i])
                             : info.type == FRAGMA_I32 ? json_integer(values.ints[i])
                                                       : json_unsigned(values.uints[i]));
    return FRAGMA_OK;
}

static void append_list(char **row, const cJSON *list, bool aligned)
{
    append_text(row, "%-*s", aligned ? 7 : 0, list->string);
    for (const cJSON *value = list->child; value; value = value->next) {
        char *text = cJSON_PrintUnformatted(value);
        append_text(row, " %-*s", aligned && value->next ? 23 : 0,
                    cJSON_IsString(value) ? value->valuestring
                    : cJSON_IsNull(value) ? "none"
                                          : text);
        cJSON_free(text);
    }
}

/* A row for each list of the line, and a column for each channel. */
static fragma_status print_table(const struct task *task, const struct item *item, cJSON *line)
{
    fragma_status status = task->several ? print_line("%s:", item->path) : FRAGMA_OK;
    for (const cJSON *list = line->child; list && !status; list = list->next) {
        if (!cJSON_IsArray(list))
            continue;
        char *row = format_text("%s", "");
        append_list(&row, list, true);
        status = print_line("%s", row);
        free(row);
    }
    return status;
}

static fragma_status print_frame(const struct task *task, const struct item *item, cJSON *line)
{
    char *row = format_text("%s%sframe %" PRId64, task->several ? item->path : "",
                            task->several ? ", " : "", item->frame);
    const char *separator = ": ";
    for (const cJSON *list = line->child; list; list = list->next) {
        if (!cJSON_IsArray(list))
            continue;
        append_text(&row, "%s", separator);
        append_list(&row, list, false);
        separator = ", ";
    }
    const fragma_status status = print_line("%s", row);
    free(row);
    return status;
}

static fragma_status print_item(const struct task *task, const struct item *item)
{
    const struct planes *planes;
    TRY(item_samples(item, &planes));
    cJSON *line = cJSON_CreateObject();
    cJSON_AddItemToObject(line, "file", json_text(item->path));
    if (item->frame >= 0)
        cJSON_AddItemToObject(line, "frame", json_integer(item->frame));
    fragma_status status = FRAGMA_OK;
    for (int i = 0; i < planes->count && !status; i++)
        status = folds(task->settings) ? add_fold(task, planes->arrays[i], line)
                                       : add_statistics(task, item, planes->arrays[i], line);
    if (!status && task->json)
        return print_json(line);
    status = status ? status : (item->frame >= 0 ? print_frame : print_table)(task, item, line);
    cJSON_Delete(line);
    return status;
}

/* A picture would take floats as 0 to 1, so it gets the levels themselves. */
static fragma_type result_type(const struct task *task, const fragma_array *array,
                               fragma_format format)
{
    const bool holds_levels = format == FRAGMA_FORMAT_PNG || format == FRAGMA_FORMAT_JPEG ||
                              format == FRAGMA_FORMAT_PNM || format == FRAGMA_FORMAT_PGM ||
                              format == FRAGMA_FORMAT_PPM || format == FRAGMA_FORMAT_Y4M ||
                              format == FRAGMA_FORMAT_RAW;
    const fragma_type type = type_of(array);
    if (!task->settings->type && holds_levels && (type == FRAGMA_U8 || type == FRAGMA_U16))
        return type;
    return (fragma_type)task->settings->type;
}

static fragma_status write_item(const struct task *task, const struct item *item,
                                struct output *output)
{
    const struct settings *settings = task->settings;
    fragma_array *array, *result;
    if (settings->axis && item_is_volume(item))
        return FAIL_USAGE("--axis is for pictures; 'fragma eval' reduces any axis of this array, "
                          "as in sum(a, axis=0)");
    TRY(item_array(item, &array));
    const fragma_reduce_desc *desc =
        FRAGMA_DESC(reduce, .statistics = (uint32_t)settings->statistics,
                    .skip_nan = settings->skip_nan, .axis = (fragma_collapse)settings->axis,
                    .type = result_type(task, array, output_format(output)));
    TRY(folds(settings) ? fold(task, array, &result)
        : task->percentiles.count
            ? percentile_to_array(array, task->percentiles.values[0], desc, &result)
            : fragma_reduce_to_array(array, desc, &result));
    const fragma_status status = output_put(output, result);
    fragma_array_destroy(result);
    return status;
}

static fragma_status visit(void *user, const struct item *item, struct output *output)
{
    return output ? write_item(user, item, output) : print_item(user, item);
}

static enum result_kind kind_of_results(const struct settings *settings)
{
    const bool selects = settings->statistics & (FRAGMA_STAT_MIN | FRAGMA_STAT_MAX);
    const bool is_levels = settings->type == FRAGMA_U8 || settings->type == FRAGMA_U16;
    return is_levels || (selects && !settings->type) ? RESULT_SAMPLES : RESULT_NUMBERS;
}

static fragma_status check_settings(const struct settings *settings, int percentiles, bool json)
{
    const int chosen = settings->statistics;
    if (settings->axis && !settings->output)
        return FAIL_USAGE("--axis gives an array, so it needs -o OUT");
    if (settings->output && json)
        return FAIL_USAGE("with -o nothing is printed, so --json has no effect");
    if (settings->shader && (settings->map || settings->combine))
        return FAIL_USAGE("give either --shader, or --map and --combine");
    if (folds(settings) && percentiles)
        return FAIL_USAGE("--percentile does not go with --shader or --combine");
    if (folds(settings))
        return chosen || settings->skip_nan
                   ? FAIL_USAGE("--op and --skip-nan do not go with --shader or --combine")
                   : FRAGMA_OK;
    if (settings->map || settings->channels || settings->defines.count ||
        settings->include_dirs.count)
        return FAIL_USAGE("--map, --channels, -D and -I need --combine or --shader");
    if (settings->type && !settings->output)
        return FAIL_USAGE("--type needs -o OUT");
    if (settings->output && ((chosen != 0) + percentiles != 1 || chosen & (chosen - 1)))
        return FAIL_USAGE("an output holds one statistic: name one with --op, such as --op mean");
    return FRAGMA_OK;
}

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    const struct settings *settings = arguments->settings;
    struct task task = {.settings = settings,
                        .json = arguments->shared.json,
                        .several = arguments->operands.count > 1};
    TRY(percentiles_parse(&settings->percentiles, settings->statistics & STAT_MEDIAN,
                          &task.percentiles));
    TRY(check_settings(settings, task.percentiles.count - task.percentiles.ends_in_median,
                       task.json));
    if (settings->combine) {
        task.fold_source =
            format_text("FG_RESULT map(FG_VALUE value, ivec2 position) {\n#line 1 \"--map\"\n"
                        "return FG_RESULT(%s); }\n"
                        "FG_RESULT combine(FG_RESULT a, FG_RESULT b) {\n#line 1 \"--combine\"\n"
                        "return FG_RESULT(%s); }\n",
                        settings->map ? settings->map : "value", settings->combine);
        session_defer(session, free, task.fold_source);
    } else if (settings->shader && path_is_channel(settings->shader)) {
        struct bytes text;
        const fragma_status status = read_whole_file(settings->shader, &text);
        session_defer(session, free, text.data);
        TRY(status);
        task.fold_source = (char *)text.data;
    }
    return batch_run(session, &(struct batch){.inputs = arguments->operands,
                                              .hints = {.flatten = true},
                                              .output = settings->output,
                                              .output_options.kind = kind_of_results(settings),
                                              .visit = visit,
                                              .user = &task});
}

static const struct choice axes[] = {{"x", FRAGMA_COLLAPSE_X}, {"y", FRAGMA_COLLAPSE_Y}, {0}};

static const struct choice types[] = {{"u8", FRAGMA_U8},   {"u16", FRAGMA_U16}, {"u32", FRAGMA_U32},
                                      {"u64", FRAGMA_U64}, {"i8", FRAGMA_I8},   {"i16", FRAGMA_I16},
                                      {"i32", FRAGMA_I32}, {"i64", FRAGMA_I64}, {"f16", FRAGMA_F16},
                                      {"f32", FRAGMA_F32}, {"f64", FRAGMA_F64}, {0}};

static const struct option options[] = {
    {"op", 0, NULL, "The statistics, with commas between them; all but the median by default",
     OPTION_CHOICES(struct settings, statistics, statistics)},
    {"percentile", 0, "P[,P...]", "Exact percentiles, from 0 to 100",
     OPTION_TEXTS(struct settings, percentiles)},
    {"skip-nan", 0, NULL, "Leave NaN out", OPTION_FLAG(struct settings, skip_nan)},
    {"axis", 0, NULL, "Collapse each row (x) or each column (y) to one value",
     OPTION_CHOICE(struct settings, axis, axes)},
    {"output", 'o', "OUT", "Write one statistic as an array", OPTION_PATH(struct settings, output)},
    {"type", 0, NULL, "The type of the result, which is rounded and never scaled",
     OPTION_CHOICE(struct settings, type, types)},
    {"map", 0, "EXPR", "GLSL for one element's term, from value and position",
     OPTION_TEXT(struct settings, map)},
    {"combine", 0, "EXPR", "GLSL that joins the terms a and b",
     OPTION_TEXT(struct settings, combine)},
    {"shader", 0, "FILE", "GLSL that defines map() and combine()",
     OPTION_PATH(struct settings, shader)},
    {"channels", 0, "N", "The components of a term; the input's channels by default",
     OPTION_INTEGER(struct settings, channels, 1, 4)},
    {"define", 'D', "NAME[=VALUE]", "Define a macro", OPTION_TEXTS(struct settings, defines)},
    {"include", 'I', "DIR", "Look here for #include", OPTION_PATHS(struct settings, include_dirs)},
    {0}};

static const struct example examples[] = {
    {"Every statistic of a photo", "fragma reduce photo.png"},
    {"Two of them, leaving NaN out", "fragma reduce data.npy --op mean,std --skip-nan --json"},
    {"The median and two percentiles", "fragma reduce data.npy --op median --percentile 1,99"},
    {"The largest value of each row", "fragma reduce data.npy --op max --axis x -o peaks.npy"},
    {"The largest magnitude", "fragma reduce data.npy --map 'abs(value)' --combine 'max(a, b)'"},
    {0}};

const struct command reduce_command = {
    .name = "reduce",
    .summary = "Print statistics, or collapse rows or columns",
    .usage = "IN... [--op LIST] [--axis x|y -o OUT] [OPTION]...",
    .description =
        "Computes every statistic that is asked for in one pass, per channel and in the file's own "
        "units, for each file or frame. Integer sums are exact. var and std divide by the count. "
        "The median and percentiles are exact, and take further passes. "
        "NaN propagates as in NumPy. Positions are [x, y], and ties go to the first in row order. "
        "A .npy of more dimensions or bands counts as one channel, and its positions are NumPy's "
        "indices.\n"
        "With --combine or --shader it reduces by your own GLSL, which must be associative and "
        "reads u8 and u16 as 0 to 1.\n",
    .examples = examples,
    .traits = READS_FILES | WRITES_FILES | TAKES_FOLDERS | PRINTS_JSON,
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
