#include "cli/run/settings.h"

#include "os/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static fragma_status parse_reach(const char *word, void *field)
{
    int64_t reach;
    TRY(parse_integer(word, 0, 1 << 28, &reach));
    *(const char **)field = word;
    return FRAGMA_OK;
}

static const struct choice colors[] = {{"rgb", RUN_COLOR_RGB}, {"native", RUN_COLOR_NATIVE}, {0}};

const struct option run_options[] = {
    {"expression", 'e', "EXPR",
     "Compute a GLSL expression, in which each input's name stands for its value",
     OPTION_TEXT(struct run_settings, expression)},
    {"input", 'i', "[NAME=]FILE",
     "Give a file or stream to a sampler. Files without a name go to the samplers in order, or to "
     "a, b, c of an expression",
     OPTION_PATHS(struct run_settings, inputs)},
    {"uniform", 'u', "[N:]NAME=V[,V...]",
     "Set a uniform in every shader, or in the Nth alone, counted from 1. Matrices go by column",
     OPTION_ASSIGNMENTS(struct run_settings, uniforms),
     .repeat_advice = "-u N:NAME=V sets a uniform in the Nth shader alone"},
    {"define", 'D', "NAME[=V]", "Define a macro", OPTION_TEXTS(struct run_settings, defines)},
    {"include-dir", 'I', "DIR", "Look here too for #include files",
     OPTION_PATHS(struct run_settings, include_dirs)},
    {"size", 0, "WxH", "The size of the outputs; by default, that of the first input",
     OPTION_EXTENT(struct run_settings, size)},
    {"steps", 0, "N", "Run the shaders this many times",
     OPTION_INTEGER(struct run_settings, steps, 1, INT32_MAX)},
    {"feedback", 0, "[OUTPUT=]INPUT",
     "Hand an output to an input at the next step. The input starts as its file, or as zeros",
     OPTION_TEXTS(struct run_settings, feedback)},
    {"filter", 0, "[INPUT=]nearest|linear", "How texture() and fg_sample() filter",
     OPTION_ASSIGNMENTS(struct run_settings, filters)},
    {"border", 0, "[INPUT=]clamp|wrap|mirror|zero", "What reads outside an input give",
     OPTION_ASSIGNMENTS(struct run_settings, borders)},
    {"mipmaps", 0, "[INPUT=]on|off",
     "Whether texture() reads mipmaps. By default only calls that name a level do",
     OPTION_ASSIGNMENTS(struct run_settings, mipmaps)},
    {"reach", 0, "N",
     "Promise that reads stay within N of the position, so that inputs of any size work",
     OPTION_CUSTOM(struct run_settings, reach, parse_reach)},
    {"color", 0, NULL,
     "Give grey and YCbCr inputs to the shaders as RGB, which is the default for Shadertoy, "
     "ISF and transitions; or as they are",
     OPTION_CHOICE(struct run_settings, color, colors)},
    {"start", 0, "SECONDS", "When a transition begins, and with it the second stream",
     OPTION_NUMBER(struct run_settings, start, 0, 1e9)},
    {"duration", 0, "SECONDS",
     "How long a transition takes; by default 1, or all of --frames for pictures",
     OPTION_POSITIVE(struct run_settings, duration)},
    {"mesh", 0, "quad|cube|sphere|FILE",
     "Draw this shape or OBJ file, with the first two shaders as vertex and fragment shader",
     OPTION_PATH(struct run_settings, mesh)},
    {"camera", 0, "X,Y,Z", "From where the mesh's matrices look at the origin, unless they are set",
     OPTION_TEXT(struct run_settings, camera)},
    {"check-finite", 0, NULL, "Fail at the first step that gives NaN or infinity, and say where",
     OPTION_FLAG(struct run_settings, check_finite)},
    {0}};

struct assignment assignment_of(const char *word)
{
    struct assignment assignment = {.value = word};
    size_t length = 0;
    while (isalnum((unsigned char)word[length]) || (word[length] && strchr("_.[]", word[length])))
        length++;
    if (word[length] == '=' && length < sizeof assignment.name &&
        (isalpha((unsigned char)word[0]) || word[0] == '_')) {
        memcpy(assignment.name, word, length);
        assignment.value = word + length + 1;
    }
    return assignment;
}

struct assignment uniform_of(const char *word, long *shader)
{
    char *end;
    const long number = strtol(word, &end, 10);
    const bool is_numbered = isdigit((unsigned char)*word) && *end == ':';
    if (shader)
        *shader = is_numbered ? number : EVERY_SHADER;
    return assignment_of(is_numbered ? end + 1 : word);
}

char *run_path(const struct run_settings *settings, const char *path)
{
    if (!settings->folder || !*settings->folder || os_is_absolute(path) || strcmp(path, "-") == 0)
        return format_text("%s", path);
    return format_text("%s%s%s", settings->folder, *os_base_name(settings->folder) ? "/" : "",
                       path);
}

static fragma_status parse_component(const char *word, double *value)
{
    *value = strcmp(word, "true") == 0;
    return *value != 0 || strcmp(word, "false") == 0 ? FRAGMA_OK : parse_number(word, value);
}

fragma_status run_parse_numbers(const char *word, double **values, size_t *count)
{
    *values = allocate((strlen(word) + 1) * sizeof **values);
    *count = 0;
    const struct assignment assignment = uniform_of(word, NULL);
    if (!*assignment.name)
        return FAIL_USAGE(
            "-u %s: write it as NAME=V[,V...], or as N:NAME=V[,V...] for the Nth shader", word);
    for (const char *at = assignment.value - 1; *at; at += strcspn(at, ",")) {
        at += 1 + strspn(at + 1, " ");
        char *component = format_text("%.*s", (int)strcspn(at, ","), at);
        const fragma_status status = parse_component(component, &(*values)[(*count)++]);
        free(component);
        if (status)
            return FAIL_USAGE("-u %s: %s", word, fragma_last_error());
    }
    return FRAGMA_OK;
}
