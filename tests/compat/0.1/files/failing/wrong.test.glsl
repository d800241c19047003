#include "gain.glsl"
void test_gain() { fg_expect(gain(1.0), 3.0); }
