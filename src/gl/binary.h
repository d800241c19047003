/* Linked programs on disk, for drivers that have no cache of their own. */
#ifndef GL_BINARY_H
#define GL_BINARY_H

#include "gl/device.h"

/* What tells these shaders on this driver from all others, for the caller to free. NULL where the
 * device keeps no binaries. `vertex` may be NULL. */
char *binary_key(const struct device *device, const char *vertex, const char *main);

/* Whether the program is now linked. If not, it can still be built from its shaders. */
bool binary_load(struct device *device, GLuint program, const char *key);
void binary_store(struct device *device, GLuint program, const char *key);

#endif
