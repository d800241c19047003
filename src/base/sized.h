/* Public structs that start with their own size, as callers older or newer than the library pass
 * them. */
#ifndef BASE_SIZED_H
#define BASE_SIZED_H

#include <fragma/base.h>

/* Copies a caller's descriptor, or NULL, into a local one. Fields that the caller does not know
 * become zero; fields that the library does not know must be zero. */
#define READ_DESC(local, given) sized_read(&(local), sizeof(local), (given))

/* Copies as much of a local struct as the caller's has room for, keeping the caller's size. */
#define WRITE_SIZED(given, local) sized_write((given), &(local), sizeof(local))

fragma_status sized_read(void *local, size_t local_size, const void *given);
fragma_status sized_write(void *given, const void *local, size_t local_size);

/* Checks the size of a struct that sized_write() will fill later. */
fragma_status sized_check(const void *given);

#endif
