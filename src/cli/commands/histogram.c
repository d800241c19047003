/* fragma histogram: counts in bins, as a chart, a picture or JSON. */
#include "cli/batch/batch.h"
#include "cli/chart/chart.h"
#include "cli/command.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct range {
    double low, high;
};

struct settings {
    int bins;
    struct range range;
    const char *plot;
};

struct task {
    struct session *session;
    const struct settings *settings;
    bool prints;
};

static fragma_status parse_range(const char *word, void *field)
{
    struct range *range = field;
    const char *colon = strchr(word, ':');
    char *low = format_text("%.*s", colon ? (int)(colon - word) : 0, word);
    const bool bad =
        !colon || parse_number(low, &range->low) || parse_number(colon + 1, &range->high);
    free(low);
    if (bad)
        return FAIL_USAGE("'%s' is not a range such as 0:255", word);
    return range->low >= range->high ? FAIL_USAGE("the range '%s' is empty", word) : FRAGMA_OK;
}

static cJSON *json_of(const struct chart *chart, const struct item *item)
{
    cJSON *line = cJSON_CreateObject();
    if (item->frame >= 0)
        cJSON_AddItemToObject(line, "frame", json_integer(item->frame));
    cJSON *edges = cJSON_AddArrayToObject(line, "edges");
    cJSON *counts = cJSON_AddArrayToObject(line, "counts");
    for (int edge = 0; edge <= chart->bins; edge++)
        cJSON_AddItemToArray(edges, json_number(chart->edges[edge]));
    for (int channel = 0; channel < chart->channels; channel++) {
        cJSON *list = cJSON_CreateArray();
        cJSON_AddItemToArray(counts, list);
        for (int bin = 0; bin < chart->bins; bin++)
            cJSON_AddItemToArray(list, json_unsigned(chart_sum(chart, channel, bin, bin + 1)));
    }
    return line;
}

static const char *const *channel_names(const struct item *item, int channels)
{
    static const char *const numbers[] = {"channel 0", "channel 1", "channel 2", "channel 3"};
    static const char *const grey[] = {"grey", "alpha"};
    static const char *const color[] = {"red", "green", "blue", "alpha"};
    static const char *const video[] = {"luma", "cb", "cr", "alpha"};
    fragma_metadata_info metadata = {.size = sizeof metadata};
    fragma_layout_info layout = {.size = sizeof layout};
    if (item->video && !fragma_layout_get_info(item->video->layout, &layout) && channels >= 3)
        return strchr(layout.planes[0], 'Y') ? video : color;
    if (item->metadata && !fragma_metadata_get_info(item->metadata, &metadata) &&
        metadata.content == FRAGMA_CONTENT_NUMBERS)
        return numbers;
    return channels >= 3 ? color : grey;
}

static fragma_status save_plot(const struct task *task, const struct chart *chart,
                               fragma_context *context)
{
    const struct output_options picture = {.content = FRAGMA_CONTENT_PICTURE,
                                           .side_format = FRAGMA_FORMAT_PNG};
    struct canvas canvas = chart_plot(chart);
    fragma_array *array;
    const fragma_status status =
        fragma_array_create(context,
                            FRAGMA_DESC(array, .width = canvas.width, .height = canvas.height,
                                        .channels = 3, .type = FRAGMA_U8, .data = canvas.pixels),
                            &array);
    free(canvas.pixels);
    return status ? status
                  : output_save(task->session, task->settings->plot, NULL, &picture, array);
}

static fragma_status show(const struct task *task, const struct chart *chart,
                          const struct item *item)
{
    uint64_t missed = (uint64_t)item->width * (uint64_t)item->height * (uint64_t)chart->channels;
    for (int channel = 0; channel < chart->channels; channel++)
        missed -= chart_sum(chart, channel, 0, chart->bins);
    if (missed && task->settings->range.low == task->settings->range.high)
        print_notice("%s: NaN is in no bin (%" PRIu64 " left out)", item->path, missed);
    if (task->settings->plot)
        TRY(save_plot(task, chart, item->context));
    if (!task->prints)
        return FRAGMA_OK;
    if (session_options(task->session)->json)
        return print_json(json_of(chart, item));
    if (item->frame >= 0)
        TRY(print_line("frame %" PRId64, item->frame));
    TRY(chart_print(chart));
    return missed ? print_line("in no bin: %" PRIu64, missed) : FRAGMA_OK;
}

static fragma_status read_and_show(const struct task *task, const struct item *item,
                                   fragma_array *counts, fragma_array *edges)
{
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(counts, &info));
    const struct chart chart = {.bins = info.width,
                                .channels = info.channels,
                                .edges = allocate(((size_t)info.width + 1) * sizeof(double)),
                                .counts = allocate((size_t)info.bytes),
                                .names = channel_names(item, info.channels)};
    fragma_status status = fragma_array_read(counts, NULL, chart.counts);
    if (!status)
        status = fragma_array_read(edges, NULL, chart.edges);
    if (!status)
        status = show(task, &chart, item);
    free(chart.counts);
    free(chart.edges);
    return status;
}

static fragma_status visit(void *user, const struct item *item, struct output *output)
{
    (void)output;
    const struct task *task = user;
    const struct settings *settings = task->settings;
    fragma_array *input, *counts, *edges;
    TRY(item_array(item, &input));
    TRY(fragma_histogram(input,
                         FRAGMA_DESC(histogram, .bins = settings->bins, .low = settings->range.low,
                                     .high = settings->range.high),
                         &counts, &edges));
    const fragma_status status = read_and_show(task, item, counts, edges);
    fragma_array_destroy(counts);
    fragma_array_destroy(edges);
    return status;
}

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    struct task task = {.session = session, .settings = arguments->settings};
    TRY(output_leaves_text(session, task.settings->plot, &task.prints));
    if (!task.settings->plot)
        return batch_run(
            session, &(struct batch){.inputs = arguments->operands, .visit = visit, .user = &task});
    const struct item *item;
    TRY(inputs_load(session, 1, arguments->operands.items, NULL, &item));
    return visit(&task, item, NULL);
}

static const struct option options[] = {
    {"bins", 0, "N", "How many bins; 256 for u8 and otherwise 10",
     OPTION_INTEGER(struct settings, bins, 1, FRAGMA_MAX_BINS)},
    {"range", 0, "LO:HI", "The outer edges; by default the least and greatest value",
     OPTION_CUSTOM(struct settings, range, parse_range)},
    {"plot", 0, "OUT.png", "Draw the histogram as a picture", OPTION_PATH(struct settings, plot)},
    {0}};

static const struct example examples[] = {
    {"Plot the levels of a photo", "fragma histogram photo.jpg --plot levels.png"},
    {"Count samples in 100 bins", "fragma histogram samples.npy --bins 100 --range -4:4 --json"},
    {0}};

const struct command histogram_command = {
    .name = "histogram",
    .summary = "Count the values of each channel in bins",
    .usage = "IN [--bins N] [--range LO:HI] [--plot OUT.png] [--json] [OPTION]...",
    .description = "Bins are those of numpy.histogram: of equal width, each with its lower edge, "
                   "and the last with its upper edge too. All channels share them. With neither "
                   "--bins nor --range, u8 gets one bin for each value. NaN and values outside "
                   "the range are in no bin.\n"
                   "The chart in the terminal joins neighbouring bins to fit 32 rows; --json has "
                   "them all.\n",
    .examples = examples,
    .traits = READS_FILES | PRINTS_JSON,
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
