// Selection narrows a range of keys to one of its eight bins at a time. Keys are unsigned, in the
// order of their values, and NaN is the greatest. A Key is a uint, or a uvec2 for WIDE types.
#include <fragma/unroll.glsl>
#include <fragma/wide.glsl>

// For the highest word of an element: its sign bit; that again if the type is signed; the bits to
// invert in a negative value; and the magnitude above which it is NaN.
uniform uvec4 coding;

#if WIDE
#define Key uvec2
#define below_key long_less
#define key_plus long_add
#define key_minus long_subtract
#define key_left long_left
#define key_right long_right
#define KEY(word) uvec2(word, 0u)
#define WORDS(key) (key)
#define LOW_WORD(key) (key).x
#define FROM_WORDS(words) (words)
#define TOP_KEY uvec2(0xffffffffu)
#else
#define Key uint
#define below_key(a, b) ((a) < (b))
#define key_plus(a, b) ((a) + (b))
#define key_minus(a, b) ((a) - (b))
#define key_left(a, count) ((a) << (count))
#define key_right(a, count) ((a) >> (count))
#define KEY(word) (word)
#define WORDS(key) uvec2(key, 0u)
#define LOW_WORD(key) (key)
#define FROM_WORDS(words) (words).x
#define TOP_KEY (coding.x * 2u - 1u)
#endif

Key lesser(Key a, Key b) { return below_key(a, b) ? a : b; }
Key greater(Key a, Key b) { return below_key(a, b) ? b : a; }

uvec2 bits_of_key(Key key)
{
    uvec2 words = WORDS(key);
    uint top = words[WIDE] ^ coding.y, inverted = (top & coding.x) != 0u ? coding.z : 0u;
    return WIDE == 1 ? uvec2(words.x ^ 0u - (inverted & 1u), top ^ inverted) : uvec2(top ^ inverted, 0u);
}

struct range {
    Key low, high; // Both are included.
    int shift;     // From a key's distance above `low` to its bin.
};

range range_of(Key low, Key high)
{
    uvec2 span = WORDS(key_minus(high, low));
    int top = span.y != 0u ? 32 + highest_bit(span.y) : highest_bit(span.x | 1u);
    return range(low, high, max(top - 2, 0));
}

range range_of_bin(range whole, uint bin)
{
    Key low = key_plus(whole.low, key_left(KEY(bin), whole.shift));
    Key span = key_minus(key_left(KEY(1u), whole.shift), KEY(1u));
    return range_of(low, key_plus(low, lesser(span, key_minus(whole.high, low))));
}

// Counts of the eight bins are in 16 bits each: bin i has a half of word i % 4.
uint count_of_bin(uvec4 counts, int bin)
{
    return counts[bin & 3] >> (bin >> 2) * 16 & 0xffffu;
}
