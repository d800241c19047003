#include "own.h"

#include <glad/egl.h>
#include <glad/gl.h>
#include <stdio.h>
#include <stdlib.h>

/* If this copy served fragma too, fragma could not read a BMP. */
#define STBI_ONLY_PNG
#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>

#define PLATFORM_SURFACELESS 0x31DD

static void require(int condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "the host cannot %s\n", what);
        exit(EXIT_FAILURE);
    }
}

void (*own_load_function(const char *name))(void)
{
    return eglGetProcAddress(name);
}

void own_start(void)
{
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    require(gladLoaderLoadEGL(EGL_NO_DISPLAY), "load EGL");
    const PFNEGLGETPLATFORMDISPLAYPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYPROC)eglGetProcAddress("eglGetPlatformDisplay");
    EGLDisplay display = get_display(PLATFORM_SURFACELESS, NULL, NULL);
    require(eglInitialize(display, NULL, NULL) && gladLoaderLoadEGL(display), "open a display");
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, NULL, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, NULL, NULL, context), "make a context");
    require(gladLoadGL(own_load_function), "load GL");
}

unsigned own_load_png(const char *path)
{
    int width, height;
    unsigned char *pixels = stbi_load(path, &width, &height, NULL, 4);
    require(pixels != NULL, "read the PNG");
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    stbi_image_free(pixels);
    return texture;
}

void own_print_texel(unsigned texture)
{
    unsigned char texel[4] = {0};
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texel);
    require(glGetError() == GL_NO_ERROR, "read the texture");
    printf("%d %d %d %d\n", texel[0], texel[1], texel[2], texel[3]);
}
