#include "cli/view/label.h"

#include "cli/common.h"

#include <stb/stb_easy_font.h>
#include <stdlib.h>

enum { MARGIN = 3, MOST_LETTERS = 256, MOST_STROKES = 16 * MOST_LETTERS };

/* stb_easy_font gives each stroke as an upright rectangle, clockwise from its top left. */
struct stroke {
    struct {
        float x, y, z;
        uint8_t colour[4];
    } corners[4];
};

/* The font has only printable ASCII, so any other character becomes one question mark. */
static void copy_printable(const char *text, char letters[MOST_LETTERS])
{
    size_t length = 0;
    for (; *text && *text != '\n' && length < MOST_LETTERS - 1; text++)
        if ((*text & 0xC0) != 0x80)
            letters[length++] = *text >= ' ' && *text <= '~' ? *text : '?';
    letters[length] = '\0';
}

int label_width(const char *text)
{
    char letters[MOST_LETTERS];
    copy_printable(text, letters);
    return stb_easy_font_width(letters) + 2 * MARGIN;
}

fragma_status label_draw(fragma_array *label, const char *text)
{
    char letters[MOST_LETTERS];
    copy_printable(text, letters);
    struct stroke *strokes = allocate(MOST_STROKES * sizeof *strokes);
    const int count = stb_easy_font_print(MARGIN, MARGIN, letters, NULL, strokes,
                                          (int)(MOST_STROKES * sizeof *strokes));
    uint8_t pixels[LABEL_HEIGHT][LABEL_WIDTH] = {{0}};
    for (const struct stroke *stroke = strokes; stroke < strokes + count; stroke++) {
        const int right = (int)stroke->corners[2].x, bottom = (int)stroke->corners[2].y;
        for (int y = (int)stroke->corners[0].y; y < bottom && y < LABEL_HEIGHT; y++)
            for (int x = (int)stroke->corners[0].x; x < right && x < LABEL_WIDTH - MARGIN; x++)
                pixels[y][x] = UINT8_MAX;
    }
    free(strokes);
    return fragma_array_write(label, NULL, pixels);
}
