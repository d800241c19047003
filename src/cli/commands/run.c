/* fragma run: the user's own shaders, on files and streams. */
#include "cli/command.h"
#include "cli/run/describe.h"
#include "cli/run/folders.h"

struct settings {
    struct run_settings run;
    struct run_targets targets;
    bool describe;
};

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    const struct settings *settings = arguments->settings;
    if (settings->describe && settings->targets.files.count)
        return FAIL_USAGE("--describe runs nothing, so it takes no -o");
    if (settings->describe)
        return run_describe(session, &settings->run, arguments->operands);
    if (arguments->shared.json)
        return FAIL_USAGE("--json is for --describe, since a run prints nothing");
    if (!settings->targets.files.count)
        return FAIL_USAGE("-o (--output) is missing\nusage: fragma run %s",
                          arguments->command->usage);
    if (settings->run.until.is_given && !settings->run.steps)
        return FAIL_USAGE("--until ends --steps early, so give the most steps with --steps N");
    struct run_settings taken = settings->run;
    taken.volumes = true;
    return run_folders(session, &taken, arguments->operands, &settings->targets);
}

static fragma_status parse_tolerance(const char *word, void *field)
{
    struct run_tolerance *until = field;
    until->is_given = true;
    TRY(parse_number(word, &until->value));
    return until->value >= 0 ? FRAGMA_OK : FAIL_USAGE("a tolerance is 0 or more, not '%s'", word);
}

static const struct option options[] = {
    RUN_TARGET_OPTIONS(struct settings, false),
    {"until", 0, "TOLERANCE", "End --steps early once no fed-back value changes by more in a step",
     OPTION_CUSTOM(struct settings, run.until, parse_tolerance)},
    {"depth", 0, "N",
     "Make the outputs volumes of N slices; by default, without --size, as the first volume is",
     OPTION_INTEGER(struct settings, run.depth, 1, INT32_MAX)},
    {"describe", 0, NULL, "List the shaders' inputs, parameters and outputs, and run nothing",
     OPTION_FLAG(struct settings, describe)},
    {0}};

static const struct example examples[] = {
    {"Combine two arrays", "fragma run -e 'a * b + 1.0' -i a=a.npy -i b=b.npy -o c.npy"},
    {"Filter a photo", "fragma run sharpen.glsl -i photo.jpg -u amount=0.5 -o sharp.png"},
    {"Filter every picture in a folder", "fragma run sharpen.glsl -r -i photos -o sharp"},
    {"Iterate a simulation",
     "fragma run heat.glsl -i state=start.npy --feedback state --steps 1000 -o end.npy"},
    {"Iterate until it settles",
     "fragma run heat.glsl -i start.npy --feedback state --steps 9000 --until 1e-5 -o end.npy"},
    {"Render a Shadertoy shader", "fragma run toy.glsl --size 1280x720 -u iTime=3 -o toy.png"},
    {"List an ISF shader's parameters", "fragma run Bloom.fs --describe"},
    {"Join two videos with a transition",
     "fragma run wipe.glsl -i from=a.y4m -i to=b.y4m --start 4 --duration 1 -o joined.y4m"},
    {"Filter a video",
     "ffmpeg -i in.mp4 -f yuv4mpegpipe - | fragma run denoise.glsl -i - -o - | ffplay -"},
    {0}};

const struct command run_command = {
    .name = "run",
    .summary = "Run your own fragment shaders, or an expression",
    .usage = "([OUTPUT=]SHADER... | -e EXPR) [-i [NAME=]FILE]... -o [OUTPUT=]FILE... [OPTION]...",
    .description =
        "Runs each shader in turn at every position of the result. Desktop GLSL, GLSL ES, ISF, "
        "gl-transitions, and Shadertoy's shaders and exported JSON run unchanged. Shaders read u8 "
        "and u16 as 0 to 1, and an output's "
        "channels and type follow its declaration.\n"
        "An input reads the latest output of its name, and a shader's one input that has no other "
        "source reads the shader before it. OUTPUT=SHADER renames a shader's first output.\n"
        "With a video stream as input, the shaders run on each frame. Feedback and the step number "
        "carry on from frame to frame.\n",
    .examples = examples,
    .traits = READS_FILES | WRITES_FILES | PRINTS_JSON | TAKES_FOLDERS,
    .most_operands = ANY_NUMBER,
    .options = options,
    .borrowed_options = run_options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
