// The first pass of a dot product: each fragment sums a series of products into a real.
//
// A_KIND, A_BYTES, B_KIND, B_BYTES   the arrays' types
// A_SAMPLER, B_SAMPLER               what reads them
#define BYTES A_BYTES
#include <fragma/reduce/quick.glsl>
#include <fragma/reduce/series.glsl>
#include <fragma/unroll.glsl>

uniform A_SAMPLER a;
uniform B_SAMPLER b;
#pragma fragma border(a, none)
#pragma fragma border(b, none)

out uvec4 sum_record;

const ivec2 A_TYPE = ivec2(A_KIND, A_BYTES), B_TYPE = ivec2(B_KIND, B_BYTES);

#if QUICK && A_KIND == FLOAT && B_KIND == FLOAT && A_BYTES == B_BYTES && BYTES >= 4
#if PIXELS
#define TURN 1
#elif BYTES == 4
#define TURN 4
#else
#define TURN 2
#endif

quick_sum products = QUICK_ZERO;
uint least_factor = 0xffffffffu; // One less than its magnitude, so that zero does not count.

// A factor below this is, or splits into, a denormal, which is flushed even if the other is huge.
const uint FLUSHED = BYTES == 8 ? 1u << 20 : 24u << 23;

void add_product(uvec2 left, uvec2 right)
{
    NUMBER one = number_of_value(left, A_TYPE), other = number_of_value(right, B_TYPE);
#if BYTES == 8 || ROOMY
    // A double's own rounding is within the bound.
    precise double product = one * other;
#else
    float error, product = fg_two_product(one, other, error);
    products.low += error;
#endif
    quick_add(products, product);

    int smaller = min(magnitude_of(left), magnitude_of(right));
    least_factor = min(least_factor, uint(smaller - 1));
#if !ROOMY
    // A product that underflows must still count as a term.
    quick_note(products, magnitude_of(value_of(product)) | min(smaller, 1));
#endif
}

// Sums whole cells, and returns how many values that took care of.
int quick_dot(out uvec4 sum)
{
    int turns = down && PIXELS == 0 ? 0 : series_count / TURN, first = series_start.x / TURN;
    for (int turn = 0; turn < turns; turn++) {
#if PIXELS
        add_product(SERIES_VALUE(a, turn, A_TYPE), SERIES_VALUE(b, turn, B_TYPE));
#else
        ivec2 cell = ivec2(first + (turn << series_interleave_shift), series_start.y);
        uvec4 left = fg_at(a, cell), right = fg_at(b, cell);
        FG_UNROLL(i, TURN, add_product(value_in_cell(left, i * BYTES, A_TYPE),
                                       value_in_cell(right, i * BYTES, B_TYPE)))
#endif
        quick_settle(products);
    }
    return quick_total(products, sum) && least_factor >= FLUSHED ? turns * TURN : 0;
}
#else
int quick_dot(out uvec4 sum)
{
    sum = REAL_ZERO;
    return 0;
}
#endif

void main()
{
    series_begin(fg_pos().x);
    uvec4 sum;
    int done = quick_dot(sum);
    sum = done > 0 ? sum : REAL_ZERO;
    for (int index = done; index < series_count; index++) {
        uvec4 left = real_of_value(SERIES_VALUE(a, index, A_TYPE), A_TYPE);
        uvec4 right = real_of_value(SERIES_VALUE(b, index, B_TYPE), B_TYPE);
        sum = real_add(sum, real_multiply(left, right));
    }
    sum_record = sum;
}
