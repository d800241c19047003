/* The options that say which shaders run, and on what. `run`, `view` and `test` share them:
 *
 *     run_inputs_open(session, settings, &inputs);              inputs.h
 *     run_program_create(settings, operands, inputs, &program); program.h
 *     run_program_describe(program, extent, &desc);            then add outputs, and
 *     fragma_effect_run(program->effect, &desc, &result);
 */
#ifndef CLI_RUN_SETTINGS_H
#define CLI_RUN_SETTINGS_H

#include "cli/options.h"

enum run_color { RUN_COLOR_DEFAULT, RUN_COLOR_RGB, RUN_COLOR_NATIVE };

struct run_settings {
    const char *expression;
    struct words inputs, uniforms, defines, include_dirs, feedback, filters, borders, mipmaps;
    struct extent size;
    int steps; /* 0 counts as 1. */
    const char *reach, *mesh, *camera;
    bool check_finite;
    double start, duration; /* Of a transition, in seconds. 0 where they are not given. */
    int color;              /* An enum run_color. */
    /* No options: where relative paths start, or NULL for the current folder; and more folders for
     * #include, which start at the current one. */
    const char *folder;
    struct words more_include_dirs;
    bool as_numpy, volumes; /* No options either. As in fragma_load_desc. */
    /* Options of `run` alone. */
    struct run_tolerance {
        bool is_given;
        double value;
    } until;
    int depth;
};

/* For a command whose settings start with a struct run_settings. */
extern const struct option run_options[];

/* [NAME=]VALUE. A path that looks like one is written with ./ before it. */
struct assignment {
    char name[128]; /* "" for none. */
    const char *value;
};
struct assignment assignment_of(const char *word);

enum { EVERY_SHADER = -1 };

/* [N:]NAME=VALUE. `shader` receives N or EVERY_SHADER, and may be NULL. */
struct assignment uniform_of(const char *word, long *shader);

/* A path of the settings as it is opened, for the caller to free. */
char *run_path(const struct run_settings *settings, const char *path);

/* Reads the V[,V...] of a uniform. The caller frees `*values`, also after a failure. */
fragma_status run_parse_numbers(const char *word, double **values, size_t *count);

#endif
