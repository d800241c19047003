/* Cutting a draw into tiles that each take about the time allowed. */
#ifndef PLAN_TILES_H
#define PLAN_TILES_H

#include "base/shape.h"

/* What is left of a rectangle. */
struct tile_cutter {
    struct rect pieces[40];
    int count;
};

void cutter_start(struct tile_cutter *cutter, struct rect whole);

/* Takes off a tile of at most `area` texels, next to the one before. Something must be left. */
struct rect cutter_take(struct tile_cutter *cutter, uint64_t area);

/* What is known of one program's speed. A unit is a fragment times its pass's `work`. */
struct pace {
    double ms_per_unit;
    double trusted_units; /* Growth is capped, since cost may depend on data. */
    double growth;
    double probe_ms;    /* What a probe takes where the rate holds. */
    double small_ms[2]; /* The latest tiles that were too small to gain by shrinking. */
};

enum cost {
    COST_KNOWN,  /* A built-in shader, whose `work` tells roughly. */
    COST_EVEN,   /* Unknown, and about the same everywhere. */
    COST_UNEVEN, /* It loops, so any place may cost far more than those seen. */
};

struct pace pace_start(enum cost cost);

/* The fragments that the next tile may have. */
uint64_t pace_area(const struct pace *pace, double work, double target_ms);

/* How many times slower than predicted `draws` tiles really ran, their fixed costs aside. */
double pace_error(double predicted_ms, double elapsed_ms, int draws);

struct tile_time {
    uint64_t area;
    double work;
    double ms_per_unit; /* Corrected by pace_error(). */
    double elapsed_ms;  /* Of the submission that it was part of. */
    double target_ms;
};
void pace_record_tile(struct pace *pace, struct tile_time time);

/* A probe draws a few points spread over a tile, to find an expensive spot before the tile covers
 * it. This is how many a tile needs, which may be none. */
int pace_probe_points(uint64_t area);

/* Whether the tile may be drawn. If not, the next is smaller. */
bool pace_record_probe(struct pace *pace, uint64_t area, double work, int points,
                       double elapsed_ms);

#endif
