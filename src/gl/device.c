#include "gl/device.h"

#include "base/numbers.h"
#include "base/status.h"
#include "base/text.h"
#include "os/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Keeps every index into a folded texture inside an int. */
enum { LONGEST_TEXTURE_SIDE = 32768 };

static const double longest_reset_ms = 20000;

static const char *get_string(const struct device *device, GLenum name)
{
    const char *string = (const char *)device->gl.GetString(name);
    return string ? string : "";
}

static int get_integer(const struct device *device, GLenum name)
{
    GLint values[4] = {0};
    device->gl.GetIntegerv(name, values);
    return values[0];
}

bool device_has_extension(const struct device *device, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = device->extensions; length && (at = strstr(at, name)); at += length)
        if (at > device->extensions && at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static bool has_extension(const void *device, const char *name)
{
    return device_has_extension(device, name);
}

static fragma_status list_extensions(struct device *device)
{
    struct text list = {0};
    text_add(&list, " ");
    for (int i = 0, count = get_integer(device, GL_NUM_EXTENSIONS); i < count; i++) {
        const char *name = (const char *)device->gl.GetStringi(GL_EXTENSIONS, (GLuint)i);
        text_format(&list, "%s ", name ? name : "");
    }
    device->extensions = text_take(&list);
    return device->extensions ? FRAGMA_OK : FAIL_MEMORY();
}

/* Gives extension functions their core names. */
static void merge_aliases(GladGLContext *gl, bool es)
{
    /* KHR_robustness has a name for GL and one for GLES. A loader may know both, and ANGLE fails
     * the wrong one. */
    if (es && !gl->ES_VERSION_3_2)
        gl->GetGraphicsResetStatus = NULL;
    if (!gl->GetGraphicsResetStatus)
        gl->GetGraphicsResetStatus = gl->GetGraphicsResetStatusARB ? gl->GetGraphicsResetStatusARB
                                     : gl->GetGraphicsResetStatusKHR
                                         ? gl->GetGraphicsResetStatusKHR
                                         : gl->GetGraphicsResetStatusEXT;
    if (!gl->ClipControl)
        gl->ClipControl = gl->ClipControlEXT;
    if (!gl->QueryCounter) {
        gl->QueryCounter = gl->QueryCounterEXT;
        gl->GetQueryiv = gl->GetQueryivEXT;
        gl->GetQueryObjectui64v = gl->GetQueryObjectui64vEXT;
    }
    if (!gl->Enablei) {
        gl->Enablei = gl->EnableiOES;
        gl->Disablei = gl->DisableiOES;
        gl->IsEnabledi = gl->IsEnablediOES;
        gl->ColorMaski = gl->ColorMaskiOES;
    }
}

static fragma_status load_functions(struct device *device, fragma_gl_loader loader)
{
    GladGLContext *gl = &device->gl;
    gl->GetString = (PFNGLGETSTRINGPROC)loader("glGetString");
    if (!gl->GetString || !device_answers(device))
        return FAIL(FRAGMA_ERROR_NO_DEVICE, "no GL context is current on this thread");
    const char *version = get_string(device, GL_VERSION);
    const bool es = device->can.es = !strncmp(version, "OpenGL ES", 9);
    const bool loaded = es ? gladLoadGLES2Context(gl, loader) && gl->ES_VERSION_3_0
                           : gladLoadGLContext(gl, loader) && gl->VERSION_3_3;
    if (!loaded)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED, "fragma needs GL 3.3 or GLES 3.0, and this is %s",
                    version);
    if (es && !gl->ES_VERSION_3_2 && !gl->EXT_color_buffer_float)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "%s cannot render floats: it lacks GL_EXT_color_buffer_float", version);
    merge_aliases(gl, es);
    return FRAGMA_OK;
}

/* 330 for "3.30", 300 for "OpenGL ES GLSL ES 3.00". */
static int shading_version(const char *text)
{
    char *end;
    const long major = strtol(text + strcspn(text, "0123456789"), &end, 10);
    const long minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;
    return (int)(major * 100 + (minor < 10 ? minor * 10 : minor));
}

static bool is_software(const char *renderer)
{
    /* virgl hides its host's llvmpipe in capitals. */
    static const char *const names[] = {"llvmpipe",    "LLVMPIPE", "softpipe",
                                        "SwiftShader", "Software", "Basic Render"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}

/* Some drivers name no profile for a context that was made without asking for one. */
static bool is_compatibility(const struct device *device)
{
    const int profile = get_integer(device, GL_CONTEXT_PROFILE_MASK);
    return profile ? profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT
                   : device_has_extension(device, "GL_ARB_compatibility");
}

static bool has_timestamps(const struct device *device)
{
    GLint bits = 0;
    if (device->gl.QueryCounter)
        device->gl.GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    return bits > 0;
}

/* Mesa, NVIDIA and AMD keep compiled shaders on disk by themselves. */
static bool has_shader_cache(const struct device *device)
{
    const char *vendor = get_string(device, GL_VENDOR);
    return strstr(get_string(device, GL_VERSION), "Mesa") || !strncmp(vendor, "NVIDIA", 6) ||
           !strncmp(vendor, "ATI", 3);
}

static void find_pass_styles(struct device *device)
{
    const GladGLContext *gl = &device->gl;
    struct abilities *can = &device->can;
    if (device->glsl.version < (can->es ? 310 : 430) || !(gl->VERSION_4_3 || gl->ES_VERSION_3_1))
        return;
    can->max_images = MIN(get_integer(device, GL_MAX_COMPUTE_IMAGE_UNIFORMS), MAX_OUTPUTS);
    if (can->max_buffer_texels &&
        get_integer(device, GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS) >= STATE_STORAGE_BUFFERS &&
        get_integer(device, GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT) <= 16)
        can->max_stored_texels =
            MIN(get_integer(device, GL_MAX_SHADER_STORAGE_BLOCK_SIZE) / 16, can->max_buffer_texels);
}

static void find_abilities(struct device *device)
{
    const GladGLContext *gl = &device->gl;
    struct abilities *can = &device->can;
    can->compatibility = !can->es && is_compatibility(device);
    can->software = is_software(get_string(device, GL_RENDERER));
    /* llvmpipe's timestamps are wrong by a factor of a thousand. */
    can->has_clock = !can->software && has_timestamps(device);
    can->may_cap_loops = can->software;
    can->counts_fragments = can->software && !can->es;
    can->tells_resets =
        gl->GetGraphicsResetStatus &&
        get_integer(device, GL_RESET_NOTIFICATION_STRATEGY) == GL_LOSE_CONTEXT_ON_RESET;
    can->compiles_in_background =
        gl->KHR_parallel_shader_compile || gl->ARB_parallel_shader_compile;
    can->gives_binaries = gl->ProgramBinary && get_integer(device, GL_NUM_PROGRAM_BINARY_FORMATS);
    can->caches_programs = has_shader_cache(device);
    const int texture = get_integer(device, GL_MAX_TEXTURE_SIZE);
    const int viewport = get_integer(device, GL_MAX_VIEWPORT_DIMS);
    can->max_texture = MIN(MIN(texture, viewport), LONGEST_TEXTURE_SIDE);
    can->max_draw_buffers = get_integer(device, GL_MAX_DRAW_BUFFERS);
    /* A GPU would fetch pinned memory over its bus, which is slower than one upload. */
    if (can->software && !can->es && gl->AMD_pinned_memory && gl->TexBufferRange &&
        get_integer(device, GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT) <= 16)
        can->max_buffer_texels = get_integer(device, GL_MAX_TEXTURE_BUFFER_SIZE);
    can->bounds_fetches = strstr(get_string(device, GL_RENDERER), "llvmpipe") != NULL;
    can->is_softpipe = strstr(get_string(device, GL_RENDERER), "softpipe") != NULL;
    can->stores_u16 = !can->es || gl->EXT_texture_norm16;
    can->filters_f32 = !can->es || gl->OES_texture_float_linear;
    can->clamps_to_border = !can->es || gl->ES_VERSION_3_2;
    can->skips_srgb = gl->EXT_texture_sRGB_decode;

    const int version = shading_version(get_string(device, GL_SHADING_LANGUAGE_VERSION));
    device->glsl = (struct glsl_target){
        .es = can->es,
        .version = can->es ? CLAMP(version, 300, 320) : CLAMP(version, 330, 460),
        .has_extension = has_extension,
        .device = device,
    };
}

static uint64_t memory_bytes(const struct device *device)
{
    /* An integrated GPU calls only its small carve-out dedicated, and uses system memory too. */
    enum { LARGEST_CARVE_OUT_KIB = 2 << 20 };
    if (device->can.software)
        return os_memory_bytes();
    int64_t dedicated = 0, all = 0;
    if (device->gl.NVX_gpu_memory_info) {
        dedicated = get_integer(device, GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX);
        all = get_integer(device, GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX);
    } else if (device->gl.ATI_meminfo) {
        GLint pools[4] = {0};
        device->gl.GetIntegerv(GL_TEXTURE_FREE_MEMORY_ATI, pools);
        dedicated = pools[0];
        all = dedicated + pools[2];
    }
    const int64_t kibibytes = dedicated <= LARGEST_CARVE_OUT_KIB ? MAX(dedicated, all) : dedicated;
    return (uint64_t)MAX(kibibytes, 0) * 1024;
}

fragma_status device_open(struct device *device, fragma_gl_loader loader, fragma_device_info *info)
{
    TRY(load_functions(device, loader));
    TRY(list_extensions(device));
    find_abilities(device);
    find_pass_styles(device);
    device_restart(device);
    info->kind = device->can.software ? FRAGMA_DEVICE_SOFTWARE : FRAGMA_DEVICE_GPU;
    info->api = device->can.es ? FRAGMA_API_GLES : FRAGMA_API_GL;
    info->max_texture = device->can.max_texture;
    info->memory_bytes = memory_bytes(device);
    (void)snprintf(info->name, sizeof info->name, "%s", get_string(device, GL_RENDERER));
    (void)snprintf(info->gl_version, sizeof info->gl_version, "%s", get_string(device, GL_VERSION));
    (void)snprintf(device->vendor, sizeof device->vendor, "%s", get_string(device, GL_VENDOR));
    (void)snprintf(device->identity, sizeof device->identity, "%s\n%s\n%s", device->vendor,
                   info->name, info->gl_version);
    return FRAGMA_OK;
}

void device_restart(struct device *device)
{
    device->lost = device->innocent = false;
    state_open(&device->state, &device->gl, device->can.es, device->can.compatibility);
}

void device_delete_objects(struct device *device)
{
    state_delete(&device->state, OBJECT_VERTEX_ARRAY, &device->vertex_array);
    state_delete(&device->state, OBJECT_FRAMEBUFFER, &device->shared_framebuffer);
    state_delete(&device->state, OBJECT_FRAMEBUFFER, &device->empty_framebuffer);
    for (size_t i = 0; i < COUNT_OF(device->samplers); i++)
        for (size_t j = 0; j < COUNT_OF(device->samplers[i]); j++)
            state_delete(&device->state, OBJECT_SAMPLER, &device->samplers[i][j]);
}

void device_close(struct device *device)
{
    free(device->extensions);
    free(device->cache_folder);
    device->extensions = device->cache_folder = NULL;
}

bool device_answers(const struct device *device)
{
    return device->gl.GetString(GL_VERSION) != NULL;
}

static GLenum reset_status(const struct device *device)
{
    return device->gl.GetGraphicsResetStatus ? device->gl.GetGraphicsResetStatus() : GL_NO_ERROR;
}

bool device_is_lost(struct device *device)
{
    const GLenum status = reset_status(device);
    device->lost |= status != GL_NO_ERROR;
    device->innocent |= status == GL_INNOCENT_CONTEXT_RESET;
    return device->lost;
}

bool device_await_reset(struct device *device)
{
    for (const double start_ms = os_now_ms(); reset_status(device) != GL_NO_ERROR; os_sleep_ms(2))
        if (os_now_ms() - start_ms > longest_reset_ms)
            return false;
    return true;
}

fragma_status device_take_error(struct device *device)
{
    GLenum first = GL_NO_ERROR;
    /* A lost context may report errors without end. */
    for (int i = 0; i < 8; i++) {
        const GLenum error = device->gl.GetError();
        if (error == GL_NO_ERROR)
            break;
        device->lost |= error == GL_CONTEXT_LOST;
        if (first == GL_NO_ERROR || error == GL_OUT_OF_MEMORY)
            first = error;
    }
    if (first != GL_NO_ERROR)
        state_distrust(&device->state);
    device->ran_out |= first == GL_OUT_OF_MEMORY;
    if (first == GL_NO_ERROR ? device->lost : device_is_lost(device))
        return FAIL(FRAGMA_ERROR_DEVICE_LOST, "the driver has reset the device");
    if (first == GL_OUT_OF_MEMORY)
        return FAIL(FRAGMA_ERROR_MEMORY, "the device is out of memory");
    if (first == GL_INVALID_FRAMEBUFFER_OPERATION)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "the driver cannot render to so many outputs of these "
                    "types at once: use fewer, or smaller types");
    if (first != GL_NO_ERROR)
        return FAIL(FRAGMA_ERROR_DRIVER, "the driver reported GL error 0x%04X", first);
    return FRAGMA_OK;
}

fragma_status device_check(struct device *device)
{
    (void)device_is_lost(device);
    return device_take_error(device);
}
