/* Open files and pipes, always as bytes. Failures leave their cause in errno, and give -1 in place
 * of a descriptor. No descriptor passes to a child process. */
#ifndef OS_DESCRIPTOR_H
#define OS_DESCRIPTOR_H

#include "os/files.h"

enum { OS_INPUT, OS_OUTPUT, OS_ERRORS };

/* In place of an offset: wherever the descriptor stands. Any other offset leaves it there. */
#define CURRENT_OFFSET UINT64_MAX

int os_open_to_read(const char *path);

/* For a pipe or device that exists. */
int os_open_to_write(const char *path);

/* Makes a new file to read and write. It has the permissions of the file `model`, as far as the
 * system allows, or with NULL the usual ones. */
int os_create(const char *path, const char *model);

/* An unnamed file that vanishes when it is closed. */
int os_open_scratch(void);

/* The two share their position. */
int os_duplicate(int descriptor);
bool os_close(int descriptor);

struct os_file os_inspect_descriptor(int descriptor);

/* Moves forward, perhaps by 0, and gives the new position, or -1. */
int64_t os_advance(int descriptor, uint64_t bytes);

/* Waits for at least `least` bytes and takes at most `most`. `*got` is less only at the end. */
bool os_read(int descriptor, uint64_t offset, void *to, size_t least, size_t most, size_t *got);
bool os_write(int descriptor, uint64_t offset, const void *from, size_t size);

/* Gives a pipe room for more of a frame, so that both ends wait less. Leaves all else alone. */
void os_widen_pipe(int descriptor);

#endif
