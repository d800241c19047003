/* One pass of a stencil: its shader, table, footprints and uniforms. */
#ifndef OPS_FILTER_PASS_H
#define OPS_FILTER_PASS_H

#include "engine/op.h"
#include "ops/filter/piece.h"
#include "ops/filter/reach.h"

struct plan {
    struct op *op;
    const struct stencil *stencil;
    struct store *source, *edges, *target;
    fragma_type type;
    struct piece piece;
    bool loops;
    int strip_rows; /* Where a fragment walks down a strip, in place of a block. Otherwise 0. */
    int piece_rows, piece_columns;
    struct tap piece_taps[16];
};

/* The taps from `first` up to `end`. A rank takes `rounds` bits, from `bit` downwards. */
struct filter_stage {
    size_t first, end;
    int pieces;
    struct box box;
    int bit, rounds;
    struct store *earlier;
    bool last;
};

/* The cells of a quad's totals, as they are handed on. */
int stencil_state_cells(const struct plan *plan);

/* Of a piece's row in the table. */
int stencil_table_words(const struct plan *plan);

/* Gives the store that it writes. */
struct store *stencil_add_pass(const struct plan *plan, const struct filter_stage *stage);

#endif
