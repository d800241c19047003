/* Writes an output of each type at once. */
uniform usampler2D words;
uniform isampler2D whole;
#pragma fragma reach(words, 0)
#pragma fragma reach(whole, 0)
uniform vec2 slope;
out vec3 position;
out uint hashed;
out ivec2 halved;

void main()
{
    uint word = fg_at(words, fg_pos()).x;
    position = vec3(gl_FragCoord.xy, dot(slope, vec2(fg_pos())));
    hashed = (word * 2654435761u) ^ (word >> 7);
    halved = fg_at(whole, fg_pos()).xy >> 1;
}
