// What goes before every shader. src/glsl/assemble.h describes the uniforms.
#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp isampler2D;
precision highp usampler2D;
precision highp sampler3D;
precision highp sampler2DArray;
#endif

uniform ivec4 fg_target;
uniform ivec2 fg_target_size;
uniform int fg_target_depth;
uniform int fg_step_number;
uniform int fg_fold_shift;
uniform int fg_zero;
uniform bool fg_keeps_faults;

// Inside a loop or a branch llvmpipe reads a uniform anew for each lane, which takes half as long
// as a fetch. So those that loops need are held in variables, through sums: a copy would be undone.
struct fg_placement {
    ivec4 fg_window;
    ivec2 fg_extent, fg_grid;
    int fg_pitch, fg_shift, fg_alpha;
    vec2 fg_texel; // The size of one, in texture coordinates.
    // Of a volume: its slices, the first row of the one that is read, and whether there is one.
    int fg_depth, fg_top;
    bool fg_present;
};

// Every variable has an initializer, or drivers warn of functions that come before fg_start().
int fg_held_zero = 0;
int fg_held_step = 0;
ivec2 fg_held_size = ivec2(0);
int fg_held_depth = 0;
ivec2 fg_position = ivec2(0);
int fg_slice = 0;
vec4 fg_own_gl_FragCoord = vec4(0.0);
bool fg_faulty = false;
bool fg_discarded = false;

bool fg_start();
bool fg_goes_on();

// The condition of a flattened loop, which no optimiser can foresee.
bool fg_repeats(bool on)
{
    return on == (fg_held_zero == 0);
}

ivec2 fg_pos()
{
    return fg_position;
}

ivec2 fg_size()
{
    return fg_held_size;
}

ivec3 fg_pos3()
{
    return ivec3(fg_position, fg_slice);
}

ivec3 fg_size3()
{
    return ivec3(fg_held_size, fg_held_depth);
}

int fg_step()
{
    return fg_held_step;
}

// What a full-screen quad would hand on as its texture coordinate.
vec4 fg_coordinate()
{
    return vec4(fg_own_gl_FragCoord.xy / vec2(fg_held_size), 0.0, 1.0);
}

// The bits pass through a uniform, so that no optimiser can assume them finite.
#define FG_MAGNITUDE(x) ((floatBitsToInt(x) ^ fg_held_zero) & 0x7fffffff)
bool fg_isnan(float x) { return FG_MAGNITUDE(x) > 0x7f800000; }
bool fg_isinf(float x) { return FG_MAGNITUDE(x) == 0x7f800000; }
bvec2 fg_isnan(vec2 x) { return greaterThan(FG_MAGNITUDE(x), ivec2(0x7f800000)); }
bvec2 fg_isinf(vec2 x) { return equal(FG_MAGNITUDE(x), ivec2(0x7f800000)); }
bvec3 fg_isnan(vec3 x) { return greaterThan(FG_MAGNITUDE(x), ivec3(0x7f800000)); }
bvec3 fg_isinf(vec3 x) { return equal(FG_MAGNITUDE(x), ivec3(0x7f800000)); }
bvec4 fg_isnan(vec4 x) { return greaterThan(FG_MAGNITUDE(x), ivec4(0x7f800000)); }
bvec4 fg_isinf(vec4 x) { return equal(FG_MAGNITUDE(x), ivec4(0x7f800000)); }

// The quotient rounded down and its remainder, for a positive divisor. GLSL leaves % of a negative
// number undefined, and CPUs have no vector instruction for it. Two rounds in floats are exact.
ivec2 fg_divide(int number, int divisor)
{
    float reciprocal = 1.0 / float(divisor);
    int coarse = int(float(number) * reciprocal);
    int rest = number - coarse * divisor;
    int fine = int(roundEven(float(rest) * reciprocal));
    rest -= fine * divisor;
    return rest < 0 ? ivec2(coarse + fine - 1, rest + divisor) : ivec2(coarse + fine, rest);
}

ivec2 fg_clamp(ivec2 position, ivec2 extent)
{
    return clamp(position, ivec2(0), extent - 1);
}

ivec2 fg_wrap(ivec2 position, ivec2 extent)
{
    return ivec2(fg_divide(position.x, extent.x).y, fg_divide(position.y, extent.y).y);
}

ivec2 fg_mirror(ivec2 position, ivec2 extent)
{
    // Twice the extent may not fit an int.
    ivec2 x = fg_divide(position.x, extent.x), y = fg_divide(position.y, extent.y);
    return ivec2((x.x & 1) == 0 ? x.y : extent.x - 1 - x.y,
                 (y.x & 1) == 0 ? y.y : extent.y - 1 - y.y);
}

bool fg_inside(ivec2 position, ivec2 extent)
{
    return all(lessThan(uvec2(position), uvec2(extent)));
}

ivec2 fg_level_size(ivec2 extent, int level)
{
    return max(extent >> clamp(level, 0, 31), 1);
}
