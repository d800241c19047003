#include "io/bytes.h"

size_t bytes_find(struct bytes bytes, struct bytes wanted)
{
    size_t offset = 0;
    while (offset < bytes.size && !bytes_start_with(bytes_from(bytes, offset), wanted))
        offset++;
    return offset;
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
