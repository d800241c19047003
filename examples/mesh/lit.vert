#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

uniform mat4 model, view, projection;

out vec3 world_normal;
out vec2 surface_uv;

void main()
{
    world_normal = mat3(model) * normal;
    surface_uv = uv;
    gl_Position = projection * view * model * vec4(position, 1.0);
}
