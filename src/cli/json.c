#include "cli/json.h"

#include "cli/console.h"

#include <iconv.h>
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

char *valid_text(const char *bytes)
{
    static const char replacement[3] = "\xEF\xBF\xBD";
    size_t left = strlen(bytes), room = left * sizeof replacement;
    char *text = allocate(room + 1), *to = text, *from = (char *)bytes;
    iconv_t checker = iconv_open("UTF-8", "UTF-8");
    while (left && iconv(checker, &from, &left, &to, &room) == (size_t)-1) {
        memcpy(to, replacement, sizeof replacement);
        to += sizeof replacement;
        room -= sizeof replacement;
        from++;
        left--;
    }
    (void)iconv_close(checker);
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
