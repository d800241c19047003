// The matrix times a vector: the five-point Laplacian, with the plate's rim held at zero.
uniform sampler2D direction;
#pragma fragma border(direction, zero)
#pragma fragma reach(direction, 1)

out float product;

float at(int x, int y)
{
    return fg_at(direction, fg_pos() + ivec2(x, y)).x;
}

void main()
{
    product = 4.0 * at(0, 0) - at(-1, 0) - at(1, 0) - at(0, -1) - at(0, 1);
}
