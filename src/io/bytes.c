#include "io/bytes.h"

size_t bytes_find(struct bytes bytes, struct bytes wanted)
{
    for (size_t offset = 0; offset < bytes.size; offset++) {
        const uint8_t *first = memchr(bytes.data + offset, wanted.data[0], bytes.size - offset);
        offset = first ? (size_t)(first - bytes.data) : bytes.size;
        if (!first || bytes_start_with(bytes_from(bytes, offset), wanted))
            return offset;
    }
    return bytes.size;
}

static inline void swap_values(uint8_t *values, size_t size, size_t value_size)
{
    for (size_t at = 0; at + value_size <= size; at += value_size)
        for (size_t i = 0; i < value_size / 2; i++) {
            const uint8_t low = values[at + i];
            values[at + i] = values[at + value_size - 1 - i];
            values[at + value_size - 1 - i] = low;
        }
}

void bytes_swap(void *values, size_t size, size_t value_size)
{
    /* Constant sizes compile to swap instructions. */
    if (value_size == 2)
        swap_values(values, size, 2);
    else if (value_size == 4)
        swap_values(values, size, 4);
    else if (value_size > 1)
        swap_values(values, size, value_size);
}
