// The numbers of numbers.glsl that have one word: keys, and 32-bit sums.
#define Quad uvec4
#define NOTHING uvec4(0u)
#define FIRST_WORDS(quad) quad
#define only_if(wanted, quad) ((quad) & (0u - uint(wanted)))

#if COMBINER == INTS

#define NUMBERS_OF(type, bits) EXTEND(type, bits)
#define add(sum, other) sum += other

uvec4 encode(uvec4 sums)
{
    return sums & 0xffffffffu >> SPARE_BITS(TARGET_TYPE);
}

#else

// A key orders, unsigned, as its value does, and in reverse for a minimum. Subtracting LEAST_KEY
// makes the lower infinity 0, and wraps the NaNs below it to the very top.
const uint REVERSE = COMBINER == LEAST ? 0xffffffffu : 0u;
#define LEAST_KEY(type) (type == F32 ? 0x007fffffu : type == F16 ? 0x03ff0000u : 0u)

#define NUMBERS_OF(type, bits) ((bits ^ ORDERING_BITS(type, bits) ^ REVERSE) - LEAST_KEY(type))
#define add(sum, other) sum = max(sum, other)

uvec4 encode(uvec4 keys)
{
    uvec4 ordered = (keys + LEAST_KEY(TARGET_TYPE)) ^ REVERSE;
    return (ordered ^ ORDERING_BITS(TARGET_TYPE, ~ordered)) >> SPARE_BITS(TARGET_TYPE);
}

#endif

uvec4 from_source(uvec4 bits)
{
    return NUMBERS_OF(SOURCE_TYPE, bits);
}

#ifdef COARSE_TYPE
const int COARSE_SIZE = SIZE_OF(COARSE_TYPE);
#define COARSE_AT(q) from_coarse(QUAD_AT(COARSE_SIZE, 4 * q * COARSE_SIZE, COARSE_SIZE))

uvec4 from_coarse(uvec4 bits)
{
    return NUMBERS_OF(COARSE_TYPE, bits);
}
#endif
