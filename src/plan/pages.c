#include "plan/pages.h"

#include "base/numbers.h"

int fold_shift(int width, int height, int max_texture, bool thin)
{
    const int64_t area = (int64_t)width * height;
    if (width <= max_texture && height <= max_texture &&
        !(thin && MIN(width, height) < 4 && area >= 64))
        return 0;
    int shift = 4;
    /* Wide, but with rows enough for blocks. */
    while (2 << shift <= max_texture && area >> shift >= MIN(max_texture, 16))
        shift++;
    return shift;
}

uint64_t window_bytes(const struct page_grid *grid, struct rect window)
{
    return round_up((size_t)window.width, (size_t)grid->block_x) * (uint64_t)grid->cell_bytes *
           round_up((size_t)window.height, (size_t)grid->block_y);
}

static double excess_of(double amount, double limit)
{
    return amount > limit ? amount / limit : 0;
}

/* 0 where the window fits a texture, and larger the further it is from that. */
static double texture_excess(const struct page_grid *grid, struct rect window,
                             const struct page_limits *limits)
{
    const double width = divide_up(window.width, grid->block_x);
    const double height = divide_up(window.height, grid->block_y), side = limits->max_texture;
    double excess = excess_of(width, side) + excess_of(height, side);
    if (grid->buffer) {
        const uint64_t most = grid->stored ? limits->max_stored_texels : limits->max_buffer_texels;
        excess = excess_of((double)rect_area(window), (double)most);
    } else if (grid->foldable && excess > 0) {
        const int widest = fold_shift(INT32_MAX, INT32_MAX, limits->max_texture, false);
        excess = excess_of(width * height, side * (1 << widest));
    }
    return excess +
           excess_of((double)window_bytes(grid, window), (double)limits->max_texture_bytes);
}

bool window_fits(const struct page_grid *grid, struct rect window, const struct page_limits *limits)
{
    return texture_excess(grid, window, limits) == 0;
}

static struct rect hull(struct rect a, struct rect b)
{
    if (!a.width || !b.width)
        return a.width ? a : b;
    const int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
    return (struct rect){x, y, MAX(a.x + a.width, b.x + b.width) - x,
                         MAX(a.y + a.height, b.y + b.height) - y};
}

static struct rect cut_to(int64_t x, int64_t y, int64_t right, int64_t bottom, int width,
                          int height)
{
    return (struct rect){(int)x, (int)y, (int)(MIN(right, width) - x),
                         (int)(MIN(bottom, height) - y)};
}

/* The fragments of a pass whose outputs later passes have asked for. */
static struct rect wanted_fragments(const struct page_plan *plan, const struct page_pass *pass)
{
    struct rect wanted = {0};
    for (int i = pass->first_output; i < pass->end_link; i++) {
        const struct page_grid *grid = &plan->grids[plan->links[i].grid];
        const struct rect window = grid->window;
        wanted = hull(wanted, cut_to(window.x / grid->block_x, window.y / grid->block_y,
                                     divide_up(window.x + window.width, grid->block_x),
                                     divide_up(window.y + window.height, grid->block_y),
                                     pass->width, pass->height));
    }
    return wanted;
}

static void set_fragments(struct page_plan *plan, struct page_pass *pass, struct rect wanted)
{
    const int64_t odd = pass->even;
    const struct rect at = pass->fragments =
        cut_to(wanted.x & ~odd, wanted.y & ~odd, ((int64_t)wanted.x + wanted.width + odd) & ~odd,
               ((int64_t)wanted.y + wanted.height + odd) & ~odd, pass->width, pass->height);
    for (int i = pass->first_link; i < pass->end_link; i++) {
        const struct page_link *link = &plan->links[i];
        struct page_grid *grid = &plan->grids[link->grid];
        const int64_t across = grid->block_x, down = grid->block_y;
        if (grid->whole)
            grid->window = (struct rect){0, 0, grid->width, grid->height};
        else if (i < pass->first_output)
            grid->window = hull(grid->window, footprint_window(&link->footprint, at, grid->width,
                                                               grid->height, link->border));
        else
            grid->window = cut_to(at.x * across, at.y * down, (at.x + at.width) * across,
                                  (at.y + at.height) * down, grid->width, grid->height);
    }
}

/* A slab takes up to half of a page's memory. */
static void cut_first_slab(struct page_grid *grid, const struct page_limits *limits)
{
    struct rect slab = grid->wanted = grid->window;
    while (rect_area(slab) > 1 &&
           (window_bytes(grid, slab) > limits->bytes / 2 || !window_fits(grid, slab, limits))) {
        int *side = slab.height > 1 ? &slab.height : &slab.width;
        *side = divide_up(*side, 2);
    }
    grid->window = grid->first_slab = slab;
}

bool pages_next_slab(struct page_grid *grid)
{
    const struct rect all = grid->wanted, step = grid->first_slab;
    const int right = all.x + all.width, bottom = all.y + all.height;
    int64_t x = (int64_t)grid->window.x + step.width, y = grid->window.y;
    if (x >= right) {
        x = all.x;
        y += step.height;
    }
    if (grid->whole || y >= bottom)
        return false;
    grid->window = cut_to(x, y, x + step.width, y + step.height, right, bottom);
    return true;
}

/* Lays out a page. At most 1 where it fits, and larger the further it is from that. */
static double strain(struct page_plan *plan, struct rect page)
{
    for (int i = 0; i < plan->grid_count; i++)
        plan->grids[i].window = (struct rect){0};
    for (int i = plan->pass_count - 1; i >= 0; i--) {
        struct page_pass *pass = &plan->passes[i];
        set_fragments(plan, pass, i == plan->pass_count - 1 ? page : wanted_fragments(plan, pass));
    }
    double bytes = 0, excess = 0;
    for (int i = 0; i < plan->grid_count; i++) {
        struct page_grid *grid = &plan->grids[i];
        if (!grid->whole && grid->in_slabs) {
            cut_first_slab(grid, &plan->limits);
            bytes += (double)plan->limits.bytes / 2;
        } else if (!grid->whole) {
            bytes += (double)window_bytes(grid, grid->window);
            excess += texture_excess(grid, grid->window, &plan->limits);
        }
    }
    return bytes / (double)plan->limits.bytes + excess;
}

static const struct page_pass *last_pass(const struct page_plan *plan)
{
    return &plan->passes[plan->pass_count - 1];
}

/* The present page if it had this size; or else one in the middle, which no edge trims. */
static struct rect page_of(const struct page_plan *plan, bool middle, int width, int height)
{
    const struct page_pass *last = last_pass(plan);
    if (!middle)
        return (struct rect){plan->page.x, plan->page.y, width, height};
    return (struct rect){(last->width - width) / 2 & ~1, (last->height - height) / 2 & ~1, width,
                         height};
}

/* Stays even down to 2. */
static int halve(int size)
{
    return size > 2 ? divide_up(size, 4) * 2 : 1;
}

static bool shrink_to_fit(struct page_plan *plan, bool middle)
{
    struct rect *page = &plan->page;
    while (strain(plan, page_of(plan, middle, page->width, page->height)) > 1) {
        if (page->width == 1 && page->height == 1)
            return false;
        const double narrower =
            strain(plan, page_of(plan, middle, halve(page->width), page->height));
        const double lower = strain(plan, page_of(plan, middle, page->width, halve(page->height)));
        /* Whole rows are worth a little: they are what files hold together. */
        if (page->width == 1 || (page->height > 1 && lower <= 1.25 * narrower))
            page->height = halve(page->height);
        else
            page->width = halve(page->width);
    }
    return true;
}

/* Takes back halvings that did not help. */
static void grow_while_fitting(struct page_plan *plan)
{
    const struct page_pass *last = last_pass(plan);
    struct rect *page = &plan->page;
    for (bool grew = true; grew;) {
        const int width = (int)MIN(2 * (int64_t)page->width, last->width);
        const int height = (int)MIN(2 * (int64_t)page->height, last->height);
        if (width > page->width && strain(plan, page_of(plan, true, width, page->height)) <= 1)
            page->width = width;
        else if (height > page->height &&
                 strain(plan, page_of(plan, true, page->width, height)) <= 1)
            page->height = height;
        else
            grew = false;
    }
}

static bool repeats_too_much(struct page_plan *plan)
{
    strain(plan, page_of(plan, true, plan->page.width, plan->page.height));
    double once = 0, paged = 0;
    for (int i = 0; i < plan->pass_count; i++) {
        const struct page_pass *pass = &plan->passes[i];
        once += pass->work * pass->width * pass->height;
        paged += pass->work * (double)rect_area(pass->fragments) / pages_share(plan);
    }
    return paged > 2 * once;
}

/* What the page that has been laid out costs for each of its fragments, in bytes moved. */
static double cost_in_slabs(const struct page_plan *plan, const struct page_grid *table)
{
    enum { ROW_COST = 1 << 10, SLAB_COST = 1 << 18 };
    const double fragments = (double)rect_area(plan->passes->fragments);
    const double slabs = (double)rect_area(table->wanted) / (double)rect_area(table->window);
    double cost = slabs * (SLAB_COST + 16 * plan->passes->work * fragments);
    for (const struct page_grid *grid = plan->grids; grid < plan->grids + plan->grid_count;
         grid++) {
        const struct rect window = grid == table ? grid->wanted : grid->window;
        if (!grid->whole)
            cost += (double)window_bytes(grid, window) +
                    (window.width < grid->width ? (double)ROW_COST * window.height : 0);
    }
    return cost / fragments;
}

/* Any page can be served by enough slabs, so the cheapest shape is taken: a square for a rotation,
 * and the largest for reads at random. */
static bool choose_for_slabs(struct page_plan *plan, const struct page_grid *table)
{
    double least = 0;
    for (int width = plan->passes->width; width; width = width > 1 ? halve(width) : 0)
        for (int height = plan->passes->height; height; height = height > 1 ? halve(height) : 0) {
            if ((uint64_t)width * (uint64_t)height > plan->limits.bytes ||
                strain(plan, page_of(plan, true, width, height)) > 1)
                continue;
            const double cost = cost_in_slabs(plan, table);
            if (least == 0 || cost < least) {
                least = cost;
                plan->page = (struct rect){0, 0, width, height};
            }
        }
    return least > 0;
}

bool pages_begin(struct page_plan *plan)
{
    for (int i = 0; i < plan->grid_count; i++)
        if (plan->grids[i].in_slabs && !plan->grids[i].whole)
            return choose_for_slabs(plan, &plan->grids[i]);
    plan->page = (struct rect){0, 0, last_pass(plan)->width, last_pass(plan)->height};
    if (!shrink_to_fit(plan, true))
        return false;
    grow_while_fitting(plan);
    return !repeats_too_much(plan);
}

bool pages_lay_out(struct page_plan *plan)
{
    for (;;) {
        const int height = plan->page.height;
        if (!shrink_to_fit(plan, false))
            return false;
        /* The pages of a row are of one height, so the row starts again if that has changed. */
        if (plan->page.height == height || !plan->page.x)
            return true;
        plan->page.x = 0;
    }
}

bool pages_next(struct page_plan *plan)
{
    const struct page_pass *last = last_pass(plan);
    struct rect *page = &plan->page;
    if (page->width < last->width - page->x) {
        page->x += page->width;
        return true;
    }
    if (page->height >= last->height - page->y)
        return false;
    page->x = 0;
    page->y += page->height;
    return true;
}

double pages_done(const struct page_plan *plan)
{
    const struct page_pass *last = last_pass(plan);
    const double across = (double)plan->page.x / last->width;
    return (plan->page.y + across * MIN(plan->page.height, last->height - plan->page.y)) /
           last->height;
}

double pages_share(const struct page_plan *plan)
{
    const struct page_pass *last = last_pass(plan);
    return (double)rect_area(last->fragments) / last->width / last->height;
}
