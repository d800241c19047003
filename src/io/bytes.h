/* Runs of bytes, and the order of bytes in a value. */
#ifndef IO_BYTES_H
#define IO_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct bytes {
    const uint8_t *data;
    size_t size;
};

/* A string literal, which may hold zeros, without its terminator. */
#define LITERAL(text) ((struct bytes){(const uint8_t *)(text), sizeof(text) - 1})

static inline struct bytes bytes_of(const char *string)
{
    return (struct bytes){(const uint8_t *)string, strlen(string)};
}

static inline struct bytes bytes_from(struct bytes bytes, size_t offset)
{
    return offset < bytes.size ? (struct bytes){bytes.data + offset, bytes.size - offset}
                               : (struct bytes){bytes.data, 0};
}

static inline bool bytes_start_with(struct bytes bytes, struct bytes start)
{
    return bytes.size >= start.size && memcmp(bytes.data, start.data, start.size) == 0;
}

/* A little-endian number of 1 to 4 bytes. Bytes past the end count as zero. */
static inline uint32_t bytes_number(struct bytes bytes, size_t offset, size_t size)
{
    uint32_t number = 0;
    for (size_t i = 0; i < size && offset + i < bytes.size; i++)
        number |= (uint32_t)bytes.data[offset + i] << (8 * i);
    return number;
}

static inline uint32_t bytes_big_number(struct bytes bytes, size_t offset, size_t size)
{
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes_number(bytes, offset + i, 1);
    return number;
}

static inline bool host_is_big_endian(void)
{
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 0;
}

static inline bool is_decimal_digit(int character)
{
    return character >= '0' && character <= '9';
}

static inline bool is_white_space(int character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

/* The offset of the first `wanted`, which is not empty, or `bytes.size`. */
size_t bytes_find(struct bytes bytes, struct bytes wanted);

/* Reverses the bytes of each value of `value_size` in `size` bytes. */
void bytes_swap(void *values, size_t size, size_t value_size);

#endif
