#include "tile/tiling.h"

#include "ir/recur/sets.h"

#include <isl/local_space.h>
#include <isl/space.h>
#include <math.h>

static const struct vector ZERO;

/* Return "node" as an affine function on the box, or NULL if it is not one. */
static __isl_give isl_aff *affine(const struct tiling *tiling, const struct node *node)
{
    isl_ctx *isl = isl_set_get_ctx(tiling->box);
    bool by_constant =
        node->arg_count == 2 && node->args[1]->range.lo > 0 && node->args[1]->op == OP_CONST;

    if (node->op == OP_INDEX || node->op == OP_SIZE)
        return isl_aff_set_coefficient_si(set_row(tiling->box, ZERO.at),
                                          node->op == OP_SIZE ? isl_dim_param : isl_dim_in,
                                          (int)node->value, 1);
    if (node->op == OP_DIV && by_constant) {
        isl_aff *dividend = affine(tiling, node->args[0]);

        return dividend ? isl_aff_floor(isl_aff_scale_down_val(
                              dividend, val_from_wide(isl, node->args[1]->value)))
                        : NULL;
    }
    if (node->op != OP_SUM && node->op != OP_CONST)
        return NULL;

    isl_aff *sum =
        isl_aff_set_constant_val(set_row(tiling->box, ZERO.at), val_from_wide(isl, node->value));

    for (int k = 0; k < node->arg_count; k++) {
        isl_aff *term = affine(tiling, node->args[k]);

        if (!term)
            return isl_aff_free(sum);
        sum = isl_aff_add(sum, isl_aff_scale_val(term, val_from_wide(isl, node->coefs[k])));
    }
    return sum;
}

struct range tiling_bounds(const struct tiling *tiling, const struct node *node)
{
    bool is_worth_it = node->op != OP_CONST && range_bits(node->range) < 60 &&
                       tiling->all->facts->kernel->sizes.len > 0;
    isl_aff *function = is_worth_it ? affine(tiling, node) : NULL;

    return function ? set_bounds(tiling->box, function) : node->range;
}

/* A comparison that has one answer all over the box needs no hardware. */
static struct node *turn(struct rewrite *rewrite, struct node *node)
{
    const struct tiling *tiling = rewrite->context;
    struct node *index = node_const(rewrite->graph, 0);

    if (node->op == OP_GE || node->op == OP_IS) {
        struct range range = tiling_bounds(tiling, rewrite_node(rewrite, node->args[0]));

        if (node->value > range.hi || (node->op == OP_IS && node->value < range.lo))
            return index;
        if (node->value <= range.lo && (node->op == OP_GE || range.lo == range.hi))
            return node_const(rewrite->graph, 1);
    }
    if (node->op != OP_INDEX)
        return NULL;
    for (int j = 0; j < tiling->count; j++)
        index = node_add_scaled(rewrite->graph, index, tiling->basis->columns[j].at[node->value],
                                tiling->coords[j]);
    return index;
}

struct node *tiling_node(struct tiling *tiling, struct node *node)
{
    return rewrite_node(&tiling->turn, node);
}

__isl_give isl_set *tiling_set(const struct tiling *tiling, __isl_take isl_set *set)
{
    isl_multi_aff *indices = isl_multi_aff_identity_on_domain_space(isl_set_get_space(set));

    for (int k = 0; k < tiling->count; k++) {
        struct vector row = {0};

        for (int j = 0; j < tiling->count; j++)
            row.at[j] = tiling->basis->columns[j].at[k];
        indices = isl_multi_aff_set_at(indices, k, set_row(set, row.at));
    }
    return isl_set_preimage_multi_aff(set, indices);
}

static struct coordinates coordinates_of(const struct tiling *tiling)
{
    return (struct coordinates){tiling->graph, tiling->coords,
                                size_nodes(tiling->graph, tiling->all->facts->kernel)};
}

struct node *tiling_test(const struct tiling *tiling, __isl_take isl_set *set)
{
    struct coordinates at = coordinates_of(tiling);

    if (isl_set_is_subset(tiling->box, set) == isl_bool_true) {
        isl_set_free(set);
        return node_const(tiling->graph, 1);
    }
    return set_test(&at, isl_set_gist(set, isl_set_copy(tiling->box)));
}

struct node *tiling_function(const struct tiling *tiling, __isl_take isl_pw_aff *function)
{
    struct coordinates at = coordinates_of(tiling);
    isl_set *defined = isl_pw_aff_domain(isl_pw_aff_copy(function));

    return set_function(&at, isl_pw_aff_gist(function_merged(function), defined));
}

struct node *tiling_extent(const struct tiling *tiling, const struct stored *stored, int dim)
{
    if (!stored->extents[dim])
        return node_const(tiling->graph, array_extent(stored->array, dim));
    return node_substitute(tiling->graph, stored->extents[dim], OP_SIZE,
                           coordinates_of(tiling).sizes);
}

unsigned tile_loop_coords(const struct tile_loop *loop)
{
    return ((1U << loop->count) - 1) << loop->first;
}

int64_t tiling_distance(const struct tiling *tiling, const struct reference *reference, int loop)
{
    return vector_dot(&tiling->basis->rows[tiling->loops[loop].first], reference->distance);
}

static void add_coordinate(struct tiling *tiling, const char *name, struct range range,
                           struct node *lo, struct node *span)
{
    int j = tiling->count++;
    int64_t most = (int64_t)(range.hi - range.lo + 1);

    tiling->coords[j] = node_make(
        tiling->graph,
        (struct node){.op = OP_INDEX, .range = range, .value = j, .levels = 1U << j, .name = name});
    tiling->lo[j] = lo;
    tiling->spans[j] = node_assume(tiling->graph, span, (struct range){1, most});
    tiling->loops[tiling->loop_count++] =
        (struct tile_loop){.name = name, j, 1, most, tiling->spans[j]};
}

/* Bound the box by the greatest value of "sign" times coordinate "j", and return that value. */
static struct node *add_face(struct tiling *tiling, __isl_keep isl_set *points, int j, int sign)
{
    struct vector row = {0};

    row.at[j] = sign;

    isl_pw_aff *greatest = set_greatest(points, row.at);
    isl_pw_aff *bound =
        isl_pw_aff_insert_domain(isl_pw_aff_copy(greatest), isl_set_get_space(points));

    tiling->box = set_tidy(isl_set_intersect(
        tiling->box, isl_pw_aff_le_set(isl_pw_aff_from_aff(set_row(points, row.at)), bound)));
    return tiling_function(tiling, greatest);
}

/* Give each row of "basis" an index to be named after: the shortest rows choose first. */
static void choose_names(const struct basis *basis, int *names)
{
    unsigned taken = 0, named = 0;

    for (int most = 1; most <= basis->count + 1; most++) {
        for (int j = 0; j < basis->count; j++) {
            unsigned support = most > basis->count ? (1U << basis->count) - 1 : 0;

            for (int k = 0; k < basis->count; k++)
                support |= (unsigned)(basis->rows[j].at[k] != 0) << k;
            if (named >> j & 1 || __builtin_popcount(support) > most || !(support & ~taken))
                continue;
            names[j] = 31 - __builtin_clz(support & ~taken);
            taken |= 1U << names[j];
            named |= 1U << j;
        }
    }
}

/* Return why coordinate "j" cannot be cut, or NULL. */
static const char *find_obstacle(struct arena *arena, const struct recurrence *recurrence,
                                 const struct basis *basis, int j)
{
    vec_each (dep, recurrence->dependences)
        if (vector_dot(&basis->rows[j], dep->from->distance) < 0)
            return arena_printf(arena, "%s runs against it",
                                reference_text(arena, recurrence->stage, dep->from));
    return NULL;
}

static struct tiling *tiling_new(struct arena *arena, const struct recurrences *all,
                                 const struct recurrence *recurrence, const struct basis *basis)
{
    struct tiling *tiling = arena_make(arena, struct tiling);
    struct graph *graph = graph_new(arena);
    int names[MAX_INDICES] = {0};

    *tiling = (struct tiling){all, recurrence, basis, graph, .turn = {graph, turn, tiling, {0}}};
    tiling->box = isl_set_universe(isl_set_get_space(recurrence->swept));
    choose_names(basis, names);

    struct tiling turned = {.basis = basis, .count = basis->count};
    isl_set *swept = tiling_set(&turned, isl_set_copy(recurrence->swept));

    tiling->box = isl_set_intersect_params(tiling->box, isl_set_copy(all->facts->sizes));
    for (int j = 0; j < basis->count; j++) {
        struct node *lo = node_negate(graph, add_face(tiling, swept, j, -1));
        struct node *last = node_binary(graph, OP_SUB, add_face(tiling, swept, j, 1), lo);
        struct tile_loop *loop = &tiling->loops[j];

        add_coordinate(tiling, recurrence->stage->indices[names[j]].name,
                       (struct range){basis->lo[j], (wide)basis->lo[j] + basis->extent[j] - 1}, lo,
                       node_with(graph, OP_ADD, last, 1));
        loop->reduced = basis->reduced >> j & 1;
        loop->obstacle = find_obstacle(arena, recurrence, basis, j);
        vec_each (dep, recurrence->dependences)
            loop->reach = MAX(loop->reach, tiling_distance(tiling, dep->from, j));
    }
    isl_set_free(swept);
    return tiling;
}

/* Return all that the PEs and the drains compute. */
static nodes computed(struct tiling *tiling)
{
    const struct recurrence *recurrence = tiling->recurrence;
    struct arena *arena = tiling->graph->arena;
    nodes roots = {0};

    vec_each (result, recurrence->results)
        vec_push(arena, roots, tiling_node(tiling, result->value));
    vec_each (total, recurrence->totals)
        vec_push(arena, roots, tiling_node(tiling, total->plain));
    vec_each (variable, recurrence->variables)
        vec_push(arena, roots, tiling_node(tiling, (*variable)->value));
    return roots;
}

static nodes reads_of(struct tiling *tiling)
{
    nodes roots = computed(tiling), reads = {0};

    vec_each (root, roots)
        node_collect(tiling->graph->arena, *root, OP_ELEMENT, &reads);
    return reads;
}

static struct node *hide_subscripts(struct rewrite *rewrite, struct node *node)
{
    for (int k = 0; k < node->arg_count; k++)
        if (!node_is_pure(node->args[k]))
            return NULL;
    if (node->op != OP_ELEMENT)
        return NULL;
    return node_make(rewrite->graph, (struct node){.op = OP_ELEMENT,
                                                   .range = node->range,
                                                   .value = node->id,
                                                   .uses = USES_DATA});
}

/*
 * Return the coordinates that cannot join the one before them in a loop, as bits. Two can if only
 * subscripts use them, and each access uses both or neither.
 */
static unsigned find_breaks(struct tiling *tiling, unsigned apart)
{
    const struct recurrence *recurrence = tiling->recurrence;
    struct rewrite hide = {.graph = tiling->graph, .rule = hide_subscripts};
    nodes roots = computed(tiling), reads = reads_of(tiling);
    unsigned breaks = 1 | (tiling->basis->reduced ^ tiling->basis->reduced << 1);

    if (recurrence->dependences.len ||
        !node_is(tiling_test(tiling, tiling_set(tiling, isl_set_copy(recurrence->domain))), 1))
        return ~0U;
    vec_each (root, roots)
        apart |= rewrite_node(&hide, *root)->levels;
    vec_each (read, reads)
        breaks |= (*read)->levels ^ (*read)->levels << 1;
    vec_each (result, recurrence->results) {
        unsigned used = 0;

        if (!node_is(tiling_test(tiling, tiling_set(tiling, isl_set_copy(result->points))), 1))
            return ~0U;
        for (int dim = 0; dim < result->array->rank; dim++)
            used |= tiling_node(tiling, result->subscripts[dim])->levels;
        breaks |= used ^ used << 1;
        apart |= tiling_node(tiling, result->fires)->levels;
    }
    for (int j = 0; j < tiling->count; j++)
        apart |= (unsigned)(tiling->loops[j].most == 1 || tiling->basis->rows[j].at[j] != 1) << j;
    return breaks | apart | apart << 1;
}

/* Return whether any loops could be joined. */
static bool coalesce(struct tiling *tiling, unsigned apart)
{
    unsigned breaks = find_breaks(tiling, apart);

    tiling->loop_count = 0;
    for (int j = 0; j < tiling->count; j++) {
        struct tile_loop own = tiling->loops[j],
                         *last = &tiling->loops[MAX(0, tiling->loop_count - 1)];

        if (breaks >> j & 1 || (wide)last->most * own.most > INT32_MAX) {
            tiling->loops[tiling->loop_count++] = own;
            continue;
        }
        last->name = arena_printf(tiling->graph->arena, "%s.%s", last->name, own.name);
        last->count++;
        last->most *= own.most;
        last->extent = node_binary(tiling->graph, OP_MUL, last->extent, own.extent);
    }
    return tiling->loop_count < tiling->count;
}

/* Return the log of the points in the box, or only along the coordinates that cannot be cut. */
static double log_volume(struct arena *arena, const struct recurrence *recurrence,
                         const struct basis *basis, bool uncut)
{
    double sum = 0;

    for (int j = 0; j < basis->count; j++)
        if (!uncut || find_obstacle(arena, recurrence, basis, j))
            sum += log((double)basis->extent[j]);
    return sum;
}

/* Return the basis with the smallest box, or first with the least that cannot be cut. */
static const struct basis *best_basis(struct arena *arena, const struct recurrence *recurrence,
                                      bases all, bool uncut)
{
    const struct basis *best = NULL;
    double least = INFINITY;

    vec_each (basis, all) {
        double cost = log_volume(arena, recurrence, *basis, false) +
                      log_volume(arena, recurrence, *basis, true) * (uncut ? 1e3 : 1e-3);

        if (cost < least - 1e-9) {
            best = *basis;
            least = cost;
        }
    }
    return best;
}

tilings tilings_of(struct arena *arena, const struct recurrences *all,
                   const struct recurrence *recurrence, unsigned apart)
{
    bases known = bases_enumerate(arena, recurrence, NULL, 0);
    const struct basis *tight = best_basis(arena, recurrence, known, false);
    const struct basis *loose = best_basis(arena, recurrence, known, true);
    struct tiling *joined = tiling_new(arena, all, recurrence, tight);
    tilings found = {0};

    if (coalesce(joined, apart))
        vec_push(arena, found, tiling_new(arena, all, recurrence, tight));
    vec_push(arena, found, joined);
    if (loose != tight)
        vec_push(arena, found, tiling_new(arena, all, recurrence, loose));
    vec_each (tiling, found)
        transfers_of_stage(*tiling, reads_of(*tiling));
    return found;
}

struct tiling *tiling_of_array(struct arena *arena, const struct recurrences *all,
                               const struct stored *stored)
{
    struct tiling *tiling = arena_make(arena, struct tiling);

    *tiling = (struct tiling){.all = all, .graph = graph_new(arena)};
    for (int dim = 0; dim < stored->array->rank; dim++)
        add_coordinate(tiling, stored->array->name,
                       (struct range){0, stored->array->shape[dim] - 1},
                       node_const(tiling->graph, 0), tiling_extent(tiling, stored, dim));
    transfers_of_array(tiling, stored);
    return tiling;
}

void tiling_free(struct tiling *tiling)
{
    isl_set_free(tiling->box);
}
