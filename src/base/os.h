/* The few operating-system calls of the core library. */
#ifndef BASE_OS_H
#define BASE_OS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Milliseconds on a clock that never goes back. */
double os_now_ms(void);
void os_sleep_ms(int ms);

/* The host's physical memory, or less where a control group or ulimit allows this process less. 0
 * where it is unknown. */
uint64_t os_memory_bytes(void);

/* Memory aligned to 64 bytes, for os_free_aligned(). Not cleared. */
void *os_allocate_aligned(size_t size);
void os_free_aligned(void *memory);

/* An unnamed file that vanishes when it is closed, or NULL with errno set. */
FILE *os_temporary_file(void);
bool os_seek(FILE *file, uint64_t offset);

/* Makes one folder. Whoever writes into it learns whether that worked. */
void os_make_folder(const char *path);

#endif
