// The wanted values are those of the formulas of IEC 61966-2-1, worked out in doubles.
#include <fragma/color.glsl>
#pragma fragma test_size(256, 1)

// GLSL allows pow() an error of a few parts in a million.
const float ERROR = 5e-6;

void test_decoding_gives_known_values()
{
    fg_expect(fg_srgb_to_linear(fg_opaque(0.0)), 0.0);
    fg_expect_near(fg_srgb_to_linear(fg_opaque(0.02)), 0.0015479876, 1e-9);
    fg_expect_near(fg_srgb_to_linear(fg_opaque(vec3(0.25, 0.5, 0.75))),
                   vec3(0.050876088, 0.21404114, 0.52252155), ERROR);
    fg_expect_near(fg_srgb_to_linear(fg_opaque(1.0)), 1.0, ERROR);
}

void test_encoding_gives_known_values()
{
    fg_expect(fg_linear_to_srgb(fg_opaque(0.0)), 0.0);
    fg_expect_near(fg_linear_to_srgb(fg_opaque(0.002)), 0.02584, 1e-8);
    fg_expect_near(fg_linear_to_srgb(fg_opaque(vec2(0.18, 0.5))), vec2(0.46135613, 0.73535698),
                   ERROR);
    fg_expect_near(fg_linear_to_srgb(fg_opaque(1.0)), 1.0, ERROR);
}

void test_every_code_survives_and_keeps_its_order()
{
    float code = float(fg_pos().x), light = fg_srgb_to_linear(code / 255.0);
    fg_expect_near(fg_linear_to_srgb(light) * 255.0, code, 255.0 * ERROR);
    fg_expect(fg_srgb_to_linear((code + 1.0) / 255.0) > light);
}

void test_values_outside_the_range_come_back()
{
    vec2 outside = fg_opaque(vec2(-0.5, 2.0));
    fg_expect_near(fg_srgb_to_linear(outside), vec2(-0.03869969, 4.9538458), 5.0 * ERROR);
    fg_expect_near(fg_linear_to_srgb(fg_srgb_to_linear(outside)), outside, 2.0 * ERROR);
}

void test_alpha_is_kept()
{
    vec4 grey = fg_opaque(vec4(0.5));
    fg_expect_near(fg_srgb_to_linear(grey), vec4(vec3(0.21404114), 0.5), vec4(vec3(ERROR), 0.0));
    fg_expect_near(fg_linear_to_srgb(grey), vec4(vec3(0.73535698), 0.5), vec4(vec3(ERROR), 0.0));
}
