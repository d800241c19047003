/* fragma eval: a whole computation, written as in NumPy. */
#include "cli/batch/naming.h"
#include "cli/command.h"
#include "cli/eval/evaluation.h"
#include "cli/eval/print.h"
#include "cli/paths.h"

#include <stdlib.h>
#include <string.h>

struct settings {
    const char *file;
    struct words inputs, numbers, outputs;
    int type, precision, color;
    bool explain, functions;
};

/* An evaluation, and what it points to. */
struct task {
    struct evaluation evaluation;
    struct run_settings reading;
    struct words names;
    fragma_argument *list_items; /* Those of all -u. */
    size_t list_item_count;
};

static void release_task(void *thing)
{
    struct task *task = thing;
    struct evaluation *evaluation = &task->evaluation;
    fragma_expression_destroy(evaluation->expression);
    for (int i = 0; i < evaluation->target_count; i++)
        words_free_all(&evaluation->targets[i].paths);
    free(evaluation->bindings);
    free(evaluation->arguments);
    free(task->reading.inputs.items);
    words_free_all(&task->names);
    free(task->list_items);
    free(task);
}

/* The first of a, b, c and so on that is free, or "". */
static struct assignment free_letter(const struct task *task)
{
    struct assignment letter = {"a"};
    while (letter.name[0] && words_has(&task->names, letter.name))
        letter.name[0] = (char)(letter.name[0] < 'z' ? letter.name[0] + 1 : 0);
    return letter;
}

static fragma_status add_name(struct task *task, const char *name, const char **added)
{
    if (!*name)
        return FAIL_USAGE("there are more inputs than letters: give them as -i NAME=FILE");
    if (words_has(&task->names, name))
        return FAIL_USAGE("%s is given twice", name);
    *added = format_text("%s", name);
    words_add(&task->names, *added);
    return FRAGMA_OK;
}

static fragma_argument number_of(const char *word, double value)
{
    int64_t integer;
    if (!parse_integer(word, INT64_MIN, INT64_MAX, &integer))
        return (fragma_argument)FRAGMA_INTEGER(integer);
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)
        return (fragma_argument)FRAGMA_TRUTH(value != 0);
    return (fragma_argument)FRAGMA_REAL(value);
}

/* NAME=V is a number, and NAME=V,V... a list. */
static fragma_status read_numbers(struct task *task, const char *word, fragma_argument *argument)
{
    const struct assignment given = assignment_of(word);
    if (!*given.name)
        return FAIL_USAGE("-u %s: write it as NAME=V", word);
    double *values;
    size_t count;
    const fragma_status status = run_parse_numbers(word, &values, &count);
    fragma_argument *items = task->list_items + task->list_item_count;
    task->list_item_count += count;
    const char *at = given.value;
    for (size_t i = 0; i < count && !status; i++, at += strcspn(at, ",") + 1) {
        at += strspn(at, " ");
        char *part = format_text("%.*s", (int)strcspn(at, ","), at);
        items[i] = number_of(part, values[i]);
        free(part);
    }
    free(values);
    TRY(status);
    *argument = count == 1 ? items[0]
                           : (fragma_argument){.kind = FRAGMA_ARGUMENT_LIST,
                                               .count = (int32_t)count,
                                               .as.items = items};
    return add_name(task, given.name, &argument->name);
}

/* Inputs without a name get the letters that the others have left. */
static fragma_status name_inputs(struct task *task, const struct words *numbers)
{
    struct evaluation *evaluation = &task->evaluation;
    const struct words *inputs = &task->reading.inputs;
    const int count = inputs->count + (evaluation->batch.count > 0);
    evaluation->binding_count = evaluation->argument_count = count;
    evaluation->bindings = allocate(((size_t)count + 1) * sizeof *evaluation->bindings);
    evaluation->arguments =
        allocate(((size_t)count + (size_t)numbers->count + 1) * sizeof *evaluation->arguments);
    size_t most_items = 1;
    for (int i = 0; i < numbers->count; i++)
        most_items += strlen(numbers->items[i]);
    task->list_items = allocate(most_items * sizeof *task->list_items);
    /* Of two values for one name the later counts. */
    for (int i = numbers->count - 1; i >= 0; i--)
        if (!words_has(&task->names, assignment_of(numbers->items[i]).name))
            TRY(read_numbers(task, numbers->items[i],
                             &evaluation->arguments[evaluation->argument_count++]));
    for (int i = 0; i < inputs->count; i++)
        if (*assignment_of(inputs->items[i]).name)
            TRY(add_name(task, assignment_of(inputs->items[i]).name,
                         &evaluation->bindings[i].name));
    for (int i = 0; i < count; i++)
        if (!evaluation->bindings[i].name)
            TRY(add_name(task, free_letter(task).name, &evaluation->bindings[i].name));
    const struct assignment next = free_letter(task);
    if (evaluation->batch.count && next.name[0] != 'e' &&
        fragma_expression_reads(evaluation->expression, next.name))
        return FAIL_USAGE("files without -i are a batch, in which each is %s in turn; give %s as "
                          "-i %s=FILE",
                          evaluation->bindings[count - 1].name, next.name, next.name);
    for (int i = 0; i < task->names.count; i++)
        if (!fragma_expression_reads(evaluation->expression, task->names.items[i]))
            print_notice("the text does not use %s", task->names.items[i]);
    return FRAGMA_OK;
}

/* `files` are those that the outputs are named after. */
static fragma_status add_target(struct task *task, const char *word, const struct words *files,
                                const struct words *others)
{
    struct evaluation *evaluation = &task->evaluation;
    if (evaluation->target_count == MOST_TARGETS)
        return FAIL_USAGE("there can be at most %d outputs", MOST_TARGETS);
    struct target *target = &evaluation->targets[evaluation->target_count++];
    target->given = assignment_of(word);
    const char *name = target->given.name;
    if (!*target->given.value)
        return FAIL_USAGE("-o %s: the file is missing", word);
    if (*name && !fragma_expression_assigns(evaluation->expression, name) &&
        !(words_has(&task->names, name) && fragma_expression_reads(evaluation->expression, name)))
        return FAIL_USAGE("-o %s: the text assigns nothing to %s", word, name);
    if (files->count)
        TRY(paths_for_batch(files, target->given.value, session_options(evaluation->session),
                            others, &target->paths));
    else
        words_add(&target->paths, format_text("%s", target->given.value));
    for (int i = 0; i < target->paths.count; i++)
        TRY(output_check(evaluation->session, target->paths.items[i]));
    return FRAGMA_OK;
}

static fragma_status add_targets(struct task *task, const struct words *outputs)
{
    const struct words *inputs = &task->reading.inputs;
    const char *first[] = {inputs->count ? assignment_of(inputs->items[0]).value : NULL, NULL};
    const struct words single = {first, first[0] != NULL}, *batch = &task->evaluation.batch;
    struct words others = {0};
    fragma_status status = FRAGMA_OK;
    for (int i = 0; i < inputs->count; i++)
        words_add(&others, assignment_of(inputs->items[i]).value);
    for (int i = 0; i < outputs->count && !status; i++)
        status = add_target(task, outputs->items[i], batch->count ? batch : &single, &others);
    free((void *)others.items);
    return status;
}

static fragma_status sort_files(struct task *task, const struct settings *settings,
                                struct words operands)
{
    for (int i = 0; i < settings->inputs.count && operands.count; i++)
        if (!*assignment_of(settings->inputs.items[i]).name)
            return FAIL_USAGE("-i %s stands beside files without -i: give it a name, as in -i "
                              "b=FILE, or leave out -i to make it part of the batch",
                              settings->inputs.items[i]);
    if (operands.count == 1)
        words_add(&task->reading.inputs, operands.items[0]);
    else
        task->evaluation.batch = operands;
    for (int i = 0; i < settings->inputs.count; i++)
        words_add(&task->reading.inputs, settings->inputs.items[i]);
    return FRAGMA_OK;
}

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    const struct settings *settings = arguments->settings;
    struct words operands = arguments->operands;
    if (settings->functions)
        return print_functions(arguments->shared.json);
    if (!settings->file && !operands.count)
        return FAIL_USAGE("give an expression, or a file of them with -f");
    if (settings->outputs.count && arguments->shared.json && !settings->explain)
        return FAIL_USAGE("with -o nothing is printed, so --json has no effect");
    const char *text = settings->file ? NULL : operands.items[0];
    if (text)
        operands = (struct words){operands.items + 1, operands.count - 1};

    struct task *task = allocate(sizeof *task);
    session_defer(session, release_task, task);
    struct evaluation *evaluation = &task->evaluation;
    *evaluation = (struct evaluation){.session = session,
                                      .type = (fragma_type)settings->type,
                                      .precision = (fragma_type)settings->precision,
                                      .explains = settings->explain,
                                      .rgb = settings->color == RUN_COLOR_RGB};
    task->reading = (struct run_settings){.color = settings->color, .as_numpy = true};
    TRY(fragma_expression_create(FRAGMA_DESC(expression, .path = settings->file, .text = text),
                                 &evaluation->expression));
    TRY(sort_files(task, settings, operands));
    TRY(name_inputs(task, &settings->numbers));
    TRY(add_targets(task, &settings->outputs));
    TRY(run_inputs_open(session, &task->reading, &evaluation->inputs));
    return evaluation_run(evaluation);
}

static const struct choice types[] = {{"bool", FRAGMA_BOOL},
                                      {"u8", FRAGMA_U8},
                                      {"u16", FRAGMA_U16},
                                      {"u32", FRAGMA_U32},
                                      {"u64", FRAGMA_U64},
                                      {"i8", FRAGMA_I8},
                                      {"i16", FRAGMA_I16},
                                      {"i32", FRAGMA_I32},
                                      {"i64", FRAGMA_I64},
                                      {"f16", FRAGMA_F16},
                                      {"f32", FRAGMA_F32},
                                      {"f64", FRAGMA_F64},
                                      {0}};
static const struct choice precisions[] = {{"f32", FRAGMA_F32}, {"f64", FRAGMA_F64}, {0}};
static const struct choice colors[] = {{"native", RUN_COLOR_NATIVE}, {"rgb", RUN_COLOR_RGB}, {0}};

static const struct option options[] = {
    {"file", 'f', "FILE", "Read the text from a file", OPTION_PATH(struct settings, file)},
    {"input", 'i', "[NAME=]FILE", "Name a file or stream. Those without a name are a, b, c",
     OPTION_PATHS(struct settings, inputs)},
    {"uniform", 'u', "NAME=V[,V...]", "Name a number, or a list of them",
     OPTION_ASSIGNMENTS(struct settings, numbers)},
    {"output", 'o', "[NAME=]FILE",
     "Save a value that the text assigns to; without a name, the last statement's",
     OPTION_PATHS(struct settings, outputs)},
    {"type", 0, NULL, "The type of the results, which are rounded and clipped and never scaled",
     OPTION_CHOICE(struct settings, type, types)},
    {"precision", 0, NULL,
     "The type of floating-point work; by default f32, unless the data is f64 or has integers "
     "wider than 16 bits",
     OPTION_CHOICE(struct settings, precision, precisions)},
    {"color", 0, NULL, "Whether YCbCr and grey inputs keep their own channels, or become RGB",
     OPTION_CHOICE(struct settings, color, colors)},
    {"explain", 0, NULL, "Print the passes that the text becomes, and compute nothing",
     OPTION_FLAG(struct settings, explain)},
    {"functions", 0, NULL, "List the functions", OPTION_FLAG(struct settings, functions)},
    {0}};

static const struct example examples[] = {
    {"The z-scores of a volume", "fragma eval '(a - mean(a)) / std(a)' -i a=scan.npy -o z.npy"},
    {"Count the bright voxels", "fragma eval 'sum(a > 1500)' -i a=scan.npy --json"},
    {"Invert a folder of photos", "fragma eval '255 - a' photos/*.jpg -o inverted"},
    {"Two results of one text",
     "fragma eval 'small = resize(a, width=640); dark = small / 2' -i a=photo.jpg "
     "-o small=small.jpg -o dark=dark.jpg"},
    {0}};

static bool starts_with_text(const void *settings)
{
    return !((const struct settings *)settings)->file;
}

const struct command eval_command = {
    .name = "eval",
    .summary = "Compute an expression of arrays, written as in NumPy",
    .usage = "TEXT|-f FILE [IN]... [-i NAME=FILE]... [-o [NAME=]OUT]... [OPTION]...",
    .description =
        "The text has Python's expression syntax and NumPy's functions, with assignments separated "
        "by semicolons or new lines. Its result is the last statement's value, which is printed "
        "unless there is an -o. It is fused into few passes, and works on data of any size.\n"
        "Values are in the files' own units, and integers never wrap. A picture has the shape "
        "(H, W) or (H, W, C). Streams are taken frame by frame, and files without -i are a batch "
        "in which each is a in turn.\n",
    .examples = examples,
    .traits = READS_FILES | WRITES_FILES | PRINTS_JSON,
    .most_operands = ANY_NUMBER,
    .starts_with_text = starts_with_text,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
