// Moves every disc, and bounces it off the walls of the unit box. A bounce wears it down.
uniform sampler2D position, direction, radius;
#pragma fragma reach(position, 0)
#pragma fragma reach(direction, 0)
#pragma fragma reach(radius, 0)

uniform float speed = 0.004;
uniform float wear = 0.9;

out vec2 next_position;
out vec2 next_direction;
out float next_radius;

void main()
{
    vec2 heading = fg_at(direction, fg_pos()).xy;
    float size = fg_at(radius, fg_pos()).x;
    vec2 moved = fg_at(position, fg_pos()).xy + speed * heading;
    vec2 inside = clamp(moved, size, 1.0 - size);
    bvec2 hit = notEqual(moved, inside);

    next_position = 2.0 * inside - moved;
    next_direction = mix(heading, -heading, hit);
    next_radius = any(hit) ? size * wear : size;
}
