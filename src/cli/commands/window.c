/* fragma window: sliding minimum, maximum and mean. */
#include "cli/batch/batch.h"
#include "cli/command.h"

struct settings {
    const char *output;
    int op;
    struct extent size;
};

static fragma_status visit(void *user, const struct item *item, struct output *output)
{
    const struct settings *settings = user;
    fragma_array *input, *result;
    fragma_array_info info = {.size = sizeof info};
    TRY(item_array(item, &input));
    TRY(fragma_array_get_info(input, &info));
    const bool wide_mean = fragma_type_size(info.type) == 8 && settings->op == FRAGMA_WINDOW_MEAN;
    const fragma_type type = wide_mean ? FRAGMA_F64 : info.type;
    TRY(output_create_array(output,
                            FRAGMA_DESC(array, .width = info.width, .height = info.height,
                                        .channels = info.channels, .type = type,
                                        .alpha = info.alpha),
                            &result));
    TRY(fragma_window(input,
                      FRAGMA_DESC(window, .into = result, .op = (fragma_window_op)settings->op,
                                  .width = settings->size.width, .height = settings->size.height),
                      NULL));
    return output_put(output, result);
}

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    struct settings *settings = arguments->settings;
    return batch_run(session, &(struct batch){.inputs = arguments->operands,
                                              .output = settings->output,
                                              .visit = visit,
                                              .user = settings});
}

static const struct choice ops[] = {
    {"min", FRAGMA_WINDOW_MIN}, {"max", FRAGMA_WINDOW_MAX}, {"mean", FRAGMA_WINDOW_MEAN}, {0}};

static const struct option options[] = {
    {"output", 'o', "OUT", "The file to write; for several inputs a folder or a {name} pattern",
     OPTION_PATH(struct settings, output), .required = true},
    {"op", 0, NULL, "What to take of each window", OPTION_CHOICE(struct settings, op, ops),
     .required = true},
    {"size", 0, "WxH", "The window, which may be larger than the input",
     OPTION_EXTENT(struct settings, size), .required = true},
    {0}};

static const struct example examples[] = {
    {"Dilate a photo", "fragma window photo.jpg -o bright.png --op max --size 15x15"},
    {"Take a moving average of a series", "fragma window in.npy -o out.npy --op mean --size 100x1"},
    {0}};

const struct command window_command = {
    .name = "window",
    .summary = "Take the minimum, maximum or mean of a sliding window",
    .usage = "IN... -o OUT --op min|max|mean --size WxH [OPTION]...",
    .description = "Filters each channel by itself, as SciPy's minimum_filter, maximum_filter and "
                   "uniform_filter do with mode=\"nearest\". An even window reaches one further "
                   "before an element than after it. The result has the input's type, and integer "
                   "means round to nearest, but means of 64-bit integers are f64. A window that "
                   "holds NaN gives NaN.\n",
    .examples = examples,
    .traits = READS_FILES | WRITES_FILES | TAKES_FOLDERS,
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
