// What is sorted: a cell with a key and a tag, both i64. No two of a line are equal.
#include <fragma/unroll.glsl>

const uvec4 AFTER_ALL = uvec4(0xffffffffu, 0x7fffffffu, 0xffffffffu, 0x7fffffffu);

bool item_less(uvec4 a, uvec4 b)
{
    bool less = a.z < b.z;
    less = a.w == b.w ? less : a.w < b.w;
    less = a.x == b.x ? less : a.x < b.x;
    return a.y == b.y ? less : int(a.y) < int(b.y);
}
