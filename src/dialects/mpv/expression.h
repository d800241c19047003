/* The reverse Polish expressions of WIDTH, HEIGHT and WHEN. */
#ifndef MPV_EXPRESSION_H
#define MPV_EXPRESSION_H

#include "dialects/mpv/words.h"

enum mpv_term_kind {
    MPV_TERM_NUMBER,
    MPV_TERM_PARAM,
    MPV_TERM_WIDTH,
    MPV_TERM_HEIGHT,
    MPV_TERM_OPERATOR
};

struct mpv_term {
    enum mpv_term_kind kind;
    const char *word; /* The parameter, the texture or the operator. */
    float number;
};

struct mpv_expression {
    struct mpv_place place;
    char *text; /* As it was written. */
    struct mpv_term *terms;
    int count;
};

/* Replaces the expression, which then points into `words`. It is checked to give one value. */
fragma_status mpv_expression_parse(struct mpv_expression *expression, struct mpv_place place,
                                   const char *directive, char *words);
void mpv_expression_free(struct mpv_expression *expression);

/* Gives the value of a parameter or size, or false for a texture that does not exist. */
typedef bool (*mpv_lookup)(const void *scope, const struct mpv_term *term, float *value);

/* Returns NULL, or the name of a texture that does not exist. Works in floats, as mpv does, so that
 * a ratio exactly on a shader's threshold falls on the same side. */
const char *mpv_expression_evaluate(const struct mpv_expression *expression, mpv_lookup lookup,
                                    const void *scope, float *value);

#endif
