/* What the fuzz targets share. */
#ifndef FUZZ_SUPPORT_FUZZ_H
#define FUZZ_SUPPORT_FUZZ_H

#include <fragma/io.h>

#define FORMAT_BIT(name) (1U << FRAGMA_FORMAT_##name)

/* Each target defines this, and aborts where it finds a fault. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Decodes bytes if they are of one of these formats. Aborts unless that gives a readable image or
 * a format error that names the source. */
void fuzz_decode(const uint8_t *data, size_t size, unsigned formats, fragma_decimal decimal);

#endif
