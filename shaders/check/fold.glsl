/* Composes maps of the form v -> x * v + y, in order. */
uvec2 map(uint value, ivec2 position)
{
    return uvec2(31u, value);
}

uvec2 combine(uvec2 a, uvec2 b)
{
    return uvec2(a.x * b.x, a.y * b.x + b.y);
}
