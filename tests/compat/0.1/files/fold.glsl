#include "gain.glsl"
FG_RESULT map(FG_VALUE value, ivec2 position) { return FG_RESULT(gain(float(value))); }
FG_RESULT combine(FG_RESULT a, FG_RESULT b) { return max(a, b); }
