#include "dialects/mpv/expression.h"

#include "base/text.h"
#include "glsl/lexer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 64 };

static bool read_term(char *word, struct mpv_term *term)
{
    static const char *const sides[] = {".w", ".width", ".h", ".height"};
    double number = 0;
    *term = (struct mpv_term){.word = word};
    if (!word[1] && strchr("+-*/%><=!", word[0])) {
        term->kind = MPV_TERM_OPERATOR;
    } else if (mpv_read_number(word, &number)) {
        term->kind = MPV_TERM_NUMBER;
        term->number = (float)number;
    } else if (mpv_is_name(word)) {
        term->kind = MPV_TERM_PARAM;
    } else {
        const size_t length = lex_name_length(word);
        const int side = mpv_find_word(word + length, sides, 4);
        if (length == 0 || side < 0)
            return false;
        term->kind = side < 2 ? MPV_TERM_WIDTH : MPV_TERM_HEIGHT;
        word[length] = '\0';
    }
    return true;
}

static int operand_count(const struct mpv_term *term)
{
    if (term->kind != MPV_TERM_OPERATOR)
        return 0;
    return term->word[0] == '!' ? 1 : 2;
}

fragma_status mpv_expression_parse(struct mpv_expression *expression, struct mpv_place place,
                                   const char *directive, char *words)
{
    mpv_expression_free(expression);
    expression->place = place;
    expression->text = string_copy(words);
    expression->terms = calloc(strlen(words) / 2 + 1, sizeof *expression->terms);
    if (!expression->text || !expression->terms)
        return FAIL_MEMORY();
    int depth = 0;
    for (char *word = mpv_next_word(&words); word; word = mpv_next_word(&words)) {
        struct mpv_term *term = &expression->terms[expression->count++];
        if (!read_term(word, term))
            return MPV_FAIL(place,
                            "%s: '%.80s' is not a number, an operator, a parameter, NAME.w or "
                            "NAME.h",
                            directive, word);
        if (depth < operand_count(term))
            return MPV_FAIL(place, "%s: '%s' lacks an operand; operands come first, as in '1 2 +'",
                            directive, word);
        depth += 1 - operand_count(term);
        if (depth > MAX_DEPTH)
            return MPV_FAIL(place, "%s stacks more than %d values", directive, MAX_DEPTH);
    }
    if (depth != 1)
        return MPV_FAIL(place, "%s must give one value, and gives %d", directive, depth);
    return FRAGMA_OK;
}

void mpv_expression_free(struct mpv_expression *expression)
{
    free(expression->text);
    free(expression->terms);
    *expression = (struct mpv_expression){0};
}

static float apply(char symbol, const float *operands)
{
    switch (symbol) {
    case '+':
        return operands[0] + operands[1];
    case '-':
        return operands[0] - operands[1];
    case '*':
        return operands[0] * operands[1];
    case '/':
        return operands[0] / operands[1];
    case '%':
        return fmodf(operands[0], operands[1]);
    case '>':
        return (float)(operands[0] > operands[1]);
    case '<':
        return (float)(operands[0] < operands[1]);
    case '=':
        return (float)(operands[0] == operands[1]);
    default:
        return (float)(operands[0] == 0);
    }
}

const char *mpv_expression_evaluate(const struct mpv_expression *expression, mpv_lookup lookup,
                                    const void *scope, float *value)
{
    float stack[MAX_DEPTH] = {0};
    int depth = 0;
    for (int i = 0; i < expression->count; i++) {
        const struct mpv_term *term = &expression->terms[i];
        depth -= operand_count(term);
        float *top = &stack[depth++];
        if (term->kind == MPV_TERM_OPERATOR)
            *top = apply(term->word[0], top);
        else if (term->kind == MPV_TERM_NUMBER)
            *top = term->number;
        else if (!lookup(scope, term, top))
            return term->word;
    }
    *value = stack[0];
    return NULL;
}
