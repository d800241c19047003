// Goes before a vertex shader, which runs once for each slot of each vertex. src/glsl/vertex.c
// writes the main() that calls these.
#define FG_VERTEX_STAGE
#define FG_Y_UP

uniform sampler2D fg_mesh;

vec4 fg_mesh_position() { return fg_at(fg_mesh, ivec2(0, fg_pos().y)); }
vec4 fg_mesh_normal() { return fg_at(fg_mesh, ivec2(1, fg_pos().y)); }
vec4 fg_mesh_uv() { return fg_at(fg_mesh, ivec2(2, fg_pos().y)); }
vec4 fg_mesh_color() { return fg_at(fg_mesh, ivec2(3, fg_pos().y)); }
vec4 fg_mesh_tangent() { return fg_at(fg_mesh, ivec2(4, fg_pos().y)); }

vec4 fg_mesh_bitangent()
{
    vec4 fg_tangent = fg_mesh_tangent();
    return vec4(cross(fg_mesh_normal().xyz, fg_tangent.xyz) * fg_tangent.w, 1.0);
}

void fg_mesh_put(int fg_slot, uvec4 fg_bits)
{
    if (fg_slot == fg_pos().x)
        fg_vertex = fg_bits;
}
