/* The tests of a *.test.glsl file. */
#include "cli/console.h"
#include "cli/output.h"
#include "cli/testing/files.h"
#include "cli/testing/golden_check.h"
#include "cli/testing/suites.h"
#include "os/files.h"

#include <fragma/test.h>

#include <stdlib.h>
#include <string.h>

struct suite {
    struct tester *tester;
    const char *path;
    fragma_context *context;
    fragma_status reporting;
    struct test_result goldens; /* What the golden files of the running test came to. */
    struct run_settings loaded; /* Lists the input files, which --update must not replace. */
};

static int select_test(void *user, const fragma_test_case *test)
{
    struct suite *suite = user;
    suite->goldens.line = strcmp(test->file, suite->path) == 0 ? test->line : 0;
    return tester_selects(suite->tester, suite->path, test->name);
}

static fragma_status report_test(void *user, const fragma_test_case *test)
{
    struct suite *suite = user;
    struct test_result result = suite->goldens;
    suite->goldens = (struct test_result){.suite = suite->path};
    result.name = format_text("%s", test->name);
    result.status = test->status;
    result.expectations = test->expectations;
    if (*test->message)
        result_fail(&result, "%s", test->message);
    suite->reporting = tester_add(suite->tester, result);
    return suite->reporting;
}

static fragma_status load_input(void *user, const char *path, fragma_array **array)
{
    struct suite *suite = user;
    words_add(&suite->loaded.inputs, format_text("input=%s", path));
    return fragma_load(suite->context, path, FRAGMA_DESC(load, .log = console_log), array);
}

static fragma_status check_output(void *user, const char *path, fragma_array *array,
                                  double tolerance)
{
    struct suite *suite = user;
    fragma_array_info info = {.size = sizeof info};
    char *scratch;
    TRY(fragma_array_get_info(array, &info));
    TRY(scratch_open(&scratch));
    char *actual = format_text("%s/%s", scratch, os_base_name(path));
    const struct golden_check check = {.actual = actual,
                                       .expected = path,
                                       .written = os_base_name(path),
                                       .scratch = scratch,
                                       .inputs = &suite->loaded,
                                       .is_float = info.type == FRAGMA_F32,
                                       .tolerance = tolerance};
    fragma_status status = output_save(suite->tester->session, actual, NULL, NULL, array);
    if (!status)
        status = golden_check(suite->tester, &check, &suite->goldens);
    free(actual);
    scratch_close(scratch);
    return status;
}

fragma_status run_shader_tests(struct tester *tester, const char *path)
{
    struct suite suite = {.tester = tester, .path = path, .goldens = {.suite = path}};
    TRY(session_context(tester->session, &suite.context));
    const fragma_status status =
        fragma_test(suite.context,
                    FRAGMA_DESC(test, .path = path, .defines = tester->settings->defines.items,
                                .include_dirs = tester->settings->include_dirs.items,
                                .select = select_test, .report = report_test, .load = load_input,
                                .user = &suite, .check = check_output),
                    NULL);
    words_free_all(&suite.loaded.inputs);
    return status && !suite.reporting ? tester_add_unreadable(tester, path, status) : status;
}
