/* fragma scan: prefix sums. */
#include "cli/batch/batch.h"
#include "cli/command.h"

struct settings {
    const char *output;
    int axis;
    int type;
    bool exclusive;
};

/* The output must exist before the call, to be written in bands. */
static fragma_type usual_type(fragma_type input)
{
    if (fragma_type_size(input) == 8)
        return input;
    if (input == FRAGMA_U8 || input == FRAGMA_U16 || input == FRAGMA_U32)
        return FRAGMA_U32;
    return input == FRAGMA_I8 || input == FRAGMA_I16 || input == FRAGMA_I32 ? FRAGMA_I32
                                                                            : FRAGMA_F32;
}

static fragma_status visit(void *user, const struct item *item, struct output *output)
{
    const struct settings *settings = user;
    fragma_array *input, *sums;
    fragma_array_info info = {.size = sizeof info};
    TRY(item_array(item, &input));
    TRY(fragma_array_get_info(input, &info));
    const fragma_type type = settings->type ? (fragma_type)settings->type : usual_type(info.type);
    TRY(output_create_array(output,
                            FRAGMA_DESC(array, .width = info.width, .height = info.height,
                                        .channels = info.channels, .type = type),
                            &sums));
    TRY(fragma_scan(input,
                    FRAGMA_DESC(scan, .into = sums, .axis = (fragma_scan_axis)settings->axis,
                                .exclusive = settings->exclusive),
                    NULL));
    return output_put(output, sums);
}

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    struct settings *settings = arguments->settings;
    return batch_run(session, &(struct batch){.inputs = arguments->operands,
                                              .output = settings->output,
                                              .output_options.content = FRAGMA_CONTENT_NUMBERS,
                                              .output_options.kind = RESULT_NUMBERS,
                                              .visit = visit,
                                              .user = settings});
}

static const struct choice axes[] = {
    {"x", FRAGMA_SCAN_X}, {"y", FRAGMA_SCAN_Y}, {"xy", FRAGMA_SCAN_XY}, {0}};

static const struct choice types[] = {
    {"u32", FRAGMA_U32}, {"i32", FRAGMA_I32}, {"u64", FRAGMA_U64}, {"i64", FRAGMA_I64},
    {"f16", FRAGMA_F16}, {"f32", FRAGMA_F32}, {"f64", FRAGMA_F64}, {0}};

static const struct option options[] = {
    {"output", 'o', "OUT", "The file to write; for several inputs a folder or a {name} pattern",
     OPTION_PATH(struct settings, output), .required = true},
    {"axis", 0, NULL, "Sum along rows, down columns, or both for a summed-area table",
     OPTION_CHOICE(struct settings, axis, axes)},
    {"exclusive", 0, NULL, "Stop each sum before its own element",
     OPTION_FLAG(struct settings, exclusive)},
    {"type", 0, NULL, "The type of the sums", OPTION_CHOICE(struct settings, type, types)},
    {0}};

static const struct example examples[] = {
    {"Turn counts into offsets", "fragma scan counts.npy -o offsets.npy --exclusive"},
    {"Make a summed-area table", "fragma scan photo.png -o table.npy --axis xy --type i64"},
    {0}};

const struct command scan_command = {
    .name = "scan",
    .summary = "Compute prefix sums or a summed-area table",
    .usage = "IN... -o OUT [--axis x|y|xy] [--exclusive] [OPTION]...",
    .description = "Sums each channel, by default through the whole input in row order. 64-bit "
                   "types and CSV keep their type. Other floats give f32, within 2e-7 of the "
                   "running sum of magnitudes. Other integers give u32 or i32 after their sign. "
                   "Integer sums are exact: one that does not fit is an error, and --type i64 "
                   "makes room for it.\n",
    .examples = examples,
    .traits = READS_FILES | WRITES_FILES | TAKES_FOLDERS,
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
