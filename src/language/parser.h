#ifndef LANGUAGE_PARSER_H
#define LANGUAGE_PARSER_H

#include "language/program.h"

/* Fills the instructions and variables from the text. They leave one value on the stack. */
fragma_status program_parse(struct program *program);

#endif
