/* A GLFW app that lends fragma its context and a texture, and 2 ms of each frame for a long job.
 * The left half shows the app's own scene, and the right half the job's progress and then its
 * result. Escape quits. docs/embedding.md walks through it. */
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <fragma/fragma.h>
#include <fragma/gl.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256, STEPS = 300 };

static const char diffuse[] =
    "uniform sampler2D heat;\n"
    "out vec4 next;\n"
    "vec4 near(int x, int y) { return fg_at(heat, fg_pos() + ivec2(x, y)); }\n"
    "void main() {\n"
    "    next = (near(0, 0) + near(-1, 0) + near(1, 0) + near(0, -1) + near(0, 1)) / 5.0;\n"
    "}\n";

static void check(fragma_status status)
{
    if (status != FRAGMA_OK) {
        fprintf(stderr, "embed: %s\n", fragma_last_error());
        exit(EXIT_FAILURE);
    }
}

static void fill(int x, int y, int width, int height, const GLfloat colour[4])
{
    glEnable(GL_SCISSOR_TEST);
    glScissor(x, y, width, height);
    glClearBufferfv(GL_COLOR, 0, colour);
    glDisable(GL_SCISSOR_TEST);
}

/* The app's own rendering. It leaves its framebuffer bound for reading, which fragma respects. */
static GLuint render_scene(void)
{
    GLuint texture, framebuffer;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    fill(0, 0, SIDE, SIDE, (GLfloat[]){0, 0, 0.2F, 1});
    fill(40, 40, 100, 100, (GLfloat[]){1, 0.4F, 0, 1});
    fill(110, 110, 100, 60, (GLfloat[]){0, 0.8F, 1, 1});
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    return texture;
}

static void show(GLuint texture, int x)
{
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glBlitFramebuffer(0, 0, SIDE, SIDE, x, 0, x + SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

int main(void)
{
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(2 * SIDE, SIDE, "embed", NULL, NULL);
    if (!window)
        check(fragma_fail(FRAGMA_ERROR_NO_DEVICE, "cannot open a window with OpenGL 3.3"));
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
    const GLuint scene = render_scene();

    fragma_context *context;
    fragma_array *input, *result;
    fragma_kernel *kernel;
    fragma_job *job;
    check(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = glfwGetProcAddress), NULL, &context));
    check(fragma_array_wrap_texture(context, FRAGMA_DESC(texture, .texture = scene), &input));
    check(fragma_kernel_create(context, FRAGMA_DESC(kernel, .source = diffuse), &kernel));
    check(fragma_job_create(context, &job));
    check(fragma_run(kernel,
                     FRAGMA_DESC(run, .job = job, .steps = STEPS,
                                 .inputs = (fragma_input[]){{"heat", input}, {0}},
                                 .feedback = (fragma_feedback[]){{"heat", "next"}, {0}}),
                     &result));

    int done = 0;
    while (!glfwWindowShouldClose(window) && !glfwGetKey(window, GLFW_KEY_ESCAPE)) {
        if (!done)
            check(fragma_job_step(job, 2.0, &done));
        glClear(GL_COLOR_BUFFER_BIT);
        show(scene, 0);
        if (done) {
            GLuint texture;
            check(fragma_array_get_texture(result, &texture));
            show(texture, SIDE);
        } else {
            fill(SIDE, 0, (int)(fragma_job_progress(job) * SIDE), 8, (GLfloat[]){1, 1, 1, 1});
        }
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    fragma_context_destroy(context); /* While the GL context is still current. */
    glfwTerminate();
    return EXIT_SUCCESS;
}
