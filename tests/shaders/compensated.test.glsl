// Whole numbers are the reference here: integer arithmetic is exact.
#include <fragma/compensated.glsl>
#pragma fragma test_size(64, 16)

// A number of `bits` bits, with another for each position and stride.
int scattered(uint stride, int bits)
{
    uint place = uint(fg_pos().y * fg_size().x + fg_pos().x + 1);
    return int(place * stride) >> (32 - bits);
}

void test_the_compiler_keeps_the_errors()
{
    fg_expect(fg_compensation_works());
}

void test_two_sum_loses_nothing()
{
    int large = scattered(2654435769u, 24) * 64, small = scattered(3242174889u, 12);
    vec2 error, sum = fg_two_sum(vec2(large, small), vec2(small, large), error);
    fg_expect(ivec2(sum) + ivec2(error), large + small);
}

void test_two_product_loses_nothing()
{
    int a = scattered(2654435769u, 16), b = scattered(2447445413u, 16);
    float error, product = fg_two_product(float(a), float(b), error);
    fg_expect(int(product) + int(error), a * b);
}

// A float stops counting at 2^24.
void test_accumulating_goes_on_where_a_float_stops()
{
    float high = fg_opaque(16777216.0), low = 0.0;
    for (int i = 0; i < 999; i++)
        fg_accumulate(high, low, fg_opaque(1.0));
    fg_expect(int(high) + int(low), 16777216 + 999);
}

void test_pairs_add_and_leave_the_rounded_sum()
{
    vec3 high = fg_opaque(vec3(1e8, 1e8, 1.0)), low = fg_opaque(vec3(1.0, 3.0, 1e-10));
    fg_add_pair(high, low, fg_opaque(vec3(-1e8, 1e8, 0.0)), fg_opaque(vec3(0.5, 6.0, 0.0)));
    fg_expect(high, vec3(1.5, 200000016.0, 1.0));
    fg_expect(low, vec3(0.0, -7.0, 1e-10));
}
