// A Shadertoy channel's picture as its sampler gives it: upside down, or with sRGB decoded.
#include <fragma/color.glsl>

uniform sampler2D source;
out vec4 color;

void main()
{
    ivec2 position = fg_pos();
#if FG_UPSIDE_DOWN
    position.y = fg_size().y - 1 - position.y;
#endif
    color = fg_at(source, position);
#if FG_SRGB
    color = fg_srgb_to_linear(color);
#endif
}
