/* The tests of a *.test.glsl file. */
#include "cli/console.h"
#include "cli/testing/suites.h"

#include <fragma/test.h>

#include <string.h>

struct suite {
    struct tester *tester;
    const char *path;
    fragma_context *context;
    fragma_status reporting;
};

static int select_test(void *user, const fragma_test_case *test)
{
    const struct suite *suite = user;
    return tester_selects(suite->tester, suite->path, test->name);
}

static fragma_status report_test(void *user, const fragma_test_case *test)
{
    struct suite *suite = user;
    const struct test_result result = {
        .suite = suite->path,
        .name = format_text("%s", test->name),
        .line = strcmp(test->file, suite->path) == 0 ? test->line : 0,
        .message = *test->message ? format_text("%s", test->message) : NULL,
        .status = test->status,
        .expectations = test->expectations};
    suite->reporting = tester_add(suite->tester, result);
    return suite->reporting;
}

static fragma_status load_input(void *user, const char *path, fragma_array **array)
{
    const struct suite *suite = user;
    return fragma_load(suite->context, path, FRAGMA_DESC(load, .log = console_log), array);
}

fragma_status run_shader_tests(struct tester *tester, const char *path)
{
    struct suite suite = {.tester = tester, .path = path};
    TRY(session_context(tester->session, &suite.context));
    const fragma_status status = fragma_test(
        suite.context,
        FRAGMA_DESC(test, .path = path, .defines = tester->settings->defines.items,
                    .include_dirs = tester->settings->include_dirs.items, .select = select_test,
                    .report = report_test, .load = load_input, .user = &suite),
        NULL);
    return status && !suite.reporting ? tester_add_unreadable(tester, path, status) : status;
}
