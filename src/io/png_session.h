/* What reading and writing PNG through libpng share. */
#ifndef IO_PNG_SESSION_H
#define IO_PNG_SESSION_H

#include "io/codec.h"

#include <png.h>

#define XMP_KEY "XML:com.adobe.xmp"
#define INCHES_PER_METRE (1 / 0.0254)

#define FIXED_POINT_ONE 1e5

/* Lives in the caller of the function that calls setjmp(), so that a jump cannot spoil it. */
struct session {
    png_structp png;
    png_infop info;
    fragma_status status; /* Of the first failure. */
    struct decoding *decoding;
    uint64_t offset;    /* Of the next byte to read. */
    uint64_t allocated; /* For chunks other than the pixels. */
    bool has_profile;   /* libpng has warned of one. */
    fragma_sink *sink;
    const struct notices *notices;
};

static inline void relax_limits(png_structp png)
{
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_benign_errors(png, 1);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
}

#endif
