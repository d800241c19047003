/* Edits of a shader's tokens. They are gathered while a tree of statements points into the tokens,
 * in any order, and applied together. */
#ifndef GLSL_REWRITER_H
#define GLSL_REWRITER_H

#include "glsl/unit.h"

/* Starts as {unit, tokens}. */
struct rewriter {
    struct unit *unit;
    const struct tokens *tokens;
    struct tokens added;
    struct edit *edits;
    size_t count, capacity;
    struct token place; /* Generated tokens go on its line. */
};

/* Each starts an edit, to which the calls below add. Edits must not overlap, and those at one place
 * keep their order. */
void rewriter_replace(struct rewriter *rewriter, struct span span);
void rewriter_insert_before(struct rewriter *rewriter, struct span span);
void rewriter_insert_after(struct rewriter *rewriter, struct span span);

void rewriter_add(struct rewriter *rewriter, struct span span);

/* Adds generated code, which has a space between all of its tokens. */
void rewriter_say(struct rewriter *rewriter, const char *code);

/* Frees the rewriter. Unless it made no edit or the unit has failed, `*result` is freed, and then
 * gets the edited tokens. It may be the rewriter's own tokens. */
void rewriter_finish(struct rewriter *rewriter, struct tokens *result);

#endif
