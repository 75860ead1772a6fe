/* A design's figures, streams and stages. Private to src/design. */
#ifndef SYSTOLE_DESIGN_SUMMARY_H
#define SYSTOLE_DESIGN_SUMMARY_H

#include "design/design.h"
#include "netlist/build.h"

/* Return the design that "plan" and its "modules" make, without its sources. */
struct design *summary_new(struct arena *arena, const struct plan *plan,
                           const struct unit_modules *modules, const char *top);

#endif
