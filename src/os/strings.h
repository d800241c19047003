/* strcasecmp() and strncasecmp(), which Windows has under other names. */
#ifndef OS_STRINGS_H
#define OS_STRINGS_H

#ifdef _MSC_VER
#include <string.h>
#define strcasecmp _stricmp
#define strncasecmp _strnicmp
#else
#include <strings.h>
#endif

#endif
