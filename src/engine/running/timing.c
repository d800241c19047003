#include "engine/running/timing.h"

#include <math.h>

/* The host's own frames keep a submission waiting for this long at most. */
static const double longest_backlog_ms = 250;

struct timing timing_start(struct moment now, double target_ms)
{
    return (struct timing){now.wall_ms, now, now, 0, target_ms};
}

void timing_follow(struct timing *timing, const struct timing *before, struct moment now)
{
    timing->earliest_ms =
        fmax(timing->earliest_ms, fmax(before->busy.wall_ms, before->earliest_ms));
    timing->latest = now;
}

static double unfinished_ms(const struct timing *timing)
{
    return fmax(timing->busy.wall_ms - timing->latest.wall_ms, 0);
}

double timing_least_ms(const struct timing *timing)
{
    const double away_ms = fmax(timing->busy.away_ms - timing->latest.away_ms, 0);
    return fmax(unfinished_ms(timing) - fmin(away_ms, longest_backlog_ms), 0);
}

double timing_elapsed_ms(const struct timing *timing, double now_ms, double clock_ms, bool polls)
{
    const double most = now_ms - timing->earliest_ms, least = timing_least_ms(timing);
    /* Whatever the clock says, one that outlasts any backlog is not too small. */
    if (clock_ms >= 0)
        return fmin(most,
                    fmax(clock_ms, unfinished_ms(timing) * timing->target_ms / longest_backlog_ms));
    if (polls)
        return most;
    return fmin(most, timing->predicted_ms > least ? timing->predicted_ms : 2 * least);
}
