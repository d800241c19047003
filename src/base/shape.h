/* The extent and element type of an array. */
#ifndef BASE_SHAPE_H
#define BASE_SHAPE_H

#include <fragma/array.h>

#include <stdbool.h>

struct shape {
    int width, height, channels;
    fragma_type type;
};

/* Half-open, in whichever grid its user names. */
struct rect {
    int x, y, width, height;
};

static inline size_t shape_pixel_bytes(struct shape shape)
{
    return (size_t)shape.channels * fragma_type_size(shape.type);
}

/* The fewest pixels that fill whole cells of 16 bytes: a power of two. */
static inline int shape_packing_unit(struct shape shape)
{
    int unit = 1;
    while ((size_t)unit * shape_pixel_bytes(shape) % 16)
        unit *= 2;
    return unit;
}

static inline uint64_t shape_row_bytes(struct shape shape)
{
    return (uint64_t)shape.width * shape_pixel_bytes(shape);
}

static inline uint64_t shape_bytes(struct shape shape)
{
    return shape_row_bytes(shape) * (uint64_t)shape.height;
}

static inline bool shape_equal(struct shape a, struct shape b)
{
    return a.width == b.width && a.height == b.height && a.channels == b.channels &&
           a.type == b.type;
}

static inline uint64_t rect_area(struct rect rect)
{
    return (uint64_t)rect.width * (uint64_t)rect.height;
}

/* Refuses empty, negative and unaddressable shapes, naming the values. */
fragma_status shape_check(struct shape shape);

/* Such as "640x480x3 u8", for messages. */
struct shape_name {
    char text[48];
};
struct shape_name shape_name(struct shape shape);

/* FRAGMA_F32, FRAGMA_I32 or FRAGMA_U32: what a kernel sees when it reads this type. */
fragma_type type_in_shader(fragma_type type);

/* The GLSL types through which a kernel reads this type, such as "isampler2D" and "ivec3". */
const char *sampler_name(fragma_type type);
const char *vector_name(fragma_type type, int channels);

bool type_is_float(fragma_type type);
bool type_is_signed_integer(fragma_type type);

/* Of 64 bits, which no shader or texture holds as it is. */
bool type_is_wide(fragma_type type);

/* The bits of an integer type, less its sign. */
int type_magnitude_bits(fragma_type type);

/* Whether an integer type holds any sum of so many values of another. */
bool type_holds_sums(fragma_type target, double terms, fragma_type source);

/* The number that stands for 1 in a shader: 255 for U8, 65535 for U16, and otherwise 1. */
int type_unit(fragma_type type);

#endif
