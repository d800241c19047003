/* fragma test: expectations written in GLSL, and runs that are compared with expected files. */
#include "cli/command.h"
#include "cli/commit.h"
#include "cli/paths.h"
#include "cli/testing/files.h"
#include "cli/testing/markup.h"
#include "cli/testing/suites.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

#define PAGE_NAME "report.html"

static bool has_evidence(const struct tester *tester)
{
    for (int i = 0; i < tester->count; i++)
        if (tester->results[i].evidence)
            return true;
    return false;
}

/* The page is written for --html, or where there are pictures. Otherwise an earlier one goes. */
static fragma_status open_own_page(const struct tester *tester, fragma_sink **page)
{
    char *path = format_text("%s/" PAGE_NAME, tester->settings->results);
    fragma_status status = FRAGMA_OK;
    if (has_evidence(tester))
        status = session_open_sink(tester->session, path, page);
    else if (is_own_page(path))
        (void)os_remove_file(path);
    free(path);
    return status;
}

static fragma_status finish_reports(const struct tester *tester, fragma_sink *junit,
                                    fragma_sink *page)
{
    if (!page)
        session_report(tester->session, open_own_page(tester, &page));
    if (junit)
        write_junit(junit, tester);
    if (page)
        write_page(page, tester);
    TRY(commit_together((fragma_sink *[]){junit, page}, 2));
    if (page && tester->failed)
        print_notice("the failures are shown in %s", fragma_sink_name(page));
    return FRAGMA_OK;
}

static void report_no_tests(const struct tester *tester)
{
    if (tester->left_out)
        fragma_fail(FRAGMA_ERROR_ARGUMENT,
                    "no tests were found: the filter matches none of the %d that --list shows",
                    tester->left_out);
    else
        fragma_fail(FRAGMA_ERROR_ARGUMENT, "no tests were found: there is no *" SHADER_TESTS_ENDING
                                           " or *" GOLDEN_TESTS_ENDING " file");
    print_failure(FRAGMA_ERROR_ARGUMENT);
}

static fragma_status conclude(const struct tester *tester)
{
    if (tester->failed || !(tester->count || tester->listed))
        session_mismatch(tester->session);
    if (!tester->count && !tester->listed)
        report_no_tests(tester);
    if (tester->count && !tester->settings->list && !session_options(tester->session)->json) {
        char *summary = tester_summary(tester);
        const fragma_status status = print_line("%s", summary);
        free(summary);
        TRY(status);
    }
    /* A device that fails is no fault of the shaders, so it has an exit status of its own. */
    for (int i = 0; i < tester->count; i++) {
        const struct test_result *result = &tester->results[i];
        if (result->status == FRAGMA_ERROR_DEVICE_LOST || result->status == FRAGMA_ERROR_DRIVER)
            return FAIL(result->status, "the device failed in %s: %s", result->suite, result->name);
    }
    return FRAGMA_OK;
}

static fragma_status open_report(struct session *session, const char *path, fragma_sink **sink)
{
    *sink = NULL;
    if (path && strcmp(path, "-") == 0)
        return FAIL_USAGE("a report needs a file, since the results go to standard output");
    if (path)
        path_note_placeholders(path, 0);
    return path ? session_open_sink(session, path, sink) : FRAGMA_OK;
}

static fragma_status run_files(struct tester *tester, const struct words *files)
{
    const struct test_settings *settings = tester->settings;
    fragma_sink *junit, *page;
    fragma_context *context;
    if (settings->list && (settings->junit || settings->html || settings->update))
        print_notice("--list runs no test, so --junit, --html and --update have no effect");
    TRY(open_report(tester->session, settings->list ? NULL : settings->junit, &junit));
    TRY(open_report(tester->session, settings->list ? NULL : settings->html, &page));
    if (files->count)
        TRY(session_context(tester->session, &context));
    tester->start_ms = tester->lap_ms = os_now_ms();
    for (int i = 0; i < files->count; i++) {
        const char *path = files->items[i];
        progress_count(i, files->count, "files");
        TRY(path_ends_with(path, ".run") ? run_golden_tests(tester, path)
                                         : run_shader_tests(tester, path));
    }
    if (!settings->list)
        session_report(tester->session, finish_reports(tester, junit, page));
    return conclude(tester);
}

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    struct tester tester = {.session = session, .settings = arguments->settings};
    struct words files = {0};
    if (!*tester.settings->results)
        return FAIL_USAGE("--results needs a folder");
    fragma_status status = arguments->operands.count ? FRAGMA_OK : find_test_files(".", &files);
    for (int i = 0; i < arguments->operands.count && !status; i++)
        status = find_test_files(arguments->operands.items[i], &files);
    if (!status)
        status = run_files(&tester, &files);
    tester_free(&tester);
    words_free_all(&files);
    return status;
}

static const struct option options[] = {
    {"filter", 'k', "TEXT",
     "Run the tests whose names hold this text, or match it as a pattern with * and ?",
     OPTION_TEXTS(struct test_settings, filters)},
    {"list", 0, NULL, "Print the tests' names, and run none",
     OPTION_FLAG(struct test_settings, list)},
    {"update", 0, NULL, "Write the expected files that are missing or differ",
     OPTION_FLAG(struct test_settings, update)},
    {"junit", 0, "FILE", "Write the results as JUnit XML",
     OPTION_PATH(struct test_settings, junit)},
    {"results", 0, "DIR",
     "Where failed comparisons leave their files and " PAGE_NAME " (default fragma-results)",
     OPTION_PATH(struct test_settings, results)},
    {"html", 0, "FILE", "Write the page here, also when no comparison fails",
     OPTION_PATH(struct test_settings, html)},
    {"define", 'D', "NAME[=V]", "Define a macro", OPTION_TEXTS(struct test_settings, defines)},
    {"include-dir", 'I', "DIR", "Look here too for #include files",
     OPTION_PATHS(struct test_settings, include_dirs)},
    {0}};

static const struct example examples[] = {
    {"Run every test below a folder, in CI", "fragma test shaders --junit junit.xml"},
    {"Run some tests on OpenGL ES", "fragma test shaders --filter tonemap --api gles"},
    {"Accept what the shaders draw", "fragma test shaders/blur.test.run --update"},
    {0}};

const struct command test_command = {
    .name = "test",
    .summary = "Test shaders, with expectations in GLSL and expected files",
    .usage = "[PATH]... [--filter TEXT] [--junit FILE] [--update] [OPTION]...",
    .description =
        "Runs the tests in the given files, and in the *.test.glsl and *.test.run files below the "
        "given folders or the current one. Exits with 1 if any fails, or if there are none.\n"
        "In a *.test.glsl file each void test_NAME() is a test, with fg_expect(condition), "
        "fg_expect(got, wanted) and fg_expect_near(got, wanted, tolerance).\n"
        "In a *.test.run file each line is a golden test: a fragma run command whose -o names the "
        "expected file. It also takes --tolerance X, --max-differing N and --name NAME.\n",
    .examples = examples,
    .traits = PRINTS_JSON,
    .most_operands = ANY_NUMBER,
    .options = options,
    .settings_size = sizeof(struct test_settings),
    .defaults = &(struct test_settings){.results = "fragma-results"},
    .run = run,
};
