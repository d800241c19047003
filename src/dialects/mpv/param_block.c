/* PARAM blocks, and the settings that change them. */
#include "dialects/mpv/block.h"
#include "dialects/mpv/file.h"

#include "base/numbers.h"
#include "base/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PARAM, TYPE, MINIMUM, MAXIMUM, DESC, DIRECTIVE_COUNT };
static const char *const directive_names[DIRECTIVE_COUNT] = {"PARAM", "TYPE", "MINIMUM", "MAXIMUM",
                                                             "DESC"};

static fragma_status read_type(const struct mpv_directive *directive, struct mpv_param *param)
{
    static const char *const qualifiers[] = {"ENUM", "CONSTANT", "DYNAMIC"};
    static const char *const types[] = {"float", "int", "uint", "DEFINE"};
    char *rest = directive->rest;
    param->is_constant = strstr(rest, "CONSTANT") || strstr(rest, "DEFINE");
    const char *word = mpv_next_word(&rest);
    param->is_enum = false;
    for (; word && mpv_find_word(word, qualifiers, 3) >= 0; word = mpv_next_word(&rest))
        param->is_enum |= strcmp(word, "ENUM") == 0;
    const int type = word ? mpv_find_word(word, types, 4) : -1;
    if (!word && param->is_enum)
        param->type = MPV_INT;
    else if (type >= 0 && !mpv_next_word(&rest))
        param->type = (enum mpv_param_type)(MPV_FLOAT + type);
    else
        return MPV_FAIL(directive->place, "TYPE takes float, int, uint or DEFINE, after ENUM, "
                                          "CONSTANT or DYNAMIC if wanted");
    return FRAGMA_OK;
}

static fragma_status read_directive(const struct mpv_directive *directive, struct mpv_param *param)
{
    int index = 0;
    TRY(mpv_identify(directive, "a PARAM block", directive_names, DIRECTIVE_COUNT, &index));
    switch (index) {
    case PARAM:
        if (param->name)
            return MPV_FAIL(param->place, "PARAM %.80s has no default value", param->name);
        return mpv_read_name(directive->place, "PARAM", directive->rest, &param->name);
    case TYPE:
        return read_type(directive, param);
    case MINIMUM:
    case MAXIMUM:
        if (!mpv_read_number(directive->rest, index == MINIMUM ? &param->minimum : &param->maximum))
            return MPV_FAIL(directive->place, "%s takes one number", directive->name);
        return FRAGMA_OK;
    default:
        return FRAGMA_OK;
    }
}

static fragma_status read_choices(const struct mpv_block *block, struct mpv_param *param)
{
    param->choices = (const char **)calloc(strlen(block->body) / 2 + 1, sizeof *param->choices);
    if (!param->choices)
        return FAIL_MEMORY();
    char *rest = block->body;
    for (const char *word = mpv_next_word(&rest); word; word = mpv_next_word(&rest)) {
        if (!mpv_is_name(word) || mpv_find_word(word, param->choices, param->choice_count) >= 0)
            return MPV_FAIL(block->body_place, "ENUM %.80s: '%.80s' is not a new GLSL name",
                            param->name, word);
        param->choices[param->choice_count++] = word;
    }
    if (param->choice_count == 0)
        return MPV_FAIL(block->body_place, "ENUM %.80s lists no names", param->name);
    param->minimum = 0;
    param->maximum = param->choice_count - 1;
    return FRAGMA_OK;
}

static fragma_status refuse_choice(const struct mpv_param *param, const char *word)
{
    struct text list = {0};
    for (int i = 0; i < param->choice_count; i++)
        text_format(&list, "%s%s", i ? ", " : "", param->choices[i]);
    (void)fragma_fail(FRAGMA_ERROR_ARGUMENT, "parameter %s takes one of %s, not '%.80s'",
                      param->name, list.data ? list.data : "", word);
    free(list.data);
    return FRAGMA_ERROR_ARGUMENT;
}

static fragma_status assign(struct mpv_param *param, const char *word)
{
    const bool whole = param->is_enum || param->type == MPV_INT || param->type == MPV_UINT;
    double value = mpv_find_word(word, param->choices, param->choice_count);
    const bool is_number =
        value >= 0 || (mpv_read_number(word, &value) && (!whole || value == floor(value)));
    if (is_number && value >= param->minimum && value <= param->maximum) {
        param->value = value;
        return FRAGMA_OK;
    }
    if (param->is_enum)
        return refuse_choice(param, word);
    if (!is_number)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "parameter %s takes a %snumber, not '%.80s'",
                    param->name, whole ? "whole " : "", word);
    const bool low = value < param->minimum;
    return FAIL(FRAGMA_ERROR_ARGUMENT, "parameter %s: %s is %s %.10g", param->name, word,
                low ? "below the minimum," : "above the maximum,",
                low ? param->minimum : param->maximum);
}

fragma_status mpv_parse_param(const struct mpv_block *block, struct mpv_param *param)
{
    *param = (struct mpv_param){.place = block->place, .minimum = -FLT_MAX, .maximum = FLT_MAX};
    for (int i = 0; i < block->count; i++)
        TRY(read_directive(&block->directives[i], param));
    if (param->type == MPV_UNTYPED)
        return MPV_FAIL(param->place, "PARAM %.80s needs a TYPE directive", param->name);
    mpv_blank_comments(block->body);
    if (param->is_enum)
        return read_choices(block, param);

    if (param->type == MPV_INT || param->type == MPV_UINT) {
        param->minimum = fmax(param->minimum, param->type == MPV_INT ? -INT32_MAX : 0);
        param->maximum = fmin(param->maximum, param->type == MPV_INT ? INT32_MAX : UINT32_MAX);
    }
    char *rest = block->body;
    const char *word = mpv_next_word(&rest);
    if (!word || mpv_next_word(&rest))
        return MPV_FAIL(block->body_place, "PARAM %.80s needs one default value", param->name);
    if (assign(param, word) != FRAGMA_OK)
        return MPV_FAIL(block->body_place, "%s", fragma_last_error());
    return FRAGMA_OK;
}

bool mpv_file_value(const struct mpv_file *file, const char *name, double *value)
{
    for (int i = 0; i < file->param_count; i++) {
        const struct mpv_param *param = &file->params[i];
        const int choice = mpv_find_word(name, param->choices, param->choice_count);
        if (choice >= 0 || strcmp(param->name, name) == 0) {
            *value = choice >= 0 ? choice : param->value;
            return true;
        }
    }
    return false;
}

/* A path without its folder and extension. */
static const char *find_stem(const char *path, int *length)
{
    const char *stem = path;
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            stem = at + 1;
    const char *dot = strrchr(stem, '.');
    *length = (int)(dot ? (size_t)(dot - stem) : strlen(stem));
    return stem;
}

/* Whether the first `length` bytes of a setting are NAME or SHADER/NAME. */
static bool is_meant(const struct mpv_param *param, const char *setting, size_t length)
{
    int stem_length = 0;
    const char *stem = find_stem(param->place.path, &stem_length);
    if (strncmp(setting, stem, (size_t)stem_length) == 0 && length > (size_t)stem_length &&
        setting[stem_length] == '/') {
        setting += stem_length + 1;
        length -= (size_t)stem_length + 1;
    }
    return strlen(param->name) == length && strncmp(setting, param->name, length) == 0;
}

static fragma_status refuse_unknown(const struct mpv_file *files, int file_count,
                                    const char *setting, size_t length)
{
    struct text list = {0};
    for (int i = 0; i < file_count; i++) {
        int stem_length = 0;
        const char *stem = find_stem(files[i].path, &stem_length);
        for (int j = 0; j < files[i].param_count; j++) {
            text_add(&list, list.length ? ", " : "there are ");
            if (file_count > 1 || memchr(setting, '/', length))
                text_format(&list, "%.*s/", stem_length, stem);
            text_add(&list, files[i].params[j].name);
        }
    }
    (void)fragma_fail(FRAGMA_ERROR_ARGUMENT, "no shader has a parameter '%.*s'; %s", (int)length,
                      setting, list.data ? list.data : "none has a PARAM block");
    free(list.data);
    return FRAGMA_ERROR_ARGUMENT;
}

fragma_status mpv_set_param(struct mpv_file *files, int file_count, const char *setting)
{
    const char *equals = strrchr(setting, '=');
    if (!equals)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a parameter is set as NAME=VALUE, not '%s'", setting);
    const size_t length = (size_t)(equals - setting);
    bool found = false;
    for (int i = 0; i < file_count; i++) {
        for (int j = 0; j < files[i].param_count; j++) {
            struct mpv_param *param = &files[i].params[j];
            if (!is_meant(param, setting, length))
                continue;
            if (assign(param, equals + 1) != FRAGMA_OK)
                return FAIL(FRAGMA_ERROR_ARGUMENT, "%s:%d: %s", param->place.path,
                            param->place.line, fragma_last_error());
            found = param->is_set = true;
        }
    }
    return found ? FRAGMA_OK : refuse_unknown(files, file_count, setting, length);
}
