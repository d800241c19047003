/* The GL commands of one tile, in the style of the pass's variant. Errors that they leave pending
 * are for the caller's device_take_error(). */
#ifndef ENGINE_STYLE_H
#define ENGINE_STYLE_H

#include "engine/running/binding.h"
#include "engine/running/submission.h"

/* All of a tile, which may be empty, or `points` spread over it. */
struct tile {
    struct rect texels;
    int points;
    bool first; /* Nothing of the outputs has been written, and all will be. */
};

/* Before the first tile. Earlier draws may still be reading a texture that is to be stored into. */
void style_begin(struct device *device, const struct bound_pass *pass);

/* The tile is the last draw of the submission. The two are apart so that errors can be taken
 * between them, since after a failure the framebuffer might still be the host's. */
void style_bind(struct device *device, const struct bound_pass *pass, struct tile tile,
                struct submission *submission);
void style_run(struct device *device, const struct bound_pass *pass, struct tile tile,
               struct submission *submission);

/* Follows a pass's last tile. */
void style_finish(struct device *device, const struct bound_pass *pass);

void style_count(const struct bound_pass *pass, fragma_counters *counters);

#endif
