// Bounds on the screen, as the least x and y and then the greatest. Column n has those of the 8^n
// triangles from each row that is a multiple of 8^n.
uniform usampler2D fg_vertices;
out vec4 box;

const float FAR = 1e30;

void main()
{
    int span = 1 << 3 * fg_pos().x, first = fg_pos().y;
    int end = (first & span - 1) == 0 ? min(first + span, fg_size().y) : first;
    box = vec4(FAR, FAR, -FAR, -FAR);
    for (int triangle = first; triangle < end; triangle++) {
        vec4 a = uintBitsToFloat(fg_at(fg_vertices, ivec2(0, 3 * triangle)));
        vec4 b = uintBitsToFloat(fg_at(fg_vertices, ivec2(0, 3 * triangle + 1)));
        vec4 c = uintBitsToFloat(fg_at(fg_vertices, ivec2(0, 3 * triangle + 2)));
        vec2 p = a.xy / a.w, q = b.xy / b.w, r = c.xy / c.w;
        vec4 own = vec4(min(p, min(q, r)), max(p, max(q, r)));
        bvec3 is_ahead = greaterThan(vec3(a.w, b.w, c.w), vec3(0.0));
        // One that passes beside the eye may reach anywhere.
        own = all(is_ahead) ? own : vec4(-FAR, -FAR, FAR, FAR);
        if (any(is_ahead) && !any(fg_isnan(own)))
            box = vec4(min(box.xy, own.xy), max(box.zw, own.zw));
    }
}
