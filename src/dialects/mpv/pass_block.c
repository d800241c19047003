/* The directives of a pass. */
#include "dialects/mpv/block.h"
#include "dialects/mpv/file.h"

#include <math.h>
#include <string.h>

const char *const mpv_stage_names[MPV_STAGE_COUNT] = {
    "RGB",          "LUMA",       "CHROMA",     "ALPHA",     "XYZ",    "CHROMA_SCALED",
    "ALPHA_SCALED", "NATIVE",     "MAINPRESUB", "MAIN",      "LINEAR", "SIGMOID",
    "PREKERNEL",    "POSTKERNEL", "SCALED",     "PREOUTPUT", "OUTPUT"};

enum { HOOK, BIND, SAVE, WIDTH, HEIGHT, WHEN, COMPONENTS, OFFSET, COMPUTE, DESC, DIRECTIVE_COUNT };
static const char *const directive_names[DIRECTIVE_COUNT] = {
    "HOOK", "BIND", "SAVE", "WIDTH", "HEIGHT", "WHEN", "COMPONENTS", "OFFSET", "COMPUTE", "DESC"};

static fragma_status read_hook(const struct mpv_directive *directive, struct mpv_pass *pass)
{
    int stage = 0;
    TRY(mpv_read_choice(directive->place, "HOOK", directive->rest, mpv_stage_names, MPV_STAGE_COUNT,
                        &stage));
    pass->stages |= UINT32_C(1) << stage;
    return FRAGMA_OK;
}

static fragma_status read_bind(const struct mpv_directive *directive, struct mpv_pass *pass)
{
    const char *name = NULL;
    TRY(mpv_read_name(directive->place, "BIND", directive->rest, &name));
    if (mpv_find_word(name, pass->binds, pass->bind_count) >= 0)
        return FRAGMA_OK;
    if (pass->bind_count == MPV_MAX_BINDS)
        return MPV_FAIL(directive->place, "a pass may BIND at most %d textures", MPV_MAX_BINDS);
    pass->binds[pass->bind_count++] = name;
    return FRAGMA_OK;
}

static fragma_status read_components(const struct mpv_directive *directive, struct mpv_pass *pass)
{
    const char *digit = directive->rest;
    if (digit[0] < '1' || digit[0] > '4' || digit[1])
        return MPV_FAIL(directive->place, "COMPONENTS takes 1, 2, 3 or 4");
    pass->components = digit[0] - '0';
    return FRAGMA_OK;
}

static fragma_status read_offset(const struct mpv_directive *directive, struct mpv_pass *pass)
{
    enum { FARTHEST = 65536 };
    pass->offset_x = pass->offset_y = 0;
    pass->align = strcmp(directive->rest, "ALIGN") == 0;
    if (pass->align)
        return FRAGMA_OK;
    char *rest = directive->rest;
    const char *x = mpv_next_word(&rest);
    const char *y = mpv_next_word(&rest);
    if (!x || !y || mpv_next_word(&rest) || !mpv_read_number(x, &pass->offset_x) ||
        !mpv_read_number(y, &pass->offset_y))
        return MPV_FAIL(directive->place, "OFFSET takes two numbers, or ALIGN");
    if (fabs(pass->offset_x) > FARTHEST || fabs(pass->offset_y) > FARTHEST)
        return MPV_FAIL(directive->place, "OFFSET may shift by at most %d pixels", FARTHEST);
    return FRAGMA_OK;
}

static fragma_status read_compute(const struct mpv_directive *directive, struct mpv_pass *pass)
{
    enum { LARGEST = 4096 };
    double sides[4];
    int count = 0;
    char *rest = directive->rest;
    const char *word = mpv_next_word(&rest);
    for (; word && count < 4 && mpv_read_number(word, &sides[count]); word = mpv_next_word(&rest)) {
        if (sides[count] < 1 || sides[count] > LARGEST || sides[count] != floor(sides[count]))
            break;
        count++;
    }
    if (word || (count != 2 && count != 4))
        return MPV_FAIL(directive->place, "COMPUTE takes two or four whole numbers from 1 to %d",
                        LARGEST);
    for (int i = 0; i < 2; i++) {
        pass->block[i] = (int)sides[i];
        pass->threads[i] = (int)sides[count - 2 + i];
    }
    return FRAGMA_OK;
}

static fragma_status read_directive(const struct mpv_directive *directive, struct mpv_pass *pass)
{
    int index = 0;
    TRY(mpv_identify(directive, "a pass", directive_names, DIRECTIVE_COUNT, &index));
    switch (index) {
    case HOOK:
        return read_hook(directive, pass);
    case BIND:
        return read_bind(directive, pass);
    case SAVE:
        return mpv_read_name(directive->place, "SAVE", directive->rest, &pass->save);
    case WIDTH:
        return mpv_expression_parse(&pass->width, directive->place, "WIDTH", directive->rest);
    case HEIGHT:
        return mpv_expression_parse(&pass->height, directive->place, "HEIGHT", directive->rest);
    case WHEN:
        return mpv_expression_parse(&pass->when, directive->place, "WHEN", directive->rest);
    case COMPONENTS:
        return read_components(directive, pass);
    case OFFSET:
        return read_offset(directive, pass);
    case COMPUTE:
        return read_compute(directive, pass);
    default:
        pass->label = *directive->rest ? directive->rest : NULL;
        return FRAGMA_OK;
    }
}

fragma_status mpv_parse_pass(const struct mpv_block *block, struct mpv_pass *pass)
{
    pass->place = block->place;
    pass->body_place = block->body_place;
    pass->body = block->body;
    for (int i = 0; i < block->count; i++)
        TRY(read_directive(&block->directives[i], pass));
    if (!pass->stages)
        return MPV_FAIL(pass->place, "the pass has no HOOK directive");
    if (!strstr(pass->body, "hook") && !strstr(pass->body, "include"))
        return MPV_FAIL(pass->place, "the pass does not define vec4 hook(); a line that is no "
                                     "directive, even an empty one, ends the directives");
    return FRAGMA_OK;
}
