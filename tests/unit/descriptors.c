/* Size-prefixed structs, as older, newer and careless callers pass them. */
#include "support/testing.h"

#include "base/sized.h"

static void an_older_descriptor_takes_defaults_for_the_rest(void **state)
{
    (void)state;
    const fragma_window_desc given = {offsetof(fragma_window_desc, height), .width = 3,
                                      .height = 4};
    fragma_window_desc read;
    assert_ok(READ_DESC(read, &given));
    assert_int_equal(read.width, 3);
    assert_int_equal(read.height, 0);
}

static void a_newer_descriptor_may_not_use_its_news(void **state)
{
    (void)state;
    struct {
        fragma_window_desc known;
        uint64_t news;
    } given = {{sizeof given, .width = 3}, 0};
    fragma_window_desc read;
    assert_ok(READ_DESC(read, &given.known));
    assert_int_equal(read.width, 3);
    given.news = UINT64_C(1) << 63;
    assert_fails(READ_DESC(read, &given.known), FRAGMA_ERROR_ARGUMENT, "does not have");
}

static void a_newer_result_gets_zeros_for_its_news(void **state)
{
    (void)state;
    struct {
        fragma_convert_report known;
        uint64_t news;
    } given = {{.size = sizeof given}, 7};
    const fragma_convert_report report = {.color_lost = 1};
    assert_ok(WRITE_SIZED(&given.known, report));
    assert_int_equal(given.known.size, sizeof given);
    assert_int_equal(given.known.color_lost, 1);
    assert_int_equal(given.news, 0);
}

static void a_size_that_is_no_structs_is_refused(void **state)
{
    (void)state;
    const size_t sizes[] = {0, sizeof(void *), SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        fragma_window_desc given = {.size = sizes[i]}, own = {0};
        assert_fails(READ_DESC(own, &given), FRAGMA_ERROR_ARGUMENT, "sizeof");
        assert_fails(WRITE_SIZED(&given, own), FRAGMA_ERROR_ARGUMENT, "sizeof");
    }
}

#define assert_reserved(name)                                                                      \
    assert_fails(READ_DESC((fragma_##name##_desc){0}, FRAGMA_DESC(name, .reserved = 1)),           \
                 FRAGMA_ERROR_ARGUMENT, "reserved")

static void reserved_fields_must_be_zero(void **state)
{
    (void)state;
    assert_reserved(adopt);
    assert_reserved(color);
    assert_reserved(compare);
    assert_reserved(dot);
    assert_reserved(fold);
    assert_reserved(color_transform);
    assert_reserved(mpv_frame);
    assert_reserved(run);
    assert_reserved(sampling);
    assert_reserved(profile);
    assert_reserved(scan);
    assert_reserved(video);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_older_descriptor_takes_defaults_for_the_rest),
        cmocka_unit_test(a_newer_descriptor_may_not_use_its_news),
        cmocka_unit_test(a_newer_result_gets_zeros_for_its_news),
        cmocka_unit_test(a_size_that_is_no_structs_is_refused),
        cmocka_unit_test(reserved_fields_must_be_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
