/* Types and their extents, which Clang's tree gives only as text. */
#ifndef SYSTOLE_FRONT_LOOPS_TYPENAME_H
#define SYSTOLE_FRONT_LOOPS_TYPENAME_H

#include "front/loops/reader.h"
#include "front/syntax/limits.h"

/* A type, taken apart. */
struct spelling {
    struct ctype type; /* no bits unless it is arithmetic */
    bool is_const;
    int rank;
    const char *extents[MAX_RANK]; /* the text after each "[", or NULL for a pointer */
};

/* Return the type in member "key" of "node". */
struct spelling typename_of(const struct reader *reader, const json_t *node, const char *key);

_Noreturn void typename_refuse(struct span at, const char *spelling);

/* Return the extent of "array" that "text" spells, or NULL if there is none or it is not affine. */
isl_aff *typename_extent(struct reader *reader, const struct binding *array, const char *text);

/* Return the text of a parameter's first extent, which its type has lost; or NULL. */
const char *typename_first_extent(const struct reader *reader, const struct binding *binding);

/* Make sizes of the names in the extents of "array", and return whether any was not one yet. */
bool typename_mark_sizes(struct reader *reader, const struct binding *array);

#endif
