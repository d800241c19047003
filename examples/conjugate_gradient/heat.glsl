// The right-hand side: two heaters and a cooler on a square plate.
out float heat;

float disc(vec2 centre, float radius)
{
    return float(distance(vec2(fg_pos()), centre * vec2(fg_size())) < radius * float(fg_size().x));
}

void main()
{
    heat = disc(vec2(0.3, 0.3), 0.11) + 2.0 * disc(vec2(0.77, 0.42), 0.06) -
           1.5 * disc(vec2(0.45, 0.72), 0.09);
}
