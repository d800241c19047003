/* Decoding and encoding without a context. */
#include "support/scratch.h"

#include "base/text.h"

#include <fragma/io.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void encode(const char *path, struct shape shape, const void *data)
{
    fragma_writer *writer = NULL;
    assert_ok(fragma_writer_open(path, FRAGMA_DESC(save, .quality = 100), &writer));
    assert_ok(fragma_writer_put_pixels(
        writer, FRAGMA_DESC(array, .width = shape.width, .height = shape.height,
                            .channels = shape.channels, .type = shape.type, .data = data)));
    assert_ok(fragma_writer_commit(writer));
    fragma_writer_destroy(writer);
}

static fragma_image *decode(const char *path, const fragma_load_desc *desc,
                            fragma_array_desc *pixels)
{
    fragma_source *source = NULL;
    fragma_image *image = NULL;
    assert_ok(fragma_source_open(path, &source));
    assert_ok(fragma_image_decode(source, desc, &image));
    fragma_source_destroy(source);
    *pixels = (fragma_array_desc){.size = sizeof *pixels};
    assert_ok(fragma_image_get_pixels(image, pixels));
    return image;
}

static double pixel_value(const fragma_array_desc *pixels, int index, int y)
{
    return value_get((const char *)pixels->data + (size_t)y * pixels->stride, pixels->type,
                     (size_t)index);
}

static void check_round_trip(const char *path, struct shape shape, uint64_t *seed)
{
    const int row = shape.width * shape.channels;
    uint8_t *data = malloc(shape_bytes(shape));
    for (size_t i = 0; i < shape_bytes(shape); i++)
        data[i] = (uint8_t)random_bits(seed);
    encode(path, shape, data);
    fragma_array_desc got;
    fragma_image *image = decode(path, NULL, &got);
    assert_int_equal(got.width * got.channels, row);
    assert_int_equal(got.height, shape.height);
    assert_int_equal((uintptr_t)got.data % 64, 0);
    assert_true(got.stride < 64 || got.stride % 16 == 0);
    for (int i = 0; i < row * shape.height; i++) {
        const double value = pixel_value(&got, i % row, i / row);
        /* A table has no type, and its digits are exact for the type that was written. */
        const bool narrow = shape.type == FRAGMA_F16 || shape.type == FRAGMA_F32;
        assert_near(narrow ? (float)value : value, value_get(data, shape.type, (size_t)i), 0);
    }
    fragma_image_destroy(image);
    free(data);
}

static void lossless_formats_give_back_every_value(void **state)
{
    (void)state;
    static const struct {
        const char *path;
        fragma_type first, last;
        int channel_step;
    } formats[] = {
        {"a.png", FRAGMA_U8, FRAGMA_U16, 1},  {"a.pnm", FRAGMA_U8, FRAGMA_U16, 2},
        {"a.pfm", FRAGMA_F32, FRAGMA_F32, 2}, {"a.exr", FRAGMA_F16, FRAGMA_F32, 1},
        {"a.exr", FRAGMA_U32, FRAGMA_U32, 1}, {"a.npy", FRAGMA_U8, FRAGMA_U64, 1},
        {"a.csv", FRAGMA_U8, FRAGMA_U64, 3},  {"a.tsv", FRAGMA_F64, FRAGMA_F64, 3},
    };
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        for (fragma_type type = formats[i].first; type <= formats[i].last; type++)
            for (int channels = 1; channels <= 4; channels += formats[i].channel_step)
                check_round_trip(formats[i].path,
                                 (struct shape){random_between(&seed, 1, 70),
                                                random_between(&seed, 1, 40), channels, type},
                                 &seed);
}

static void every_truncation_is_refused(void **state)
{
    (void)state;
    const char *const paths[] = {"a.png", "a.jpg", "a.npy", "a.ppm", "a.pfm", "a.exr"};
    const float values[5 * 3 * 3] = {1, 2, 3};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        encode(paths[i], (struct shape){5, 3, 3, i < 4 ? FRAGMA_U8 : FRAGMA_F32}, values);
        struct text file = {0};
        assert_ok(text_read_file(&file, paths[i]));
        for (size_t size = 0; size < file.length; size++) {
            fragma_source *source = NULL;
            fragma_image *image = NULL;
            assert_ok(fragma_source_open_memory(paths[i], file.data, size, &source));
            assert_fails(fragma_image_decode(source, NULL, &image), FRAGMA_ERROR_FORMAT,
                         size < 8 ? paths[i] : "truncated");
            fragma_source_destroy(source);
        }
        free(file.data);
    }
}

/* Element (y, x, channel) holds its index in C order. */
static void write_counting_npy(struct shape shape, bool fortran, bool big_endian)
{
    struct text file = {0};
    text_append(&file, "\x93NUMPY\1\0\x50\0", 10);
    text_format(&file, "{'descr': '%cu2', 'fortran_order': %s, 'shape': (%d, %d, %d)}",
                big_endian ? '>' : '<', fortran ? "True" : "False", shape.height, shape.width,
                shape.channels);
    text_format(&file, "%*s", 90 - (int)file.length, "\n");
    const int pixels = shape.width * shape.height;
    for (int i = 0; i < pixels * shape.channels; i++) {
        const int y = i % shape.height, x = i / shape.height % shape.width;
        const int value = fortran ? (y * shape.width + x) * shape.channels + i / pixels : i;
        const char bytes[] = {(char)(value >> 8), (char)value, (char)(value >> 8)};
        text_append(&file, bytes + !big_endian, 2);
    }
    write_file("a.npy", file.data, file.length);
    free(file.data);
}

static void a_large_npy_is_read_in_pieces_in_any_order(void **state)
{
    (void)state;
    uint64_t seed = 2;
    uint16_t counting[60 * 60 * 4];
    for (size_t i = 0; i < COUNT_OF(counting); i++)
        counting[i] = (uint16_t)i;
    for (int round = 0; round < 40; round++) {
        const struct shape shape = {random_between(&seed, 1, 60), random_between(&seed, 2, 60),
                                    random_between(&seed, 1, 4), FRAGMA_U16};
        const int bytes = (int)shape_bytes(shape);
        write_counting_npy(shape, round & 1, round & 2);
        fragma_array_desc got;
        const int memory = random_between(&seed, 1, round & 4 ? bytes : bytes / 4);
        fragma_image *image =
            decode("a.npy", FRAGMA_DESC(load, .max_memory = (uint64_t)memory), &got);
        assert_null(got.data);
        for (int piece = 0; piece < 10; piece++) {
            uint8_t part[sizeof counting];
            const int start = random_between(&seed, 0, bytes - 1);
            const size_t size = (size_t)random_between(&seed, 1, bytes - start);
            assert_ok(got.read(got.user, (uint64_t)start, size, part));
            assert_memory_equal(part, (uint8_t *)counting + start, size);
        }
        fragma_image_destroy(image);
    }
}

static void aim_at_a_seventh(void *user, int32_t width, int32_t height, int32_t *target_width,
                             int32_t *target_height)
{
    (void)user;
    *target_width = width / 7;
    *target_height = height / 7;
}

static void add_orientation(const char *path, char orientation)
{
    char segment[] = "\xff\xd8\xff\xe1\0\x22"
                     "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0?\0\0\0\0\0\0\0";
    *(char *)memchr(segment, '?', sizeof segment) = orientation;
    struct text plain = {0}, turned = {0};
    assert_ok(text_read_file(&plain, path));
    text_append(&turned, segment, sizeof segment - 1);
    text_append(&turned, plain.data + 2, plain.length - 2);
    write_file(path, turned.data, turned.length);
    free(plain.data);
    free(turned.data);
}

/* On a ramp, a value tells its position, so a misplaced window shows. */
static void a_reduced_jpeg_says_which_window_it_covers(void **state)
{
    (void)state;
    uint8_t ramp[45][61];
    for (int i = 0; i < 45 * 61; i++)
        ramp[i / 61][i % 61] = (uint8_t)(i / 61 * 3 + i % 61 * 2);
    for (char orientation = 1; orientation <= 8; orientation++) {
        encode("a.jpg", (struct shape){61, 45, 1, FRAGMA_U8}, ramp);
        add_orientation("a.jpg", orientation);
        fragma_metadata *metadata = NULL;
        fragma_array_desc full, small;
        fragma_image *images[] = {
            decode("a.jpg", NULL, &full),
            decode("a.jpg", FRAGMA_DESC(load, .metadata = &metadata, .target = aim_at_a_seventh),
                   &small)};
        fragma_metadata_info info = {.size = sizeof info};
        assert_ok(fragma_metadata_get_info(metadata, &info));
        assert_int_equal(info.width, orientation < 5 ? 61 : 45);
        assert_int_equal(small.width, divide_up(full.width, 4));
        assert_near(info.window_width, full.width / 4.0, 0);
        assert_near(info.window_height, full.height / 4.0, 0);
        const int x = (int)lround((5 - info.window_x) * 4),
                  y = (int)lround((5 - info.window_y) * 4);
        assert_near(pixel_value(&small, 5, 5),
                    (pixel_value(&full, x, y) + pixel_value(&full, x + 3, y + 3)) / 2, 1);
        fragma_image_destroy(images[0]);
        fragma_image_destroy(images[1]);
        fragma_metadata_destroy(metadata);
    }
}

static void a_writer_refuses_misuse_and_leaves_no_file(void **state)
{
    (void)state;
    fragma_writer *writer = NULL;
    const float one = 1;
    assert_fails(fragma_writer_open("a.xyz", NULL, &writer), FRAGMA_ERROR_ARGUMENT, "png, jpg");
    assert_fails(fragma_writer_open("a.gif", NULL, &writer), FRAGMA_ERROR_ARGUMENT, "only read");
    assert_fails(fragma_writer_open("a.png", FRAGMA_DESC(save, .type = FRAGMA_F32), &writer),
                 FRAGMA_ERROR_ARGUMENT, "a.png: PNG cannot hold f32, only u8, u16");
    assert_fails(fragma_writer_open("a.jpg", FRAGMA_DESC(save, .quality = 101), &writer),
                 FRAGMA_ERROR_ARGUMENT, "from 1 to 100");
    assert_ok(fragma_writer_open("a.JPEG", NULL, &writer));
    assert_fails(fragma_writer_commit(writer), FRAGMA_ERROR_ARGUMENT, "no values");
    assert_fails(fragma_writer_put_pixels(writer, FRAGMA_DESC(array, .width = 1, .data = &one)),
                 FRAGMA_ERROR_ARGUMENT, "needs a conversion");
    assert_fails(fragma_writer_put_pixels(writer, FRAGMA_DESC(array, .width = 70000, .data = &one)),
                 FRAGMA_ERROR_ARGUMENT, "at most 65500");
    fragma_writer_destroy(writer);
    assert_int_equal(count_files("."), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(lossless_formats_give_back_every_value),
        scratch_test(every_truncation_is_refused),
        scratch_test(a_large_npy_is_read_in_pieces_in_any_order),
        scratch_test(a_reduced_jpeg_says_which_window_it_covers),
        scratch_test(a_writer_refuses_misuse_and_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
