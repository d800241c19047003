#include "cli/chart/chart.h"

#include "cli/console.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 32, COLUMNS = 80, LEAST_BAR = 8 };

struct table {
    int joined; /* Bins to a row. */
    double step;
    uint64_t most;
    int label_width, count_width, bar_width;
};

uint64_t chart_sum(const struct chart *chart, int channel, int first, int end)
{
    uint64_t sum = 0;
    for (int bin = first; bin < end && bin < chart->bins; bin++)
        sum += chart->counts[bin * chart->channels + channel];
    return sum;
}

struct label chart_label(double value, double step)
{
    struct label label;
    if (fabs(value) < step * 1e-6)
        value = 0;
    const double whole_digits = fabs(value) < 1e9 ? floor(log10(fabs(value))) + 1 : 1;
    const double digits = floor(log10(fabs(value))) - floor(log10(step)) + 3;
    (void)snprintf(label.text, sizeof label.text, "%.*g",
                   (int)fmin(fmax(fmax(digits, whole_digits), 1), 17), value);
    return label;
}

static int longer(int length, const char *text)
{
    return (int)strlen(text) > length ? (int)strlen(text) : length;
}

static struct table measure(const struct chart *chart)
{
    struct table table = {.joined = (chart->bins + MAX_ROWS - 1) / MAX_ROWS, .most = 1};
    table.step = (chart->edges[chart->bins] - chart->edges[0]) / chart->bins * table.joined;
    table.label_width = longer(4, chart_label(chart->edges[chart->bins], table.step).text);
    for (int bin = 0; bin < chart->bins; bin += table.joined) {
        table.label_width =
            longer(table.label_width, chart_label(chart->edges[bin], table.step).text);
        for (int channel = 0; channel < chart->channels; channel++) {
            const uint64_t sum = chart_sum(chart, channel, bin, bin + table.joined);
            table.most = sum > table.most ? sum : table.most;
        }
    }
    table.count_width = snprintf(NULL, 0, "%" PRIu64, table.most);
    table.bar_width =
        (COLUMNS - 2 * table.label_width - 1) / chart->channels - table.count_width - 3;
    if (table.bar_width < LEAST_BAR)
        table.bar_width = LEAST_BAR;
    return table;
}

/* Any count but 0 shows. */
static void append_bar(char **line, const struct table *table, uint64_t count)
{
    static const char *const eighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    const int length = (int)ceil((double)count / (double)table->most * table->bar_width * 8);
    append_text(line, "  %*" PRIu64 " ", table->count_width, count);
    for (int start = 0; start < table->bar_width * 8; start += 8)
        append_text(line, "%s", eighths[(int)fmin(fmax(length - start, 0), 8)]);
}

/* Frees the line. */
static fragma_status print_trimmed(char *line)
{
    int length = (int)strlen(line);
    while (length > 0 && line[length - 1] == ' ')
        length--;
    const fragma_status status = print_line("%.*s", length, line);
    free(line);
    return status;
}

fragma_status chart_print(const struct chart *chart)
{
    const struct table table = measure(chart);
    char *line = format_text("%*s %*s", table.label_width, "from", table.label_width, "to");
    for (int channel = 0; channel < chart->channels; channel++)
        append_text(&line, "  %-*s", table.count_width + 1 + table.bar_width,
                    chart->names[channel]);
    TRY(print_trimmed(line));
    for (int bin = 0; bin < chart->bins; bin += table.joined) {
        const int end = bin + table.joined < chart->bins ? bin + table.joined : chart->bins;
        line = format_text("%*s %*s", table.label_width,
                           chart_label(chart->edges[bin], table.step).text, table.label_width,
                           chart_label(chart->edges[end], table.step).text);
        for (int channel = 0; channel < chart->channels; channel++)
            append_bar(&line, &table, chart_sum(chart, channel, bin, end));
        TRY(print_trimmed(line));
    }
    return FRAGMA_OK;
}
