// One cell of a coarser level of a scan, along either axis. On the way up it is the total of FAN_IN
// items. On the way down it is the sum of all items before its own.
#include <fragma/lines/numbers.glsl>

uniform usampler2D source, parents;
uniform ivec2 along;     // The cells from one item to the next: (1, 0), (2, 0) or (0, 1).
uniform bool upwards;
uniform bool has_parent; // Whether `parents` holds the sums before each FAN_IN items.

#if COMBINER == INTS
#define NUMBERS cells[0]
#else
#define NUMBERS WHOLE_AT(0)
#endif

void main()
{
    int index = along.y > 0 ? fg_pos().y : fg_pos().x >> along.x - 1;
    ivec2 line = fg_pos() - index * along;
    int item = upwards ? index * FAN_IN : index & -FAN_IN;
    int end = upwards ? item + min(FAN_IN, length_of_source - item) : index;

    cells[0] = fg_at(parents, line + (has_parent ? int(uint(index) / uint(FAN_IN)) : item) * along);
    Quad sum = only_if(has_parent, NUMBERS);
    ivec2 place = line + item * along, next = along + fg_zero;
    do {
        cells[0] = fg_at(source, place);
        add(sum, only_if(item < end, NUMBERS));
        place += next;
    } while (++item < end);
    PUT(0, 0, sum)
}
