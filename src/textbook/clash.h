/* The conditions on a space-time map, and witnesses against one. Private to src/textbook. */
#ifndef SYSTOLE_TEXTBOOK_CLASH_H
#define SYSTOLE_TEXTBOOK_CLASH_H

#include "textbook/local.h"
#include "textbook/vectors.h"

/* Point z runs on the PE space . z in the cycle time . z. */
struct spacetime {
    int axis_count;
    struct row space[2], time;
};

struct referee {
    const struct locality *locality;
    bool lee_kedem;
    isl_set *differences; /* of two points */
    vectors suspects;     /* differences that have made words meet before */
    int questions;        /* put to isl so far */
};

struct referee referee_new(const struct locality *locality, bool lee_kedem);
void referee_free(struct referee *referee);

/* Return the first traffic that would take less than a cycle, or NULL. */
const struct traffic *referee_find_early(const struct referee *referee, const struct row *time);

/* Return whether the links meet Lee and Kedem's conditions, or those were not asked for. */
bool referee_allows_links(struct referee *referee, const struct spacetime *map);

/* Exit with the first condition that "map" breaks, if there is one. */
void referee_enforce(struct referee *referee, const struct spacetime *map);

#endif
