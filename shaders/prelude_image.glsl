// Takes the place of an input's files in the pass that copies one image of a host's texture, and
// has only fg_at. It samples, since texelFetch reads no cube map and always decodes sRGB. FG_IMAGE
// is an image_kind of src/glsl/assemble.h.
#define FG_IMAGE_LAYER 2
#define FG_IMAGE_SLICE 3
#define FG_IMAGE_FACE 4

uniform highp FG_SAMPLER FG_INPUT;
uniform int fg_level;
uniform int fg_layer;

void FG_HOLD()
{
}

FG_VALUE FG_AT(ivec2 fg_p)
{
    vec2 centre = (vec2(fg_p) + 0.5) / vec2(fg_target_size);
#if FG_IMAGE == FG_IMAGE_LAYER
    vec3 place = vec3(centre, fg_layer);
#elif FG_IMAGE == FG_IMAGE_SLICE
    vec3 place = vec3(centre, (float(fg_layer) + 0.5) / float(textureSize(FG_INPUT, fg_level).z));
#elif FG_IMAGE == FG_IMAGE_FACE
    vec2 on = 2.0 * centre - 1.0;
    float side = (fg_layer & 1) == 0 ? 1.0 : -1.0;
    vec3 place = fg_layer < 2   ? vec3(side, -on.y, -side * on.x)
                 : fg_layer < 4 ? vec3(on.x, side, side * on.y)
                                : vec3(side * on.x, -on.y, side);
#else
    vec2 place = centre;
#endif
    return textureLod(FG_INPUT, place, float(fg_level));
}
