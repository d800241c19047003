// Changes an element's type, channels, alpha and curve.
#include <fragma/convert_pixel.glsl>

out TARGET_VECTOR result;

void main()
{
#if EXACT
    bool clipped;
    result = read_exactly(fg_pos(), clipped);
#else
    result = to_target(convert_element(read_element(fg_pos())));
#endif
}
