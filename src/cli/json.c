#include "cli/json.h"

#include "cli/console.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct number_text number_text(double value)
{
    struct number_text number;
    if (isnan(value))
        return (struct number_text){"nan"};
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    return number;
}

/* The bytes of the character that a text starts with, or 0 where that is not UTF-8. */
static size_t character_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0xC0)
        return *text < 0x80;
    const size_t length = *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : 4;
    uint32_t code = *text & 0xFFU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

char *valid_text(const char *bytes)
{
    static const char replacement[3] = "\xEF\xBF\xBD";
    char *text = allocate(strlen(bytes) * sizeof replacement + 1), *to = text;
    while (*bytes) {
        const size_t length = character_length((const unsigned char *)bytes);
        memcpy(to, length ? bytes : replacement, length ? length : sizeof replacement);
        to += length ? length : sizeof replacement;
        bytes += length ? length : 1;
    }
    return text;
}

/* cJSON's own numbers are doubles, and may be printed a last digit short. */
cJSON *json_number(double value)
{
    const struct number_text number = number_text(value);
    return isfinite(value) ? cJSON_CreateRaw(number.text) : cJSON_CreateString(number.text);
}

cJSON *json_integer(int64_t value)
{
    struct number_text number;
    (void)snprintf(number.text, sizeof number.text, "%" PRId64, value);
    return cJSON_CreateRaw(number.text);
}

cJSON *json_unsigned(uint64_t value)
{
    struct number_text number;
    (void)snprintf(number.text, sizeof number.text, "%" PRIu64, value);
    return cJSON_CreateRaw(number.text);
}

cJSON *json_position(int64_t x, int64_t y)
{
    cJSON *position = cJSON_CreateArray();
    cJSON_AddItemToArray(position, json_integer(x));
    cJSON_AddItemToArray(position, json_integer(y));
    return position;
}

cJSON *json_text(const char *bytes)
{
    char *text = valid_text(bytes);
    cJSON *string = cJSON_CreateString(text);
    free(text);
    return string;
}

fragma_status print_json(cJSON *value)
{
    char *line = cJSON_PrintUnformatted(value);
    const fragma_status status = print_line("%s", line);
    cJSON_free(line);
    cJSON_Delete(value);
    return status;
}

cJSON *json_list_named(cJSON *object, const char *name)
{
    cJSON *list = cJSON_GetObjectItemCaseSensitive(object, name);
    return list ? list : cJSON_AddArrayToObject(object, name);
}
