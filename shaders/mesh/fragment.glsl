// Goes before the fragment shader of a mesh, which then runs in a loop over the triangles at its
// pixel. src/glsl/vertex.c writes that loop.
//
// As on a GPU, the four pixels of a 2x2 quad take the same turns, so derivatives hold up to a
// triangle's edge. Each vec4 of one quantity has a component for each of the four. Edges are tested
// in homogeneous coordinates, so no triangle needs clipping.
#define FG_Y_UP

uniform usampler2D fg_vertices;
uniform sampler2D fg_boxes;

const int FG_TOP_LEVEL = 4;
const float FG_DEPTH_STEPS = 16777215.0;

vec4 fg_quad_x = vec4(0.0), fg_quad_y = vec4(0.0), fg_quad_box = vec4(0.0);
int fg_own_pixel = 0;
int fg_next_triangle = 0, fg_box_level = FG_TOP_LEVEL;
vec3 fg_weights = vec3(0.0), fg_screen_weights = vec3(0.0);
bool fg_is_covered = false;
float fg_nearest = 2.0 * FG_DEPTH_STEPS;

void fg_mesh_start()
{
    // The derivatives tell which of its quad a pixel is. That of y counts upwards.
    ivec2 fg_odd = fg_pos() & 1;
    fg_odd ^= ivec2(dFdx(float(fg_odd.x)) < 0.0, dFdy(float(fg_odd.y)) > 0.0);
    fg_own_pixel = fg_odd.x + 2 * fg_odd.y;
    vec2 fg_first = vec2(2 * (fg_pos() - fg_odd) + 1 - fg_size()), fg_sides = vec2(fg_size());
    fg_quad_x = (fg_first.x + vec4(0.0, 2.0, 0.0, 2.0)) / fg_sides.x;
    fg_quad_y = -(fg_first.y + vec4(0.0, 0.0, 2.0, 2.0)) / fg_sides.y;
    fg_quad_box = vec4(fg_quad_x.x, fg_quad_y.w, fg_quad_x.w, fg_quad_y.x) +
                  vec4(-0.25, -0.25, 0.25, 0.25) / fg_sides.xyxy;
}

// Walks the boxes depth first, to the next triangle whose own box meets the quad; or gives -1.
int fg_mesh_find()
{
    int fg_found = -1;
    while (fg_found < 0 && fg_next_triangle < fg_extent(fg_boxes).y) {
        vec4 fg_box = fg_at(fg_boxes, ivec2(fg_box_level, fg_next_triangle));
        bool fg_meets = all(lessThanEqual(vec4(fg_box.xy, fg_quad_box.xy),
                                          vec4(fg_quad_box.zw, fg_box.zw)));
        if (fg_meets && fg_box_level > 0) {
            fg_box_level--;
        } else {
            fg_found = fg_meets ? fg_next_triangle : -1;
            fg_next_triangle += 1 << 3 * fg_box_level;
            fg_box_level = int(dot(vec4(equal(fg_next_triangle & ivec4(7, 63, 511, 4095), ivec4(0))),
                                   vec4(1.0)));
        }
    }
    return fg_found;
}

uvec4 fg_mesh_slot(int fg_slot, int fg_corner)
{
    return fg_at(fg_vertices, ivec2(fg_slot, 3 * gl_PrimitiveID + fg_corner));
}

// Positive to the left of the edge. The ends are put in order first, so that two triangles get
// exactly opposite values for an edge that they share, however the compiler rounds.
vec4 fg_mesh_edge(vec4 fg_a, vec4 fg_b)
{
    bool fg_swaps = fg_a.x != fg_b.x ? fg_a.x > fg_b.x
                                     : (fg_a.y != fg_b.y ? fg_a.y > fg_b.y : fg_a.w > fg_b.w);
    vec4 fg_p = fg_swaps ? fg_b : fg_a, fg_q = fg_swaps ? fg_a : fg_b;
    vec4 fg_side = (fg_p.x - fg_quad_x * fg_p.w) * (fg_q.y - fg_quad_y * fg_q.w) -
                   (fg_p.y - fg_quad_y * fg_p.w) * (fg_q.x - fg_quad_x * fg_q.w);
    return fg_swaps ? -fg_side : fg_side;
}

// 1 inside the edge, and else 0. A centre that lies on it belongs to a left or a top edge.
vec4 fg_mesh_inside(vec4 fg_side, vec4 fg_a, vec4 fg_b, float fg_facing)
{
    vec2 fg_slope = fg_facing * cross(fg_a.xyw, fg_b.xyw).xy;
    bool fg_owns = fg_slope.x != 0.0 ? fg_slope.x > 0.0 : fg_slope.y < 0.0;
    return vec4(fg_owns ? greaterThanEqual(fg_facing * fg_side, vec4(0.0))
                        : greaterThan(fg_facing * fg_side, vec4(0.0)));
}

// Readies the fragment of gl_PrimitiveID, and says whether that covers any of the quad.
bool fg_mesh_rasterize()
{
    vec4 fg_a = uintBitsToFloat(fg_mesh_slot(0, 0)), fg_b = uintBitsToFloat(fg_mesh_slot(0, 1));
    vec4 fg_c = uintBitsToFloat(fg_mesh_slot(0, 2));
    mat3x4 fg_sides =
        mat3x4(fg_mesh_edge(fg_b, fg_c), fg_mesh_edge(fg_c, fg_a), fg_mesh_edge(fg_a, fg_b));
    vec3 fg_w = vec3(fg_a.w, fg_b.w, fg_c.w);
    float fg_facing = sign((fg_sides * fg_w).x);
    vec4 fg_covered = abs(fg_facing) * fg_mesh_inside(fg_sides[0], fg_b, fg_c, fg_facing) *
                      fg_mesh_inside(fg_sides[1], fg_c, fg_a, fg_facing) *
                      fg_mesh_inside(fg_sides[2], fg_a, fg_b, fg_facing);
    vec4 fg_mine = vec4(equal(ivec4(fg_own_pixel), ivec4(0, 1, 2, 3)));
    vec3 fg_own_sides = fg_mine * fg_sides;
    float fg_sum = fg_own_sides.x + fg_own_sides.y + fg_own_sides.z;
    float fg_area = dot(fg_own_sides, fg_w);
    fg_weights = fg_own_sides / fg_sum;
    fg_screen_weights = fg_own_sides * fg_w / fg_area;
    gl_FragDepth = 0.5 + 0.5 * dot(fg_own_sides, vec3(fg_a.z, fg_b.z, fg_c.z)) / fg_area;
    gl_FrontFacing = fg_facing > 0.0;
    gl_FragCoord.zw = vec2(gl_FragDepth, fg_sum / fg_area);
    // The margin keeps what lies in the near or the far plane.
    fg_is_covered = dot(fg_mine, fg_covered) > 0.0 && abs(gl_FragDepth - 0.5) < 0.5 + 1e-6;
    return fg_covered != vec4(0.0);
}

bool fg_mesh_next()
{
    bool fg_is_ready = false;
    while (!fg_is_ready && gl_PrimitiveID >= 0) {
        gl_PrimitiveID = fg_mesh_find();
        fg_is_ready = gl_PrimitiveID >= 0 && fg_mesh_rasterize();
    }
    return fg_is_ready;
}

// A value that all three corners have stays exact.
vec4 fg_mesh_mix(int fg_slot, vec3 fg_by)
{
    vec4 fg_first = uintBitsToFloat(fg_mesh_slot(fg_slot, 0));
    return fg_first + fg_by.y * (uintBitsToFloat(fg_mesh_slot(fg_slot, 1)) - fg_first) +
           fg_by.z * (uintBitsToFloat(fg_mesh_slot(fg_slot, 2)) - fg_first);
}

vec4 fg_mesh_smooth(int fg_slot) { return fg_mesh_mix(fg_slot, fg_weights); }
vec4 fg_mesh_noperspective(int fg_slot) { return fg_mesh_mix(fg_slot, fg_screen_weights); }
uvec4 fg_mesh_bits(int fg_slot) { return fg_mesh_slot(fg_slot, 2); }
vec4 fg_mesh_flat(int fg_slot) { return uintBitsToFloat(fg_mesh_bits(fg_slot)); }

// The depth test, with 24 bits.
bool fg_mesh_passes()
{
    float fg_depth = roundEven(clamp(gl_FragDepth, 0.0, 1.0) * FG_DEPTH_STEPS);
    bool fg_is_seen = fg_is_covered && !fg_discarded && fg_depth < fg_nearest;
    fg_nearest = fg_is_seen ? fg_depth : fg_nearest;
    fg_discarded = false;
    return fg_is_seen;
}
