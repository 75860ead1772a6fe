/* From a cycle of definitions and a placement to variables whose reads are all uniform. */
#include "front/loops/clang.h"
#include "front/loops/place.h"
#include "front/loops/tidy.h"
#include "front/uniform/route.h"

#include <string.h>

/* The reads of one variable that one route serves. */
struct demand {
    struct def *source;
    isl_map *wanted;
    isl_multi_aff *at;
    struct arm first; /* one of the reads */
    struct def *reader;
    struct def *carrier; /* what to read in their place */
    isl_multi_aff *tap;
};

struct builder {
    struct program *program;
    struct poly *poly;
    struct placement placement, smallest;
    int spare, dims;
    bool shares; /* routes among reads */
    struct system *system;
    struct def **variables; /* for each member */
    isl_multi_aff **to;
    VEC(struct demand) demands;
    struct demand stuck; /* the last that found no route */
};

static int member_of(const struct builder *builder, const struct def *def)
{
    for (int m = 0; m < builder->placement.group.len; m++)
        if (builder->placement.group.at[m] == def)
            return m;
    return -1;
}

static struct def *variable_new(struct builder *builder, const struct def *like)
{
    struct def *variable = def_new(builder->program, DEF_VARIABLE, like->object,
                                   poly_nothing(builder->poly, builder->dims));

    variable->span = like->span;
    variable->system = builder->system;
    vec_push(builder->poly->arena, builder->system->variables, variable);
    return variable;
}

static const struct term *read_variable(void *context, const struct term *read, isl_set *reached)
{
    const struct builder *builder = context;
    int m = member_of(builder, read->def);

    (void)reached;
    return m < 0 ? read
                 : term_redirect(builder->poly, read, builder->variables[m],
                                 poly_compose(builder->poly, builder->to[m], read->at));
}

static bool divides(const struct term *term)
{
    bool found =
        term->kind == TERM_CALL || (term->kind == TERM_OP && term->op == EXPR_DIV && term->reads);

    for (int k = 0; k < term->count; k++)
        found = found || divides(term->args[k]);
    return found;
}

/*
 * Members that write one object share a variable, unless they share a point. A pivot's division or
 * root stays apart: the schedule would wait for it on every cycle through that variable.
 */
static void make_variables(struct builder *builder)
{
    struct poly *poly = builder->poly;
    const def_list group = builder->placement.group;
    isl_set **points = arena_array(poly->arena, isl_set *, group.len);
    bool *apart = arena_array(poly->arena, bool, group.len);

    builder->variables = arena_array(poly->arena, struct def *, group.len);
    builder->to = arena_array(poly->arena, isl_multi_aff *, group.len);
    for (int m = 0; m < group.len; m++) {
        isl_multi_aff *to = builder->placement.to[m];
        isl_aff *parts[MAX_INDICES];
        struct def **own = &builder->variables[m];

        for (int k = 0; k < builder->dims; k++)
            parts[k] =
                k < isl_multi_aff_size(to) ? poly_part(poly, to, k) : poly_constant(poly, 0, 0);
        builder->to[m] = poly_tuple(poly, group.at[m]->depth, builder->dims, parts);
        points[m] = poly_image(poly, builder->to[m], group.at[m]->domain);
        apart[m] =
            group.at[m]->depth < builder->placement.root->depth && divides(group.at[m]->value);
        for (int other = 0; other < m && !*own && !apart[m]; other++)
            if (!apart[other] && group.at[other]->object == group.at[m]->object &&
                poly_is_empty(poly, poly_both(poly, builder->variables[other]->domain, points[m])))
                *own = builder->variables[other];
        *own = *own ? *own : variable_new(builder, group.at[m]);
        (*own)->domain = poly_either(poly, (*own)->domain, points[m]);
    }
    vec_each (variable, builder->system->variables)
        (*variable)->domain = poly_nothing(poly, builder->dims);
    for (int m = 0; m < group.len; m++) {
        const struct term *value = term_pullback(
            poly, group.at[m]->value, poly_inverse(poly, builder->to[m], group.at[m]->domain));

        value = term_rewrite(poly, value, points[m],
                             &(struct term_rewrite){.read = read_variable, .context = builder});
        variable_define(poly, builder->variables[m], (arms){&(struct arm){points[m], value}, 1, 1});
    }
}

static void add_demand(struct builder *builder, struct def *reader, const struct arm *read)
{
    struct poly *poly = builder->poly;
    isl_map *wanted = read_relation(poly, read);
    isl_multi_aff *at = read->term->at;

    if (read->term->def->system != builder->system || poly_translation(poly, wanted))
        return;
    vec_each (demand, builder->demands) {
        if (demand->source != read->term->def)
            continue;

        isl_set *served = poly_domain(poly, demand->wanted);
        bool fits = poly_agree(poly, demand->at, at, read->set);

        if (builder->shares ? !fits && !poly_agree(poly, demand->at, at, served)
                            : !fits || !poly_covers(poly, served, read->set))
            continue;
        demand->at = fits ? demand->at : at;
        demand->wanted = poly_join(poly, demand->wanted, wanted);
        return;
    }
    vec_push(poly->arena, builder->demands,
             (struct demand){read->term->def, wanted, at, *read, .reader = reader});
}

/* Return the variables for the carriers, with the source at ROUTE_SOURCE. */
static struct def **add_carriers(struct builder *builder, struct def *source,
                                 const struct route *route)
{
    struct poly *poly = builder->poly;
    struct def **made = arena_array(poly->arena, struct def *, route->carriers.len + 1) + 1;

    made[ROUTE_SOURCE] = source;
    for (int k = 0; k < route->carriers.len; k++) {
        arms hops = {0};

        made[k] = variable_new(builder, source);
        made[k]->source = source;
        made[k]->carries = true;
        made[k]->along = route->carriers.at[k].along;
        vec_each (hop, route->carriers.at[k].hops)
            vec_push(
                poly->arena, hops,
                (struct arm){hop->points, def_read(poly, made[hop->from.carrier], hop->from.at)});
        variable_define(poly, made[k], hops);
    }
    return made;
}

/* Give "first" a memory. If it "shares", so have the later unrouted demands on its source. */
static bool add_memory(struct builder *builder, const struct terrain *terrain, struct demand *first,
                       bool shares)
{
    const struct demand *end = shares ? builder->demands.at + builder->demands.len : first + 1;
    VEC(struct demand *) served = {0};
    readings all = {0};
    struct route route;

    for (struct demand *demand = first; demand < end; demand++) {
        if (demand->carrier || demand->source != first->source)
            continue;
        vec_push(builder->poly->arena, served, demand);
        vec_push(builder->poly->arena, all, (struct reading){.wanted = demand->wanted});
    }
    if (!route_through_memory(terrain, all, &route))
        return all.len > 1 && add_memory(builder, terrain, first, false);

    struct def **made = add_carriers(builder, first->source, &route);

    for (int k = 0; k < all.len; k++) {
        served.at[k]->carrier = made[all.at[k].tap.carrier];
        served.at[k]->tap = all.at[k].tap.at;
    }
    return true;
}

static bool route_demands(struct builder *builder, const struct terrain *terrain)
{
    vec_each (demand, builder->demands) {
        struct route route;

        if (route_find(terrain, demand->wanted, &route)) {
            demand->carrier = add_carriers(builder, demand->source, &route)[route.tap.carrier];
            demand->tap = route.tap.at;
        } else if (!builder->spare) {
            break;
        }
    }
    vec_each (demand, builder->demands) {
        if (!demand->carrier && !(builder->spare && add_memory(builder, terrain, demand, true))) {
            builder->stuck = *demand;
            return false;
        }
    }
    return true;
}

static const struct term *read_uniformly(void *context, const struct term *read, isl_set *reached)
{
    const struct builder *builder = context;
    struct poly *poly = builder->poly;

    if (read->def->system != builder->system)
        return read;
    vec_each (demand, builder->demands)
        if (demand->source == read->def && poly_agree(poly, demand->at, read->at, reached) &&
            poly_is_empty(poly, poly_minus(poly, reached, poly_domain(poly, demand->wanted))))
            return term_redirect(poly, read, demand->carrier, demand->tap);
    return term_redirect(poly, read, read->def,
                         poly_translation(poly, poly_graph(poly, read->at, reached)));
}

static bool route_reads(struct builder *builder)
{
    struct poly *poly = builder->poly;
    struct system *system = builder->system;
    const def_list own = system->variables;
    isl_set *points = poly_nothing(poly, builder->dims);

    builder->demands.len = 0;
    vec_each (variable, own) {
        arms reads = {0};

        term_find_reads(poly, (*variable)->value, (*variable)->domain, NULL, &reads);
        vec_each (read, reads)
            if (read->term->kind == TERM_READ)
                add_demand(builder, *variable, read);
        points = poly_either(poly, points, (*variable)->domain);
    }

    struct terrain terrain = {poly,
                              poly_select(poly, builder->dims, ~0U, builder->placement.root->down),
                              poly_box(poly, points), false, builder->spare};

    if (!route_demands(builder, &terrain))
        return false;
    vec_each (variable, own)
        (*variable)->value =
            term_rewrite(poly, (*variable)->value, (*variable)->domain,
                         &(struct term_rewrite){.read = read_uniformly, .context = builder});
    system->points = points;
    vec_each (variable, system->variables)
        system->points = poly_either(poly, system->points, (*variable)->domain);
    return true;
}

/* Return a store that is laid out as "object" is, and lacks the elements of "layout"; or NULL. */
static struct def *store_with_room(const struct builder *builder, const struct object *object,
                                   isl_map *layout)
{
    struct poly *poly = builder->poly;

    vec_each (store, builder->system->stores)
        if ((*store)->object == object && (*store)->element &&
            poly_is_empty(poly, poly_both(poly, (*store)->domain, poly_range(poly, layout))))
            return *store;
    return NULL;
}

/* Write what later stages need of "variable" to an array, laid out as in C if it can be. */
static void add_store(struct builder *builder, struct def *variable)
{
    struct program *program = builder->program;
    struct poly *poly = builder->poly;
    isl_set *needed = poly_tidy(poly, program_needs(program, variable, NULL));
    isl_map *layout = NULL;
    unsigned kept;

    if (!poly_occurs(poly, needed))
        return;
    for (int m = 0; m < builder->placement.group.len; m++) {
        if (builder->variables[m] != variable)
            continue;

        isl_map *own = poly_then(poly, poly_reverse(poly, poly_graph(poly, builder->to[m], NULL)),
                                 builder->placement.group.at[m]->element);

        layout = poly_join(poly, layout ? layout : own, own);
    }
    layout = poly_restrict(poly, layout, needed);

    isl_multi_aff *compact = layout_compact(poly, needed, &kept);
    struct def *store = store_with_room(builder, variable->object, layout);
    bool is_as_in_c =
        poly_is_injective(poly, layout) &&
        (variable->object->is_output || isl_multi_aff_size(compact) >= variable->object->rank);

    layout = is_as_in_c ? layout : poly_graph(poly, compact, needed);
    if (!store || !is_as_in_c) {
        store = def_new(program, DEF_STORE, variable->object,
                        poly_nothing(poly, isl_map_dim(layout, isl_dim_out)));
        store->system = builder->system;
        store->element = is_as_in_c ? layout : NULL;
        vec_push(poly->arena, builder->system->stores, store);
    }

    isl_multi_aff *whole = poly_function(poly, layout);
    pieces where =
        whole ? (pieces){&(struct piece){needed, whole}, 1, 1} : poly_pieces(poly, layout);

    store->domain = poly_tidy(poly, poly_either(poly, store->domain, poly_range(poly, layout)));
    vec_each (piece, where)
        vec_push(poly->arena, store->writes,
                 (struct arm){piece->set, def_read(poly, variable, piece->function)});
    program_redirect(program, variable, store, where);
}

/* Put the system in the place of the group. */
static void commit(struct builder *builder)
{
    struct program *program = builder->program;
    struct term_rewrite how = {.read = read_variable, .context = builder};
    def_list others = {0};

    system_tidy(program->poly, builder->system);
    vec_each (def, program->defs)
        if (member_of(builder, *def) < 0)
            vec_push(program->arena, others, *def);
    program->defs = others;
    vec_each (def, others) {
        bool reads = false;

        vec_each (member, builder->placement.group)
            reads = reads || ((*def)->value && term_mentions((*def)->value, *member));
        if (reads)
            (*def)->value = term_rewrite(program->poly, (*def)->value, (*def)->domain, &how);
    }
    vec_each (variable, builder->system->variables)
        if (!(*variable)->source)
            add_store(builder, *variable);
    vec_each (variable, builder->system->variables)
        vec_push(program->arena, program->defs, *variable);
    vec_each (store, builder->system->stores)
        vec_push(program->arena, program->defs, *store);
}

static bool try_placement(void *context, const struct placement *placement)
{
    struct builder *builder = context;
    const struct def *root = placement->root;

    if (!builder->smallest.root || placement->volume < builder->smallest.volume)
        builder->smallest = *placement;
    builder->placement = *placement;
    builder->dims = root->depth + builder->spare;
    for (int shares = 1; shares >= 0; shares--) {
        builder->poly->context = placement->context;
        builder->shares = shares;
        builder->system = arena_make(builder->poly->arena, struct system);
        for (int k = 0; k < builder->dims; k++)
            builder->system->names[k] = k < root->depth ? root->names[k] : "slot";
        make_variables(builder);
        if (route_reads(builder))
            return true;
        if (isl_map_is_equal(builder->stuck.wanted,
                             read_relation(builder->poly, &builder->stuck.first)))
            break;
    }
    return false;
}

/* Return the line and the iteration that "variable" has at "point". */
static const char *iteration_text(const struct builder *builder, const struct def *variable,
                                  const wide *point)
{
    struct poly *poly = builder->poly;
    isl_set *only = poly_universe(poly, builder->dims);
    wide own[MAX_INDICES];

    for (int k = 0; k < builder->dims; k++) {
        isl_aff *at = poly_constant(poly, 0, point[k]);

        only = poly_both(poly, only, poly_between(poly, builder->dims, k, at, at));
    }
    for (int m = 0; m < builder->placement.group.len; m++) {
        const struct def *member = builder->placement.group.at[m];
        isl_set *instance =
            poly_both(poly, member->domain, poly_preimage(poly, builder->to[m], only));

        if (builder->variables[m] != variable || !poly_occurs(poly, instance))
            continue;
        poly_sample(poly, instance, false, own);
        return arena_printf(poly->arena, "line %d%s", span_line(member->span),
                            def_place(poly->arena, member, own));
    }
    return "";
}

static const char *obstacle_text(const struct builder *builder)
{
    struct poly *poly = builder->poly;
    const struct demand *stuck = &builder->stuck;
    wide pair[2 * MAX_INDICES];

    poly_sample(poly,
                keep(poly, isl_set_flatten(isl_map_wrap(copy(read_relation(poly, &stuck->first))))),
                true, pair);
    return arena_printf(
        poly->arena,
        "this read cannot be handed from neighbour to neighbour, as the values' paths "
        "would cross\nnote: %s needs the value of %s",
        iteration_text(builder, stuck->reader, pair),
        iteration_text(builder, stuck->source, pair + builder->dims));
}

/* Build the smallest placement with as few indices more, to address memories, as it takes. */
static void use_memories(struct builder *builder)
{
    struct poly *poly = builder->poly;
    struct placement placement = builder->smallest;
    int depth = placement.root->depth;

    placement.context = poly->values;
    for (;; builder->spare++) {
        const char *obstacle = obstacle_text(builder);
        struct span at = builder->stuck.first.term->span;

        at = at.source ? at : builder->stuck.reader->span;
        if (builder->spare == depth || depth + builder->spare == MAX_INDICES)
            diag_error(at,
                       "%s\nnote: a memory for them would take more than %d indices; split the "
                       "outer loop into several calls",
                       obstacle, MAX_INDICES);

        struct builder trial = *builder;

        trial.spare++;
        if (!try_placement(&trial, &placement))
            continue;
        *builder = trial;
        diag_warning(at,
                     "%s\nnote: they go through a memory that is scanned at each iteration, so the "
                     "array is right but slow",
                     obstacle);
        return;
    }
}

void program_systems(struct program *program)
{
    group_list groups = program_cycles(program);

    vec_each (group, groups) {
        struct builder builder = {.program = program, .poly = program->poly};

        program->poly->at = group->at[0]->span;
        if (!place_group(program->poly, *group, try_placement, &builder)) {
            if (!builder.smallest.root)
                diag_error(program->poly->at,
                           "no one order of the points suits the statements that feed this one");
            use_memories(&builder);
        }
        commit(&builder);
    }
}
