/* A file that is written to while it is read gives an error, and never a mix of old and new. */
#include "support/scratch.h"
#include "support/testing.h"

#include <fragma/video.h>

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { SIDE = 512, AREA = SIDE * SIDE };

static uint8_t values[2 * AREA];

/* Each write gets a time of its own, however coarse the file system's clock is. */
static void write_values(const char *path, const char *mode, const char *header, size_t size,
                         int value)
{
    static time_t seconds = 1000000;
    FILE *file = fopen(path, mode);
    assert_non_null(file);
    memset(values, value, size);
    assert_true(fputs(header, file) >= 0 && fwrite(values, 1, size, file) == size && !fclose(file));
    seconds++;
    const struct timespec times[] = {{.tv_sec = seconds}, {.tv_sec = seconds}};
    assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
}

static void save_npy(const char *path, int value)
{
    fragma_writer *writer = NULL;
    memset(values, value, AREA);
    assert_ok(fragma_writer_open(path, NULL, &writer));
    assert_ok(fragma_writer_put_pixels(writer, FRAGMA_DESC(array, .width = SIDE, .height = SIDE,
                                                           .type = FRAGMA_U8, .data = values)));
    assert_ok(fragma_writer_commit(writer));
    fragma_writer_destroy(writer);
}

static void assert_changed(fragma_status status, const char *message)
{
    assert_int_equal(status, FRAGMA_ERROR_FILE);
    assert_string_equal(fragma_last_error(), message);
}

static void a_banded_npy_may_be_replaced_but_not_overwritten(void **state)
{
    (void)state;
    for (int overwrite = 0; overwrite < 2; overwrite++) {
        fragma_source *source = NULL;
        fragma_image *image = NULL;
        fragma_array_desc pixels = {.size = sizeof pixels};
        uint8_t value = 0;
        save_npy("a.npy", 1);
        assert_ok(fragma_source_open("a.npy", &source));
        assert_ok(fragma_image_decode(source, FRAGMA_DESC(load, .max_memory = 65536), &image));
        fragma_source_destroy(source);
        assert_ok(fragma_image_get_pixels(image, &pixels));
        assert_ok(pixels.read(pixels.user, 0, 1, &value));
        if (overwrite) {
            write_values("a.npy", "r+b", "", AREA, 2);
            assert_changed(pixels.read(pixels.user, AREA / 2, 1, &value),
                           "a.npy: the file changed while it was read");
        } else {
            save_npy("a.npy", 2);
            assert_ok(pixels.read(pixels.user, AREA / 2, 1, &value));
            assert_int_equal(value, 1);
        }
        fragma_image_destroy(image);
    }
}

static void a_picture_that_changes_after_its_header_is_refused(void **state)
{
    (void)state;
    fragma_source *source = NULL;
    fragma_image *image = NULL;
    fragma_format format = FRAGMA_FORMAT_AUTO;
    write_values("a.pgm", "wb", "P5 512 512 255\n", AREA, 1);
    assert_ok(fragma_source_open("a.pgm", &source));
    assert_ok(fragma_source_get_format(source, &format));
    write_values("a.pgm", "wb", "P5 512 512 255\n", AREA, 2);
    assert_changed(fragma_image_decode(source, NULL, &image),
                   "a.pgm: the file changed while it was read");
    fragma_source_destroy(source);
}

static void frames_may_be_appended_but_not_overwritten(void **state)
{
    (void)state;
    const fragma_video_desc *video =
        FRAGMA_DESC(video, .layout = "gray", .width = SIDE, .height = SIDE);
    fragma_source *source = NULL;
    fragma_video_reader *reader = NULL;
    fragma_frame *frame = NULL;
    fragma_array_desc plane = {.size = sizeof plane};
    int got = 0;
    uint8_t value = 0;
    write_values("a.raw", "wb", "", AREA, 1);
    assert_ok(fragma_source_open("a.raw", &source));
    assert_ok(fragma_video_reader_open(source, video, 0, &reader));
    assert_ok(fragma_frame_create(video, 1024, &frame));
    assert_ok(fragma_frame_get_plane(frame, 0, &plane));
    assert_ok(fragma_video_read(reader, frame, &got));
    write_values("a.raw", "ab", "", AREA, 2);
    assert_ok(fragma_video_read(reader, frame, &got));
    assert_ok(plane.read(plane.user, AREA - 1, 1, &value));
    assert_true(got && value == 2);
    write_values("a.raw", "wb", "", sizeof values, 3);
    assert_changed(plane.read(plane.user, 0, 1, &value),
                   "a.raw: the file changed while it was read");
    assert_changed(fragma_source_read(source, &value, 1, &(size_t){0}),
                   "a.raw: the file changed while it was read");
    fragma_frame_destroy(frame);
    fragma_video_reader_destroy(reader);
    fragma_source_destroy(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_banded_npy_may_be_replaced_but_not_overwritten),
        scratch_test(a_picture_that_changes_after_its_header_is_refused),
        scratch_test(frames_may_be_appended_but_not_overwritten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
