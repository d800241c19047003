// The sum of 1 - SSIM over the channels of ROWS windows of WIDE x TALL, one below the other.
//
// It works on s = a + b and d = a - b, so equal arrays lose exactly nothing, and on deviations from
// each row's mean, so that no variance is a difference of large numbers.
#include <fragma/compare/values.glsl>

uniform float per_peak;
uniform int windows_down;

out uvec4 loss; // The first word is the float.

struct Moments {
    vec4 s_mean, d_mean;
    vec4 s_squares, d_squares; // Of deviations from the means, summed.
};

vec4 s[WIDE], d[WIDE];
Moments rows[TALL];

void read(int index, ivec2 position)
{
    Value x = a_at(position), y = b_at(position);
    s[index] = (x.high + y.high + (x.low + y.low)) * per_peak;
    d[index] = subtract(x, y) * per_peak;
}

void add_means(inout Moments sum, vec4 s_value, vec4 d_value, float weight)
{
    sum.s_mean += s_value * weight;
    sum.d_mean += d_value * weight;
}

void add_squares(inout Moments sum, vec4 s_value, vec4 d_value, float weight)
{
    vec4 s_off = s_value - sum.s_mean, d_off = d_value - sum.d_mean;
    sum.s_squares += s_off * s_off * weight;
    sum.d_squares += d_off * d_off * weight;
}

Moments row_at(ivec2 position)
{
    Moments row = Moments(vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    FG_UNROLL(i, WIDE, read(i, position + ivec2(i, 0)))
    FG_UNROLL(i, WIDE, add_means(row, s[i], d[i], 1.0 / float(WIDE)))
    FG_UNROLL(i, WIDE, add_squares(row, s[i], d[i], 1.0))
    return row;
}

vec4 window_loss()
{
    Moments whole = Moments(vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    FG_UNROLL(i, TALL, add_means(whole, rows[i].s_mean, rows[i].d_mean, 1.0 / float(TALL)))
    FG_UNROLL(i, TALL, add_squares(whole, rows[i].s_mean, rows[i].d_mean, float(WIDE)))
    FG_UNROLL(i, TALL, whole.s_squares += rows[i].s_squares; whole.d_squares += rows[i].d_squares)

    // The constants are scikit-image's, and so is the sample covariance.
    const float C1 = 0.01 * 0.01, C2 = 0.03 * 0.03 * float(max(WIDE * TALL - 1, 1));
    vec4 s_level = whole.s_mean * whole.s_mean, d_level = whole.d_mean * whole.d_mean;
    vec4 luminance = 2.0 * d_level / (s_level + d_level + 2.0 * C1);
    vec4 structure = 2.0 * whole.d_squares / (whole.s_squares + whole.d_squares + 2.0 * C2);
    return luminance + structure - luminance * structure;
}

void main()
{
    int top = fg_pos().y * ROWS, count = clamp(windows_down - top, 0, ROWS) + TALL - 1, row = 0;
    FG_UNROLL(i, TALL, rows[i] = Moments(vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0)))
    float sum = 0.0;
    do {
        FG_UNROLL(i, TALL, rows[i] = rows[min(i + 1, TALL - 1)])
        rows[TALL - 1] = row_at(ivec2(fg_pos().x, top + row));
        vec4 lost = window_loss();
        FG_UNROLL(c, CHANNELS, sum += row >= TALL - 1 ? lost[c] : 0.0)
    } while (++row < count);
    loss = uvec4(floatBitsToUint(sum), 0u, 0u, 0u);
}
