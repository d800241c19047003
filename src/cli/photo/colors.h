/* What resize and convert do about the colours of each file. */
#ifndef CLI_PHOTO_COLORS_H
#define CLI_PHOTO_COLORS_H

#include "cli/output.h"
#include "cli/photo/values.h"

struct color_settings {
    const char *profile;
    struct color background;
};

/* For a command whose settings have a `struct color_settings colors`. */
/* clang-format off */
#define COLOR_OPTIONS(settings, background_help)                                                   \
    {"to-profile", 0, "srgb|FILE", "Convert the colours to sRGB, or to an ICC profile",            \
     OPTION_PATH(settings, colors.profile)},                                                       \
    {"background", 0, "COLOR", background_help,                                                    \
     OPTION_CUSTOM(settings, colors.background, parse_color)}
/* clang-format on */

struct colors {
    const struct color_settings *settings;
    fragma_metadata *target; /* Of --to-profile, or else sRGB. */

    /* For the present file. */
    fragma_color_transform *transform; /* NULL for frames. */
    fragma_metadata *metadata;         /* Of its results. NULL for frames. */
    float background[4];               /* As they encode it. */
    fragma_array *overlay;             /* In their colours, or NULL. */
};

/* The session frees them. */
fragma_status colors_open(struct session *session, const struct color_settings *settings,
                          struct colors **colors);

/* Adds the profile, if it is a file. */
void colors_list_sources(const struct color_settings *settings, struct words *sources);

/* Moves on to a file or stream, and tells its outputs. `overlay` may be NULL. */
fragma_status colors_begin(struct colors *colors, const struct item *item, bool linear,
                           const struct item *overlay, struct output_options *options);

/* Frees what is kept for the present file, which has to go before its context. */
void colors_end(struct colors *colors);

/* Takes an array through fragma_photo(), straight into the output. */
fragma_status put_photo(fragma_array *array, fragma_photo_desc desc, struct output *output);

#endif
