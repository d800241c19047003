/* What codecs need of a source, beyond the public calls. Its errors name the file. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "io/bytes.h"
#include "io/file_stamp.h"

#include <fragma/io.h>

/* Shows at least `size` (up to 4096) of the next bytes, or all that are left. */
fragma_status source_peek(fragma_source *source, size_t size, struct bytes *bytes);

/* Takes over all that is left, for source_read_at(). Up to `most` bytes go into memory, where they
 * last as long as the source. With more, `*bytes` is left empty, and the file stays on disk; a pipe
 * is then copied to a scratch file if `may_copy`, and otherwise `*size` is UINT64_MAX. */
fragma_status source_hold(fragma_source *source, uint64_t most, bool may_copy, struct bytes *bytes,
                          uint64_t *size);

/* Reads what is held. `*got` is less only at the end. */
fragma_status source_read_at(fragma_source *source, uint64_t offset, void *to, size_t size,
                             size_t *got);

/* How many bytes are left, or UINT64_MAX for a pipe. */
uint64_t source_bytes_left(const fragma_source *source);

/* The file as it was when it was opened, for those who go on reading it by themselves. */
struct file_stamp source_stamp(const fragma_source *source);

/* Fails if the file has been written to since. */
fragma_status source_check_unchanged(const fragma_source *source);

bool source_is_memory(const fragma_source *source);

/* A descriptor, for the caller to close, in which the rest of the source lies at `*offset`. A pipe
 * is first copied to a scratch file, up to `size` bytes. `*available` is how many there are. */
fragma_status source_detach(fragma_source *source, uint64_t size, int *descriptor, uint64_t *offset,
                            uint64_t *available);

#endif
