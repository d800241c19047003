/* The attributes, varyings and outputs of a vertex shader, or of the fragment shader that follows
 * one, taken out of their declarations so that they are plain variables. */
#ifndef GLSL_INTERFACE_H
#define GLSL_INTERFACE_H

#include "glsl/unit.h"

enum { MAX_PORTS = 64 };

struct port {
    struct token name;
    const char *key;      /* By which the other stage knows it: its name, after its block's. */
    const char *variable; /* GLSL. */
    const char *type;
    const char *interpolation; /* "smooth", "flat" or "noperspective". */
    int elements;              /* 0 for what is no array, and -1 where the size is unknown. */
    int location;              /* Or -1. */
    bool is_output, is_used;
};

/* Starts with `unit` and `is_vertex`. The owner frees the texts. */
struct interface {
    struct unit *unit;
    bool is_vertex;
    struct port ports[MAX_PORTS];
    int port_count;
    /* Declarations, and statements that need them, which start the global variables anew. */
    struct text twins, resets;
};

/* Rewrites the tokens. A fragment shader's outputs are listed, and stay as they are. */
void interface_read(struct interface *interface, struct tokens *tokens);

/* Adds a variable of the same type as an output or a global, which starts as zero. Returns its
 * name. */
const char *interface_add_twin(struct interface *interface, const char *type, const char *size);

#endif
