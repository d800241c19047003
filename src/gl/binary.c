/* An entry is the binary's format, and then the binary. */
#include "gl/binary.h"

#include "base/cache.h"

#include <stdlib.h>
#include <string.h>

char *binary_key(const struct device *device, const char *vertex, const char *main)
{
    if (!device->cache_folder || !device->can.gives_binaries)
        return NULL;
    struct text key = {0};
    text_format(&key, "program\n%s\n%s\n%s", device->identity, vertex ? vertex : "", main);
    return text_take(&key);
}

/* glProgramBinary would raise an error for a format that the driver no longer has. */
static bool is_offered(const GladGLContext *gl, GLint format)
{
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &count);
    GLint *formats = calloc((size_t)count + 1, sizeof *formats);
    bool found = false;
    if (formats)
        gl->GetIntegerv(GL_PROGRAM_BINARY_FORMATS, formats);
    for (int i = 0; formats && i < count; i++)
        found |= formats[i] == format;
    free(formats);
    return found;
}

bool binary_load(struct device *device, GLuint program, const char *key)
{
    const GladGLContext *gl = &device->gl;
    struct text entry = {0};
    GLint format = 0, linked = GL_FALSE;
    if (cache_load(device->cache_folder, key, &entry) && entry.length > sizeof format)
        memcpy(&format, entry.data, sizeof format);
    if (format && is_offered(gl, format)) {
        gl->ProgramBinary(program, (GLenum)format, entry.data + sizeof format,
                          (GLsizei)(entry.length - sizeof format));
        gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    }
    free(entry.data);
    if (!linked)
        gl->ProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    return linked;
}

void binary_store(struct device *device, GLuint program, const char *key)
{
    GLint room = 0;
    device->gl.GetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &room);
    GLenum *entry = room > 0 ? malloc(sizeof *entry + (size_t)room) : NULL;
    GLsizei size = 0;
    if (entry)
        device->gl.GetProgramBinary(program, room, &size, entry, entry + 1);
    if (size > 0)
        cache_store(device->cache_folder, key, entry, sizeof *entry + (size_t)size);
    free(entry);
}
