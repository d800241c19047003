/* How long the device took over a submission. Timer queries cannot be trusted alone, and with
 * several submissions in flight the wall clock only gives bounds. */
#ifndef ENGINE_TIMING_H
#define ENGINE_TIMING_H

#include <stdbool.h>

struct moment {
    double wall_ms;
    double away_ms; /* How much of that lay between calls, when the host had the device. */
};

struct timing {
    double earliest_ms;   /* The device did not start on it before this. */
    struct moment latest; /* Nor after this. */
    struct moment busy;   /* When it was last known to be unfinished. */
    double predicted_ms, target_ms;
};

struct timing timing_start(struct moment now, double target_ms);

/* The submission before this one has just been seen to end. */
void timing_follow(struct timing *timing, const struct timing *before, struct moment now);

/* The time that it has certainly taken. */
double timing_least_ms(const struct timing *timing);

/* The best guess, for one that has just been seen to end. `clock_ms` is the device's own account,
 * or negative. A caller that only polls can learn no more than the upper bound. */
double timing_elapsed_ms(const struct timing *timing, double now_ms, double clock_ms, bool polls);

#endif
