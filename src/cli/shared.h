/* The options that commands have in common. Zero is each one's default. */
#ifndef CLI_SHARED_H
#define CLI_SHARED_H

#include "cli/options.h"
#include "cli/rate.h"

enum backend_kind { BACKEND_AUTO, BACKEND_EGL, BACKEND_GLFW };

struct raw_frames {
    struct extent extent;
    const char *layout; /* NULL without --raw. */
};

struct shared_options {
    bool help, version, quiet, verbose;
    const char *device;
    int api;        /* A fragma_api. */
    int pass_style; /* A fragma_pass_style. */
    int backend;    /* An enum backend_kind. */
    double tile_ms;
    int max_texture;
    uint64_t max_memory;
    const char *profile;

    /* READS_FILES */
    struct raw_frames raw;
    uint64_t max_pixels;
    int decimal;     /* A fragma_decimal. */
    int matrix;      /* A fragma_matrix. */
    int color_range; /* A fragma_range. */
    struct rate fps;

    /* WRITES_FILES */
    int format; /* A fragma_format. */
    int quality, compression;
    bool lossless, progressive;
    bool keep_metadata, strip;

    /* TAKES_FOLDERS */
    bool recursive, update;

    /* PRINTS_JSON */
    bool json;
};

enum { READS_FILES = 1, WRITES_FILES = 2, PRINTS_JSON = 4, TAKES_FOLDERS = 8 };

struct option_group {
    const char *title;
    unsigned trait; /* The commands with this trait take the group. 0 for all. */
    const struct option *options;
};

/* Ends with {0}. */
extern const struct option_group shared_groups[];

/* The formats that can be written, by name. */
extern const struct choice output_formats[];

#endif
