// base + side * (above / below) * along, where above and below are dot products of 1 x 1.
uniform sampler2D base;
uniform sampler2D along;
uniform sampler2D above;
uniform sampler2D below;
#pragma fragma reach(base, 0)
#pragma fragma reach(along, 0)
uniform float side;

out float moved;

void main()
{
    float divisor = fg_at(below, 0).x;
    float ratio = divisor > 0.0 ? fg_at(above, 0).x / divisor : 0.0; // Zero once converged.
    moved = fg_at(base, fg_pos()).x + side * ratio * fg_at(along, fg_pos()).x;
}
