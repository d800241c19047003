#include "plan/tiles.h"

#include "base/numbers.h"

#include <math.h>

enum {
    BIN_SIDE = 64, /* llvmpipe gives its threads squares of this side. */
    SMALLEST_TILE = 4,
    SMALL_TILE = 256,
    TEXELS_PER_POINT = 2048,
    MOST_POINTS = 512,
    LANES_PER_POINT = 16 /* A lone fragment may cost as much as a block of them. */
};

/* What a draw may cost whatever its size. */
static const double overhead_ms = 0.1;

void cutter_start(struct tile_cutter *cutter, struct rect whole)
{
    cutter->pieces[0] = whole;
    cutter->count = 1;
}

/* Whole rows where there is room for many, and otherwise about a square, as drivers shade blocks.
 */
static int strip_height(struct rect piece, uint64_t area)
{
    const uint64_t rows = area / (uint64_t)piece.width;
    if (rows >= (uint64_t)piece.height)
        return piece.height;
    if (rows >= BIN_SIDE)
        return (int)(rows / BIN_SIDE * BIN_SIDE);
    int side = 1;
    while (side < BIN_SIDE &&
           (4 * (uint64_t)side * (uint64_t)side <= area || 2 * (uint64_t)side <= rows))
        side *= 2;
    return MIN(side, piece.height);
}

struct rect cutter_take(struct tile_cutter *cutter, uint64_t area)
{
    const struct rect piece = cutter->pieces[--cutter->count];
    struct rect tile = piece;
    area = MAX(area, 1);
    tile.height = strip_height(piece, area);
    const uint64_t columns = area / (uint64_t)tile.height;
    if (columns < (uint64_t)piece.width)
        tile.width = (int)(columns >= BIN_SIDE ? columns / BIN_SIDE * BIN_SIDE : columns);
    if (tile.height < piece.height)
        cutter->pieces[cutter->count++] =
            (struct rect){piece.x, piece.y + tile.height, piece.width, piece.height - tile.height};
    if (tile.width < piece.width)
        cutter->pieces[cutter->count++] =
            (struct rect){piece.x + tile.width, piece.y, piece.width - tile.width, tile.height};
    return tile;
}

struct pace pace_start(enum cost cost)
{
    /* The first guess is several times what llvmpipe takes for a fetch. */
    static const struct pace paces[] = {
        [COST_KNOWN] = {.ms_per_unit = 1e-5, .trusted_units = 1 << 20, .growth = 16},
        [COST_EVEN] = {.ms_per_unit = 1e-5, .trusted_units = 1 << 12, .growth = 16},
        [COST_UNEVEN] = {.ms_per_unit = 1e-5, .trusted_units = 16, .growth = 4},
    };
    return paces[cost];
}

uint64_t pace_area(const struct pace *pace, double work, double target_ms)
{
    /* A GPU takes as long over a few slow fragments as over thousands. Where even those few are
     * over the target, smaller tiles only multiply the time. */
    const double least_ms = fmin(pace->small_ms[0], pace->small_ms[1]);
    if (least_ms > 1)
        target_ms = fmax(target_ms, 2 * least_ms);
    const double units = fmin(target_ms / pace->ms_per_unit, pace->trusted_units);
    return (uint64_t)CLAMP(units / work, SMALLEST_TILE, 0x1p40);
}

double pace_error(double predicted_ms, double elapsed_ms, int draws)
{
    const double least_ms = elapsed_ms - overhead_ms * (draws + 1);
    return CLAMP(predicted_ms, least_ms, fmax(elapsed_ms, 1e-3)) / predicted_ms;
}

void pace_record_tile(struct pace *pace, struct tile_time time)
{
    const double grown = (double)time.area * time.work * pace->growth;
    pace->ms_per_unit = time.ms_per_unit;
    /* A quick scrap at the end of a strip takes nothing from what larger tiles have shown. */
    if (grown > pace->trusted_units || time.elapsed_ms > time.target_ms / 4)
        pace->trusted_units = grown;
    if (time.area <= SMALL_TILE)
        pace->probe_ms = time.elapsed_ms;
    if (time.area <= 4 * SMALLEST_TILE || time.elapsed_ms < pace->small_ms[0]) {
        pace->small_ms[1] = pace->small_ms[0];
        pace->small_ms[0] = time.elapsed_ms;
    }
}

int pace_probe_points(uint64_t area)
{
    return area <= SMALL_TILE ? 0 : (int)CLAMP(area / TEXELS_PER_POINT, 1, MOST_POINTS);
}

bool pace_record_probe(struct pace *pace, uint64_t area, double work, int points, double elapsed_ms)
{
    const double model_ms = pace->ms_per_unit * work * points * LANES_PER_POINT;
    if (elapsed_ms > 2 * (fmax(model_ms, pace->probe_ms) + overhead_ms)) {
        pace->trusted_units = (double)area * work / 4;
        return false;
    }
    pace->probe_ms = elapsed_ms;
    return true;
}
