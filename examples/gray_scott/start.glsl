// A sea of u, with drops of v in a few of its 8x8 cells.
out vec2 state;

void main()
{
    ivec2 cell = fg_pos() / 8;
    bool drop = (cell.x * cell.x * 7 + cell.y * cell.y * 13 + cell.x * cell.y * 5) % 53 == 25;
    state = drop ? vec2(0.5, 0.25) : vec2(1.0, 0.0);
}
