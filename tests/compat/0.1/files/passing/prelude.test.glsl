#include <fragma/color.glsl>
#include <fragma/compensated.glsl>
#include <fragma/words.glsl>
uniform sampler2D a;
#pragma fragma test_input(a, "../a.npy")
#pragma fragma test_size(6, 4)
#pragma fragma border(a, zero)
#pragma fragma filter(a, linear)

void test_inputs()
{
    ivec2 p = fg_pos();
    fg_expect(fg_extent(a), fg_size());
    fg_expect(fg_at(a, p).x, float((p.x * 7 + p.y * 5) % 11) / 4.0);
    fg_expect(fg_at(a, ivec2(-1, 0)).x, 0.0);
    fg_expect_near(fg_sample(a, vec2(1.0 / 6.0, 0.125)).x, 0.875, 0.01);
    fg_expect(fg_gather(a, vec2(1.0 / 6.0, 0.25), 0), vec4(1.25, 0.25, 1.75, 0.0));
}

void test_helpers()
{
    fg_expect(FG_ES + FG_HAS_PRECISE + FG_HAS_GATHER + FG_HAS_PACKING >= 0);
    fg_expect(!fg_isnan(fg_opaque(1.0)) && !fg_isinf(1.0));
    fg_expect_near(fg_srgb_to_linear(fg_linear_to_srgb(vec3(0.25))), vec3(0.25), 1e-5);
    fg_expect(fg_unpack_u8(0x04030201u), uvec4(1, 2, 3, 4));
    fg_expect(fg_half_to_float(fg_float_to_half(1.5)), 1.5);
    float error, sum = fg_two_sum(fg_opaque(16777216.0), 1.0, error);
    fg_expect(vec2(sum, error), vec2(16777216.0, 1.0));
}

void clip(float x) { if (x < 0.0) discard; }

void test_discard()
{
    clip(-1.0);
    fg_expect_discard();
}
