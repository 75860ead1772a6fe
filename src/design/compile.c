#include "design/compile.h"

#include "design/budget.h"
#include "design/header.h"
#include "design/summary.h"
#include "verilog/print.h"

/* The unit that checks run-time sizes, if there is one, follows the others. */
static void add_unit_headers(struct arena *arena, const struct plan *plan,
                             const struct unit_modules *modules)
{
    for (int k = 0; k <= plan->unit_count && modules[k].main; k++) {
        modules[k].main->comment = header_of_unit(arena, &plan->pipelines[k]);
        if (modules[k].pe)
            modules[k].pe->comment = header_of_pe(arena, &plan->pipelines[k]);
    }
}

static void add_source(struct arena *arena, struct design *design, const char *module,
                       const char *text)
{
    vec_push(arena, design->sources,
             (struct design_file){arena_printf(arena, "rtl/%s.v", module), text});
}

static void add_sources(struct arena *arena, struct design *design, const struct netlist *netlist)
{
    name_list templates = verilog_templates(arena, netlist);

    vec_each (module, netlist->modules)
        add_source(arena, design, (*module)->name, verilog_module(arena, *module));
    vec_each (kind, templates)
        add_source(arena, design, arena_printf(arena, "%s_%s", design->top, *kind),
                   verilog_template(arena, design->top, *kind));
}

struct design *compile_design(struct arena *arena, const struct facts *facts,
                              const struct choices *choices)
{
    struct selection selection = selection_new(arena, facts, budget_apply(arena, facts, choices));
    const struct wishes *wishes = &selection.wishes;
    const struct plan *plan = selection_plan(arena, &selection);

    plan_check_sizes(plan);
    if (wishes_dump(wishes, "plan"))
        plan_dump(arena, plan, stderr);

    struct unit_modules *modules = arena_array(arena, struct unit_modules, plan->unit_count + 1);
    struct netlist *netlist = netlist_build(arena, plan, wishes->top, modules);
    struct design *design = summary_new(arena, plan, modules, wishes->top);

    netlist->modules.at[0]->comment = header_of_top(arena, &selection, design);
    add_unit_headers(arena, plan, modules);
    add_sources(arena, design, netlist);
    for (int k = 0; k < netlist->modules.len && wishes_dump(wishes, "netlist"); k++)
        fputs(design->sources.at[k].text, stderr);
    selection_free(&selection);
    return design;
}
