#include "glsl/unit.h"

#include "base/status.h"
#include "glsl/limits.h"

#include <stdlib.h>

struct block {
    struct block *next;
    max_align_t bytes[];
};

struct unit *unit_create(void)
{
    struct unit *unit = calloc(1, sizeof *unit);
    if (unit)
        unit->none.text = "";
    return unit;
}

void unit_destroy(struct unit *unit)
{
    if (!unit)
        return;
    for (int i = 0; i < unit->file_count; i++)
        free(unit->files[i].tokens.items);
    while (unit->blocks) {
        struct block *block = unit->blocks;
        unit->blocks = block->next;
        free(block);
    }
    free(unit);
}

static void fail(struct unit *unit, fragma_status status, struct token place, const char *format,
                 va_list arguments) FRAGMA_PRINTF(4, 0);

static void fail(struct unit *unit, fragma_status status, struct token place, const char *format,
                 va_list arguments)
{
    if (unit->status)
        return;
    struct text message = {0};
    text_add(&message, unit->files[place.file].name);
    if (place.line)
        text_format(&message, ":%d", place.line);
    text_add(&message, ": ");
    text_vformat(&message, format, arguments);
    unit->status = message.failed ? FAIL_MEMORY() : FAIL(status, "%s", message.data);
    free(message.data);
}

void unit_fail(struct unit *unit, struct token place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail(unit, FRAGMA_ERROR_SHADER, place, format, arguments);
    va_end(arguments);
}

void unit_refuse(struct unit *unit, struct token place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail(unit, FRAGMA_ERROR_UNSUPPORTED, place, format, arguments);
    va_end(arguments);
}

void unit_fail_memory(struct unit *unit)
{
    if (!unit->status)
        unit->status = FAIL_MEMORY();
}

bool unit_work(struct unit *unit, struct token place)
{
    if (++unit->work > MAX_WORK)
        unit_fail(
            unit, place,
            "macros and includes make the shader too large: reading it may take at most %d steps",
            MAX_WORK);
    return !unit->status;
}

void *unit_allocate(struct unit *unit, size_t size)
{
    struct block *block = calloc(1, sizeof *block + size);
    if (!block) {
        unit_fail_memory(unit);
        return NULL;
    }
    block->next = unit->blocks;
    unit->blocks = block;
    return block->bytes;
}

static enum word_kind kind_of(const char *text)
{
    const char first = text[0];
    if (first == '_' || (first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z'))
        return WORD_NAME;
    if (strspn(text + (first == '.'), "0123456789"))
        return WORD_NUMBER;
    if (first == '"')
        return WORD_QUOTED;
    return strchr("+-*/%<>=!&|^~?:;,.()[]{}#", first) ? WORD_SIGN : WORD_STRAY;
}

struct word *word_of_bytes(struct unit *unit, const char *bytes, size_t length)
{
    if (!length)
        return &unit->none;
    uint64_t hash = 2166136261U; /* FNV-1a. */
    for (size_t i = 0; i < length; i++)
        hash = ((hash ^ (unsigned char)bytes[i]) * 16777619U) & UINT32_MAX;
    struct word **bucket = &unit->words[hash % WORD_BUCKETS];
    for (struct word *word = *bucket; word; word = word->next)
        if (strncmp(word->text, bytes, length) == 0 && !word->text[length])
            return word;
    unit->work += WORK_OF_A_NEW_WORD;
    struct word *word = unit_allocate(unit, sizeof *word + length + 1);
    if (!word)
        return &unit->none;
    word->text = memcpy(word + 1, bytes, length);
    word->kind = kind_of(word->text);
    word->next = *bucket;
    *bucket = word;
    return word;
}

struct word *word_of(struct unit *unit, const char *text)
{
    return word_of_bytes(unit, text, strlen(text));
}

static struct word *word_of_text(struct unit *unit, struct text *text)
{
    if (text->failed)
        unit_fail_memory(unit);
    struct word *word = word_of_bytes(unit, text->data, text->length);
    free(text->data);
    return word;
}

struct word *word_format(struct unit *unit, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    return word_of_text(unit, &text);
}

void tokens_push(struct unit *unit, struct tokens *tokens, struct token token)
{
    if (!unit_work(unit, token))
        return;
    if (tokens->count == tokens->capacity) {
        const size_t capacity = tokens->capacity ? tokens->capacity * 2 : 16;
        struct token *items = realloc(tokens->items, capacity * sizeof *items);
        if (!items) {
            unit_fail_memory(unit);
            return;
        }
        tokens->items = items;
        tokens->capacity = capacity;
    }
    tokens->items[tokens->count++] = token;
}

void tokens_append(struct unit *unit, struct tokens *tokens, struct span span)
{
    for (size_t i = 0; i < span.count && !unit->status; i++)
        tokens_push(unit, tokens, span.items[i]);
}

void tokens_say(struct unit *unit, struct tokens *tokens, struct token place, const char *text)
{
    place.word = word_of(unit, text);
    tokens_push(unit, tokens, place);
}

bool list_has(const char *list, const char *text)
{
    const size_t length = strlen(text);
    for (const char *at = list; length && (at = strstr(at, text)) != NULL; at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

const char *list_nearest(struct unit *unit, const char *list, const char *text)
{
    const char *nearest = "";
    while (*list) {
        const size_t length = strcspn(list, " ");
        const char *candidate = word_of_bytes(unit, list, length)->text;
        if (!*nearest || string_distance(candidate, text) < string_distance(nearest, text))
            nearest = candidate;
        list += length + (list[length] == ' ');
    }
    return string_is_near(nearest, text) ? nearest : NULL;
}

static int bracket_step(struct token token)
{
    const char first = token.word->text[0];
    return (first == '(' || first == '[' || first == '{') -
           (first == ')' || first == ']' || first == '}');
}

size_t span_closing(struct span span, size_t open)
{
    int depth = 0;
    for (size_t i = open; i < span.count; i++) {
        depth += bracket_step(span.items[i]);
        if (depth <= 0)
            return i;
    }
    return span.count;
}

size_t span_find(struct span span, size_t start, const char *text)
{
    for (size_t i = start; i < span.count; i = span_closing(span, i) + 1)
        if (span_is(span, i, text))
            return i;
    return span.count;
}

const char *span_spelling(struct unit *unit, struct span span)
{
    struct text text = {0};
    for (size_t i = 0; i < span.count; i++) {
        if (i && span.items[i].follows_space)
            text_add(&text, " ");
        text_add(&text, span_text(span, i));
    }
    return word_of_text(unit, &text)->text;
}
