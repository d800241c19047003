/* Passes that give each element from a fixed pattern of its neighbours, in LAYOUT_PACKED.
 *
 * The source is planes of rows of pixels. Rows beyond a plane follow a border rule. Columns beyond
 * a row are the caller's business: it pads the source, or supplies the results at the edges. */
#ifndef OPS_FILTER_STENCIL_H
#define OPS_FILTER_STENCIL_H

#include "engine/op.h"
#include "ops/filter/taps.h"

/* Whether a rank comes from a sorting network, at any limits. Otherwise its source needs a type of
 * 32 bits or more. */
bool stencil_sorts_narrow_type(const struct stencil *stencil, fragma_type type);

/* A sum reads f64 and gives f64, or else works in f32 between that and integers of up to 16 bits,
 * which it rounds and clips. The other kinds keep their type, which is not f16. A store's channels
 * are just more elements of its rows. `edges` has the target's type and rows, and may be NULL if no
 * result is from it. */
void stencil_record(struct op *op, const struct stencil *stencil, struct store *source,
                    struct store *edges, struct store *target);

#endif
