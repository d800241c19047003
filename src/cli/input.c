#include "cli/input.h"

#include "cli/console.h"
#include "cli/queue.h"

#include <fragma/convert.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The reading thread may be blocked on a pipe when the input is closed, so nobody waits for it: it
 * uses nothing outside this struct, and whichever thread is last frees that. */
struct input {
    atomic_int users;
    atomic_bool decoding;
    struct queue queue;
    char *path;
    struct shared_options options;
    struct input_hints hints;

    /* Set by the reading thread before its first push. */
    fragma_source *source;
    fragma_format format;
    fragma_image *image;
    fragma_metadata *metadata;
    fragma_video_reader *reader;
    fragma_video_desc video;
    int64_t frame_count;

    struct frame_buffer buffers[QUEUE_SLOTS];

    /* The main thread's. */
    struct session *session;
    struct item item;
    int held_slots;
    int64_t items_given;
    fragma_array *whole; /* A file's array, or a frame's planes joined. */
    fragma_array *rgb;   /* The same as RGB, where it is not. */
    struct frame_buffer unpacked;
};

static void leave(struct input *input)
{
    if (atomic_fetch_sub(&input->users, 1) > 1)
        return;
    for (int slot = 0; slot < QUEUE_SLOTS; slot++)
        fragma_frame_destroy(input->buffers[slot].frame);
    fragma_frame_destroy(input->unpacked.frame);
    fragma_video_reader_destroy(input->reader);
    fragma_metadata_destroy(input->metadata);
    fragma_image_destroy(input->image);
    fragma_source_destroy(input->source);
    queue_destroy(&input->queue);
    free(input->path);
    free(input);
}

static void choose_target(void *user, int32_t width, int32_t height, int32_t *target_width,
                          int32_t *target_height)
{
    const struct extent target = reduction_target(&((const struct input *)user)->hints.reduction,
                                                  (struct extent){width, height});
    *target_width = target.width;
    *target_height = target.height;
}

static fragma_status read_file(struct input *input)
{
    const fragma_load_desc desc = {.size = sizeof desc,
                                   .metadata = &input->metadata,
                                   .max_pixels = input->options.max_pixels,
                                   .max_memory = input->options.max_memory,
                                   .target = input->hints.reduction.count ? choose_target : NULL,
                                   .log = console_log,
                                   .user = input,
                                   .decimal = (fragma_decimal)input->options.decimal,
                                   .as_numpy = input->hints.as_numpy,
                                   .flatten = input->hints.flatten,
                                   .volumes = input->hints.volumes,
                                   .keep_inks = input->hints.keep_inks};
    input->decoding = true;
    const fragma_status status = fragma_image_decode(input->source, &desc, &input->image);
    input->decoding = false;
    TRY(status);
    fragma_source_destroy(input->source);
    input->source = NULL;
    queue_push(&input->queue);
    return FRAGMA_OK;
}

static fragma_status read_frames(struct input *input)
{
    const struct raw_frames *raw = &input->options.raw;
    input->video = (fragma_video_desc){.size = sizeof input->video,
                                       .layout = raw->layout,
                                       .width = raw->extent.width,
                                       .height = raw->extent.height};
    TRY(fragma_video_reader_open(input->source, raw->layout ? &input->video : NULL,
                                 input->options.max_pixels, &input->reader));
    TRY(fragma_video_reader_get_desc(input->reader, &input->video, &input->frame_count));
    video_apply_options(&input->video, &input->options);
    for (bool first = true;; first = false) {
        const int slot = queue_wait_empty(&input->queue, 0);
        if (slot == NO_SLOT)
            return FRAGMA_OK;
        int got;
        TRY(buffer_create_frame(&input->buffers[slot], &input->video, &input->options));
        TRY(fragma_video_read(input->reader, input->buffers[slot].frame, &got));
        if (!got && first)
            return FAIL(FRAGMA_ERROR_FORMAT, "%s: the stream has no frames",
                        fragma_source_name(input->source));
        if (!got)
            return FRAGMA_OK;
        queue_push(&input->queue);
    }
}

static fragma_status read_items(struct input *input)
{
    TRY(fragma_source_open(input->path, &input->source));
    input->format = FRAGMA_FORMAT_RAW;
    if (!input->options.raw.layout)
        TRY(fragma_source_get_format(input->source, &input->format));
    return format_is_stream(input->format) ? read_frames(input) : read_file(input);
}

static void *reading_thread(void *argument)
{
    struct input *input = argument;
    queue_stop(&input->queue, read_items(input));
    leave(input);
    return NULL;
}

static void release_input(void *thing)
{
    struct input *input = thing;
    fragma_array_destroy(input->whole);
    fragma_array_destroy(input->rgb);
    for (int slot = 0; slot < QUEUE_SLOTS; slot++)
        planes_destroy(&input->buffers[slot].planes);
    planes_destroy(&input->unpacked.planes);
    queue_stop(&input->queue, FRAGMA_OK);
    leave(input);
}

struct input *input_open(struct session *session, const char *path, const struct input_hints *hints)
{
    struct input *input = allocate(sizeof *input);
    atomic_init(&input->users, 2);
    queue_create(&input->queue);
    input->path = format_text("%s", path);
    input->options = *session_options(session);
    if (hints)
        input->hints = *hints;
    if (hints && hints->never_raw)
        input->options.raw.layout = NULL;
    input->session = session;
    input->item = (struct item){.input = input, .path = path, .frame = -1};
    session_defer(session, release_input, input);
    os_thread_detach(start_thread(reading_thread, input));
    return input;
}

void input_close(struct input *input)
{
    if (input)
        session_release(input->session, input);
}

fragma_status input_measure(struct session *session, const char *path, struct extent *extent)
{
    const struct shared_options *options = session_options(session);
    fragma_source *source;
    TRY(fragma_source_open(path, &source));
    const fragma_status status = fragma_image_measure(
        source,
        FRAGMA_DESC(load, .max_pixels = options->max_pixels, .max_memory = options->max_memory),
        &extent->width, &extent->height);
    fragma_source_destroy(source);
    return status;
}

bool input_is_decoding(struct input *input)
{
    return input->decoding;
}

bool input_has_next(struct input *input)
{
    return queue_has_full(&input->queue, input->held_slots);
}

static fragma_status take_file(struct input *input)
{
    struct item *item = &input->item;
    fragma_image *image = input->image;
    input->image = NULL;
    TRY(fragma_image_to_array(image, item->context, &input->whole));
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(input->whole, &info));
    if (!info.is_picture && input->format != FRAGMA_FORMAT_NPY && !input->hints.as_numpy &&
        !input->hints.takes_stacks)
        return FAIL_USAGE(
            "%s: this takes a picture, and the file has several pages or over 4 bands; "
            "'fragma eval' takes any shape",
            strcmp(input->path, "-") == 0 ? "standard input" : input->path);
    item->width = info.width;
    item->height = info.height;
    item->planes = (struct planes){{input->whole}, 1};
    item->metadata = input->metadata;
    return FRAGMA_OK;
}

static fragma_status take_frame(struct input *input, struct frame_buffer *buffer)
{
    struct item *item = &input->item;
    TRY(buffer_create_arrays(buffer, &input->video, item->context));
    session_note_frames(input->session, input->video.layout);
    item->frame = input->items_given;
    item->width = input->video.width;
    item->height = input->video.height;
    item->planes = buffer->planes;
    item->video = &input->video;
    return FRAGMA_OK;
}

fragma_status input_next(struct input *input, const struct item **item)
{
    *item = NULL;
    if (!input->item.context) {
        TRY(session_context(input->session, &input->item.context));
        /* Its arrays have to go before the context, which may be younger than the input. */
        session_defer(input->session, release_input, input);
    }
    if (input->item.metadata)
        return FRAGMA_OK;
    fragma_array_destroy(input->whole);
    fragma_array_destroy(input->rgb);
    input->whole = input->rgb = NULL;
    for (; input->held_slots > 1; input->held_slots--)
        queue_pop(&input->queue);
    const int slot = queue_wait_full(&input->queue, input->held_slots);
    if (slot == NO_SLOT)
        return queue_status(&input->queue);
    input->held_slots++;
    input->item.format = input->format;
    TRY(input->reader ? take_frame(input, &input->buffers[slot]) : take_file(input));
    input->items_given++;
    *item = &input->item;
    return FRAGMA_OK;
}

struct extent item_full_extent(const struct item *item)
{
    fragma_metadata_info info = {.size = sizeof info, .width = item->width, .height = item->height};
    if (item->metadata)
        (void)fragma_metadata_get_info(item->metadata, &info);
    return (struct extent){info.width, info.height};
}

fragma_content item_content(const struct item *item)
{
    fragma_metadata_info info = {.size = sizeof info};
    if (item && item->metadata)
        (void)fragma_metadata_get_info(item->metadata, &info);
    return info.content;
}

fragma_color_desc item_color(const struct item *item)
{
    fragma_color_desc color = {.size = sizeof color};
    if (item->metadata)
        (void)fragma_metadata_get_color(item->metadata, &color);
    return color;
}

static bool is_ycbcr(const struct item *item)
{
    return item->video && video_is_ycbcr(item->video);
}

static bool is_rgb(const struct item *item)
{
    if (item->video) {
        const fragma_layout_info layout = layout_of(item->video);
        return layout_has(&layout, 'R');
    }
    fragma_array_info info = {.size = sizeof info};
    (void)fragma_array_get_info(item->planes.arrays[0], &info);
    return item_content(item) != FRAGMA_CONTENT_NUMBERS && info.channels >= 3;
}

bool items_differ_in_color(const struct item *a, const struct item *b)
{
    if (!is_ycbcr(a) || !is_ycbcr(b))
        return (is_ycbcr(a) && is_rgb(b)) || (is_ycbcr(b) && is_rgb(a));
    return video_matrix(a->video) != video_matrix(b->video) ||
           (a->video->range == FRAGMA_RANGE_FULL) != (b->video->range == FRAGMA_RANGE_FULL);
}

fragma_status item_samples(const struct item *item, const struct planes **planes)
{
    *planes = &item->planes;
    if (!item->video || item->planes.count > 1 || !video_is_ycbcr(item->video))
        return FRAGMA_OK;
    struct frame_buffer *unpacked = &item->input->unpacked;
    const fragma_video_desc planar = video_for_y4m(item->video, &item->input->options);
    TRY(buffer_create_frame(unpacked, &planar, &item->input->options));
    TRY(buffer_create_arrays(unpacked, &planar, item->context));
    *planes = &unpacked->planes;
    fragma_color_desc color;
    const fragma_planes_desc from = planes_describe(item->video, &item->planes, &color),
                             into = planes_describe(&planar, *planes, &color);
    return fragma_planes_resize(&from, NULL, &into);
}

static fragma_status file_as_rgb(struct input *input, fragma_job *job, fragma_array **array)
{
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(input->whole, &info));
    const bool grey = info.channels == 1 || (info.channels == 2 && info.alpha);
    if (!input->rgb && grey && (info.type <= FRAGMA_F32 || info.type == FRAGMA_F64))
        TRY(fragma_convert(input->whole,
                           FRAGMA_DESC(convert, .job = job, .channels = info.channels + 2),
                           &input->rgb));
    *array = input->rgb ? input->rgb : input->whole;
    return FRAGMA_OK;
}

fragma_status item_join(const struct item *item, fragma_channels channels, fragma_job *job,
                        fragma_array **array)
{
    struct input *input = item->input;
    *array = item->planes.arrays[0];
    if (!item->video)
        return channels == FRAGMA_CHANNELS_RGB ? file_as_rgb(input, job, array) : FRAGMA_OK;
    const fragma_layout_info layout = layout_of(item->video);
    const bool converts = channels == FRAGMA_CHANNELS_RGB && !layout_has(&layout, 'R');
    if (!converts && layout_is_joined(&layout))
        return FRAGMA_OK;
    fragma_array **joined = converts ? &input->rgb : &input->whole;
    fragma_color_desc color;
    const fragma_planes_desc planes = planes_describe(item->video, &item->planes, &color);
    if (!*joined)
        TRY(fragma_planes_join(
            &planes,
            FRAGMA_DESC(join, .job = job, .type = converts ? FRAGMA_F32 : layout.type,
                        .channels = converts ? FRAGMA_CHANNELS_RGB : FRAGMA_CHANNELS_NATIVE),
            joined));
    *array = *joined;
    return FRAGMA_OK;
}

fragma_status item_array(const struct item *item, fragma_array **array)
{
    return item_join(item, FRAGMA_CHANNELS_NATIVE, NULL, array);
}

fragma_status input_has_more(struct input *input, bool *more)
{
    *more = input->reader && queue_wait_full(&input->queue, input->held_slots) != NO_SLOT;
    return *more ? FRAGMA_OK : queue_status(&input->queue);
}

fragma_status inputs_load(struct session *session, int count, const char *const *paths,
                          const struct input_hints *hints, const struct item **items)
{
    for (int i = 0; i < count; i++)
        items[i] = &input_open(session, paths[i], hints)->item;
    for (int i = 0; i < count; i++) {
        struct input *input = items[i]->input;
        TRY(input_next(input, &items[i]));
        bool more;
        TRY(input_has_more(input, &more));
        if (more)
            return FAIL_USAGE("%s: this takes one picture, and the stream has several frames",
                              fragma_source_name(input->source));
    }
    return FRAGMA_OK;
}

int64_t input_frame_count(const struct input *input)
{
    return input->frame_count;
}
