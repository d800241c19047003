#include "gl/nesting_probe.h"

#include "base/status.h"
#include "gl/draw.h"
#include "glsl/assemble.h"

#include <limits.h>
#include <stdlib.h>

enum {
    /* softpipe writes past the end of its stack, which spoils later shaders too. So it is the one
     * driver that must not be probed. */
    SOFTPIPE_LEVELS = 32,
    ASSURED_LEVELS = 64,
    PROBED_LEVELS = 128, /* These two are probe_nesting.glsl's. */
    LEFT_A_BRANCH = 1000
};

int nesting_assured(const struct device *device)
{
    return device->can.is_softpipe ? SOFTPIPE_LEVELS : ASSURED_LEVELS;
}

static fragma_status compile(struct device *device, struct program *program)
{
    struct source *source;
    TRY(source_create(&(struct source_desc){.path = "<fragma/probe_nesting.glsl>"}, &device->glsl,
                      &source));
    char *vertex = assemble_vertex(source, "tile.vert.glsl");
    char *fragment = assemble_fragment(source, &(struct variant){0});
    if (vertex && fragment)
        program_start(device, vertex, fragment, program);
    const fragma_status status =
        vertex && fragment ? program_finish(device, source, program) : FAIL_MEMORY();
    free(vertex);
    free(fragment);
    source_destroy(source);
    return status;
}

/* Four channels are what every driver can read back. */
static fragma_status draw(struct device *device, const struct program *program,
                          int32_t texels[PROBED_LEVELS][4])
{
    const struct rect all = {0, 0, PROBED_LEVELS, 1};
    const struct shape shape = {
        .width = PROBED_LEVELS, .height = 1, .channels = 4, .type = FRAGMA_I32};
    struct texture texture;
    TRY(texture_create(device,
                       (struct texture_spec){.target = GL_TEXTURE_2D, .layers = 1, .shape = shape},
                       &texture));
    const struct draw_bindings bindings = {.outputs[0].texture = &texture};
    draw_bind(device, program, &bindings);
    /* After a failure the framebuffer might still be the host's. */
    fragma_status status = device_take_error(device);
    if (!status) {
        draw_cover(device, &bindings, all);
        status = texture_bind_transfer(device, &texture, GL_PIXEL_PACK_BUFFER, 0);
    }
    if (!status)
        texture_download(device, &texture, 0, all, texels, PROBED_LEVELS);
    texture_destroy(device, &texture);
    return status ? status : device_check(device);
}

fragma_status nesting_probe(struct device *device, int *levels)
{
    *levels = nesting_assured(device);
    if (device->can.is_softpipe)
        return FRAGMA_OK;
    struct program program = {0};
    int32_t texels[PROBED_LEVELS][4] = {{0}};
    TRY(compile(device, &program));
    const fragma_status status = draw(device, &program, texels);
    program_destroy(device, &program);
    TRY(status);
    int right = 0;
    while (right < PROBED_LEVELS && texels[right][0] == right + LEFT_A_BRANCH)
        right++;
    /* A GPU that follows this far keeps no such stack. A software driver may have a longer one. */
    *levels = right == PROBED_LEVELS && !device->can.may_cap_loops ? INT_MAX : right;
    return FRAGMA_OK;
}
