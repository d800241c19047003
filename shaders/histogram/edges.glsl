// One edge of the bins, as a real. bins_edge() in src/plan/bins.c gives the same on the host.
//
// AUTOMATIC   1 where the range is that of the values
// LONGS       1 where they are 64-bit integers
#include <fragma/reduce/value.glsl>

uniform usampler2D lowest, highest; // Their records, one for each channel.
uniform ivec2 type;
uniform int channels, count;
uniform uvec2 given_low, given_high;

out uvec4 edge;

uvec4 rounded_as_values(uvec2 exact, uvec2 low, uvec2 high)
{
    uvec4 from = real_of_f64(low), to = real_of_f64(high);
    uvec4 farthest = real_is_smaller(from, to) ? to : from;
    int room = real_is_smaller(farthest, real_of_float(65000.0))  ? 2
               : real_is_smaller(farthest, real_of_float(3.4e38)) ? 4
                                                                  : 8;
    ivec2 rounding = ivec2(FLOAT, type.x == FLOAT ? max(type.y, room) : 8);
    uvec2 bits = encode_float(real_of_f64(exact), rounding.y);
    return real_of_value(value_in_cell(bits.xyxy, 0, rounding), rounding);
}

uvec4 edge_between(uvec2 low, uvec2 high, int index)
{
    uvec2 width = f64_divide(f64_subtract(high, low), f64_of_real(real_of_long(uvec2(count, 0))));
    uvec2 inner = f64_add(f64_multiply(f64_of_real(real_of_long(uvec2(index, 0))), width), low);
    return rounded_as_values(index == count ? high : inner, low, high);
}

// The least integer at or above the exact edge, for those that doubles cannot tell apart.
uvec4 whole_edge_between(uvec2 low, uvec2 high, int index)
{
    uvec2 rest, unused, width = long_divide(long_subtract(high, low), uvec2(count, 0), rest);
    uvec2 shares = long_add(long_product(rest.x, uint(index)), uvec2(count - 1, 0));
    uvec2 extra = long_divide(shares, uvec2(count, 0), unused);
    uvec2 offset = long_add(long_multiply(width, uvec2(index, 0)), extra);
    return real_of_value(long_add(low, offset), type);
}

uvec2 more_extreme(uvec2 a, uvec2 b, bool high)
{
    return key_less(search_key(b, type, high, true), search_key(a, type, high, true), type) ? b : a;
}

void main()
{
#if AUTOMATIC
    uvec2 least = fg_at(lowest, ivec2(0)).xy, most = fg_at(highest, ivec2(0)).xy;
    for (int channel = 1; channel < channels; channel++) {
        least = more_extreme(least, fg_at(lowest, ivec2(channel, 0)).xy, false);
        most = more_extreme(most, fg_at(highest, ivec2(channel, 0)).xy, true);
    }
    uvec4 low = real_of_value(least, type), high = real_of_value(most, type);
    uvec4 room = real_of_float(real_less(low, high) ? 0.0 : 0.5);
    edge = edge_between(f64_of_real(real_add(low, real_negate(room), true)),
                        f64_of_real(real_add(high, room, true)), fg_pos().x);
#if LONGS
    uvec4 whole = whole_edge_between(least, most, fg_pos().x);
    bool beyond_doubles = max(int(low.z), int(high.z)) >= 53 - 63;
    edge = beyond_doubles ? whole : edge;
#endif
#else
    edge = edge_between(given_low, given_high, fg_pos().x);
#endif
}
