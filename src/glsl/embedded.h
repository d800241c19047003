/* The files of shaders/, built into the library. */
#ifndef GLSL_EMBEDDED_H
#define GLSL_EMBEDDED_H

struct embedded_shader {
    const char *name; /* Relative to shaders/. */
    const unsigned char *text;
};

/* Ends with a NULL name. */
extern const struct embedded_shader embedded_shaders[];

#endif
