/* A vertex shader and a fragment shader that draw the mesh of --mesh. */
#ifndef CLI_RUN_MESH_H
#define CLI_RUN_MESH_H

#include "cli/run/settings.h"

#include <fragma/effect.h>

/* Whether the first two shaders are such a pair: with --mesh, or where the first ends in .vert. */
bool run_draws_mesh(const struct run_settings *settings, struct words shaders);

fragma_status run_add_mesh(fragma_effect *effect, const struct run_settings *settings,
                           const char *vertex_word, const fragma_kernel_desc *fragment);

#endif
