/* From Fortran order to C order, for any number of dimensions. An array in Fortran order is the one
 * in C order with its axes reversed. */
#include "base/numbers.h"
#include "io/codec.h"
#include "io/npy.h"
#include "os/descriptor.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

static struct dims reversed(const struct dims *dims)
{
    struct dims result = {dims->rank};
    for (int axis = 0; axis < dims->rank; axis++)
        result.sides[axis] = dims->sides[dims->rank - 1 - axis];
    return result;
}

void npy_reorder(const struct dims *dims, size_t value_bytes, uint8_t *fortran, uint8_t *to)
{
    const int last = MAX(dims->rank, 1) - 1;
    const ptrdiff_t size = (ptrdiff_t)value_bytes;
    const int64_t first_side = dims->sides[0], last_side = dims->sides[last];
    const int64_t middle = dims_product(dims, 1, last);
    for (int64_t index = 0; index < middle; index++) {
        int64_t mirrored = 0, rest = index;
        for (int axis = last - 1; axis > 0; rest /= dims->sides[axis--])
            mirrored = mirrored * dims->sides[axis] + rest % dims->sides[axis];
        const ptrdiff_t to_step = middle * last_side * size, step = middle * first_side * size;
        for (int64_t y = 0; y < first_side; y += INT32_MAX)
            for (int64_t x = 0; x < last_side; x += INT32_MAX)
                grid_copy(
                    (struct grid){to + y * to_step + (index * last_side + x) * size, size, to_step},
                    (struct grid){fortran + x * step + (mirrored * first_side + y) * size, step,
                                  size},
                    (int)MIN(last_side - x, INT32_MAX), (int)MIN(first_side - y, INT32_MAX),
                    value_bytes);
    }
}

/* A box of an array that lies in a file in C order. */
struct box {
    struct dims whole, origin, extent;
};

static bool move_box(const struct npy_values *file, const struct box *box, size_t size,
                     uint8_t *bytes, bool writes)
{
    int outer = box->whole.rank - 1;
    while (outer && box->extent.sides[outer] == box->whole.sides[outer])
        outer--;
    const size_t run = (size_t)dims_product(&box->extent, outer, box->whole.rank) * size;
    for (int64_t index = 0; index < dims_product(&box->extent, 0, outer); index++, bytes += run) {
        int64_t at = 0, rest = index;
        for (int axis = outer; axis >= 0; axis--) {
            const int64_t side = axis < outer ? MAX(box->extent.sides[axis], 1) : 1;
            at += (box->origin.sides[axis] + rest % side) *
                  dims_product(&box->whole, axis + 1, box->whole.rank);
            rest /= side;
        }
        const uint64_t offset = file->start + (uint64_t)at * size;
        size_t got = run;
        errno = EIO;
        if (!(writes ? os_write(file->descriptor, offset, bytes, run)
                     : os_read(file->descriptor, offset, bytes, run, run, &got)) ||
            got < run)
            return false;
    }
    return true;
}

/* Long in the first axes and in the last, so that both files are met in runs of `run` values. */
static struct dims choose_block(const struct dims *dims, int64_t run)
{
    struct dims block = {dims->rank};
    for (int end = 0; end < 2; end++) {
        int64_t left = run;
        for (int i = 0; i < dims->rank; i++) {
            const int axis = end ? dims->rank - 1 - i : i;
            const int64_t side = MIN(dims->sides[axis], left);
            block.sides[axis] = MAX(block.sides[axis], side);
            left /= side;
        }
    }
    return block;
}

static bool next_origin(struct box *box, const struct dims *block)
{
    for (int axis = block->rank - 1; axis >= 0; axis--) {
        box->origin.sides[axis] += block->sides[axis];
        if (box->origin.sides[axis] < box->whole.sides[axis])
            return true;
        box->origin.sides[axis] = 0;
    }
    return false;
}

bool npy_reorder_file(const struct npy_layout *layout, const struct npy_values *from,
                      const struct npy_values *to, uint64_t buffer_bytes)
{
    const size_t size = layout->stored_size;
    const double run = sqrt((double)buffer_bytes / 2 / (double)size);
    const struct dims block = choose_block(&layout->dims, (int64_t)MAX(run, 16));
    const size_t block_bytes = (size_t)dims_count(&block) * size;
    uint8_t *buffer = malloc(2 * block_bytes);
    struct box box = {layout->dims, {block.rank}, {block.rank}};
    bool good = buffer != NULL;
    for (bool more = good; more; more = good && next_origin(&box, &block)) {
        for (int axis = 0; axis < block.rank; axis++)
            box.extent.sides[axis] =
                MIN(block.sides[axis], box.whole.sides[axis] - box.origin.sides[axis]);
        const struct box source = {reversed(&box.whole), reversed(&box.origin),
                                   reversed(&box.extent)};
        good = move_box(from, &source, size, buffer, false);
        if (good)
            npy_reorder(&box.extent, size, buffer, buffer + block_bytes);
        good = good && move_box(to, &box, size, buffer + block_bytes, true);
    }
    free(buffer);
    return good;
}
