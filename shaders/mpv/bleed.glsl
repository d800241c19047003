// Gives wholly transparent pixels the colour of the visible ones within RADIUS, so that a scaler
// that knows nothing of alpha draws no hidden colour into their edges. One pass sums across, and
// the next sums DOWN and keeps a VALUE.
uniform sampler2D colour;
uniform sampler2D alpha;
uniform sampler2D across;
out VALUE result;

vec4 weighted(int offset)
{
#if DOWN
    return fg_at(across, fg_pos() + ivec2(0, offset));
#else
    ivec2 pixel = fg_pos() + ivec2(offset, 0);
    return vec4(fg_at(colour, pixel).rgb, 1.0) * max(fg_at(alpha, pixel).r, 0.0);
#endif
}

void main()
{
    // A visible pixel stands for itself. With SKIPS, where no watchdog wants an even cost, it also
    // reads no others.
    bool hidden = fg_at(alpha, fg_pos()).r <= 0.0;
    int radius = hidden || SKIPS == 0 ? RADIUS : 0;
    vec4 sum = vec4(0.0);
    for (int offset = -radius; offset <= radius; offset++) {
        // The weights fall so steeply that the nearest visible pixels decide.
        vec4 term = exp2(-3.0 * float(abs(offset))) * weighted(offset);
        sum += hidden || offset == 0 ? term : vec4(0.0);
    }
#if DOWN
    result = VALUE(hidden && sum.a > 0.0 ? sum / sum.a : fg_at(colour, fg_pos()));
#else
    result = sum;
#endif
}
