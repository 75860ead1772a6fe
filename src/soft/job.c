/* A layout as the tables and closed forms of deal.h. */
#include "front/syntax/sizes.h"
#include "ir/recur/sets.h"
#include "soft/collective/collective.h"
#include "soft/layout.h"

#include <isl/constraint.h>
#include <isl/id.h>
#include <isl/local_space.h>
#include <isl/space.h>
#include <string.h>

enum { SCHEDULE_SECONDS = 5 };

/* Return "set" with two more parameters for each level of a nest: the ends of a tile. */
static __isl_give isl_set *with_ends(__isl_take isl_set *set, int levels)
{
    static const char *const NAMES[] = {"0<", "0>", "1<", "1>", "2<", "2>", "3<", "3>",
                                        "4<", "4>", "5<", "5>", "6<", "6>", "7<", "7>"};
    int sizes = isl_set_dim(set, isl_dim_param);

    set = isl_set_add_dims(set, isl_dim_param, 2 * (unsigned)levels);
    for (int k = 0; k < 2 * levels; k++)
        set = isl_set_set_dim_id(set, isl_dim_param, (unsigned)(sizes + k),
                                 isl_id_alloc(isl_set_get_ctx(set), NAMES[k], NULL));
    return set;
}

/* Return the part of "set" that has row . point + bound >= 0, with "bound" in its parameters. */
static __isl_give isl_set *require(__isl_take isl_set *set, struct vector row,
                                   const struct bound *bound)
{
    isl_ctx *isl = isl_set_get_ctx(set);
    isl_constraint *constraint =
        isl_constraint_alloc_inequality(isl_local_space_from_space(isl_set_get_space(set)));

    for (int k = 0; k < isl_set_dim(set, isl_dim_set); k++)
        constraint = isl_constraint_set_coefficient_val(constraint, isl_dim_set, k,
                                                        val_from_wide(isl, row.at[k]));
    for (int k = 0; k < isl_set_dim(set, isl_dim_param); k++)
        constraint = isl_constraint_set_coefficient_val(constraint, isl_dim_param, k,
                                                        val_from_wide(isl, bound->coefs[k]));
    return isl_set_add_constraint(
        set, isl_constraint_set_constant_val(constraint, val_from_wide(isl, bound->constant)));
}

isl_set *tile_points(const struct nest_facts *facts, unsigned levels)
{
    int sizes = isl_set_dim(facts->nest->domain, isl_dim_param);
    isl_set *points =
        with_ends(isl_set_universe(isl_set_get_space(facts->nest->domain)), facts->nest->count);

    for (int end = 0; end < 2 * facts->nest->count; end++) {
        struct bound bound = {0};

        bound.coefs[sizes + end] = end % 2 ? 1 : -1;
        if (levels >> end / 2 & 1)
            points = require(points,
                             vector_scaled(facts->order.rows[end / 2], -bound.coefs[sizes + end]),
                             &bound);
    }
    return points;
}

isl_set *tile_context(const struct c_program *program, const struct nest_facts *facts,
                      unsigned levels)
{
    int sizes = program->facts->kernel->sizes.len;
    isl_set *context = with_ends(isl_set_copy(program->facts->sizes), facts->nest->count);

    for (int level = 0; level < facts->nest->count; level++) {
        struct bound ordered = {0};

        if (!(levels >> level & 1))
            continue;
        ordered.coefs[sizes + 2 * level] = -1;
        ordered.coefs[sizes + 2 * level + 1] = 1;
        context = require(context, (struct vector){0}, &ordered);
        vec_each (known, facts->hulls[level].bounds) {
            struct bound bound = *known;

            bound.coefs[sizes + 2 * level + (bound.own < 0)] = bound.own;
            context = require(context, (struct vector){0}, &bound);
        }
    }
    return context;
}

static int evaluate(const void *context, const int64_t *sizes, const struct box *tile,
                    struct box *box)
{
    const struct c_form *form = context;
    int64_t parameters[MAX_PARAMETERS], shape[MAX_RANK];
    int count = form->kernel->sizes.len;

    if (form->array) {
        array_shape_at(form->array, sizes, shape);
        for (int dim = 0; dim < form->dims; dim++)
            box->hi[dim] = shape[dim] - 1;
        return 1;
    }
    memcpy(parameters, sizes, (size_t)count * sizeof *sizes);
    for (int level = 0; level < MAX_INDICES; level++) {
        parameters[count + 2 * level] = tile->lo[level];
        parameters[count + 2 * level + 1] = tile->hi[level];
    }
    for (int dim = 0; dim < form->dims; dim++)
        hull_evaluate(&form->hulls[dim], parameters, &box->lo[dim], &box->hi[dim]);
    return hull_evaluate(&form->conditions, parameters, NULL, NULL);
}

static struct c_form *form_new(const struct c_program *program, int dims, const struct hull *hulls,
                               struct form *form)
{
    struct c_form *own = arena_make(program->arena, struct c_form);

    *own = (struct c_form){.kernel = program->facts->kernel, .dims = dims};
    for (int dim = 0; hulls && dim < dims; dim++)
        own->hulls[dim] = hulls[dim];
    *form = (struct form){evaluate, own};
    return own;
}

/* Return the bounds on dimension "dim" of "set", which starts with a point, within a tile. */
static struct hull hull_in_tile(const struct c_program *program, const struct nest_facts *facts,
                                unsigned levels, __isl_keep isl_set *set, int dim)
{
    isl_set *tile = tile_points(facts, levels), *context = tile_context(program, facts, levels);

    tile = isl_set_add_dims(
        tile, isl_dim_set,
        (unsigned)(isl_set_dim(set, isl_dim_set) - isl_set_dim(tile, isl_dim_set)));
    tile =
        isl_set_intersect_params(isl_set_intersect(tile, isl_set_copy(set)), isl_set_copy(context));

    struct hull hull = hull_new(program->arena, tile, dim, context);

    isl_set_free(context);
    return hull;
}

static struct job_panel panel_of(const struct c_program *program, const struct nest_deal *deal,
                                 const struct c_panel *own, const int *places)
{
    struct job_panel panel = {.array = places[own->store->id], .is_written = own->is_written};
    struct c_form *form = form_new(program, own->store->rank, NULL, &panel.footprint);
    unsigned levels = deal->step >= 0 && !own->is_written ? 1U << deal->step : 0;

    for (int axis = 0; axis < 2 && deal->axes[axis] >= 0; axis++)
        levels |= 1U << deal->axes[axis];
    form->conditions = hull_in_tile(program, deal->facts, levels, own->points, -1);

    unsigned uses = hull_uses(&form->conditions);

    for (int dim = 0; dim < form->dims; dim++) {
        if (own->subscripts[dim])
            form->hulls[dim] = hull_in_tile(program, deal->facts, levels, own->subscripts[dim],
                                            deal->facts->nest->stage->index_count);
        uses |= hull_uses(&form->hulls[dim]);
    }
    for (int axis = 0; axis < 2 && deal->axes[axis] >= 0; axis++)
        panel.follows[axis] = (uses >> (form->kernel->sizes.len + 2 * deal->axes[axis]) & 3) != 0;
    return panel;
}

/*
 * A tile is live if it, or its halo, reaches inside each face of the domain. That takes in every
 * tile through which a value passes on its way to a diagonal neighbour.
 */
static struct hull live_conditions(const struct c_program *program, const struct nest_facts *facts)
{
    int sizes = program->facts->kernel->sizes.len, count = facts->nest->count;
    isl_set *tile = tile_points(facts, ~0U), *context = tile_context(program, facts, ~0U);

    /* With both its ends equal, a tile is a point, and its bounds are the faces. */
    for (int level = 0; level < count; level++)
        tile = isl_set_equate(tile, isl_dim_param, sizes + 2 * level, isl_dim_param,
                              sizes + 2 * level + 1);
    tile = isl_set_intersect(tile, isl_set_copy(facts->nest->domain));
    for (int level = 0; level < count; level++)
        tile = isl_set_eliminate(tile, isl_dim_param, (unsigned)(sizes + 2 * level + 1), 1);

    struct hull faces = hull_new(program->arena, tile, -1, context);

    vec_each (bound, faces.bounds) {
        for (int level = 0; level < count; level++) {
            int64_t *ends = &bound->coefs[sizes + 2 * level], coef = ends[0] + ends[1];

            ends[0] = MIN(coef, 0);
            ends[1] = MAX(coef, 0);
            bound->constant -= ends[0] * facts->halo[level];
        }
    }
    isl_set_free(context);
    return faces;
}

static struct job_nest nest_of(const struct c_program *program, const struct nest_deal *deal,
                               const int *places)
{
    const struct nest_facts *facts = deal->facts;
    struct job_panel *panels = arena_array(program->arena, struct job_panel, facts->panels.len);
    struct job_nest nest = {.levels = facts->nest->count,
                            .axes = {deal->axes[0], deal->axes[1]},
                            .step = deal->step,
                            .panel_count = facts->panels.len,
                            .panels = panels};

    memcpy(nest.deals, deal->deals, sizeof nest.deals);
    form_new(program, nest.levels, facts->hulls, &nest.bounds)->conditions =
        hull_new(program->arena, isl_set_copy(facts->nest->domain), -1, program->facts->sizes);
    form_new(program, 0, NULL, &nest.is_live)->conditions =
        facts->is_box ? (struct hull){0} : live_conditions(program, facts);
    for (int k = 0; k < facts->panels.len; k++)
        panels[k] = panel_of(program, deal, &facts->panels.at[k], places);
    return nest;
}

static enum merge merge_of(const struct c_program *program, const struct c_store *store)
{
    vec_each (nest, program->nests) {
        const struct statement *first = &(*nest)->statements.at[0];

        if (!first->combines || first->target->store != store || store->type.kind == TYPE_FLOAT)
            continue;
        if (first->combines == EXPR_ADD)
            return MERGE_SUM;
        return first->combines == EXPR_MIN || first->combines == EXPR_AND ? MERGE_MIN : MERGE_MAX;
    }
    return MERGE_ONCE;
}

static struct job_array array_of(const struct c_program *program, const struct c_store *store,
                                 const struct deal *deals, int *arguments)
{
    uwide fill = (uwide)store->fill & ~(uwide)0 >> (128 - 8 * type_bytes(store->type));
    struct job_array array = {.name = store->array ? store->array->name : store->name,
                              .argument = store_is_argument(store) ? (*arguments)++ : -1,
                              .dims = store->rank,
                              .bytes = type_bytes(store->type),
                              .is_signed = store->type.is_signed,
                              .fill = {(uint64_t)fill, (uint64_t)(fill >> 64)},
                              .merge = merge_of(program, store),
                              .has_nans = store->is_loose};

    memcpy(array.deals, deals, sizeof array.deals);
    form_new(program, store->rank, store->hulls, &array.shape)->array = store->shape;
    return array;
}

/*
 * One schedule serves every exchange: an all-gather on shortest paths. The part of it that carries
 * one rank's message is a broadcast in the fewest steps, and a branch of that is a shortest route.
 */
static void add_routes(struct arena *arena, struct job *job, const struct ranks *ranks)
{
    struct collective gather = {ranks->topology, PATTERN_ALL_GATHER, .ports = MAX_NODES,
                                .latency = 1, .direct = true};
    struct timetable timetable = collective_solve(arena, &gather, SCHEDULE_SECONDS).timetable;
    const int *placed = topology_place(arena, ranks->topology,
                                       ranks->counts[1] > 1 ? ranks->counts[1] : job->ranks);
    short *nodes = arena_array(arena, short, job->ranks), numbers[MAX_NODES];
    struct hop *hops = arena_array(arena, struct hop, timetable.transfers.len);

    job->nodes = nodes;
    job->hops = hops;
    for (int number = 0; number < job->ranks; number++)
        numbers[nodes[number] = (short)placed[number]] = (short)number;
    vec_each (transfer, timetable.transfers)
        *hops++ = (struct hop){numbers[transfer->origin], numbers[transfer->path[0]],
                               numbers[transfer->path[1]]};
}

struct job job_new(struct c_program *program, const struct layout *layout,
                   const struct ranks *ranks, struct job_nest *nests)
{
    struct arena *arena = program->arena;
    struct job_array *arrays = arena_array(arena, struct job_array, program->stores.len);
    struct job job = {.ranks = ranks->counts[0] * ranks->counts[1],
                      .nest_count = program->nests.len,
                      .arrays = arrays,
                      .nests = nests};
    int *places = arena_array(arena, int, program->stores.len), arguments = 0;

    vec_each (store, program->stores) {
        places[(*store)->id] = job.array_count;
        if (!store_is_table(*store))
            arrays[job.array_count++] =
                array_of(program, *store, layout->stores[(*store)->id], &arguments);
    }
    for (int k = 0; k < job.nest_count; k++)
        nests[k] = nest_of(program, &layout->nests[k], places);
    if (ranks->topology && job.ranks > 1)
        add_routes(arena, &job, ranks);
    return job;
}
