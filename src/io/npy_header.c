#include "io/npy.h"

#include "base/numbers.h"
#include "io/codec.h"

#include <stdio.h>
#include <stdlib.h>

enum { PREAMBLE_BYTES = 10 };

static const struct {
    const char *code;
    fragma_type type;
} dtypes[] = {
    {"u1", FRAGMA_U8},  {"u2", FRAGMA_U16}, {"u4", FRAGMA_U32}, {"u8", FRAGMA_U64},
    {"i1", FRAGMA_I8},  {"i2", FRAGMA_I16}, {"i4", FRAGMA_I32}, {"i8", FRAGMA_I64},
    {"f2", FRAGMA_F16}, {"f4", FRAGMA_F32}, {"f8", FRAGMA_F64}, {"b1", FRAGMA_BOOL},
};

static fragma_status fail_damaged(const char *key)
{
    return FAIL_FORMAT("the NPY header is damaged: it has no valid '%s'", key);
}

static void skip_space(struct bytes *text)
{
    while (text->size && is_white_space(text->data[0]))
        *text = bytes_from(*text, 1);
}

/* Consumes the next character if it is one of `choices`. */
static bool take(struct bytes *text, const char *choices)
{
    skip_space(text);
    if (!text->size || !text->data[0] || !strchr(choices, text->data[0]))
        return false;
    *text = bytes_from(*text, 1);
    return true;
}

/* The text from a key's value on, which is empty where the key is missing. */
static struct bytes find_value(struct bytes dictionary, struct bytes key)
{
    struct bytes text = bytes_from(dictionary, bytes_find(dictionary, key) + key.size);
    if (!take(&text, "'\"") || !take(&text, ":"))
        text.size = 0;
    skip_space(&text);
    return text;
}

static fragma_status parse_type(struct bytes text, struct npy_layout *layout)
{
    if (take(&text, "["))
        return FAIL_FORMAT("NPY arrays of records (structured types) are not supported");
    if (!take(&text, "'\""))
        return fail_damaged("descr");
    layout->swapped = take(&text, host_is_big_endian() ? "<" : ">");
    take(&text, "<>|=");
    char code[16] = "";
    for (size_t i = 0; i + 1 < sizeof code && i < text.size && text.data[i] > '\''; i++)
        code[i] = (char)(text.data[i] & 0x7f);
    for (size_t i = 0; i < COUNT_OF(dtypes); i++)
        if (strcmp(code, dtypes[i].code) == 0) {
            layout->is_mask = dtypes[i].type == FRAGMA_BOOL;
            /* In a picture bool is not u8, in which 1 would stand for 1/255. */
            layout->shape.type = layout->is_mask ? FRAGMA_I8 : dtypes[i].type;
            layout->stored_size = fragma_type_size(dtypes[i].type);
            return FRAGMA_OK;
        }
    /* As NumPy does, take long double to be this machine's. */
    if (code[0] == 'f' && strtoul(code + 1, NULL, 10) == sizeof(long double)) {
        layout->shape.type = FRAGMA_F64;
        layout->stored_size = sizeof(long double);
        return FRAGMA_OK;
    }
    const char *kind = code[0] == 'c'                     ? "complex numbers"
                       : code[0] == 'O'                   ? "Python objects"
                       : code[0] == 'U' || code[0] == 'S' ? "strings"
                       : code[0] == 'M' || code[0] == 'm' ? "dates or times"
                                                          : "this type";
    return FAIL_FORMAT("NPY arrays of %s ('%s') are not supported, only real numbers and bool",
                       kind, code);
}

static fragma_status parse_shape(struct bytes text, struct npy_layout *layout)
{
    int64_t sides[FRAGMA_MAX_RANK] = {0}, rank = 0;
    if (!take(&text, "("))
        return fail_damaged("shape");
    for (; !take(&text, ")"); rank++) {
        if (!text.size || !is_decimal_digit(text.data[0]))
            return fail_damaged("shape");
        int64_t side = 0;
        for (; text.size && is_decimal_digit(text.data[0]); text = bytes_from(text, 1))
            side = MIN(side * 10 + (text.data[0] - '0'), INT64_MAX / 16);
        if (rank < FRAGMA_MAX_RANK)
            sides[rank] = side;
        take(&text, "L"); /* Python 2's long integers. */
        take(&text, ",");
    }
    if (dims_make(rank, sides, &layout->dims) ||
        dims_storage(&layout->dims, layout->shape.type, &layout->shape))
        return FAIL_FORMAT("%s", fragma_last_error());
    return FRAGMA_OK;
}

fragma_status npy_parse_header(struct bytes dictionary, struct npy_layout *layout)
{
    TRY(parse_type(find_value(dictionary, LITERAL("descr")), layout));
    TRY(parse_shape(find_value(dictionary, LITERAL("shape")), layout));
    const struct bytes order = find_value(dictionary, LITERAL("fortran_order"));
    const bool fortran = bytes_start_with(order, LITERAL("True"));
    if (!fortran && !bytes_start_with(order, LITERAL("False")))
        return fail_damaged("fortran_order");
    layout->fortran = fortran && layout->dims.rank > 1 && dims_count(&layout->dims);
    return FRAGMA_OK;
}

uint64_t npy_value_bytes(const fragma_image *image)
{
    return image->form.type && !dims_count(&image->form.dims) ? 0 : shape_bytes(image->shape);
}

static struct dims fewest_dims(struct shape shape, int rank)
{
    if (rank == 3 || shape.channels > 1)
        return (struct dims){3, {shape.height, shape.width, shape.channels}};
    if (rank == 2 || (shape.width > 1 && shape.height > 1))
        return (struct dims){2, {shape.height, shape.width}};
    const int length = MAX(shape.width, shape.height);
    return (struct dims){rank == 1 || length > 1, {length}};
}

struct npy_header npy_make_header(const fragma_image *image, int rank)
{
    const struct image_form form =
        image->form.type ? image->form
                         : (struct image_form){fewest_dims(image->shape, rank), image->shape.type};
    size_t row = 0;
    while (dtypes[row].type != form.type)
        row++;
    const char *order = fragma_type_size(form.type) == 1 ? "|" : host_is_big_endian() ? ">" : "<";

    struct npy_header header = {NPY_MAGIC "\1"};
    const size_t room = sizeof header.bytes - PREAMBLE_BYTES;
    header.bytes[PREAMBLE_BYTES - 2] = (char)room;
    char *text = header.bytes + PREAMBLE_BYTES;
    const int length =
        snprintf(text, room, "{'descr': '%s%s', 'fortran_order': False, 'shape': %s, }", order,
                 dtypes[row].code, dims_name(&form.dims).text);
    memset(text + length, ' ', room - (size_t)length);
    text[room - 1] = '\n';
    return header;
}
