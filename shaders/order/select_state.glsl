// The search for one rank in a long line has three cells: the range of keys; the rank within that,
// and the least key seen above it; and these flags.
const uint FORGETS = 1u; // The masks of the cells that matter do not hold for its range.
const uint FINISHED = 2u, REPEATS = 4u; // The range is one key, which the next rank has too.
