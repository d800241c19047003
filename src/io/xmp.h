/* Keeping an XMP packet true of the picture that it goes with. Both functions edit in place. */
#ifndef IO_XMP_H
#define IO_XMP_H

#include "io/bytes.h"

/* XMP repeats the EXIF orientation. */
void xmp_reset_orientation(uint8_t *xmp, size_t size);

/* Removes what announces parts of a photo that lie outside the packet and are not carried over:
 * gain maps, depth maps, videos and extended XMP. Gives the new size. */
size_t xmp_remove_companions(uint8_t *xmp, size_t size);

#endif
