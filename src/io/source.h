/* What codecs need of a source, beyond the public calls. Its errors name the file. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "io/bytes.h"

#include <fragma/io.h>

/* Shows at least `size` (up to 4096) of the next bytes, or all that are left. */
fragma_status source_peek(fragma_source *source, size_t size, struct bytes *bytes);

/* Consumes all that is left. The bytes last as long as the source. */
fragma_status source_read_rest(fragma_source *source, struct bytes *bytes);

/* How many bytes are left, or UINT64_MAX for a pipe. */
uint64_t source_bytes_left(const fragma_source *source);

bool source_is_memory(const fragma_source *source);

/* A descriptor, for the caller to close, in which the rest of the source lies at `*offset`. A pipe
 * is first copied to a scratch file, up to `size` bytes. `*available` is how many there are. */
fragma_status source_detach(fragma_source *source, uint64_t size, int *descriptor, uint64_t *offset,
                            uint64_t *available);

#endif
