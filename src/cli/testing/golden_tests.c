/* The tests of a *.test.run file. Each goes through the code of `fragma run`, which writes into a
 * scratch folder, and its files are then compared with those that its -o options name. */
#include "cli/paths.h"
#include "cli/run/frames.h"
#include "cli/testing/files.h"
#include "cli/testing/golden_check.h"
#include "cli/testing/script.h"
#include "cli/testing/suites.h"
#include "os/files.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct settings {
    struct run_settings run;
    struct run_targets targets;
    const char *name;
    double tolerance;
    int most_differing;
};

static const struct option options[] = {
    RUN_TARGET_OPTIONS(struct settings, true),
    {"name", 0, "NAME", "", OPTION_TEXT(struct settings, name)},
    {"tolerance", 0, "X", "", OPTION_NUMBER(struct settings, tolerance, 0, INFINITY)},
    {"max-differing", 0, "N", "", OPTION_INTEGER(struct settings, most_differing, 0, INT32_MAX)},
    {0}};

static const struct command golden_command = {
    .name = "run",
    .usage = "(SHADER... | -e EXPR) -o [OUTPUT=]EXPECTED... [--tolerance X] [OPTION]...",
    .traits = READS_FILES | WRITES_FILES,
    .most_operands = ANY_NUMBER,
    .options = options,
    .borrowed_options = run_options,
    .settings_size = sizeof(struct settings)};

struct golden {
    struct tester *tester;
    const char *folder;
    struct arguments arguments;
    struct test_result result;
    char *scratch, *first_nan;
    struct words float_actuals; /* Those of `actuals` that a float output wrote. */
    /* Owned strings: the -o words that lead into `scratch`, and words that the settings borrow. */
    struct words actuals, kept;
};

static fragma_status check_files(const struct words *files, const char *option)
{
    for (int i = 0; i < files->count; i++) {
        const char *path = assignment_of(files->items[i]).value;
        fragma_format format = FRAGMA_FORMAT_AUTO;
        if (strcmp(path, "-") == 0)
            return FAIL_USAGE("%s -: a test reads and compares files, not standard streams",
                              option);
        if (strcmp(option, "-o") == 0)
            TRY(path_format(path, FRAGMA_FORMAT_AUTO, &format));
        if (format == FRAGMA_FORMAT_RAW)
            return FAIL_USAGE("-o %s: raw frames cannot be read back; use .y4m or {frame}.png",
                              path);
    }
    return FRAGMA_OK;
}

static fragma_status parse(struct golden *golden, struct words words)
{
    const int start = strcmp(words.items[0], "fragma") == 0;
    if (start == words.count || strcmp(words.items[start], "run") != 0)
        return FAIL_USAGE("a test starts with 'run', not '%s'; a line that goes on ends with \\",
                          words.items[start < words.count ? start : 0]);
    TRY(arguments_parse(&golden_command, words.count - start - 1, words.items + start + 1,
                        &golden->arguments));
    if (golden->arguments.latest_universal)
        return FAIL_USAGE("--%s holds for all tests, so give it to fragma test",
                          golden->arguments.latest_universal->name);
    if (golden->arguments.shared.format)
        return FAIL_USAGE("--format: an expected file's extension tells its format");
    const struct settings *settings = golden->arguments.settings;
    TRY(check_files(&settings->run.inputs, "-i"));
    TRY(check_files(&settings->targets.files, "-o"));
    return run_targets_check(golden->tester->session, &settings->targets);
}

static const char *keep(struct golden *golden, char *word)
{
    words_add(&golden->kept, word);
    return word;
}

static bool defines_macro(const struct words *defines, const char *define)
{
    const size_t length = strcspn(define, "=(");
    for (int i = 0; i < defines->count; i++)
        if (strcspn(defines->items[i], "=(") == length &&
            strncmp(defines->items[i], define, length) == 0)
            return true;
    return false;
}

/* The test's own -D and -I come before those of the command line. */
static void inherit(struct golden *golden, struct run_settings *run)
{
    const struct test_settings *shared = golden->tester->settings;
    for (int i = 0; i < shared->defines.count; i++)
        if (!defines_macro(&run->defines, shared->defines.items[i]))
            words_add(&run->defines, shared->defines.items[i]);
    run->folder = golden->folder;
    run->more_include_dirs = shared->include_dirs;
}

static void name_actuals(struct golden *golden, const struct words *expected)
{
    for (int i = 0; i < expected->count; i++) {
        const struct assignment output = assignment_of(expected->items[i]);
        char *name = flat_name(output.value);
        words_add(&golden->actuals, format_text("%s%s%s/%d-%s", output.name,
                                                *output.name ? "=" : "", golden->scratch, i, name));
        free(name);
    }
}

static struct shared_options with_file_options(struct shared_options outer,
                                               const struct shared_options *own)
{
    outer.raw = own->raw;
    outer.max_pixels = own->max_pixels;
    outer.decimal = own->decimal;
    outer.quality = own->quality;
    outer.compression = own->compression;
    outer.lossless = own->lossless;
    outer.progressive = own->progressive;
    outer.keep_metadata = own->keep_metadata;
    return outer;
}

static fragma_status render(struct golden *golden, const struct settings *settings)
{
    struct session *session = golden->tester->session;
    struct run_inputs *inputs;
    struct run_program *program;
    struct run_targets targets = settings->targets;
    targets.files = golden->actuals;
    targets.first_nan = &golden->first_nan;
    TRY(run_inputs_open(session, &settings->run, &inputs));
    fragma_status status =
        run_program_create(&settings->run, golden->arguments.operands, inputs, &program);
    if (!status)
        status = run_frames(session, program, inputs, &targets);
    for (int i = 0; !status && i < golden->actuals.count; i++) {
        const char *actual = golden->actuals.items[i];
        fragma_effect_variable_desc output = {.size = sizeof output};
        status = run_program_find_output(program, assignment_of(actual).name, &output);
        if (!status && output.type == FRAGMA_F32)
            words_add(&golden->float_actuals, actual);
    }
    run_program_destroy(program);
    session_release(session, inputs);
    return status;
}

/* `frame` is what stands for {frame}. */
static fragma_status check_output(struct golden *golden, const struct settings *settings, int index,
                                  const char *frame, bool *exists)
{
    const char *pattern = assignment_of(settings->targets.files.items[index]).value;
    const char *written = keep(golden, path_fill(pattern, "{frame}", frame));
    const struct golden_check check = {
        .actual = keep(
            golden, path_fill(assignment_of(golden->actuals.items[index]).value, "{frame}", frame)),
        .expected = keep(golden, run_path(&settings->run, written)),
        .written = written,
        .scratch = golden->scratch,
        .inputs = &settings->run,
        .has_nan = golden->first_nan != NULL,
        .is_float = words_has(&golden->float_actuals, golden->actuals.items[index]),
        .tolerance = settings->tolerance,
        .most_differing = (uint64_t)settings->most_differing};
    *exists = os_exists(check.actual);
    return *exists ? golden_check(golden->tester, &check, &golden->result) : FRAGMA_OK;
}

static fragma_status run_test(struct golden *golden, struct settings *settings)
{
    arguments_print_notices(&golden->arguments);
    inherit(golden, &settings->run);
    TRY(scratch_open(&golden->scratch));
    name_actuals(golden, &settings->targets.files);
    struct session *session = golden->tester->session;
    const struct shared_options *outer = session_options(session);
    const struct shared_options own = with_file_options(*outer, &golden->arguments.shared);
    session_set_options(session, &own);
    const fragma_status status = render(golden, settings);
    session_set_options(session, outer);
    TRY(status);
    if (golden->first_nan)
        result_fail(&golden->result, "%s:%d: %s", golden->result.suite, golden->result.line,
                    golden->first_nan);
    for (int i = 0; i < golden->actuals.count; i++) {
        bool is_one_file, more = true;
        TRY(check_output(golden, settings, i, "{frame}", &is_one_file));
        for (int64_t frame = 0; !is_one_file && more; frame++)
            TRY(check_output(golden, settings, i, keep(golden, format_text("%06" PRId64, frame)),
                             &more));
    }
    return FRAGMA_OK;
}

/* Without --name, a test goes by its first expected file. */
static char *name_test(const struct golden *golden, fragma_status parsing)
{
    const struct settings *settings = golden->arguments.settings;
    if (settings && settings->name)
        return format_text("%s", settings->name);
    if (parsing || !settings)
        return format_text("(line %d)", golden->result.line);
    return format_text("%s", assignment_of(settings->targets.files.items[0]).value);
}

/* A line that cannot be read fails whatever the filter, since its name is in doubt. */
static fragma_status take_command(struct golden *golden, struct words words, fragma_status status,
                                  struct words *names)
{
    struct test_result *result = &golden->result;
    if (!status)
        status = parse(golden, words);
    char *name = name_test(golden, status);
    if (!status && words_has(names, name))
        status = FAIL_USAGE("there is already a test named '%s'; give this one a --name", name);
    words_add(names, name);
    if (!status && !tester_selects(golden->tester, result->suite, name))
        return FRAGMA_OK;
    if (!status)
        status = run_test(golden, golden->arguments.settings);
    if (status)
        result_fail(result, "%s:%d:%s%s", result->suite, result->line,
                    status == FRAGMA_ERROR_SHADER ? " in its shader:\n" : " ", fragma_last_error());
    result->name = format_text("%s", name);
    result->status = status == FRAGMA_ERROR_NOT_FINITE ? FRAGMA_OK : status;
    return tester_add(golden->tester, *result);
}

static fragma_status run_script(struct tester *tester, const char *path, const char *text)
{
    char *folder = format_text("%.*s", (int)(os_base_name(path) - path), path);
    struct script script = {text, 1};
    struct words names = {0};
    fragma_status status = FRAGMA_OK;
    while (!status && *script.at) {
        struct golden golden = {.tester = tester, .folder = folder, .result = {.suite = path}};
        struct words words = {0};
        const fragma_status reading = script_next(&script, &words, &golden.result.line);
        if (words.count)
            status = take_command(&golden, words, reading, &names);
        scratch_close(golden.scratch);
        free(golden.first_nan);
        if (golden.arguments.command)
            arguments_free(&golden.arguments);
        words_free_all(&golden.actuals);
        free(golden.float_actuals.items);
        words_free_all(&golden.kept);
        words_free_all(&words);
    }
    if (!names.count)
        status = tester_add_unreadable(
            tester, path, FAIL_USAGE("%s: there are no tests; a test is a line 'run ...'", path));
    words_free_all(&names);
    free(folder);
    return status;
}

fragma_status run_golden_tests(struct tester *tester, const char *path)
{
    struct bytes text;
    fragma_status status = read_whole_file(path, &text);
    if (!status && strlen((const char *)text.data) != text.size)
        status =
            FAIL(FRAGMA_ERROR_FORMAT,
                 "%s: holds zero bytes, so it is binary or UTF-16; save it as UTF-8 text", path);
    status = status ? tester_add_unreadable(tester, path, status)
                    : run_script(tester, path, (const char *)text.data);
    free(text.data);
    return status;
}
