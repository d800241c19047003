/* JSON and numbers as the program prints them. Build objects with cJSON, whose allocations cannot
 * fail here, but make numbers and users' strings with these. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "cli/common.h"

#include <cJSON.h>

/* The fewest digits that read back exactly; or "nan", "inf" or "-inf". */
struct number_text {
    char text[32];
};
struct number_text number_text(double value);

/* A copy for the caller to free, with U+FFFD for each byte that is not UTF-8. */
char *valid_text(const char *bytes);

cJSON *json_number(double value); /* NaN and infinities become strings. */
cJSON *json_integer(int64_t value);
cJSON *json_unsigned(uint64_t value);
cJSON *json_position(int64_t x, int64_t y);
cJSON *json_text(const char *bytes);

/* Prints a value as one line, and frees it. Errors: FRAGMA_ERROR_FILE. */
fragma_status print_json(cJSON *value);

/* The object's list of this name, which is added if it has none. */
cJSON *json_list_named(cJSON *object, const char *name);

#endif
