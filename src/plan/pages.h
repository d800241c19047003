/* Cutting a chain of passes into pages whose textures fit the device. A page is a rectangle of the
 * last pass's fragments; footprints say what it needs of every earlier pass and input. */
#ifndef PLAN_PAGES_H
#define PLAN_PAGES_H

#include "plan/footprint.h"

struct page_limits {
    int max_texture;
    uint64_t max_buffer_texels, max_stored_texels, max_texture_bytes;
    uint64_t bytes; /* For all windows of a page together. */
};

/* An array as passes read or write it. */
struct page_grid {
    int width, height;
    int block_x, block_y; /* Cells per texel, over the layers. */
    int cell_bytes;
    bool whole; /* Held whole from page to page, and not counted against the limits. */
    bool foldable, buffer;
    bool stored;        /* A buffer that a pass stores into. */
    struct rect window; /* What the present page needs, or the present slab of that. */
    bool in_slabs;
    struct rect wanted, first_slab; /* If it is. */
};

struct page_link {
    int grid;
    struct footprint footprint; /* These two are for inputs. */
    fragma_border border;
};

/* Its inputs are links [first_link, first_output), and its outputs go on to end_link. */
struct page_pass {
    int width, height;
    double work;
    bool even; /* Takes derivatives, so its 2x2 blocks must not shift. */
    int first_link, first_output, end_link;
    struct rect fragments; /* What the present page needs. */
};

struct page_plan {
    struct page_pass *passes;
    struct page_link *links;
    struct page_grid *grids;
    int pass_count, link_count, grid_count;
    struct page_limits limits;
    struct rect page; /* May run past the last pass's edge. */
};

/* 0 where texels of this size go into a texture as they are. Otherwise they go in row order into
 * one that is 1 << shift wide. With `thin`, so do shapes that would waste a driver's blocks. */
int fold_shift(int width, int height, int max_texture, bool thin);

bool window_fits(const struct page_grid *grid, struct rect window,
                 const struct page_limits *limits);
uint64_t window_bytes(const struct page_grid *grid, struct rect window);

/* Chooses the size of a page and goes to the first. False where not even one fragment fits, or
 * where the passes before the last would be computed more than twice over. */
bool pages_begin(struct page_plan *plan);

/* Sets the windows and fragments of the present page, which shrinks if it must. False where nothing
 * fits. */
bool pages_lay_out(struct page_plan *plan);

/* Moves the window of a grid that is read in slabs. False after the last. */
bool pages_next_slab(struct page_grid *grid);

/* False after the last. */
bool pages_next(struct page_plan *plan);

/* The part of the last pass that lies before the present page, and the page's own part. */
double pages_done(const struct page_plan *plan);
double pages_share(const struct page_plan *plan);

#endif
