/* Resizing through mpv user shaders, such as Anime4K, FSRCNNX, FSR and RAVU. docs/mpv-shaders.md
 * describes the format. See <fragma/base.h> for errors, ownership and threads. */
#ifndef FRAGMA_MPV_H
#define FRAGMA_MPV_H

#include <fragma/effect.h>
#include <fragma/planes.h>

FRAGMA_BEGIN_DECLARATIONS

/* An ordered list of shaders with their parameters. It belongs to no context, and works with any.
 */
typedef struct fragma_mpv fragma_mpv;

/* An entry of a list that ends with an entry of zeros. It never grows. */
typedef struct fragma_mpv_shader {
    const char *path; /* The file to read; with `source`, the name in messages. */
    const char *source;
} fragma_mpv_shader;

typedef struct fragma_mpv_desc {
    size_t size;
    const fragma_mpv_shader *shaders; /* At least one. */
    /* "NAME=VALUE" sets a parameter in every shader that has it, and "SHADER/NAME=VALUE" in the one
     * whose file, without folder and extension, is SHADER. The list ends with NULL. */
    const char *const *params;
} fragma_mpv_desc;

typedef enum fragma_mpv_matrix {
    FRAGMA_MPV_BT709 = 0,
    FRAGMA_MPV_BT601 = 1,
    FRAGMA_MPV_BT2020 = 2
} fragma_mpv_matrix;

/* What the shaders need to know about one image or video frame. */
typedef struct fragma_mpv_frame_desc {
    size_t size;
    int32_t number; /* The shaders' `frame`, which also seeds their `random`. */
    /* A promise that no pass reads a texture farther than this many pixels from its own position.
     * It lets an image that is too large for the device be paged. Default: such an image is
     * refused. */
    int32_t reach;
    fragma_mpv_matrix matrix; /* Between RGB and YCbCr, either way. */

    /* The rest describes planes, of the input and the result alike. */
    int32_t full_range; /* Default: luma from 16 to 235, and chroma from 16 to 240, of 255. */
    int32_t bits;       /* The low bits of U16 samples that count, from 8 to 16. Default: all. */
    /* A chroma sample covers 1 << shift luma samples: 1 and 1 for 4:2:0. From 0 to 2. */
    int32_t chroma_shift_x, chroma_shift_y;
    int32_t reserved;
    /* Where it lies, in luma pixels from the centre of those: -0.5 and 0 for MPEG-2. */
    double chroma_x, chroma_y;

    double time; /* Of any frame, in seconds: the value of a parameter named PTS. */
} fragma_mpv_frame_desc;

/* The planes of a frame, as arrays of one channel and one type. Chroma sizes are rounded up. For
 * interleaved chroma, `cb` has two channels and `cr` is NULL; for grey, both are NULL. `alpha` may
 * be NULL. This struct never grows. */
typedef struct fragma_mpv_planes {
    fragma_array *y, *cb, *cr, *alpha;
} fragma_mpv_planes;

/* Reads and parses shaders, for the caller to destroy. What their STORAGE blocks hold lasts from
 * one image to the next, as long as `*mpv`. Errors: FRAGMA_ERROR_FILE;
 * FRAGMA_ERROR_SHADER as "file:line: cause"; and
 * FRAGMA_ERROR_ARGUMENT for an unknown parameter or a value that it does not take. Any thread. */
fragma_status fragma_mpv_create(const fragma_mpv_desc *desc, fragma_mpv **mpv);

/* Accepts NULL. Jobs that use the shaders keep what they need. One thread at a time. */
void fragma_mpv_destroy(fragma_mpv *mpv);

/* Count and describe what the shaders have: for FRAGMA_ROLE_INPUT the stages that they hook, and
 * for FRAGMA_ROLE_UNIFORM their parameters, with the present values as defaults. What is pointed
 * to lasts as long as `mpv`. The count is 0 for NULL and other roles, and the description fails
 * only on a bad argument. One thread at a time. */
int32_t fragma_mpv_variable_count(const fragma_mpv *mpv, fragma_role role);
fragma_status fragma_mpv_get_variable(const fragma_mpv *mpv, fragma_role role, int32_t index,
                                      fragma_effect_variable_desc *variable);

/* fragma_resize() with the shaders run before and after it. The array is grey or RGB, with or
 * without alpha, of U8, U16 or a float type. `frame` may be NULL. The context owns the result.
 *
 * The context compiles a pass when it first runs, and keeps it for later calls. Passes that do not
 * run are named in the context's log, with the reason, unless the call before skipped the same.
 *
 * Errors: FRAGMA_ERROR_SHADER as "file:line: cause", FRAGMA_ERROR_UNSUPPORTED for an image that
 * needs a reach, FRAGMA_ERROR_LOOP_LIMIT, and those of fragma_resize(). One thread at a time, for
 * `mpv` and for the context. */
fragma_status fragma_mpv_resize(fragma_mpv *mpv, fragma_array *array,
                                const fragma_resize_desc *resize,
                                const fragma_mpv_frame_desc *frame, fragma_array **result);

/* The same from the planes of a video frame into those of another, which the caller has created
 * with the same layout and type. `into->y` gives the size: that of `resize`, which may be NULL, is
 * ignored, as is its `into`. Errors and threads as for fragma_mpv_resize(). */
fragma_status fragma_mpv_resize_planes(fragma_mpv *mpv, const fragma_mpv_planes *planes,
                                       const fragma_resize_desc *resize,
                                       const fragma_mpv_frame_desc *frame,
                                       const fragma_mpv_planes *into);

/* fragma_planes_resize() through the shaders, for any layouts. The planes' own description takes
 * the place of the matrix, range, bits and chroma of `frame`. Interlaced frames pass through the
 * shaders a field at a time. Errors and threads as for fragma_mpv_resize(). */
fragma_status fragma_mpv_resize_frame(fragma_mpv *mpv, const fragma_planes_desc *planes,
                                      const fragma_resize_desc *resize,
                                      const fragma_mpv_frame_desc *frame,
                                      const fragma_planes_desc *into);

FRAGMA_END_DECLARATIONS

#endif
