/* A run of directives and the body after it, and the parser of each kind. */
#ifndef MPV_BLOCK_H
#define MPV_BLOCK_H

#include "dialects/mpv/words.h"

#define MPV_MARK "//!" /* What starts a directive. */

struct mpv_param;
struct mpv_pass;
struct mpv_table;

struct mpv_directive {
    struct mpv_place place;
    const char *name;
    char *rest;
};

struct mpv_block {
    struct mpv_directive *directives;
    int count;
    char *body;
    struct mpv_place place, body_place;
};

/* Each fills a zeroed struct, and cuts the block's text into words as it goes. */
fragma_status mpv_parse_pass(const struct mpv_block *block, struct mpv_pass *pass);
fragma_status mpv_parse_table(const struct mpv_block *block, struct mpv_table *table);
fragma_status mpv_parse_buffer(const struct mpv_block *block, struct mpv_table *table);
fragma_status mpv_parse_param(const struct mpv_block *block, struct mpv_param *param);

/* Finds a directive among those that a kind of block takes. */
fragma_status mpv_identify(const struct mpv_directive *directive, const char *kind,
                           const char *const *names, int count, int *index);

/* Overwrites line comments with spaces. */
void mpv_blank_comments(char *text);

#endif
