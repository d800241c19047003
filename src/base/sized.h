/* Public structs that start with their own size, as callers older or newer than the library pass
 * them. */
#ifndef BASE_SIZED_H
#define BASE_SIZED_H

#include <fragma/fragma.h>
#include <fragma/gl.h>
#include <fragma/video.h>

/* Where a descriptor has its field `reserved`, or 0. A later release can give that field a meaning
 * only if no program got away with setting it. */
#define RESERVED_IN(name) fragma_##name##_desc : offsetof(fragma_##name##_desc, reserved)
#define RESERVED_OFFSET(desc)                                                                      \
    _Generic(desc, RESERVED_IN(adopt), RESERVED_IN(context), RESERVED_IN(color),                   \
             RESERVED_IN(array), RESERVED_IN(call), RESERVED_IN(compare), RESERVED_IN(dot),        \
             RESERVED_IN(effect_pass), RESERVED_IN(effect_run), RESERVED_IN(effect_shader),        \
             RESERVED_IN(eval), RESERVED_IN(fold), RESERVED_IN(color_transform),                   \
             RESERVED_IN(mpv_frame), RESERVED_IN(run), RESERVED_IN(profile), RESERVED_IN(scan),    \
             RESERVED_IN(sampling), RESERVED_IN(load), RESERVED_IN(video), default : 0)

/* Copies a caller's descriptor, or NULL, into a local one. Fields that the caller does not know
 * become zero; fields that the library does not know must be zero. */
#define READ_DESC(local, given) sized_read(&(local), sizeof(local), RESERVED_OFFSET(local), (given))

/* Copies as much of a local struct as the caller's has room for, keeping the caller's size. */
#define WRITE_SIZED(given, local) sized_write((given), &(local), sizeof(local))

fragma_status sized_read(void *local, size_t local_size, size_t reserved, const void *given);
fragma_status sized_write(void *given, const void *local, size_t local_size);

/* Checks the size of a struct that sized_write() will fill later. */
fragma_status sized_check(const void *given);

#endif
