/* A design's figures, streams and stages. Private to src/driver. */
#ifndef SYSTOLE_REPORT_SUMMARY_H
#define SYSTOLE_REPORT_SUMMARY_H

#include "report/design.h"
#include "rtl/build.h"

/* Return the design that "plan" and its "modules" make, without its sources. */
struct design *summary_new(struct arena *arena, const struct plan *plan,
                           const struct process_modules *modules, const char *top);

/* Return a stage's mapping in words: lines that each end in a newline. */
const char *summary_of_mapping(struct arena *arena, const struct process *stage);

/* Return what stays, moves, is broadcast and has a port for each PE, as keys of a `map` row. */
json_t *summary_transports_json(struct arena *arena, const struct process *stage);

#endif
