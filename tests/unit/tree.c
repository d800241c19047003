/* Reduction trees: every value is read once, inside its fragment's footprint, which can be paged.
 */
#include "support/testing.h"

#include "plan/tree.h"

static void assert_inside(struct rect window, int x, int y)
{
    assert_in_range(x, window.x, window.x + window.width - 1);
    assert_in_range(y, window.y, window.y + window.height - 1);
}

static struct rect window_of(const struct footprint *footprint, int x, int y, int width, int height,
                             int most_cells)
{
    const struct rect window =
        footprint_window(footprint, (struct rect){x, y, 1, 1}, width, height, FRAGMA_BORDER_CLAMP);
    assert_in_range(rect_area(window), 1, most_cells);
    return window;
}

/* Returns how many values the fragment reads. */
static int walk_series(struct shape shape, const struct tree_series *series, int most_cells, int x,
                       int y)
{
    const int bytes = (int)fragma_type_size(shape.type), interleave = series->interleave,
              turn = series->turn;
    const struct footprint footprint = tree_series_footprint(series, (size_t)bytes);
    const struct rect window =
        window_of(&footprint, x / series->lanes, y,
                  series->pixels ? shape.width : divide_up((int)shape_row_bytes(shape), 16),
                  shape.height, most_cells);
    const int block = x / shape.channels;
    int count = 0;
    for (; count < series->length; count++) {
        const int along = block / interleave * interleave * series->length +
                          block % interleave * turn + count / turn * turn * interleave +
                          count % turn;
        const int column = series->down ? block : along;
        const int row = series->down ? y * series->length + count : y;
        if (column >= shape.width || row >= shape.height)
            break;
        const int cell = (column * shape.channels + x % shape.channels) * bytes / 16;
        assert_inside(window, series->pixels ? column : cell, row);
    }
    assert_true(count > 0);
    return count;
}

static void series_cover_the_array(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        const bool long_row = round % 20 == 0, wide = round % 2;
        const struct shape shape = {long_row ? random_between(&seed, 270000, 280000)
                                             : random_between(&seed, 1, wide ? 3000 : 9),
                                    long_row ? 1 : random_between(&seed, 1, wide ? 4 : 900),
                                    long_row ? 1 : random_between(&seed, 1, 4),
                                    (fragma_type)random_between(&seed, FRAGMA_U8, FRAGMA_U64)};
        const int most_cells = TREE_FOOTPRINT << random_between(&seed, long_row ? 4 : 0, 7);
        const fragma_collapse axis = (fragma_collapse)random_between(&seed, 0, long_row ? 1 : 2);
        const struct tree_series series =
            tree_plan_series(shape, axis,
                             (struct tree_limits){round % 40 == 0, most_cells,
                                                  random_between(&seed, 1, 8), round % 3 == 0});
        int read = 0;
        for (int y = 0; y < series.records.height; y++)
            for (int x = 0; x < series.records.width * shape.channels; x++)
                read += walk_series(shape, &series,
                                    series.interleave > 1 ? most_cells : TREE_FOOTPRINT, x, y);
        assert_int_equal(read, shape.width * shape.height * shape.channels);
    }
}

static void check_level(struct tree_grid grid, const struct tree_level *level)
{
    const int channels = grid.channels;
    for (int y = 0; y < grid.height; y++) {
        for (int x = 0; x < grid.width * channels; x++) {
            const int column = x / channels / level->across, row = y / level->down;
            assert_inside((struct rect){0, 0, level->records.width, level->records.height}, column,
                          row);
            assert_inside(window_of(&level->footprint, column * channels + x % channels, row,
                                    grid.width * channels, grid.height, TREE_FOOTPRINT),
                          x, y);
        }
    }
}

static void levels_collapse_their_axis_in_row_order(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        const struct tree_grid start = {random_between(&seed, 1, round % 2 ? 600 : 8),
                                        random_between(&seed, 1, round % 2 ? 8 : 600),
                                        random_between(&seed, 1, 4)};
        const fragma_collapse axis = (fragma_collapse)random_between(&seed, 0, 2);
        const int fan = random_between(&seed, 2, 64);
        struct tree_grid grid = start;
        while (!tree_is_done(grid, axis)) {
            const struct tree_level level = tree_plan_level(grid, axis, fan);
            assert_in_range(level.across * level.down, 2, fan);
            assert_true(level.down == 1 || level.across == grid.width || axis == FRAGMA_COLLAPSE_Y);
            check_level(grid, &level);
            grid = level.records;
        }
        assert_int_equal(grid.width, axis == FRAGMA_COLLAPSE_Y ? start.width : 1);
        assert_int_equal(grid.height, axis == FRAGMA_COLLAPSE_X ? start.height : 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(series_cover_the_array),
                                       cmocka_unit_test(levels_collapse_their_axis_in_row_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
