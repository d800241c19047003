/* What the hosts do with their own glad and stb_image. Failures end the process. */
#ifndef OWN_H
#define OWN_H

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a GL context current. */
void own_start(void);
void (*own_load_function(const char *name))(void);

unsigned own_load_png(const char *path);

/* Prints the first texel of an RGBA texture as four bytes. */
void own_print_texel(unsigned texture);

#ifdef __cplusplus
}
#endif

#endif
