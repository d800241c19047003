// From a coordinate along one axis to the elements that are interpolated, and their weights.
//
// ORDER   0, 1 or 3
// MODE    an enum warp_mode
// Real    the type of weights, and Reals that of four
#define CONSTANT 0
#define GRID_CONSTANT 1
#define NEAREST 2
#define WRAP 3
#define REFLECT 4
#define MIRROR 5
#define GRID_WRAP 6

struct Coordinate {
    int whole;
    Real fraction;
};

struct Taps {
    ivec4 indices;
    ivec4 beyond; // 1 where GRID_CONSTANT has its constant.
    Reals weights;
};

bool lies_outside(Coordinate at, int side)
{
    return at.whole < 0 || at.whole + int(at.fraction > 0.0) >= side;
}

Reals weights_at(Real t)
{
#if ORDER == 3
    Real s = 1.0 - t;
    return Reals(s * s * s, t * t * (t - 2.0) * 3.0 + 4.0, s * s * (s - 2.0) * 3.0 + 4.0, t * t * t) / 6.0;
#else
    return Reals(1.0 - t, t, 0.0, 0.0);
#endif
}

Taps taps_at(Coordinate at, int side)
{
    int first = at.whole - ORDER / 2;
    bool falls = false; // The mode runs backwards here, so a tie goes the other way.
#if MODE == WRAP
    // The first and the last element are one place. From below, that is the last.
    int turned = fg_divide(at.whole, max(side - 1, 1)).y;
    turned = at.whole < 0 && turned == 0 && at.fraction == 0.0 ? side - 1 : turned;
    first = lies_outside(at, side) ? turned - ORDER / 2 : first;
#elif MODE >= REFLECT
    int period = MODE == REFLECT ? 2 * side : MODE == MIRROR ? max(2 * side - 2, 1) : side;
    first = fg_divide(first, period).y;
    falls = MODE != GRID_WRAP && first >= side - int(MODE == MIRROR && at.whole < 0);
#endif
#if ORDER == 0
    first += int(falls ? at.fraction > 0.5 : at.fraction >= 0.5);
#endif
    ivec4 indices = first + ivec4(0, 1, 2, 3);
    ivec4 beyond = ivec4(greaterThanEqual(uvec4(indices), uvec4(side)));
#if MODE >= REFLECT
    for (int turn = 0; turn < 2; turn++)
        indices -= period & -ivec4(greaterThanEqual(indices, ivec4(period)));
#endif
#if MODE == REFLECT
    indices = min(indices, 2 * side - 1 - indices);
#elif MODE == CONSTANT || MODE == WRAP || MODE == MIRROR
    indices = min(abs(indices), 2 * side - 2 - abs(indices));
#endif
    return Taps(clamp(indices, 0, side - 1), beyond, weights_at(at.fraction));
}
