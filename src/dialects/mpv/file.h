/* A parsed shader file. No GL is called here. Strings point into the file's own text. */
#ifndef MPV_FILE_H
#define MPV_FILE_H

#include "base/shape.h"
#include "dialects/mpv/expression.h"
#include "dialects/mpv/words.h"

#include <fragma/kernel.h>

enum { MPV_MAX_BINDS = 16 };

/* In the order in which they fire. */
enum mpv_stage {
    MPV_RGB,
    MPV_LUMA,
    MPV_CHROMA,
    MPV_ALPHA,
    MPV_XYZ,
    MPV_CHROMA_SCALED,
    MPV_ALPHA_SCALED,
    MPV_NATIVE,
    MPV_MAINPRESUB,
    MPV_MAIN,
    MPV_LINEAR,
    MPV_SIGMOID,
    MPV_PREKERNEL,
    MPV_POSTKERNEL,
    MPV_SCALED,
    MPV_PREOUTPUT,
    MPV_OUTPUT,
    MPV_STAGE_COUNT
};
extern const char *const mpv_stage_names[MPV_STAGE_COUNT];

struct mpv_pass {
    struct mpv_place place, body_place;
    const char *body;
    const char *label; /* Or NULL. */
    uint32_t stages;   /* One bit for each. */
    const char *binds[MPV_MAX_BINDS];
    int bind_count;
    const char *save;                          /* Or NULL. */
    struct mpv_expression width, height, when; /* Empty where absent. */
    int components;                            /* Or 0. */
    double offset_x, offset_y;
    bool align;
    int block[2], threads[2]; /* Of a COMPUTE pass, or zeros. */
};

/* Rows without padding, in one piece with their length so that they can be a cache's key. */
struct mpv_texels {
    uint64_t length;
    unsigned char bytes[];
};

/* A TEXTURE or BUFFER block. */
struct mpv_table {
    struct mpv_place place;
    const char *name;
    int dimensions, size[3];
    struct shape shape; /* The slices of a 3-D table lie one below the other. */
    bool linear;
    fragma_border border;
    struct mpv_texels *texels; /* Or a buffer's first bytes. */
    bool is_buffer, is_storage;
    char *members; /* Of a buffer: its VAR lines as GLSL. */
    /* What a buffer or a STORAGE texture holds now. NULL until fragma_mpv_create() has made it. */
    struct storage *storage;
};

enum mpv_param_type { MPV_UNTYPED, MPV_FLOAT, MPV_INT, MPV_UINT, MPV_DEFINE };

struct mpv_param {
    struct mpv_place place;
    const char *name;
    enum mpv_param_type type;
    bool is_enum;
    bool is_constant;     /* CONSTANT or DEFINE: a body may use it in constant expressions. */
    bool is_set;          /* By the caller. */
    const char **choices; /* An ENUM's names, which stand for 0, 1, and so on. */
    int choice_count;
    double value, minimum, maximum;
};

struct mpv_file {
    char *path, *text;
    struct mpv_pass *passes;
    struct mpv_table *tables;
    struct mpv_param *params;
    int pass_count, table_count, param_count;
};

/* `source` need not be terminated. Errors read "path:line: cause". The file must be freed even
 * after a failure. */
fragma_status mpv_file_parse(struct mpv_file *file, const char *path, const char *source,
                             size_t length);
void mpv_file_free(struct mpv_file *file);

/* The value of a parameter or of an ENUM's name. False where the file has no such thing. */
bool mpv_file_value(const struct mpv_file *file, const char *name, double *value);

/* Applies "NAME=VALUE" or "SHADER/NAME=VALUE". */
fragma_status mpv_set_param(struct mpv_file *files, int file_count, const char *setting);

#endif
