// Filters one input row across into a strip's 16 samples. src/plan/resize_strips.h describes the
// table, and the macros GROUPS, LANES, HALF_STEP, TAPS and CELLS. TAP_CELLS hold a lane's weights,
// and PAIRS of pixels a window.
#include <fragma/resize/light.glsl>
#include <fragma/unroll.glsl>

uniform usampler2D source;
uniform usampler2D columns;
#pragma fragma border(source, none)
#pragma fragma border(columns, none)
uniform int last_cell; // Of a row of the source.

#define SAMPLE_BYTES (SOURCE == U8 ? 1 : SOURCE == F32 ? 4 : 2)
#define PIXEL_BYTES (CHANNELS * SAMPLE_BYTES)
#define HOLDS_NAN (SOURCE == F16 || SOURCE == F32)

// Samples are unpacked in the units that cost least, of which this many make 1. The bytes of RGBA
// are left where they lie in their word.
#if SOURCE == U8 && CHANNELS == 4
const vec4 stored_units = vec4(255.0, 255.0 * 256.0, 255.0 * 65536.0, 255.0);
#else
const vec4 stored_units = vec4(SOURCE == U8 ? 255.0 : SOURCE == U16 ? 65535.0 : 1.0);
#endif

// And those in which they are filtered.
#if LINEAR
const vec4 units = vec4(1.0);
#elif ENTERS
const vec4 units = stored_units * mix(ALPHAS(stored_units), vec4(1.0), is_alpha);
#else
const vec4 units = stored_units;
#endif

vec4 tap_weights[GROUPS * LANES * TAP_CELLS];
ivec4 window_bytes;
int window_cells[GROUPS * CELLS];
int skipped_samples; // Of the first pixel: they belong to the strip before.

void start_across()
{
    int x = fg_pos().x;
    window_bytes = ivec4(fg_at(columns, ivec2(0, x)));
    FG_UNROLL(group, GROUPS, FG_UNROLL(i, CELLS,
        window_cells[group * CELLS + i] = clamp((window_bytes[group] >> 4) + i, 0, last_cell)))
    skipped_samples = x - 3 * fg_divide(x, 3).x;
    // With a true loop they would be an array in memory, whose zeroing LLVM takes seconds to compile.
    FG_UNROLL(group, GROUPS, FG_UNROLL(lane, LANES, FG_UNROLL(i, TAP_CELLS,
        const int n = (group * LANES + lane) * TAP_CELLS + i;
        tap_weights[n] = uintBitsToFloat(fg_at(columns, ivec2(1 + n, x))))))
}

uvec4 window[CELLS + 1];

// Reads a group's window, and moves its first byte to the front.
void read_window(int group, int y)
{
    int offset = window_bytes[group];
    FG_UNROLL(i, CELLS, window[i] = fg_at(source, ivec2(window_cells[group * CELLS + i], y)))
    window[CELLS] = window[CELLS - 1];
#if PIXEL_BYTES % 16 != 0
    FG_UNROLL(i, CELLS, window[i] = (offset & 8) != 0 ? uvec4(window[i].zw, window[i + 1].xy) : window[i])
#endif
#if PIXEL_BYTES % 8 != 0
    FG_UNROLL(i, CELLS, window[i] = (offset & 4) != 0 ? uvec4(window[i].yzw, window[i + 1].x) : window[i])
#endif
#if PIXEL_BYTES % 4 != 0
    // No shift may be by 32, so where none is needed the next word is masked.
    uint down = uint(offset & 3) * 8u, up = (32u - down) & 31u, mask = down == 0u ? 0u : 0xffffffffu;
    FG_UNROLL(i, CELLS, window[i] = window[i] >> down | uvec4(window[i].yzw, window[i + 1].x) << up & mask)
#endif
}

#define WORD(byte) window[(byte) / 16][(byte) / 4 % 4]
#define BITS(byte) (WORD(byte) >> uint((byte) % 4 * 8))
#if SOURCE == U8
#define SAMPLE(n) float(int(BITS(n) & 0xffu))
#elif SOURCE == U16
#define SAMPLE(n) float(int(BITS(2 * (n)) & 0xffffu))
#elif SOURCE == F16
#define SAMPLE(n) fg_half_to_float(BITS(2 * (n)))
#else
#define SAMPLE(n) uintBitsToFloat(WORD(4 * (n)))
#endif

// Only the channels that there are: the driver takes long to find that others are unused.
#if CHANNELS == 1
#define VECTOR float
#define STORED(p) SAMPLE(p)
#define FOUR(pixel) vec4(pixel)
#elif CHANNELS == 2
#define VECTOR vec2
#define STORED(p) vec2(SAMPLE(2 * p), SAMPLE(2 * p + 1))
#define FOUR(pixel) (pixel).xyxy
#elif CHANNELS == 3
#define VECTOR vec3
#define STORED(p) vec3(SAMPLE(3 * p), SAMPLE(3 * p + 1), SAMPLE(3 * p + 2))
#define FOUR(pixel) (pixel).xyzz
#else
#define VECTOR vec4
#define FOUR(pixel) (pixel)
#if SOURCE == U8
#define STORED(p) vec4(ivec4(uvec3(WORD(4 * p)) & uvec3(0xffu, 0xff00u, 0xff0000u), WORD(4 * p) >> 24))
#else
#define STORED(p) vec4(SAMPLE(4 * p), SAMPLE(4 * p + 1), SAMPLE(4 * p + 2), SAMPLE(4 * p + 3))
#endif
#endif

#if !ENTERS
#define PIXEL(p) STORED((p))
#elif LINEAR
#define PIXEL(p) VECTOR(enter_light(FOUR(STORED((p))) * (1.0 / stored_units)))
#else
#define PIXEL(p) VECTOR(premultiply(FOUR(STORED((p)))))
#endif

// A weight of zero hides even NaN and infinity.
#if HOLDS_NAN
#define WEIGHED(weight, samples) (weight) * uintBitsToFloat(floatBitsToUint(samples) & uint(-int((weight) != 0.0)))
#else
#define WEIGHED(weight, samples) (weight) * (samples)
#endif

VECTOR pixels[2 * PAIRS];
VECTOR filtered[GROUPS * LANES];

#define WEIGHT(n) tap_weights[(n) / 4][(n) % 4]
#define FILTER(output, lane) { \
    VECTOR sum = VECTOR(0.0); \
    FG_UNROLL(tap, TAPS, sum += WEIGHED(WEIGHT((output) * TAP_CELLS * 4 + tap), pixels[lane * HALF_STEP / 2 + tap])) \
    filtered[output] = sum; }

#define FILTER_GROUP(group, y) { \
    read_window(group, y); \
    FG_UNROLL(i, PAIRS, pixels[2 * i] = PIXEL(2 * i); pixels[2 * i + 1] = PIXEL(2 * i + 1)) \
    FG_UNROLL(lane, LANES, FILTER(group * LANES + lane, lane)) }

#if CHANNELS == 1
#define FILTERED(n) filtered[n]
#else
#define FILTERED(n) filtered[(n) / CHANNELS][(n) % CHANNELS]
#endif
#define QUAD(n) vec4(FILTERED(n), FILTERED(n + 1), FILTERED(n + 2), FILTERED(n + 3))

mat4 filter_across(int y)
{
    FILTER_GROUP(0, y)
#if GROUPS == 2
    FILTER_GROUP(1, y)
#endif
    mat4 samples;
#if CHANNELS == 3
    FG_UNROLL(i, 4, samples[i] = skipped_samples == 0 ? QUAD(4 * i) : skipped_samples == 1 ? QUAD(4 * i + 1) : QUAD(4 * i + 2))
#else
    FG_UNROLL(i, 4, samples[i] = QUAD(4 * i))
#endif
    return samples;
}
