/* How deep a driver lets branches nest before it gives wrong values. */
#ifndef GL_NESTING_PROBE_H
#define GL_NESTING_PROBE_H

#include "gl/device.h"

/* The levels that need no probe. Calls no GL. */
int nesting_assured(const struct device *device);

/* Draws a deep shader, unless that would harm the driver, and waits for the result. */
fragma_status nesting_probe(struct device *device, int *levels);

#endif
