#include "cli/output.h"

#include "cli/commit.h"
#include "cli/console.h"
#include "cli/frame_writer.h"
#include "cli/interrupt.h"
#include "cli/paths.h"
#include "cli/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct output {
    struct session *session;
    fragma_context *context;
    char *path;
    fragma_format format;
    struct output_options options;
    struct item like; /* All zeros for none. */
    int64_t count;    /* Of the results that were put. */

    /* Handed out, and not yet put. */
    fragma_array *array;
    struct planes planes;

    /* For streams. `video` has no layout until the first frame's size is known. */
    fragma_video_desc video;
    fragma_video_desc written; /* The same, unless the format lacks its layout. */
    fragma_sink *sink;
    struct frame_writer *frames;

    /* For files. */
    fragma_writer *writer;
    struct commit commit;

    struct frame_buffer loose; /* Planes that have to be joined before they are written. */
};

static void start_encoding(struct output *output, bool is_alone)
{
    if (!output->writer || !output->count || output->commit.writer)
        return;
    commit_start(&output->commit, output->writer, is_alone);
    output->writer = NULL;
}

void output_end(struct output *output)
{
    start_encoding(output, true);
}

static void release_output(void *thing)
{
    struct output *output = thing;
    fragma_array_destroy(output->array);
    (void)commit_await(&output->commit);
    fragma_writer_destroy(output->writer);
    planes_destroy(&output->loose.planes);
    fragma_frame_destroy(output->loose.frame);
    frame_writer_destroy(output->frames);
    fragma_sink_destroy(output->sink);
    free(output->path);
    free(output);
}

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

static bool holds_pictures(fragma_format format)
{
    return format != FRAGMA_FORMAT_NPY && format != FRAGMA_FORMAT_CSV &&
           format != FRAGMA_FORMAT_TSV;
}

/* Whether the input's format holds more than a picture's levels. */
static bool holds_numbers(const struct item *like)
{
    if (like->video) {
        fragma_layout_info layout = {.size = sizeof layout};
        return !fragma_layout_get_info(like->video->layout, &layout) && layout.type == FRAGMA_F32;
    }
    return !holds_pictures(like->format) || like->format == FRAGMA_FORMAT_PFM ||
           like->format == FRAGMA_FORMAT_EXR || like->format == FRAGMA_FORMAT_HDR;
}

/* What standard output gets when nothing says. */
static fragma_format format_like(const struct output *output)
{
    const fragma_format own = output->like.format;
    if (!own)
        return session_options(output->session)->raw.layout ? FRAGMA_FORMAT_RAW : FRAGMA_FORMAT_NPY;
    if (output->options.kind == RESULT_NUMBERS
            ? !holds_numbers(&output->like)
            : output->options.kind == RESULT_SAMPLES && format_is_lossy(own))
        return FRAGMA_FORMAT_NPY;
    if (format_is_stream(own) || fragma_format_is_writable(own))
        return own;
    return own == FRAGMA_FORMAT_HDR ? FRAGMA_FORMAT_EXR : FRAGMA_FORMAT_PNG;
}

static fragma_status choose_format(struct output *output)
{
    fragma_format chosen = (fragma_format)session_options(output->session)->format;
    if (output->options.side_format)
        chosen =
            path_has_extension(output->path) ? FRAGMA_FORMAT_AUTO : output->options.side_format;
    TRY(path_format(output->path, chosen, &output->format));
    const bool is_inherited = !output->format;
    if (is_inherited)
        output->format = format_like(output);
    session_note_format(output->session, output->format);
    if (output->options.kind == RESULT_NUMBERS && output->like.video &&
        format_is_stream(output->format) && !holds_numbers(&output->like))
        print_notice("the frames keep their layout, so the numbers are rounded and clipped to its "
                     "levels; .npy keeps them");
    if (!format_is_lossy(output->format))
        return FRAGMA_OK;
    if (output->options.kind != RESULT_PICTURE)
        print_notice("the output's format is lossy, so the numbers will not read back as they "
                     "were; .npy keeps them");
    else if (is_inherited && !session_options(output->session)->quality)
        print_notice("%s gets the input's format, which is lossy; --format png or npy keeps the "
                     "values, and --format %s accepts the loss",
                     strcmp(output->path, "-") == 0 ? "standard output" : output->path,
                     fragma_format_name(output->format));
    return FRAGMA_OK;
}

fragma_format output_format(const struct output *output)
{
    return output->format;
}

static bool has_frames(const struct output *output)
{
    return output->like.video || output->options.frames;
}

static bool is_numbered(const struct output *output)
{
    return has_frames(output) && strstr(output->path, "{frame}");
}

/* Opens the file for the next result, unless it is open. */
static fragma_status open_writer(struct output *output)
{
    if (output->count && !is_numbered(output) && !path_is_channel(output->path))
        return FAIL_USAGE("%s: one file cannot hold several frames; write .y4m or .raw, or put "
                          "{frame} in its name",
                          output->path);
    if (output->writer)
        return FRAGMA_OK;
    const struct shared_options *shared = session_options(output->session);
    char *number = format_text("%06" PRId64, output->count);
    char *path = path_fill(output->path, "{frame}", is_numbered(output) ? number : "{frame}");
    const fragma_save_desc desc = {.size = sizeof desc,
                                   .metadata = output->like.metadata,
                                   .format = output->format,
                                   .type = output->options.type,
                                   .content = output->options.content,
                                   .rank = output->options.rank,
                                   .quality = shared->quality,
                                   .compression = shared->compression,
                                   .keep_metadata = shared->keep_metadata,
                                   .log = console_log,
                                   .temporary = interrupt_track};
    fragma_status status = session_claim(output->session, output, path);
    if (!status)
        status = fragma_writer_open(path, &desc, &output->writer);
    free(path);
    free(number);
    return status;
}

static fragma_status open_destination(struct output *output)
{
    const char *pattern = output->options.pattern;
    TRY(choose_format(output));
    path_note_placeholders(pattern ? pattern : output->path, pattern != NULL, has_frames(output));
    if (!format_is_stream(output->format))
        return open_writer(output);
    if (is_numbered(output))
        return FAIL_USAGE("%s: {frame} is for pictures and arrays, not for streams", output->path);
    TRY(session_claim(output->session, output, output->path));
    return fragma_sink_open(output->path, FRAGMA_DESC(sink, .temporary = interrupt_track),
                            &output->sink);
}

fragma_status output_open(struct session *session, const char *path, const struct item *like,
                          const struct output_options *options, struct output **output)
{
    fragma_context *context;
    *output = NULL;
    TRY(session_context(session, &context));
    struct output *made = allocate(sizeof *made);
    *made = (struct output){.session = session, .context = context};
    made->path = format_text("%s", path);
    if (like)
        made->like = *like;
    if (options)
        made->options = *options;
    session_defer(session, release_output, made);
    const fragma_status status = open_destination(made);
    if (status)
        output_discard(made);
    else
        *output = made;
    return status;
}

/* Frames keep the input's layout. Anything else needs one that holds it as it is. */
static fragma_status choose_layout(const struct output *output, const fragma_array_desc *shape,
                                   fragma_video_desc *video)
{
    const char *raw = session_options(output->session)->raw.layout;
    const fragma_type type = output->options.type ? output->options.type : shape->type;
    *video = (fragma_video_desc){.size = sizeof *video,
                                 .layout = raw ? raw : layout_for_picture(shape->channels, type),
                                 .range = raw ? FRAGMA_RANGE_UNKNOWN : FRAGMA_RANGE_FULL};
    if (!video->layout)
        return FAIL_USAGE("%s: no video layout holds %d channels of %s; write a .npy", output->path,
                          shape->channels, fragma_type_name(type));
    return FRAGMA_OK;
}

static fragma_status describe_video(struct output *output, const fragma_array_desc *shape)
{
    fragma_video_desc *video = &output->video;
    if (video->layout && (shape->width != video->width || shape->height != video->height))
        return FAIL_USAGE("%s: a frame of %dx%d cannot follow frames of %dx%d", output->path,
                          shape->width, shape->height, video->width, video->height);
    if (video->layout)
        return FRAGMA_OK;
    if (output->like.video)
        *video = *output->like.video;
    else
        TRY(choose_layout(output, shape, video));
    if (output->like.video && output->options.rescaled)
        return fragma_video_rescale(video, shape->width, shape->height);
    video->width = shape->width;
    video->height = shape->height;
    return FRAGMA_OK;
}

static bool changes_layout(const struct output *output)
{
    return layout_of(&output->written).name != layout_of(&output->video).name;
}

static fragma_status start_stream(struct output *output)
{
    const char *name = fragma_sink_name(output->sink);
    const fragma_layout_info layout = layout_of(&output->video);
    if (output->like.video && output->options.type && output->options.type != layout.type)
        return FAIL_USAGE("%s: frames keep their layout, %s, so --type cannot be %s", name,
                          layout.name, fragma_type_name(output->options.type));
    output->written =
        output->format == FRAGMA_FORMAT_Y4M ? video_for_y4m(&output->video) : output->video;
    if (changes_layout(output))
        print_notice("%s: Y4M cannot hold %s, so the frames become %s%s", name, layout.name,
                     output->written.layout, layout_has(&layout, 'A') ? ", without alpha" : "");
    return frame_writer_open(output->sink, output->format, &output->written,
                             session_options(output->session), &output->frames);
}

/* Makes `planes` those of the stream's next frame. */
static fragma_status begin_frame(struct output *output, const fragma_array_desc *shape)
{
    TRY(describe_video(output, shape));
    if (!output->frames)
        TRY(start_stream(output));
    return frame_writer_next(output->frames, output->context, &output->planes);
}

static fragma_status send_frame(struct output *output)
{
    frame_writer_send(output->frames);
    output->planes = (struct planes){0};
    output->count++;
    return FRAGMA_OK;
}

static fragma_status shape_of(const fragma_array *array, fragma_array_desc *shape)
{
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(array, &info));
    *shape = (fragma_array_desc){.size = sizeof *shape,
                                 .width = info.width,
                                 .height = info.height,
                                 .channels = info.channels,
                                 .type = info.type,
                                 .alpha = info.alpha};
    return FRAGMA_OK;
}

/* Whether a file gets frames of Y, Cb and Cr as R, G and B. */
static bool needs_rgb(const struct output *output, const fragma_array_desc *shape)
{
    if (!output->like.video || !holds_pictures(output->format) || shape->channels < 3)
        return false;
    const fragma_layout_info layout = layout_of(output->like.video);
    return layout_has(&layout, 'U');
}

fragma_status output_create_array(struct output *output, const fragma_array_desc *shape,
                                  fragma_array **array)
{
    fragma_array_desc full = *shape;
    full.height += !full.height;
    full.channels += !full.channels;
    full.type = full.type ? full.type : FRAGMA_F32;
    if (output->sink) {
        TRY(begin_frame(output, &full));
        const fragma_layout_info layout = layout_of(&output->written);
        *array = output->planes.arrays[0];
        if (layout_holds(&layout, full.channels, full.type))
            return FRAGMA_OK;
    } else {
        TRY(open_writer(output));
    }
    TRY(output->sink || needs_rgb(output, &full)
            ? fragma_array_create(output->context, &full, &output->array)
            : fragma_writer_create_array(output->writer, output->context, &full, &output->array));
    *array = output->array;
    return FRAGMA_OK;
}

static fragma_status put_frame(struct output *output, fragma_array *array,
                               const fragma_array_desc *shape)
{
    TRY(begin_frame(output, shape));
    if (array == output->planes.arrays[0])
        return send_frame(output);
    const fragma_layout_info layout = layout_of(&output->video);
    fragma_array *ycbcr = NULL;
    if (changes_layout(output) && layout_has(&layout, 'R'))
        TRY(rgb_to_ycbcr(&output->written, array, &ycbcr));
    const fragma_status status =
        planes_split(&output->written, ycbcr ? ycbcr : array, &output->planes);
    fragma_array_destroy(ycbcr);
    TRY(status);
    return send_frame(output);
}

static fragma_status put_file(struct output *output, fragma_array *array,
                              const fragma_array_desc *shape)
{
    fragma_array *rgb = NULL;
    TRY(commit_await(&output->commit));
    TRY(open_writer(output));
    if (needs_rgb(output, shape))
        TRY(ycbcr_to_rgb(output->like.video, array, layout_of(output->like.video).type, &rgb));
    const fragma_status status = fragma_writer_put(output->writer, rgb ? rgb : array);
    fragma_array_destroy(rgb);
    TRY(status);
    output->count++;
    if (is_numbered(output) || path_is_channel(output->path))
        output_end(output);
    return FRAGMA_OK;
}

fragma_status output_put(struct output *output, fragma_array *array)
{
    fragma_array_desc shape;
    TRY(shape_of(array, &shape));
    const fragma_status status =
        output->sink ? put_frame(output, array, &shape) : put_file(output, array, &shape);
    fragma_array_destroy(output->array);
    output->array = NULL;
    return status;
}

static bool takes_one_array(const struct output *output)
{
    if (!output->like.video)
        return true;
    const fragma_layout_info layout = layout_of(output->like.video);
    return layout_is_joined(&layout);
}

fragma_status output_create_planes(struct output *output, struct extent extent,
                                   struct planes *planes)
{
    fragma_array_desc shape;
    TRY(shape_of(output->like.planes.arrays[0], &shape));
    shape.width = extent.width;
    shape.height = extent.height;
    if (fragma_type_size(shape.type) == 8)
        shape.type = FRAGMA_F32;
    if (takes_one_array(output)) {
        *planes = (struct planes){.count = 1};
        return output_create_array(output, &shape, &planes->arrays[0]);
    }
    if (output->sink) {
        TRY(begin_frame(output, &shape));
        *planes = output->planes;
        if (!changes_layout(output))
            return FRAGMA_OK;
    }
    TRY(describe_video(output, &shape));
    TRY(buffer_create_frame(&output->loose, &output->video, session_options(output->session)));
    TRY(buffer_create_arrays(&output->loose, &output->video, output->context));
    *planes = output->loose.planes;
    return FRAGMA_OK;
}

fragma_status output_put_planes(struct output *output)
{
    if (output->array)
        return output_put(output, output->array);
    if (output->sink && !changes_layout(output))
        return send_frame(output);
    TRY(planes_join(&output->video, &output->loose.planes, &output->array));
    return output_put(output, output->array);
}

/* `*sink` is what remains to be committed, or NULL. */
static fragma_status await_writing(struct output *output, fragma_sink **sink)
{
    if (output->frames)
        TRY(frame_writer_drain(output->frames));
    *sink = output->sink;
    if (*sink)
        return FRAGMA_OK;
    progress_follow("Writing");
    return commit_join(&output->commit, sink);
}

fragma_status output_finish_all(struct output *const *outputs, int count)
{
    fragma_sink **sinks = allocate((size_t)count * sizeof(fragma_sink *));
    fragma_status status = FRAGMA_OK;
    for (int i = 0; i < count; i++)
        start_encoding(outputs[i], false);
    for (int i = 0; i < count && !status; i++)
        status = await_writing(outputs[i], &sinks[i]);
    if (!status)
        status = commit_together(sinks, count);
    for (int i = 0; i < count; i++)
        output_discard(outputs[i]);
    free(sinks);
    return status;
}

fragma_status output_finish(struct output *output)
{
    return output_finish_all(&output, 1);
}

void output_discard(struct output *output)
{
    if (output)
        session_release(output->session, output);
}

fragma_status output_save(struct session *session, const char *path, const struct item *like,
                          const struct output_options *options, fragma_array *array)
{
    struct output *output;
    TRY(output_open(session, path, like, options, &output));
    TRY(output_put(output, array));
    return output_finish(output);
}
