#include "language/program.h"

#include "base/status.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* A message shows this many bytes on each side of the place. */
enum { SHOWN_BYTES = 60 };

struct arena_block {
    struct arena_block *next;
    max_align_t bytes[];
};

void *arena_allocate(struct arena *arena, size_t size)
{
    struct arena_block *block = calloc(1, sizeof *block + size);
    if (!block)
        return NULL;
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

char *arena_string(struct arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_allocate(arena, length + 1);
    return copy ? memcpy(copy, bytes, length) : NULL;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
}

int program_find(const struct program *program, const char *name, size_t length)
{
    for (int i = 0; i < program->variable_count; i++) {
        const char *known = program->variables[i].name;
        if (strncmp(known, name, length) == 0 && !known[length])
            return i;
    }
    return -1;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static bool ends_line(char byte)
{
    return !byte || byte == '\n' || byte == '\r';
}

static void add_excerpt(struct text *message, const char *text, size_t place)
{
    size_t start = place, end = place;
    while (start && !ends_line(text[start - 1]) && place - start < SHOWN_BYTES)
        start--;
    while (start < place && continues_character(text[start]))
        start++;
    while (!ends_line(text[end]) && end - place < SHOWN_BYTES)
        end++;
    while (end > place && continues_character(text[end]))
        end--;
    const char *margin = start && !ends_line(text[start - 1]) ? "  ..." : "  ";
    int column = (int)strlen(margin);
    text_format(message, "\n%s", margin);
    for (size_t at = start; at < end; at++) {
        const bool is_control = (unsigned char)text[at] < ' ' || text[at] == 0x7f;
        text_append(message, is_control ? " " : text + at, 1);
        column += at < place && !continues_character(text[at]);
    }
    text_format(message, "%s\n%*s^", ends_line(text[end]) ? "" : "...", column, "");
}

fragma_status program_blame(const struct program *program, size_t place, fragma_status status)
{
    if (!status || status == FRAGMA_ERROR_MEMORY)
        return status;
    const char *text = program->text;
    int line = 1;
    for (size_t at = 0; at < place; at++)
        line += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n');
    struct text message = {0};
    if (program->path)
        text_format(&message, "%.1000s:%d: ", program->path, line);
    else if (line > 1)
        text_format(&message, "line %d: ", line);
    text_format(&message, "%.2500s", fragma_last_error());
    add_excerpt(&message, text, place);
    status = message.failed ? FAIL_MEMORY() : FAIL(status, "%s", message.data);
    free(message.data);
    return status;
}
