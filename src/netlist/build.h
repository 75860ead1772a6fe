/* From a plan to modules. */
#ifndef SYSTOLE_NETLIST_BUILD_H
#define SYSTOLE_NETLIST_BUILD_H

#include "netlist/netlist.h"
#include "plan/plan.h"

/* The modules of one unit. */
struct unit_modules {
    struct module *main, *pe; /* "pe" is NULL where the PEs would hold nothing */
};

/* Return the netlist of "plan", and fill in "modules" for each of its pipelines. */
struct netlist *netlist_build(struct arena *arena, const struct plan *plan, const char *name,
                              struct unit_modules *modules);

#endif
