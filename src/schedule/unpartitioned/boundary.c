/*
 * Each PE and step of the nest is a slot, which stands for a point whether the stage has it or not.
 * The slots that one word passes make a track. A word that is read from an array enters its track
 * at one end, and a result stays on its track up to the other.
 */
#include "schedule/unpartitioned/boundary.h"

#include "front/check/quota.h"
#include "schedule/unpartitioned/builder.h"
#include "schedule/unpartitioned/reach.h"

#include <isl/map.h>
#include <stdlib.h>

/* The operations that isl may spend on finding the point of a track. */
enum { INVERSE_QUOTA = 60000 };

/* One link through all the PEs. */
struct belt {
    struct variable *variable;
    struct vector distance;  /* between the points that use one word */
    struct node *load;       /* what the points of "loaders" put on it, in the model; or NULL */
    isl_set *loaders;        /* borrowed */
    const struct use *entry; /* the read whose words enter it, or NULL */
    struct range range;
    struct node *arriving; /* the word that reaches a slot */
};

/* Where a result leaves. */
struct departure {
    struct vector distance;
    nodes taken; /* its OP_RESULT nodes */
    int *belts;  /* one for each */
};

struct rim {
    struct arena *arena;
    const struct recurrence *model;
    struct mapping *mapping;
    struct builder builder;
    VEC(struct belt) belts;
    struct vector step; /* the number of a slot's step in the nest, plus "origin" */
    wide origin;
    struct range steps; /* the values of "step" that the tracks need */
    struct rewrite in_pe;
};

static const struct vector *space_of(const struct rim *rim)
{
    return &rim->mapping->basis->rows[0];
}

static int64_t pes_along(const struct rim *rim, const struct vector *distance)
{
    return vector_dot(space_of(rim), distance->at);
}

/* Return the position of the PE at which words that move by "distance" leave, or else enter. */
static int64_t end_of(const struct rim *rim, const struct vector *distance, bool leaving)
{
    const struct basis *basis = rim->mapping->basis;

    return basis->lo[0] + ((pes_along(rim, distance) > 0) == leaving ? basis->extent[0] - 1 : 0);
}

/*
 * Return the distance from a slot to the next on its track. That is in the next PE, unless the word
 * passes there in an idle cycle; then it stays on the link.
 */
static struct vector hop_of(const struct rim *rim, const struct vector *distance)
{
    const struct basis *basis = rim->mapping->basis;
    int64_t pes = pes_along(rim, distance), steps = vector_dot(&rim->step, distance->at);
    int64_t hops = (int64_t)wide_gcd(pes, steps);

    if (hops == 1)
        return *distance;
    return vector_sum(vector_scaled(basis->columns[0], pes / hops), steps / hops,
                      &basis->columns[basis->count - 1]);
}

static int64_t hop_length(const struct rim *rim, const struct vector *distance)
{
    struct vector hop = hop_of(rim, distance);

    return llabs(pes_along(rim, &hop));
}

static struct node *form_node(const struct rim *rim, const struct vector *form)
{
    struct graph *graph = rim->model->graph;
    struct node *sum = node_const(graph, 0);

    for (int k = 0; k < rim->model->index_count; k++)
        sum = node_add_scaled(graph, sum, form->at[k], rim->builder.here.dims[k]);
    return sum;
}

/* Return the inverse of an injective map, and set "*image" to its range; NULL if too hard. */
static __isl_give isl_pw_multi_aff *invert(__isl_take isl_map *map, isl_set **image)
{
    isl_ctx *isl = isl_map_get_ctx(map);
    int on_error = quota_begin(isl, INVERSE_QUOTA);

    *image = isl_set_compute_divs(set_merged(isl_map_range(isl_map_copy(map))));

    isl_pw_multi_aff *inverse = isl_pw_multi_aff_gist(
        isl_map_lexmin_pw_multi_aff(isl_map_reverse(map)), isl_set_copy(*image));

    if (isl_ctx_last_error(isl) == isl_error_quota)
        inverse = isl_pw_multi_aff_free(inverse);
    if (!inverse)
        *image = isl_set_free(*image);
    quota_end(isl, on_error);
    return inverse;
}

/*
 * Fill in the point of "points" on whose track a slot of the PE at "position" is, as functions of
 * that slot's step alone. Return whether there is such a point, or NULL if isl gives up. From point
 * z, the track gets there at the step: step(z) + step(hop) * (position - space(z)) / space(hop).
 */
static struct node *trace_track(struct rim *rim, __isl_keep isl_set *points,
                                const struct vector *distance, int64_t position,
                                struct node **indices)
{
    struct vector hop = hop_of(rim, distance);
    int64_t length = hop_length(rim, distance);
    int64_t slope = vector_dot(&rim->step, hop.at) * (pes_along(rim, &hop) / length);
    struct vector scaled = vector_scaled(rim->step, length);
    isl_aff *when =
        isl_aff_add_constant_val(set_row(points, vector_sum(scaled, -slope, space_of(rim)).at),
                                 isl_val_int_from_si(isl_set_get_ctx(points), slope * position));
    isl_map *arrival =
        isl_map_intersect_domain(isl_map_from_aff(isl_aff_copy(when)), isl_set_copy(points));
    isl_set *arrivals;
    isl_pw_multi_aff *point = invert(arrival, &arrivals);
    struct node *now = form_node(rim, &scaled);
    struct coordinates at = {rim->model->graph, &now, NULL};

    rim->steps =
        range_hull(rim->steps, range_div(set_bounds(points, when), (struct range){length, length}));
    if (!point)
        return NULL;
    for (int k = 0; k < rim->model->index_count; k++)
        indices[k] = set_function(&at, isl_pw_multi_aff_get_pw_aff(point, k));
    isl_pw_multi_aff_free(point);
    return set_test(&at, arrivals);
}

static struct belt *add_belt(struct rim *rim, const char *name, struct vector distance,
                             struct range range)
{
    struct variable *variable = builder_add_variable(&rim->builder, name);

    vec_push(rim->arena, rim->belts, (struct belt){variable, distance, .range = range});
    return &rim->belts.at[rim->belts.len - 1];
}

/* The first belts are the model's own links. Return that of "reference", or NULL. */
static struct belt *own_belt(const struct rim *rim, const struct reference *reference)
{
    struct vector distance = reference_distance(reference);

    vec_each (belt, rim->belts)
        if (belt->load == reference->variable->value &&
            vector_match(&belt->distance, &distance) > 0)
            return belt;
    return NULL;
}

static void add_own_belt(struct rim *rim, const struct reference *from)
{
    struct node *value = from->variable->value;
    struct belt *belt = add_belt(rim, from->variable->name, reference_distance(from), value->range);

    belt->load = value;
    belt->loaders = rim->model->swept;
}

static void add_own_belts(struct rim *rim)
{
    for (int id = 0; id < rim->model->stage->vars.len; id++)
        vec_each (dep, rim->model->dependences)
            if (dep->from->variable->id == id && !own_belt(rim, dep->from))
                add_own_belt(rim, dep->from);
}

static bool is_one_per_track(__isl_keep isl_set *points, const struct vector *distance)
{
    return !set_lies_beyond(points, points, distance);
}

/* Put a read on a link that no point has used by then, or else on a new one beside it. */
static bool board(struct rim *rim, const struct use *use, int own_count)
{
    struct belt *chosen = NULL;

    for (struct belt *belt = rim->belts.at; !chosen && belt < rim->belts.at + own_count; belt++)
        if (!belt->entry && !set_lies_beyond(use->points, belt->loaders, &belt->distance))
            chosen = belt;
    for (int k = 0; !chosen && k < own_count; k++)
        if (is_one_per_track(use->points, &rim->belts.at[k].distance))
            chosen = add_belt(rim, use->read->name, rim->belts.at[k].distance, use->read->range);
    if (chosen) {
        chosen->entry = use;
        chosen->range = range_hull(chosen->range, use->read->range);
    }
    return chosen != NULL;
}

/* Return the link along "distance" on which "value" is the last word at "points", or -1. */
static int last_belt(const struct rim *rim, const struct node *value, __isl_keep isl_set *points,
                     const struct vector *distance)
{
    vec_each (belt, rim->belts)
        if (belt->load == value && belt->loaders == rim->model->swept &&
            vector_match(&belt->distance, distance) > 0 &&
            !set_lies_beyond(belt->loaders, points, distance))
            return (int)(belt - rim->belts.at);
    return -1;
}

/* Return how many new links "result" needs to leave along "distance", or -1 if it cannot. */
static int belts_needed(const struct rim *rim, const struct result *result, nodes taken,
                        const struct vector *distance)
{
    int needed = 0;

    if (hop_length(rim, distance) > 1 || !is_one_per_track(result->points, distance))
        return -1;
    vec_each (node, taken)
        needed += last_belt(rim, (*node)->args[0], result->points, distance) < 0;
    return needed;
}

/* Choose the way out for "result". Unless "heading" is 0, it must lead to that end. */
static bool book(struct rim *rim, const struct result *result, int own_count, int64_t heading,
                 struct departure *departure)
{
    int fewest = -1;

    node_collect(rim->arena, result->value, OP_RESULT, &departure->taken);
    for (int k = 0; k < own_count && fewest != 0; k++) {
        const struct vector *distance = &rim->belts.at[k].distance;
        int needed = heading * pes_along(rim, distance) < 0
                         ? -1
                         : belts_needed(rim, result, departure->taken, distance);

        if (needed >= 0 && (fewest < 0 || needed < fewest)) {
            fewest = needed;
            departure->distance = *distance;
        }
    }
    departure->belts = arena_array(rim->arena, int, departure->taken.len);
    for (int k = 0; k < departure->taken.len && fewest >= 0; k++) {
        struct node *value = departure->taken.at[k]->args[0];

        departure->belts[k] = last_belt(rim, value, result->points, &departure->distance);
        if (departure->belts[k] >= 0)
            continue;

        struct belt *belt = add_belt(rim, result->array->name, departure->distance, value->range);

        belt->load = value;
        belt->loaders = result->points;
        departure->belts[k] = rim->belts.len - 1;
    }
    return fewest >= 0;
}

/* Return the word that reaches a slot on "belt", or NULL. It enters at its first slot in a PE. */
static struct node *arriving(struct rim *rim, const struct belt *belt)
{
    struct graph *graph = rim->model->graph;
    struct vector hop = hop_of(rim, &belt->distance);
    struct node *word = builder_read(&rim->builder, belt->variable, &hop, belt->range);
    int64_t first = end_of(rim, &hop, false), heading = pes_along(rim, &hop) > 0 ? 1 : -1;

    for (int64_t k = 0; belt->entry && k < hop_length(rim, &hop); k++) {
        int64_t position = first + k * heading;
        struct node *indices[MAX_INDICES];

        if (!trace_track(rim, belt->entry->points, &hop, position, indices))
            return NULL;
        word = node_if(graph, node_is_equal(graph, form_node(rim, space_of(rim)), position),
                       node_substitute(graph, belt->entry->read, OP_INDEX, indices), word);
    }
    return node_named(word, belt->variable->name);
}

static struct node *from_belts(struct rewrite *rewrite, struct node *node)
{
    struct rim *rim = rewrite->context;
    const struct belt *source = node->op == OP_VAR ? own_belt(rim, node->ref) : NULL;

    vec_each (belt, rim->belts)
        if (belt->entry && belt->entry->read == node)
            source = belt;
    if (source)
        return node_assume(rewrite->graph, source->arriving, node->range);
    return node->op == OP_ELEMENT ? node_const(rewrite->graph, node->range.lo) : NULL;
}

static void define_belt(struct rim *rim, const struct belt *belt)
{
    struct node *value = belt->arriving;

    if (belt->load)
        value =
            node_if(rim->model->graph, set_test(&rim->builder.here, isl_set_copy(belt->loaders)),
                    rewrite_node(&rim->in_pe, belt->load), value);
    belt->variable->value = node_named(value, belt->variable->name);
}

struct exit {
    struct rim *rim;
    const struct departure *departure;
    struct node *indices[MAX_INDICES];
};

static struct node *at_exit(struct rewrite *rewrite, struct node *node)
{
    const struct exit *exit = rewrite->context;

    for (int k = 0; k < exit->departure->taken.len; k++) {
        const struct variable *variable = exit->rim->belts.at[exit->departure->belts[k]].variable;

        if (exit->departure->taken.at[k] == node)
            return node_assume(rewrite->graph, builder_result(&exit->rim->builder, variable->value),
                               node->range);
    }
    return node->op == OP_INDEX ? exit->indices[node->value] : NULL;
}

/* Let "result" fire at the end of its tracks; return whether they could be traced. */
static bool move_result(struct rim *rim, struct result *result, const struct departure *departure,
                        struct basis *basis)
{
    struct exit exit = {rim, departure, {0}};
    struct rewrite rewrite = {rim->model->graph, at_exit, &exit, {0}};
    int64_t last = end_of(rim, &departure->distance, true);

    result->fires = trace_track(rim, result->points, &departure->distance, last, exit.indices);
    if (!result->fires)
        return false;
    result->value = rewrite_node(&rewrite, result->value);
    for (int dim = 0; dim < array_stored_rank(result->array); dim++)
        result->subscripts[dim] = rewrite_node(&rewrite, result->subscripts[dim]);
    vec_each (outlet, basis->outlets)
        if (outlet->array == result->array)
            *outlet = (struct outlet){result->array, 1, {last}};
    return true;
}

/* Return the form that numbers the steps of the nest, and its value at the first. */
static struct vector step_form(const struct mapping *mapping, wide *origin)
{
    struct vector form = {0};

    *origin = 0;
    for (int level = 0; level < mapping->level_count; level++) {
        const struct level *own = &mapping->levels[level];

        if (own->coord < 0)
            continue;
        form = vector_sum(vector_scaled(form, own->trip), 1, &mapping->basis->rows[own->coord]);
        *origin = *origin * own->trip + mapping->basis->lo[own->coord];
    }
    return form;
}

/* Let the outermost counter cover "steps", from its first on. Padding now carries words too. */
static void lengthen(struct mapping *mapping, struct basis *basis, struct range steps)
{
    wide inner = 1;

    for (int level = mapping->level_count - 1; level >= 0; level--) {
        struct level *own = &mapping->levels[level];

        if (own->coord < 0)
            continue;
        if (level == 0) {
            basis->lo[own->coord] += (int64_t)wide_div(steps.lo, inner);
            own->trip = (int64_t)(wide_div(steps.hi, inner) - wide_div(steps.lo, inner) + 1);
        }
        basis->extent[own->coord] = own->used = own->trip;
        inner *= own->trip;
    }
}

static const struct array *find_routes(struct rim *rim, uses reads, struct departure *departures)
{
    const struct result *results = rim->model->results.at;
    int own_count = rim->belts.len;

    vec_each (use, reads)
        if (!board(rim, use, own_count))
            return use->read->ref;
    for (int k = 0; k < rim->model->results.len; k++) {
        int64_t heading = 0;

        for (int earlier = 0; earlier < k; earlier++)
            if (results[earlier].array == results[k].array)
                heading = pes_along(rim, &departures[earlier].distance);
        if (!book(rim, &results[k], own_count, heading, &departures[k]))
            return results[k].array;
    }
    return NULL;
}

/* Return NULL, or an array whose tracks could not be traced. */
static const struct array *reroute(struct rim *rim, const struct departure *departures)
{
    struct basis *basis = arena_make(rim->arena, struct basis);

    *basis = *rim->mapping->basis;
    rim->steps = set_bounds(rim->model->swept, set_row(rim->model->swept, rim->step.at));
    vec_each (belt, rim->belts) {
        belt->arriving = arriving(rim, belt);
        if (!belt->arriving)
            return belt->entry->read->ref;
    }
    vec_each (belt, rim->belts)
        define_belt(rim, belt);
    for (int k = 0; k < rim->model->results.len; k++)
        if (!move_result(rim, &rim->builder.recurrence->results.at[k], &departures[k], basis))
            return rim->model->results.at[k].array;
    lengthen(rim->mapping, basis, range_sub(rim->steps, (struct range){rim->origin, rim->origin}));
    rim->mapping->basis = basis;
    rim->mapping->recurrence = builder_finish(&rim->builder);
    return NULL;
}

const struct array *boundary_confine(recurrence_list *derived, struct mapping *mapping)
{
    const struct recurrence *model = mapping->recurrence;

    if (mapping_pes(mapping) == 1)
        return NULL;

    struct rim rim = {model->graph->arena, model, mapping,
                      builder_new(derived, model, model->swept),
                      .in_pe = {model->graph, from_belts, &rim, {0}}};
    struct departure *departures = arena_array(rim.arena, struct departure, model->results.len);
    uses reads = uses_find(model, model->swept);

    rim.step = step_form(mapping, &rim.origin);
    add_own_belts(&rim);

    const struct array *stranded = find_routes(&rim, reads, departures);

    if (!stranded)
        stranded = reroute(&rim, departures);
    uses_free(reads);
    return stranded;
}
