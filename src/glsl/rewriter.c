#include "glsl/rewriter.h"

#include "base/grow.h"
#include "base/numbers.h"

struct edit {
    size_t number;
    size_t start, end;   /* What goes, of the tokens. */
    size_t first, count; /* What comes, of `added`. */
};

/* Unlike tokens_append(), this does not count toward the limit on what macros expand to. */
static void append(struct unit *unit, struct tokens *tokens, struct span span)
{
    if (unit->status || !span.count)
        return;
    if (RESERVE(tokens->items, tokens->capacity, tokens->count + span.count)) {
        unit_fail_memory(unit);
        return;
    }
    memcpy(tokens->items + tokens->count, span.items, span.count * sizeof *span.items);
    tokens->count += span.count;
}

void rewriter_replace(struct rewriter *rewriter, struct span span)
{
    const struct tokens *tokens = rewriter->tokens;
    if (RESERVE(rewriter->edits, rewriter->capacity, rewriter->count + 1)) {
        unit_fail_memory(rewriter->unit);
        return;
    }
    const size_t start = (size_t)(span.items - tokens->items);
    rewriter->place = tokens->items[span.count || !start ? start : start - 1];
    rewriter->edits[rewriter->count] =
        (struct edit){rewriter->count, start, start + span.count, rewriter->added.count, 0};
    rewriter->count++;
}

void rewriter_insert_before(struct rewriter *rewriter, struct span span)
{
    rewriter_replace(rewriter, (struct span){span.items, 0});
}

void rewriter_insert_after(struct rewriter *rewriter, struct span span)
{
    rewriter_replace(rewriter, (struct span){span.items + span.count, 0});
}

void rewriter_add(struct rewriter *rewriter, struct span span)
{
    append(rewriter->unit, &rewriter->added, span);
    if (rewriter->unit->status || !span.count)
        return;
    rewriter->edits[rewriter->count - 1].count += span.count;
    rewriter->place = span.items[span.count - 1];
}

void rewriter_say(struct rewriter *rewriter, const char *code)
{
    while (*code) {
        const size_t length = strcspn(code, " ");
        struct token token = rewriter->place;
        token.word = word_of_bytes(rewriter->unit, code, length);
        rewriter_add(rewriter, (struct span){&token, 1});
        code += length + (code[length] == ' ');
    }
}

static int compare_edits(const void *first, const void *second)
{
    const struct edit *a = first, *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static struct tokens apply(struct rewriter *rewriter)
{
    const struct span all = span_of(rewriter->tokens), added = span_of(&rewriter->added);
    struct tokens result = {0};
    size_t copied = 0;
    qsort(rewriter->edits, rewriter->count, sizeof *rewriter->edits, compare_edits);
    for (size_t i = 0; i < rewriter->count; i++) {
        const struct edit *edit = &rewriter->edits[i];
        append(rewriter->unit, &result, span_part(all, copied, edit->start));
        append(rewriter->unit, &result, span_part(added, edit->first, edit->first + edit->count));
        copied = MAX(copied, edit->end);
    }
    append(rewriter->unit, &result, span_from(all, copied));
    return result;
}

void rewriter_finish(struct rewriter *rewriter, struct tokens *result)
{
    if (rewriter->count && !rewriter->unit->status) {
        const struct tokens edited = apply(rewriter);
        free(result->items);
        *result = edited;
    }
    free(rewriter->added.items);
    free(rewriter->edits);
}
