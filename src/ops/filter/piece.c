/* The code works on quads, which are four neighbouring elements of a row. It names each quad that
 * it needs once, so that neighbouring results share fetches and, in a network, sorted columns. */
#include "ops/filter/piece.h"

#include "base/grow.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum operation { FIND_ROW, FETCH, UNPACK, SHIFT, LESSER, GREATER };

/* A variable. `a` and `b` are other variables, or -1. */
struct step {
    enum operation operation;
    int a, b, number, plane;
    bool needed;
};

struct writer {
    const struct piece *piece;
    struct step *steps;
    size_t count, capacity;
    bool failed;
};

static int add_step(struct writer *writer, struct step step)
{
    if (RESERVE(writer->steps, writer->capacity, writer->count + 1)) {
        writer->failed = true;
        return -1;
    }
    writer->steps[writer->count] = step;
    return (int)writer->count++;
}

static int share_step(struct writer *writer, struct step step)
{
    for (size_t i = 0; i < writer->count; i++) {
        const struct step *known = &writer->steps[i];
        if (known->operation == step.operation && known->a == step.a && known->b == step.b &&
            known->number == step.number && known->plane == step.plane)
            return (int)i;
    }
    return add_step(writer, step);
}

/* From element `first` of a row on. */
static int quad_at(struct writer *writer, int row, int first)
{
    const int unit = writer->piece->unit, shift = (int)((unsigned)first % 4);
    if (shift) {
        const int before = quad_at(writer, row, first - shift);
        const int after = quad_at(writer, row, first - shift + 4);
        return share_step(writer, (struct step){SHIFT, before, after, shift});
    }
    const int within = (int)((unsigned)first % (unsigned)unit);
    const int cells = share_step(writer, (struct step){FETCH, row, -1, (first - within) / unit});
    return share_step(writer, (struct step){UNPACK, cells, -1, within / 4});
}

/* What a tap reads for a quad of the block. */
static int quad_of_tap(struct writer *writer, const struct tap *tap, int result)
{
    const struct piece *piece = writer->piece;
    const int across = piece->lanes / 4;
    const int row =
        share_step(writer, (struct step){FIND_ROW, -1, -1, result / across + tap->row, tap->plane});
    return quad_at(writer, row, result % across * 4 + tap->column * piece->channels);
}

static void order(struct writer *writer, int *low, int *high)
{
    const int a = *low, b = *high;
    *low = add_step(writer, (struct step){LESSER, a, b});
    *high = add_step(writer, (struct step){GREATER, a, b});
}

/* Batcher's odd-even merge of the sorted runs before and after `seam`, at any lengths. */
static void merge(struct writer *writer, int *items, int seam, int count)
{
    if (seam == 0 || seam == count)
        return;
    if (count == 2) {
        order(writer, &items[0], &items[1]);
        return;
    }
    int halves[2][MOST_SPELLED_TAPS], sizes[2] = {0, 0};
    for (int i = 0; i < count; i++) {
        const int parity = (i < seam ? i : i - seam) % 2;
        halves[parity][sizes[parity]++] = items[i];
    }
    merge(writer, halves[0], (seam + 1) / 2, sizes[0]);
    merge(writer, halves[1], seam / 2, sizes[1]);
    for (int i = 0; i < sizes[1] && i + 1 < sizes[0]; i++)
        order(writer, &halves[1][i], &halves[0][i + 1]);
    for (int i = 0, at = 0; i < sizes[0]; i++) {
        items[at++] = halves[0][i];
        if (i < sizes[1])
            items[at++] = halves[1][i];
    }
}

/* Splits between columns where it can, since neighbouring results have those in common. */
static void sort(struct writer *writer, int *items, const int *columns, int count)
{
    int seam = count / 2;
    if (count < 2)
        return;
    if (columns[0] != columns[count - 1]) {
        while (seam > 0 && columns[seam - 1] == columns[seam])
            seam--;
        while (seam == 0 || columns[seam - 1] == columns[seam])
            seam++;
    }
    sort(writer, items, columns, seam);
    sort(writer, items + seam, columns + seam, count - seam);
    merge(writer, items, seam, count);
}

static int select_rank(struct writer *writer, int result)
{
    const struct piece *piece = writer->piece;
    int items[MOST_SPELLED_TAPS] = {0}, columns[MOST_SPELLED_TAPS] = {0};
    for (int i = 0; i < piece->tap_count; i++) {
        int at = i;
        for (; at > 0 && columns[at - 1] > piece->taps[i].column; at--) {
            items[at] = items[at - 1];
            columns[at] = columns[at - 1];
        }
        items[at] = quad_of_tap(writer, &piece->taps[i], result);
        columns[at] = piece->taps[i].column;
    }
    sort(writer, items, columns, piece->tap_count);
    return items[piece->rank];
}

static void need(struct writer *writer, int variable)
{
    if (variable >= 0 && writer->steps)
        writer->steps[variable].needed = true;
}

static void write_result(struct writer *writer, int result, struct text *code)
{
    const struct piece *piece = writer->piece;
    if (piece->rank >= 0) {
        const int selected = select_rank(writer, result);
        need(writer, selected);
        text_format(code, "totals[%d] = v%d;\n", result, selected);
        return;
    }
    text_format(code, "BEGIN(%d)", result);
    for (int i = 0; i < piece->tap_count; i++) {
        const int quad = quad_of_tap(writer, &piece->taps[i], result);
        need(writer, quad);
        text_format(code, " TAP(v%d, w%d)", quad, i);
    }
    text_format(code, " END(%d)\n", result);
}

static void write_step(const struct step *step, int name, struct text *code)
{
    if (step->operation == FIND_ROW)
        text_format(code, "ivec2 v%d = find_row(place, %d, %d);\n", name, step->plane,
                    step->number);
    else if (step->operation == FETCH)
        text_format(code, "Cells v%d = fetch(v%d, place.x + (%d));\n", name, step->a, step->number);
    else if (step->operation == UNPACK)
        text_format(code, "Quad v%d = unpack(v%d, %d);\n", name, step->a, step->number);
    else if (step->operation == SHIFT)
        text_format(code, "Quad v%d = SHIFT_%d(v%d, v%d);\n", name, step->number, step->a, step->b);
    else
        text_format(code, "Quad v%d = %s(v%d, v%d);\n", name,
                    step->operation == LESSER ? "LESSER" : "GREATER", step->a, step->b);
}

int piece_write(const struct piece *piece, struct text *code)
{
    struct writer writer = {piece};
    struct text results = {0};
    for (int result = 0; result < piece->lanes / 4 * piece->rows; result++)
        write_result(&writer, result, &results);
    for (size_t i = writer.count; i-- > 0;) {
        need(&writer, writer.steps[i].needed ? writer.steps[i].a : -1);
        need(&writer, writer.steps[i].needed ? writer.steps[i].b : -1);
    }
    text_add(code, "void add_piece(ivec3 place)\n{\n");
    for (int i = 0; i < piece->tap_count && piece->rank < 0; i++)
        text_format(code, "WEIGHT(w%d, %d)\n", i, i);
    int fetches = 0;
    for (size_t i = 0; i < writer.count; i++) {
        if (writer.steps[i].needed)
            write_step(&writer.steps[i], (int)i, code);
        fetches += writer.steps[i].operation == FETCH;
    }
    code->failed |= writer.failed || results.failed;
    text_format(code, "%s}\n", code->failed ? "" : results.data);
    free(results.data);
    free(writer.steps);
    return fetches;
}
