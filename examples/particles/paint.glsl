// Draws every disc, coloured by its direction, with a tail.
uniform sampler2D position, direction, radius;

out vec3 color;

void main()
{
    vec2 here = gl_FragCoord.xy / vec2(fg_size());
    float pixel = 1.0 / float(fg_size().y);
    color = vec3(0.04, 0.09, 0.2);
    for (int i = 0; i < fg_extent(position).x; i++) {
        vec2 offset = here - fg_at(position, i).xy;
        vec2 heading = fg_at(direction, i).xy;
        float size = fg_at(radius, i).x;
        vec3 tint = vec3(0.7) + 0.3 * vec3(heading.x, heading.y, -heading.x);

        float behind = clamp(-dot(offset, heading) / (4.0 * size), 0.0, 1.0);
        float from_tail = length(offset + heading * behind * 4.0 * size) - size * (1.0 - behind);
        color = mix(color, tint, 0.35 * (1.0 - behind) * clamp(0.5 - from_tail / pixel, 0.0, 1.0));
        color = mix(color, tint, clamp(0.5 - (length(offset) - size) / pixel, 0.0, 1.0));
    }
}
