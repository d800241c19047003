/* Jobs that are submitted again and again. */
#ifndef ENGINE_SUBMIT_H
#define ENGINE_SUBMIT_H

#include <fragma/array.h>

/* Sets the texture of a submitted job's result to one that each submission writes. Waits for
 * nothing. */
fragma_status submit_lend_result(fragma_array *array);

#endif
