/* What reading and writing JPEG through libjpeg-turbo share. */
#ifndef IO_JPEG_SESSION_H
#define IO_JPEG_SESSION_H

#include "io/codec.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#define EXIF_PREFIX LITERAL("Exif\0\0")
#define XMP_PREFIX LITERAL("http://ns.adobe.com/xap/1.0/\0")

enum {
    EXIF_AND_XMP_MARKER = JPEG_APP0 + 1,
    ICC_MARKER = JPEG_APP0 + 2,
    PHOTOSHOP_MARKER = JPEG_APP0 + 13,
    LARGEST_SEGMENT = 65533,
    BUFFER_BYTES = 65536
};

/* Lives in the caller of the function that calls setjmp(), so that a jump cannot spoil it. */
struct session {
    struct jpeg_error_mgr errors;
    jmp_buf exit;
    fragma_status status;
    JOCTET *buffer; /* Of BUFFER_BYTES, from libjpeg's pool. */

    struct decoding *decoding;
    struct jpeg_source_mgr source;
    uint64_t offset; /* In the file, of what follows the buffer. */

    const struct encoding *encoding;
    struct jpeg_destination_mgr destination;
};

/* Leaves through `exit` unless all is well. */
static inline void session_check(struct session *session, fragma_status status)
{
    session->status = status;
    if (status)
        longjmp(session->exit, 1);
}

#endif
