/* The arithmetic that takes a fragment to the elements that it reads, kept as symbols. Views add to
 * it, divisions that are not needed cancel, and the same symbols then give both the GLSL and the
 * footprint. */
#ifndef FUSE_INDICES_H
#define FUSE_INDICES_H

#include "graph/node.h"

enum { MAX_TERMS = 12, MAX_ATOMS = 512 };

/* Both ends are included. */
struct interval {
    int64_t low, high;
};

/* A constant plus multiples of atoms, in the atoms' order. */
struct index {
    int64_t offset;
    int count;
    struct term {
        int atom;
        int64_t factor;
    } terms[MAX_TERMS];
};

/* The first four are also the numbers of their atoms. */
enum atom_kind {
    ATOM_X, /* The fragment. */
    ATOM_Y,
    ATOM_STEP,      /* Its loop. */
    ATOM_LANE,      /* The elements of one step. */
    ATOM_LIMIT,     /* min(of, number), where only elements that nobody wants exceed the number. */
    ATOM_CLAMP,     /* clamp(of, 0, number) */
    ATOM_REFLECT,   /* max(of, number - of) */
    ATOM_QUOTIENT,  /* of / number, with `of` never negative. */
    ATOM_REMAINDER, /* Follows its quotient. */
};

struct atom {
    enum atom_kind kind;
    struct index of;
    int64_t number;
    struct interval range;
};

struct indices {
    struct atom *atoms;
    size_t count, capacity;
    int lanes;
    int divisions;        /* How many could not be cancelled, those into cells aside. */
    fragma_status status; /* After a failure, indices are wrong but harmless. */
};

struct division {
    struct index quotient, remainder;
};

/* `counts` has the number of values of each of the first four atoms. */
void indices_begin(struct indices *indices, const int64_t counts[4]);
void indices_end(struct indices *indices);

struct index index_of_atom(int atom);
bool index_equal(const struct index *a, const struct index *b);
bool index_parallel(const struct index *a, const struct index *b); /* Equal but for the offset. */
struct interval index_range(const struct indices *indices, const struct index *index);

/* a + factor * b */
struct index index_add(struct indices *indices, struct index a, int64_t factor, struct index b);

/* An index that is below `count` wherever it matters, and is kept so everywhere else. */
struct index index_limit(struct indices *indices, struct index index, int64_t count);

/* Whether dividing takes no instructions. */
bool index_divides_freely(const struct indices *indices, struct index index, int64_t divisor);
struct division index_divide(struct indices *indices, struct index index, int64_t divisor);

/* Into a cell and a place in it. Lanes that nobody wants may be past the last cell where the cell
 * holds fewer elements than there are lanes. */
struct division index_divide_cells(struct indices *indices, struct index index, int per_cell);

/* From an element of a view to the element of its operand, both in C order. */
struct index index_through_view(struct indices *indices, const fragma_node *view,
                                const struct index *index);

#endif
