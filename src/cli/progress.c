#include "cli/progress.h"

#include "cli/console.h"
#include "os/process.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_DRAW_MS = 400, REDRAW_MS = 100, WIDEST_BAR = 40 };

static struct {
    const char *unit; /* NULL where the bar shows one job. */
    int64_t done, total;
    double fraction; /* Of the part or job that is running. */
    double start_ms, next_draw_ms;
} progress;

static void restart(void)
{
    progress.start_ms = os_now_ms();
    progress.next_draw_ms = progress.start_ms + FIRST_DRAW_MS;
}

static void append_duration(char **text, double milliseconds)
{
    const int seconds = (int)fmin(ceil(milliseconds / 1e3), 999 * 3600);
    if (seconds >= 3600)
        append_text(text, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    else
        append_text(text, "%d:%02d", seconds / 60, seconds % 60);
}

static int terminal_columns(void)
{
    const int columns = os_terminal_columns();
    return columns ? columns : 80;
}

static char *describe_bar(double elapsed_ms, int columns)
{
    double fraction = progress.fraction;
    char *figures = NULL;
    if (progress.unit)
        fraction = fmin(((double)progress.done + fraction) / (double)progress.total, 1);
    append_text(&figures, "%3d%%", (int)(fraction * 100));
    if (progress.unit)
        append_text(&figures, "  %" PRId64 "/%" PRId64 " %s", progress.done, progress.total,
                    progress.unit);
    if (fraction > 0) {
        append_text(&figures, "  ");
        append_duration(&figures, elapsed_ms * (1 - fraction) / fraction);
        append_text(&figures, " left");
    }
    const int width = (int)fmin(columns - (int)strlen(figures) - 4, WIDEST_BAR);
    if (width < 1)
        return figures;
    char bar[WIDEST_BAR + 1] = "";
    for (int i = 0; i < width; i++)
        bar[i] = i + 1 <= fraction * width ? '#' : '-';
    char *line = format_text("[%s] %s", bar, figures);
    free(figures);
    return line;
}

static void draw(void)
{
    const double now = os_now_ms(), elapsed_ms = now - progress.start_ms;
    if (now < progress.next_draw_ms)
        return;
    progress.next_draw_ms = now + REDRAW_MS;
    const int columns = terminal_columns();
    char *line = progress.unit && !progress.total
                     ? format_text("%" PRId64 " %s, %.1f a second", progress.done, progress.unit,
                                   (double)progress.done * 1e3 / elapsed_ms)
                     : describe_bar(elapsed_ms, columns);
    if ((int)strlen(line) >= columns)
        line[columns - 1] = '\0';
    console_set_status(line);
    free(line);
}

void progress_count(int64_t done, int64_t total, const char *unit)
{
    if (!console_shows_status())
        return;
    if (unit != progress.unit)
        restart();
    progress.unit = unit;
    progress.done = done;
    progress.total = total;
    progress.fraction = 0;
    draw();
}

void progress_follow(const char *activity)
{
    if (!progress.unit && progress.start_ms > 0 && os_now_ms() > progress.start_ms + FIRST_DRAW_MS)
        console_set_status(activity);
}

int progress_report(void *user, double fraction)
{
    (void)user;
    if (!console_shows_status())
        return 0;
    if (progress.unit) {
        /* A part may take several jobs, and the bar never goes back. */
        fraction = fmax(fraction, progress.fraction);
    } else if (progress.start_ms == 0 || fraction < progress.fraction) {
        console_set_status("");
        restart();
    }
    progress.fraction = fraction;
    draw();
    return 0;
}
