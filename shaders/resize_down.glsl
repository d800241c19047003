// The first pass of src/ops/resize_words.c. A fragment filters 8 or 16 neighbouring samples into
// four rows, and writes them as eight columns.
#include <fragma/resize_light.glsl>

uniform usampler2D source;
uniform usampler2D weights;
#pragma fragma border(weights, none)
uniform int steps;
uniform int skipped; // Fragments at the left of a row that no output needs.
out uvec4 columns[8];

#define QUADS (2 * WORD_SAMPLES)

// Bytes as they lie in a word, unshifted but for the last: the sums are scaled once, at the end.
vec4 spread_bytes(uint word)
{
    return vec4(ivec4(uvec4(uvec3(word) & uvec3(0xffu, 0xff00u, 0xff0000u), word >> 24)));
}

const vec4 byte_scales = vec4(1.0, 1.0 / 256.0, 1.0 / 65536.0, 1.0);

// This fragment's samples of one row, four in each quad.
void read_row(int x, int y, out vec4 quads[QUADS])
{
#if WORD_SAMPLES == 2
    uvec4 cell = fg_at(source, ivec2(x, y));
    for (int i = 0; i < 4; i++)
        quads[i] = spread_bytes(cell[i]);
#elif SOURCE == U8
    uvec4 cell = fg_at(source, ivec2(x >> 1, y));
    uvec2 words = (x & 1) == 0 ? cell.xy : cell.zw;
    quads[0] = spread_bytes(words.x) * (byte_scales / 255.0);
    quads[1] = spread_bytes(words.y) * (byte_scales / 255.0);
#elif SOURCE == U16
    uvec4 cell = fg_at(source, ivec2(x, y));
    quads[0] = vec4(fg_unpack_unorm16(cell.x), fg_unpack_unorm16(cell.y));
    quads[1] = vec4(fg_unpack_unorm16(cell.z), fg_unpack_unorm16(cell.w));
#elif SOURCE == F16
    uvec4 cell = fg_at(source, ivec2(x, y));
    quads[0] = vec4(fg_unpack_f16(cell.x), fg_unpack_f16(cell.y));
    quads[1] = vec4(fg_unpack_f16(cell.z), fg_unpack_f16(cell.w));
#else
    quads[0] = uintBitsToFloat(fg_at(source, ivec2(2 * x, y)));
    quads[1] = uintBitsToFloat(fg_at(source, ivec2(2 * x + 1, y)));
#endif
}

// A quad's contribution: column i is its sample i in the four rows.
mat4 contribution(vec4 row_weights, vec4 quad)
{
#if SOURCE == F16 || SOURCE == F32
    return mat4(weigh(row_weights, quad.xxxx), weigh(row_weights, quad.yyyy),
                weigh(row_weights, quad.zzzz), weigh(row_weights, quad.wwww));
#else
    return outerProduct(row_weights, quad);
#endif
}

// Two samples in 64ths of a level. The offset of 256 levels leaves room for ringing below zero.
uvec4 pack_pair(vec4 first, vec4 second, vec2 scales)
{
    scales *= 64.0;
    return uvec4(ivec4(first * scales.x + 16384.5)) | uvec4(ivec4(second * scales.y + 16384.5)) << 16;
}

mat4 sums[QUADS];

void add_step(int first, int i, ivec2 position)
{
    vec4 quads[QUADS];
    read_row(position.x, first + i, quads);
    vec4 row_weights = uintBitsToFloat(fg_at(weights, ivec2(i + 1, position.y)));
    sums[0] += contribution(row_weights, enter_light(quads[0]));
    sums[1] += contribution(row_weights, enter_light(quads[1]));
#if WORD_SAMPLES == 2
    sums[2] += contribution(row_weights, quads[2]);
    sums[3] += contribution(row_weights, quads[3]);
#endif
}

void main()
{
    ivec2 position = fg_pos() + ivec2(skipped, 0);
    int first = int(fg_at(weights, ivec2(0, position.y)).x);
    for (int quad = 0; quad < QUADS; quad++)
        sums[quad] = mat4(0.0);

    // llvmpipe runs the body once more after a test at the top has failed. It also loads, masks and
    // stores every sum in each round, which costs more than a step's arithmetic: so a round is two.
    int i = 0, end = steps + fg_zero;
    do {
        add_step(first, i, position);
        add_step(first, i + 1, position);
        i += 2;
    } while (i < end);

#if WORD_SAMPLES == 2
#define COLUMN(n) pack_pair(sums[n / 2][n % 2 * 2], sums[n / 2][n % 2 * 2 + 1], n % 2 == 0 ? byte_scales.xy : byte_scales.zw)
#else
#define COLUMN(n) floatBitsToUint(sums[n / 4][n % 4])
#endif
    columns[0] = COLUMN(0);
    columns[1] = COLUMN(1);
    columns[2] = COLUMN(2);
    columns[3] = COLUMN(3);
    columns[4] = COLUMN(4);
    columns[5] = COLUMN(5);
    columns[6] = COLUMN(6);
    columns[7] = COLUMN(7);
}
