// The first pass of a dot product: each fragment sums a series of products into a real.
//
// A_KIND, A_BYTES, B_KIND, B_BYTES   the arrays' types
#include <fragma/reduce/series.glsl>

uniform usampler2D a;
uniform usampler2D b;
#pragma fragma border(a, none)
#pragma fragma border(b, none)

out uvec4 sum_record;

const ivec2 A_TYPE = ivec2(A_KIND, A_BYTES), B_TYPE = ivec2(B_KIND, B_BYTES);
const bool QUICK = A_TYPE == ivec2(FLOAT, 4) && B_TYPE == A_TYPE;

// Sums whole cells of f32, and returns how many values that took care of.
int quick_dot(out uvec4 sum)
{
    int fours = down ? 0 : series_count / 4;
    uvec4 term_bits = uvec4(0u), denormals = uvec4(0u);
    for (int four = 0; four < fours; four++) {
        ivec2 cell = ivec2((series_start.x >> 2) + four * weave, series_start.y);
        uvec4 left = fg_at(a, cell), right = fg_at(b, cell);
        vec4 error, product = fg_two_product(uintBitsToFloat(left), uintBitsToFloat(right), error);
        fg_accumulate(quick_high, error, product);
        quick_low += error;

        // A product that underflows must still count as a term. A factor below 2^-103 is, or splits
        // into, a denormal, which is flushed even if the other factor is huge.
        uvec4 smaller = min(left & 0x7fffffffu, right & 0x7fffffffu);
        term_bits |= floatBitsToUint(product) | min(smaller, 1u);
        denormals |= uvec4(lessThan(smaller - 1u, uvec4(24u << 23)));
    }
    bool right = quick_total(term_bits.x | term_bits.y | term_bits.z | term_bits.w, sum);
    return right && denormals == uvec4(0u) ? fours * 4 : 0;
}

void main()
{
    series_begin();
    uvec4 sum;
    int done = QUICK ? quick_dot(sum) : 0;
    sum = done > 0 ? sum : REAL_ZERO;
    for (int index = done; index < series_count; index++) {
        ivec3 in_a = series_place(index, A_BYTES), in_b = series_place(index, B_BYTES);
        uvec4 left = real_of_value(value_in_cell(fg_at(a, in_a.xy), in_a.z, A_TYPE), A_TYPE);
        uvec4 right = real_of_value(value_in_cell(fg_at(b, in_b.xy), in_b.z, B_TYPE), B_TYPE);
        sum = real_add(sum, real_multiply(left, right));
    }
    sum_record = sum;
}
