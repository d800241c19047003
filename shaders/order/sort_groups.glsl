// Sorts each GROUP neighbouring items, which is 4 or 8, by Batcher's network.
#include <fragma/order/items.glsl>

uniform usampler2D items;
uniform int width;

out uvec4 sorted[GROUP];

uvec4 held[GROUP];

#define ORDER(i, j)                                                                                \
    {                                                                                              \
        uvec4 a = held[i], b = held[j];                                                            \
        bool swaps = item_less(b, a);                                                              \
        held[i] = swaps ? b : a;                                                                   \
        held[j] = swaps ? a : b;                                                                   \
    }
#define ORDER_FOUR(i)                                                                              \
    ORDER(i, i + 1) ORDER(i + 2, i + 3) ORDER(i, i + 2) ORDER(i + 1, i + 3) ORDER(i + 1, i + 2)

void main()
{
    ivec2 first = fg_pos() * ivec2(GROUP, 1);
    FG_UNROLL(i, GROUP, uvec4 item = fg_at(items, first + ivec2(i, 0));
              held[i] = first.x + i < width ? item : AFTER_ALL)
    ORDER_FOUR(0)
#if GROUP == 8
    ORDER_FOUR(4)
    ORDER(0, 4) ORDER(1, 5) ORDER(2, 6) ORDER(3, 7) ORDER(2, 4) ORDER(3, 5)
    ORDER(1, 2) ORDER(3, 4) ORDER(5, 6)
#endif
    FG_UNROLL(i, GROUP, sorted[i] = held[i])
}
