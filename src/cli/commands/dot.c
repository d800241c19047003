/* fragma dot: the sum of the products of two arrays. */
#include "cli/command.h"

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    const struct item *items[2];
    fragma_array *a, *b;
    double dot;
    TRY(inputs_load(session, 2, arguments->operands.items, NULL, items));
    TRY(item_array(items[0], &a));
    TRY(item_array(items[1], &b));
    TRY(fragma_dot(a, b, NULL, &dot));
    if (!arguments->shared.json)
        return print_line("%s", number_text(dot).text);
    cJSON *line = cJSON_CreateObject();
    cJSON_AddItemToObject(line, "dot", json_number(dot));
    return print_json(line);
}

static const struct example examples[] = {
    {"The dot product of two vectors", "fragma dot a.npy b.npy"},
    {"The energy of an image", "fragma dot photo.png photo.png --json"},
    {0}};

const struct command dot_command = {
    .name = "dot",
    .summary = "Print the dot product of two arrays",
    .usage = "A B [--json] [OPTION]...",
    .description = "Sums A * B over every element and channel, in the files' own units. Sizes and "
                   "channels must agree; types may differ. The error is below 1e-9 of the sum of "
                   "the products' magnitudes.\n",
    .examples = examples,
    .traits = READS_FILES | PRINTS_JSON,
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
