/* From a plan to modules. */
#ifndef SYSTOLE_RTL_BUILD_H
#define SYSTOLE_RTL_BUILD_H

#include "hw/plan.h"
#include "rtl/netlist.h"

/* The modules of one process. */
struct process_modules {
    struct module *main, *pe; /* "pe" is NULL where the PEs would hold nothing */
};

/* Return the netlist of "plan", and fill in "modules" for each of its pipelines. */
struct netlist *netlist_build(struct arena *arena, const struct plan *plan, const char *name,
                              struct process_modules *modules);

/* The two halves of that: an empty netlist, and a plan's modules under one that is returned. */
struct netlist *netlist_new(struct arena *arena, const char *name, const struct fabric *fabric);
struct module *netlist_add_plan(struct netlist *netlist, const struct plan *plan, const char *name,
                                struct process_modules *modules);

/* Tell Vivado's block designer which "buses", between colons, the clock and the reset belong to. */
void module_describe_clock(struct module *module, struct signal *resetn, const char *buses);

#endif
