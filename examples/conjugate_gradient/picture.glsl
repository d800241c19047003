// Warm in red and cool in blue, with lines of equal temperature.
uniform sampler2D field;
uniform sampler2D peak;

out vec3 colour;

void main()
{
    float level = fg_at(field, fg_pos()).x / fg_at(peak, 0).x;
    vec3 full = level > 0.0 ? vec3(0.75, 0.13, 0.08) : vec3(0.08, 0.3, 0.7);
    float bands = level * 10.0 + 0.5;
    float pixels_from_line = abs(fract(bands + 0.5) - 0.5) / max(fwidth(bands), 1e-6);
    colour = mix(vec3(0.98), full, pow(min(abs(level), 1.0), 0.8)) *
             mix(0.7, 1.0, min(pixels_from_line, 1.0));
}
