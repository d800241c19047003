/* Decoding through stb_image, for formats whose own file has vetted the header. */
#ifndef IO_STB_H
#define IO_STB_H

#include "io/codec.h"

struct stb_input {
    const char *title;
    struct bytes header, rest; /* stb_image reads one after the other. */
    uint64_t width, height;
    uint64_t channels;    /* At most. */
    uint64_t least_bytes; /* What `rest` needs at the format's best compression. */
    bool doubtful_alpha;  /* A fourth channel that is all 0 or all 255 is only padding. */
};

/* Checks the size, and fills `decoding->image`. Fails where stb_image reads past the end. */
fragma_status decode_with_stb(struct decoding *decoding, struct stb_input input);

#endif
