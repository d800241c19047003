/* What an operation is written against. It describes passes, and the scheduler does the rest:
 * storage, paging, tiling, recovery and cancelling.
 *
 *     struct op op;
 *     TRY(op_begin(&op, fragma_array_context(input), desc.job));
 *     struct store *source = op_input(&op, input);
 *     struct store *target = op_result(&op, shape, alpha, desc.into, result);
 *     op_pass(&op, &(struct pass_desc){...});
 *     return op_end(&op);
 *
 * The first failure sticks in `op.status`. After it, every op_ function does nothing and returns
 * NULL, and op_end() undoes the operation and returns the failure. What the functions return
 * belongs to the job.
 */
#ifndef ENGINE_OP_H
#define ENGINE_OP_H

#include "base/dims.h"
#include "glsl/source.h"
#include "plan/footprint.h"

#include <fragma/job.h>

/* The contents of an array, or an intermediate. Written once, by one pass or host task. */
struct store;
struct shader;
struct carry;

/* The grid in which a pass sees a store. The engine converts where producer and consumer differ. */
enum layout {
    /* A cell is an element, read as the prelude gives it to any kernel. */
    LAYOUT_PIXELS,
    /* A cell is 16 bytes of a row as it lies in memory: a uvec4 of little-endian words. The rest of
     * a row's last cell holds anything, NaN included. On llvmpipe this is the fast layout: a fetch
     * costs the same whatever its size, and host memory is read in place. */
    LAYOUT_PACKED
};

enum {
    MAX_PASS_UNIFORMS = 16,
    MAX_HOST_STORES = 8,
    MAX_RESULTS = 32,
    MAX_WORK_GROUPS = 65535,
    /* Loop iterations that one fragment of a built-in shader may spend, over all its loops. This
     * keeps under llvmpipe's cap of 65,535, and one fragment short of any watchdog. */
    MAX_FRAGMENT_ITERATIONS = 8192
};

struct pass_input {
    const char *name;
    struct store *store;
    enum layout layout;
    struct footprint footprint;
    bool linear;
    fragma_border border;   /* Overrides the shader's pragma. */
    struct carry *carry;    /* Takes the place of `store` from a loop's second step on. */
    fragma_mipmaps mipmaps; /* Overrides the shader's pragma. */
    int depth;              /* As `pass_desc.depth`, for `store`. */
    enum levels levels;     /* The engine's own. */
};

/* In LAYOUT_PACKED a fragment may write a block of cells, in row order, through an array output of
 * block_x * block_y elements. */
struct pass_output {
    struct store *store;
    enum layout layout;
    int block_x, block_y; /* 0 counts as 1. */
};

/* `values` are floats or 32-bit integers, as the shader declares, and are copied. */
struct pass_uniform {
    const char *name;
    const void *values;
    int count;
};
#define UNIFORM_OF(type, name, ...)                                                                \
    {                                                                                              \
        name, (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)      \
    }
#define UNIFORM_INTS(name, ...) UNIFORM_OF(int32_t, name, __VA_ARGS__)
#define UNIFORM_UINTS(name, ...) UNIFORM_OF(uint32_t, name, __VA_ARGS__)
#define UNIFORM_FLOATS(name, ...) UNIFORM_OF(float, name, __VA_ARGS__)

/* A buffer of a compute shader. Unlike a store it is read and written in place, pass after pass. It
 * is on the host between passes, and grows with zeros to what a shader's block needs. */
struct storage {
    int references;
    size_t size;
    void *bytes;
    bool sets_length; /* Its size is not rounded up as a driver rounds that of a block. */
};

enum { STORAGE_IMAGE_HEADER = 4 }; /* The words before an image's first. */

/* With one reference and a copy of `bytes`, which may be NULL for zeros. NULL without memory. */
struct storage *storage_create(const void *bytes, size_t size);

/* The same for an image of `size`, laid out as shaders/prelude_storage_image.glsl has it. `values`
 * are rows without padding. */
struct storage *storage_create_image(const void *values, const int size[3], int channels,
                                     fragma_type type);
void storage_release(struct storage *storage); /* Accepts NULL. */

/* How a user's own compute shader is dispatched. The pass's `work` is that of one group. */
struct work_groups {
    int counts[3]; /* The first, and the product of the others, are at most MAX_WORK_GROUPS. */
    /* What a group writes of the output, so that the pass can be paged. Footprints must then cover
     * every block that a page meets. Zeros where groups do not follow the output. */
    int block_width, block_height;
    /* As the source lists them. A pass that has any is never paged, and makes the job wait. */
    struct storage *storage[MAX_STORAGE];
};

/* One fragment runs per block of the outputs, whose grids must agree in that. Lists end at the
 * first empty entry. Outputs come in the shader's order of declaration. Inputs that the shader does
 * not use are ignored, and so are uniforms. */
struct pass_desc {
    struct shader *shader;
    struct pass_input inputs[MAX_INPUTS];
    struct pass_output outputs[MAX_OUTPUTS];
    struct pass_uniform uniforms[MAX_PASS_UNIFORMS];
    const struct pass_uniform *more_uniforms; /* For lists of any length. May be NULL. */
    /* A list that is not copied, so its values can change between submissions. May be NULL. */
    const struct pass_uniform *live_uniforms;
    double work; /* Roughly the fetches of one fragment: sizes first tiles, and weighs progress. */
    /* Spends a few instructions on each fetch to compile once, whether the stores are whole, paged
     * or folded. For large built-in shaders that only fetch. */
    bool any_storage;
    /* The shader writes its blocks by itself, through the functions of shaders/prelude_store.glsl,
     * so they may be of any size. Its outputs are in LAYOUT_PACKED. Needs `op_limits.in_place`. */
    bool scatters;
    /* For a compute shader, which writes one intermediate of one or four f32. It is copied. */
    const struct work_groups *groups;
    /* A user's shader is widened: see op_can_widen(). The engine then chooses the layouts. */
    bool widens;
    int elements; /* The engine's own. */
    /* The outputs are volumes: their rows are those of so many slices. 0 is a picture. With this
     * or `widens`, a footprint is either zero or footprint_around(), in elements. */
    int depth;
};

/* Stores as rows without padding. */
struct host_call {
    void *data;
    int step;
    const void *inputs[MAX_HOST_STORES];
    void *outputs[MAX_HOST_STORES];
};

/* Host code. Without outputs it may run after later passes have been issued, so it never holds up
 * the device: that suits a last level that ends in the caller's memory, or a check that can only
 * fail the job. With outputs it makes the job wait, and fragma_job_submit() refuses it by `name`.
 * It may run again after a reset, and does for each submission. `data` must last as long as the
 * job: take it from op_allocate(). */
struct host_desc {
    fragma_status (*function)(const struct host_call *call);
    void *data;
    struct store *inputs[MAX_HOST_STORES];
    struct store *outputs[MAX_HOST_STORES];
    const char *name; /* Static. Such as "a heat map". */
};

/* What an operation may choose its passes by. */
struct op_limits {
    bool software;
    /* Passes that write only LAYOUT_PACKED store straight into host memory, and a fragment takes a
     * run of positions: see op_shader(). */
    bool in_place;
    int max_outputs; /* Output locations that a built-in pass should keep to: 4 to 8. */
    int max_texture;
    uint64_t max_memory;
    /* Cells that one fragment may read from one input and still be paged: 256 at the least. */
    int max_footprint;
    int64_t max_window; /* Cells of one input that fit the device at once, with room to spare. */
    bool filters_f32;   /* Linear filtering works on f32 arrays. It always does on f16 and u8. */
    const struct glsl_target *glsl;
};

/* An array as its user sees it. Its store has the shape that dims_storage() gives. */
struct array_spec {
    struct dims dims;
    fragma_type type;
    fragma_alpha alpha;
};

struct op {
    fragma_status status;
    fragma_context *context;
    struct op_limits limits;

    /* The engine's own. */
    fragma_job *job;
    bool blocking;
    struct op_mark {
        size_t tasks, stores;
        struct argument *arguments;
    } mark;
    struct loop *loop;
    struct op_result {
        struct store *store;
        fragma_array *into, **handle;
        struct array_spec spec;
        struct store *written; /* What the operation was given: `store`, or one on the way to it. */
    } results[MAX_RESULTS];
    int result_count;
};

/* `job` is the descriptor's, so NULL for a blocking call. Needs no op_end() if it fails. */
fragma_status op_begin(struct op *op, fragma_context *context, fragma_job *job);

/* Those that a blocking call would have. */
struct op_limits op_limits_of(fragma_context *context);

/* Runs the work if the call blocks, and hands out the results. */
fragma_status op_end(struct op *op);

/* Makes a failure stick. Returns whether all is still well. */
bool op_check(struct op *op, fragma_status status);

void op_log(struct op *op, fragma_log_level level, const char *format, ...) FRAGMA_PRINTF(3, 4);

/* Zeroed memory that lasts as long as the job. */
void *op_allocate(struct op *op, size_t size);

/* The shape and alpha of an array that is not NULL. */
struct shape array_shape(const fragma_array *array);
fragma_alpha array_alpha(const fragma_array *array);
struct array_spec array_spec(const fragma_array *array);

/* An array that is held outlasts fragma_array_destroy(). After its context has gone, its spec
 * remains, and operations refuse it. */
void array_hold(fragma_array *array);
void array_release(fragma_array *array);

/* All zeros for NULL. */
struct shape store_shape(const struct store *store);

/* The size of a shape's grid in a layout. */
struct rect layout_grid(struct shape shape, enum layout layout);

/* An array's present contents. Refuses NULL, another context's array, one that is not ready, and
 * one that is no picture. */
struct store *op_input(struct op *op, fragma_array *array);

/* The store that becomes `into`, or else a new array in `*handle`. Call it after op_input().
 * If `into` has another type, op_end() converts into it as fragma_convert() would. */
struct store *op_result(struct op *op, struct shape shape, fragma_alpha alpha, fragma_array *into,
                        fragma_array **handle);

/* The same two for arrays of any shape and type. */
struct store *op_input_nd(struct op *op, fragma_array *array);
struct store *op_result_nd(struct op *op, const struct array_spec *spec, fragma_array *into,
                           fragma_array **handle);

/* Hands out, as a new array in `*handle`, a store that this operation has written. */
void op_hand_out(struct op *op, struct store *store, const struct array_spec *spec,
                 fragma_array **handle);

/* A store as an array, for the caller to destroy, that public operations can read on `op->job`. */
fragma_array *op_lend(struct op *op, struct store *store, const struct array_spec *spec);

/* Makes fragma_job_submit() refuse the job, since this operation holds only for the data as it is
 * now. `name` is static. */
void op_forbid_submitting(struct op *op, const char *name);

/* The passes that the job holds so far. */
int op_pass_count(const struct op *op);

/* An intermediate, freed after its last use. One that is too large for the device, and is read only
 * by the passes that follow, is computed a page at a time and never exists whole. */
struct store *op_scratch(struct op *op, struct shape shape);

/* A constant that takes no memory on the host. */
struct store *op_zeros(struct op *op, struct shape shape);

/* A constant that `fill` writes into zeroed rows without padding, at once. The context keeps recent
 * tables by `fill` and the bytes of `key`, so the key must have no padding. */
struct store *op_table(struct op *op, struct shape shape, void (*fill)(const void *key, void *rows),
                       const void *key, size_t key_size);

/* A constant too large to keep, whose rows without padding `read` computes as pages need them.
 * `data` must last as long as the job. */
struct store *op_stream(struct op *op, struct shape shape, fragma_read_callback read, void *data);

/* The same bytes under another shape of the same size, if that costs nothing: so where the caller
 * gave the store as unpadded memory or a stream. Otherwise NULL, which is no failure. A stream
 * counts as padded where a copy is, so that a file gives the same bits streamed or loaded. */
struct store *op_reshape(struct op *op, struct store *store, struct shape shape);

/* A file of shaders/ after a preamble, which is usually #define lines. Cached by both. Its cost
 * must not depend on the data, and it must respect MAX_FRAGMENT_ITERATIONS.
 *
 * A fragment may call main() for many positions. Uniforms are then read only once, and global
 * variables start anew at each position. A shader that defines `void fg_prepare()` has that called
 * once for each fragment, in every style, for work that does not depend on the position. Its global
 * variables are then its own to reset. */
struct shader *op_shader(struct op *op, const char *file, const char *preamble, ...)
    FRAGMA_PRINTF(3, 4);

/* A shader that holds users' code, and is guarded against the loop cap and uneven cost. Cached by
 * its text, and compiled at once. */
struct shader *op_user_shader(struct op *op, const struct source_desc *desc);

/* Whether it pays to run a user's shader in place, with main() called for groups of neighbouring
 * elements. The pass needs only its shader, its outputs, and the names and mipmaps of its inputs.
 * Its outputs will be in LAYOUT_PACKED, and so must be what it carries from step to step. */
bool op_can_widen(const struct op *op, const struct pass_desc *desc);

void op_pass(struct op *op, const struct pass_desc *desc);
void op_host(struct op *op, const struct host_desc *desc);

/* The passes and host tasks between these two run `steps` times, numbered from `first_step`. */
void op_begin_loop(struct op *op, int first_step, int steps);
void op_end_loop(struct op *op);

/* Inside a loop: it ends early after a step in which each store given here holds 0, as one u32. The
 * job then waits after each step, and cannot be submitted. */
void op_loop_while(struct op *op, struct store *flag);

/* How a loop has ended, for host tasks that follow it. */
struct loop_end {
    int steps;
    bool settled; /* Its flags were 0, be it at the last step. */
};

/* Inside a loop. The result lasts as long as the job. */
const struct loop_end *op_loop_end(const struct op *op);

/* Inside a loop: what the step before wrote to `output`, in the layout that it was written in. */
struct carry *op_carry(struct op *op, struct store *output);

/* The store, or a twin of it, that passes read in this layout without converting it each time. */
struct store *op_in_layout(struct op *op, struct store *store, enum layout layout);

/* Whether a pass that can read or write this store in either layout should take LAYOUT_PIXELS: so
 * where words would need a conversion that costs more than they save. */
bool op_prefers_pixels(const struct op *op, const struct store *store);

/* Copies a store into another of the same shape. */
void op_copy(struct op *op, struct store *from, struct store *to);

/* As op_copy(), leaving `to` in LAYOUT_PIXELS. The two may differ in what a texture converts. */
void op_copy_to_pixels(struct op *op, struct store *from, struct store *to);

/* Whether a store is the caller's own memory, stream or texture. */
bool store_is_external(const struct store *store);

/* Whether it is the caller's texture. False for NULL. */
bool store_is_texture(const struct store *store);

/* How a shader reads the input of this name. */
enum input_use shader_input_use(const struct shader *shader, const char *name);
const struct source *shader_source(const struct shader *shader);
const char *shader_name(const struct shader *shader);

/* The device memory that a store takes as one plain texture, or UINT64_MAX where none holds it. */
uint64_t op_texture_bytes(const struct op *op, const struct store *store);

/* A 64-bit store as f32, with a notice that names `operation`. Any other store as it is. */
struct store *op_narrow(struct op *op, struct store *store, const char *operation);

#endif
