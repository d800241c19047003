/* Reads beyond two edges, with each kind of border. */
uniform sampler2D clamped, wrapped, mirrored, zeroed;
#pragma fragma border(wrapped, wrap)
#pragma fragma border(mirrored, mirror)
#pragma fragma border(zeroed, zero)
out vec4 found;

void main()
{
    ivec2 at = fg_pos() + ivec2(-3, 2);
    found = vec4(fg_at(clamped, at).x, fg_at(wrapped, at).x, fg_at(mirrored, at).x,
                 fg_at(zeroed, at).x);
}
