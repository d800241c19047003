// Goes before a file of tests. src/glsl/tests.c turns each expectation into a call of fg_record(),
// and src/glsl/tests.h describes the report.

uniform ivec4 fg_test; // Which test runs, and which failure, column and row are reported.
ivec4 fg_held_test = ivec4(0); // The same, read once: see fg_placement.
uvec4 fg_report[2] = uvec4[2](uvec4(0u), uvec4(0u));

#define FG_FLOAT 0u
#define FG_INT 1u
#define FG_UINT 2u
#define FG_BOOL 3u
#define FG_FORM(kind, rows, columns) (kind | uint(rows - 1) << 2 | uint(columns - 1) << 4)

struct fg_tolerance {
    vec4 most;
};

struct fg_verdict {
    bool holds, has_nan;
    uint form;
    uvec4 got, wanted; // Bits.
    vec4 tolerance;
};

// Only one component is kept: whatever lives through all the tests makes compiling slower.
uint fg_shown_row(uvec4 column)
{
    int row = fg_held_test.w;
    return row < 1 ? column.x : (row < 2 ? column.y : (row < 3 ? column.z : column.w));
}

void fg_record(uint expectation, fg_verdict verdict)
{
    bool failed = !verdict.holds || verdict.has_nan;
    bool shown = failed && fg_report[0].y == uint(fg_held_test.y);
    fg_report[0].xy += uvec2(1u, failed);
    fg_report[1] = shown ? uvec4(expectation << 8 | verdict.form, fg_shown_row(verdict.got),
                                 fg_shown_row(verdict.wanted),
                                 fg_shown_row(floatBitsToUint(verdict.tolerance)))
                         : fg_report[1];
}

// The same value, which the compiler can neither fold nor assume finite.
#define FG_DEFINE_OPAQUE(F, I, U)                                                                  \
    F fg_opaque(F value) { return intBitsToFloat(floatBitsToInt(value) ^ fg_held_zero); }          \
    I fg_opaque(I value) { return value ^ fg_held_zero; }                                          \
    U fg_opaque(U value) { return value ^ uint(fg_held_zero); }
FG_DEFINE_OPAQUE(float, int, uint)
FG_DEFINE_OPAQUE(vec2, ivec2, uvec2)
FG_DEFINE_OPAQUE(vec3, ivec3, uvec3)
FG_DEFINE_OPAQUE(vec4, ivec4, uvec4)

// The comparisons work on four components. Shorter values repeat their last.
#define FG_ALL_OF_1(T, value) T(value)
#define FG_ALL_OF_2(T, value) T(value.xyyy)
#define FG_ALL_OF_3(T, value) T(value.xyzz)

#define FG_DEFINE_WITHIN(F, I, U, ALL)                                                             \
    fg_tolerance fg_within(F most) { return fg_tolerance(ALL(vec4, most)); }                       \
    fg_tolerance fg_within(I most) { return fg_tolerance(ALL(vec4, most)); }                       \
    fg_tolerance fg_within(U most) { return fg_tolerance(ALL(vec4, most)); }
FG_DEFINE_WITHIN(float, int, uint, FG_ALL_OF_1)
FG_DEFINE_WITHIN(vec2, ivec2, uvec2, FG_ALL_OF_2)
FG_DEFINE_WITHIN(vec3, ivec3, uvec3, FG_ALL_OF_3)
FG_DEFINE_WITHIN(vec4, ivec4, uvec4, FG_ALL_OF_1)

// A difference may be flushed to zero, or be NaN between infinities, so equality is asked apart.
fg_verdict fg_floats(int rows, vec4 got, vec4 wanted, fg_tolerance tolerance)
{
    vec4 a = fg_opaque(got), b = fg_opaque(wanted);
    uvec4 near = uvec4(lessThanEqual(abs(a - b), tolerance.most)) &
                 uvec4(greaterThan(tolerance.most, vec4(0.0)));
    return fg_verdict(all(bvec4(near | uvec4(equal(a, b)))),
                      any(fg_isnan(a)) || any(fg_isnan(b)) || any(fg_isnan(tolerance.most)),
                      FG_FORM(FG_FLOAT, rows, 1), floatBitsToUint(a), floatBitsToUint(b),
                      tolerance.most);
}

// Flipping the sign bit puts signed numbers in the order of unsigned ones.
uvec4 fg_ordered(uint kind, uvec4 bits)
{
    return bits ^ (kind == FG_INT ? 0x80000000u : 0u);
}

fg_verdict fg_integers(uint kind, int rows, uvec4 got, uvec4 wanted, fg_tolerance tolerance)
{
    uvec4 a = fg_ordered(kind, got), b = fg_ordered(kind, wanted);
    uvec4 most = uvec4(clamp(tolerance.most, 0.0, 4294967040.0));
    return fg_verdict(all(lessThanEqual(max(a, b) - min(a, b), most)),
                      any(fg_isnan(tolerance.most)), FG_FORM(kind, rows, 1), got, wanted,
                      tolerance.most);
}

fg_verdict fg_matrices(int columns, int rows, mat4 got, mat4 wanted, fg_tolerance tolerance)
{
    fg_verdict a = fg_floats(rows, got[0], wanted[0], tolerance);
    fg_verdict b = fg_floats(rows, got[1], wanted[1], tolerance);
    fg_verdict c = fg_floats(rows, got[2], wanted[2], tolerance);
    fg_verdict d = fg_floats(rows, got[3], wanted[3], tolerance);
    int shown = fg_held_test.z;
    return fg_verdict(a.holds && b.holds && c.holds && d.holds,
                      a.has_nan || b.has_nan || c.has_nan || d.has_nan,
                      FG_FORM(FG_FLOAT, rows, columns),
                      shown < 2 ? (shown < 1 ? a.got : b.got) : (shown < 3 ? c.got : d.got),
                      shown < 2 ? (shown < 1 ? a.wanted : b.wanted)
                                : (shown < 3 ? c.wanted : d.wanted),
                      tolerance.most);
}

// Integers of unlike types have overloads of their own, since GLSL would round them to floats.
#define FG_DEFINE_FLOATS(A, B, ROWS, ALL)                                                          \
    fg_verdict fg_expect(A got, B wanted, fg_tolerance tolerance)                                  \
    {                                                                                              \
        return fg_floats(ROWS, ALL(vec4, got), ALL(vec4, A(wanted)), tolerance);                   \
    }
#define FG_DEFINE_INTEGERS(KIND, A, B, ROWS, ALL)                                                  \
    fg_verdict fg_expect(A got, B wanted, fg_tolerance tolerance)                                  \
    {                                                                                              \
        return fg_integers(KIND, ROWS, ALL(uvec4, got), ALL(uvec4, A(wanted)), tolerance);         \
    }
#define FG_DEFINE_ALIKE(F, I, U, B, ROWS, ALL)                                                     \
    FG_DEFINE_FLOATS(F, F, ROWS, ALL)                                                              \
    FG_DEFINE_INTEGERS(FG_INT, I, I, ROWS, ALL)                                                    \
    FG_DEFINE_INTEGERS(FG_INT, I, U, ROWS, ALL)                                                    \
    FG_DEFINE_INTEGERS(FG_UINT, U, U, ROWS, ALL)                                                   \
    FG_DEFINE_INTEGERS(FG_UINT, U, I, ROWS, ALL)                                                   \
    FG_DEFINE_INTEGERS(FG_BOOL, B, B, ROWS, ALL)                                                   \
    fg_verdict fg_expect(B condition) { return fg_expect(condition, B(true), fg_within(0)); }
#define FG_DEFINE_VECTORS(F, I, U, B, ROWS, ALL)                                                   \
    FG_DEFINE_ALIKE(F, I, U, B, ROWS, ALL)                                                         \
    FG_DEFINE_FLOATS(F, float, ROWS, ALL)                                                          \
    FG_DEFINE_INTEGERS(FG_INT, I, int, ROWS, ALL)                                                  \
    FG_DEFINE_INTEGERS(FG_UINT, U, uint, ROWS, ALL)                                                \
    FG_DEFINE_INTEGERS(FG_UINT, U, int, ROWS, ALL)
FG_DEFINE_ALIKE(float, int, uint, bool, 1, FG_ALL_OF_1)
FG_DEFINE_VECTORS(vec2, ivec2, uvec2, bvec2, 2, FG_ALL_OF_2)
FG_DEFINE_VECTORS(vec3, ivec3, uvec3, bvec3, 3, FG_ALL_OF_3)
FG_DEFINE_VECTORS(vec4, ivec4, uvec4, bvec4, 4, FG_ALL_OF_1)

#define FG_DEFINE_MATRIX(M, COLUMNS, ROWS)                                                         \
    fg_verdict fg_expect(M got, M wanted, fg_tolerance tolerance)                                  \
    {                                                                                              \
        return fg_matrices(COLUMNS, ROWS, mat4(got), mat4(wanted), tolerance);                     \
    }
FG_DEFINE_MATRIX(mat2, 2, 2)
FG_DEFINE_MATRIX(mat2x3, 2, 3)
FG_DEFINE_MATRIX(mat2x4, 2, 4)
FG_DEFINE_MATRIX(mat3x2, 3, 2)
FG_DEFINE_MATRIX(mat3, 3, 3)
FG_DEFINE_MATRIX(mat3x4, 3, 4)
FG_DEFINE_MATRIX(mat4x2, 4, 2)
FG_DEFINE_MATRIX(mat4x3, 4, 3)
FG_DEFINE_MATRIX(mat4, 4, 4)

// The other comparisons start from the verdict on equality.
fg_verdict fg_unequal(fg_verdict same)
{
    same.holds = !same.holds;
    return same;
}

// Whether `got` is below `wanted`; with `above`, the other way round.
#define FG_DEFINE_ORDER(A, B, COMMON)                                                              \
    fg_verdict fg_order(bool above, bool or_equal, A got, B wanted)                                \
    {                                                                                              \
        COMMON a = fg_opaque(COMMON(got)), b = fg_opaque(COMMON(wanted));                          \
        fg_verdict verdict = fg_expect(a, b, fg_within(0));                                        \
        verdict.holds = verdict.holds ? or_equal : (above ? a > b : a < b);                        \
        return verdict;                                                                            \
    }
FG_DEFINE_ORDER(float, float, float)
FG_DEFINE_ORDER(int, int, int)
FG_DEFINE_ORDER(uint, uint, uint)
FG_DEFINE_ORDER(uint, int, uint)
FG_DEFINE_ORDER(int, uint, uint)

// A test goes on after `discard`, so that it can expect one.
fg_verdict fg_expect_discard()
{
    fg_verdict verdict = fg_expect(fg_discarded);
    fg_discarded = false;
    return verdict;
}

void fg_end_test()
{
    if (fg_discarded)
        fg_record(0xffffffu, fg_expect(false));
}
