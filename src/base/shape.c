#include "base/shape.h"

#include "base/numbers.h"
#include "base/status.h"

#include <math.h>
#include <stdio.h>

static const struct {
    const char *name;
    size_t size;
    fragma_type in_shader;
} types[] = {
    [FRAGMA_TYPE_DEFAULT] = {"no type", 0, FRAGMA_F32},
    [FRAGMA_U8] = {"u8", 1, FRAGMA_F32},
    [FRAGMA_U16] = {"u16", 2, FRAGMA_F32},
    [FRAGMA_F16] = {"f16", 2, FRAGMA_F32},
    [FRAGMA_F32] = {"f32", 4, FRAGMA_F32},
    [FRAGMA_I32] = {"i32", 4, FRAGMA_I32},
    [FRAGMA_U32] = {"u32", 4, FRAGMA_U32},
    [FRAGMA_I8] = {"i8", 1, FRAGMA_I32},
    [FRAGMA_I16] = {"i16", 2, FRAGMA_I32},
    [FRAGMA_F64] = {"f64", 8, FRAGMA_F32},
    [FRAGMA_I64] = {"i64", 8, FRAGMA_F32},
    [FRAGMA_U64] = {"u64", 8, FRAGMA_F32},
    [FRAGMA_BOOL] = {"bool", 1, FRAGMA_F32},
};

static size_t row_of(fragma_type type)
{
    return (size_t)type < COUNT_OF(types) ? (size_t)type : 0;
}

size_t fragma_type_size(fragma_type type)
{
    return types[row_of(type)].size;
}

const char *fragma_type_name(fragma_type type)
{
    return types[row_of(type)].name;
}

fragma_type type_in_shader(fragma_type type)
{
    return types[row_of(type)].in_shader;
}

const char *sampler_name(fragma_type type)
{
    static const char *const names[] = {"sampler2D", "isampler2D", "usampler2D"};
    return names[type_in_shader(type) - FRAGMA_F32];
}

const char *vector_name(fragma_type type, int channels)
{
    static const char *const names[][4] = {{"float", "vec2", "vec3", "vec4"},
                                           {"int", "ivec2", "ivec3", "ivec4"},
                                           {"uint", "uvec2", "uvec3", "uvec4"}};
    return names[type_in_shader(type) - FRAGMA_F32][channels - 1];
}

bool type_is_float(fragma_type type)
{
    return type == FRAGMA_F16 || type == FRAGMA_F32 || type == FRAGMA_F64;
}

bool type_is_signed_integer(fragma_type type)
{
    return type_in_shader(type) == FRAGMA_I32 || type == FRAGMA_I64;
}

bool type_is_wide(fragma_type type)
{
    return fragma_type_size(type) == 8;
}

int type_magnitude_bits(fragma_type type)
{
    return 8 * (int)fragma_type_size(type) - type_is_signed_integer(type);
}

bool type_holds_sums(fragma_type target, double terms, fragma_type source)
{
    return (type_is_signed_integer(target) || !type_is_signed_integer(source)) &&
           ldexp(terms, type_magnitude_bits(source)) <= ldexp(1, type_magnitude_bits(target));
}

int type_unit(fragma_type type)
{
    return type == FRAGMA_U8 ? UINT8_MAX : type == FRAGMA_U16 ? UINT16_MAX : 1;
}

struct shape_name shape_name(struct shape shape)
{
    struct shape_name name;
    (void)snprintf(name.text, sizeof name.text, "%dx%dx%d %s", shape.width, shape.height,
                   shape.channels, fragma_type_name(shape.type));
    return name;
}

fragma_status shape_check(struct shape shape)
{
    if (shape.width < 1 || shape.height < 1)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the size %dx%d is empty", shape.width, shape.height);
    if (shape.channels < 1 || shape.channels > 4)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "an array has 1 to 4 channels, not %d", shape.channels);
    if (!fragma_type_size(shape.type))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_type", (int)shape.type);
    if (shape.type == FRAGMA_BOOL)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "operations on pictures do not write bool");
    /* Shaders count a row's 16-byte words in an int, and no machine holds 256 TiB. */
    const uint64_t row = shape_row_bytes(shape);
    if (row / 16 >= INT32_MAX || row > (UINT64_C(1) << 48) / (uint64_t)shape.height)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s is too large to address", shape_name(shape).text);
    return FRAGMA_OK;
}
