// Scatters discs over a unit box. Each particle is one element of three arrays.
out vec2 position;
out vec2 direction;
out float radius;

// From 0 to 1: an even spread, with another for each odd step.
float spread(uint stride)
{
    return float((uint(fg_pos().x + 1) * stride) >> 8) / 16777216.0;
}

void main()
{
    float angle = 6.2831853 * spread(2654435769u);
    position = 0.1 + 0.8 * vec2(spread(3242174889u), spread(2447445413u));
    direction = vec2(cos(angle), sin(angle));
    radius = 0.01 + 0.03 * spread(1779033703u);
}
