/* Y4M and raw streams, with no context. */
#include "support/testing.h"

#include "base/text.h"

#include <fragma/video.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Reads a stream to its end, and writes it again if there is a sink. */
static fragma_status copy_frames(fragma_video_reader *reader, fragma_format format,
                                 uint64_t max_bytes, fragma_sink *sink, int *count)
{
    fragma_video_desc video = {.size = sizeof video};
    fragma_video_writer *writer = NULL;
    fragma_frame *frame;
    assert_ok(fragma_video_reader_get_desc(reader, &video, NULL));
    assert_ok(fragma_frame_create(&video, max_bytes, &frame));
    if (sink)
        assert_ok(fragma_video_writer_open(sink, format, &video, &writer));
    fragma_status status;
    int got;
    for (*count = 0; !(status = fragma_video_read(reader, frame, &got)) && got; ++*count)
        if (sink)
            assert_ok(fragma_video_write(writer, frame));
    fragma_video_writer_destroy(writer);
    fragma_frame_destroy(frame);
    return status;
}

static fragma_status copy_stream(const struct text *stream, const fragma_video_desc *raw,
                                 uint64_t max_bytes, fragma_sink *sink, int *count)
{
    fragma_source *source;
    fragma_video_reader *reader;
    assert_ok(fragma_source_open_memory("clip", stream->data, stream->length, &source));
    fragma_status status = fragma_video_reader_open(source, raw, 1 << 16, &reader);
    if (!status)
        status = copy_frames(reader, raw ? FRAGMA_FORMAT_RAW : FRAGMA_FORMAT_Y4M, max_bytes, sink,
                             count);
    fragma_video_reader_destroy(reader);
    fragma_source_destroy(source);
    return status;
}

static void expect_copy(const struct text *stream, const fragma_video_desc *raw, uint64_t max_bytes,
                        const struct text *wanted)
{
    char path[] = "video-XXXXXX";
    close(mkstemp(path));
    fragma_sink *sink;
    struct text copy = {0};
    int count = 0;
    assert_ok(fragma_sink_open(path, NULL, &sink));
    assert_ok(copy_stream(stream, raw, max_bytes, sink, &count));
    assert_ok(fragma_sink_commit(sink));
    fragma_sink_destroy(sink);
    assert_ok(text_read_file(&copy, path));
    unlink(path);
    assert_int_equal(count, 2);
    assert_int_equal(copy.length, wanted->length);
    assert_memory_equal(copy.data, wanted->data, wanted->length);
    free(copy.data);
}

static struct text make_stream(const char *header, const char *frame_header, size_t frame_bytes)
{
    struct text stream = {0};
    uint64_t seed = 1;
    text_add(&stream, header);
    for (int frame = 0; frame < 2; frame++) {
        text_add(&stream, frame_header);
        for (size_t i = 0; i < frame_bytes; i++)
            text_append(&stream, &(char){(char)random_bits(&seed)}, 1);
    }
    return stream;
}

static void y4m_keeps_frames_and_properties(void **state)
{
    (void)state;
    static const struct {
        const char *given, *written;
        size_t frame_bytes;
    } cases[] = {
        {"W3 H3 F30000:1001 Ip A4:3 C420jpeg", NULL, 17},
        {"W3 H3 F25:1 It A1:1 C420mpeg2 XCOLORRANGE=LIMITED", NULL, 17},
        {"W3 H3 F25:1 Ib A0:0 C420paldv XCOLORRANGE=FULL Xone Xtwo=2", NULL, 17},
        {"W3 H3 F25:1 A0:0 C420p10", NULL, 34},
        {"W3 H3 F25:1 A0:0 C422", NULL, 21},
        {"W3 H3 F25:1 A0:0 C422p12", NULL, 42},
        {"W5 H3 F25:1 A0:0 C411", NULL, 27},
        {"W3 H3 F25:1 A0:0 C444p16", NULL, 54},
        {"W3 H3 F25:1 A0:0 C444alpha", NULL, 36},
        {"W16 H2 F25:1 A0:0 Cmono", NULL, 32},
        {"W3 H3 F25:1 A0:0 Cmono9", NULL, 18},
        {"W3 H3 F25:1 A0:0 C444alpha XCOLORMATRIX=BT2020 XCOLORTRANSFER=18 XALPHA=PREMULTIPLIED",
         NULL, 36},
        {"W3 H3 XCHROMALOCATION=TOPLEFT Xa XCOLORMATRIX=bt709 C420p10",
         "W3 H3 F25:1 A0:0 C420p10 XCOLORMATRIX=BT709 XCHROMALOCATION=TOPLEFT Xa", 34},
        {"H3  W3 Z9 I? ", "W3 H3 F25:1 A0:0 C420jpeg", 17},
        {"W3 H3 F0:0 A1:0 XYSCSS=444P10", "W3 H3 F25:1 A0:0 C444p10", 54},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char given[128], written[128];
        (void)snprintf(given, sizeof given, "YUV4MPEG2 %s\n", cases[i].given);
        (void)snprintf(written, sizeof written, "YUV4MPEG2 %s\n",
                       cases[i].written ? cases[i].written : cases[i].given);
        struct text stream = make_stream(given, "FRAME Xnote\n", cases[i].frame_bytes);
        struct text wanted = make_stream(written, "FRAME\n", cases[i].frame_bytes);
        expect_copy(&stream, NULL, 0, &wanted);
        expect_copy(&stream, NULL, 1, &wanted);
        free(stream.data);
        free(wanted.data);
    }
}

static void raw_frames_have_ffmpegs_sizes(void **state)
{
    (void)state;
    static const struct {
        const char *layout;
        size_t bytes_of_5x3;
    } cases[] = {{"rgba", 60},     {"bgr0", 60},       {"rgb24", 45},    {"gray", 15},
                 {"gray16", 30},   {"rgba64le", 120},  {"nv12", 27},     {"yuv420p", 27},
                 {"yuvj422p", 33}, {"yuv420p10", 54},  {"gbrap", 60},    {"grayf32le", 60},
                 {"rgbaf16", 120}, {"gbrpf32le", 180}, {"rgbaf32", 240}, {"p010", 54},
                 {"yuyv422", 36},  {"yuva420p", 42}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct text stream = make_stream("", "", cases[i].bytes_of_5x3);
        expect_copy(&stream, FRAGMA_DESC(video, .layout = cases[i].layout, .width = 5, .height = 3),
                    i % 2, &stream);
        free(stream.data);
    }
    fragma_layout_info info = {.size = sizeof info};
    assert_fails(fragma_layout_get_info("rgb", &info), FRAGMA_ERROR_ARGUMENT, "'rgb'");
    assert_fails(fragma_layout_get_info("gray16be", &info), FRAGMA_ERROR_ARGUMENT, "gray16be");
}

static void planes_are_aligned_and_hold_their_rows(void **state)
{
    (void)state;
    const fragma_video_desc *video = FRAGMA_DESC(video, .layout = "nv12", .width = 3, .height = 3);
    fragma_source *source;
    fragma_video_reader *reader;
    fragma_frame *frame;
    fragma_array_desc chroma = {.size = sizeof chroma};
    int got;
    assert_ok(fragma_source_open_memory("clip", "abcdefghiUVuvWXwx", 17, &source));
    assert_ok(fragma_video_reader_open(source, video, 0, &reader));
    assert_ok(fragma_frame_create(video, 0, &frame));
    assert_ok(fragma_video_read(reader, frame, &got));
    assert_ok(fragma_frame_get_plane(frame, 1, &chroma));
    assert_true(chroma.width == 2 && chroma.height == 2 && chroma.channels == 2);
    assert_true((uintptr_t)chroma.data % 64 == 0 && chroma.stride % 16 == 0);
    assert_memory_equal((const char *)chroma.data + chroma.stride, "WXwx", 4);
    assert_fails(fragma_frame_get_plane(frame, 2, &chroma), FRAGMA_ERROR_ARGUMENT, "no plane 2");
    fragma_frame_destroy(frame);

    assert_ok(fragma_frame_create(FRAGMA_DESC(video, .layout = "gray", .width = 3, .height = 3), 0,
                                  &frame));
    assert_fails(fragma_video_read(reader, frame, &got), FRAGMA_ERROR_ARGUMENT, "does not fit");
    fragma_frame_destroy(frame);
    fragma_video_reader_destroy(reader);
    fragma_source_destroy(source);
}

static void damage_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"YUV4MPEG2 W2 H1 Cmono", "ends inside"},
        {"YUV4MPEG3 W2 H1\n", "no YUV4MPEG2 line"},
        {"YUV4MPEG2 W2\n", "no height"},
        {"YUV4MPEG2 W0 H1\n", "bad tag W0"},
        {"YUV4MPEG2 W-2 H1\n", "bad tag W-2"},
        {"YUV4MPEG2 W99999999999 H1\n", "bad tag W99999999999"},
        {"YUV4MPEG2 W2 H1 F25\n", "bad tag F25"},
        {"YUV4MPEG2 W2 H1 Im\n", "mixed interlacing"},
        {"YUV4MPEG2 W2 H1 C410\n", "C410 is not supported"},
        {"YUV4MPEG2 W2 H1 XCOLORMATRIX=YCGCO\n", "YCGCO is not supported"},
        {"YUV4MPEG2 W60000 H60000\n", "`max_pixels`"},
        {"YUV4MPEG2 W2 H1 Cmono\nFRAME\n", "clip: frame 0: the stream is truncated"},
        {"YUV4MPEG2 W2 H1 Cmono\nFRAME\nabFRAME\nc", "frame 1: the stream is truncated"},
        {"YUV4MPEG2 W2 H1 Cmono\nFRAME\nabFRA", "ends inside a FRAME line"},
        {"YUV4MPEG2 W2 H1 Cmono\nFRAME\nabcFRAME\nde", "no FRAME line"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct text stream = {.data = (char *)cases[i][0], .length = strlen(cases[i][0])};
        int count;
        assert_fails(copy_stream(&stream, NULL, 0, NULL, &count), FRAGMA_ERROR_FORMAT, cases[i][1]);
    }
}

static void mutated_streams_are_read_or_refused(void **state)
{
    (void)state;
    uint64_t seed = 7;
    int outcomes[2] = {0};
    for (int round = 0; round < 20000; round++) {
        struct text stream = make_stream(
            "YUV4MPEG2 W3 H3 F25:1 Ip A1:1 C420mpeg2 XCOLORRANGE=FULL Xa\n", "FRAME\n", 17);
        for (int edits = random_between(&seed, 1, 3); edits; edits--) {
            const int at = random_between(&seed, 0, (int)stream.length - 1);
            const int kind = random_between(&seed, 0, 9);
            if (kind == 0)
                stream.length = (size_t)at + 1;
            else if (kind < 5)
                stream.data[at] = stream.data[random_between(&seed, 0, 60)];
            else
                stream.data[at] = (char)random_bits(&seed);
        }
        int count;
        const fragma_status status = copy_stream(&stream, NULL, 0, NULL, &count);
        if (status)
            assert_fails(status, FRAGMA_ERROR_FORMAT, "clip: ");
        outcomes[status == FRAGMA_OK]++;
        free(stream.data);
    }
    assert_true(outcomes[0] > 1000 && outcomes[1] > 1000);
}

/* Where a chroma sample lies along a side of the picture, from 0 to 1. */
static double chroma_place(double index, int shared, bool on_first, int luma_size)
{
    return (index * shared + (on_first ? 0.5 : shared / 2.0)) / luma_size;
}

static void scaled_chroma_stays_in_place(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        const fragma_siting siting = (fragma_siting)random_between(&seed, 1, 3);
        const fragma_video_desc video = {.size = sizeof video,
                                         .layout = "yuv420p",
                                         .width = random_between(&seed, 1, 99),
                                         .height = random_between(&seed, 1, 99),
                                         .siting = siting};
        const int width = random_between(&seed, 2, 99), height = random_between(&seed, 2, 99);
        fragma_resize_desc resize = {.size = sizeof resize};
        assert_ok(fragma_video_get_resize(&video, 2, width, height, &resize));
        assert_true(resize.width == (width + 1) / 2 && resize.height == (height + 1) / 2);
        const int x = random_between(&seed, 0, 50), y = random_between(&seed, 0, 50);
        const double from_x = resize.source_x + (x + 0.5) * resize.source_width / resize.width;
        const double from_y = resize.source_y + (y + 0.5) * resize.source_height / resize.height;
        const bool left = siting != FRAGMA_SITING_CENTER, top = siting == FRAGMA_SITING_TOP_LEFT;
        assert_near(chroma_place(from_x - 0.5, 2, left, video.width),
                    chroma_place(x, 2, left, width), 1e-12);
        assert_near(chroma_place(from_y - 0.5, 2, top, video.height),
                    chroma_place(y, 2, top, height), 1e-12);
    }
}

static void rescaling_keeps_the_pictures_shape(void **state)
{
    (void)state;
    fragma_video_desc video = {.size = sizeof video, .layout = "gray", .width = 720, .height = 576};
    assert_ok(fragma_video_rescale(&video, 720, 576));
    assert_true(video.aspect_numerator == 0 && video.aspect_denominator == 0);
    video.aspect_numerator = 64;
    video.aspect_denominator = 45;
    assert_ok(fragma_video_rescale(&video, 1920, 1080));
    assert_true(video.aspect_numerator == 1 && video.aspect_denominator == 1);
    video.aspect_numerator = 2000000011;
    video.aspect_denominator = 2000000033;
    assert_ok(fragma_video_rescale(&video, 1009, 997));
    assert_near((double)video.aspect_numerator / video.aspect_denominator * 1009 / 997, 16.0 / 9,
                1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(y4m_keeps_frames_and_properties),
        cmocka_unit_test(raw_frames_have_ffmpegs_sizes),
        cmocka_unit_test(planes_are_aligned_and_hold_their_rows),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(mutated_streams_are_read_or_refused),
        cmocka_unit_test(scaled_chroma_stays_in_place),
        cmocka_unit_test(rescaling_keeps_the_pictures_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
