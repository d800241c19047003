/* CSV and TSV as people and programs save them. */
#include "support/testing.h"

#include "base/text.h"

#include <fragma/io.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct table {
    const char *text;
    int width, height;
    double values[6];
    const char *notice; /* Words of the only notice, if there is one. */
    fragma_decimal decimal;
};

static void collect(void *user, fragma_log_level level, const char *message)
{
    assert_int_equal(level, FRAGMA_LOG_NOTICE);
    text_add(user, message);
}

static fragma_status decode(const char *text, fragma_decimal decimal, struct text *notices,
                            fragma_image **image)
{
    fragma_source *source = NULL;
    assert_ok(fragma_source_open_memory("table.csv", text, strlen(text), &source));
    const fragma_status status = fragma_image_decode(
        source,
        FRAGMA_DESC(load, .log = notices ? collect : NULL, .user = notices, .decimal = decimal),
        image);
    fragma_source_destroy(source);
    return status;
}

static void check_table(const struct table *table)
{
    struct text notices = {0};
    fragma_image *image = NULL;
    fragma_array_desc pixels = {.size = sizeof pixels};
    if (decode(table->text, table->decimal, &notices, &image))
        fail_msg("%s\n%s", table->text, fragma_last_error());
    assert_ok(fragma_image_get_pixels(image, &pixels));
    const char *said = notices.data ? notices.data : "";
    if (pixels.width != table->width || pixels.height != table->height ||
        (table->notice ? !strstr(said, table->notice) : *said))
        fail_msg("%s\nis %dx%d: %s", table->text, pixels.width, pixels.height, said);
    for (int y = 0; y < table->height; y++)
        for (int x = 0; x < table->width; x++)
            assert_near(value_get((const char *)pixels.data + (size_t)y * pixels.stride,
                                  pixels.type, (size_t)x),
                        table->values[y * table->width + x], 0);
    fragma_image_destroy(image);
    free(notices.data);
}

static void every_spelling_of_one_table_gives_it(void **state)
{
    (void)state;
    static const char *const spellings[] = {
        "1.5,-2\n3,1234.5\n",
        "\357\273\2771.5,-2\r\n3,1234.5",
        "1.5,-2\r3,1234.5\r",
        "1.5\t-2\n3\t1234.5\n",
        "1.5|-2\n3|1234.5\n",
        "1,5;-2\n3;1234,5\n",
        "1,5\t-2\n3\t1.234,5\n",
        "sep=;\n1,5;\342\210\2222\n3;1\302\240234,5\n",
        "\"1.5\",\"-2\"\n\"3\",\"1,234.5\"\n",
        "\"1,5\",-2\n3,\"1234,5\"\n",
        " 1.5 ,\t-2\n+3, 1'234.5 \n",
        "# x y\n  15e-1  -2.0E+00\n  3.     .12345e4\n",
        "Sizes; of 5\" disks, in mm\n\n\"a, b\",\"two\nlines\"\n1.5,-2\n\n3,1234.5\n,\n",
        "Gr\xf6\337e;;\nx;y;\n1,5;-2;\n3;1234,5;\n",
        ",,\n,a,b\n,1.5,-2\n,3,1234.5\n",
        "BMI,age\n1.5,-2\n3,1234.5\n",
        "P1\tP2\n1.5\t-2\n3\t1234.5\n",
        "\xef\xbc\x91\xef\xbc\x8e\xef\xbc\x95,-2\n3,1234.5\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        check_table(&(struct table){spellings[i], 2, 2, {1.5, -2, 3, 1234.5}, .notice = NULL});
}

static void gaps_and_marks_are_read_as_meant(void **state)
{
    (void)state;
    const struct table tables[] = {
        {"\357\273\2771,2", 2, 1, {1, 2}, .notice = NULL},
        {"1,,3\nNA,5,\n", 3, 2, {1, NAN, 3, NAN, 5, NAN}, .notice = "3 empty cells"},
        {"1\t\n\t2\n", 2, 2, {1, NAN, NAN, 2}, .notice = "2 empty cells"},
        {"a,b\n1,\n2,\n", 2, 2, {1, NAN, 2, NAN}, .notice = "2 empty cells"},
        {"a\n\"\"\n1\n", 1, 2, {NAN, 1}, .notice = "1 empty cell"},
        {"Title\n\"\"\na\n1\n", 1, 1, {1}, .notice = NULL},
        {"1\n\n2\n", 1, 2, {1, 2}, .notice = "lines without a value"},
        {"1,2\n,\n3,4\n", 2, 2, {1, 2, 3, 4}, .notice = "1 row of empty cells was skipped"},
        {"1;2\r\n;\r\n\"\"; \r\n3;4\r\n;", 2, 2, {1, 2, 3, 4}, .notice = "2 rows of empty cells"},
        {"1\t2\n\t\n3\t4\n", 2, 2, {1, 2, 3, 4}, .notice = "1 row of empty cells"},
        {"a,b\n,\n1,2\n", 2, 1, {1, 2}, .notice = "1 row of empty cells"},
        {"NaN,-inf,Infinity", 3, 1, {NAN, -INFINITY, INFINITY}, .notice = NULL},
        {"year,2020\n1,2\n", 2, 1, {1, 2}, .notice = "line 1 was skipped"},
        {",a,b\n0,5,6\n1,7,8\n", 2, 2, {5, 6, 7, 8}, .notice = "numbers of the rows were"},
        {"\"\",\"a\"\n\"1\",5\n\"2\",7\n", 1, 2, {5, 7}, .notice = "numbers of the rows were"},
        {",0,1\n0,5,6\n1,7,8\n", 2, 2, {5, 6, 7, 8}, .notice = "rows and columns were"},
        {",a\n0,5\n2,7\n", 2, 2, {0, 5, 2, 7}, .notice = NULL},
        {",1\n1,5\n", 2, 2, {NAN, 1, 1, 5}, .notice = "1 empty cell"},
        {"a,b\n1,5,2,5\n", 4, 1, {1, 5, 2, 5}, .notice = "2 headings, but the numbers have 4"},
        {"1.234,5.678", 2, 1, {1.234, 5.678}, .notice = NULL},
        {"1,234;0,5", 2, 1, {1.234, 0.5}, .notice = NULL},
        {"1.234;1.234,5", 2, 1, {1234, 1234.5}, .notice = NULL},
        {"\"1,234\",\"1,234,567\"", 2, 1, {1234, 1234567}, .notice = NULL},
        {"1,234;5", 2, 1, {1234, 5}, .decimal = FRAGMA_DECIMAL_POINT},
        {"1,234;1.234", 2, 1, {1.234, 1234}, .decimal = FRAGMA_DECIMAL_COMMA},
        {"a\n1,5\n2\n", 1, 2, {1.5, 2}, .decimal = FRAGMA_DECIMAL_COMMA},
        {"a\n1,05\n", 2, 1, {1, 5}, .decimal = FRAGMA_DECIMAL_POINT},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        check_table(&tables[i]);
}

static void bad_tables_are_refused_with_their_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a,b\r\n1,2.5\r\n\r\n3\r\n", "table.csv: line 4 has 1 column, but line 2 has 2"},
        {"1,2\n3,x\n", "line 2, column 2: \"x\" is not a number"},
        {"1,2x\n3,4\n", "line 1, column 2: \"2x\""},
        {"a,b\nabout 1,2\n3,4\n", "line 2, column 1: \"about 1\""},
        {"#DIV/0!,2\n3,4\n", "line 1, column 1: \"#DIV/0!\""},
        {"ann,1\nbob,2\n", "line 1, column 1: \"ann\" is not a number"},
        {"1,2\n3,1.2.3\n", "\"1.2.3\" is not a number"},
        {"1,2\n3,0x10\n", "\"0x10\" is not a number"},
        {"1,2\n3,\"4", "line 2: the file ends inside quotes"},
        {"5;6\n1,234;5\n", "line 2, column 1: \"1,234\" is ambiguous"},
        {"1.234;5\n", "\"1.234\" is ambiguous"},
        {"\"1,234\",0.5\n", "\"1,234\" is ambiguous"},
        {"1.5;2\n3;4,5\n", "line 1 has \"1.5\" and line 2 has \"4,5\""},
        {"length\n1,5\n2,25\n", "line 2 is ambiguous"},
        {"1,5\n2,05\n", "line 1 is ambiguous"},
        {"1,5\n2\n", "`decimal=comma`"},
        {"just words\n", "without a row of numbers"},
        {"\377\3761", "UTF-16"},
        {"", "empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fragma_image *image = NULL;
        assert_fails(decode(cases[i][0], FRAGMA_DECIMAL_AUTO, NULL, &image), FRAGMA_ERROR_FORMAT,
                     cases[i][1]);
        assert_null(image);
    }
}

static void numbers_are_rounded_as_strtod_does(void **state)
{
    (void)state;
    uint64_t seed = 6;
    for (int i = 0; i < 2000; i++) {
        char text[64];
        const double value = (random_unit(&seed) - 0.5) * pow(10, random_between(&seed, -25, 25));
        snprintf(text, sizeof text, "%.*g", random_between(&seed, 1, 19), value);
        check_table(&(struct table){text, 1, 1, {strtod(text, NULL)}, .notice = NULL});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_one_table_gives_it),
        cmocka_unit_test(gaps_and_marks_are_read_as_meant),
        cmocka_unit_test(bad_tables_are_refused_with_their_line),
        cmocka_unit_test(numbers_are_rounded_as_strtod_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
