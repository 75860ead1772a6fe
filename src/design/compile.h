/* The back end as one call: from a checked kernel to a design. */
#ifndef SYSTOLE_DESIGN_COMPILE_H
#define SYSTOLE_DESIGN_COMPILE_H

#include "check/check.h"
#include "design/design.h"

#include <stdio.h>

/* One option, as typed: "--array T=8" is {"T", "8"}, and "--array 8" is {NULL, "8"}. */
struct setting {
    const char *name;
    const char *value;
};

typedef VEC(struct setting) settings;

/* The options that shape the hardware. The back end checks the values, and exits on a bad one. */
struct choices {
    settings array, space, time, links, mapping; /* by stage */
    settings lanes, buffer;                      /* by stream */
    settings hold;                               /* each value names inputs, between commas */
    int64_t max_dsps;     /* chooses the array of the stages that name none; or 0 */
    const char *top;      /* NULL for the kernel's name */
    const char *target;   /* "ice40", "ecp5", "xc7" or NULL */
    const char *pipeline; /* or NULL */
    bool probe;           /* each PE prints its points in simulation */
    const char *dump;     /* a pass whose result goes to standard error, or NULL */
    const char *command;  /* the file's base name with its -D, --bind and --runtime */
};

struct design *compile_design(struct arena *arena, const struct facts *facts,
                              const struct choices *choices);

/* Print each stage's ranked mappings, as a table or as one JSON object. */
void compile_list_mappings(struct arena *arena, const struct facts *facts,
                           const struct choices *choices, bool as_json, FILE *out);

#endif
