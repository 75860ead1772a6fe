#include "front/check/site.h"

#include "front/syntax/affine.h"

static void collect(const struct checker *checker, site_list *sites, struct site site);

/* Collect from the branch of an "if" on indices that is taken when its condition has "truth". */
static void collect_branch(const struct checker *checker, site_list *sites, struct site site,
                           bool truth)
{
    const struct expr *condition = site.expr->args[0];
    struct guard *guard = arena_make(checker->arena, struct guard);

    site.expr = site.expr->args[truth ? 1 : 2];
    if (expr_is_static(site.expr))
        return;
    *guard = (struct guard){.value = condition, .truth = truth, .outer = site.guards};
    guard->exact = expr_is_piecewise_affine(condition);
    site.guards = guard;
    site.points = isl_set_intersect(
        isl_set_copy(site.points),
        convert_condition(checker->facts, checker->stage->index_count, condition, truth));
    collect(checker, sites, site);
    isl_set_free(site.points);
}

/* Add the sites in site.expr, which is reached as the rest of "site" says. */
static void collect(const struct checker *checker, site_list *sites, struct site site)
{
    const struct expr *expr = site.expr;
    struct site inner = site;

    if (expr_is_static(expr))
        return;
    if (expr->kind == EXPR_IF && expr_is_static(expr->args[0])) {
        collect_branch(checker, sites, site, true);
        collect_branch(checker, sites, site, false);
        return;
    }
    inner.points = isl_set_copy(site.points);
    if (expr->kind == EXPR_REDUCE) {
        inner.count = checker->stage->index_count;
        inner.points = isl_set_intersect(
            inner.points, isl_set_copy(checker->facts->stages[checker->stage->id].domain));
    }
    for (int i = 0; i < expr->arg_count; i++) {
        inner.expr = expr->args[i];
        collect(checker, sites, inner);
    }
    isl_set_free(inner.points);
    if (expr->kind < EXPR_IF) {
        site.points = isl_set_copy(site.points);
        vec_push(checker->arena, *sites, site);
    }
}

site_list sites_find(const struct checker *checker, const struct expr *value)
{
    const struct stage *stage = checker->stage;
    isl_set *everywhere = isl_set_universe(facts_space(checker->facts, stage->index_count));
    site_list sites = {0};

    collect(checker, &sites,
            (struct site){value, everywhere, checker->requirements, stage_kept(stage)});
    isl_set_free(everywhere);
    return sites;
}

void sites_restrict(const site_list *sites, isl_set *points)
{
    vec_each (site, *sites)
        site->points = isl_set_intersect(site->points, isl_set_copy(points));
}

void sites_free(const site_list *sites)
{
    vec_each (site, *sites)
        isl_set_free(site->points);
}
