#include "io/codec.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

void notify(const struct notices *notices, const char *format, ...)
{
    if (!notices->log)
        return;
    struct text line = {0};
    text_format(&line, "%s: ", notices->name);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&line, format, arguments);
    va_end(arguments);
    if (!line.failed)
        notices->log(notices->user, FRAGMA_LOG_NOTICE, line.data);
    free(line.data);
}

fragma_status name_failure(fragma_status status, const char *name)
{
    if (status == FRAGMA_OK || status == FRAGMA_ERROR_FILE)
        return status;
    return FAIL(status, "%s: %s", name, fragma_last_error());
}

fragma_status decoding_check_size(const struct decoding *decoding, uint64_t width, uint64_t height,
                                  bool compressed)
{
    if (!width || !height)
        return FAIL_FORMAT("the size %" PRIu64 "x%" PRIu64 " is empty", width, height);
    if (width > INT32_MAX || height > INT32_MAX)
        return FAIL_FORMAT("the size %" PRIu64 "x%" PRIu64
                           " is too large: a side can be at most %d",
                           width, height, INT32_MAX);
    if (compressed && width * height > decoding->options.max_pixels)
        return FAIL_FORMAT("the size %" PRIu64 "x%" PRIu64 " is over the limit of %" PRIu64
                           " pixels; `max_pixels` raises it",
                           width, height, decoding->options.max_pixels);
    return FRAGMA_OK;
}
