#include "fuse/windows.h"

#include "base/numbers.h"

#include <string.h>

struct reads {
    const struct indices *indices;
    int count;
    struct read reads[];
};

static struct interval evaluate(const struct index *index, const struct interval *atoms)
{
    struct interval sum = {index->offset, index->offset};
    for (const struct term *term = index->terms; term < index->terms + index->count; term++) {
        const int64_t one = term->factor * atoms[term->atom].low;
        const int64_t other = term->factor * atoms[term->atom].high;
        sum = (struct interval){sum.low + MIN(one, other), sum.high + MAX(one, other)};
    }
    return sum;
}

static struct interval evaluate_atom(const struct atom *atom, const struct interval *atoms)
{
    const struct interval of = evaluate(&atom->of, atoms), all = atom->range;
    const int64_t number = atom->number;
    switch (atom->kind) {
    case ATOM_LIMIT:
    case ATOM_CLAMP:
        return (struct interval){CLAMP(of.low, 0, number), CLAMP(of.high, 0, number)};
    case ATOM_REFLECT:
        return (struct interval){MAX(MAX(of.low, number - of.high), all.low),
                                 MAX(of.high, number - of.low)};
    case ATOM_QUOTIENT:
        return (struct interval){of.low / number, of.high / number};
    case ATOM_REMAINDER:
        return of.low / number == of.high / number
                   ? (struct interval){of.low % number, of.high % number}
                   : all;
    default:
        return all;
    }
}

static struct cells window_of(const void *data, struct rect fragments)
{
    const struct reads *reads = data;
    struct interval atoms[MAX_ATOMS] = {
        [ATOM_X] = {fragments.x, (int64_t)fragments.x + fragments.width - 1},
        [ATOM_Y] = {fragments.y, (int64_t)fragments.y + fragments.height - 1}};
    for (size_t i = ATOM_STEP; i < reads->indices->count; i++)
        atoms[i] = evaluate_atom(&reads->indices->atoms[i], atoms);
    struct cells hull = {INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN};
    for (int i = 0; i < reads->count; i++) {
        const struct interval x = evaluate(&reads->reads[i].x, atoms);
        const struct interval y = evaluate(&reads->reads[i].y, atoms);
        hull = (struct cells){MIN(hull.left, x.low), MIN(hull.top, y.low),
                              MAX(hull.right, x.high + 1), MAX(hull.bottom, y.high + 1)};
    }
    return hull;
}

const struct indices *windows_keep(struct op *op, const struct indices *indices)
{
    const size_t size = indices->count * sizeof *indices->atoms;
    struct indices *kept = op_allocate(op, sizeof *kept + size);
    if (kept)
        *kept = (struct indices){memcpy(kept + 1, indices->atoms, size), indices->count};
    return kept;
}

struct footprint windows_footprint(struct op *op, const struct indices *kept,
                                   const struct read *reads, int count)
{
    struct reads *copy = op_allocate(op, sizeof *copy + (size_t)count * sizeof *reads);
    if (copy) {
        *copy = (struct reads){kept, count};
        memcpy(copy->reads, reads, (size_t)count * sizeof *reads);
    }
    return footprint_computed(window_of, copy);
}

static int64_t spread_of(const struct index *index, const int64_t *spreads)
{
    int64_t sum = 0;
    for (const struct term *term = index->terms; term < index->terms + index->count; term++)
        sum += MAX(term->factor, -term->factor) * spreads[term->atom];
    return sum;
}

struct window_size windows_largest(const struct indices *indices, const struct read *reads,
                                   int count)
{
    /* How far apart the values of each atom can be within a fragment. */
    int64_t spreads[MAX_ATOMS];
    spreads[ATOM_X] = spreads[ATOM_Y] = 0;
    for (size_t i = ATOM_STEP; i < indices->count; i++) {
        const struct atom *atom = &indices->atoms[i];
        const int64_t all = atom->range.high - atom->range.low;
        int64_t spread = i <= ATOM_LANE ? all : spread_of(&atom->of, spreads);
        if (atom->kind == ATOM_QUOTIENT)
            spread = (spread + atom->number - 1) / atom->number;
        spreads[i] = atom->kind == ATOM_REMAINDER && spread ? all : MIN(spread, all);
    }
    struct window_size size = {0};
    for (const struct read *read = reads; read < reads + count; read++) {
        size.width = MAX(size.width, spread_of(&read->x, spreads) + 1);
        size.height = MAX(size.height, spread_of(&read->y, spreads) + 1);
    }
    const int margin = count > 1 ? 2 * SHARED_REACH : 0;
    return (struct window_size){size.width + margin + (count > 1), size.height + margin};
}
