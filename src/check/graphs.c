/* Cases for the language of eval. Its input `a` is real_noise(), and `n` is noise() in bytes. */
#include "check/trial.h"

static fragma_status evaluate(struct trial *trial, const char *text, struct shape shape,
                              formula wanted, double tolerance)
{
    const fragma_input inputs[] = {
        {"a", trial_array(trial, (struct shape){WIDTH, HEIGHT, 1, FRAGMA_F32}, real_noise)},
        {"n", trial_array(trial, (struct shape){WIDTH, HEIGHT, 1, FRAGMA_U8}, noise)},
        {0}};
    const fragma_type precision = shape.type == FRAGMA_F64 ? FRAGMA_F64 : FRAGMA_F32;
    fragma_array **result = trial_result(trial);
    const fragma_status status = fragma_evaluate(
        trial->context, text, FRAGMA_DESC(eval, .inputs = inputs, .precision = precision), result);
    if (status == FRAGMA_ERROR_UNSUPPORTED && precision == FRAGMA_F64)
        return trial_note(trial, "the device has no doubles");
    return status ? status : expect_array(trial, text, *result, shape, wanted, tolerance);
}

static const struct shape floats = {WIDTH, HEIGHT, 1, FRAGMA_F32};

static double arithmetic(int x, int y, int channel)
{
    const double a = real_noise(x, y, channel), n = noise(x, y, channel);
    return a > 0 ? 2 * a + n : a * a - n;
}

static fragma_status check_arithmetic(struct trial *trial)
{
    return evaluate(trial, "where(a > 0, 2 * a + n, a * a - n)", floats, arithmetic, 0);
}

static double long_division(int x, int y, int channel)
{
    const int64_t n = (int64_t)noise(x, y, channel), quotient = n * n * 123456789012 / (n + 7);
    return (double)quotient;
}

static fragma_status check_integers(struct trial *trial)
{
    return evaluate(trial, "n * n * 123456789012 // (n + 7)",
                    (struct shape){WIDTH, HEIGHT, 1, FRAGMA_I64}, long_division, 0);
}

static double functions(int x, int y, int channel)
{
    const double a = real_noise(x, y, channel);
    return sin(8 * a) + exp(a / 4) + log(a * a) / 8 + atan(a) + sqrt(fabs(a)) + 1 / (a + 5);
}

/* Six terms of 4 ULP each, and their sum. */
static fragma_status check_functions(struct trial *trial)
{
    return evaluate(
        trial, "sin(8 * a) + exp(a / 4) + log(a * a) / 8 + arctan(a) + sqrt(abs(a)) + 1 / (a + 5)",
        floats, functions, 4e-6);
}

static double in_doubles(int x, int y, int channel)
{
    const double a = real_noise(x, y, channel);
    return exp(a / 4) + sqrt(fabs(a)) / 3;
}

static fragma_status check_doubles(struct trial *trial)
{
    return evaluate(trial, "exp(a / 4) + sqrt(abs(a)) / 3",
                    (struct shape){WIDTH, HEIGHT, 1, FRAGMA_F64}, in_doubles, 4e-15);
}

static double special_values(int x, int y, int channel)
{
    const double a = real_noise(x, y, channel);
    return a < -1 ? NAN : a < 1 ? INFINITY : 1;
}

static fragma_status check_special_values(struct trial *trial)
{
    return evaluate(trial, "maximum(sqrt(a + 1) * 0, 1 / where(a < 1, 0, 1))", floats,
                    special_values, 0);
}

static double viewed(int x, int y, int channel)
{
    return real_noise(2 * y + 1, HEIGHT - 1 - x, channel) + real_noise(0, x, channel);
}

static fragma_status check_views(struct trial *trial)
{
    return evaluate(trial, "transpose(a[::-1, 1::2]) + a[:, 0]",
                    (struct shape){HEIGHT, WIDTH / 2, 1, FRAGMA_F32}, viewed, 0);
}

static double centred(int x, int y, int channel)
{
    double sum = 0;
    for (int column = 0; column < WIDTH; column++)
        sum += real_noise(column, y, channel);
    return real_noise(x, y, channel) - sum / WIDTH;
}

static fragma_status check_reductions(struct trial *trial)
{
    return evaluate(trial, "a - mean(a, axis=1, keepdims=True)", floats, centred, 1e-6);
}

static double running_sum(int x, int y, int channel)
{
    double sum = 0;
    for (int row = 0; row <= y; row++)
        sum += real_noise(x, row, channel);
    return sum;
}

static fragma_status check_running_sums(struct trial *trial)
{
    return evaluate(trial, "cumsum(a, axis=0)", floats, running_sum, 0);
}

/* The value that has `rank` others before it in the order of a row. */
static double ranked_in_row(int rank, int y, int channel)
{
    double found = -INFINITY;
    for (int x = 0; x < WIDTH; x++) {
        int below = 0;
        for (int other = 0; other < WIDTH; other++)
            below += real_noise(other, y, channel) < real_noise(x, y, channel);
        if (below <= rank)
            found = fmax(found, real_noise(x, y, channel));
    }
    return found;
}

static fragma_status check_sort(struct trial *trial)
{
    return evaluate(trial, "sort(a)", floats, ranked_in_row, 0);
}

/* With 3,015 values, the lower quartile lies halfway between two ranks. */
static double lower_quartile(int x, int y, int channel)
{
    int counts[256] = {0};
    for (y = 0; y < HEIGHT; y++)
        for (x = 0; x < WIDTH; x++)
            counts[(int)noise(x, y, channel)]++;
    double sum = 0;
    for (int rank = (WIDTH * HEIGHT - 1) / 4; rank <= (WIDTH * HEIGHT - 1) / 4 + 1; rank++) {
        int level = 0;
        for (int passed = counts[0]; passed <= rank; passed += counts[level])
            level++;
        sum += (level - 127.5) / 32;
    }
    return sum / 2;
}

static fragma_status check_percentile(struct trial *trial)
{
    return evaluate(trial, "percentile(a, 25)", (struct shape){1, 1, 1, FRAGMA_F32}, lower_quartile,
                    0);
}

/* Every product and sum is exact. */
static double gram_matrix(int x, int y, int channel)
{
    double sum = 0;
    for (int i = 0; i < WIDTH; i++)
        sum += real_noise(i, y, channel) * real_noise(i, x, channel);
    return sum;
}

static fragma_status check_matmul(struct trial *trial)
{
    return evaluate(trial, "a @ transpose(a)", (struct shape){HEIGHT, HEIGHT, 1, FRAGMA_F32},
                    gram_matrix, 0);
}

static double gathered(int x, int y, int channel)
{
    const int index = (int)noise(x, y, channel);
    return real_noise(index % WIDTH, index / WIDTH, channel);
}

static fragma_status check_take(struct trial *trial)
{
    return evaluate(trial, "take(a, n)", floats, gathered, 0);
}

static double at_edge_or_inside(int x, int y)
{
    return real_noise(CLAMP(x, 0, WIDTH - 1), CLAMP(y, 0, HEIGHT - 1), 0);
}

/* A sigma of 0.5 reaches 2 elements. */
static double blurred(int x, int y, int channel)
{
    (void)channel;
    double sum = 0, total = 0;
    for (int down = -2; down <= 2; down++)
        for (int across = -2; across <= 2; across++) {
            const double weight = exp(-2.0 * (across * across + down * down));
            sum += weight * at_edge_or_inside(x + across, y + down);
            total += weight;
        }
    return sum / total;
}

static fragma_status check_gaussian(struct trial *trial)
{
    return evaluate(trial, "gaussian_filter(a, 0.5, mode='nearest')", floats, blurred, 4e-6);
}

static double median_of_three(int x, int y, int channel)
{
    const double left = at_edge_or_inside(x - 1, y), right = at_edge_or_inside(x + 1, y);
    return fmax(fmin(left, right), fmin(fmax(left, right), real_noise(x, y, channel)));
}

static fragma_status check_median(struct trial *trial)
{
    return evaluate(trial, "median_filter(a, (1, 3), mode='nearest')", floats, median_of_three, 0);
}

static double shifted(int x, int y, int channel)
{
    return 0.75 * real_noise(x, y, channel) + 0.25 * at_edge_or_inside(x - 1, y);
}

static fragma_status check_interpolation(struct trial *trial)
{
    return evaluate(trial, "shift(a, (0, 0.25), order=1, mode='nearest')", floats, shifted, 1e-6);
}

const struct check_case graph_cases[] = {{"eval-arithmetic", check_arithmetic, IN_EVERY_STYLE},
                                         {"eval-integers", check_integers},
                                         {"eval-functions", check_functions},
                                         {"eval-doubles", check_doubles},
                                         {"eval-special-values", check_special_values},
                                         {"eval-views", check_views},
                                         {"eval-reductions", check_reductions},
                                         {"eval-cumsum", check_running_sums},
                                         {"eval-sort", check_sort},
                                         {"eval-percentile", check_percentile},
                                         {"eval-matmul", check_matmul},
                                         {"eval-take", check_take},
                                         {"eval-gaussian", check_gaussian},
                                         {"eval-median", check_median},
                                         {"eval-shift", check_interpolation},
                                         {"eval-pages", check_arithmetic, IN_PAGES},
                                         {0}};
