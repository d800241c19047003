#include "fuse/indices.h"

#include "base/grow.h"
#include "base/numbers.h"

static int64_t floor_divide(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0);
}

static struct index constant(int64_t value)
{
    return (struct index){.offset = value};
}

struct index index_of_atom(int atom)
{
    return (struct index){.count = 1, .terms = {{atom, 1}}};
}

static int append(struct indices *indices, struct atom atom)
{
    if (!indices->status)
        indices->status =
            indices->count == MAX_ATOMS
                ? FAIL(FRAGMA_ERROR_UNSUPPORTED, "one pass has too many views to follow")
                : RESERVE(indices->atoms, indices->capacity, indices->count + 1);
    if (indices->status)
        return ATOM_X;
    indices->atoms[indices->count] = atom;
    return (int)indices->count++;
}

/* The atom's number, or -1. */
static int find(const struct indices *indices, enum atom_kind kind, const struct index *of,
                int64_t number)
{
    for (size_t i = 0; i < indices->count; i++) {
        const struct atom *atom = &indices->atoms[i];
        if (atom->kind == kind && atom->number == number && index_equal(&atom->of, of))
            return (int)i;
    }
    return -1;
}

static struct index intern(struct indices *indices, enum atom_kind kind, struct index of,
                           int64_t number, struct interval range)
{
    const int found = find(indices, kind, &of, number);
    return index_of_atom(found >= 0 ? found
                                    : append(indices, (struct atom){kind, of, number, range}));
}

void indices_begin(struct indices *indices, const int64_t counts[4])
{
    enum { USUAL_ATOMS = 8 };
    *indices = (struct indices){.lanes = (int)counts[ATOM_LANE]};
    indices->status = RESERVE(indices->atoms, indices->capacity, USUAL_ATOMS);
    for (enum atom_kind kind = ATOM_X; kind <= ATOM_LANE; kind++)
        append(indices, (struct atom){kind, .range = {0, counts[kind] - 1}});
}

void indices_end(struct indices *indices)
{
    free(indices->atoms);
    *indices = (struct indices){0};
}

bool index_parallel(const struct index *a, const struct index *b)
{
    if (a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->terms[i].atom != b->terms[i].atom || a->terms[i].factor != b->terms[i].factor)
            return false;
    return true;
}

bool index_equal(const struct index *a, const struct index *b)
{
    return a->offset == b->offset && index_parallel(a, b);
}

struct interval index_range(const struct indices *indices, const struct index *index)
{
    struct interval range = {index->offset, index->offset};
    for (int i = 0; i < index->count && !indices->status; i++) {
        const struct interval own = indices->atoms[index->terms[i].atom].range;
        const int64_t factor = index->terms[i].factor;
        range.low += factor * (factor < 0 ? own.high : own.low);
        range.high += factor * (factor < 0 ? own.low : own.high);
    }
    return range;
}

static int64_t factor_of(const struct index *index, int atom)
{
    for (int i = 0; i < index->count; i++)
        if (index->terms[i].atom == atom)
            return index->terms[i].factor;
    return 0;
}

/* The same value as one atom, to make room for more terms. */
static struct index gathered(struct indices *indices, struct index index)
{
    const struct interval range = index_range(indices, &index);
    index.offset -= range.low;
    struct index atom = intern(indices, ATOM_CLAMP, index, range.high - range.low,
                               (struct interval){0, range.high - range.low});
    atom.offset = range.low;
    return atom;
}

struct index index_add(struct indices *indices, struct index a, int64_t factor, struct index b)
{
    if (a.count + b.count > MAX_TERMS && factor) {
        a = a.count > 1 ? gathered(indices, a) : a;
        b = b.count > MAX_TERMS - 1 ? gathered(indices, b) : b;
    }
    struct index sum = constant(a.offset + factor * b.offset);
    for (int i = 0, j = 0; i < a.count || j < b.count;) {
        const int atom = MIN(i < a.count ? a.terms[i].atom : MAX_ATOMS,
                             j < b.count ? b.terms[j].atom : MAX_ATOMS);
        int64_t total = i < a.count && a.terms[i].atom == atom ? a.terms[i++].factor : 0;
        total += j < b.count && b.terms[j].atom == atom ? factor * b.terms[j++].factor : 0;
        if (total)
            sum.terms[sum.count++] = (struct term){atom, total};
    }
    return sum;
}

struct index index_limit(struct indices *indices, struct index index, int64_t count)
{
    return intern(indices, ATOM_LIMIT, index, count - 1, (struct interval){0, count - 1});
}

/* Takes the multiples of the divisor into the quotient. What remains is never negative. */
static struct division split(const struct indices *indices, struct index index, int64_t divisor)
{
    struct division parts = {0};
    for (int i = 0; i < index.count; i++) {
        const struct term term = index.terms[i];
        if (term.factor % divisor)
            parts.remainder.terms[parts.remainder.count++] = term;
        else
            parts.quotient.terms[parts.quotient.count++] =
                (struct term){term.atom, term.factor / divisor};
    }
    parts.remainder.offset = index.offset;
    parts.quotient.offset = floor_divide(index_range(indices, &parts.remainder).low, divisor);
    parts.remainder.offset -= parts.quotient.offset * divisor;
    return parts;
}

bool index_divides_freely(const struct indices *indices, struct index index, int64_t divisor)
{
    const struct division parts = split(indices, index, divisor);
    return index_range(indices, &parts.remainder).high < divisor;
}

/* Whether an index is the lane plus `unit` times another, which it then gives. */
static bool is_aligned(struct indices *indices, struct index index, int64_t unit,
                       struct index *rest)
{
    for (int i = 0; i < index.count && !indices->status; i++) {
        const struct atom *atom = &indices->atoms[index.terms[i].atom];
        if (atom->kind == ATOM_LIMIT && index.terms[i].factor == 1 &&
            factor_of(&atom->of, ATOM_LANE)) {
            const struct index whole = atom->of;
            index = index_add(indices, index, -1, index_of_atom(index.terms[i].atom));
            index = index_add(indices, index, 1, whole);
            break;
        }
    }
    if (factor_of(&index, ATOM_LANE) != 1)
        return false;
    const struct division parts =
        split(indices, index_add(indices, index, -1, index_of_atom(ATOM_LANE)), unit);
    *rest = parts.quotient;
    return !parts.remainder.count && !parts.remainder.offset;
}

static struct division divide_atoms(struct indices *indices, struct index index, int64_t divisor)
{
    const struct interval range = index_range(indices, &index);
    struct division parts;
    parts.quotient = intern(indices, ATOM_QUOTIENT, index, divisor,
                            (struct interval){range.low / divisor, range.high / divisor});
    parts.remainder =
        intern(indices, ATOM_REMAINDER, index, divisor, (struct interval){0, divisor - 1});
    return parts;
}

/* Lanes that start on a multiple of their number share a quotient. */
static struct division divide(struct indices *indices, struct index index, int64_t divisor,
                              bool cells)
{
    const struct division parts = split(indices, index, divisor);
    const int lanes = indices->lanes;
    if (index_range(indices, &parts.remainder).high < divisor)
        return parts;
    const struct index lane = index_of_atom(ATOM_LANE);
    struct index rest;
    struct division inner;
    if (lanes > 1 && divisor % lanes == 0 && is_aligned(indices, parts.remainder, lanes, &rest)) {
        inner = divide(indices, rest, divisor / lanes, cells);
        inner.remainder = index_add(indices, lane, lanes, inner.remainder);
    } else if (cells && lanes % divisor == 0 &&
               is_aligned(indices, parts.remainder, divisor, &rest)) {
        inner = divide_atoms(indices, lane, divisor);
        inner.quotient = index_add(indices, rest, 1, inner.quotient);
    } else {
        indices->divisions += !cells;
        inner = divide_atoms(indices, parts.remainder, divisor);
    }
    inner.quotient = index_add(indices, parts.quotient, 1, inner.quotient);
    return inner;
}

struct division index_divide(struct indices *indices, struct index index, int64_t divisor)
{
    return divide(indices, index, divisor, false);
}

struct division index_divide_cells(struct indices *indices, struct index index, int per_cell)
{
    return divide(indices, index, per_cell, true);
}

/* Puts quotients and their remainders together again. */
static struct index rejoin(struct indices *indices, struct index index)
{
    for (int i = index.count - 1; i > 0 && !indices->status; i--) {
        const struct term term = index.terms[i];
        const struct atom atom = indices->atoms[term.atom];
        if (atom.kind != ATOM_REMAINDER ||
            factor_of(&index, term.atom - 1) != term.factor * atom.number)
            continue;
        index = index_add(indices, index, -term.factor, index_of_atom(term.atom));
        index = index_add(indices, index, -term.factor * atom.number, index_of_atom(term.atom - 1));
        index = index_add(indices, index, term.factor, atom.of);
        i = index.count;
    }
    return index;
}

static struct index reflect(struct indices *indices, struct index index, int64_t sum)
{
    const struct interval range = index_range(indices, &index);
    if (2 * range.low >= sum)
        return index;
    return intern(indices, ATOM_REFLECT, index, sum,
                  (struct interval){floor_divide(sum + 1, 2), MAX(range.high, sum - range.low)});
}

/* `gap` is 1 where the edge itself is repeated. */
static struct index mirror(struct indices *indices, struct index index, int64_t side, int gap)
{
    const struct interval range = index_range(indices, &index);
    const int64_t period = 2 * (side - 1 + gap);
    if (range.low <= -side || range.high >= period)
        index = index_divide(indices, index, period).remainder;
    index = reflect(indices, index, -gap);
    index = reflect(indices, index_add(indices, constant(side - 1), -1, index), -gap);
    return index_add(indices, constant(side - 1), -1, index);
}

static struct index bring_inside(struct indices *indices, struct index index, int64_t side,
                                 enum edge edge)
{
    const struct interval range = index_range(indices, &index);
    if (edge == EDGE_NEVER || (range.low >= 0 && range.high < side))
        return index;
    if (edge == EDGE_WRAP)
        return index_divide(indices, index, side).remainder;
    if (edge == EDGE_REPEAT)
        return intern(
            indices, ATOM_CLAMP, index, side - 1,
            (struct interval){CLAMP(range.low, 0, side - 1), CLAMP(range.high, 0, side - 1)});
    return mirror(indices, index, side, edge == EDGE_SYMMETRIC);
}

struct index index_through_view(struct indices *indices, const fragma_node *view,
                                const struct index *index)
{
    const struct dims *outer = &view->spec.dims, *inner = &view->operands[0]->spec.dims;
    struct index coordinates[FRAGMA_MAX_RANK] = {0}, rest = *index, result = {0};
    for (int axis = outer->rank - 1; axis >= 0; axis--) {
        if (outer->sides[axis] == 1)
            continue;
        const struct division parts = dims_product(outer, 0, axis) == 1
                                          ? (struct division){.remainder = rest}
                                          : index_divide(indices, rest, outer->sides[axis]);
        coordinates[axis] = parts.remainder;
        rest = parts.quotient;
    }
    for (int axis = 0; axis < inner->rank; axis++) {
        const struct view_axis *map = &view->as.view[axis];
        if (inner->sides[axis] == 1)
            continue;
        const struct index coordinate =
            index_add(indices, constant(map->offset), map->step, coordinates[map->from]);
        result = index_add(indices, result, dims_product(inner, axis + 1, inner->rank),
                           bring_inside(indices, coordinate, inner->sides[axis], map->edge));
    }
    return rejoin(indices, result);
}
