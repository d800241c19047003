/* The pictures that the page shows of a failed comparison. */
#ifndef CLI_TESTING_PICTURES_H
#define CLI_TESTING_PICTURES_H

#include "cli/output.h"
#include "cli/testing/tester.h"

/* Fills the evidence's pictures and note, unless the page is full. Either item may be NULL.
 * `scratch` is a folder. */
fragma_status take_pictures(struct tester *tester, const char *scratch, const struct item *expected,
                            const struct item *actual, struct evidence *evidence);

#endif
