#pragma fragma test_size(4, 2)
#pragma fragma test_input(a, "a.png")
uniform sampler2D a; uniform samplerCube sky; uniform struct S { float x; } s[2];
uniform Block { vec2 k; } block; uniform float gain = 2.0; in vec3 normal; out vec4 o[2];
void main() { if (gain < 0.0) discard; o[0] = fg_at(a, fg_pos()); }
void test_one(void) { fg_expect(gain <= 2.0); fg_expect(o[0], vec4(1)); main(); }
void test_two() { fg_expect_near(block.k, vec2(0, 1), 1e-3); fg_expect_discard(); }
