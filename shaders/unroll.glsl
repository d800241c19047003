// FG_UNROLL(i, N, statement) repeats a statement with the constant i from 0 to N - 1, for a literal
// N of 1 to 16. Drivers give up on unrolling large loops, and then keep local arrays in memory.
// The statement may have commas only inside parentheses.
#ifndef FG_UNROLL_GLSL
#define FG_UNROLL_GLSL

#define FG_UNROLL(i, count, body) FG_UNROLL_TO(i, count, body)
#define FG_UNROLL_TO(i, count, body) { FG_UNROLL_##count(i, body) }
#define FG_WITH(i, value, body) { const int i = value; body; }
#define FG_UNROLL_1(i, body) FG_WITH(i, 0, body)
#define FG_UNROLL_2(i, body) FG_UNROLL_1(i, body) FG_WITH(i, 1, body)
#define FG_UNROLL_3(i, body) FG_UNROLL_2(i, body) FG_WITH(i, 2, body)
#define FG_UNROLL_4(i, body) FG_UNROLL_3(i, body) FG_WITH(i, 3, body)
#define FG_UNROLL_5(i, body) FG_UNROLL_4(i, body) FG_WITH(i, 4, body)
#define FG_UNROLL_6(i, body) FG_UNROLL_5(i, body) FG_WITH(i, 5, body)
#define FG_UNROLL_7(i, body) FG_UNROLL_6(i, body) FG_WITH(i, 6, body)
#define FG_UNROLL_8(i, body) FG_UNROLL_7(i, body) FG_WITH(i, 7, body)
#define FG_UNROLL_9(i, body) FG_UNROLL_8(i, body) FG_WITH(i, 8, body)
#define FG_UNROLL_10(i, body) FG_UNROLL_9(i, body) FG_WITH(i, 9, body)
#define FG_UNROLL_11(i, body) FG_UNROLL_10(i, body) FG_WITH(i, 10, body)
#define FG_UNROLL_12(i, body) FG_UNROLL_11(i, body) FG_WITH(i, 11, body)
#define FG_UNROLL_13(i, body) FG_UNROLL_12(i, body) FG_WITH(i, 12, body)
#define FG_UNROLL_14(i, body) FG_UNROLL_13(i, body) FG_WITH(i, 13, body)
#define FG_UNROLL_15(i, body) FG_UNROLL_14(i, body) FG_WITH(i, 14, body)
#define FG_UNROLL_16(i, body) FG_UNROLL_15(i, body) FG_WITH(i, 15, body)

#endif
