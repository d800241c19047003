/* A loop that no compiler can shorten. */
uniform int rounds;
out uint state;

void main()
{
    state = uint(fg_pos().x);
    for (int i = 0; i < rounds; i++)
        state = (state ^ (state >> 9)) * 1664525u + 1013904223u;
}
