#include "cli/output_format.h"

#include "cli/console.h"
#include "cli/paths.h"

#include <string.h>

fragma_status output_check(struct session *session, const char *path)
{
    fragma_format format;
    return path_format(path, (fragma_format)session_options(session)->format, &format);
}

fragma_status output_leaves_text(struct session *session, const char *path, bool *leaves)
{
    *leaves = !path || strcmp(path, "-") != 0;
    if (!*leaves && session_options(session)->json)
        return FAIL_USAGE("standard output cannot take both the picture and --json");
    return FRAGMA_OK;
}

/* Whether the input's format holds more than a picture's levels. */
static bool holds_numbers(const struct item *like)
{
    if (like->video) {
        fragma_layout_info layout = {.size = sizeof layout};
        return !fragma_layout_get_info(like->video->layout, &layout) && layout.type == FRAGMA_F32;
    }
    return !format_holds_pictures(like->format) || like->format == FRAGMA_FORMAT_PFM ||
           like->format == FRAGMA_FORMAT_EXR || like->format == FRAGMA_FORMAT_HDR ||
           like->format == FRAGMA_FORMAT_TIFF;
}

/* What standard output gets when nothing says. */
static fragma_format format_like(const struct item *like, enum result_kind kind,
                                 const struct shared_options *shared)
{
    const fragma_format own = like->format;
    if (!own)
        return shared->raw.layout ? FRAGMA_FORMAT_RAW : FRAGMA_FORMAT_NPY;
    if (kind == RESULT_NUMBERS ? !holds_numbers(like)
                               : kind == RESULT_SAMPLES && format_is_lossy(own, shared))
        return FRAGMA_FORMAT_NPY;
    if (format_is_stream(own) || fragma_format_is_writable(own))
        return own;
    return own == FRAGMA_FORMAT_HDR ? FRAGMA_FORMAT_EXR : FRAGMA_FORMAT_PNG;
}

fragma_status choose_format(struct session *session, const char *path, const struct item *like,
                            enum result_kind kind, fragma_format side_format, fragma_format *format)
{
    const struct shared_options *shared = session_options(session);
    fragma_format chosen = (fragma_format)shared->format;
    if (side_format)
        chosen = path_has_extension(path) ? FRAGMA_FORMAT_AUTO : side_format;
    TRY(path_format(path, chosen, format));
    const bool is_inherited = !*format;
    if (is_inherited)
        *format = format_like(like, kind, shared);
    session_note_format(session, *format);
    if (kind == RESULT_NUMBERS && like->video && format_is_stream(*format) && !holds_numbers(like))
        print_notice("the frames keep their layout, so the numbers are rounded and clipped to its "
                     "levels; .npy keeps them");
    if (!format_is_lossy(*format, shared))
        return FRAGMA_OK;
    if (kind != RESULT_PICTURE)
        print_notice("the output's format is lossy, so the numbers will not read back as they "
                     "were; .npy keeps them");
    else if (is_inherited && !shared->quality)
        print_notice("%s gets the input's format, which is lossy; --format png or npy keeps the "
                     "values, and --format %s accepts the loss",
                     strcmp(path, "-") == 0 ? "standard output" : path,
                     fragma_format_name(*format));
    return FRAGMA_OK;
}
