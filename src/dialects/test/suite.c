/* Running the tests of one shader. Each is a run of its own of a shared kernel, so that it has the
 * loop budget to itself. One that fails runs again for each further number that is shown. */
#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "dialects/test/failure.h"
#include "dialects/test/phases.h"
#include "engine/api/kernel.h"
#include "engine/programs/shader.h"

#include <fragma/test.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 8 };

enum part { PART_SUMMARY, PART_DETAIL, PARTS };

struct summary {
    uint32_t expectations, failures, unused[2];
};

struct detail {
    uint32_t tag, got, wanted, tolerance;
};

struct suite {
    fragma_context *context;
    fragma_test_desc desc;
    struct file_snapshot snapshot;
    struct shader *listing; /* Read, and not compiled. */

    int batch;            /* The one that is prepared, or -1. */
    fragma_status status; /* Of preparing it, with its `message`. */
    char *message;
    fragma_kernel *kernel;
    fragma_input inputs[MAX_INPUTS + 1];
    struct fixtures fixtures, results;
    fragma_array *report[PARTS];
};

/* A test, and the first position at which it fails. */
struct attempt {
    int index;
    int x, y;
    uint32_t failures_there;
    uint64_t failing_positions;
};

static struct source_desc describe_source(struct suite *suite)
{
    const fragma_test_desc *desc = &suite->desc;
    return (struct source_desc){.path = desc->path,
                                .text = desc->source,
                                .defines = desc->defines,
                                .include_dirs = desc->include_dirs,
                                .testing = TESTING_OPERANDS,
                                .snapshot = &suite->snapshot};
}

static const struct source_tests *tests_of(const struct suite *suite)
{
    return (suite->kernel ? suite->kernel->shader : suite->listing)->source->tests;
}

/* An input without a file is one element of zeros: the code that reads it may be no test's. */
static fragma_status open_input(const struct suite *suite, const struct source_input *input,
                                fragma_array **array)
{
    if (!input->test_file)
        return fragma_array_create(
            suite->context, FRAGMA_DESC(array, .width = 1, .channels = 4, .type = input->type),
            array);
    if (!suite->desc.load)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "input %s is %s, and there is no `load` to read it",
                    input->name, input->test_file);
    return suite->desc.load(suite->desc.user, input->test_file, array);
}

static fragma_status prepare(struct suite *suite)
{
    struct source_desc desc = describe_source(suite);
    desc.test_batch = suite->batch;
    fragma_kernel_destroy(suite->kernel);
    suite->kernel = NULL;
    fragma_status status = kernel_create(suite->context, &desc, &suite->kernel);
    /* Either structs or arrays are compared, or the errors should speak of the user's own text. */
    desc.testing = TESTING_PLAIN;
    if (status == FRAGMA_ERROR_SHADER)
        status = kernel_create(suite->context, &desc, &suite->kernel);
    TRY(status);
    const struct source *source = suite->listing->source;
    for (int i = 0; i < source->input_count; i++) {
        suite->inputs[i].name = source->inputs[i].name;
        if (!suite->inputs[i].array)
            TRY(open_input(suite, &source->inputs[i], &suite->inputs[i].array));
    }
    return fixtures_load(&suite->fixtures, source, &suite->desc);
}

static fragma_status prepare_once(struct suite *suite, int batch)
{
    if (suite->batch != batch) {
        suite->batch = batch;
        free(suite->message);
        suite->status = prepare(suite);
        suite->message = string_copy(fragma_last_error());
    }
    if (!suite->message)
        return FAIL_MEMORY();
    return suite->status ? FAIL(suite->status, "%s", suite->message) : FRAGMA_OK;
}

static void drop_report(struct suite *suite)
{
    for (int part = 0; part < PARTS; part++) {
        fragma_array_destroy(suite->report[part]);
        suite->report[part] = NULL;
    }
}

static fragma_status compute_report(struct suite *suite, const int32_t choice[4])
{
    uint32_t report[PARTS][4];
    TRY(phases_run(suite->kernel, suite->inputs, &suite->fixtures, choice, report,
                   &suite->results));
    for (int part = 0; part < PARTS; part++)
        TRY(fragma_array_create(suite->context,
                                FRAGMA_DESC(array, 1, 1, 4, FRAGMA_U32, .data = report[part]),
                                &suite->report[part]));
    return FRAGMA_OK;
}

static fragma_status draw_report(struct suite *suite, int test, int failure, int column, int row)
{
    fragma_output outputs[PARTS + 1] = {{0}};
    const int32_t choice[] = {test, failure, column, row};
    drop_report(suite);
    if (suite->listing->source->is_compute)
        return compute_report(suite, choice);
    for (int part = 0; part < PARTS; part++)
        outputs[part] =
            (fragma_output){suite->kernel->outputs[part].name, &suite->report[part], NULL};
    TRY(fragma_kernel_set_ints(suite->kernel, "fg_test", 4, choice));
    return fragma_run(suite->kernel,
                      FRAGMA_DESC(run, .inputs = suite->inputs, .outputs = outputs,
                                  .width = tests_of(suite)->width,
                                  .height = tests_of(suite)->height),
                      NULL);
}

static void add_up(const struct summary *summaries, int width, int height, struct attempt *attempt,
                   fragma_test_case *test)
{
    for (int i = 0; i < width * height; i++) {
        test->expectations += summaries[i].expectations;
        test->failures += summaries[i].failures;
        if (summaries[i].failures && !attempt->failing_positions++) {
            attempt->x = i % width;
            attempt->y = i / width;
            attempt->failures_there = summaries[i].failures;
        }
    }
}

static fragma_status count_failures(struct suite *suite, struct attempt *attempt,
                                    fragma_test_case *test)
{
    const int width = tests_of(suite)->width, height = tests_of(suite)->height;
    TRY(draw_report(suite, attempt->index, 0, 0, 0));
    struct summary *summaries = calloc((size_t)width * (size_t)height, sizeof *summaries);
    if (!summaries)
        return FAIL_MEMORY();
    const fragma_status status = fragma_array_read(suite->report[PART_SUMMARY], NULL, summaries);
    if (!status)
        add_up(summaries, width, height, attempt, test);
    free(summaries);
    return status;
}

static fragma_status read_failure(struct suite *suite, const struct attempt *attempt, int number,
                                  uint32_t *expectation, struct failure *failure)
{
    const fragma_transfer_desc there = {
        .size = sizeof there, .x = attempt->x, .y = attempt->y, .width = 1, .height = 1};
    *failure = (struct failure){.rows = 1, .columns = 1};
    for (int i = 0; i < failure->rows * failure->columns; i++) {
        const int column = i / failure->rows, row = i % failure->rows;
        struct detail detail;
        if (number || i)
            TRY(draw_report(suite, attempt->index, number, column, row));
        TRY(fragma_array_read(suite->report[PART_DETAIL], &there, &detail));
        *expectation = detail.tag >> 8;
        failure->kind = (enum value_kind)(detail.tag & 3);
        failure->rows = (int)(detail.tag >> 2 & 3) + 1;
        failure->columns = (int)(detail.tag >> 4 & 3) + 1;
        failure->got[column][row] = detail.got;
        failure->wanted[column][row] = detail.wanted;
        failure->tolerance[row] = detail.tolerance;
    }
    return FRAGMA_OK;
}

static fragma_status explain(struct suite *suite, const struct attempt *attempt,
                             const fragma_test_case *test, struct text *message)
{
    const struct source_tests *tests = tests_of(suite);
    const int positions = tests->width * tests->height;
    const int shown = (int)MIN(attempt->failures_there, MOST_SHOWN);
    for (int number = 0; number < shown; number++) {
        uint32_t index = 0;
        struct failure failure;
        TRY(read_failure(suite, attempt, number, &index, &failure));
        const struct source_mark *mark =
            index < tests->expectations.count ? &tests->expectations.items[index] : NULL;
        text_format(message, "%s%s:%d: ", number ? "\n" : "", mark ? mark->file : test->file,
                    mark ? mark->line : test->line);
        if (mark)
            failure_write(message, &failure, mark->relation);
        else
            text_format(message, "%s was discarded", test->name);
        if (positions > 1)
            text_format(message, " at [%d, %d]", attempt->x, attempt->y);
        text_format(message, "\n    %s",
                    mark ? mark->text : "if it should be, add fg_expect_discard()");
    }
    if (test->failures > (uint64_t)shown)
        text_format(message, "\n%" PRIu64 " failures in all", test->failures);
    if (attempt->failing_positions > 1)
        text_format(message, ", at %" PRIu64 " of %d positions", attempt->failing_positions,
                    positions);
    return FRAGMA_OK;
}

static fragma_status check_goldens(struct suite *suite, int index, fragma_test_case *test)
{
    const struct source_tests *tests = tests_of(suite);
    for (size_t i = 0; i < tests->golden_count; i++)
        if (tests->goldens[i].test == index) {
            test->expectations++;
            TRY(fixtures_check(suite->kernel, &suite->fixtures, &suite->results, &tests->goldens[i],
                               &suite->desc));
        }
    return FRAGMA_OK;
}

static fragma_status try_test(struct suite *suite, int index, fragma_test_case *test,
                              struct text *message)
{
    struct attempt attempt = {.index = index};
    TRY(prepare_once(suite, index / TESTS_IN_A_BATCH));
    fragma_status status = count_failures(suite, &attempt, test);
    if (!status)
        status = explain(suite, &attempt, test, message);
    if (!status)
        status = check_goldens(suite, index, test);
    if (status == FRAGMA_ERROR_LOOP_LIMIT)
        return FAIL(status,
                    "%s:%d: the driver cut the loops of %s short. Spread the work over several "
                    "tests, or over the positions of #pragma fragma test_size(WIDTH, HEIGHT)",
                    test->file, test->line, test->name);
    if (status)
        return FAIL(status, "%s:%d: %s", test->file, test->line, fragma_last_error());
    if (!test->expectations)
        text_format(message, "%s:%d: %s reaches no expectation", test->file, test->line,
                    test->name);
    return FRAGMA_OK;
}

static fragma_status run_test(struct suite *suite, int index, int32_t *failed)
{
    const fragma_test_desc *desc = &suite->desc;
    const struct source_mark *mark = &suite->listing->source->tests->tests.items[index];
    fragma_test_case test = {sizeof test, mark->text, mark->file, mark->line, .message = ""};
    if (desc->select && !desc->select(desc->user, &test))
        return FRAGMA_OK;
    struct text message = {0};
    test.status = try_test(suite, index, &test, &message);
    if (test.status)
        text_format(&message, "%s%s", message.length ? "\n" : "", fragma_last_error());
    *failed += message.length > 0;
    test.message = message.length ? message.data : "";
    fragma_status status = message.failed ? FAIL_MEMORY() : FRAGMA_OK;
    if (test.status == FRAGMA_ERROR_CANCELLED)
        status = test.status;
    if (!status && desc->report)
        status = desc->report(desc->user, &test);
    free(message.data);
    return status;
}

static fragma_status run_suite(struct suite *suite, int32_t *failed)
{
    const struct source_desc desc = describe_source(suite);
    TRY(shader_get(suite->context, &desc, true, &suite->listing));
    const int count = (int)tests_of(suite)->tests.count;
    if (!count)
        return FAIL(FRAGMA_ERROR_SHADER, "%s: there are no tests; a test is a void test_NAME()",
                    suite->listing->name);
    for (int i = 0; i < count; i++)
        TRY(run_test(suite, i, failed));
    return FRAGMA_OK;
}

fragma_status fragma_test(fragma_context *context, const fragma_test_desc *desc, int32_t *failed)
{
    int32_t unwanted;
    failed = failed ? failed : &unwanted;
    *failed = 0;
    REQUIRE(context);
    struct suite suite = {.context = context, .batch = -1};
    TRY(READ_DESC(suite.desc, desc));
    const fragma_status status = run_suite(&suite, failed);
    drop_report(&suite);
    fixtures_release(&suite.fixtures);
    fixtures_release(&suite.results);
    for (int i = 0; i < MAX_INPUTS; i++)
        fragma_array_destroy(suite.inputs[i].array);
    fragma_kernel_destroy(suite.kernel);
    shader_release(suite.listing);
    snapshot_free(&suite.snapshot);
    free(suite.message);
    return status;
}
