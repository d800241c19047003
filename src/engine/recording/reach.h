/* Footprints of users' shaders whose fragments are not one to an element of a picture: those that
 * are widened, and those on volumes. */
#ifndef ENGINE_REACH_H
#define ENGINE_REACH_H

#include "engine/running/task.h"

/* Turns each input's reach in elements into the cells that the pass's fragments read. */
void reach_convert(struct op *op, struct task *task);

#endif
