/* Users' shaders that run in place, with main() called for groups of neighbouring elements. */
#ifndef ENGINE_WIDENING_H
#define ENGINE_WIDENING_H

#include "engine/op.h"

/* Chooses the layouts, blocks and elements of a pass that op_can_widen() has accepted. */
void widening_lay_out(struct op *op, struct pass_desc *pass);

#endif
