// What goes before the code that src/fuse/program.c writes.
#if PARTIALS
#include <fragma/graph/runs.glsl>
#else
#include <fragma/graph/arithmetic.glsl>
#endif

uniform ivec4 parameters[PARAMETER_VECTORS];

// The sum keeps the copy in a variable: see fg_held_zero.
#define PARAMETER(i) (parameters[(i) / 4][(i) % 4] + fg_held_zero)

int present_step;
