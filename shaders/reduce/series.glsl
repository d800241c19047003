// The series of values that one fragment of a reduction's first pass reads, as src/plan/tree.h
// lays them out.
//
// PIXELS   1 where arrays are read in LAYOUT_PIXELS
#include <fragma/reduce/value.glsl>

uniform ivec2 extent; // In elements.
uniform int channels;
uniform int series_length;
uniform int turn_shift, interleave_shift; // The turn and the interleave, as powers of two.
uniform bool down;

ivec2 series_start;
int series_channel, series_count;

// What loops need of the uniforms, held in variables for the reason given in prelude.glsl.
int series_channels, series_turn_mask, series_interleave_shift;
ivec2 series_direction;

// Chooses the series behind column `x` of this fragment's row of records.
void series_begin(int x)
{
    series_channels = channels + fg_held_zero;
    series_turn_mask = (1 << turn_shift) - 1;
    series_interleave_shift = interleave_shift + fg_held_zero;
    series_direction = ivec2(!down, down);

    ivec2 block = fg_divide(x, channels);
    int strand = block.x & (1 << interleave_shift) - 1;
    series_channel = block.y;
    series_start = down ? ivec2(block.x, fg_pos().y * series_length)
                        : ivec2((block.x - strand) * series_length + (strand << turn_shift),
                                fg_pos().y);
    ivec2 left = extent - series_start;
    int turns = left.x >> turn_shift + interleave_shift;
    int last_turn = min(left.x - (turns << turn_shift + interleave_shift), 1 << turn_shift);
    // Drivers also run fragments just past the target's edge, where nothing is left.
    series_count = clamp(down ? left.y : (turns << turn_shift) + last_turn, 0, series_length);
}

// From the series' first element to its element `index`.
ivec2 series_step(int index)
{
    int within = index & series_turn_mask;
    return series_direction * ((index - within << series_interleave_shift) + within);
}

// The cell that holds a value, and in z its offset there. A whole row's bytes may not fit an int.
ivec3 series_place(int index, int value_bytes)
{
    ivec2 moved = series_step(index);
    int element = (series_start.x & 15) + moved.x;
    int offset = (element * series_channels + series_channel) * value_bytes;
    return ivec3((series_start.x >> 4) * series_channels * value_bytes + (offset >> 4),
                 series_start.y + moved.y, offset & 15);
}

#if PIXELS
#define SERIES_VALUE(name, index, type)                                                            \
    value_in_texel(fg_at(name, series_start + series_step(index)), series_channel, type)
#else
#define SERIES_VALUE(name, index, type)                                                            \
    value_in_cell(fg_at(name, series_place(index, type.y).xy), series_place(index, type.y).z, type)
#endif
