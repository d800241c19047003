#include "cli/arguments.h"

#include "cli/console.h"
#include "cli/wildcards.h"

#include <stdlib.h>
#include <string.h>

struct parser {
    struct arguments *arguments;
    struct listed_option *options;
    struct words *given; /* For each of `options`, its values that are in force. */
    const char *const *next, *const *end;
};

static void list_options(struct listed_option **list, size_t *count, const struct option *options,
                         const struct option_group *group)
{
    for (; options && options->name; options++) {
        *list = reallocate(*list, (*count + 2) * sizeof **list);
        (*list)[(*count)++] = (struct listed_option){options, group};
        (*list)[*count] = (struct listed_option){0};
    }
}

struct listed_option *command_options(const struct command *command)
{
    struct listed_option *list = allocate(sizeof *list);
    size_t count = 0;
    if (command) {
        list_options(&list, &count, command->options, NULL);
        list_options(&list, &count, command->borrowed_options, NULL);
    }
    for (const struct option_group *group = shared_groups; group->title; group++)
        if (!command || !group->trait || (command->traits & group->trait))
            list_options(&list, &count, group->options, group);
    return list;
}

/* These two give the entry that ends the list where there is no such option. */
static const struct listed_option *find_name(const struct listed_option *list, const char *name,
                                             size_t length)
{
    while (list->option &&
           (strlen(list->option->name) != length || strncmp(list->option->name, name, length) != 0))
        list++;
    return list;
}

static const struct listed_option *find_letter(const struct listed_option *list, char letter)
{
    while (list->option && list->option->letter != letter)
        list++;
    return list;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1];
}

int find_command_word(int count, const char *const *words)
{
    struct listed_option *shared = command_options(NULL);
    int at = 0;
    while (at < count && is_option(words[at])) {
        const char *name = words[at] + strspn(words[at], "-");
        const struct option *option = find_name(shared, name, strlen(name))->option;
        at += option && option->kind != KIND_FLAG ? 2 : 1;
    }
    free(shared);
    return at < count ? at : count;
}

static fragma_status fail_unknown_option(const struct parser *parser, const char *word)
{
    struct words names = {0};
    for (const struct listed_option *listed = parser->options; listed->option; listed++)
        words_add(&names, format_text("--%s", listed->option->name));
    char *name = format_text("%.*s", (int)strcspn(word, "="), word);
    const fragma_status status = fail_unknown("option", name, &names);
    free(name);
    words_free_all(&names);
    return status;
}

/* The option as people mostly write it, for the caller to free. */
static char *spell(const struct option *option)
{
    return option->letter ? format_text("-%c", option->letter) : format_text("--%s", option->name);
}

/* A path that lost to another would be a file that is never read or written. */
static fragma_status note_overridden(struct arguments *arguments, const struct option *option,
                                     const char *later, const char *earlier)
{
    char *name = spell(option);
    fragma_status status = FRAGMA_OK;
    if (option->kind == KIND_PATH)
        status =
            FAIL_USAGE("%s is given twice, as %s and %s, but %s takes one; run it once for each",
                       name, earlier, later, arguments->command->name);
    else
        words_add(&arguments->notices,
                  format_text("%s %s has no effect, since the later %s %s overrides it%s%s", name,
                              earlier, name, later, option->repeat_advice ? "; " : "",
                              option->repeat_advice ? option->repeat_advice : ""));
    free(name);
    return status;
}

static fragma_status add_given(struct parser *parser, const struct listed_option *listed,
                               const char *value)
{
    struct words *given = &parser->given[listed - parser->options];
    int kept = 0;
    for (int i = 0; i < given->count; i++)
        if (option_overrides(listed->option, value, given->items[i]))
            TRY(note_overridden(parser->arguments, listed->option, value, given->items[i]));
        else
            given->items[kept++] = given->items[i];
    given->count = kept;
    words_add(given, value);
    return FRAGMA_OK;
}

/* `attached` is a value in the option's own word, or NULL. */
static fragma_status take_option(struct parser *parser, const struct listed_option *listed,
                                 const char *attached)
{
    const struct option *option = listed->option;
    const char *value = attached ? attached : "";
    if (option->kind == KIND_FLAG && attached)
        return FAIL_USAGE("--%s takes no value", option->name);
    if (option->kind != KIND_FLAG && !attached) {
        if (parser->next == parser->end)
            return FAIL_USAGE("--%s needs a value", option->name);
        value = *parser->next++;
    }
    TRY(add_given(parser, listed, value));
    if (listed->group && !listed->group->trait)
        parser->arguments->latest_universal = option;
    void *settings = listed->group ? &parser->arguments->shared : parser->arguments->settings;
    const fragma_status status = option_store(option, value, settings);
    return status ? FAIL(status, "--%s: %s", option->name, fragma_last_error()) : FRAGMA_OK;
}

static fragma_status take_long_option(struct parser *parser, const char *word)
{
    const char *name = word + 2, *equals = strchr(name, '=');
    const struct listed_option *listed = find_name(parser->options, name, strcspn(name, "="));
    if (!listed->option)
        return fail_unknown_option(parser, word);
    return take_option(parser, listed, equals ? equals + 1 : NULL);
}

static fragma_status take_letters(struct parser *parser, const char *word)
{
    /* "-size" is a dash short, and not -s with the value "ize". */
    if (word[2] && find_name(parser->options, word + 1, strlen(word + 1))->option)
        return fail_unknown_option(parser, word);
    for (const char *letter = word + 1; *letter; letter++) {
        const struct listed_option *listed = find_letter(parser->options, *letter);
        if (!listed->option)
            return fail_unknown_option(parser, word);
        if (listed->option->kind != KIND_FLAG)
            return take_option(parser, listed, letter[1] ? letter + 1 : NULL);
        TRY(take_option(parser, listed, NULL));
    }
    return FRAGMA_OK;
}

static fragma_status take_words(struct parser *parser)
{
    bool only_operands = false;
    while (parser->next != parser->end) {
        const char *word = *parser->next++;
        if (only_operands || !is_option(word))
            words_add(&parser->arguments->operands, word);
        else if (strcmp(word, "--") == 0)
            only_operands = true;
        else
            TRY(word[1] == '-' ? take_long_option(parser, word) : take_letters(parser, word));
    }
    return FRAGMA_OK;
}

static void expand_operands(struct arguments *arguments)
{
    const struct command *command = arguments->command;
    for (int i = 0; i < arguments->operands.count; i++)
        if (i == 0 && command->starts_with_text && command->starts_with_text(arguments->settings))
            words_add(&arguments->expanded, format_text("%s", arguments->operands.items[i]));
        else
            wildcards_expand(arguments->operands.items[i], &arguments->expanded);
    arguments->operands.count = 0;
    for (int i = 0; i < arguments->expanded.count; i++)
        words_add(&arguments->operands, arguments->expanded.items[i]);
}

static fragma_status check_complete(const struct parser *parser)
{
    const struct command *command = parser->arguments->command;
    const struct words *operands = &parser->arguments->operands;
    if (operands->count < command->least_operands)
        return FAIL_USAGE("%s is missing\nusage: fragma %s %s",
                          operands->count ? "an input" : "the input", command->name,
                          command->usage);
    if (command->most_operands != ANY_NUMBER && operands->count > command->most_operands)
        return FAIL_USAGE("'%s' is one operand too many\nusage: fragma %s %s",
                          operands->items[command->most_operands], command->name, command->usage);
    for (size_t i = 0; parser->options[i].option; i++) {
        const struct option *option = parser->options[i].option;
        if (!option->required || parser->given[i].count)
            continue;
        if (option->letter)
            return FAIL_USAGE("-%c (--%s) is missing\nusage: fragma %s %s", option->letter,
                              option->name, command->name, command->usage);
        return FAIL_USAGE("--%s is missing\nusage: fragma %s %s", option->name, command->name,
                          command->usage);
    }
    return FRAGMA_OK;
}

fragma_status arguments_parse(const struct command *command, int count, const char *const *words,
                              struct arguments *arguments)
{
    *arguments = (struct arguments){command, .settings = allocate(command->settings_size)};
    if (command->defaults)
        memcpy(arguments->settings, command->defaults, command->settings_size);
    struct parser parser = {arguments, command_options(command), NULL, words, words + count};
    size_t option_count = 0;
    while (parser.options[option_count].option)
        option_count++;
    parser.given = allocate(option_count * sizeof *parser.given);

    fragma_status status = take_words(&parser);
    if (OS_IS_WINDOWS)
        expand_operands(arguments);
    if (!status && !arguments->shared.help && !arguments->shared.version)
        status = check_complete(&parser);
    for (size_t i = 0; i < option_count; i++)
        free(parser.given[i].items);
    free(parser.given);
    free(parser.options);
    return status;
}

void arguments_print_notices(const struct arguments *arguments)
{
    for (int i = 0; i < arguments->notices.count; i++)
        print_notice("%s", arguments->notices.items[i]);
}

void arguments_free(struct arguments *arguments)
{
    struct listed_option *options = command_options(arguments->command);
    for (const struct listed_option *listed = options; listed->option; listed++)
        if (!listed->group && option_repeats(listed->option)) {
            struct words *words = (void *)((char *)arguments->settings + listed->option->offset);
            free(words->items);
            words->items = NULL;
        }
    free(options);
    free(arguments->settings);
    free(arguments->operands.items);
    words_free_all(&arguments->expanded);
    words_free_all(&arguments->notices);
    *arguments = (struct arguments){0};
}
