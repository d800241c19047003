#include "cli/testing/golden_check.h"

#include "cli/elements.h"
#include "cli/json.h"
#include "cli/testing/files.h"
#include "cli/testing/pictures.h"
#include "os/files.h"

#include <fragma/compare.h>
#include <fragma/convert.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 96 };

/* The two files, at the first frame in which they differ. */
struct pair {
    struct session *session;
    const struct golden_check *check;
    struct input *inputs[2];
    const struct item *actual, *expected; /* NULL where there is none. */
    char *mismatch;                       /* NULL while they match. */
    bool is_comparable;
};

char *flat_name(const char *path)
{
    const size_t length = strlen(path);
    char *name = format_text("%s", path + (length > LONGEST_NAME ? length - LONGEST_NAME : 0));
    /* Windows, and services that keep a job's files, refuse these. */
    for (char *at = name; *at; at++)
        if (strchr("/\\:*?\"<>|", *at) || (unsigned char)*at < ' ')
            *at = '_';
    char *valid = valid_text(name);
    free(name);
    return valid;
}

static fragma_status compare_arrays(const struct pair *pair, fragma_array *actual,
                                    fragma_array *expected, fragma_comparison *comparison,
                                    fragma_array **heat_map)
{
    *comparison = (fragma_comparison){.size = sizeof *comparison};
    return fragma_compare(
        actual, expected,
        FRAGMA_DESC(compare, .tolerance = pair->check->tolerance, .skip_ssim = !heat_map),
        comparison, heat_map);
}

/* A table has no type, and many decimals stand for one float. So beside a float result, a table
 * that does not match digit for digit is read as floats. */
static fragma_status compare_items(const struct pair *pair, fragma_comparison *comparison,
                                   fragma_array **heat_map)
{
    fragma_array *actual, *expected, *floats[2] = {0};
    TRY(item_array(pair->actual, &actual));
    TRY(item_array(pair->expected, &expected));
    const fragma_format format = pair->expected->format;
    const bool as_floats =
        pair->check->is_float && (format == FRAGMA_FORMAT_CSV || format == FRAGMA_FORMAT_TSV);
    if (!as_floats || !heat_map) {
        TRY(compare_arrays(pair, actual, expected, comparison, heat_map));
        if (!as_floats || !comparison->differing)
            return FRAGMA_OK;
    }
    const fragma_convert_desc *narrow = FRAGMA_DESC(convert, .type = FRAGMA_F32);
    fragma_status status = fragma_convert(actual, narrow, &floats[0]);
    if (!status)
        status = fragma_convert(expected, narrow, &floats[1]);
    if (!status)
        status = compare_arrays(pair, floats[0], floats[1], comparison, heat_map);
    fragma_array_destroy(floats[0]);
    fragma_array_destroy(floats[1]);
    return status;
}

static char *describe_shape(const struct item *item)
{
    fragma_array *array;
    fragma_array_info info = {.size = sizeof info};
    if (!item_array(item, &array))
        (void)fragma_array_get_info(array, &info);
    return format_text("%dx%d with %d channel%s", info.width, info.height, info.channels,
                       info.channels == 1 ? "" : "s");
}

static fragma_status compare_frame(struct pair *pair)
{
    char *got = describe_shape(pair->actual), *wanted = describe_shape(pair->expected);
    if (strcmp(got, wanted) != 0)
        pair->mismatch = format_text("%s: got %s, wanted %s", pair->check->expected, got, wanted);
    free(got);
    free(wanted);
    if (pair->mismatch)
        return FRAGMA_OK;
    fragma_comparison comparison;
    TRY(compare_items(pair, &comparison, NULL));
    if (comparison.differing <= pair->check->most_differing)
        return FRAGMA_OK;
    pair->is_comparable = true;
    pair->mismatch = format_text("%s", pair->check->expected);
    if (pair->actual->video)
        append_text(&pair->mismatch, ", frame %" PRId64, pair->actual->frame);
    append_text(&pair->mismatch, ": %" PRIu64 " of %" PRId64 " pixels differ by more than %s",
                comparison.differing, (int64_t)pair->actual->width * pair->actual->height,
                number_text(pair->check->tolerance).text);
    return FRAGMA_OK;
}

/* An expected file that is missing or damaged is a mismatch like any other. */
static fragma_status find_mismatch(struct pair *pair)
{
    const char *path = pair->check->expected;
    pair->inputs[0] = input_open(pair->session, pair->check->actual, NULL);
    pair->inputs[1] = input_open(pair->session, path, NULL);
    for (int64_t frames = 0; !pair->mismatch; frames++) {
        TRY(input_next(pair->inputs[0], &pair->actual));
        if (input_next(pair->inputs[1], &pair->expected))
            pair->mismatch = os_exists(path)
                                 ? format_text("%s", fragma_last_error())
                                 : format_text("%s is missing; --update writes it", path);
        else if (pair->actual && pair->expected)
            TRY(compare_frame(pair));
        else if (pair->actual || pair->expected)
            pair->mismatch =
                format_text(pair->actual ? "%s: got more than the %" PRId64 " frames wanted"
                                         : "%s: got %" PRId64 " frames, wanted more",
                            path, frames);
        else
            break;
    }
    return FRAGMA_OK;
}

static fragma_status describe_worst(struct pair *pair, const fragma_comparison *comparison)
{
    const int32_t x = comparison->worst[0], y = comparison->worst[1];
    fragma_array *actual, *expected;
    TRY(item_array(pair->actual, &actual));
    TRY(item_array(pair->expected, &expected));
    append_text(&pair->mismatch, "\n    at [%d, %d] got", x, y);
    TRY(append_element(&pair->mismatch, actual, x, y));
    append_text(&pair->mismatch, ", wanted");
    TRY(append_element(&pair->mismatch, expected, x, y));
    append_text(&pair->mismatch,
                "\n    largest difference %.6g, RMSE %.4g, PSNR %.4g dB, SSIM %.6g",
                comparison->max_abs, comparison->rmse, comparison->psnr, comparison->ssim);
    return FRAGMA_OK;
}

static fragma_status leave_heat_map(struct pair *pair, const char *path, struct evidence *evidence)
{
    fragma_comparison comparison;
    fragma_array *heat_map;
    TRY(compare_items(pair, &comparison, &heat_map));
    const fragma_status status = output_save(pair->session, path, NULL, NULL, heat_map);
    fragma_array_destroy(heat_map);
    TRY(status);
    evidence->paths[PICTURE_DIFFERENCE] = format_text("%s", path);
    evidence->extent = (struct extent){pair->actual->width, pair->actual->height};
    memcpy(evidence->worst, comparison.worst, sizeof evidence->worst);
    return describe_worst(pair, &comparison);
}

static fragma_status leave_evidence(struct tester *tester, struct pair *pair,
                                    char *const paths[PICTURE_ROLES], struct test_result *result)
{
    struct evidence *evidence = allocate(sizeof *evidence), **link = &result->evidence;
    while (*link)
        link = &(*link)->next;
    *link = evidence;
    evidence->paths[PICTURE_EXPECTED] = format_text("%s", pair->check->expected);
    TRY(copy_file(pair->session, pair->check->actual, paths[PICTURE_ACTUAL]));
    evidence->paths[PICTURE_ACTUAL] = format_text("%s", paths[PICTURE_ACTUAL]);
    if (pair->is_comparable)
        TRY(leave_heat_map(pair, paths[PICTURE_DIFFERENCE], evidence));
    append_text(&pair->mismatch, "\n    actual: %s", paths[PICTURE_ACTUAL]);
    if (pair->is_comparable)
        append_text(&pair->mismatch, "\n    difference: %s", paths[PICTURE_DIFFERENCE]);
    return take_pictures(tester, pair->check->scratch, pair->expected, pair->actual, evidence);
}

/* The results of an earlier run at these paths would mislead, so they go. */
static void name_evidence(struct tester *tester, const char *suite, const char *written,
                          char *paths[PICTURE_ROLES])
{
    const char *extension = strrchr(written, '.') ? strrchr(written, '.') : "";
    const size_t ending = path_ends_with(suite, GOLDEN_TESTS_ENDING) * strlen(GOLDEN_TESTS_ENDING);
    char *whole = format_text("%.*s-%.*s", (int)(strlen(suite) - ending), suite,
                              (int)(strlen(written) - strlen(extension)), written);
    char *name = flat_name(whole), *visible = name + strspn(name, "._-");
    char *stem = format_text("%s/%s", tester->settings->results, visible);
    for (int number = 2; words_has(&tester->stems, stem); number++) {
        free(stem);
        stem = format_text("%s/%s-%d", tester->settings->results, visible, number);
    }
    words_add(&tester->stems, stem);
    paths[PICTURE_ACTUAL] = format_text("%s.actual%s", stem, extension);
    paths[PICTURE_DIFFERENCE] = format_text("%s.diff.png", stem);
    (void)os_remove_file(paths[PICTURE_ACTUAL]);
    (void)os_remove_file(paths[PICTURE_DIFFERENCE]);
    free(name);
    free(whole);
}

/* Why --update must leave the expected file alone, or NULL. */
static const char *find_objection(const struct tester *tester, const struct golden_check *check)
{
    if (check->has_nan)
        return "NaN passes no comparison";
    struct words inputs = {0};
    for (int i = 0; i < check->inputs->inputs.count; i++)
        words_add(&inputs,
                  run_path(check->inputs, assignment_of(check->inputs->inputs.items[i]).value));
    const bool is_input = has_file(&inputs, check->expected);
    words_free_all(&inputs);
    if (is_input)
        return "it is also this test's input";
    return has_file(&tester->settled, check->expected) ? "an earlier test expects it as it is"
                                                       : NULL;
}

static fragma_status settle(struct tester *tester, struct pair *pair,
                            char *const paths[PICTURE_ROLES], struct test_result *result)
{
    const struct golden_check *check = pair->check;
    TRY(find_mismatch(pair));
    const bool updates = tester->settings->update;
    const char *objection = updates && pair->mismatch ? find_objection(tester, check) : NULL;
    if (updates)
        words_add(&tester->settled, format_text("%s", check->expected));
    if (!pair->mismatch)
        return FRAGMA_OK;
    if (updates && !objection) {
        TRY(copy_file(pair->session, check->actual, check->expected));
        append_text(&result->updated, "%s%s", result->updated ? ", " : "", check->expected);
        return FRAGMA_OK;
    }
    const fragma_status status = leave_evidence(tester, pair, paths, result);
    result_fail(result, "%s:%d: %s", result->suite, result->line, pair->mismatch);
    if (objection)
        result_fail(result, "    not updated: %s", objection);
    return status;
}

fragma_status golden_check(struct tester *tester, const struct golden_check *check,
                           struct test_result *result)
{
    struct pair pair = {.session = tester->session, .check = check};
    char *paths[PICTURE_ROLES] = {0};
    name_evidence(tester, result->suite, check->written, paths);
    result->expectations++;
    const fragma_status status = settle(tester, &pair, paths, result);
    for (int role = 0; role < PICTURE_ROLES; role++)
        free(paths[role]);
    input_close(pair.inputs[0]);
    input_close(pair.inputs[1]);
    free(pair.mismatch);
    return status;
}
