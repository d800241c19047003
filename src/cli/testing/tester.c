#include "cli/testing/tester.h"

#include "cli/advice.h"
#include "cli/console.h"
#include "cli/json.h"
#include "cli/wildcards.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool matches(const char *filter, const char *name)
{
    return strstr(name, filter) || wildcards_match(filter, name);
}

static cJSON *describe_test(const char *suite, const char *name)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddItemToObject(line, "file", json_text(suite));
    cJSON_AddItemToObject(line, "name", json_text(name));
    return line;
}

bool tester_selects(struct tester *tester, const char *suite, const char *name)
{
    const struct words *filters = &tester->settings->filters;
    bool selected = !filters->count;
    for (int i = 0; i < filters->count; i++)
        selected |= matches(filters->items[i], name);
    tester->left_out += !selected;
    if (!selected || !tester->settings->list)
        return selected;
    tester->listed++;
    session_report(tester->session, session_options(tester->session)->json
                                        ? print_json(describe_test(suite, name))
                                        : print_line("%s: %s", suite, name));
    return false;
}

void result_fail(struct test_result *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *lines = format_text_list(format, arguments);
    va_end(arguments);
    char *worded = advice_for_options(lines);
    append_text(&result->message, "%s%s", result->message ? "\n" : "", worded);
    free(worded);
    free(lines);
}

static fragma_status print_result_json(const struct test_result *result)
{
    cJSON *line = describe_test(result->suite, result->name);
    cJSON_AddItemToObject(line, "line", json_integer(result->line));
    cJSON_AddBoolToObject(line, "passed", !result->message);
    cJSON_AddBoolToObject(line, "updated", result->updated != NULL);
    cJSON_AddItemToObject(line, "expectations", json_unsigned(result->expectations));
    cJSON_AddItemToObject(line, "seconds", json_number(result->milliseconds / 1e3));
    cJSON_AddItemToObject(line, "message", json_text(result->message ? result->message : ""));
    return print_json(line);
}

/* A shader that does not compile gives each of its tests the same message, which is shown once. */
static fragma_status print_result(const struct tester *tester, const struct test_result *result)
{
    const char *before = result > tester->results ? result[-1].message : NULL;
    if (result->updated)
        TRY(print_line("wrote %s", result->updated));
    if (!result->message && session_options(tester->session)->quiet)
        return FRAGMA_OK;
    TRY(print_line("%-5s %s: %s", result->message ? "FAIL" : "ok", result->suite, result->name));
    if (!result->message || (result->status && before && strcmp(before, result->message) == 0))
        return FRAGMA_OK;
    return print_line("%s", result->message);
}

fragma_status tester_add(struct tester *tester, struct test_result result)
{
    const double now = os_now_ms();
    result.milliseconds = now - tester->lap_ms;
    tester->lap_ms = now;
    tester->failed += result.message != NULL;
    tester->results =
        reallocate(tester->results, ((size_t)tester->count + 1) * sizeof *tester->results);
    struct test_result *added = &tester->results[tester->count++];
    *added = result;
    return session_options(tester->session)->json ? print_result_json(added)
                                                  : print_result(tester, added);
}

fragma_status tester_add_unreadable(struct tester *tester, const char *suite, fragma_status status)
{
    return tester_add(tester,
                      (struct test_result){.suite = suite,
                                           .name = format_text("(the whole file)"),
                                           .message = format_text("%s", fragma_last_error()),
                                           .status = status});
}

char *tester_summary(const struct tester *tester)
{
    uint64_t expectations = 0;
    for (int i = 0; i < tester->count; i++)
        expectations += tester->results[i].expectations;
    char *text =
        format_text("%d passed, %d failed", tester->count - tester->failed, tester->failed);
    if (tester->left_out)
        append_text(&text, ", %d left out", tester->left_out);
    append_text(&text, "; %" PRIu64 " expectation%s in %.2f s", expectations,
                expectations == 1 ? "" : "s", (tester->lap_ms - tester->start_ms) / 1e3);
    return text;
}

static void free_evidence(struct evidence *evidence)
{
    while (evidence) {
        struct evidence *next = evidence->next;
        for (int role = 0; role < PICTURE_ROLES; role++) {
            free(evidence->paths[role]);
            free(evidence->pictures[role].data);
        }
        free(evidence->note);
        free(evidence);
        evidence = next;
    }
}

void tester_free(struct tester *tester)
{
    for (int i = 0; i < tester->count; i++) {
        free(tester->results[i].name);
        free(tester->results[i].message);
        free(tester->results[i].updated);
        free_evidence(tester->results[i].evidence);
    }
    free(tester->results);
    words_free_all(&tester->settled);
    words_free_all(&tester->stems);
}
