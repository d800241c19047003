// The second pass of src/ops/resize_words.c. A fragment filters columns into CELLS cells of each of
// four rows. Every vec4 of samples here is one sample in those four rows.
#include <fragma/resize_light.glsl>

uniform usampler2D columns;
uniform usampler2D weights;
#pragma fragma border(weights, none)
uniform int steps;
uniform int first_column; // Those before it are not stored.
uniform float max_value;
out uvec4 cells[4 * CELLS];

#define CELL_SAMPLES (TARGET == U8 ? 16 : TARGET == F32 ? 4 : 8)
#define SAMPLES (CELLS * CELL_SAMPLES)

// Samples in row order, from the first of a pixel.
vec4 sums[GROUPS * LANES * CHANNELS];

void add_sample(int group, int channel, vec4 lane_weights, vec4 samples)
{
    for (int lane = 0; lane < LANES; lane++) {
        vec4 weight = vec4(lane_weights[lane]);
        sums[(group * LANES + lane) * CHANNELS + channel] +=
            MAY_HOLD_NAN != 0 ? weigh(weight, samples) : weight * samples;
    }
}

// Adds step i of a group that starts at column `first`: WORD_SAMPLES pixels in CHANNELS columns.
void add_step(int group, int first, int i, ivec2 position)
{
    vec4 pixel_weights[WORD_SAMPLES];
    for (int pixel = 0; pixel < WORD_SAMPLES; pixel++) {
        ivec2 cell = ivec2(1 + i * WORD_SAMPLES + pixel, position.x * GROUPS + group);
        pixel_weights[pixel] = uintBitsToFloat(fg_at(weights, cell));
    }
    for (int n = 0; n < CHANNELS; n++) {
        uvec4 words = fg_at(columns, ivec2(first + i * CHANNELS + n, position.y));
#if WORD_SAMPLES == 2
        int low = 2 * n, high = 2 * n + 1;
        add_sample(group, low % CHANNELS, pixel_weights[low / CHANNELS], vec4(ivec4(words & 0xffffu)));
        add_sample(group, high % CHANNELS, pixel_weights[high / CHANNELS], vec4(ivec4(words >> 16)));
#else
        add_sample(group, n, pixel_weights[0], uintBitsToFloat(words));
#endif
    }
}

// Samples n to n + 3 of one row, ready to store: u8 and u16 as whole levels.
vec4 finish(int row, int n)
{
    vec4 quad = vec4(sums[n][row], sums[n + 1][row], sums[n + 2][row], sums[n + 3][row]);
#if WORD_SAMPLES == 2
    return quad / 64.0 - 255.5;
#elif TARGET == F16 || TARGET == F32
    return leave_light(quad);
#elif MAY_HOLD_NAN
    quad = leave_light(quad);
    return mix(quad * TARGET_UNIT + 0.5, vec4(0.0), fg_isnan(quad));
#else
    return leave_light(quad) * TARGET_UNIT + 0.5;
#endif
}

ivec4 levels(int row, int n)
{
    return ivec4(min(max(finish(row, n), 0.0), max_value));
}

// Cell `index` of the fragment's block.
uvec4 pack_cell(int index)
{
    int row = index / CELLS, n = index % CELLS * CELL_SAMPLES;
#if TARGET == U8
    return uvec4(fg_pack_i8(levels(row, n)), fg_pack_i8(levels(row, n + 4)),
                 fg_pack_i8(levels(row, n + 8)), fg_pack_i8(levels(row, n + 12)));
#elif TARGET == U16
    ivec4 left = levels(row, n), right = levels(row, n + 4);
    return uvec4(fg_pack_i16(left.xy), fg_pack_i16(left.zw), fg_pack_i16(right.xy), fg_pack_i16(right.zw));
#elif TARGET == F16
    vec4 left = within_half_range(finish(row, n)), right = within_half_range(finish(row, n + 4));
    return uvec4(fg_pack_f16(left.xy), fg_pack_f16(left.zw), fg_pack_f16(right.xy), fg_pack_f16(right.zw));
#else
    return floatBitsToUint(finish(row, n));
#endif
}

void main()
{
    ivec2 position = fg_pos();
    int first[GROUPS];
    for (int group = 0; group < GROUPS; group++) {
        int first_step = int(fg_at(weights, ivec2(0, position.x * GROUPS + group)).x);
        first[group] = first_step * CHANNELS - first_column;
    }
    for (int n = 0; n < GROUPS * LANES * CHANNELS; n++)
        sums[n] = vec4(0.0);

    // llvmpipe runs the body once more after a test at the top has failed.
    int i = 0, end = steps + fg_zero;
    do {
        for (int group = 0; group < GROUPS; group++)
            add_step(group, first[group], i, position);
    } while (++i < end);

#if CHANNELS == 3
    // Leave out the samples of the first pixel that belong to the fragment before.
    int skipped = position.x * SAMPLES % 3;
    for (int n = 0; n < SAMPLES; n++)
        sums[n] = skipped == 0 ? sums[n] : skipped == 1 ? sums[n + 1] : sums[n + 2];
#endif

    cells[0] = pack_cell(0);
    cells[1] = pack_cell(1);
    cells[2] = pack_cell(2);
    cells[3] = pack_cell(3);
#if CELLS == 2
    cells[4] = pack_cell(4);
    cells[5] = pack_cell(5);
    cells[6] = pack_cell(6);
    cells[7] = pack_cell(7);
#endif
}
