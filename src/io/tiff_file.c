#include "io/tiff_file.h"

#include "base/numbers.h"
#include "io/sink.h"
#include "io/source.h"

#include <stdio.h>

static tmsize_t on_read(thandle_t user, void *to, tmsize_t size)
{
    struct tiff_file *file = user;
    size_t got = (size_t)MIN((uint64_t)size, file->size - MIN(file->offset, file->size));
    if (!file->status)
        file->status = file->sink
                           ? sink_read_at(file->sink, file->offset, to, got)
                           : source_read_at(file->decoding->source, file->offset, to, got, &got);
    file->ran_out |= got < (size_t)size;
    file->offset += got;
    return file->status ? -1 : (tmsize_t)got;
}

static tmsize_t on_write(thandle_t user, void *from, tmsize_t size)
{
    struct tiff_file *file = user;
    if (!file->status && file->sink)
        file->status = sink_write_at(file->sink, file->offset, from, (size_t)size);
    file->offset += (uint64_t)size;
    file->size = MAX(file->size, file->offset);
    return file->status ? -1 : size;
}

static toff_t on_seek(thandle_t user, toff_t offset, int whence)
{
    struct tiff_file *file = user;
    file->offset = offset + (whence == SEEK_CUR   ? file->offset
                             : whence == SEEK_END ? file->size
                                                  : 0);
    return file->offset;
}

static toff_t on_size(thandle_t user)
{
    const struct tiff_file *file = user;
    return file->size;
}

static int on_close(thandle_t user)
{
    (void)user;
    return 0;
}

FRAGMA_PRINTF(4, 0)
static int on_error(TIFF *tiff, void *user, const char *module, const char *format,
                    va_list arguments)
{
    (void)tiff, (void)module;
    struct tiff_file *file = user;
    if (!file->message[0])
        (void)vsnprintf(file->message, sizeof file->message, format, arguments);
    return 1;
}

/* These decoders only warn of damage, and make up the pixels that they lack. A loop of pages too is
 * only a warning. */
FRAGMA_PRINTF(4, 0)
static int on_warning(TIFF *tiff, void *user, const char *module, const char *format,
                      va_list arguments)
{
    const struct tiff_file *file = user;
    const bool makes_up =
        file->in_pixels && module &&
        (strstr(module, "Fax") || strstr(module, "JPEGLib") || strstr(module, "PackBits"));
    if (makes_up || strstr(format, "looping"))
        on_error(tiff, user, module, format, arguments);
    return 1;
}

fragma_status tiff_open(struct tiff_file *file, const char *mode, uint64_t budget)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return FAIL_MEMORY();
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)MIN(budget, PTRDIFF_MAX));
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, file);
    file->size = file->decoding ? file->decoding->file_size : 0;
    file->tiff = TIFFClientOpenExt("TIFF", mode, file, on_read, on_write, on_seek, on_close,
                                   on_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return tiff_check(file, file->tiff);
}

static fragma_status fail_with_cause(const struct tiff_file *file)
{
    static const char *const lacks[] = {"not supported", "not implemented", "not configured",
                                        "Sorry",         "nsupported",      "annot handle"};
    const char *cause = file->message[0] ? file->message : "libtiff gives no cause";
    if (file->sink)
        return FAIL_FORMAT("cannot encode TIFF: %s", cause);
    if (file->ran_out)
        return FAIL_TRUNCATED("TIFF");
    if (strstr(cause, "beyond the") && strstr(cause, "limit"))
        return FAIL_FORMAT("decoding this TIFF would take more memory than %s",
                           file->decoding->bounded ? "`max_memory` allows" : "the host has");
    for (size_t i = 0; i < COUNT_OF(lacks); i++)
        if (strstr(cause, lacks[i]))
            return FAIL_FORMAT("this variant of TIFF is not supported: %s", cause);
    return FAIL_FORMAT("the TIFF file is damaged: %s", cause);
}

fragma_status tiff_check(struct tiff_file *file, bool succeeded)
{
    TRY(file->status);
    if (!succeeded || (file->in_pixels && file->message[0]))
        return fail_with_cause(file);
    file->message[0] = '\0';
    file->ran_out = false;
    return FRAGMA_OK;
}

void tiff_close(struct tiff_file *file)
{
    if (file->tiff)
        TIFFClose(file->tiff);
    file->tiff = NULL;
}
