/* The results as JUnit XML: a testsuite for each file. */
#include "cli/testing/markup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void write_totals(fragma_sink *sink, const struct test_result *results, int count)
{
    int failures = 0, errors = 0;
    double milliseconds = 0;
    for (int i = 0; i < count; i++) {
        errors += results[i].status != FRAGMA_OK;
        failures += results[i].message && !results[i].status;
        milliseconds += results[i].milliseconds;
    }
    markup(sink, " tests=\"%d\" failures=\"%d\" errors=\"%d\" time=\"%.3f\">\n", count, failures,
           errors, milliseconds / 1e3);
}

static void write_failure(fragma_sink *sink, const struct test_result *result)
{
    const char *element = result->status ? "error" : "failure";
    char *first_line = format_text("%.*s", (int)strcspn(result->message, "\n"), result->message);
    markup(sink, "      <%s", element);
    markup_attribute(sink, "message", first_line);
    markup_attribute(sink, "type",
                     result->status ? fragma_status_name(result->status) : "expectation");
    markup(sink, ">");
    markup_text(sink, result->message);
    markup(sink, "</%s>\n", element);
    free(first_line);
}

/* GitLab and Jenkins show the files that a test's output names in this way. */
static void write_attachments(fragma_sink *sink, const struct evidence *evidence)
{
    markup(sink, "      <system-out>");
    for (; evidence; evidence = evidence->next)
        for (int role = PICTURE_DIFFERENCE; role > PICTURE_EXPECTED; role--)
            if (evidence->paths[role]) {
                markup(sink, "[[ATTACHMENT|");
                markup_text(sink, evidence->paths[role]);
                markup(sink, "]]\n");
            }
    markup(sink, "</system-out>\n");
}

static void write_case(fragma_sink *sink, const struct test_result *result)
{
    markup(sink, "    <testcase");
    markup_attribute(sink, "name", result->name);
    markup_attribute(sink, "classname", result->suite);
    markup_attribute(sink, "file", result->suite);
    if (result->line)
        markup(sink, " line=\"%d\"", result->line);
    markup(sink, " assertions=\"%" PRIu64 "\" time=\"%.3f\"%s>\n", result->expectations,
           result->milliseconds / 1e3, result->message ? "" : "/");
    if (!result->message)
        return;
    write_failure(sink, result);
    if (result->evidence)
        write_attachments(sink, result->evidence);
    markup(sink, "    </testcase>\n");
}

void write_junit(fragma_sink *sink, const struct tester *tester)
{
    const struct test_result *results = tester->results;
    markup(sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"fragma\"");
    write_totals(sink, results, tester->count);
    for (int first = 0, end = 0; first < tester->count; first = end) {
        while (end < tester->count && results[end].suite == results[first].suite)
            end++;
        markup(sink, "  <testsuite");
        markup_attribute(sink, "name", results[first].suite);
        markup(sink, " skipped=\"0\"");
        write_totals(sink, results + first, end - first);
        for (int i = first; i < end; i++)
            write_case(sink, &results[i]);
        markup(sink, "  </testsuite>\n");
    }
    markup(sink, "</testsuites>\n");
}
