// One image of a compute shader, with the macros that src/glsl/compute.c sets. It lies in a storage
// buffer, since GLES can both read and write only images of one 32-bit channel. Each channel of a
// texel is a word that holds the format's own bits. The image's name is a constant of a type of its
// own, by which these overloads are told apart.

layout(std430, binding = FG_BINDING) coherent buffer FG_BLOCK_NAME
{
    ivec4 FG_SIDES;
    FG_WORD FG_WORDS[];
};

struct FG_IMAGE_TYPE {
    int fg_nothing;
};
const FG_IMAGE_TYPE FG_HANDLE = FG_IMAGE_TYPE(0);

FG_PLACE fg_imageSize(FG_IMAGE_TYPE image)
{
    return FG_PLACE(FG_SIDES);
}

// The index of a texel's first word, or -1 outside.
int fg_image_index(FG_IMAGE_TYPE image, FG_PLACE place)
{
    ivec3 at = FG_WIDEN(place), size = FG_SIDES.xyz;
    return all(lessThan(uvec3(at), uvec3(size)))
               ? ((at.z * size.y + at.y) * size.x + at.x) * FG_IMAGE_CHANNELS
               : -1;
}

FG_TEXEL fg_imageLoad(FG_IMAGE_TYPE image, FG_PLACE place)
{
    int at = fg_image_index(image, place);
    FG_TEXEL texel = FG_TEXEL(0, 0, 0, FG_IMAGE_CHANNELS < 4);
    if (at >= 0)
        for (int i = 0; i < FG_IMAGE_CHANNELS; i++)
            texel[i] = FG_FROM_WORD(FG_WORDS[at + i]);
    return texel;
}

void fg_imageStore(FG_IMAGE_TYPE image, FG_PLACE place, FG_TEXEL texel)
{
    int at = fg_image_index(image, place);
    if (at >= 0)
        for (int i = 0; i < FG_IMAGE_CHANNELS; i++)
            FG_WORDS[at + i] = FG_TO_WORD(texel[i]);
}

#if FG_ATOMIC
#undef FG_DEFINE_ATOMIC
#define FG_DEFINE_ATOMIC(name, call)                                                               \
    FG_WORD name(FG_IMAGE_TYPE image, FG_PLACE place, FG_WORD value)                               \
    {                                                                                              \
        int at = fg_image_index(image, place);                                                     \
        return at < 0 ? FG_WORD(0) : call(FG_WORDS[at], value);                                    \
    }
FG_DEFINE_ATOMIC(fg_imageAtomicAdd, atomicAdd)
FG_DEFINE_ATOMIC(fg_imageAtomicMin, atomicMin)
FG_DEFINE_ATOMIC(fg_imageAtomicMax, atomicMax)
FG_DEFINE_ATOMIC(fg_imageAtomicAnd, atomicAnd)
FG_DEFINE_ATOMIC(fg_imageAtomicOr, atomicOr)
FG_DEFINE_ATOMIC(fg_imageAtomicXor, atomicXor)
FG_DEFINE_ATOMIC(fg_imageAtomicExchange, atomicExchange)

FG_WORD fg_imageAtomicCompSwap(FG_IMAGE_TYPE image, FG_PLACE place, FG_WORD old, FG_WORD value)
{
    int at = fg_image_index(image, place);
    return at < 0 ? FG_WORD(0) : atomicCompSwap(FG_WORDS[at], old, value);
}
#endif
