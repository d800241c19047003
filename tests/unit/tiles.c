/* Tiles and their pace, against a simulated clock. */
#include "support/testing.h"

#include "plan/tiles.h"

#include <math.h>
#include <string.h>

static void tiles_cover_each_texel_once(void **state)
{
    (void)state;
    enum { SIDE = 300 };
    static uint8_t covered[SIDE][SIDE];
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        const struct rect whole = {random_between(&seed, 0, 9), random_between(&seed, 0, 9),
                                   random_between(&seed, 1, 290), random_between(&seed, 1, 290)};
        struct tile_cutter cutter;
        memset(covered, 0, sizeof covered);
        for (cutter_start(&cutter, whole); cutter.count;) {
            const uint64_t area = (uint64_t)exp2(random_unit(&seed) * (round % 17));
            const struct rect tile = cutter_take(&cutter, area);
            assert_in_range(rect_area(tile), 1, area);
            assert_in_range(cutter.count, 0, COUNT_OF(cutter.pieces));
            for (int i = 0; i < tile.width * tile.height; i++)
                covered[tile.y + i / tile.width][tile.x + i % tile.width]++;
        }
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                if (covered[y][x] != (x >= whole.x && x < whole.x + whole.width && y >= whole.y &&
                                      y < whole.y + whole.height))
                    fail_msg("round %d covers %d, %d %d times", round, x, y, covered[y][x]);
    }
}

enum { IMAGE = 2048, SPOT = 512, TARGET_MS = 20 };

/* The time of a fragment, outside and inside a square. */
struct costs {
    double plain_ms, spot_ms;
    int spot_x, spot_y;
};

static double time_of(struct costs costs, struct rect tile)
{
    const int across = MIN(tile.x + tile.width, costs.spot_x + SPOT) - MAX(tile.x, costs.spot_x);
    const int down = MIN(tile.y + tile.height, costs.spot_y + SPOT) - MAX(tile.y, costs.spot_y);
    return costs.plain_ms * (double)rect_area(tile) + costs.spot_ms * MAX(across, 0) * MAX(down, 0);
}

/* Points lie as in shaders/tile.vert.glsl. */
static double time_of_probe(struct costs costs, struct rect tile, int points)
{
    double total = 0;
    for (int i = 0; i < points; i++) {
        const double unit[] = {fmod((i + 0.5) * 0.618034, 1), (i + 0.5) / points};
        const bool wide = tile.width > tile.height;
        total += 8 * time_of(costs, (struct rect){tile.x + (int)(unit[wide] * tile.width),
                                                  tile.y + (int)(unit[!wide] * tile.height), 1, 1});
    }
    return total;
}

struct simulation {
    double longest_ms;
    int tiles;
};

static struct simulation simulate(enum cost cost, struct costs costs)
{
    const double fixed_ms = 0.05;
    struct simulation result = {0};
    struct pace pace = pace_start(cost);
    struct tile_cutter cutter;
    for (cutter_start(&cutter, (struct rect){0, 0, IMAGE, IMAGE}); cutter.count;) {
        struct tile_cutter rest = cutter;
        const struct rect tile = cutter_take(&rest, pace_area(&pace, 1, TARGET_MS));
        const uint64_t area = rect_area(tile);
        const int points = cost == COST_UNEVEN ? pace_probe_points(area) : 0;
        if (points && !pace_record_probe(&pace, area, 1, points,
                                         fixed_ms + time_of_probe(costs, tile, points)))
            continue;
        const double elapsed = fixed_ms + time_of(costs, tile);
        const double error = pace_error(pace.ms_per_unit * (double)area, elapsed, 1);
        pace_record_tile(&pace,
                         (struct tile_time){area, 1, pace.ms_per_unit * error, elapsed, TARGET_MS});
        result.longest_ms = fmax(result.longest_ms, elapsed);
        result.tiles++;
        cutter = rest;
    }
    return result;
}

static void even_work_meets_the_target_in_few_tiles(void **state)
{
    (void)state;
    for (int power = -8; power <= -2; power++) {
        const double fragment_ms = pow(10, power);
        const struct simulation run =
            simulate(COST_UNEVEN, (struct costs){.plain_ms = fragment_ms});
        assert_true(run.longest_ms < 1.5 * TARGET_MS);
        assert_true(run.tiles < 25 + 2 * fragment_ms * IMAGE * IMAGE / TARGET_MS);
    }
}

static void a_cheap_start_does_not_make_a_huge_tile_over_a_costly_spot(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 50; round++) {
        const struct costs costs = {3e-6, 0.04, random_between(&seed, 0, IMAGE - SPOT),
                                    random_between(&seed, 0, IMAGE - SPOT)};
        const double longest_ms = simulate(COST_UNEVEN, costs).longest_ms;
        if (longest_ms > 25 * TARGET_MS)
            fail_msg("%g ms with the spot at %d, %d", longest_ms, costs.spot_x, costs.spot_y);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_cover_each_texel_once),
        cmocka_unit_test(even_work_meets_the_target_in_few_tiles),
        cmocka_unit_test(a_cheap_start_does_not_make_a_huge_tile_over_a_costly_spot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
