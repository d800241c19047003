/* A GLFW app that renders an HDR scene, and has fragma post-process it in every frame. Hold Up for
 * a brighter exposure. Escape quits. docs/embedding.md walks through it. */
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include "post.h"

#include <GLFW/glfw3.h>
#include <stdio.h>
#include <stdlib.h>

struct target {
    GLuint texture, framebuffer;
};

static void check(fragma_status status)
{
    if (status != FRAGMA_OK) {
        fprintf(stderr, "bloom: %s\n", fragma_last_error());
        exit(EXIT_FAILURE);
    }
}

static void size_target(struct target *target, GLint format, int width, int height)
{
    if (!target->texture) {
        glGenTextures(1, &target->texture);
        glGenFramebuffers(1, &target->framebuffer);
    }
    glBindTexture(GL_TEXTURE_2D, target->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGB, GL_FLOAT, NULL);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture, 0);
}

/* A dim room with a floor, a window and two lamps, placed in sixteenths of the frame. */
static void render_scene(const struct target *scene, int width, int height)
{
    static const struct {
        int x, y, width, height;
        GLfloat light[4];
    } things[] = {{0, 0, 16, 16, {0.03125F, 0.046875F, 0.0625F}},
                  {0, 0, 16, 4, {0.125F, 0.0625F, 0.03125F}},
                  {2, 7, 4, 6, {0.5F, 1, 2}},
                  {9, 10, 1, 1, {24, 12, 3}},
                  {13, 5, 1, 2, {1, 8, 2}}};
    glBindFramebuffer(GL_FRAMEBUFFER, scene->framebuffer);
    glEnable(GL_SCISSOR_TEST);
    for (size_t i = 0; i < sizeof things / sizeof *things; i++) {
        glScissor(things[i].x * width / 16, things[i].y * height / 16, things[i].width * width / 16,
                  things[i].height * height / 16);
        glClearBufferfv(GL_COLOR, 0, things[i].light);
    }
    glDisable(GL_SCISSOR_TEST);
}

int main(void)
{
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(480, 320, "bloom", NULL, NULL);
    if (!window)
        check(fragma_fail(FRAGMA_ERROR_NO_DEVICE, "cannot open a window with OpenGL 3.3"));
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);

    fragma_context *context;
    check(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = glfwGetProcAddress), NULL, &context));
    struct post post = {0};
    struct target scene = {0}, screen = {0};
    int width = 0, height = 0;
    while (!glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE)) {
        int new_width, new_height;
        glfwGetFramebufferSize(window, &new_width, &new_height);
        if (new_width && new_height && (new_width != width || new_height != height)) {
            width = new_width;
            height = new_height;
            size_target(&scene, GL_R11F_G11F_B10F, width, height);
            size_target(&screen, GL_RGBA8, width, height);
            check(post_record(&post, context, scene.texture, screen.texture, width, height));
        }
        render_scene(&scene, width, height);
        check(post_submit(&post, glfwGetKey(window, GLFW_KEY_UP) ? 0.72F : 0.18F));
        glBindFramebuffer(GL_READ_FRAMEBUFFER, screen.framebuffer);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    fragma_context_destroy(context); /* While the GL context is still current. */
    glfwTerminate();
    return EXIT_SUCCESS;
}
