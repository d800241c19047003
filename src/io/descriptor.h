/* Whole reads and writes on file descriptors. Failures leave their cause in errno. */
#ifndef IO_DESCRIPTOR_H
#define IO_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In place of an offset: wherever the descriptor stands. */
#define CURRENT_OFFSET UINT64_MAX

/* Waits for at least `least` bytes and takes at most `most`. `*got` is less only at the end. */
bool descriptor_read(int descriptor, uint64_t offset, void *to, size_t least, size_t most,
                     size_t *got);
bool descriptor_write(int descriptor, uint64_t offset, const void *from, size_t size);

/* Gives a pipe room for more of a frame, so that both ends wait less. Leaves all else alone. */
void descriptor_widen_pipe(int descriptor);

/* An unnamed file that vanishes when it is closed, or -1. */
int descriptor_open_scratch(void);

#endif
