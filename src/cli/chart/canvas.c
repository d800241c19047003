#include "cli/chart/canvas.h"

#include <math.h>
#include <string.h>

enum { ADVANCE = 10, GLYPH_TOP = -8, GLYPH_BOTTOM = 12 };

/* A glyph is strokes with spaces between them, and a stroke is points of two digits, x and y.
 * Digits stand from y 0 to 7, and small letters from 2. */
static const char *const glyphs[128] = {
    ['+'] = "2226 0444",
    ['-'] = "0444",
    ['.'] = "2727",
    ['0'] = "103041463717060110",
    ['1'] = "112027 1737",
    ['2'] = "0110304142060747",
    ['3'] = "01103041423323 334446371706",
    ['4'] = "37300545",
    ['5'] = "400003334446371706",
    ['6'] = "3010010617374644331304",
    ['7'] = "004017",
    ['8'] = "13020110304142331304061737464433",
    ['9'] = "4334140301103041463717",
    ['a'] = "12324347 44140506173746",
    ['b'] = "0007 0312324346371706",
    ['c'] = "4332120306173746",
    ['d'] = "4047 4332120306173746",
    ['e'] = "044443321203061737",
    ['g'] = "42483919 4332120305163645",
    ['h'] = "0007 0312324347",
    ['l'] = "102027 1737",
    ['m'] = "0207 03122327 23324347",
    ['n'] = "0207 0312324347",
    ['o'] = "123243463717060312",
    ['p'] = "0209 0312324346371706",
    ['r'] = "1217 13223243",
    ['t'] = "10162747 0242",
    ['u'] = "0206173746 4247",
    ['v'] = "022742",
    ['y'] = "0227 421909",
};

struct canvas canvas_create(int width, int height)
{
    const size_t size = (size_t)width * (size_t)height * 3;
    return (struct canvas){width, height, memset(allocate(size), 255, size)};
}

static void blend(struct canvas *canvas, int x, int y, uint32_t color, double opacity)
{
    if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height)
        return;
    uint8_t *pixel = canvas->pixels + (y * canvas->width + x) * 3;
    for (int channel = 0; channel < 3; channel++) {
        const double level = (color >> (16 - 8 * channel)) & 255;
        pixel[channel] = (uint8_t)lrint(pixel[channel] + (level - pixel[channel]) * opacity);
    }
}

void canvas_fill(struct canvas *canvas, int x, int y, int width, int height, struct paint paint)
{
    for (int row = y; row < y + height; row++)
        for (int column = x; column < x + width; column++)
            blend(canvas, column, row, paint.color, paint.opacity);
}

/* From a point to the nearest stroke, in the glyph's units. */
static double distance_to(const char *glyph, double x, double y)
{
    double nearest = INFINITY;
    for (const char *from = glyph; from[2]; from += from[2] == ' ' ? 3 : 2) {
        if (from[2] == ' ')
            continue;
        const double dx = from[2] - from[0], dy = from[3] - from[1];
        const double px = x - (from[0] - '0'), py = y - (from[1] - '0');
        const double along = fmin(fmax((px * dx + py * dy) / fmax(dx * dx + dy * dy, 1), 0), 1);
        nearest = fmin(nearest, hypot(px - along * dx, py - along * dy));
    }
    return nearest;
}

int canvas_text_width(const char *text)
{
    return (int)strlen(text) * ADVANCE - 3;
}

void canvas_text(struct canvas *canvas, int x, int y, const char *text, struct paint paint)
{
    const double pixels_per_unit = 1.5;
    for (; *text; text++, x += ADVANCE) {
        const char *glyph = glyphs[*text & 127];
        for (int row = GLYPH_TOP; glyph && row < GLYPH_BOTTOM; row++)
            for (int column = -1; column < ADVANCE - 1; column++) {
                const double distance =
                    pixels_per_unit *
                    distance_to(glyph, column / pixels_per_unit, (row + 5) / pixels_per_unit);
                const double cover = fmin(fmax((*text == '.' ? 1.6 : 1.15) - distance, 0), 1);
                blend(canvas, x + column, y + row, paint.color, paint.opacity * cover);
            }
    }
}
