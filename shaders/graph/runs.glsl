// What one fragment accumulates of a reduction, in the device's own arithmetic. A run is named after
// its reducer and its values, takes 1024 of them at most, and has these:
//
//   run_begin(out run)
//   run_add(inout run, value, second operand, bool valid)
//   bool run_end(run, out partial)     false where the values must be reduced again, by reducers.glsl
//
// SOFTWARE   1 on a CPU, where doubles cost no more than floats
#ifndef FG_GRAPH_RUNS_GLSL
#define FG_GRAPH_RUNS_GLSL

#include <fragma/graph/reducers.glsl>

// Whether floats are summed in doubles, which have bits to spare, rather than in pairs of floats.
#define ROOMY (DOUBLES == 1 && SOFTWARE == 1)

#if DOUBLES
FG_DEFINE_SUMS(double)
#endif

// Where no value reaches this magnitude, the denormals that drivers flush could matter.
bool is_tiny(int largest, int limit)
{
    return uint(largest - 1) < uint(limit - 1);
}

#if ROOMY
struct sum_float {
    double high;
    int largest;
};

void run_begin(out sum_float run) { run = sum_float(0.0, 0); }

void run_add(inout sum_float run, float x, bool unused, bool valid)
{
    x = valid ? x : 0.0;
    run.high += double(x);
    run.largest |= floatBitsToInt(x);
}

bool run_end(sum_float run, out partial result)
{
    result = partial_of(to_real(run.high));
    return !is_tiny(run.largest & 0x7fffffff, 64 << 23);
}
#endif

int magnitude_of(float x) { return floatBitsToInt(x) & 0x7fffffff; }
int magnitude_of(Double x) { return magnitude_of(bits_of_double(x)); }

#define DEFINE_PAIR_SUM(RUN, T, TINY)                                                              \
    struct RUN {                                                                                   \
        T high, low;                                                                               \
        int largest;                                                                               \
    };                                                                                             \
    void run_begin(out RUN run) { run = RUN(T(0), T(0), 0); }                                      \
    void run_add(inout RUN run, T x, bool unused, bool valid)                                      \
    {                                                                                              \
        x = valid ? x : T(0);                                                                      \
        fg_accumulate(run.high, run.low, x);                                                       \
        run.largest = max(run.largest, magnitude_of(x));                                           \
    }                                                                                              \
    bool run_end(RUN run, out partial result)                                                      \
    {                                                                                              \
        result = partial_of(real_add(to_real(run.high), to_real(run.low)));                        \
        return all(bvec3(real_is_finite(result.first), !is_tiny(run.largest, TINY),                \
                         fg_compensation_works()));                                                \
    }

#if !ROOMY
DEFINE_PAIR_SUM(sum_float, float, 64 << 23)
#endif
#if DOUBLES
DEFINE_PAIR_SUM(sum_Double, double, 128 << 20)
#endif

// Distances are taken from the first value that counts. That is within the spread of the mean, so
// subtracting the square of their sum cancels 10 bits at most.
#define DEFINE_MOMENTS(RUN, T, WIDE)                                                               \
    struct RUN {                                                                                   \
        T origin;                                                                                  \
        WIDE sum, sum_low, squares, squares_low;                                                   \
        int count, largest;                                                                        \
    };                                                                                             \
    void run_begin(out RUN run) { run = RUN(T(0), WIDE(0), WIDE(0), WIDE(0), WIDE(0), 0, 0); }     \
    WIDE distance_of(inout RUN run, T x, bool counts)                                              \
    {                                                                                              \
        run.origin = all(bvec2(counts, run.count == 0)) ? x : run.origin;                          \
        x = counts ? x : run.origin;                                                               \
        run.count += int(counts);                                                                  \
        run.largest = max(run.largest, magnitude_of(x));                                           \
        FG_PRECISE WIDE gap = FG_KEEP(WIDE(x) - WIDE(run.origin));                                 \
        return gap;                                                                                \
    }

#if DOUBLES
bool moments_in_doubles(double origin, double sum, double squares, int count, out partial result)
{
    Real spread = to_real(max(squares - sum * sum / double(max(count, 1)), 0.0));
    Real whole = real_add(real_multiply(to_real(origin), to_real(count)), to_real(sum));
    result = moments_of(whole, spread, uvec2(uint(count), 0u));
    return any(bvec2(map_isfinite(squares + sum * sum), map_isnan(origin)));
}

DEFINE_MOMENTS(moments_Double, double, double)

void run_add(inout moments_Double run, double x, bool counts, bool valid)
{
    double gap = distance_of(run, x, counts && valid);
    fg_accumulate(run.sum, run.sum_low, gap);
    fg_accumulate(run.squares, run.squares_low, gap * gap);
}

bool run_end(moments_Double run, out partial result)
{
    bool finite = moments_in_doubles(run.origin, run.sum + run.sum_low,
                                     run.squares + run.squares_low, run.count, result);
    return all(bvec2(finite, !is_tiny(run.largest, 640 << 20)));
}
#endif

#if ROOMY
DEFINE_MOMENTS(moments_float, float, double)

void run_add(inout moments_float run, float x, bool counts, bool valid)
{
    double gap = distance_of(run, x, counts && valid);
    run.sum += gap;
    run.squares += gap * gap;
}

// Doubles cannot overflow here, so a sum that is not finite is the true one.
bool run_end(moments_float run, out partial result)
{
    moments_in_doubles(double(run.origin), run.sum, run.squares, run.count, result);
    return !is_tiny(run.largest, 64 << 23);
}
#else
DEFINE_MOMENTS(moments_float, float, float)

void run_add(inout moments_float run, float x, bool counts, bool valid)
{
    float error, gap = distance_of(run, x, counts && valid);
    fg_accumulate(run.sum, run.sum_low, gap);
    fg_accumulate(run.squares, run.squares_low, fg_two_product(gap, gap, error));
    run.squares_low += error;
}

bool run_end(moments_float run, out partial result)
{
    Real count = to_real(run.count), sum = real_add(to_real(run.sum), to_real(run.sum_low));
    Real squares = real_add(to_real(run.squares), to_real(run.squares_low));
    Real spread = real_subtract(real_multiply(squares, count), real_multiply(sum, sum));
    spread = real_multiply(spread, to_real(1.0 / float(max(run.count, 1))));
    result = moments_of(real_add(real_multiply(to_real(run.origin), count), sum), spread,
                        uvec2(uint(run.count), 0u));
    return all(bvec3(real_is_finite(squares | sum), !is_tiny(run.largest, 96 << 23),
                     fg_compensation_works()));
}
#endif

// The halves of the values are summed apart, so that nothing carries.
struct total_int {
    int low, high;
};

void run_begin(out total_int run) { run = total_int(0, 0); }

void run_add(inout total_int run, int x, bool unused, bool valid)
{
    x = valid ? x : 0;
    run.low += x & 0xffff;
    run.high += x >> 16;
}

bool run_end(total_int run, out partial result)
{
    result = total_one(map_add(map_left_shift(to_long(run.high), Long(16, 0)), to_long(run.low)), true);
    return true;
}

#define DEFINE_WIDE_TOTAL(RUN, T)                                                                  \
    struct RUN {                                                                                   \
        uvec4 sum;                                                                                 \
    };                                                                                             \
    void run_begin(out RUN run) { run.sum = uvec4(0u); }                                           \
    void run_add(inout RUN run, T x, bool unused, bool valid)                                      \
    {                                                                                              \
        run.sum = integer_add(run.sum, total_one(valid ? x : T(0), true).first);                   \
    }                                                                                              \
    bool run_end(RUN run, out partial result)                                                      \
    {                                                                                              \
        result = partial_of(run.sum);                                                              \
        return true;                                                                               \
    }

DEFINE_WIDE_TOTAL(total_Long, Long)
DEFINE_WIDE_TOTAL(total_Ulong, Ulong)

// Values come in the order of their positions.
#define DEFINE_LOWEST(RUN, T)                                                                      \
    struct RUN {                                                                                   \
        T key;                                                                                     \
        Long place;                                                                                \
        bool empty;                                                                                \
    };                                                                                             \
    void run_begin(out RUN run) { run = RUN(T(0), Long(0), true); }                                \
    void run_add(inout RUN run, T key, Long place, bool valid)                                     \
    {                                                                                              \
        bool takes = all(bvec2(valid, any(bvec2(run.empty, map_less(key, run.key)))));             \
        run = RUN(takes ? key : run.key, takes ? place : run.place, run.empty && !valid);          \
    }                                                                                              \
    bool run_end(RUN run, out partial result)                                                      \
    {                                                                                              \
        uvec4 found = lowest_one(run.key, run.place).first, none = lowest_none().first;            \
        result = partial_of(run.empty ? none : found);                                             \
        return true;                                                                               \
    }

DEFINE_LOWEST(lowest_int, int)
DEFINE_LOWEST(lowest_Long, Long)

#endif
