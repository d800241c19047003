// Rasterises ISF's quad, a strip of two triangles, inside the fragment shader. It follows both of
// the user's shaders. FG_ISF_VARYINGS lists the varyings, each in one of these macros.
#define FG_ISF_SMOOTH(to, from) to = fg_first ? fg_weight * from : to + fg_weight * from;
#define FG_ISF_ARRAY(to, from) for (int fg_i = 0; fg_i < to.length(); fg_i++) FG_ISF_SMOOTH(to[fg_i], from[fg_i])
#define FG_ISF_FLAT(to, from) to = from;

vec2 fg_isf_coordinate = vec2(0.0);

vec3 fg_isf_run_vertex(vec2 fg_corner)
{
    fg_isf_corner = fg_corner;
    isf_vertShaderInit();
    fg_vertex_main();
    return fg_vertex_gl_Position.xyw;
}

void fg_isf_add_vertex(vec2 fg_corner, float fg_weight, bool fg_first)
{
    fg_isf_run_vertex(fg_corner);
    FG_ISF_SMOOTH(fg_isf_coordinate, isf_FragNormCoord)
    FG_ISF_VARYINGS
}

// The weights of a triangle's vertices at a point of the screen, in perspective. One is negative
// where the point is outside or the triangle is behind the eye.
vec3 fg_isf_weigh(vec3 fg_a, vec3 fg_b, vec3 fg_c, vec2 fg_point)
{
    mat3 fg_sides = mat3(cross(fg_b, fg_c), cross(fg_c, fg_a), cross(fg_a, fg_b));
    vec3 fg_weights = vec3(fg_point, 1.0) * fg_sides * sign(dot(fg_a, fg_sides[0]));
    float fg_sum = fg_weights.x + fg_weights.y + fg_weights.z;
    return fg_sum > 0.0 ? fg_weights / fg_sum : vec3(-1.0);
}

// The margin closes the seam between the triangles.
bool fg_isf_covers(vec3 fg_weights)
{
    return all(greaterThan(fg_weights, vec3(-1e-6)));
}

void main()
{
    vec2 fg_at_screen = isf_FragNormCoord;
#if FG_ISF_MOVES
    vec2 fg_point = fg_at_screen * 2.0 - 1.0;
    vec3 fg_right = fg_isf_run_vertex(vec2(1.0, 0.0)), fg_top = fg_isf_run_vertex(vec2(0.0, 1.0));
    vec3 fg_lower = fg_isf_weigh(fg_isf_run_vertex(vec2(0.0)), fg_right, fg_top, fg_point);
    vec3 fg_upper = fg_isf_weigh(fg_isf_run_vertex(vec2(1.0)), fg_right, fg_top, fg_point);
    bool fg_is_upper = fg_isf_covers(fg_upper);
    if (!fg_is_upper && !fg_isf_covers(fg_lower))
        return;
#else
    float fg_rest = 1.0 - fg_at_screen.x - fg_at_screen.y;
    vec3 fg_lower = vec3(fg_rest, fg_at_screen), fg_upper = vec3(-fg_rest, 1.0 - fg_at_screen.yx);
    bool fg_is_upper = fg_rest < 0.0;
#endif
    // A flat varying takes the value of the triangle's last vertex, so that comes last.
    vec3 fg_weights = fg_is_upper ? fg_upper.yzx : fg_lower;
    fg_isf_add_vertex(vec2(fg_is_upper, false), fg_weights.x, true);
    fg_isf_add_vertex(vec2(!fg_is_upper, fg_is_upper), fg_weights.y, false);
    fg_isf_add_vertex(vec2(fg_is_upper, true), fg_weights.z, false);
    isf_FragNormCoord = fg_isf_coordinate;
    fg_isf_main();
}
