#include "language/scalars.h"

#include "base/status.h"

#include <math.h>
#include <string.h>

#define IS(name) (strcmp(function, name) == 0)
#define FAIL_OVERFLOW() FAIL(FRAGMA_ERROR_OVERFLOW, "integer overflow: the result does not fit i64")
#define FAIL_DIVISION() FAIL(FRAGMA_ERROR_OVERFLOW, "integer division by zero")

bool scalar_is_number(const fragma_argument *value)
{
    return value->kind >= FRAGMA_ARGUMENT_BOOL && value->kind <= FRAGMA_ARGUMENT_REAL;
}

double scalar_real(const fragma_argument *value)
{
    return value->kind == FRAGMA_ARGUMENT_REAL       ? value->as.real
           : value->kind == FRAGMA_ARGUMENT_UNSIGNED ? (double)value->as.unsigned_integer
                                                     : (double)value->as.integer;
}

static fragma_argument compare(const char *function, bool below, bool same, bool above)
{
    if (IS("less") || IS("less_equal"))
        return (fragma_argument)FRAGMA_TRUTH(below || (same && IS("less_equal")));
    if (IS("greater") || IS("greater_equal"))
        return (fragma_argument)FRAGMA_TRUTH(above || (same && IS("greater_equal")));
    if (IS("equal") || IS("not_equal"))
        return (fragma_argument)FRAGMA_TRUTH(same == IS("equal"));
    return (fragma_argument)FRAGMA_NONE;
}

/* Division by zero gives an infinity or NaN, as it does in an array. */
static fragma_argument apply_to_reals(const char *function, double x, double y)
{
    double rest = fmod(x, y);
    const bool overshoots = rest != 0 && (rest < 0) != (y < 0);
    const double whole = y == 0 ? x / y : copysign(round((x - rest) / y) - overshoots, x / y);
    rest = copysign(overshoots ? rest + y : rest, y);
    const struct {
        const char *function;
        double value;
    } results[] = {{"add", x + y},       {"subtract", x - y}, {"multiply", x * y},
                   {"divide", x / y},    {"remainder", rest}, {"floor_divide", whole},
                   {"power", pow(x, y)}, {"negative", -x},    {"positive", x}};
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        if (IS(results[i].function))
            return (fragma_argument)FRAGMA_REAL(results[i].value);
    return compare(function, (x < y), x == y, (x > y));
}

static uint64_t magnitude(int64_t x)
{
    return x < 0 ? 0 - (uint64_t)x : (uint64_t)x;
}

static fragma_status multiply(int64_t x, int64_t y, int64_t *product)
{
    const uint64_t most = (uint64_t)INT64_MAX + ((x < 0) != (y < 0));
    if (y && magnitude(x) > most / magnitude(y))
        return FAIL_OVERFLOW();
    *product = x * y;
    return FRAGMA_OK;
}

/* start * base^power, for a power that is not negative. */
static fragma_status scale(int64_t start, int64_t base, int64_t power, int64_t *result)
{
    *result = start;
    for (int64_t left = power > 64 ? 64 + power % 2 : power; left; left--)
        TRY(multiply(*result, base, result));
    return FRAGMA_OK;
}

static fragma_status divide(bool wants_rest, int64_t x, int64_t y, int64_t *result)
{
    if (!y)
        return FAIL_DIVISION();
    if (y == -1)
        return multiply(x, wants_rest ? 0 : -1, result);
    const bool overshoots = x % y != 0 && (x < 0) != (y < 0);
    *result = wants_rest ? x % y + (overshoots ? y : 0) : x / y - overshoots;
    return FRAGMA_OK;
}

static fragma_status shift(bool left, int64_t x, int64_t count, int64_t *result)
{
    if (count < 0)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a shift cannot be negative");
    if (left)
        return scale(x, 2, count, result);
    count = count > 63 ? 63 : count;
    *result = x < 0 ? ~(~x >> count) : x >> count;
    return FRAGMA_OK;
}

static fragma_status apply_to_integers(const char *function, int64_t x, int64_t y,
                                       fragma_argument *result)
{
    *result = (fragma_argument)FRAGMA_INTEGER(0);
    int64_t *value = &result->as.integer;
    if (IS("multiply") || IS("negative") || IS("positive"))
        return multiply(x, IS("multiply") ? y : IS("negative") ? -1 : 1, value);
    if (IS("floor_divide") || IS("remainder"))
        return divide(IS("remainder"), x, y, value);
    if (IS("left_shift") || IS("right_shift"))
        return shift(IS("left_shift"), x, y, value);
    if (IS("power"))
        return scale(1, x, y, value);
    if ((IS("add") && (y > 0 ? x > INT64_MAX - y : x < INT64_MIN - y)) ||
        (IS("subtract") && (y < 0 ? x > INT64_MAX + y : x < INT64_MIN + y)))
        return FAIL_OVERFLOW();
    if (IS("add") || IS("subtract"))
        *value = IS("add") ? x + y : x - y;
    else if (IS("bitwise_and") || IS("bitwise_or"))
        *value = IS("bitwise_and") ? x & y : x | y;
    else if (IS("bitwise_xor") || IS("invert"))
        *value = IS("invert") ? ~x : x ^ y;
    else
        *result = compare(function, (x < y), x == y, (x > y));
    return FRAGMA_OK;
}

fragma_status scalar_apply(const char *function, const fragma_argument *operands, int count,
                           fragma_argument *result)
{
    const fragma_argument *x = operands, *y = operands + count - 1;
    *result = (fragma_argument)FRAGMA_NONE;
    if (x->kind == FRAGMA_ARGUMENT_REAL || y->kind == FRAGMA_ARGUMENT_REAL || IS("divide") ||
        (IS("power") && scalar_real(y) < 0))
        *result = apply_to_reals(function, scalar_real(x), scalar_real(y));
    else if (x->kind == FRAGMA_ARGUMENT_BOOL && IS("invert"))
        *result = (fragma_argument)FRAGMA_TRUTH(!x->as.integer);
    else if (x->kind != FRAGMA_ARGUMENT_UNSIGNED && y->kind != FRAGMA_ARGUMENT_UNSIGNED)
        TRY(apply_to_integers(function, x->as.integer, y->as.integer, result));
    else if (IS("negative") && x->as.integer == INT64_MIN)
        *result = (fragma_argument)FRAGMA_INTEGER(INT64_MIN);
    if (x->kind == FRAGMA_ARGUMENT_BOOL && y->kind == FRAGMA_ARGUMENT_BOOL &&
        strncmp(function, "bitwise", strlen("bitwise")) == 0)
        result->kind = FRAGMA_ARGUMENT_BOOL;
    return FRAGMA_OK;
}
