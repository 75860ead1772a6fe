#include "tile/pass.h"

#include "ir/recur/sets.h"

#include <isl/map.h>
#include <isl/space.h>
#include <string.h>

/* A row that overshoots a border by more elements than this is fetched one element at a time. */
enum { MAX_BORDER = 64 };

bool pass_cuts_totals(const struct pass *pass)
{
    for (int loop = 0; loop < pass->tiling->loop_count; loop++)
        if (pass->tiling->loops[loop].reduced && pass_cuts(pass, loop))
            return true;
    return false;
}

const struct pipeline *pass_pipeline(const struct pass *pass)
{
    const struct pipeline *pipeline = pass->plan->pipelines;

    while (pipeline->process.kind != PROCESS_STAGE)
        pipeline++;
    return pipeline;
}

const struct node *pass_commit(const struct pass *pass, const struct array *stream)
{
    vec_each (effect, pass_pipeline(pass)->process.effects)
        if ((*effect)->op == OP_COMMIT && (*effect)->ring->array == stream)
            return *effect;
    return NULL;
}

/* Return "points" with each coordinate but the loops in "kept" set to its tile's start. */
static __isl_give isl_set *by_tiles(const struct pass *pass, __isl_take isl_set *points,
                                    unsigned kept)
{
    const struct tiling *tiling = pass->tiling;
    isl_set *steps = isl_set_universe(isl_set_get_space(points));
    isl_ctx *isl = isl_set_get_ctx(points);

    if (isl_set_is_subset(tiling->box, points) == isl_bool_true) {
        isl_set_free(points);
        return steps;
    }
    for (unsigned j = 0; j < (unsigned)tiling->count; j++) {
        steps = isl_set_upper_bound_si(steps, isl_dim_set, j, 0);
        steps = isl_set_lower_bound_val(steps, isl_dim_set, j,
                                        val_from_wide(isl, kept >> j & 1 ? 0 : 1 - pass->tile[j]));
    }
    points = isl_set_sum(isl_set_intersect(points, isl_set_copy(tiling->box)), steps);
    for (int j = 0; j < tiling->count; j++)
        if (!(kept >> j & 1) && !pass_cuts(pass, j))
            points = set_spread(points, 1U << j);
    return set_tidy(isl_set_intersect(points, isl_set_copy(tiling->box)));
}

/* Return "end", an end of the run along coordinate "j", or NULL if it is that of the box. */
static struct node *inner_end(const struct tiling *tiling, __isl_take isl_pw_aff *end, int j,
                              bool is_last)
{
    struct node *value = tiling_function(tiling, end);
    struct node *offset = node_binary(tiling->graph, OP_SUB, value, tiling->lo[j]);

    if (is_last)
        offset = node_binary(tiling->graph, OP_SUB, tiling->spans[j],
                             node_with(tiling->graph, OP_ADD, offset, 1));
    return tiling_bounds(tiling, offset).hi <= 0 ? NULL : value;
}

/* Find the run of "points" along coordinate "j" in each row, and return whether it has no holes. */
static bool find_runs(const struct tiling *tiling, struct route *route, __isl_keep isl_set *points,
                      int j)
{
    unsigned count = (unsigned)tiling->count;
    isl_set *both = isl_set_equate(isl_set_add_dims(isl_set_copy(points), isl_dim_set, 1),
                                   isl_dim_set, j, isl_dim_set, (int)count);
    isl_map *rows = isl_map_move_dims(isl_map_from_domain(set_spread(both, 1U << j)), isl_dim_out,
                                      0, isl_dim_in, count, 1);
    isl_pw_aff *from = isl_map_dim_min(isl_map_copy(rows), 0), *to = isl_map_dim_max(rows, 0);
    struct vector along = {0};

    along.at[j] = 1;

    isl_pw_aff *coordinate = isl_pw_aff_from_aff(set_row(points, along.at));
    isl_set *between =
        isl_set_intersect(isl_pw_aff_le_set(isl_pw_aff_copy(from), isl_pw_aff_copy(coordinate)),
                          isl_pw_aff_le_set(isl_pw_aff_copy(coordinate), isl_pw_aff_copy(to)));
    bool solid = isl_set_is_subset(between, points) == isl_bool_true;

    if (solid) {
        route->from = inner_end(tiling, isl_pw_aff_copy(from), j, false);
        route->to = inner_end(tiling, isl_pw_aff_copy(to), j, true);
        route->written = tiling_test(tiling, set_spread(isl_set_copy(points), 1U << j));
    }
    isl_set_free(between);
    isl_pw_aff_free(coordinate);
    isl_pw_aff_free(from);
    isl_pw_aff_free(to);
    return solid;
}

/* A stage whose results do not fill its box is not coalesced, so here loops are coordinates. */
static void find_written(const struct pass *pass, struct route *route)
{
    const struct tiling *tiling = pass->tiling;
    const struct transfer *transfer = route->transfer;
    isl_set *all = tiling_set(tiling, isl_set_copy(transfer->result->points));
    isl_set *points = by_tiles(pass, isl_set_copy(all), transfer->gathered);

    route->active = tiling_test(tiling, by_tiles(pass, all, 0));
    route->written = tiling_test(tiling, isl_set_copy(points));
    route->idles = !node_is(route->active, 1) || pass_cuts_totals(pass);
    if (route->contiguous && !node_is(route->written, 1))
        route->contiguous =
            find_runs(tiling, route, points, transfer->sides[transfer->rank - 1].loop);
    isl_set_free(points);
}

static struct route route_new(const struct pass *pass, const struct transfer *transfer,
                              int bus_bytes)
{
    struct graph *graph = pass->tiling->graph;
    struct range beyond = transfer->beyond[MAX(0, transfer->array->rank - 1)];
    struct route route = {.transfer = transfer,
                          .lanes = 1,
                          .contiguous =
                              transfer->contiguous &&
                              (!transfer->array->border || beyond.hi - beyond.lo <= MAX_BORDER),
                          .idles = transfer->face >= 0,
                          .active = node_const(graph, 1),
                          .written = node_const(graph, 1)};
    struct node *tile[MAX_INDICES];

    if (transfer->result)
        find_written(pass, &route);
    for (int loop = 0; loop < pass->tiling->loop_count; loop++)
        tile[loop] = node_const(graph, pass->tile[loop]);
    while (route.contiguous && route.lanes * transfer_bytes(transfer) < bus_bytes &&
           route.lanes < transfer_side(graph, transfer, transfer->rank - 1, tile)->value)
        route.lanes *= 2;
    return route;
}

struct pass *pass_new(struct arena *arena, struct tiling *tiling, const int64_t *tile,
                      int bus_bytes)
{
    struct pass *pass = arena_make(arena, struct pass);

    pass->tiling = tiling;
    pass->occupied = node_const(tiling->graph, 1);
    memcpy(pass->tile, tile, (size_t)tiling->loop_count * sizeof *tile);
    vec_each (transfer, tiling->transfers)
        if (transfer->face < 0 || pass_cuts(pass, transfer->face))
            vec_push(arena, pass->routes, route_new(pass, transfer, bus_bytes));
    if (!tiling->recurrence)
        return pass;
    pass->occupied = tiling_test(
        tiling, by_tiles(pass, tiling_set(tiling, isl_set_copy(tiling->recurrence->swept)), 0));
    pass_add_core(arena, pass);
    return pass;
}

void pass_free(struct pass *pass)
{
    if (!pass->core)
        return;
    recurrences_free(pass->core);
    isl_set_free(pass->core->facts->sizes);
}
