/* Random access to a sink, in place of fragma_sink_write(). Its errors name the file. For a pipe or
 * a device, the bytes wait in a scratch file until the commit. */
#ifndef IO_SINK_H
#define IO_SINK_H

#include <fragma/io.h>

fragma_status sink_write_at(fragma_sink *sink, uint64_t offset, const void *bytes, size_t size);

/* Bytes that have not been written read as zero. */
fragma_status sink_read_at(fragma_sink *sink, uint64_t offset, void *to, size_t size);

#endif
