// Takes every second row or column of an input, or interleaves two inputs into alternate ones. AXIS is x
// or y, and EVEN and ODD are the channels to take from the inputs of those names.
uniform sampler2D even;
uniform sampler2D odd;
uniform int first; // The first and last line to take.
uniform int last;
out VALUE result;

void main()
{
    ivec2 at = fg_pos();
#if INTERLEAVES
    bool is_odd = (at.AXIS & 1) == 1;
    at.AXIS >>= 1;
    result = is_odd ? fg_at(odd, at).ODD : fg_at(even, at).EVEN;
#else
    at.AXIS = min(2 * at.AXIS + first, last);
    result = fg_at(even, at).EVEN;
#endif
}
