// Counting the elements of a cell against a range of keys.
//
// PER_CELL   2, 4, 8 or 16
#include <fragma/order/ranges.glsl>

#define ELEMENT_BITS (128 / PER_CELL)

uvec4 held_coding;
Key keys[PER_CELL];

Key key_at(uvec4 cell, int i, bool valid)
{
    uint sign = held_coding.x;
#if WIDE
    uvec2 words = i == 0 ? cell.xy : cell.zw;
    uint top = words.y, magnitude = top & sign - 1u | uint(words.x != 0u);
#else
    uint top = cell[i * ELEMENT_BITS / 32] >> i * ELEMENT_BITS % 32 & 0xffffffffu >> 32 - ELEMENT_BITS;
    uint magnitude = top & sign - 1u;
#endif
    uint inverted = (top & sign) != 0u ? held_coding.z : 0u;
    top ^= inverted ^ held_coding.y;
    bool counts = all(bvec2(valid, int(magnitude) <= int(held_coding.w)));
#if WIDE
    return counts ? uvec2(words.x ^ 0u - (inverted & 1u), top) : TOP_KEY;
#else
    return counts ? top : 0xffffffffu >> 32 - ELEMENT_BITS;
#endif
}

// Those after the first `count` get the greatest key, where no rank reaches them.
void read_keys(uvec4 cell, int count)
{
    FG_UNROLL(i, PER_CELL, keys[i] = key_at(cell, i, i < count))
}

struct tally {
    uvec4 counts;
    uint below;
    Key next;        // The least key above the range.
    Key least, most; // Within it.
};

tally tally_begin()
{
    held_coding = coding + uint(fg_held_zero);
    return tally(uvec4(0u), 0u, TOP_KEY, TOP_KEY, KEY(0u));
}

// Adds to counts of four bits each.
void tally_key(inout tally sums, inout uint nibbles, range wanted, Key key)
{
    bool below = below_key(key, wanted.low), above = below_key(wanted.high, key);
    bool outside = any(bvec2(below, above));
    uint bin = LOW_WORD(key_right(key_minus(key, wanted.low), wanted.shift));
    uint one = 1u << (bin << 2 & 28u);
    Key next = lesser(sums.next, key), least = lesser(sums.least, key), most = greater(sums.most, key);
    nibbles += outside ? 0u : one;
    sums.below += uint(below);
    sums.next = above ? next : sums.next;
    sums.least = outside ? sums.least : least;
    sums.most = outside ? sums.most : most;
}

// Gives whether any of the keys was in the range.
bool tally_keys(inout tally sums, range wanted)
{
    uint nibbles = 0u, seen = 0u;
    FG_UNROLL(i, PER_CELL, tally_key(sums, nibbles, wanted, keys[i]);
              if (i % 8 == 7 || i == PER_CELL - 1) {
                  sums.counts += uvec4(nibbles) >> uvec4(0u, 4u, 8u, 12u) & 0x000f000fu;
                  seen |= nibbles;
                  nibbles = 0u;
              })
    return seen != 0u;
}
