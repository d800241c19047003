// A whole resize in one pass. A fragment walks down a strip of 16 samples, which a mat4 holds for one
// row. src/plan/resize_strips.h describes the table, and the macros GROWS and BATCH.
#include <fragma/resize/across.glsl>

uniform usampler2D rows;
#pragma fragma border(rows, none)
uniform float max_value;
out uvec4 unused;

void fg_store_0(ivec2 cell, uvec4 value);

float highest_level;

vec4 finish(vec4 samples)
{
#if LEAVES
    return leave_light(samples / units);
#else
    return samples / units;
#endif
}

ivec4 levels(vec4 samples)
{
#if LEAVES
    samples = finish(samples) * TARGET_UNIT + 0.5;
#else
    samples = samples * (TARGET_UNIT / units) + 0.5;
#endif
#if HOLDS_NAN
    samples = mix(samples, vec4(0.0), fg_isnan(samples));
#endif
    return ivec4(min(max(samples, 0.0), highest_level));
}

uint pack_bytes(vec4 samples)
{
    uvec4 bytes = uvec4(levels(samples)) << uvec4(0u, 8u, 16u, 24u);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

uvec2 pack_shorts(vec4 samples)
{
#if TARGET == F16
    samples = within_half_range(finish(samples));
    return uvec2(fg_pack_f16(samples.xy), fg_pack_f16(samples.zw));
#else
    uvec4 shorts = uvec4(levels(samples));
    return shorts.xz | shorts.yw << 16;
#endif
}

void store_row(int y, mat4 samples)
{
    int x = fg_pos().x;
#if TARGET == U8
    fg_store_0(ivec2(x, y), uvec4(pack_bytes(samples[0]), pack_bytes(samples[1]),
                                  pack_bytes(samples[2]), pack_bytes(samples[3])));
#elif TARGET == F32
    FG_UNROLL(i, 4, fg_store_0(ivec2(4 * x + i, y), floatBitsToUint(finish(samples[i]))))
#else
    FG_UNROLL(i, 2, fg_store_0(ivec2(2 * x + i, y), uvec4(pack_shorts(samples[2 * i]), pack_shorts(samples[2 * i + 1]))))
#endif
}

int cell_of_step;
float row_weights[6];
int step_row;
bool ends_turn;

void read_step()
{
    vec4 first = uintBitsToFloat(fg_at(rows, ivec2(cell_of_step, fg_pos().y)));
    uvec4 second = fg_at(rows, ivec2(cell_of_step + 1, fg_pos().y));
    cell_of_step += 2;
    row_weights = float[6](first.x, first.y, first.z, first.w, uintBitsToFloat(second.x),
                           uintBitsToFloat(second.y));
    step_row = int(second.z);
    ends_turn = second.w != 0u;
}

#define WEIGHED_ROW(weight, row) \
    mat4(WEIGHED(weight, row[0]), WEIGHED(weight, row[1]), WEIGHED(weight, row[2]), WEIGHED(weight, row[3]))

mat4 kept[6];

#if GROWS
void take_turn(int y)
{
    FG_UNROLL(i, 5, kept[i] = kept[i + 1])
    kept[5] = filter_across(y);
    do {
        read_step();
        mat4 sum = mat4(0.0);
        FG_UNROLL(i, 6, sum += WEIGHED_ROW(row_weights[i], kept[i]))
        store_row(step_row, sum);
    } while (!ends_turn);
}
#else
mat4 added[6];

void add_step()
{
    read_step();
    mat4 row = filter_across(step_row);
    FG_UNROLL(i, 6, added[i] += WEIGHED_ROW(row_weights[i], row))
}

void take_turn(int y)
{
    do {
        FG_UNROLL(i, 6, added[i] = mat4(0.0))
        FG_UNROLL(n, BATCH, add_step())
        FG_UNROLL(i, 6, kept[i] += added[i])
    } while (!ends_turn);
    store_row(y, kept[0]);
    FG_UNROLL(i, 5, kept[i] = kept[i + 1])
    kept[5] = mat4(0.0);
}
#endif

// Going down a picture, each row's store would wait for memory in its turn. In this short loop the
// waits overlap. Neighbours share a line of the cache, so they share out the rows.
void touch_rows(int first, int end)
{
    const int cells = TARGET == U8 ? 1 : TARGET == F32 ? 4 : 2, sharers = 4 / cells;
    int x = fg_pos().x, y = first + (x & (sharers - 1));
    do {
        fg_store_0(ivec2(x * cells, min(y, end - 1)), uvec4(0u));
        y += sharers;
    } while (y < end);
}

void main()
{
    start_across();
    highest_level = max_value + float(fg_zero);
    FG_UNROLL(i, 6, kept[i] = mat4(0.0))
    ivec4 start = ivec4(fg_at(rows, ivec2(0, fg_pos().y)));
    cell_of_step = 1;
    touch_rows(start.z, start.w);
    int y = GROWS != 0 ? start.x : start.z, end = GROWS != 0 ? start.y : start.w;
    // llvmpipe runs the body once more after a test at the top has failed.
    do {
        take_turn(y);
    } while (++y < end);
}
