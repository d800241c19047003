/* Small results that are kept on disk from one run to the next. Nothing here fails: an entry that
 * is missing, damaged or another's is not found, and one that cannot be written is not kept. */
#ifndef BASE_CACHE_H
#define BASE_CACHE_H

#include "base/text.h"

/* The user's own folder for fragma, for the caller to free. NULL where there is none. */
char *cache_default_folder(void);

/* Fills an empty text, which the caller frees either way. */
bool cache_load(const char *folder, const char *key, struct text *contents);
void cache_store(const char *folder, const char *key, const void *contents, size_t size);

#endif
