/* A frame's post-processing twice: by examples/bloom/post.c, and as a renderer would write it in
 * plain GL. Every function but the first two wants the context entered, and returns 0 on an error.
 */
#include "context.h"

#include "bloom/post.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

enum image { SCENE, LOGS, GAIN, GLARE, SMALL, ACROSS, BLOOM, SCREEN, OUR_SCREEN, IMAGES };
enum { PASSES = SCREEN - SCENE };

/* Pass n writes image n + 1, and finds each image on the unit of its number. */
static const char header[] =
    "#version 420\n"
    "layout(binding = 0) uniform sampler2D scene; layout(binding = 1) uniform sampler2D logs;\n"
    "layout(binding = 2) uniform sampler2D gain; layout(binding = 3) uniform sampler2D glare;\n"
    "layout(binding = 4) uniform sampler2D small; layout(binding = 5) uniform sampler2D across;\n"
    "layout(binding = 6) uniform sampler2D bloom; uniform float key; out vec4 o;\n"
    "#define AT(image, by) texelFetch(image, clamp(ivec2(gl_FragCoord) + by, ivec2(0), "
    "textureSize(image, 0) - 1), 0)\n"
    "#define PAIR(image, by) (AT(image, -(by)) + AT(image, by))\n"
    "#define BLUR(image, by) (70.0 * AT(image, 0) + 56.0 * PAIR(image, by) + 28.0 * PAIR(image, "
    "2 * by) + 8.0 * PAIR(image, 3 * by) + PAIR(image, 4 * by)) / 256.0\n"
    "#define HERE(image) texelFetch(image, ivec2(gl_FragCoord), 0).rgb\n"
    "#define LIGHT HERE(scene) * texelFetch(gain, ivec2(0), 0).x\n";
static const char *const bodies[PASSES] = {
    "void main() { o = vec4(log(dot(HERE(scene), vec3(0.2126, 0.7152, 0.0722)) + 0.001)); }",
    "void main() { o = vec4(key / exp(textureLod(logs, vec2(0.5), 99.0).x)); }",
    "void main() { o = vec4(max(LIGHT - 1.0, 0.0), 1.0); }",
    "void main() { o = vec4(0.0); for (int i = 0; i < 16; i++)\n"
    "  o += texelFetch(glare, 4 * ivec2(gl_FragCoord) + ivec2(i & 3, i >> 2), 0) / 16.0; }",
    "void main() { o = BLUR(small, ivec2(1, 0)); }",
    "void main() { o = BLUR(across, ivec2(0, 1)); }",
    "void main() { vec2 at = gl_FragCoord.xy / vec2(textureSize(scene, 0));\n"
    "  vec3 light = LIGHT + texture(bloom, at).rgb; o = vec4(sqrt(light / (1.0 + light)), 1.0); }"};
static const float key = 0.18F;

static GLuint textures[IMAGES], framebuffers[IMAGES], programs[PASSES], vertex_array;
static int sides[IMAGES];
static fragma_context *adopted;
static struct post post;

int frame_enter(int device)
{
    return context ? make_current() : open_context(device);
}

void frame_leave(void)
{
    fragma_context_destroy(adopted);
    adopted = NULL;
    post = (struct post){0};
    glDeleteTextures(IMAGES, textures);
    glDeleteFramebuffers(IMAGES, framebuffers);
    glDeleteVertexArrays(1, &vertex_array);
    for (int i = 0; i < PASSES; i++)
        glDeleteProgram(programs[i]);
    release_current();
}

static void attach(GLuint program, GLenum stage, const char *start, const char *rest)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){start, rest}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void make_image(enum image image, int side, const float *rgb)
{
    static const GLint formats[IMAGES] = {GL_R11F_G11F_B10F, GL_R32F,    GL_R32F,
                                          GL_RGBA32F,        GL_RGBA32F, GL_RGBA32F,
                                          GL_RGBA32F,        GL_RGBA8,   GL_RGBA8};
    const GLint filter = image == BLOOM ? GL_LINEAR : GL_NEAREST;
    sides[image] = image == GAIN ? 1 : image >= SMALL && image <= BLOOM ? side / 4 : side;
    glActiveTexture(GL_TEXTURE0 + image);
    glBindTexture(GL_TEXTURE_2D, textures[image]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    image == LOGS ? GL_NEAREST_MIPMAP_NEAREST : filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, formats[image], sides[image], sides[image], 0, GL_RGB, GL_FLOAT,
                 image == SCENE ? rgb : NULL);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[image]);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[image], 0);
}

/* `side` is a power of two, so that the last mip level is the mean. */
int frame_prepare(int side, const float *rgb)
{
    glGenTextures(IMAGES, textures);
    glGenFramebuffers(IMAGES, framebuffers);
    for (enum image image = SCENE; image < IMAGES; image++)
        make_image(image, side, rgb);
    for (int i = 0; i < PASSES; i++) {
        programs[i] = glCreateProgram();
        attach(programs[i], GL_VERTEX_SHADER, "#version 330\n",
               "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, "
               "0, 1); }");
        attach(programs[i], GL_FRAGMENT_SHADER, header, bodies[i]);
        glLinkProgram(programs[i]);
    }
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    return glGetError() == GL_NO_ERROR &&
           !fragma_context_adopt(FRAGMA_DESC(adopt, .loader = eglGetProcAddress), NULL, &adopted) &&
           !post_record(&post, adopted, textures[SCENE], textures[OUR_SCREEN], side, side);
}

/* Both end each frame with a flush, as a swap would. */

int frame_run_plain(int frames)
{
    const GLint location = glGetUniformLocation(programs[GAIN - 1], "key");
    glActiveTexture(GL_TEXTURE0 + LOGS);
    for (int frame = 0; frame < frames; frame++) {
        for (enum image image = LOGS; image <= SCREEN; image++) {
            glUseProgram(programs[image - 1]);
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[image]);
            glViewport(0, 0, sides[image], sides[image]);
            if (image == GAIN) {
                glGenerateMipmap(GL_TEXTURE_2D);
                glUniform1f(location, key);
            }
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        glFlush();
    }
    glFinish();
    return glGetError() == GL_NO_ERROR;
}

int frame_run_fragma(int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        if (post_submit(&post, key))
            return 0;
        glFlush();
    }
    return !fragma_job_wait(post.job);
}

int frame_read(int ours, unsigned char *rgba)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[ours ? OUR_SCREEN : SCREEN]);
    glReadPixels(0, 0, sides[SCREEN], sides[SCREEN], GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    return glGetError() == GL_NO_ERROR;
}
