#include "cli/view/controls.h"

#include <math.h>

enum { ARROW_PIXELS = 64 };

static struct controls *touch(GLFWwindow *window)
{
    struct controls *controls = glfwGetWindowUserPointer(window);
    controls->redraw = true;
    return controls;
}

static void on_character(GLFWwindow *window, unsigned character)
{
    struct controls *controls = touch(window);
    struct camera *camera = &controls->camera;
    const struct point centre = {camera->area.width / 2.0, camera->area.height / 2.0};
    switch (character) {
    case ' ':
        controls->paused = !controls->paused;
        break;
    case '.':
        controls->single_steps += controls->paused;
        controls->paused = true;
        break;
    case 'r':
        controls->restart = true;
        break;
    case 'a':
        controls->toggle_range = !controls->toggle_range;
        break;
    case '+':
    case '=':
        camera_zoom(camera, camera->zoom * 2, centre);
        break;
    case '-':
        camera_zoom(camera, camera->zoom / 2, centre);
        break;
    case '1':
        camera_zoom(camera, 1, centre);
        break;
    case '0':
        camera->moved = false;
        break;
    case 'q':
        glfwSetWindowShouldClose(window, GLFW_TRUE);
        break;
    default:
        break;
    }
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    (void)scancode;
    (void)modifiers;
    if (action == GLFW_RELEASE)
        return;
    const int right = (key == GLFW_KEY_RIGHT) - (key == GLFW_KEY_LEFT);
    const int down = (key == GLFW_KEY_DOWN) - (key == GLFW_KEY_UP);
    if (right || down)
        camera_pan(&touch(window)->camera,
                   (struct point){-right * ARROW_PIXELS, -down * ARROW_PIXELS});
    if (key == GLFW_KEY_ESCAPE)
        glfwSetWindowShouldClose(window, GLFW_TRUE);
}

/* Positions come in screen coordinates, which are larger than pixels on some dense displays. */
static void on_cursor(GLFWwindow *window, double x, double y)
{
    struct controls *controls = touch(window);
    int width;
    glfwGetWindowSize(window, &width, NULL);
    const double scale = controls->camera.area.width / fmax(width, 1);
    const struct point cursor = {x * scale, y * scale};
    if (controls->has_cursor && glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS)
        camera_pan(&controls->camera,
                   (struct point){cursor.x - controls->cursor.x, cursor.y - controls->cursor.y});
    controls->cursor = cursor;
    controls->has_cursor = true;
    if (controls->pointer.down)
        controls->pointer.dragged_to = camera_position(&controls->camera, cursor);
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    (void)modifiers;
    struct controls *controls = touch(window);
    const struct point at = camera_position(&controls->camera, controls->cursor);
    if (button == GLFW_MOUSE_BUTTON_RIGHT && action == GLFW_PRESS)
        controls->pointer = (struct pointer){at, at, .used = true, .down = true, .fresh = true};
    else if (button == GLFW_MOUSE_BUTTON_RIGHT)
        controls->pointer.down = false;
}

static void on_enter(GLFWwindow *window, int entered)
{
    if (!entered)
        touch(window)->has_cursor = false;
}

static void on_scroll(GLFWwindow *window, double across, double up)
{
    (void)across;
    struct controls *controls = touch(window);
    camera_zoom(&controls->camera, controls->camera.zoom * exp2(up / 2), controls->cursor);
}

static void on_refresh(GLFWwindow *window)
{
    touch(window);
}

static void on_resize(GLFWwindow *window, int width, int height)
{
    (void)width;
    (void)height;
    touch(window);
}

void controls_attach(struct controls *controls, GLFWwindow *window)
{
    glfwSetWindowUserPointer(window, controls);
    glfwSetCharCallback(window, on_character);
    glfwSetKeyCallback(window, on_key);
    glfwSetCursorPosCallback(window, on_cursor);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCursorEnterCallback(window, on_enter);
    glfwSetScrollCallback(window, on_scroll);
    glfwSetWindowRefreshCallback(window, on_refresh);
    glfwSetFramebufferSizeCallback(window, on_resize);
}
