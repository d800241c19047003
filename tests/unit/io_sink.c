/* Outputs appear whole or not at all. */
#include "support/scratch.h"

#include "io/sink.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static fragma_sink *start(const char *path, const char *text)
{
    fragma_sink *sink = NULL;
    assert_ok(fragma_sink_open(path, NULL, &sink));
    assert_ok(fragma_sink_write(sink, text, strlen(text)));
    assert_ok(fragma_sink_flush(sink));
    return sink;
}

static void finish(fragma_sink *sink)
{
    assert_ok(fragma_sink_commit(sink));
    assert_fails(fragma_sink_write(sink, "x", 1), FRAGMA_ERROR_ARGUMENT, "committed");
    fragma_sink_destroy(sink);
}

static mode_t mode_of(const char *path)
{
    struct stat file;
    assert_int_equal(lstat(path, &file), 0);
    return file.st_mode;
}

static void files_are_committed_together(void **state)
{
    (void)state;
    write_file("first", "old", 3);
    for (int blocked = 1; blocked >= 0; blocked--) {
        fragma_writer *writer;
        fragma_sink *sinks[] = {start("first", "new"), NULL, start("third", "new"),
                                start("last", "new")};
        assert_ok(fragma_writer_open("second.csv", NULL, &writer));
        assert_ok(
            fragma_writer_put_pixels(writer, FRAGMA_DESC(array, .width = 1, .data = &(float){7})));
        assert_ok(fragma_writer_encode(writer, &sinks[1]));
        if (blocked) {
            assert_int_equal(mkdir("third", 0700), 0);
            assert_fails(fragma_sink_commit_all(sinks, 4), FRAGMA_ERROR_FILE, "third");
            assert_int_equal(rmdir("third"), 0);
        } else {
            assert_ok(fragma_sink_commit_all(sinks, 4));
            assert_file_holds("second.csv", "7\n");
        }
        fragma_sink_destroy(sinks[0]);
        fragma_writer_destroy(writer);
        fragma_sink_destroy(sinks[2]);
        fragma_sink_destroy(sinks[3]);
        assert_file_holds("first", blocked ? "old" : "new");
        assert_int_equal(count_files("."), blocked ? 1 : 4);
    }
}

static void a_file_changes_only_at_the_commit(void **state)
{
    (void)state;
    write_file("out", "old", 3);
    fragma_sink_destroy(start("out", "abandoned"));
    fragma_sink *sink = start("out", "new");
    assert_file_holds("out", "old");
    finish(sink);
    assert_file_holds("out", "new");
    assert_int_equal(count_files("."), 1);
}

static void folders_modes_and_links_are_as_users_expect(void **state)
{
    (void)state;
    const mode_t mask = umask(027);
    finish(start("a/b/out", "first"));
    umask(mask);
    assert_int_equal(mode_of("a/b/out") & 0777, 0640);

    assert_int_equal(chmod("a/b/out", 0604), 0);
    assert_int_equal(symlink("b/out", "a/link") || symlink("a/link", "outer"), 0);
    finish(start("outer", "second"));
    assert_true(S_ISLNK(mode_of("outer")) && S_ISLNK(mode_of("a/link")));
    assert_file_holds("a/b/out", "second");
    assert_int_equal(mode_of("a/b/out") & 0777, 0604);

    assert_int_equal(symlink("later", "dangling"), 0);
    finish(start("dangling", "third"));
    assert_file_holds("later", "third");
}

static void bad_paths_are_refused_by_name(void **state)
{
    (void)state;
    fragma_sink *sink = NULL;
    write_file("file", "old", 3);
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_fails(fragma_sink_open(".", NULL, &sink), FRAGMA_ERROR_FILE, "Is a directory");
    assert_fails(fragma_sink_open("new/", NULL, &sink), FRAGMA_ERROR_FILE, "Is a directory");
    assert_fails(fragma_sink_open("file/out", NULL, &sink), FRAGMA_ERROR_FILE, "file/out: ");
    assert_fails(fragma_sink_open("loop", NULL, &sink), FRAGMA_ERROR_FILE, "symbolic links");
    assert_fails(fragma_sink_open("", NULL, &sink), FRAGMA_ERROR_FILE, "No such file");
    assert_null(sink);
    assert_int_equal(count_files("."), 2);
}

static void pipes_and_descriptors_are_written_directly(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    finish(start("pipe", "ab"));
    fragma_sink *sink = start("pipe", "");
    assert_ok(sink_write_at(sink, 1, "d", 1));
    assert_ok(sink_write_at(sink, 0, "c", 1));
    finish(sink);
    char got[8] = "";
    assert_int_equal(read(reader, got, sizeof got), 4);
    assert_string_equal(got, "abcd");
    assert_true(S_ISFIFO(mode_of("pipe")));
    close(reader);

    write_file("log", "old ", 4);
    const int appending = open("log", O_WRONLY | O_APPEND);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", appending);
    finish(start(path, "new"));
    close(appending);
    assert_file_holds("log", "old new");
}

static void a_failed_write_is_reported_and_loses_nothing(void **state)
{
    (void)state;
    write_file("out", "old", 3);
    fragma_sink *sink = start("out", "");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
    (void)fragma_sink_write(sink, "too long", 8);
    (void)fragma_sink_flush(sink);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_fails(fragma_sink_commit(sink), FRAGMA_ERROR_FILE, "out: cannot write: File too large");
    fragma_sink_destroy(sink);
    assert_file_holds("out", "old");
    assert_int_equal(count_files("."), 1);
}

static void track(void *user, const char *path, int exists)
{
    const char **known = user;
    assert_ptr_equal(*known, exists ? NULL : path);
    assert_int_not_equal(access(path, F_OK), 0);
    *known = exists ? path : NULL;
}

static void the_temporary_name_is_known_while_it_exists(void **state)
{
    (void)state;
    for (int commit = 0; commit < 2; commit++) {
        const char *known = NULL;
        fragma_sink *sink = NULL;
        assert_ok(
            fragma_sink_open("out", FRAGMA_DESC(sink, .temporary = track, .user = &known), &sink));
        assert_file_holds(known, "");
        if (commit)
            assert_ok(fragma_sink_commit(sink));
        fragma_sink_destroy(sink);
        assert_null(known);
        assert_int_equal(count_files("."), commit);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_changes_only_at_the_commit),
        scratch_test(files_are_committed_together),
        scratch_test(folders_modes_and_links_are_as_users_expect),
        scratch_test(bad_paths_are_refused_by_name),
        scratch_test(pipes_and_descriptors_are_written_directly),
        scratch_test(a_failed_write_is_reported_and_loses_nothing),
        scratch_test(the_temporary_name_is_known_while_it_exists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
