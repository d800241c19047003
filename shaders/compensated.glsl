/* Sums and products that keep their rounding error. A number is a pair, high + low, of about 48
 * bits. Every function takes float, vec2, vec3 or vec4.
 *
 *   T    fg_two_sum(T a, T b, out T error)        a + b is exactly the result plus the error
 *   T    fg_two_product(T a, T b, out T error)    likewise a * b, to 2^-46 of the product
 *   void fg_accumulate(inout T high, inout T low, T value)
 *            n calls err by n^2 * 2^-49 of the sum of magnitudes at most
 *   void fg_add_pair(inout T high, inout T low, T other_high, T other_low)
 *            errs by 2^-46 of the magnitudes, and leaves `high` as the rounded sum
 *   bool fg_compensation_works()                  false if the compiler has undone the above
 *
 * They hold for finite values that neither overflow nor fall below 2^-102, where the error is a
 * denormal that drivers flush. */
#ifndef FG_COMPENSATED_GLSL
#define FG_COMPENSATED_GLSL

/* No compiler can see through a zero that is only known as the shader runs. */
#define FG_OPAQUE(value) intBitsToFloat(floatBitsToInt(value) ^ fg_held_zero)

/* Compilers simplify (a + b) - a to b. `precise` forbids that at no cost, where it exists. A shader
 * with no other way to go when the self-test fails defines FG_DISTRUST_PRECISE, and pays an XOR. */
#if FG_HAS_PRECISE && !defined(FG_DISTRUST_PRECISE)
#define FG_KEEP(value) (value)
#else
#define FG_KEEP(value) FG_OPAQUE(value)
#endif

/* The leading 12 bits, so that products of such parts are exact. */
#define FG_LEADING(value) intBitsToFloat(floatBitsToInt(value) & (fg_held_zero - 4096))

#define FG_DEFINE_SUMS(T)                                                                          \
    T fg_two_sum(T a, T b, out T error)                                                            \
    {                                                                                              \
        FG_PRECISE T sum = FG_KEEP(a + b);                                                         \
        FG_PRECISE T from_b = FG_KEEP(sum - a);                                                    \
        FG_PRECISE T from_a = FG_KEEP(sum - from_b);                                               \
        FG_PRECISE T rest = FG_KEEP(a - from_a) + FG_KEEP(b - from_b);                             \
        error = rest;                                                                              \
        return sum;                                                                                \
    }                                                                                              \
    void fg_accumulate(inout T high, inout T low, T value)                                         \
    {                                                                                              \
        T error;                                                                                   \
        high = fg_two_sum(high, value, error);                                                     \
        low += error;                                                                              \
    }                                                                                              \
    void fg_add_pair(inout T high, inout T low, T other_high, T other_low)                         \
    {                                                                                              \
        fg_accumulate(high, low, other_high);                                                      \
        high = fg_two_sum(high, FG_KEEP(low + other_low), low);                                    \
    }

#define FG_DEFINE_COMPENSATED(T)                                                                   \
    FG_DEFINE_SUMS(T)                                                                              \
    T fg_two_product(T a, T b, out T error)                                                        \
    {                                                                                              \
        T a_high = FG_LEADING(a), b_high = FG_LEADING(b);                                          \
        FG_PRECISE T a_low = FG_KEEP(a - a_high), b_low = FG_KEEP(b - b_high);                     \
        FG_PRECISE T product = FG_KEEP(a * b);                                                     \
        FG_PRECISE T rest = FG_KEEP(a_high * b_high - product);                                    \
        rest = FG_KEEP(a_high * b_low + rest);                                                     \
        rest = FG_KEEP(a_low * b_high + rest);                                                     \
        rest = FG_KEEP(a_low * b_low + rest);                                                      \
        error = rest;                                                                              \
        return product;                                                                            \
    }

FG_DEFINE_COMPENSATED(float)
FG_DEFINE_COMPENSATED(vec2)
FG_DEFINE_COMPENSATED(vec3)
FG_DEFINE_COMPENSATED(vec4)

/* Tries the functions, as compiled into this very shader, on numbers that it cannot foresee. */
bool fg_compensation_works()
{
    const float tiny = 1.0 / 67108864.0;
    float sum_error, product_error;
    float sum = fg_two_sum(FG_OPAQUE(tiny), FG_OPAQUE(1.0), sum_error);
    float product = fg_two_product(FG_OPAQUE(8193.0), FG_OPAQUE(8195.0), product_error);
    return sum == 1.0 && sum_error == tiny && product == 67141632.0 && product_error == 3.0;
}

#endif
