#include "gl/format.h"

#include "base/numbers.h"
#include "base/shape.h"

#include <math.h>
#include <string.h>

static const struct {
    GLenum internal[4], gl_type;
    fragma_type es_download; /* GLES promises only one way to read each kind of target. */
} formats[] = {
    [FRAGMA_U8] = {{GL_R8, GL_RG8, GL_RGB8, GL_RGBA8}, GL_UNSIGNED_BYTE, FRAGMA_U8},
    [FRAGMA_U16] = {{GL_R16, GL_RG16, GL_RGB16, GL_RGBA16}, GL_UNSIGNED_SHORT, FRAGMA_U16},
    [FRAGMA_F16] = {{GL_R16F, GL_RG16F, GL_RGB16F, GL_RGBA16F}, GL_HALF_FLOAT, FRAGMA_F32},
    [FRAGMA_F32] = {{GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F}, GL_FLOAT, FRAGMA_F32},
    [FRAGMA_I32] = {{GL_R32I, GL_RG32I, GL_RGB32I, GL_RGBA32I}, GL_INT, FRAGMA_I32},
    [FRAGMA_U32] = {{GL_R32UI, GL_RG32UI, GL_RGB32UI, GL_RGBA32UI}, GL_UNSIGNED_INT, FRAGMA_U32},
    [FRAGMA_I8] = {{GL_R8I, GL_RG8I, GL_RGB8I, GL_RGBA8I}, GL_BYTE, FRAGMA_I32},
    [FRAGMA_I16] = {{GL_R16I, GL_RG16I, GL_RGB16I, GL_RGBA16I}, GL_SHORT, FRAGMA_I32},
};

static struct packing packing_of(fragma_type type, int channels)
{
    static const GLenum floats[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};
    static const GLenum integers[] = {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER,
                                      GL_RGBA_INTEGER};
    const GLenum *names = type_in_shader(type) == FRAGMA_F32 ? floats : integers;
    return (struct packing){names[channels - 1], formats[type].gl_type, type, channels};
}

struct format format_choose(const struct abilities *can, fragma_type type, int channels)
{
    if (type == FRAGMA_U16 && !can->stores_u16)
        type = FRAGMA_F32;
    if (channels == 3)
        channels = 4;
    const struct packing own = packing_of(type, channels);
    return (struct format){formats[type].internal[channels - 1], own,
                           can->es ? packing_of(formats[type].es_download, 4) : own};
}

size_t packing_bytes(struct packing packing)
{
    return fragma_type_size(packing.type) * (size_t)packing.channels;
}

bool packing_matches(struct packing packing, fragma_type type, int channels)
{
    return packing.type == type && packing.channels == channels;
}

/* Copies the start of each item. Constant sizes let the compiler drop the calls to memcpy. */
static void copy_starts(size_t count, size_t size, const uint8_t *from, size_t from_step,
                        uint8_t *to, size_t to_step)
{
#define COPY_EACH(bytes)                                                                           \
    for (size_t i = 0; i < count; i++)                                                             \
    memcpy(to + i * to_step, from + i * from_step, bytes)
    if (size == 1)
        COPY_EACH(1);
    else if (size == 3)
        COPY_EACH(3);
    else if (size == 4)
        COPY_EACH(4);
    else if (size == 12)
        COPY_EACH(12);
    else
        COPY_EACH(size);
#undef COPY_EACH
}

void packing_widen(struct packing packing, fragma_type type, int channels, size_t count,
                   const void *elements, void *texels)
{
    const size_t element_bytes = fragma_type_size(type) * (size_t)channels;
    memset(texels, 0, count * packing_bytes(packing));
    if (packing.type == type) {
        copy_starts(count, element_bytes, elements, element_bytes, texels, packing_bytes(packing));
        return;
    }
    /* u16 on a device that stores it as f32. */
    const uint8_t *from = elements;
    float *to = texels;
    for (size_t i = 0; i < count; i++, to += packing.channels)
        for (int channel = 0; channel < channels; channel++, from += sizeof(uint16_t)) {
            uint16_t value;
            memcpy(&value, from, sizeof value);
            to[channel] = (float)value / 65535.0F;
        }
}

/* For a float that was read from a half. */
static uint32_t half_bits(uint32_t bits, float value)
{
    const uint32_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7FFFFFFF;
    if (magnitude >= 0x7F800000)
        return sign | (magnitude > 0x7F800000 ? 0x7E00 : 0x7C00);
    if (magnitude < 0x38800000)
        return sign | (uint32_t)(fabsf(value) * 0x1p24F);
    return sign | (magnitude - 0x38000000) >> 13;
}

/* The low bytes of the result are the value in `type`. */
static uint32_t narrow_value(fragma_type type, const uint8_t *from)
{
    uint32_t bits;
    float value;
    memcpy(&bits, from, sizeof bits);
    memcpy(&value, from, sizeof value);
    if (type == FRAGMA_U16)
        return (uint32_t)lrintf(fminf(fmaxf(value, 0), 1) * 65535.0F);
    return type == FRAGMA_F16 ? half_bits(bits, value) : bits;
}

void packing_narrow(struct packing packing, fragma_type type, int channels, size_t count,
                    const void *texels, void *elements)
{
    const size_t size = fragma_type_size(type), element_bytes = size * (size_t)channels;
    if (packing.type == type) {
        copy_starts(count, element_bytes, texels, packing_bytes(packing), elements, element_bytes);
        return;
    }
    const uint8_t *from = texels;
    uint8_t *to = elements;
    for (size_t i = 0; i < count; i++, from += packing_bytes(packing))
        for (size_t channel = 0; channel < (size_t)channels; channel++, to += size) {
            const uint32_t bits = narrow_value(type, from + channel * sizeof bits);
            memcpy(to, &bits, size);
        }
}
