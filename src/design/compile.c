#include "design/compile.h"

#include "design/header.h"
#include "netlist/build.h"
#include "plan/usage.h"
#include "verilog/print.h"

#include <string.h>

static struct design_stage stage_of(struct arena *arena, const struct unit *unit,
                                    const struct unit_modules *modules)
{
    const struct mapping *mapping = unit->mapping;
    struct design_stage stage = {.name = unit->name,
                                 .core = modules->main->name,
                                 .pe_module = modules->pe ? modules->pe->name : NULL,
                                 .axes = mapping->axis_count,
                                 .array = {unit->size[0], unit->size[1]},
                                 .pes = mapping_pes(mapping),
                                 .index_count = unit->recurrence->index_count,
                                 .span = mapping_span(mapping),
                                 .schedule = header_of_mapping(arena, mapping)};

    for (int a = 0, sign; a < mapping->axis_count; a++)
        memcpy(stage.space[a], mapping_space_row(mapping, a, &sign).at, sizeof stage.space[a]);
    return stage;
}

static void summarise(struct arena *arena, struct design *design, const struct plan *plan,
                      const struct unit_modules *modules)
{
    design->interval = plan->timing.interval;
    design->latency = timing_latency(arena, &plan->timing);
    vec_each (array, design->kernel->arrays)
        if (array_is_stream(*array))
            vec_push(arena, design->streams,
                     (struct design_stream){
                         *array, stream_element_bits(*array), plan_stream(plan, *array)->size[0],
                         plan_stream(plan, *array)->held, plan_depth(plan, *array)});
    for (int k = 0; k < plan->unit_count; k++) {
        const struct unit *unit = &plan->pipelines[k].unit;

        if (unit->kind != UNIT_STAGE)
            continue;
        vec_push(arena, design->stages, stage_of(arena, unit, &modules[k]));
        design->pes += mapping_pes(unit->mapping);
        design->points = (int64_t)MIN((wide)design->points + unit->recurrence->points, INT64_MAX);
    }
}

static void add_source(struct arena *arena, struct design *design, const char *module,
                       const char *text)
{
    vec_push(arena, design->sources,
             (struct design_file){arena_printf(arena, "rtl/%s.v", module), text});
}

static void add_sources(struct arena *arena, struct design *design, struct netlist *netlist)
{
    verilog_close_templates(netlist);
    vec_each (module, netlist->modules)
        add_source(arena, design, (*module)->name, verilog_module(arena, *module));
    vec_each (kind, netlist->templates)
        add_source(arena, design, arena_printf(arena, "%s_%s", design->top, *kind),
                   verilog_template(arena, design->top, *kind));
}

struct design *compile_design(struct arena *arena, const struct facts *facts,
                              const struct choices *choices)
{
    struct selection selection = selection_new(arena, facts, choices);
    const struct plan *plan = selection_plan(arena, &selection);

    plan_check_sizes(plan);

    struct unit_modules *modules = arena_array(arena, struct unit_modules, plan->unit_count + 1);
    struct netlist *netlist = netlist_build(arena, plan, selection.wishes.top, modules);
    struct design *design = arena_make(arena, struct design);

    if (wishes_dump(&selection.wishes, "plan"))
        plan_dump(arena, plan, stderr);
    *design = (struct design){.kernel = facts->kernel, .top = selection.wishes.top};
    summarise(arena, design, plan, modules);
    netlist->modules.at[0]->comment = header_of_top(arena, &selection, design);
    for (int k = 0; k <= plan->unit_count && modules[k].main; k++) {
        modules[k].main->comment = header_of_unit(arena, &plan->pipelines[k]);
        if (modules[k].pe)
            modules[k].pe->comment = header_of_pe(arena, &plan->pipelines[k]);
    }
    add_sources(arena, design, netlist);
    for (int k = 0; k < netlist->modules.len && wishes_dump(&selection.wishes, "netlist"); k++)
        fputs(design->sources.at[k].text, stderr);
    selection_free(&selection);
    return design;
}
