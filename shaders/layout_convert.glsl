// Brings a result into an array of another type. Wants SOURCE, TARGET and CURVE as convert.glsl
// does, and the CHANNELS and ALPHA that both sides have.
#define SOURCE_CHANNELS CHANNELS
#define TARGET_CHANNELS CHANNELS
#define SOURCE_ALPHA ALPHA
#define TARGET_ALPHA ALPHA
#define FLATTEN 0
#define WHOLE 0
#include <fragma/convert.glsl>
