/* Tries one of the driver's own operations in each column. */
#include <fragma/compensated.glsl>
uniform sampler2D operands;
out float found;

void main()
{
    int column = fg_pos().x;
    float a = fg_at(operands, fg_pos()).x, b = fg_at(operands, fg_pos()).y;
    if (column == 0)
        found = a * b;
    else if (column == 1)
        found = min(a, b);
    else if (column == 2)
        found = pow(a, b);
    else if (column == 3)
        found = b - ((a + b) - a);
    else if (column == 4)
        fg_two_sum(a, b, found);
    else
        found = column == 5 ? asin(a) : log(a);
}
