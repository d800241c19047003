/* A ping-pong loop over float textures with nothing but GL, and a context for fragma to adopt. */
#include "context.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

static GLuint program, vertex_array, textures[2], framebuffers[2];
static GLenum format;

int bare_enter(int device)
{
    return context ? make_current() : open_context(device);
}

void bare_leave(void)
{
    release_current();
}

PFNEGLGETPROCADDRESSPROC bare_loader(void)
{
    return eglGetProcAddress;
}

static void attach(GLenum stage, const char *source)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

/* These want the context entered, and return 0 on a GL error. */

int bare_prepare(const char *fragment, int side, int channels, const float *values)
{
    format = channels == 1 ? GL_RED : GL_RGBA;
    glDeleteProgram(program);
    glDeleteVertexArrays(1, &vertex_array);
    glDeleteFramebuffers(2, framebuffers);
    glDeleteTextures(2, textures);
    program = glCreateProgram();
    attach(GL_VERTEX_SHADER, "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID % 2 * 4 "
                             "- 1, gl_VertexID / 2 * 4 - 1, 0, 1); }");
    attach(GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    glUseProgram(program);
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glViewport(0, 0, side, side);
    glGenTextures(2, textures);
    glGenFramebuffers(2, framebuffers);
    for (int i = 0; i < 2; i++) {
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, channels == 1 ? GL_R32F : GL_RGBA32F, side, side, 0, format,
                     GL_FLOAT, values);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[i], 0);
    }
    return glGetError() == GL_NO_ERROR;
}

int bare_run(int steps)
{
    for (int step = 0; step < steps; step++) {
        glBindTexture(GL_TEXTURE_2D, textures[step % 2]);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[1 - step % 2]);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glFinish();
    return glGetError() == GL_NO_ERROR;
}

/* What the last step wrote. */
int bare_read(int side, float *values)
{
    glReadPixels(0, 0, side, side, format, GL_FLOAT, values);
    return glGetError() == GL_NO_ERROR;
}
