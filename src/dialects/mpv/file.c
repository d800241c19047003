/* Cuts a file into blocks. */
#include "dialects/mpv/file.h"

#include "base/text.h"
#include "dialects/mpv/block.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    char *next; /* What follows the next mark, or NULL. */
    struct mpv_place place;
};

/* Copies the text with every kind of line ending made a line feed. */
static fragma_status copy_text(struct mpv_file *file, const char *source, size_t length)
{
    struct mpv_place place = {file->path, 1};
    if (length >= INT_MAX)
        return MPV_FAIL(place, "the file is too large for a shader");
    file->text = calloc(length + 1, 1);
    if (!file->text)
        return FAIL_MEMORY();
    char *to = file->text;
    for (size_t i = 0; i < length; i++) {
        if (source[i] == '\0')
            return MPV_FAIL(place, "a zero byte: the file is not text, or is UTF-16, not UTF-8");
        if (source[i] == '\n' && i > 0 && source[i - 1] == '\r')
            continue;
        *to = source[i];
        if (*to == '\r')
            *to = '\n';
        place.line += *to++ == '\n';
    }
    return FRAGMA_OK;
}

/* Ends `text` at the next mark, which counts even in the middle of a line: files that are joined
 * may lack their last line feed. */
static void skip_body(struct reader *reader, char *text)
{
    while (*text && !(*text == '/' && strncmp(text, MPV_MARK, strlen(MPV_MARK)) == 0))
        reader->place.line += *text++ == '\n';
    reader->next = *text ? text + strlen(MPV_MARK) : NULL;
    *text = '\0';
}

/* Returns the start of the next line. */
static char *read_directive(struct reader *reader, char *line, struct mpv_directive *directive)
{
    char *end = line + strcspn(line, "\n");
    char *next = *end ? end + 1 : end;
    *end = '\0';
    const char *name = mpv_next_word(&line);
    *directive = (struct mpv_directive){reader->place, name ? name : "", line};
    if (strcmp(directive->name, "DESC") != 0)
        mpv_blank_comments(line);
    while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
        *--end = '\0';
    directive->rest += strspn(line, " \t");
    reader->place.line++;
    return next;
}

static void read_block(struct reader *reader, struct mpv_block *block)
{
    block->place = reader->place;
    block->count = 0;
    for (char *line = reader->next; line;) {
        block->body = read_directive(reader, line, &block->directives[block->count++]);
        line = block->body + strspn(block->body, " \t");
        line = strncmp(line, MPV_MARK, strlen(MPV_MARK)) == 0 ? line + strlen(MPV_MARK) : NULL;
    }
    block->body_place = reader->place;
    skip_body(reader, block->body);
}

static const struct mpv_directive *find_directive(const struct mpv_block *block, const char *name)
{
    for (int i = 0; i < block->count; i++)
        if (strcmp(block->directives[i].name, name) == 0)
            return &block->directives[i];
    return NULL;
}

static fragma_status add_table(struct mpv_file *file, const struct mpv_block *block)
{
    struct mpv_table *table = &file->tables[file->table_count++];
    TRY(find_directive(block, "BUFFER") ? mpv_parse_buffer(block, table)
                                        : mpv_parse_table(block, table));
    for (const struct mpv_table *old = file->tables; old < table; old++)
        if (strcmp(old->name, table->name) == 0)
            return MPV_FAIL(table->place, "%s %.80s is already on line %d",
                            table->is_buffer ? "BUFFER" : "TEXTURE", table->name, old->place.line);
    return FRAGMA_OK;
}

static fragma_status add_param(struct mpv_file *file, const struct mpv_block *block)
{
    struct mpv_param *param = &file->params[file->param_count++];
    TRY(mpv_parse_param(block, param));
    for (const struct mpv_param *old = file->params; old < param; old++)
        if (strcmp(old->name, param->name) == 0)
            return MPV_FAIL(param->place, "PARAM %.80s is already on line %d", param->name,
                            old->place.line);
    return FRAGMA_OK;
}

static fragma_status parse_block(struct mpv_file *file, const struct mpv_block *block)
{
    if (find_directive(block, "TEXTURE") || find_directive(block, "BUFFER"))
        return add_table(file, block);
    if (find_directive(block, "PARAM"))
        return add_param(file, block);
    return mpv_parse_pass(block, &file->passes[file->pass_count++]);
}

static fragma_status check_params_exist(const struct mpv_file *file,
                                        const struct mpv_expression *expression)
{
    for (int i = 0; i < expression->count; i++) {
        const struct mpv_term *term = &expression->terms[i];
        double value = 0;
        if (term->kind == MPV_TERM_PARAM && !mpv_file_value(file, term->word, &value))
            return MPV_FAIL(expression->place,
                            "'%.80s' is not a parameter of this file; a size is NAME.w or NAME.h",
                            term->word);
    }
    return FRAGMA_OK;
}

/* What can only be checked at the end, since a block may follow its users. */
static fragma_status check_names(const struct mpv_file *file)
{
    for (int i = 0; i < file->pass_count; i++) {
        TRY(check_params_exist(file, &file->passes[i].width));
        TRY(check_params_exist(file, &file->passes[i].height));
        TRY(check_params_exist(file, &file->passes[i].when));
    }
    return FRAGMA_OK;
}

static size_t count_marks(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '/' && strncmp(text, MPV_MARK, strlen(MPV_MARK)) == 0;
    return count;
}

fragma_status mpv_file_parse(struct mpv_file *file, const char *path, const char *source,
                             size_t length)
{
    *file = (struct mpv_file){.path = string_copy(path)};
    if (!file->path)
        return FAIL_MEMORY();
    TRY(copy_text(file, source, length));
    struct reader reader = {.place = {file->path, 1}};
    const size_t marks = count_marks(file->text);
    if (marks == 0)
        return MPV_FAIL(reader.place, "no " MPV_MARK "HOOK line: this is not an mpv user shader");

    file->passes = calloc(marks, sizeof *file->passes);
    file->tables = calloc(marks, sizeof *file->tables);
    file->params = calloc(marks, sizeof *file->params);
    struct mpv_block block = {.directives = calloc(marks, sizeof *block.directives)};
    fragma_status status = FRAGMA_OK;
    if (!file->passes || !file->tables || !file->params || !block.directives)
        status = FAIL_MEMORY();
    skip_body(&reader, file->text);
    while (status == FRAGMA_OK && reader.next) {
        read_block(&reader, &block);
        status = parse_block(file, &block);
    }
    free(block.directives);
    return status == FRAGMA_OK ? check_names(file) : status;
}

void mpv_file_free(struct mpv_file *file)
{
    for (int i = 0; i < file->pass_count; i++) {
        mpv_expression_free(&file->passes[i].width);
        mpv_expression_free(&file->passes[i].height);
        mpv_expression_free(&file->passes[i].when);
    }
    for (int i = 0; i < file->table_count; i++) {
        free(file->tables[i].texels);
        free(file->tables[i].members);
    }
    for (int i = 0; i < file->param_count; i++)
        free((void *)file->params[i].choices);
    free(file->passes);
    free(file->tables);
    free(file->params);
    free(file->text);
    free(file->path);
    *file = (struct mpv_file){0};
}
