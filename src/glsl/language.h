/* Versions and extensions: the GLSL that a shader was written in, and the GLSL it is compiled as.
 */
#ifndef GLSL_LANGUAGE_H
#define GLSL_LANGUAGE_H

#include "glsl/description.h"
#include "glsl/unit.h"

struct language {
    /* The desktop version that matches the shader's #version, or 0 where it has none. */
    int written;
    bool es;
    int version;
    /* Extensions that fill what `version` lacks. Each may be NULL. */
    const char *shader5, *packing, *conversions;
    bool has_precise, has_gather, has_packing;
};

/* A shader keeps its own #version where the device takes it. Any other gets the device's best. */
struct language language_choose(struct unit *unit, struct span file,
                                const struct glsl_target *target);

/* A shader without a #version counts as written in that of the first file it includes. */
void language_note_version(struct language *language, const char *number);

/* The oldest version, which has the fewest keywords. */
struct language language_floor(struct language language);

void language_write_version(struct text *text, const struct language *language);
void language_write_extensions(struct text *text, const struct language *language);

/* Whether a shader can use an extension, be it the device's or an absorbed one. */
bool language_has_extension(const struct glsl_target *target, const char *name);

/* Whether every version that fragma compiles has what this extension gave. */
bool language_absorbs(const char *extension);

#endif
