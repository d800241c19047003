// Each input is the grid  1 2 3
//                         4 5 6
uniform sampler2D clamped, wrapped, mirrored, zeroed;
#pragma fragma test_input(clamped, "grid.csv")
#pragma fragma test_input(wrapped, "grid.csv")
#pragma fragma test_input(mirrored, "grid.csv")
#pragma fragma test_input(zeroed, "grid.csv")
#pragma fragma border(wrapped, wrap)
#pragma fragma border(mirrored, mirror)
#pragma fragma border(zeroed, zero)

#define AT(name, X, Y) fg_at(name, ivec2(X, Y)).r
#define ROW(name, X, Y) \
    vec4(AT(name, X, Y), AT(name, X + 1, Y), AT(name, X + 2, Y), AT(name, X + 3, Y))

void test_clamp_is_the_default()
{
    fg_expect(fg_extent(clamped), ivec2(3, 2));
    fg_expect(ROW(clamped, -2, -1), vec4(1, 1, 1, 2));
    fg_expect(ROW(clamped, 1, 5), vec4(5, 6, 6, 6));
}

void test_wrap()
{
    fg_expect(ROW(wrapped, -2, -1), vec4(5, 6, 4, 5));
    fg_expect(AT(wrapped, 2147483647, -2147483647), 5.0);
}

void test_mirror_repeats_the_edge()
{
    fg_expect(ROW(mirrored, -3, -1), vec4(3, 2, 1, 1));
    fg_expect(ROW(mirrored, 3, 2), vec4(6, 5, 4, 4));
}

void test_zero()
{
    fg_expect(ROW(zeroed, -1, 1), vec4(0, 4, 5, 6));
    fg_expect(fg_at(zeroed, ivec2(0, 2)), 0.0);
}

void test_texel_fetch_gives_zero_outside()
{
    fg_expect(texelFetch(wrapped, ivec2(2, 1), 0).r, 6.0);
    fg_expect(texelFetch(wrapped, ivec2(3, 1), 0), vec4(0.0, 0.0, 0.0, 1.0));
}

void test_mirror_serves_the_longest_rows()
{
    ivec2 extent = fg_opaque(ivec2(1500000000, 2100000000));
    fg_expect(fg_mirror(ivec2(-3, 7), extent), ivec2(2, 7));
    fg_expect(fg_mirror(extent + ivec2(1, -2), extent), extent - 2);
}
