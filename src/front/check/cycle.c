/*
 * Edges that cannot lie on a cycle are dropped until none is left, by ever dearer tests: on the
 * graph of variables, on sums of distances (Karp, Miller and Winograd), on the points where one
 * read can follow another, and on the transitive closure. Only what survives them is traced.
 */
#include "front/check/cycle.h"

#include "front/check/trace.h"

#include <isl/id.h>
#include <isl/local_space.h>
#include <isl/map.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>

enum { SHORT_TRACE = 1 << 10, LONG_TRACE = 1 << 16, CLOSURE_QUOTA = 300000 };

/* Tarjan's search for the strongly connected components of a graph whose nodes are edges. */
struct search {
    struct checker *checker;
    edge_list edges;
    bool by_points; /* one edge leads to another only if they meet at some point */
    int *order, *low, *stack;
    int visited, stacked;
};

static void examine(struct checker *checker, edge_list edges, bool by_points);

/* Return the points at which "b" is reached, having been needed through "a". */
static __isl_give isl_set *meeting(const struct edge *a, const struct edge *b)
{
    return isl_set_intersect(set_translate(isl_set_copy(a->site->points), a->distance, -1),
                             isl_set_copy(b->site->points));
}

static bool leads_to(const struct search *search, int from, int to)
{
    const struct edge *a = &search->edges.at[from], *b = &search->edges.at[to];

    if (a->site->expr->var != b->equation->var)
        return false;
    if (!search->by_points)
        return true;

    isl_set *points = meeting(a, b);
    bool meet = !checker_is_empty(search->checker, points);

    isl_set_free(points);
    return meet;
}

/* Return time(reader) - time(read), for time(v, p) = slope . p + offset[v], over those unknowns. */
static __isl_give isl_aff *slack(const struct checker *checker, const struct edge *edge,
                                 const int *unknown_of_var, int unknowns)
{
    isl_ctx *isl = checker->facts->isl;
    isl_aff *aff = isl_aff_zero_on_domain_space(isl_space_set_alloc(isl, 0, (unsigned)unknowns));

    for (int i = 0; i < checker->stage->index_count; i++)
        aff =
            isl_aff_set_coefficient_val(aff, isl_dim_in, i, val_from_wide(isl, edge->distance[i]));
    aff = isl_aff_add_coefficient_si(aff, isl_dim_in, unknown_of_var[edge->equation->var->id], 1);
    return isl_aff_add_coefficient_si(aff, isl_dim_in, unknown_of_var[edge->site->expr->var->id],
                                      -1);
}

static __isl_give isl_basic_set *at_least(__isl_take isl_aff *aff, int least)
{
    return isl_aff_neg_basic_set(isl_aff_add_constant_si(isl_aff_neg(aff), least - 1));
}

/*
 * The slacks round a cycle add up to zero, whatever the schedule. So find a schedule with no
 * negative slack and some positive, and return the edges without any; all of them, if none exists.
 */
static edge_list tight_edges(struct checker *checker, edge_list edges)
{
    int *unknown_of_var = arena_array(checker->arena, int, (size_t)checker->stage->vars.len);
    int unknowns = checker->stage->index_count;
    edge_list tight = {0};

    vec_each (edge, edges)
        if (!unknown_of_var[edge->equation->var->id])
            unknown_of_var[edge->equation->var->id] = unknowns++;

    isl_space *space = isl_space_set_alloc(checker->facts->isl, 0, (unsigned)unknowns);
    isl_basic_set *schedules = isl_basic_set_universe(isl_space_copy(space));
    isl_aff *total = isl_aff_zero_on_domain_space(space);

    vec_each (edge, edges) {
        isl_aff *own = slack(checker, edge, unknown_of_var, unknowns);

        schedules = isl_basic_set_intersect(schedules, at_least(isl_aff_copy(own), 0));
        total = isl_aff_add(total, own);
    }

    isl_point *schedule =
        isl_basic_set_sample_point(isl_basic_set_intersect(schedules, at_least(total, 1)));

    vec_each (edge, edges)
        if (isl_point_is_void(schedule) != isl_bool_false ||
            val_to_wide(isl_aff_eval(slack(checker, edge, unknown_of_var, unknowns),
                                     isl_point_copy(schedule))) == 0)
            vec_push(checker->arena, tight, *edge);
    isl_point_free(schedule);
    checker_require_results(checker);
    return tight;
}

/* Return the name of the statement in isl that stands for edge number "position". */
static const char *edge_name(const struct checker *checker, int position)
{
    return arena_printf(checker->arena, "e%d", position);
}

/* Return the relation from each edge at a point to the edges that it needs next. */
static __isl_give isl_union_map *successors(const struct checker *checker, edge_list edges)
{
    isl_union_map *all = isl_union_map_empty_ctx(checker->facts->isl);

    for (int i = 0; i < edges.len; i++)
        for (int j = 0; j < edges.len; j++) {
            const struct edge *a = &edges.at[i], *b = &edges.at[j];

            if (a->site->expr->var != b->equation->var)
                continue;

            isl_set *offset = isl_set_universe(facts_space(checker->facts, a->site->count));

            for (int k = 0; k < a->site->count; k++)
                offset = isl_set_fix_val(offset, isl_dim_set, (unsigned)k,
                                         val_from_wide(checker->facts->isl, -a->distance[k]));

            isl_map *step = isl_map_intersect_range(isl_set_translation(offset), meeting(a, b));

            step = isl_map_set_tuple_name(step, isl_dim_in, edge_name(checker, i));
            step = isl_map_set_tuple_name(step, isl_dim_out, edge_name(checker, j));
            all = isl_union_map_add_map(all, step);
        }
    return all;
}

/*
 * Narrow "starts", the points of each edge, to those that the transitive closure leads back to.
 * Return whether each of them is sure to be on a cycle. If isl gives up, they stay as they are.
 */
static bool narrow_by_closure(struct checker *checker, edge_list edges, isl_set **starts)
{
    isl_bool exact = isl_bool_false;

    quota_renew(checker->facts->isl, CLOSURE_QUOTA);

    isl_union_map *closure = isl_union_map_transitive_closure(successors(checker, edges), &exact);
    bool certain = closure && exact == isl_bool_true;

    checker_renew_quota(checker);
    for (int i = 0; closure && i < edges.len; i++) {
        isl_map *same = isl_set_identity(isl_set_set_tuple_name(starts[i], edge_name(checker, i)));
        isl_map *paths = isl_union_map_extract_map(closure, isl_map_get_space(same));

        starts[i] = isl_set_reset_tuple_id(isl_map_domain(isl_map_intersect(same, paths)));
        certain = certain && guards_are_exact(edges.at[i].site->guards);
    }
    isl_union_map_free(closure);
    return certain;
}

static _Noreturn void refuse_cycle(struct checker *checker, const struct edge *edge,
                                   __isl_keep isl_set *start, bool certain)
{
    struct witness witness = witness_find(checker, isl_set_copy(start), edge->site->count, NULL);
    const char *value =
        witness_element(checker, edge->equation->var->name, witness.count, &witness.point);

    witness.count = 0;
    diag_error(edge->site->expr->span, "%s %s on itself through this read%s%s", value,
               certain ? "depends" : "may depend", witness_place(checker, &witness),
               certain ? ""
                       : "\nnote: its dependences run both ways, and the domain is too large to "
                         "follow them all; give each direction a variable of its own");
}

/* Decide about edges that all lead to one another, and whose distances can cancel. */
static void settle(struct checker *checker, edge_list edges)
{
    isl_set **starts = arena_array(checker->arena, isl_set *, (size_t)edges.len);

    for (int i = 0; i < edges.len; i++)
        starts[i] = isl_set_copy(edges.at[i].site->points);
    if (!trace_edges(checker, edges, starts, SHORT_TRACE)) {
        bool certain = narrow_by_closure(checker, edges, starts);

        if (!trace_edges(checker, edges, starts, LONG_TRACE))
            for (int i = 0; i < edges.len; i++)
                if (!checker_is_empty(checker, starts[i]))
                    refuse_cycle(checker, &edges.at[i], starts[i], certain);
    }
    for (int i = 0; i < edges.len; i++)
        isl_set_free(starts[i]);
}

/* Take the component that starts at "root" off the stack, and go on to the next test with it. */
static void close_component(struct search *search, int root)
{
    struct checker *checker = search->checker;
    int first = search->stacked - 1;
    edge_list component = {0};

    while (search->stack[first] != root)
        first--;
    for (int i = first; i < search->stacked; i++) {
        vec_push(checker->arena, component, search->edges.at[search->stack[i]]);
        search->order[search->stack[i]] = INT32_MAX;
    }
    search->stacked = first;
    if (component.len == 1 && !leads_to(search, root, root))
        return;
    checker->at = component.at[0].equation->span;

    edge_list tight = tight_edges(checker, component);

    if (tight.len < component.len || !search->by_points)
        examine(checker, tight, search->by_points || tight.len == component.len);
    else
        settle(checker, component);
}

static void visit(struct search *search, int node)
{
    search->order[node] = search->low[node] = ++search->visited;
    search->stack[search->stacked++] = node;
    for (int next = 0; next < search->edges.len; next++) {
        if (search->order[next] >= search->low[node] || !leads_to(search, node, next))
            continue;
        if (search->order[next] == 0)
            visit(search, next);
        if (search->order[next] != INT32_MAX)
            search->low[node] = MIN(search->low[node], search->low[next]);
    }
    if (search->low[node] == search->order[node])
        close_component(search, node);
}

static void examine(struct checker *checker, edge_list edges, bool by_points)
{
    struct search search = {.checker = checker,
                            .edges = edges,
                            .by_points = by_points,
                            .order = arena_array(checker->arena, int, (size_t)edges.len),
                            .low = arena_array(checker->arena, int, (size_t)edges.len),
                            .stack = arena_array(checker->arena, int, (size_t)edges.len)};

    for (int i = 0; i < edges.len; i++)
        if (search.order[i] == 0)
            visit(&search, i);
}

void check_cycles(struct checker *checker, edge_list edges)
{
    examine(checker, edges, false);
}
