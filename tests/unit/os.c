/* The operating-system layer keeps one contract, on POSIX and on Windows. */
#include "support/scratch.h"

#include "base/text.h"
#include "os/descriptor.h"

#include <errno.h>
#include <stdlib.h>

#define NAME "Größe 写真 🙂.txt"

static void assert_reads(int descriptor, uint64_t offset, const char *wanted)
{
    char bytes[32] = "";
    size_t got;
    assert_true(os_read(descriptor, offset, bytes, strlen(wanted), strlen(wanted), &got));
    assert_string_equal(bytes, wanted);
}

static void test_bytes_pass_unchanged_and_offsets_leave_the_position(void **state)
{
    (void)state;
    const int file = os_create(NAME, NULL);
    assert_true(os_write(file, CURRENT_OFFSET, "a\n\r\n\032", 5));
    assert_true(os_write(file, 8, "end", 3));
    assert_true(os_write(file, CURRENT_OFFSET, "xyz", 3));
    assert_true(os_close(file));
    assert_int_equal(os_create(NAME, NULL), -1);
    assert_int_equal(errno, EEXIST);

    const int first = os_open_to_read(NAME), second = os_duplicate(first);
    assert_reads(first, CURRENT_OFFSET, "a\n");
    assert_reads(second, 8, "end");
    assert_reads(second, CURRENT_OFFSET, "\r\n\032");
    assert_int_equal(os_advance(first, 1), 6);
    assert_reads(second, CURRENT_OFFSET, "yzend");
    char rest;
    size_t got;
    assert_true(os_read(first, UINT64_C(5) << 30, &rest, 1, 1, &got) && got == 0);
    assert_true(os_same_file(os_inspect(NAME), os_inspect_descriptor(first)));
    assert_int_equal(os_inspect(NAME).size, 11);
    assert_true(os_close(first) && os_close(second));
}

static void test_a_file_that_is_open_can_be_replaced(void **state)
{
    (void)state;
    write_file(NAME, "old", 3);
    write_file("new", "new", 3);
    const int reader = os_open_to_read(NAME);
    assert_true(os_rename("new", NAME));
    assert_reads(reader, 0, "old");
    assert_true(os_close(reader));
    assert_file_holds(NAME, "new");
    assert_int_equal(count_files("."), 1);
    assert_false(os_rename("new", NAME));
    assert_int_equal(errno, ENOENT);
}

static void keep_name(void *text, const char *name)
{
    text_add(text, name);
}

static void test_long_paths_and_their_folders(void **state)
{
    (void)state;
    struct text path = {0}, names = {0};
    while (path.length < 400)
        text_add(&path, "a folder with a rather long name/");
    const size_t folder = path.length;
    text_add(&path, NAME);
    assert_true(os_make_folders_for(path.data, false));
    write_file(path.data, "deep", 4);
    assert_file_holds(path.data, "deep");
    path.data[folder] = '\0';
    assert_int_equal(os_inspect(path.data).kind, OS_FOLDER);
    assert_true(os_list_folder(path.data, keep_name, &names));
    assert_string_equal(names.data, NAME);
    assert_false(os_remove_folder(path.data));
    assert_int_equal(errno, ENOTEMPTY);
    assert_false(os_list_folder("missing", keep_name, &names));
    assert_int_equal(errno, ENOENT);
    free(path.data);
    free(names.data);
}

static bool lead_to_one_file(const char *a, const char *b)
{
    char *first = os_canonical_path(a), *second = os_canonical_path(b);
    const bool same = strcmp(first, second) == 0;
    free(first);
    free(second);
    return same;
}

static void test_paths_that_lead_to_one_file(void **state)
{
    (void)state;
    assert_true(os_make_folders_for("there/a", false));
    assert_true(lead_to_one_file("there/new/a", "./there/../there//new/./a"));
    assert_false(lead_to_one_file("there/new/a", "there/new/b"));
    assert_int_equal(lead_to_one_file("there/ä.png", "THERE\\Ä.PNG"), OS_IS_WINDOWS);
    assert_string_equal(os_base_name("C:a\\b"), OS_IS_WINDOWS ? "b" : "C:a\\b");
    assert_int_equal(os_is_absolute("C:\\a"), OS_IS_WINDOWS);
    assert_int_equal(os_inspect("/dev/null").kind, OS_CHARACTER_DEVICE);
    assert_int_equal(os_inspect("").kind, OS_MISSING);
}

static void test_scratch_files_reach_past_4_gib(void **state)
{
    (void)state;
    const int scratch = os_open_scratch();
    assert_true(os_write(scratch, 0, "near", 4));
    assert_true(os_write(scratch, UINT64_C(1) << 32, "far", 3));
    assert_reads(scratch, 0, "near");
    assert_reads(scratch, UINT64_C(1) << 32, "far");
    assert_int_equal(os_inspect_descriptor(scratch).size, (UINT64_C(1) << 32) + 3);
    assert_true(os_close(scratch));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(test_bytes_pass_unchanged_and_offsets_leave_the_position),
        scratch_test(test_a_file_that_is_open_can_be_replaced),
        scratch_test(test_long_paths_and_their_folders),
        scratch_test(test_paths_that_lead_to_one_file),
        cmocka_unit_test(test_scratch_files_reach_past_4_gib)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
