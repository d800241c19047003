// The least and the greatest column and row in a block of places.
uniform usampler2D rows;
uniform usampler2D columns;
uniform ivec2 block; // In cells.
uniform ivec2 size;  // In places.

out uvec4 extent;

void main()
{
    ivec2 corner = fg_pos() * block, at = ivec2(0);
    ivec2 cells = clamp(ivec2((size.x + 3) >> 2, size.y) - corner, ivec2(0), block);
    ivec2 low = ivec2(0x7fffffff), high = ivec2(0);
    for (int left = cells.x * cells.y; left > 0; left--) {
        ivec4 x = ivec4(fg_at(columns, corner + at)), y = ivec4(fg_at(rows, corner + at));
        for (int i = 0; i < 4; i++) {
            ivec2 place = 4 * (corner.x + at.x) + i < size.x ? ivec2(x[i], y[i]) : ivec2(x[0], y[0]);
            low = min(low, place);
            high = max(high, place);
        }
        at = at.x + 1 < cells.x ? at + ivec2(1, 0) : ivec2(0, at.y + 1);
    }
    extent = uvec4(max(low, 0), high);
}
