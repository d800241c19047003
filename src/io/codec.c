#include "io/codec.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/source.h"
#include "os/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A GL driver takes more than this by itself, so there is no use in refusing less. */
#define LEAST_BUDGET (UINT64_C(64) << 20)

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

uint64_t codec_budget(uint64_t max_memory)
{
    const uint64_t memory = max_memory ? max_memory : os_memory_bytes();
    return memory ? CLAMP(memory, LEAST_BUDGET, UINT64_MAX / 8) : UINT64_MAX / 8;
}

/* In whole MiB, rounded up, so that the figure serves as a new limit. */
static uint64_t mebibytes(uint64_t bytes)
{
    return (bytes >> 20) + ((bytes & ((1 << 20) - 1)) != 0);
}

static fragma_status check_budget(const char *work, uint64_t bytes, uint64_t budget, bool chosen)
{
    if (bytes <= budget)
        return FRAGMA_OK;
    return FAIL_FORMAT("%s would take %" PRIu64 " MiB of memory, which is more than %s", work,
                       mebibytes(bytes), chosen ? "`max_memory` allows" : "the host has");
}

static fragma_status check_decoding(const struct decoding *decoding, const char *size,
                                    uint64_t bytes)
{
    char work[96];
    (void)snprintf(work, sizeof work, "decoding this %s%s", size,
                   codec_of(decoding->metadata->info.format)->title);
    if (!source_is_memory(decoding->source))
        bytes += decoding->file.size;
    return check_budget(work, bytes, decoding->budget, decoding->bounded);
}

fragma_status decoding_check_memory(const struct decoding *decoding, uint64_t bytes)
{
    return check_decoding(decoding, "", bytes);
}

static fragma_status make_room(struct decoding *decoding, struct shape shape,
                               uint64_t working_bytes, bool may_spill)
{
    TRY(shape_check(shape));
    if (decoding->measures && codec_of(decoding->metadata->info.format)->knows_turn) {
        decoding->image->shape = shape;
        return FRAGMA_ERROR_CANCELLED;
    }
    const uint64_t whole = shape_bytes(shape), band = MAX(shape_row_bytes(shape), BAND_ROOM);
    const bool spill = may_spill && whole > band &&
                       (exceeds_share(decoding->budget, whole) ||
                        whole + working_bytes + decoding->file.size > decoding->budget);
    const bool reduced = decoding->reduction > 1;
    char size[32];
    (void)snprintf(size, sizeof size, "%dx%d ", reduced ? decoding->full_width : shape.width,
                   reduced ? decoding->full_height : shape.height);
    TRY(check_decoding(decoding, size, working_bytes + (spill ? band : whole)));
    return spill ? image_spill(decoding->image, shape) : image_allocate(decoding->image, shape);
}

fragma_status decoding_allocate(struct decoding *decoding, struct shape shape,
                                uint64_t working_bytes)
{
    return make_room(decoding, shape, working_bytes, false);
}

fragma_status decoding_allocate_bands(struct decoding *decoding, struct shape shape,
                                      uint64_t working_bytes)
{
    return make_room(decoding, shape, working_bytes, true);
}

void decoding_skip_profile(struct decoding *decoding)
{
    decoding->metadata->has_damaged_profile = true;
    notify(&decoding->notices, "its colour profile is damaged, and was skipped");
}

void decoding_keep_inks(struct decoding *decoding)
{
    decoding->metadata->info.content = FRAGMA_CONTENT_NUMBERS;
    decoding->metadata->info.colors = decoding->metadata->bands = 4;
}

fragma_status decoding_hold_file(struct decoding *decoding)
{
    return source_hold(decoding->source, decoding->budget / 16, true, &decoding->file,
                       &decoding->file_size);
}

fragma_status encoding_check_memory(const struct encoding *encoding, const char *what,
                                    uint64_t bytes)
{
    const struct shape shape = encoding->image->shape;
    char work[96];
    (void)snprintf(work, sizeof work, "encoding %dx%d as %s", shape.width, shape.height, what);
    return check_budget(work, bytes + (encoding->image->data ? shape_bytes(shape) : BAND_ROOM),
                        encoding->budget, encoding->options.max_memory);
}
