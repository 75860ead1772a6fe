/* Each nest becomes a function that computes one tile. c_templates/ranks_*.c call them. */
#include "soft/parallel.h"

#include "soft/storage.h"
#include "soft/tables.h"

/* A reduction that is longer than this is taken in steps, unless --block says otherwise. */
enum { LONG_REDUCTION = 256 };

/* Append the declaration of "name" to "out", if "uses" has it. */
static void declare(struct text *out, const char *uses, const char *name, const char *value)
{
    if (listing_mentions(uses, name))
        text_printf(out, "const int64_t %s = %s;\n", name, value);
}

/* Return the shape of a variable in a tile: that of the tile, after its halo. */
static struct shape shape_in_tile(const struct c_printer *p, const struct nest_deal *deal, int var,
                                  int64_t *halo)
{
    struct arena *arena = p->program->arena;
    const char *const *ends = p->parameters + p->program->facts->kernel->sizes.len;
    struct shape shape = {0};
    bool is_kept = p->nest->on_demand;

    vec_each (flow, p->nest->flows)
        is_kept |= flow->var == var;
    for (int level = 0; is_kept && level < p->nest->count; level++) {
        halo[level] = deal->deals[level].block ? nest_halo(deal->facts, var, level) : 0;
        shape.dims[shape.count++] =
            dimension_between(arena, deal->facts->order.rows[level],
                              affine_text(arena, &(int64_t){1}, &ends[2 * level], 1, -halo[level]),
                              ends[2 * level + 1]);
    }
    return shape;
}

/* Give the nest its variables, and append to "locals" where the tile finds them. */
static void add_variables(struct c_printer *p, const struct nest_deal *deal,
                          struct storage *storage, struct job_nest *nest, struct text *locals)
{
    struct arena *arena = p->program->arena;
    int count = p->nest->stage->vars.len;
    struct shape *shapes = arena_array(arena, struct shape, count);
    struct job_variable *by_var = arena_array(arena, struct job_variable, count);

    for (int var = 0; var < count; var++)
        shapes[var] = shape_in_tile(p, deal, var, by_var[var].halo);
    storage_add_variables(storage, p, shapes);

    struct job_variable *variables = arena_array(arena, struct job_variable, storage->buffers.len);

    nest->variables = variables;
    vec_each (buffer, storage->buffers) {
        *variables = buffer->var < 0 ? (struct job_variable){0} : by_var[buffer->var];
        variables++->bytes = buffer->bytes;
        text_printf(locals, "%s *const restrict %s = tile->variables[%d];\n", buffer->type,
                    buffer->name, nest->variable_count++);
    }
}

static void add_panel(struct c_printer *p, const struct c_panel *panel, int number,
                      struct storage *storage, struct text *locals)
{
    struct arena *arena = p->program->arena;
    const struct names *names = p->program->names;
    struct text parameters = text_new(arena), offset = text_new(arena);

    text_printf(locals, "%s%s *const restrict %s = tile->views[%d].data;\n",
                panel->is_written ? "" : "const ", c_type_text(arena, panel->store->type),
                panel->name, number);
    if (!panel->store->rank)
        return;
    text_printf(&offset, "%s", names_local(names, "%s_offset", panel->name));
    text_printf(locals, "const int64_t %s = tile->views[%d].offset;\n", offset.at, number);
    for (int dim = 0; dim < panel->store->rank; dim++) {
        const char *stride = names_local(names, "%s_stride%d", panel->name, dim);

        listing_item(&parameters, ", ", "%s", names_local(names, "x%d", dim));
        listing_item(&offset, " + ", "(%s)", names_local(names, "x%d", dim));
        if (dim + 1 == panel->store->rank)
            break;
        text_printf(&offset, " * %s", stride);
        text_printf(locals, "const int64_t %s = tile->views[%d].strides[%d];\n", stride, number,
                    dim);
    }
    storage_define(storage, panel->name, parameters.at, offset.at);
}

static const char *print_loops(struct c_printer *p, const struct nest_deal *deal)
{
    struct c_order order = deal->facts->order;
    isl_set *tile = tile_points(deal->facts, nest_deal_levels(deal));
    isl_set *context = tile_context(p->program, deal->facts, nest_deal_levels(deal));

    for (int level = 0; level < p->nest->count; level++)
        if (deal->deals[level].block && deal->deals[level].block <= order.tile[level] &&
            level != deal->step)
            order.tile[level] = 0;

    const char *loops = printer_loops(p, &order, tile, context);

    isl_set_free(tile);
    isl_set_free(context);
    return loops;
}

static void print_nest(struct c_program *program, const struct nest_deal *deal,
                       struct job_nest *nest, struct text *out)
{
    struct arena *arena = program->arena;
    struct c_printer p = printer_new(program, deal->facts->nest, NULL);
    struct storage storage = storage_new(arena);
    struct text locals = text_new(arena), head = text_new(arena);
    int sizes = program->facts->kernel->sizes.len;

    for (int end = 0; end < 2 * p.nest->count; end++)
        p.parameters[sizes + end] = names_local(
            program->names, "%s_%s", printer_level(&p, &deal->facts->order.rows[end / 2]),
            end % 2 ? "last" : "first");
    add_variables(&p, deal, &storage, nest, &locals);

    const char *loops = print_loops(&p, deal);

    for (int k = 0; k < deal->facts->panels.len; k++)
        if (listing_mentions(loops, deal->facts->panels.at[k].name))
            add_panel(&p, &deal->facts->panels.at[k], k, &storage, &locals);
    vec_each (store, program->stores)
        if (store_is_table(*store) && listing_mentions(loops, (*store)->name))
            storage_add_store(&storage, &p, *store);

    const char *uses = arena_printf(arena, "%s%s", storage.macros.at, loops);

    for (int k = 0; k < sizes + 2 * p.nest->count; k++)
        declare(&head, uses, p.parameters[k],
                k < sizes ? arena_printf(arena, "tile->sizes[%d]", k)
                          : arena_printf(arena, "tile->box.%s[%d]", (k - sizes) % 2 ? "hi" : "lo",
                                         (k - sizes) / 2));
    text_printf(out, "%sstatic void %s(const struct tile *tile)\n{\n%s%s%s\n%s%s}\n\n",
                source_describe_nest(program, p.nest), p.nest->name, storage.macros.at, head.at,
                locals.at, loops, storage.undefines.at);
}

struct c_source parallel_source(struct arena *arena, const struct facts *facts, const char *top,
                                const struct ranks *ranks, json_t *manifest)
{
    int64_t most_inline = ranks->blocks[2] ? ranks->blocks[2] : LONG_REDUCTION;

    vec_each (stage, facts->kernel->stages)
        for (int k = stage_kept(*stage); k < (*stage)->index_count; k++)
            if (ranks->pins[(*stage)->id].rows[0].at[k] || ranks->pins[(*stage)->id].rows[1].at[k])
                most_inline = INT64_MIN;

    struct c_program *program = program_new(arena, facts, most_inline);
    struct layout layout = layout_choose(program, ranks);
    struct job_nest *nests = arena_array(arena, struct job_nest, program->nests.len);
    struct job job = job_new(program, &layout, ranks, nests);
    struct text code = text_new(arena);
    const char *name = arena_printf(arena, "%s_job", top);

    for (int k = 0; k < job.nest_count; k++)
        print_nest(program, &layout.nests[k], &nests[k], &code);

    const char *tables = tables_print(program, &job, name, &code);
    struct c_source source = {
        .header = arena_printf(arena, "%s\n%sextern const struct job %s;\n",
                               source_template(arena, "src/soft/deal.h"),
                               listing_comment(arena, source_describe_arrays(program)), name),
        .kernel = arena_printf(arena, "%s%s", source_complete(program, code.at), tables),
        .description = source_describe_kernel(program, top),
        .entry = arena_printf(arena, "const struct job *const JOB = &%s;\n", name),
        .uses_mpi = true};

    tables_describe(program, &layout, &job, manifest);
    program_free(program);
    return source;
}
