/* Plans the passes that hook one stage: whether each runs, on what, and at what size. */
#include "dialects/mpv/plan.h"

#include "plan/weights.h"

#include <math.h>
#include <string.h>

/* The largest side up to which floats count every pixel. */
enum { MAX_SIDE = 1 << 24 };

struct scope {
    struct mpv_plan *plan;
    const struct mpv_file *file;
    const struct mpv_pass *pass;
    int pass_index;
    enum mpv_stage stage;
    struct mpv_step *hooked;
};

static struct mpv_named *find_name(const struct mpv_plan *plan, const char *name)
{
    for (int i = 0; i < plan->name_count; i++)
        if (strcmp(plan->names[i].name, name) == 0)
            return &plan->names[i];
    return NULL;
}

void mpv_name_texture(struct mpv_plan *plan, const char *name, struct mpv_step *step)
{
    struct mpv_named *named = find_name(plan, name);
    *(named ? named : &plan->names[plan->name_count++]) = (struct mpv_named){name, step};
}

/* libplacebo has one stage for MAINPRESUB and MAIN, and shaders use either name for it. */
static const char *alias_of(const char *name)
{
    if (strcmp(name, "MAINPRESUB") == 0)
        return "MAIN";
    return strcmp(name, "MAIN") == 0 ? "MAINPRESUB" : NULL;
}

static const char *real_name(const struct scope *scope, const char *name)
{
    const bool means_stage =
        !name || strcmp(name, "HOOKED") == 0 || (scope->stage == MPV_MAINPRESUB && alias_of(name));
    return means_stage ? mpv_stage_names[scope->stage] : name;
}

static bool is_hooked(const struct scope *scope, const char *name)
{
    return strcmp(real_name(scope, name), mpv_stage_names[scope->stage]) == 0;
}

/* Whether the pass's result takes the place of the hooked texture. */
static bool replaces_hooked(const struct scope *scope)
{
    const char *name = real_name(scope, scope->pass->save);
    return is_hooked(scope, name) || (scope->stage == MPV_MAIN && alias_of(name));
}

static struct mpv_step *find_texture(const struct scope *scope, const char *name)
{
    const struct mpv_named *named = find_name(scope->plan, real_name(scope, name));
    return named ? named->step : NULL;
}

static const struct mpv_table *find_table_in(const struct mpv_file *file, const char *name)
{
    for (int i = 0; i < file->table_count; i++)
        if (strcmp(file->tables[i].name, name) == 0)
            return &file->tables[i];
    return NULL;
}

/* A file's own table wins over another file's, and over a saved texture. */
static const struct mpv_table *find_table(const struct scope *scope, const char *name)
{
    const struct mpv_request *request = scope->plan->request;
    if (is_hooked(scope, name))
        return NULL;
    const struct mpv_table *table = find_table_in(scope->file, name);
    for (int i = 0; i < request->file_count && !table && !find_texture(scope, name); i++)
        table = find_table_in(&request->files[i], name);
    return table;
}

static bool look_up(const void *data, const struct mpv_term *term, float *value)
{
    const struct scope *scope = data;
    const struct mpv_request *request = scope->plan->request;
    const bool down = term->kind == MPV_TERM_HEIGHT;
    const struct mpv_table *table = find_table(scope, term->word);
    const struct mpv_step *step = find_texture(scope, term->word);
    double number = 0;
    if (term->kind == MPV_TERM_PARAM)
        (void)mpv_file_value(scope->file, term->word, &number);
    else if (strcmp(term->word, "OUTPUT") == 0)
        number = down ? request->target_height : request->target_width;
    else if (strcmp(term->word, "NATIVE_CROPPED") == 0)
        number = down ? scope->plan->view.height : scope->plan->view.width;
    else if (table)
        number = table->size[down];
    else if (step)
        number = down ? step->grid.height : step->grid.width;
    else
        return false;
    *value = (float)number;
    return true;
}

/* Keeps the reason that tells most, for a pass that hooks several stages. Returns false. */
static bool note(const struct scope *scope, enum mpv_outcome outcome, const char *texture)
{
    struct mpv_fate *fate = &scope->plan->fates[scope->pass_index];
    if (outcome > fate->outcome)
        *fate = (struct mpv_fate){outcome, texture, scope->hooked->grid.width,
                                  scope->hooked->grid.height};
    return false;
}

/* This and the functions below return whether the pass can still run. An empty expression leaves
 * `value` as it is. */
static bool evaluate(const struct scope *scope, const struct mpv_expression *expression,
                     float *value)
{
    if (expression->count == 0)
        return true;
    const char *missing = mpv_expression_evaluate(expression, look_up, scope, value);
    if (missing)
        return note(scope, MPV_NO_TEXTURE, missing);
    if (isfinite(*value))
        return true;
    scope->plan->status =
        MPV_FAIL(expression->place, "'%.200s' does not give a finite number", expression->text);
    return false;
}

static bool evaluate_side(const struct scope *scope, const struct mpv_expression *expression,
                          int *side)
{
    float value = 0;
    if (expression->count == 0)
        return true;
    if (!evaluate(scope, expression, &value))
        return false;
    if (value <= 0 || value > MAX_SIDE) {
        scope->plan->status =
            MPV_FAIL(expression->place, "'%.200s' gives %g, which is not a size from 1 to %d",
                     expression->text, (double)value, MAX_SIDE);
        return false;
    }
    *side = (int)fmaxf(1, roundf(value));
    return true;
}

static bool is_wanted(const struct scope *scope)
{
    const struct mpv_pass *pass = scope->pass;
    float when = 1;
    if (!evaluate(scope, &pass->when, &when))
        return false;
    if (when == 0)
        return note(scope, MPV_WHEN_FALSE, mpv_stage_names[scope->stage]);
    for (int i = 0; i < pass->bind_count; i++)
        if (!find_table(scope, pass->binds[i]) && !find_texture(scope, pass->binds[i]))
            return note(scope, MPV_NO_TEXTURE, pass->binds[i]);
    return true;
}

static bool is_resizable(enum mpv_stage stage)
{
    return stage <= MPV_MAIN && stage != MPV_CHROMA_SCALED && stage != MPV_ALPHA_SCALED;
}

static bool find_grid(const struct scope *scope, struct mpv_grid *grid)
{
    const struct mpv_pass *pass = scope->pass;
    const struct mpv_grid from = scope->hooked->grid;
    *grid = from;
    if (!evaluate_side(scope, &pass->width, &grid->width) ||
        !evaluate_side(scope, &pass->height, &grid->height))
        return false;
    const double across = (double)grid->width / from.width;
    const double down = (double)grid->height / from.height;
    grid->picture = (struct mpv_area){from.picture.x * across + pass->offset_x,
                                      from.picture.y * down + pass->offset_y,
                                      from.picture.width * across, from.picture.height * down};
    if (!replaces_hooked(scope))
        return true;
    if (!is_resizable(scope->stage) && !mpv_same_grid(from, *grid)) {
        scope->plan->status = MPV_FAIL(pass->place,
                                       "a pass may not resize or shift %s; only the source planes, "
                                       "NATIVE, MAINPRESUB and MAIN allow that",
                                       mpv_stage_names[scope->stage]);
        return false;
    }
    if (pass->align && is_resizable(scope->stage))
        *grid = mpv_whole_grid(grid->width, grid->height);
    if (fmax(fabs(grid->picture.x), fabs(grid->picture.y)) > MAX_OVERHANG) {
        scope->plan->status = MPV_FAIL(
            pass->place, "OFFSET adds up to %g and %g pixels, and at most %d can be undone",
            grid->picture.x, grid->picture.y, MAX_OVERHANG);
        return false;
    }
    return true;
}

/* The other name of a texture, unless the pass binds another texture under it. */
static const char *free_alias(const struct scope *scope, const char *name)
{
    const char *alias = alias_of(name);
    for (int i = 0; alias && i < scope->pass->bind_count; i++)
        if (strcmp(real_name(scope, scope->pass->binds[i]), alias) == 0)
            return NULL;
    return alias;
}

static void add_pass(const struct scope *scope, struct mpv_grid grid)
{
    struct mpv_plan *plan = scope->plan;
    const struct mpv_pass *pass = scope->pass;
    const struct mpv_grid from = scope->hooked->grid;
    const bool shifts = pass->align && replaces_hooked(scope) && is_resizable(scope->stage) &&
                        !mpv_same_grid(from, mpv_whole_grid(from.width, from.height));
    struct mpv_step step = {.kind = MPV_STEP_HOOK,
                            .grid = grid,
                            .channels =
                                pass->components ? pass->components : scope->hooked->channels,
                            .hook = {.file = scope->file,
                                     .pass = pass,
                                     .view = plan->view,
                                     .pass_index = scope->pass_index}};
    bool hooked_is_bound = false;
    for (int i = 0; i < pass->bind_count; i++) {
        const char *name = real_name(scope, pass->binds[i]);
        const bool hooked = is_hooked(scope, name);
        if (hooked && hooked_is_bound)
            continue;
        hooked_is_bound |= hooked;
        const struct mpv_table *table = find_table(scope, name);
        step.uses |= table && table->is_storage; /* What it stores is a result too. */
        struct mpv_step *texture = table ? NULL : find_texture(scope, name);
        step.inputs[step.input_count] = texture ? mpv_as_floats(&plan->graph, texture) : NULL;
        step.hook.bindings[step.input_count++] = (struct mpv_binding){
            {name, hooked ? "HOOKED" : NULL, free_alias(scope, name)}, table, hooked && shifts};
    }
    struct mpv_step *added = mpv_add_step(&plan->graph, step.kind, step.grid, step.channels);
    *added = step;
    mpv_name_texture(plan, real_name(scope, pass->save), added);
    if (replaces_hooked(scope))
        mpv_name_texture(plan, mpv_stage_names[scope->stage], added);
    (void)note(scope, MPV_UNREAD, real_name(scope, pass->save));
}

void mpv_follow_offset(struct mpv_plan *plan, struct mpv_grid grid)
{
    plan->view.x = grid.picture.x + plan->request->part.x * grid.picture.width;
    plan->view.y = grid.picture.y + plan->request->part.y * grid.picture.height;
}

struct mpv_step *mpv_run_stage(struct mpv_plan *plan, enum mpv_stage stage, struct mpv_step *step)
{
    if (!step)
        return NULL;
    mpv_name_texture(plan, mpv_stage_names[stage], step);
    struct scope scope = {.plan = plan, .stage = stage, .hooked = step};
    for (int i = 0; i < plan->request->file_count; i++) {
        scope.file = &plan->request->files[i];
        for (int j = 0; j < scope.file->pass_count; j++, scope.pass_index++) {
            scope.pass = &scope.file->passes[j];
            if (stage <= MPV_MAIN)
                mpv_follow_offset(plan, scope.hooked->grid);
            struct mpv_grid grid;
            if (plan->status == FRAGMA_OK && (scope.pass->stages >> stage & 1) &&
                is_wanted(&scope) && find_grid(&scope, &grid))
                add_pass(&scope, grid);
            scope.hooked = find_name(plan, mpv_stage_names[stage])->step;
        }
    }
    plan->stages_changed |= scope.hooked != step;
    return scope.hooked;
}
