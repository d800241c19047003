/* fragma_check_device() notices a driver that lies. tests/cli/test_check.py runs all of its cases.
 */
#include "support/intercept.h"

#include <stdio.h>
#include <string.h>

struct findings {
    const char *wanted; /* The one check to run. */
    int passed, failed;
    char detail[512];
    fragma_status answer;
};

static int is_wanted(void *user, const char *name)
{
    return strcmp(name, ((const struct findings *)user)->wanted) == 0;
}

static fragma_status record(void *user, const fragma_check_result *result)
{
    struct findings *findings = user;
    findings->passed += result->outcome == FRAGMA_CHECK_PASSED;
    findings->failed += result->outcome == FRAGMA_CHECK_FAILED;
    (void)snprintf(findings->detail, sizeof findings->detail, "%s", result->detail);
    return findings->answer;
}

static struct findings run_check(fragma_context *context, const char *name)
{
    struct findings findings = {name};
    int32_t failed = -1;
    assert_ok(fragma_check_device(
        context, FRAGMA_DESC(check, .select = is_wanted, .report = record, .user = &findings),
        &failed));
    assert_int_equal(failed, findings.failed);
    assert_int_equal(findings.passed + findings.failed, 1);
    return findings;
}

static fragma_context *open_drawing_context(void)
{
    return open_own_context(
        FRAGMA_DESC(context, .pass_style = FRAGMA_PASS_STYLE_FRAGMENT, .cache_folder = ""));
}

static void assert_notices(enum corruption corruption, const char *name, const char *words)
{
    fragma_context *context = open_drawing_context();
    struct interception *seen = intercept(context);
    assert_int_equal(run_check(context, name).failed, 0);
    seen->corruption = corruption;
    const struct findings findings = run_check(context, name);
    assert_int_equal(findings.failed, 1);
    if (!strstr(findings.detail, words))
        fail_msg("\"%s\" lacks \"%s\"", findings.detail, words);
    assert_memory_equal(fragma_last_error(), name, strlen(name));
    close_context(context);
}

static void test_a_corrupt_draw(void **state)
{
    (void)state;
    assert_notices(CORRUPT_DRAWS, "run-borders", "are wrong; channel 0 at (");
}

static void test_a_corrupt_read(void **state)
{
    (void)state;
    assert_notices(CORRUPT_READS, "run-feedback", "channel 0 at (0, 0)");
}

static void test_a_corrupt_sum(void **state)
{
    (void)state;
    assert_notices(CORRUPT_SUMS, "reduce-sum", "the sum of floats is");
}

static fragma_counters counters_of(const fragma_context *context)
{
    fragma_counters counters = {.size = sizeof counters};
    assert_ok(fragma_context_get_counters(context, &counters));
    return counters;
}

static void test_work_is_cut_up_and_the_context_put_back(void **state)
{
    (void)state;
    fragma_context *context = open_drawing_context();
    const fragma_counters before = counters_of(context);
    assert_int_equal(run_check(context, "run-tiles").failed, 0);
    assert_true(counters_of(context).tiles > counters_of(context).passes_drawn);
    assert_int_equal(run_check(context, "run-pages").failed, 0);
    const fragma_counters after = counters_of(context);
    assert_true(after.pages > 4);
    assert_int_equal(after.max_texture, before.max_texture);
    assert_near(after.tile_ms, before.tile_ms, 0);
    assert_int_equal(after.textures, 0);

    struct findings findings = {.answer = FRAGMA_ERROR_FILE};
    assert_int_equal(
        fragma_check_device(context, FRAGMA_DESC(check, .report = record, .user = &findings), NULL),
        FRAGMA_ERROR_FILE);
    close_context(context);
    assert_fails(fragma_check_device(NULL, NULL, NULL), FRAGMA_ERROR_ARGUMENT, "context");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_corrupt_draw), cmocka_unit_test(test_a_corrupt_read),
        cmocka_unit_test(test_a_corrupt_sum),
        cmocka_unit_test(test_work_is_cut_up_and_the_context_put_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
