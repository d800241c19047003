#include "io/effects/toy.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 4, BUFFERS = 4, IMAGE = BUFFERS, TABS };

static const char *const channel_names[] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};
static const char *const buffer_names[] = {"BufferA", "BufferB", "BufferC", "BufferD"};
static const char *const tab_names[] = {"Buffer A", "Buffer B", "Buffer C", "Buffer D", "Image"};

struct toy {
    struct effect_reading *reading;
    const cJSON *tabs[TABS];
    const char *common;
    const fragma_binding_desc **bindings[TABS];
};

static const char *skip_mark(const char *source)
{
    return source + (strncmp(source, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
}

bool toy_is(const char *source)
{
    source = skip_mark(source);
    source += strspn(source, " \t\r\n");
    return *source == '{' || *source == '[';
}

/* The site's export and its API differ in some keys. */
static const char *either_string(const cJSON *object, const char *key, const char *other_key)
{
    const char *text = json_string(object, key);
    text = text ? text : json_string(object, other_key);
    return text ? text : "";
}

static const cJSON *output_id(const cJSON *tab)
{
    const cJSON *outputs = json_member(tab, "outputs");
    return cJSON_IsArray(outputs) ? json_member(outputs->child, "id") : NULL;
}

/* The buffer that one of the site's fixed ids stands for, or -1. */
static int buffer_of_id(const cJSON *id)
{
    static const char *const ids[BUFFERS][2] = {
        {"4dXGR8", "257"}, {"XsXGR8", "258"}, {"4sXGR8", "259"}, {"XdfGR8", "260"}};
    for (int i = 0; id && i < BUFFERS; i++)
        if (cJSON_IsString(id)
                ? !strcmp(id->valuestring, ids[i][0]) || !strcmp(id->valuestring, ids[i][1])
                : id->valuedouble == 257 + i)
            return i;
    return -1;
}

static int buffer_of_tab(const struct toy *toy, const cJSON *tab)
{
    const char *name = either_string(tab, "name", "name");
    const size_t length = strlen(name);
    if (strncmp(name, "Buf", 3) == 0 && name[length - 2] == ' ' && strchr("ABCD", name[length - 1]))
        return name[length - 1] - 'A';
    int buffer = buffer_of_id(output_id(tab));
    for (int i = 0; buffer < 0 && i < BUFFERS; i++)
        buffer = toy->tabs[i] ? -1 : i;
    return buffer;
}

/* Sound and cube map tabs draw nothing into the picture, and are left out. */
static fragma_status place_tab(struct toy *toy, const cJSON *tab)
{
    const char *type = either_string(tab, "type", "type"), *code = json_string(tab, "code");
    if (strcmp(type, "sound") == 0 || strcmp(type, "cubemap") == 0)
        return FRAGMA_OK;
    if (!code)
        return FAIL_VALUE(toy->reading, tab, "a tab needs its code, as a string");
    if (strcmp(type, "common") == 0 && !toy->common) {
        toy->common = code;
        return FRAGMA_OK;
    }
    const bool is_buffer = strcmp(type, "buffer") == 0;
    if (!is_buffer && strcmp(type, "image") != 0 && strcmp(type, "common") != 0)
        return FAIL_VALUE(toy->reading, tab,
                          "a tab's type must be image, buffer, common, sound or cubemap");
    const int index = is_buffer ? buffer_of_tab(toy, tab) : strcmp(type, "image") == 0 ? IMAGE : -1;
    if (index < 0 || toy->tabs[index])
        return FAIL_VALUE(toy->reading, tab, "this %s tab is one too many", type);
    toy->tabs[index] = tab;
    return FRAGMA_OK;
}

/* A buffer that has no tab gives NULL, and reads as zeros. */
static fragma_status find_buffer(const struct toy *toy, const cJSON *input, const char **name)
{
    const cJSON *id = json_member(input, "id");
    const char *preview = strstr(either_string(input, "filepath", "src"), "buffer0");
    int buffer =
        preview && preview[7] >= '0' && preview[7] <= '3' ? preview[7] - '0' : buffer_of_id(id);
    for (int i = 0; i < BUFFERS; i++)
        if (cJSON_Compare(id, output_id(toy->tabs[i]), true))
            buffer = i;
    if (buffer < 0)
        return FAIL_VALUE(toy->reading, input, "no tab writes the buffer that this channel reads");
    *name = toy->tabs[buffer] ? buffer_names[buffer] : NULL;
    return FRAGMA_OK;
}

static fragma_status read_sampler(const struct toy *toy, const cJSON *sampler,
                                  fragma_sampling_desc *sampling)
{
    const char *filter = either_string(sampler, "filter", "filter");
    const char *wrap = either_string(sampler, "wrap", "wrap");
    const bool is_nearest = strcmp(filter, "nearest") == 0 || strcmp(filter, "none") == 0;
    const bool has_mipmaps = strcmp(filter, "mipmap") == 0, repeats = strcmp(wrap, "repeat") == 0;
    if (*filter && !is_nearest && !has_mipmaps && strcmp(filter, "linear") != 0)
        return FAIL_VALUE(toy->reading, json_member(sampler, "filter"),
                          "filter must be nearest, linear or mipmap");
    if (*wrap && !repeats && strcmp(wrap, "clamp") != 0)
        return FAIL_VALUE(toy->reading, json_member(sampler, "wrap"),
                          "wrap must be clamp or repeat");
    *sampling = (fragma_sampling_desc){
        .size = sizeof *sampling,
        .filtering = is_nearest ? FRAGMA_FILTERING_NEAREST : FRAGMA_FILTERING_LINEAR,
        .border = repeats ? FRAGMA_BORDER_WRAP : FRAGMA_BORDER_CLAMP,
        .mipmaps = has_mipmaps ? FRAGMA_MIPMAPS_ON : FRAGMA_MIPMAPS_OFF};
    return FRAGMA_OK;
}

static bool is_sound(const char *type)
{
    return strcmp(type, "music") == 0 || strcmp(type, "musicstream") == 0 ||
           strcmp(type, "mic") == 0;
}

/* Tabs that show the same medium share one input. It is named after the first channel that has it,
 * with the tab in front where that name is taken. */
static fragma_status find_medium(const struct toy *toy, int tab, int channel, const cJSON *entry,
                                 const char **name)
{
    struct effect_reading *reading = toy->reading;
    const char *type = either_string(entry, "type", "ctype");
    const char *path = either_string(entry, "filepath", "src");
    const char *label = reading_format(reading, "%s%s%s", type, *path ? " " : "", path);
    const bool is_texture = strcmp(type, "texture") == 0;
    *name = channel_names[channel];
    for (size_t i = 0; label && *name && i < reading->input_count; i++) {
        const fragma_effect_variable_desc *other = reading->inputs[i];
        if (*path ? strcmp(other->path ? other->path : other->label, is_texture ? path : label) == 0
                  : !is_texture && strcmp(other->label, label) == 0) {
            *name = other->name;
            return FRAGMA_OK;
        }
        if (strcmp(other->name, *name) == 0)
            *name = reading_format(reading, "%s.%s", buffer_names[tab % BUFFERS], *name);
    }
    if (!label || !*name)
        return FAIL_MEMORY();
    fragma_effect_variable_desc *input = reading_add_input(reading);
    input->name = *name;
    input->label = is_texture ? type : label;
    input->path = is_texture && *path ? path : NULL;
    input->line = json_line(entry);
    if (strcmp(type, "keyboard") == 0)
        input->need = FRAGMA_NEED_OPTIONAL;
    if (is_sound(type)) {
        input->need = FRAGMA_NEED_EXPECTED;
        input->meaning = FRAGMA_MEANING_AUDIO;
    }
    return FRAGMA_OK;
}

/* The site's vflip is what makes a picture upright. */
static fragma_status prepare_medium(const struct toy *toy, const cJSON *entry, const char **source)
{
    struct effect_reading *reading = toy->reading;
    const char *type = either_string(entry, "type", "ctype");
    const cJSON *sampler = json_member(entry, "sampler");
    if (is_sound(type))
        return reading_prepare(reading, *source, "#include <fragma/effects/audio.glsl>\n", source);
    bool is_upright, is_srgb;
    TRY(reading_flag(reading, sampler, "vflip", &is_upright));
    TRY(reading_flag(reading, sampler, "srgb", &is_srgb));
    is_upright |= !json_member(sampler, "vflip");
    if (strcmp(type, "keyboard") == 0 || (is_upright && !is_srgb))
        return FRAGMA_OK;
    return reading_prepare(reading, *source,
                           reading_format(reading,
                                          "#define FG_UPSIDE_DOWN %d\n#define FG_SRGB %d\n"
                                          "#include <fragma/effects/media.glsl>\n",
                                          !is_upright, is_srgb),
                           source);
}

static fragma_status read_channel(const struct toy *toy, int tab, int channel, const cJSON *entry)
{
    struct effect_reading *reading = toy->reading;
    const char *type = either_string(entry, "type", "ctype"), *source = NULL;
    const char *sampler = channel_names[channel];
    fragma_sampling_desc sampling;
    TRY(read_sampler(toy, json_member(entry, "sampler"), &sampling));
    if (strcmp(type, "buffer") == 0) {
        TRY(find_buffer(toy, entry, &source));
    } else if (strcmp(type, "cubemap") == 0 || strcmp(type, "volume") == 0) {
        if (strstr(json_string(toy->tabs[tab], "code"), sampler) ||
            (toy->common && strstr(toy->common, sampler)))
            return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                        "%s:%d: %s of %s is a %s, which fragma cannot sample", reading->shader.path,
                        json_line(entry), sampler, tab_names[tab], type);
    } else if (is_sound(type) || !strcmp(type, "texture") || !strcmp(type, "video") ||
               !strcmp(type, "webcam") || !strcmp(type, "keyboard")) {
        TRY(find_medium(toy, tab, channel, entry, &source));
        TRY(prepare_medium(toy, entry, &source));
    } else {
        return FAIL_VALUE(reading, entry, "%s of %s has the unknown type '%s'", sampler,
                          tab_names[tab], type);
    }
    return reading_bind(reading, toy->bindings[tab], sampler, source, &sampling);
}

static fragma_status read_channels(struct toy *toy, int tab)
{
    struct effect_reading *reading = toy->reading;
    const cJSON *inputs, *entry, *channels[CHANNELS] = {0};
    TRY(reading_objects(reading, toy->tabs[tab], "inputs", &inputs));
    cJSON_ArrayForEach (entry, inputs) {
        const cJSON *number = json_member(entry, "channel");
        const double channel = cJSON_IsNumber(number) ? number->valuedouble : -1;
        if (channel < 0 || channel >= CHANNELS || channel != floor(channel) ||
            channels[(int)channel])
            return FAIL_VALUE(reading, entry, "each input needs a channel of its own, from 0 to 3");
        channels[(int)channel] = entry;
    }
    toy->bindings[tab] =
        (const fragma_binding_desc **)reading_allocate(reading, CHANNELS + 1, sizeof(void *));
    if (!toy->bindings[tab])
        return FAIL_MEMORY();
    for (int i = 0; i < CHANNELS; i++)
        TRY(channels[i] ? read_channel(toy, tab, i, channels[i])
                        : reading_bind(reading, toy->bindings[tab], channel_names[i], NULL, NULL));
    return FRAGMA_OK;
}

static fragma_status add_tab(const struct toy *toy, int tab)
{
    struct effect_reading *reading = toy->reading;
    fragma_effect_pass_desc *pass = reading_add_pass(reading);
    pass->path = reading_format(reading, "%s (%s)", reading->shader.path, tab_names[tab]);
    pass->source = json_string(toy->tabs[tab], "code");
    pass->common_path = reading_format(reading, "%s (Common)", reading->shader.path);
    pass->common_source = toy->common;
    pass->bindings = toy->bindings[tab];
    pass->buffer = tab == IMAGE ? NULL : buffer_names[tab];
    pass->persistent = tab != IMAGE;
    pass->line = json_line(toy->tabs[tab]);
    return pass->path && pass->common_path ? FRAGMA_OK : FAIL_MEMORY();
}

/* The API wraps a shader in an object, and an export may be a list. */
static fragma_status find_shader(const struct effect_reading *reading, const cJSON **shader)
{
    const cJSON *found = reading->json;
    found = json_member(found, "shaders") ? json_member(found, "shaders") : found;
    if (cJSON_IsArray(found) && cJSON_GetArraySize(found) > 1)
        return FAIL_VALUE(reading, found, "this lists %d shaders; save the one to run by itself",
                          cJSON_GetArraySize(found));
    found = cJSON_IsArray(found) ? found->child : found;
    *shader = json_member(found, "Shader") ? json_member(found, "Shader") : found;
    if (!json_member(*shader, "renderpass"))
        return FAIL_VALUE(reading, reading->json,
                          "this JSON has no renderpass, so it is no export from Shadertoy");
    return FRAGMA_OK;
}

fragma_status toy_read(struct effect_reading *reading)
{
    const char *start = skip_mark(reading->shader.source);
    const cJSON *shader, *tabs, *tab;
    struct toy toy = {reading};
    TRY(reading_parse(reading, start, start + strlen(start)));
    TRY(find_shader(reading, &shader));
    TRY(reading_objects(reading, shader, "renderpass", &tabs));
    cJSON_ArrayForEach (tab, tabs)
        TRY(place_tab(&toy, tab));
    if (!toy.tabs[IMAGE])
        return FAIL_VALUE(reading, tabs, "there is no Image tab");
    TRY(reading_reserve(reading, (size_t)TABS * (CHANNELS + 1)));
    for (int i = 0; i < TABS; i++)
        if (toy.tabs[(IMAGE + i) % TABS])
            TRY(read_channels(&toy, (IMAGE + i) % TABS));
    for (int i = 0; i < TABS; i++)
        if (toy.tabs[i])
            TRY(add_tab(&toy, i));
    reading->shader.source = NULL;
    reading->shader.dialect = FRAGMA_DIALECT_SHADERTOY;
    reading->shader.description = json_string(json_member(shader, "info"), "name");
    reading->shader.credit = json_string(json_member(shader, "info"), "username");
    return FRAGMA_OK;
}
