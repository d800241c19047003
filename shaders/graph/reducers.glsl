// The reducers of src/graph/node.h, in integer arithmetic that neither overflows nor depends on the
// driver. Each has NAME_none(), NAME_one(value, second operand) and NAME_merge(a, b). The steps that
// finish a partial result come last.
#ifndef FG_GRAPH_REDUCERS_GLSL
#define FG_GRAPH_REDUCERS_GLSL

#include <fragma/graph/arithmetic.glsl>

// Only moments have a second part.
struct partial {
    uvec4 first, second;
};

partial partial_of(uvec4 first)
{
    return partial(first, uvec4(0u));
}

const Real REAL_ONE = Real(0u, 0x80000000u, uint(-63), 0u);

// The digits of a sum that is not finite mean nothing, but a product would go by them.
Real settled(Real a)
{
    Real infinite = Real(REAL_ONE.xyz, a.w & REAL_NAN | uint((a.w & REAL_MINUS_INFINITY) != 0u));
    return real_is_finite(a) ? a : infinite;
}

// Two steps of Newton's method from a float. That of zero is infinite.
Real real_reciprocal(Real a)
{
    Real x = real_of_float(1.0 / float(max(a.y, 1u)));
    x = Real(x.xy, x.z - a.z - 32u, a.w & REAL_NEGATIVE);
    for (int turn = 0; turn < 2; turn++)
        x = real_add(x, real_multiply(x, real_subtract(REAL_ONE, real_multiply(a, x))));
    return a.y == 0u ? Real(REAL_ONE.xyz, REAL_PLUS_INFINITY) : x;
}

partial sum_none() { return partial_of(REAL_ZERO); }
partial sum_one(float x, bool unused) { return partial_of(to_real(x)); }
partial sum_one(Double x, bool unused) { return partial_of(to_real(x)); }
partial sum_merge(partial a, partial b) { return partial_of(settled(real_add(a.first, b.first))); }

partial total_none() { return partial_of(uvec4(0u)); }
partial total_one(Ulong x, bool unused) { return partial_of(uvec4(x, 0u, 0u)); }
partial total_one(Long x, bool unused) { return partial_of(uvec4(ivec4(x, x.yy >> 31))); }
partial total_one(int x, bool unused) { return total_one(to_long(x), true); }
partial total_merge(partial a, partial b) { return partial_of(integer_add(a.first, b.first)); }

partial product_none() { return partial_of(REAL_ONE); }
#define product_one sum_one

partial product_merge(partial a, partial b)
{
    Real product = real_multiply(a.first, b.first);
    product.z = uint(clamp(int(product.z), -(1 << 29), 1 << 29));
    return partial_of(product);
}

// xy is the product as it wraps, z whether it is negative, and w holds these.
const uint PRODUCT_OVERFLOWS = 1u, PRODUCT_IS_ZERO = 2u;

partial whole_product_none() { return partial_of(uvec4(1u, 0u, 0u, 0u)); }

partial whole_product_one(Ulong x, bool unused)
{
    return partial_of(uvec4(x, 0u, x == Ulong(0u) ? PRODUCT_IS_ZERO : 0u));
}

partial whole_product_one(Long x, bool unused)
{
    return partial_of(whole_product_one(Ulong(x), true).first | uvec4(0u, 0u, uint(x.y < 0), 0u));
}

partial whole_product_one(int x, bool unused) { return whole_product_one(to_long(x), true); }

uvec2 product_size(uvec4 product)
{
    return uvec2(with_sign(product.xy, product.z != 0u));
}

partial whole_product_merge(partial a, partial b)
{
    bool overflows = product_overflows(product_size(a.first), product_size(b.first));
    return partial_of(uvec4(long_multiply(a.first.xy, b.first.xy), a.first.z ^ b.first.z,
                            a.first.w | b.first.w | uint(overflows)));
}

// xy is the key and zw its position.
partial lowest_none() { return partial_of(uvec2(0xffffffffu, 0x7fffffffu).xyxy); }
partial lowest_one(Long key, Long place) { return partial_of(uvec4(key, place)); }
partial lowest_one(int key, Long place) { return lowest_one(to_long(key), place); }

partial lowest_merge(partial a, partial b)
{
    bool lower = long_less_signed(b.first.xy, a.first.xy);
    bool earlier = long_less(b.first.zw, a.first.zw);
    bool takes = a.first.xy == b.first.xy ? earlier : lower;
    return partial_of(takes ? b.first : a.first);
}

// The first part is the sum. The second has the spread, which is the sum of the squared distances
// from the mean, with its exponent in the top 16 bits of w. The other 48 bits of zw are the count.
partial moments_of(Real sum, Real spread, uvec2 count)
{
    return partial(sum, uvec4(spread.xy, count.x, count.y | spread.z << 16));
}

Long count_of(uvec4 second)
{
    return Long(second.zw & uvec2(0xffffffffu, 0xffffu));
}

Real spread_of(Real sum, uvec4 second)
{
    return Real(second.xy, uint(second.y == 0u ? ZERO_EXPONENT : int(second.w) >> 16),
                real_is_finite(sum) ? 0u : REAL_NAN);
}

partial moments_none() { return moments_of(REAL_ZERO, REAL_ZERO, uvec2(0u)); }

partial moments_one(Real x, bool counts)
{
    return moments_of(counts ? x : REAL_ZERO, REAL_ZERO, uvec2(uint(counts), 0u));
}

partial moments_one(float x, bool counts) { return moments_one(to_real(x), counts); }
partial moments_one(Double x, bool counts) { return moments_one(to_real(x), counts); }

// Chan's update. Products are rounded from all their bits, so that equal means differ by nothing.
partial moments_merge(partial a, partial b)
{
    Long count = map_add(count_of(a.second), count_of(b.second));
    Real a_count = to_real(count_of(a.second)), b_count = to_real(count_of(b.second));
    Real gap = real_subtract(real_multiply(b.first, a_count, true),
                             real_multiply(a.first, b_count, true));
    Real weight = real_reciprocal(real_multiply(real_multiply(a_count, b_count), to_real(count)));
    Real spread = real_add(spread_of(a.first, a.second), spread_of(b.first, b.second));
    spread = real_add(spread, real_multiply(real_multiply(gap, gap), weight));
    return moments_of(real_add(a.first, b.first), spread, uvec2(count));
}

// Finishing.

Long low_of(uvec4 a) { return Long(a.xy); }
Long high_of(uvec4 a) { return Long(a.zw); }

bool total_fits(uvec4 total, bool is_signed)
{
    return total.zw == uvec2((total.y >> 31) * (0u - uint(is_signed)));
}

bool product_fits(uvec4 product, bool is_signed)
{
    bool fits = any(bvec2(!is_signed, size_fits(product_size(product), product.z != 0u)));
    return any(bvec2((product.w & PRODUCT_IS_ZERO) != 0u, all(bvec2(product.w == 0u, fits))));
}

Real freedom_of(Real count, Real lost)
{
    Real freedom = real_subtract(count, lost);
    return freedom.w == 0u ? freedom : REAL_ZERO;
}

Real real_root(Real a)
{
    int exponent = int(a.z) + 32;
    float rough = sqrt(float(max(a.y, 1u)) * float(1 + (exponent & 1)));
    Real root = real_of_float(rough), slope = real_of_float(0.5 / rough);
    root.z += uint(exponent >> 1);
    slope.z -= uint(exponent >> 1);
    for (int turn = 0; turn < 2; turn++)
        root = real_add(root, real_multiply(slope, real_subtract(a, real_multiply(root, root))));
    return any(bvec2(a.y == 0u, !real_is_finite(a))) ? a : root;
}

#endif
