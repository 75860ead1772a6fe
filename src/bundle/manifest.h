/* design.json: a design as scripts see it. */
#ifndef SYSTOLE_BUNDLE_MANIFEST_H
#define SYSTOLE_BUNDLE_MANIFEST_H

#include "design/design.h"

#include <jansson.h>

typedef VEC(const char *) path_list;

/* Return a new object. "files" is everything that is written beside it. */
json_t *manifest_new(struct arena *arena, const struct design *design, const path_list *files);

/* Return the files that the manifest at "path" lists; none if there is no manifest of ours there.
 */
path_list manifest_read_files(struct arena *arena, const char *path);

/* Return a new integer, or its digits as a string if JSON's readers could not hold it in 64 bits.
 */
json_t *json_wide(struct arena *arena, wide value);

#endif
