void mainImage(out vec4 color, in vec2 place)
{
    color = vec4(place / iResolution.xy, 12.0 * iTime, 0.0);
}
