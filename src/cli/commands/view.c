/* fragma view: an image or a running shader in a window. */
#include "cli/command.h"
#include "cli/elements.h"
#include "cli/view/controls.h"
#include "cli/view/screen.h"
#include "cli/view/shader.h"
#include "os/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FRAME_MS (1000.0 / 60)
#define IDLE_MS 100.0

enum { NARROWEST_WINDOW = 720, LOWEST_PICTURE = 480 };

struct range {
    double low, high;
};

struct settings {
    struct run_settings run;
    struct range range;
    struct extent window;
    int speed;
    bool paused;
};

struct viewer {
    const struct settings *settings;
    const char *name;
    GLFWwindow *window;
    struct screen *screen;
    struct controls controls;
    struct live_shader *shader; /* Or else NULL, and a still picture. */
    fragma_array *still;
    const fragma_video_desc *video; /* Of the stream that the picture comes from, if any. */
    struct extent extent;
    bool linear, fit_range;
    struct range range; /* Zeros once the picture has changed. */
    double next_frame_ms;
};

static struct live_state state_of(const struct viewer *viewer)
{
    return viewer->shader ? live_shader_state(viewer->shader)
                          : (struct live_state){.picture = viewer->still};
}

/* The steps that the next frame takes. */
static int32_t steps_due(const struct viewer *viewer)
{
    const struct live_state state = state_of(viewer);
    if (!viewer->shader || !state.picture || state.busy || state.halted)
        return 0;
    const int32_t last = viewer->settings->run.steps;
    if (viewer->controls.single_steps)
        return state.steps < INT32_MAX;
    if (viewer->controls.paused)
        return 0;
    return (int32_t)fmin(viewer->settings->speed,
                         (state.steps < last ? last : INT32_MAX) - state.steps);
}

/* As on Shadertoy, y counts from the bottom, z is positive while the button is down, and w for the
 * frame in which it went down. */
static void offer_pointer(struct viewer *viewer)
{
    struct pointer *pointer = &viewer->controls.pointer;
    const double height = viewer->extent.height;
    const double mouse[] = {
        pointer->dragged_to.x, height - pointer->dragged_to.y,
        copysign(pointer->pressed_at.x, pointer->down || pointer->fresh ? 1 : -1),
        copysign(height - pointer->pressed_at.y, pointer->fresh ? 1 : -1)};
    if (pointer->used)
        live_shader_offer(viewer->shader, "iMouse", COUNT_OF(mouse), mouse);
    pointer->fresh = false;
}

static fragma_status run_shader(struct viewer *viewer)
{
    struct controls *controls = &viewer->controls;
    if (controls->restart)
        live_shader_restart(viewer->shader);
    controls->restart = false;
    const int32_t steps = steps_due(viewer);
    if (steps && os_now_ms() >= viewer->next_frame_ms) {
        viewer->next_frame_ms = fmax(viewer->next_frame_ms + FRAME_MS, os_now_ms());
        controls->single_steps -= controls->single_steps > 0;
        offer_pointer(viewer);
        live_shader_advance(viewer->shader, steps);
    }
    const int32_t before = state_of(viewer).steps;
    bool changed;
    TRY(live_shader_work(viewer->shader, FRAME_MS, &changed));
    if (changed) {
        const int32_t after = state_of(viewer).steps;
        controls->paused |= after != before && after == viewer->settings->run.steps;
        controls->redraw = true;
        viewer->range = (struct range){0};
    }
    return FRAGMA_OK;
}

static fragma_status update_range(struct viewer *viewer, fragma_array *picture)
{
    if (viewer->controls.toggle_range) {
        viewer->controls.toggle_range = false;
        viewer->fit_range = !viewer->fit_range;
    } else if (viewer->range.low != viewer->range.high) {
        return FRAGMA_OK;
    }
    fragma_array_info info = {.size = sizeof info};
    TRY(fragma_array_get_info(picture, &info));
    const struct range given = viewer->settings->range;
    viewer->range = given.low != given.high ? given : (struct range){0, type_unit(info.type)};
    return viewer->fit_range ? measure_range(picture, &viewer->range.low, &viewer->range.high)
                             : FRAGMA_OK;
}

/* The caller frees `*text`, also after a failure. */
static fragma_status describe(const struct viewer *viewer, const struct live_state *state,
                              char **text)
{
    const struct controls *controls = &viewer->controls;
    if (viewer->shader)
        append_text(text, "step %d%s | ", state->steps,
                    controls->paused || state->halted ? " paused" : "");
    append_text(text, "%.*f%%", controls->camera.zoom < 0.1 ? 2 : 0, controls->camera.zoom * 100);
    if (viewer->fit_range)
        append_text(text, " | range %.4g:%.4g", viewer->range.low, viewer->range.high);
    int32_t x, y;
    if (!controls->has_cursor || !camera_element(&controls->camera, controls->cursor, &x, &y)) {
        append_text(text, " | %dx%d", viewer->extent.width, viewer->extent.height);
        return FRAGMA_OK;
    }
    append_text(text, " | [%d, %d]", x, y);
    return append_element(text, state->picture, x, y);
}

static void update_camera(struct viewer *viewer)
{
    struct extent area;
    glfwGetFramebufferSize(viewer->window, &area.width, &area.height);
    area.height -= screen_bar_height(viewer->screen);
    camera_update(&viewer->controls.camera, viewer->extent, area);
}

static void set_title(const struct viewer *viewer, const char *status, const char *problem)
{
    char *title = format_text("%s | %s%s", viewer->name, status, problem ? " | error" : "");
    char *valid = valid_text(title);
    glfwSetWindowTitle(viewer->window, valid);
    free(valid);
    free(title);
}

/* As when `run` saves a picture, floats or levels of three channels are in the stream's colours. */
static bool is_ycbcr(const struct viewer *viewer, const fragma_array *picture)
{
    fragma_array_info info = {.size = sizeof info};
    if (!viewer->video || fragma_array_get_info(picture, &info))
        return false;
    return video_is_ycbcr(viewer->video) && info.channels >= 3 && !*type_prefix_in_glsl(info.type);
}

static fragma_status draw(struct viewer *viewer)
{
    const struct live_state state = state_of(viewer);
    const struct camera *camera = &viewer->controls.camera;
    if (!state.picture)
        return FRAGMA_OK;
    viewer->controls.redraw = false;
    update_camera(viewer);
    TRY(update_range(viewer, state.picture));
    char *text = NULL;
    fragma_status status = describe(viewer, &state, &text);
    if (status == FRAGMA_OK)
        status = screen_draw(
            viewer->screen,
            &(struct scene){.array = state.picture,
                            .origin = camera->origin,
                            .zoom = camera->zoom,
                            .low = viewer->range.low,
                            .high = viewer->range.high,
                            .linear = viewer->linear,
                            .ycbcr = is_ycbcr(viewer, state.picture) ? viewer->video : NULL,
                            .status = state.problem ? state.problem : text,
                            .failing = state.problem != NULL});
    set_title(viewer, text, state.problem);
    free(text);
    return status;
}

static void wait_for_events(const struct viewer *viewer)
{
    const double wait_ms = state_of(viewer).busy ? 0
                           : steps_due(viewer)   ? viewer->next_frame_ms - os_now_ms()
                                                 : IDLE_MS;
    if (!viewer->shader)
        glfwWaitEvents();
    else if (wait_ms > 0)
        glfwWaitEventsTimeout(wait_ms / 1000);
    else
        glfwPollEvents();
}

/* Small pictures are enlarged, and large ones take most of the monitor. */
static void show_window(struct viewer *viewer)
{
    struct extent size = viewer->settings->window;
    if (!size.width) {
        struct extent room = {1280, 720};
        if (glfwGetPrimaryMonitor())
            glfwGetMonitorWorkarea(glfwGetPrimaryMonitor(), NULL, NULL, &room.width, &room.height);
        const struct extent picture = viewer->extent;
        const double zoom = fmin(
            fmax(floor(fitting_zoom(picture, (struct extent){NARROWEST_WINDOW, LOWEST_PICTURE})),
                 1),
            0.85 * fitting_zoom(picture, room));
        size.width = (int32_t)fmax(picture.width * zoom, NARROWEST_WINDOW);
        size.height = (int32_t)fmax(picture.height * zoom, 64) + screen_bar_height(viewer->screen);
    }
    glfwSetWindowSize(viewer->window, size.width, size.height);
    glfwShowWindow(viewer->window);
    glfwSwapInterval(1);
    update_camera(viewer);
    controls_attach(&viewer->controls, viewer->window);
}

/* Text counts as CSV, so a table has to be told from a shader by its extension. A file of no known
 * format counts as a picture, whose reader can say what it is. */
static bool is_picture(const struct arguments *arguments)
{
    const struct settings *settings = arguments->settings;
    if (arguments->operands.count != 1 || settings->run.expression || settings->run.inputs.count)
        return false;
    const char *path = arguments->operands.items[0];
    if (arguments->shared.raw.layout || strcmp(path, "-") == 0 || fragma_format_from_path(path))
        return true;
    /* Looking into a pipe would use it up. */
    if (os_inspect(path).kind == OS_PIPE)
        return true;
    fragma_source *source;
    fragma_format format;
    if (fragma_source_open(path, &source))
        return false;
    (void)fragma_source_get_format(source, &format);
    fragma_source_destroy(source);
    return format != FRAGMA_FORMAT_CSV;
}

static fragma_status open_picture(struct session *session, const char *path, struct viewer *viewer)
{
    const struct item *item;
    TRY(input_next(input_open(session, path, NULL), &item));
    viewer->extent = (struct extent){item->width, item->height};
    viewer->video = item->video;
    viewer->linear = item_content(item) == FRAGMA_CONTENT_LINEAR;
    viewer->fit_range = item_content(item) == FRAGMA_CONTENT_NUMBERS &&
                        viewer->settings->range.low == viewer->settings->range.high;
    return item_array(item, &viewer->still);
}

static fragma_status open_shader(struct session *session, struct words files, struct viewer *viewer)
{
    const struct settings *settings = viewer->settings;
    const int32_t speed = settings->paused ? 1 : settings->speed, last = settings->run.steps;
    struct run_inputs *inputs;
    TRY(run_inputs_open(session, &settings->run, &inputs));
    TRY(live_shader_open(session, &settings->run, files, inputs,
                         last && last < speed ? last : speed, &viewer->shader));
    viewer->video = inputs->like && !inputs->rgb ? inputs->like->video : NULL;
    viewer->extent = live_shader_extent(viewer->shader);
    return FRAGMA_OK;
}

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    const struct settings *settings = arguments->settings;
    const struct words operands = arguments->operands;
    if (!operands.count && !settings->run.expression)
        return FAIL_USAGE("give an image, a shader file or -e EXPR");
    if (arguments->shared.backend == BACKEND_EGL)
        return FAIL_USAGE("view needs a window, which --backend egl does not have");
    struct viewer viewer = {.settings = settings,
                            .name = operands.count ? operands.items[operands.count - 1]
                                                   : settings->run.expression,
                            .controls = {.paused = settings->paused, .redraw = true}};
    fragma_context *context;
    TRY(glfw_open_window((fragma_api)arguments->shared.api,
                         (struct extent){NARROWEST_WINDOW, LOWEST_PICTURE}, &viewer.window));
    session_defer(session, glfw_close_window, viewer.window);
    TRY(session_adopt(session, glfwGetProcAddress));
    TRY(session_context(session, &context));
    TRY(glfw_check_device(arguments->shared.device, context));
    TRY(screen_create(session, context, viewer.window, &viewer.screen));
    TRY(is_picture(arguments) ? open_picture(session, operands.items[0], &viewer)
                              : open_shader(session, operands, &viewer));
    show_window(&viewer);
    for (; !glfwWindowShouldClose(viewer.window); wait_for_events(&viewer)) {
        if (viewer.shader)
            TRY(run_shader(&viewer));
        if (viewer.controls.redraw)
            TRY(draw(&viewer));
    }
    return FRAGMA_OK;
}

static fragma_status parse_range(const char *word, void *field)
{
    struct range *range = field;
    char *colon;
    range->low = strtod(word, &colon);
    if (colon == word || *colon != ':' || parse_number(colon + 1, &range->high) ||
        !isfinite(range->high - range->low) || range->low == range->high)
        return FAIL_USAGE("'%s' is not two different numbers, such as -1:1", word);
    return FRAGMA_OK;
}

static const struct option options[] = {
    {"range", 0, "LO:HI", "The values that show as black and white",
     OPTION_CUSTOM(struct settings, range, parse_range)},
    {"speed", 0, "N", "Take this many steps for each frame",
     OPTION_INTEGER(struct settings, speed, 1, 1000000)},
    {"paused", 0, NULL, "Stop after the first step", OPTION_FLAG(struct settings, paused)},
    {"window", 0, "WxH", "The size of the window", OPTION_EXTENT(struct settings, window)},
    {0}};

static const struct example examples[] = {
    {"Inspect an array", "fragma view field.npy"},
    {"Work on a filter, which reloads when it is saved", "fragma view sharpen.glsl -i photo.jpg"},
    {"Watch a simulation", "fragma view heat.glsl -i start.npy --feedback state --speed 20"},
    {0}};

const struct command view_command = {
    .name = "view",
    .summary = "Show an image or a running shader in a window",
    .usage = "(IMAGE | [OUTPUT=]SHADER... | -e EXPR) [OPTION]...",
    .description =
        "Shows a file, or runs shaders as the run command does, up to 60 frames a second. It "
        "pauses after --steps, if that is given. Saving a shader or a file that it includes starts "
        "it again; after an error the last good version keeps running. The status bar gives the "
        "value under the cursor. NaN shows as magenta, and infinity as cyan.\n"
        "The wheel zooms, dragging pans, and dragging with the right button sets Shadertoy's "
        "iMouse. Keys: + and - zoom, the arrows pan, 0 fits the window, "
        "1 shows the actual size, a turns automatic range on and off, space pauses, . takes one "
        "step, r restarts, and q or Escape quits.\n",
    .examples = examples,
    .traits = READS_FILES,
    .most_operands = ANY_NUMBER,
    .options = options,
    .borrowed_options = run_options,
    .settings_size = sizeof(struct settings),
    .defaults = &(const struct settings){.speed = 1},
    .run = run,
};
