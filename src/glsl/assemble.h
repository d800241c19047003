/* Turns a source into the text that the driver compiles, for one way of storing its arrays.
 *
 * A texture holds a *window*: a rectangle of an array's grid. The engine sets these uniforms, of
 * which a shader keeps those it needs:
 *
 *   ivec4 fg_target        x, y, width, height of the window being drawn
 *   ivec2 fg_target_size   fg_size()
 *   int   fg_target_depth  fg_size3().z
 *   int   fg_step_number   fg_step()
 *   int   fg_fold_shift    a folded target is 1 << fg_fold_shift texels wide
 *   int   fg_zero          0, which the compiler cannot see
 *   bool  fg_keeps_faults         see `guard_loops`
 *   ivec4 fg_window_NAME   x, y, width, height of the input's window
 *   ivec2 fg_grid_NAME     the size of the input's whole grid
 *   ivec2 fg_extent_NAME   the same as the shader sees it: in elements if packed, and of one slice
 *   ivec3 fg_extent3_NAME  that, and the number of slices
 *   int   fg_pitch_NAME    texels from one row of the window to the next, if folded or a buffer
 *   int   fg_shift_NAME    the input's texture, if folded, is 1 << fg_shift_NAME texels wide
 *   int   fg_alpha_NAME    1 where the input has no fourth channel, and else 0
 *
 * NAME is the input's tag. The vertex shader has no outputs, so that no result depends on how a
 * pass is cut into tiles.
 */
#ifndef GLSL_ASSEMBLE_H
#define GLSL_ASSEMBLE_H

#include "glsl/outputs.h"
#include "glsl/source.h"

/* What part of a host's texture prelude_image.glsl reads. */
enum image_kind { IMAGE_NONE, IMAGE_LEVEL, IMAGE_LAYER, IMAGE_SLICE, IMAGE_FACE };

/* Which reads of a widened shader are known to lie within a packed input's row. */
enum nearness {
    NEAR_NONE,
    NEAR_BEHIND, /* Those from the start of the group up to the element itself. */
    NEAR_GROUP   /* Those of the whole group. */
};

/* Where position p of the grid lies, once the border rule has brought it inside:
 *
 *   q = p - window.xy, if `windowed`. A window on a wrapping input may run over the array's far
 *       edge and go on from its near one, so there q is taken modulo the extent.
 *   with a block larger than 1x1, the sampler is a 2-D array: the layer is
 *       (q.y % block_y) * block_x + q.x % block_x, and then q /= block.
 *   a buffer has it at index q.y * pitch + q.x.
 *   a folded texture has that index at (index & mask, index >> shift).
 *
 * All members are bytes, so that variants compare with memcmp. */
struct input_form {
    uint8_t windowed, folded, buffer;
    uint8_t padded;           /* The texture may be larger than the grid. */
    uint8_t block_x, block_y; /* 0 counts as 1. */
    uint8_t border;           /* A fragma_border, never the default. */
    /* The driver cannot filter this texture, and linear filtering is asked for: fg_sample
     * interpolates by itself. */
    uint8_t filter_by_hand;
    uint8_t linear; /* Linear filtering is asked for, whoever does it. */
    uint8_t image;  /* An image_kind. */
    uint8_t volume; /* Its rows are those of several slices. */
    /* Where `channels` is not 0 it is packed: a cell is 16 bytes of a row of such elements, and the
     * shader sees the elements. */
    uint8_t type, channels, nearness;
    uint8_t levels, top_level; /* An `enum levels`, and the last level where it has several. */
};

struct variant {
    uint8_t style;
    uint8_t runs; /* In place, a fragment takes a run of positions. */
    /* Widened: a position of the run stands for so many elements of a row, or 0. The outputs are
     * then packed, and have the type and channels of those elements. */
    uint8_t elements;
    struct output_form outputs[MAX_OUTPUTS]; /* Empty for STYLE_DRAW. */
    struct input_form inputs[MAX_INPUTS];
    uint8_t driver_bounds;   /* The driver gives texelFetch its value outside a texture. */
    uint8_t target_volume;   /* Its rows are those of several slices. */
    uint8_t target_windowed; /* The window may start elsewhere than at 0, 0. */
    /* Texel t of the target is index (t.y << fg_fold_shift) + t.x of the window in row order.
     * Texels past the window's end repeat its last position. A shift of 0 turns this off. */
    uint8_t target_folded;
    /* A fragment has a fault if the driver cut its loops short (`guard_loops`), or it read a
     * windowed input outside the window (`guard_reach`). With fg_keeps_faults false, faulty
     * fragments are discarded; with it true, all the others are. The engine counts fragments with
     * an occlusion query. */
    uint8_t guard_loops, guard_reach;
};

/* Text for the caller to free, or NULL if memory ran out. */
char *assemble_fragment(const struct source *source, const struct variant *variant);

/* A file of shaders/ under the same #version as the source's fragment shader, as GLES demands. */
char *assemble_vertex(const struct source *source, const char *file);

#endif
