#include "io/xmp.h"

#include "base/numbers.h"

static const char *const companion_namespaces[] = {
    "http://ns.adobe.com/hdr-gain-map/1.0/",      "http://ns.apple.com/HDRGainMap/1.0/",
    "http://ns.google.com/photos/1.0/container/", "http://ns.google.com/photos/1.0/container/item/",
    "http://ns.google.com/photos/1.0/camera/",    "http://ns.google.com/photos/1.0/depthmap/",
    "http://ns.google.com/photos/1.0/image/",     "http://ns.adobe.com/xmp/note/",
};

#define DECLARATION LITERAL("xmlns:")

/* The prefixes that a packet gives to those namespaces, each with its colon. */
struct prefixes {
    char names[32][48];
    size_t count;
};

void xmp_reset_orientation(uint8_t *xmp, size_t size)
{
    const struct bytes name = LITERAL("tiff:Orientation");
    size_t at = bytes_find((struct bytes){xmp, size}, name) + name.size;
    while (at < size && xmp[at] && strchr("=\"'> ", xmp[at]))
        at++;
    if (at < size && is_decimal_digit(xmp[at]))
        xmp[at] = '1';
}

/* The length of the start of `text` that has none of these characters. */
static size_t span_without(struct bytes text, const char *characters)
{
    size_t length = 0;
    while (length < text.size && !(text.data[length] && strchr(characters, text.data[length])))
        length++;
    return length;
}

/* Gives the length of the attribute that starts `text`, and what is between its quotes. */
static size_t read_attribute(struct bytes text, struct bytes *value)
{
    const size_t quote = span_without(text, "\"'");
    *value = bytes_from(text, quote + 1);
    if (value->size)
        value->size = bytes_find(*value, (struct bytes){text.data + quote, 1});
    return MIN(quote + value->size + 2, text.size);
}

static bool declares_companion(struct bytes attribute)
{
    struct bytes value;
    if (!bytes_start_with(attribute, DECLARATION))
        return false;
    read_attribute(attribute, &value);
    for (size_t i = 0; i < COUNT_OF(companion_namespaces); i++)
        if (value.size == strlen(companion_namespaces[i]) &&
            bytes_start_with(value, bytes_of(companion_namespaces[i])))
            return true;
    return false;
}

static void find_prefixes(struct bytes text, struct prefixes *prefixes)
{
    while (text.size && prefixes->count < COUNT_OF(prefixes->names)) {
        const struct bytes declaration = bytes_from(text, bytes_find(text, DECLARATION));
        text = bytes_from(declaration, DECLARATION.size);
        const size_t length = span_without(text, "= \t\r\n:");
        if (length + 2 <= sizeof prefixes->names[0] && declares_companion(declaration)) {
            char *name = prefixes->names[prefixes->count++];
            memcpy(name, text.data, length);
            name[length] = ':';
        }
    }
}

static bool has_prefix(const struct prefixes *prefixes, struct bytes name)
{
    for (size_t i = 0; i < prefixes->count; i++)
        if (bytes_start_with(name, bytes_of(prefixes->names[i])))
            return true;
    return false;
}

/* The length of the tag that starts `text`. */
static size_t tag_length(struct bytes text)
{
    size_t at = span_without(text, "\"'>");
    for (struct bytes value; at < text.size && text.data[at] != '>';) {
        at += read_attribute(bytes_from(text, at), &value);
        at += span_without(bytes_from(text, at), "\"'>");
    }
    return MIN(at + 1, text.size);
}

/* The length of the element that starts `text`, with all that it holds. */
static size_t element_length(struct bytes text)
{
    size_t at = 0;
    for (ptrdiff_t depth = 0; at < text.size && (depth > 0 || !at);) {
        at += span_without(bytes_from(text, at), "<");
        const struct bytes tag = {text.data + at, tag_length(bytes_from(text, at))};
        if (tag.size > 2 && tag.data[1] == '/')
            depth--;
        else if (tag.size > 2 && tag.data[1] != '!' && tag.data[tag.size - 2] != '/')
            depth++;
        at += tag.size;
    }
    return at;
}

/* Splits off an element that is to go, or else an attribute, a name or some text. */
static size_t next_piece(const struct prefixes *prefixes, struct bytes text, bool *in_tag,
                         bool *goes)
{
    struct bytes value;
    *goes = text.data[0] == '<' && has_prefix(prefixes, bytes_from(text, 1));
    if (*goes)
        return element_length(text);
    if (text.data[0] == '<' || text.data[0] == '>') {
        *in_tag = text.data[0] == '<';
        return 1 + span_without(bytes_from(text, 1), *in_tag ? " \t\r\n>" : "<");
    }
    if (!*in_tag || is_white_space(text.data[0]) || text.data[0] == '/' || text.data[0] == '?')
        return 1;
    *goes = has_prefix(prefixes, text) || declares_companion(text);
    return read_attribute(text, &value);
}

size_t xmp_remove_companions(uint8_t *xmp, size_t size)
{
    struct prefixes prefixes = {0};
    find_prefixes((struct bytes){xmp, size}, &prefixes);
    if (!prefixes.count)
        return size;
    size_t kept = 0;
    bool in_tag = false, goes = false;
    for (size_t at = 0, length = 0; at < size; at += length) {
        length = next_piece(&prefixes, (struct bytes){xmp + at, size - at}, &in_tag, &goes);
        if (!goes) {
            memmove(xmp + kept, xmp + at, length);
            kept += length;
        }
    }
    return kept;
}
