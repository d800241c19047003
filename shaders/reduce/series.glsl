// The series of values that one fragment of a reduction's first pass reads, as src/plan/tree.h
// lays them out, and their quick sum.
#include <fragma/compensated.glsl>
#include <fragma/reduce/value.glsl>

uniform ivec2 extent; // In elements.
uniform int channels;
uniform int series_length;
uniform int weave;
uniform bool down;

ivec2 series_start;
int series_channel, series_count;

void series_begin()
{
    ivec2 block = ivec2(fg_pos().x / channels, fg_pos().y);
    series_channel = fg_pos().x - block.x * channels;
    int bundle = block.x / weave, strand = block.x - bundle * weave;
    series_start = down ? block * ivec2(1, series_length)
                        : ivec2(bundle * weave * series_length + strand * 4, block.y);
    ivec2 left = extent - series_start;
    int turns = left.x / (4 * weave);
    series_count = min(series_length, down ? left.y : turns * 4 + min(left.x - turns * 4 * weave, 4));
}

// From the series' first element to its element `index`.
ivec2 series_step(int index)
{
    return down ? ivec2(0, index) : ivec2((index & ~3) * weave + (index & 3), 0);
}

// The cell that holds a value, and in z its offset there. A whole row's bytes may not fit an int.
ivec3 series_place(int index, int value_bytes)
{
    ivec2 moved = series_step(index);
    int offset = (((series_start.x & 15) + moved.x) * channels + series_channel) * value_bytes;
    return ivec3((series_start.x >> 4) * channels * value_bytes + (offset >> 4),
                 series_start.y + moved.y, offset & 15);
}

// Four compensated sums. They are fast, and mostly right: quick_total() tells when they are not.
vec4 quick_high = vec4(0.0), quick_low = vec4(0.0);

// `term_bits` is the OR of all terms. Fails on overflow, NaN and infinity; where every term lies
// below 2^-63, so that flushed denormals could matter; and where the compiler has interfered.
bool quick_total(uint term_bits, out uvec4 total)
{
    vec2 pair_high = quick_high.xy, pair_low = quick_low.xy;
    fg_add_pair(pair_high, pair_low, quick_high.zw, quick_low.zw);
    float high = pair_high.x, low = pair_low.x;
    fg_add_pair(high, low, pair_high.y, pair_low.y);
    total = real_add(real_of_float(high), real_of_float(low));
    bool tiny = (term_bits & 0x60000000u) == 0u && (term_bits & 0x7fffffffu) != 0u;
    return real_is_finite(total) && !tiny && fg_compensation_works();
}
