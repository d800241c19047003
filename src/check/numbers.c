/* Cases for reductions, scans, windows, histograms and comparisons. */
#include "check/trial.h"

static const struct shape large_bytes = {LARGE_WIDTH, LARGE_HEIGHT, 1, FRAGMA_U8};
static const struct shape large_floats = {LARGE_WIDTH, LARGE_HEIGHT, 1, FRAGMA_F32};
static const struct shape small_bytes = {WIDTH, HEIGHT, 1, FRAGMA_U8};
static const struct shape small_floats = {WIDTH, HEIGHT, 1, FRAGMA_F32};

static const double large_count = LARGE_WIDTH * LARGE_HEIGHT;

static double total(formula values, int width, int height, int power)
{
    double sum = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            sum += power == 2 ? values(x, y, 0) * values(x, y, 0) : values(x, y, 0);
    return sum;
}

/* Positive floats that use all 24 bits, so that a plain float sum of them is not good enough. */
static double full_floats(int x, int y, int channel)
{
    return 1 + (noise(x, y, channel) * 32768 + noise(y, x, channel)) / 0x1p23;
}

static fragma_status check_sum(struct trial *trial)
{
    fragma_stats stats = {.size = sizeof stats};
    TRY(fragma_reduce(trial_array(trial, large_floats, full_floats),
                      FRAGMA_DESC(reduce, .statistics = FRAGMA_STAT_SUM), &stats));
    const double sum = total(full_floats, LARGE_WIDTH, LARGE_HEIGHT, 1);
    return expect_number(trial, "the sum of floats", stats.sum[0], sum, 1e-9 * sum);
}

static double with_a_peak(int x, int y, int channel)
{
    return x == 301 && y == 177 ? 255 : floor(noise(x, y, channel) / 2);
}

static fragma_status check_statistics(struct trial *trial)
{
    fragma_stats stats = {.size = sizeof stats};
    const uint32_t wanted =
        FRAGMA_STAT_SUM | FRAGMA_STAT_VAR | FRAGMA_STAT_MAX | FRAGMA_STAT_ARGMAX;
    TRY(fragma_reduce(trial_array(trial, large_bytes, with_a_peak),
                      FRAGMA_DESC(reduce, .statistics = wanted), &stats));
    const double sum = total(with_a_peak, LARGE_WIDTH, LARGE_HEIGHT, 1), mean = sum / large_count;
    const double variance =
        total(with_a_peak, LARGE_WIDTH, LARGE_HEIGHT, 2) / large_count - mean * mean;
    TRY(expect_number(trial, "the sum of bytes", stats.sum[0], sum, 0));
    TRY(expect_number(trial, "the variance", stats.var[0], variance, 1e-6 * variance));
    TRY(expect_number(trial, "the maximum", stats.max[0], 255, 0));
    TRY(expect_number(trial, "the maximum's x", stats.argmax[0][0], 301, 0));
    return expect_number(trial, "the maximum's y", stats.argmax[0][1], 177, 0);
}

static double column_sum(int x, int y, int channel)
{
    double sum = 0;
    for (y = 0; y < HEIGHT; y++)
        sum += noise(x, y, channel);
    return sum;
}

static fragma_status check_axis(struct trial *trial)
{
    fragma_array **sums = trial_result(trial);
    TRY(fragma_reduce_to_array(trial_array(trial, small_bytes, noise),
                               FRAGMA_DESC(reduce, .axis = FRAGMA_COLLAPSE_Y), sums));
    return expect_array(trial, "the sums of columns", *sums,
                        (struct shape){WIDTH, 1, 1, FRAGMA_I64}, column_sum, 0);
}

static fragma_status check_dot(struct trial *trial)
{
    fragma_array *array = trial_array(trial, large_floats, full_floats);
    double dot = 0;
    TRY(fragma_dot(array, array, NULL, &dot));
    const double wanted = total(full_floats, LARGE_WIDTH, LARGE_HEIGHT, 2);
    return expect_number(trial, "the dot product", dot, wanted, 1e-9 * wanted);
}

/* The shader composes the maps v -> 31 v + element, which depends on their order. */
static double composed(int x, int y, int channel)
{
    uint32_t factor = 1, offset = 0;
    for (y = 0; y < HEIGHT; y++)
        for (x = 0; x < WIDTH; x++) {
            factor *= 31;
            offset = offset * 31 + (uint32_t)noise(x, y, 0);
        }
    return channel ? offset : factor;
}

static fragma_status check_fold(struct trial *trial)
{
    fragma_array **result = trial_result(trial);
    TRY(fragma_fold(
        trial_array(trial, (struct shape){WIDTH, HEIGHT, 1, FRAGMA_U32}, noise),
        FRAGMA_DESC(fold, .path = "<fragma/check/fold.glsl>", .type = FRAGMA_U32, .channels = 2),
        result));
    return expect_array(trial, "a hash", *result, (struct shape){1, 1, 2, FRAGMA_U32}, composed, 0);
}

static double tenth(int x, int y, int channel)
{
    (void)x;
    (void)y;
    (void)channel;
    return 0.1F;
}

static double tenths(int x, int y, int channel)
{
    return (y * LARGE_WIDTH + x + 1) * tenth(x, y, channel);
}

static fragma_status check_scan(struct trial *trial)
{
    fragma_array **sums = trial_result(trial);
    TRY(fragma_scan(trial_array(trial, large_floats, tenth), NULL, sums));
    return expect_array(trial, "running sums", *sums, large_floats, tenths,
                        2e-7 * 0.1 * large_count);
}

enum { WINDOW_WIDTH = 9, WINDOW_HEIGHT = 5, WINDOW_AREA = WINDOW_WIDTH * WINDOW_HEIGHT };

static double in_window(int x, int y, int index)
{
    x += index % WINDOW_WIDTH - WINDOW_WIDTH / 2;
    y += index / WINDOW_WIDTH - WINDOW_HEIGHT / 2;
    return real_noise(CLAMP(x, 0, WIDTH - 1), CLAMP(y, 0, HEIGHT - 1), 0);
}

static double window_mean(int x, int y, int channel)
{
    (void)channel;
    double sum = 0;
    for (int i = 0; i < WINDOW_AREA; i++)
        sum += in_window(x, y, i);
    return sum / WINDOW_AREA;
}

static fragma_status check_window(struct trial *trial)
{
    fragma_array **means = trial_result(trial);
    TRY(fragma_window(trial_array(trial, small_floats, real_noise),
                      FRAGMA_DESC(window, .width = WINDOW_WIDTH, .height = WINDOW_HEIGHT), means));
    return expect_array(trial, "the mean", *means, small_floats, window_mean, 4 * 2e-7);
}

static double counts_of_sixteens(int bin, int y, int channel)
{
    int count = 0;
    for (y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            count += (int)noise(x, y, channel) / 16 == bin;
    return count;
}

static fragma_status check_histogram(struct trial *trial)
{
    fragma_array **counts = trial_result(trial);
    TRY(fragma_histogram(trial_array(trial, small_floats, real_noise),
                         FRAGMA_DESC(histogram, .bins = 16, .low = -4, .high = 4), counts, NULL));
    return expect_array(trial, "the counts", *counts, (struct shape){16, 1, 1, FRAGMA_U64},
                        counts_of_sixteens, 0);
}

static fragma_status check_compare(struct trial *trial)
{
    fragma_comparison found = {.size = sizeof found};
    TRY(fragma_compare(trial_array(trial, small_floats, tenth),
                       trial_array(trial, small_floats, NULL), NULL, &found, NULL));
    TRY(expect_number(trial, "the largest difference", found.max_abs, 0.1F, 0));
    TRY(expect_number(trial, "the RMSE", found.rmse, 0.1, 1e-7));
    TRY(expect_number(trial, "the count that differs", (double)found.differing, WIDTH * HEIGHT, 0));
    /* Between flat pictures, only the term of the means is left. */
    return expect_number(trial, "the SSIM", found.ssim, 1e-4 / (0.1 * 0.1 + 1e-4), 1e-5);
}

const struct check_case number_cases[] = {{"reduce-sum", check_sum, IN_EVERY_STYLE},
                                          {"reduce-statistics", check_statistics},
                                          {"reduce-axis", check_axis},
                                          {"reduce-pages", check_sum, IN_PAGES},
                                          {"dot", check_dot},
                                          {"fold", check_fold},
                                          {"scan", check_scan},
                                          {"window", check_window},
                                          {"histogram", check_histogram},
                                          {"compare", check_compare},
                                          {0}};
