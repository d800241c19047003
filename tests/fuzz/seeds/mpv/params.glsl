//!PARAM gain
//!TYPE DYNAMIC float
//!MINIMUM -1e3
//!MAXIMUM 4
0.5
//!PARAM mode
//!TYPE ENUM DEFINE
SOFT
HARD
//!PARAM taps
//!TYPE uint
3
//!HOOK NATIVE
//!WHEN mode SOFT = gain *
vec4 hook() { return vec4(gain); }
