/* The library's messages name a field of a descriptor as `field` or `field=value`. The program says
 * which option sets it. */
#ifndef CLI_ADVICE_H
#define CLI_ADVICE_H

/* The message with options in place of fields, for the caller to free. */
char *advice_for_options(const char *message);

#endif
