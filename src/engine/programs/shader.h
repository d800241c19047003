/* The program cache: sources, each with the variants that have been compiled from it. */
#ifndef ENGINE_SHADER_H
#define ENGINE_SHADER_H

#include "engine/context.h"
#include "gl/program.h"
#include "glsl/assemble.h"
#include "plan/tiles.h"

/* Where a uniform's value comes from. glsl/assemble.h and shaders/tile.vert.glsl say what each is.
 */
enum supply {
    SUPPLY_PASS,
    SUPPLY_TARGET,
    SUPPLY_TARGET_SIZE,
    SUPPLY_TARGET_DEPTH,
    SUPPLY_STEP,
    SUPPLY_FOLD_SHIFT,
    SUPPLY_ZERO,
    SUPPLY_KEEPS_FAULTS,
    SUPPLY_PROBE_COUNT,
    SUPPLY_PROBE_TILE,
    SUPPLY_PROBE_SCALE,
    SUPPLY_TILE,
    SUPPLY_RUN,
    SUPPLY_FAULT_FLAG,
    SUPPLY_GROUP_BLOCK,
    SUPPLY_STORED,
    SUPPLY_STORED_PITCH,
    SUPPLY_WINDOW, /* The rest are of an input. */
    SUPPLY_GRID,
    SUPPLY_EXTENT,
    SUPPLY_EXTENT3,
    SUPPLY_ALPHA,
    SUPPLY_PITCH,
    SUPPLY_SHIFT
};

struct compiled {
    struct compiled *next;
    struct variant variant;
    struct program program; /* Not ready until it is compiled, nor after a reset. */
    struct supplier {
        enum supply supply;
        int input; /* Or output. */
    } * suppliers; /* By uniform. */
    struct pace pace;
    /* Hashes of the bindings that it has been drawn with. Drivers compile again for each. */
    uint32_t warm[8];
    unsigned warm_count;
};

struct shader {
    struct node node;
    int references; /* It stays cached at 0. */
    char *key, *name;
    uint64_t hash;
    struct source *source;
    bool from_user;
    bool compiles;   /* A variant has. */
    bool only_draws; /* It does not compile as a compute shader. */
    struct compiled *variants;
};

/* A reference to a cached or new shader. Calls no GL, but to probe the driver for a deep one. */
fragma_status shader_get(fragma_context *context, const struct source_desc *desc, bool from_user,
                         struct shader **shader);

/* Accepts NULL. */
void shader_release(struct shader *shader);

enum cost shader_cost(const struct shader *shader);

/* The variant for whole, plain textures and the source's own pragmas. */
struct variant shader_plain_variant(const fragma_context *context, const struct shader *shader);

/* Finds or adds a variant, which lasts as long as the shader. It may have yet to be compiled. */
fragma_status shader_find_variant(struct shader *shader, const struct variant *variant,
                                  struct compiled **compiled);

/* Starts to compile a variant, unless that has begun, and says whether the driver is still at it.
 */
fragma_status shader_start(fragma_context *context, struct shader *shader,
                           struct compiled *compiled, bool *busy);

/* Makes a variant ready, from wherever it has got to. */
fragma_status shader_compile(fragma_context *context, struct shader *shader,
                             struct compiled *compiled);

/* Deletes every program, and forgets how fast it was. */
void shaders_forget_programs(fragma_context *context);

/* Frees shaders that nothing refers to: all, or the oldest where there are many. Works without a
 * current context too, and then frees only what is on the host. */
void shaders_trim(fragma_context *context, bool everything);

#endif
