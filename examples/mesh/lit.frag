#version 330 core
in vec3 world_normal;
in vec2 surface_uv;

uniform sampler2D albedo;
uniform vec3 light = vec3(0.3, 0.8, 0.5);

out vec4 color;

void main()
{
    float lit = 0.3 + 0.7 * max(dot(normalize(world_normal), normalize(light)), 0.0);
    color = vec4(texture(albedo, surface_uv).rgb * lit, 1.0);
}
