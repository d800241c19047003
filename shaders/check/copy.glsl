/* Copies its input. With DISCARDS, only what is positive. */
uniform sampler2D source;
#pragma fragma reach(source, 0)
out vec4 copied;

void main()
{
    copied = fg_at(source, fg_pos());
#ifdef DISCARDS
    if (copied.x < 0.0)
        discard;
#endif
}
