/* The netlist as Verilog-2005. */
#ifndef SYSTOLE_VERILOG_PRINT_H
#define SYSTOLE_VERILOG_PRINT_H

#include "base/text.h"
#include "netlist/netlist.h"

const char *verilog_module(struct arena *arena, const struct module *module);

void verilog_expression(struct text *text, const struct net *net);

/* Add to the netlist's templates those that they instantiate in turn. */
void verilog_close_templates(struct netlist *netlist);

/* Return the template "kind" under the top module's name. */
const char *verilog_template(struct arena *arena, const char *top, const char *kind);

#endif
