// One triangle over the whole target, which the scissor cuts down to a tile. Or, to learn what a
// tile would cost, points spread evenly over it.

uniform int fg_probe_count;  // 0 for the triangle.
uniform vec4 fg_probe_tile;  // x, y, width and height, in texels.
uniform vec2 fg_probe_scale; // 2 over the target's size.

void main()
{
    vec2 place = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    if (fg_probe_count > 0) {
        // A Fibonacci lattice.
        float index = float(gl_VertexID) + 0.5;
        vec2 unit = vec2(fract(index * 0.618034), index / float(fg_probe_count));
        if (fg_probe_tile.z > fg_probe_tile.w)
            unit = unit.yx;
        place = (floor(fg_probe_tile.xy + unit * fg_probe_tile.zw) + 0.5) * fg_probe_scale - 1.0;
    }
    gl_Position = vec4(place, 0.0, 1.0);
    gl_PointSize = 1.0;
}
