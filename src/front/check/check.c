#include "front/check/check.h"

#include "front/check/arrays.h"
#include "front/check/count.h"
#include "front/check/system.h"
#include "front/syntax/affine.h"
#include "front/syntax/operator.h"

#include <string.h>

/* Over a whole kernel, at most so many points are tried against what isl cannot express. */
enum { MAX_TRIALS = 1 << 17 };

static void find_sizes(struct checker *checker)
{
    struct facts *facts = checker->facts;
    const struct kernel *kernel = facts->kernel;
    isl_set *sizes = isl_set_universe(facts_space(facts, 0));

    for (int i = 0; i < kernel->sizes.len; i++) {
        sizes =
            isl_set_lower_bound_si(sizes, isl_dim_param, (unsigned)i, (int)kernel->sizes.at[i].min);
        sizes =
            isl_set_upper_bound_si(sizes, isl_dim_param, (unsigned)i, (int)kernel->sizes.at[i].max);
    }
    vec_each (requirement, kernel->requirements) {
        struct guard *guard = arena_make(checker->arena, struct guard);

        *guard = (struct guard){.value = *requirement, .truth = true};
        guard->exact = expr_is_piecewise_affine(*requirement);
        guard->outer = checker->requirements;
        checker->requirements = guard;
        checker->at = (*requirement)->span;
        sizes = isl_set_intersect(sizes, convert_condition(facts, 0, *requirement, true));
        checker_require_results(checker);
    }
    facts->sizes = set_tidy(isl_set_params(sizes));
}

/* Report "subject" as empty if there are sizes outside "occupied", a set of sizes. */
static void require_occupied(struct checker *checker, __isl_take isl_set *occupied,
                             const char *subject)
{
    isl_set *vacant = isl_set_subtract(isl_set_copy(checker->facts->sizes), occupied);
    struct witness witness =
        witness_find(checker, isl_set_from_params(vacant), 0, checker->requirements);

    if (witness.kind != WITNESS_NONE)
        diag_error(checker->at, "%s is empty%s%s%s", subject, witness_place(checker, &witness),
                   checker->facts->kernel->sizes.len ? "\nnote: rule such sizes out with 'require'"
                                                     : "",
                   witness_doubt(&witness));
}

static void check_extents(struct checker *checker, const struct array *array)
{
    checker->at = array->span;
    for (int i = 0; i < array->rank; i++)
        if (array->extent[i]->range.lo < 1) {
            isl_pw_aff *extent = convert_value(checker->facts, 0, array->extent[i]);

            require_occupied(checker, isl_set_params(isl_pw_aff_pos_set(extent)),
                             arena_printf(checker->arena, "'%s'", array->name));
        }
}

/* Return the points of "domain" at "sizes", or at the maxima for NULL; -1 if isl gives up. */
static wide count_at(const struct kernel *kernel, __isl_keep isl_set *domain, const int64_t *sizes)
{
    isl_set *fixed = isl_set_copy(domain);

    for (int i = 0; i < kernel->sizes.len; i++)
        fixed = isl_set_fix_si(fixed, isl_dim_param, (unsigned)i,
                               (int)(sizes ? sizes[i] : kernel->sizes.at[i].max));
    return count_points(isl_set_project_out_all_params(fixed));
}

static int64_t count_domain(const struct checker *checker, __isl_keep isl_set *domain)
{
    wide points = count_at(checker->facts->kernel, domain, NULL);

    if (points < 0)
        checker_give_up(checker);
    if (points >= COUNT_LIMIT)
        diag_error(checker->at, "a stage must have fewer than 2^62 points");
    return (int64_t)points;
}

/* Check that "min" or "max" has a term wherever it is reached. */
static void check_reduction(struct checker *checker, const struct site *site)
{
    const struct stage *stage = checker->stage;
    isl_set *domain = checker->facts->stages[stage->id].domain;
    enum reduction reduction = site->expr->reduction;

    if (reduction == REDUCE_MIN || reduction == REDUCE_MAX) {
        isl_set *served = isl_set_eliminate(isl_set_copy(domain), isl_dim_set,
                                            (unsigned)site->count, (unsigned)stage->reduced_count);
        struct witness witness =
            witness_find(checker, isl_set_subtract(isl_set_copy(site->points), served), site->count,
                         site->guards);

        if (witness.kind != WITNESS_NONE)
            diag_error(site->expr->span,
                       "the range of this '%s' is empty%s\nnote: it has no value without a term; "
                       "turn away from it there with an 'if' on the indices%s",
                       reduction_name(reduction), witness_place(checker, &witness),
                       witness_doubt(&witness));
    }
}

static void check_formula(struct checker *checker)
{
    const struct stage *stage = checker->stage;
    isl_set *fires = convert_bounds(checker->facts, stage, stage_kept(stage));
    site_list sites = sites_find(checker, stage->outputs.at[0].value);
    const struct site *last = NULL;

    checker->facts->stages[stage->id].fires[0] = fires;
    sites_restrict(&sites, fires);
    check_array_reads(checker, &sites);
    vec_each (site, sites)
        if (site->expr->kind == EXPR_REDUCE)
            check_reduction(checker, last = site);
    if (last && checker_is_empty(checker, checker->facts->stages[stage->id].domain))
        diag_warning(last->expr->span, "the range of this '%s' is always empty",
                     reduction_name(last->expr->reduction));
    sites_free(&sites);
}

static void check_stage(struct checker *checker, const struct stage *stage)
{
    struct stage_facts *facts = &checker->facts->stages[stage->id];
    isl_set *domain;

    checker_renew_quota(checker);
    checker->stage = stage;
    checker->at = stage->span;
    domain = convert_bounds(checker->facts, stage, stage->index_count);
    if (stage->where)
        domain = isl_set_intersect(
            domain, convert_condition(checker->facts, stage->index_count, stage->where, true));
    facts->domain = set_tidy(domain);
    facts->applies = arena_array(checker->arena, isl_set *, (size_t)stage->equations.len);
    facts->fires = arena_array(checker->arena, isl_set *, (size_t)stage->outputs.len);
    facts->writes = arena_array(checker->arena, isl_set *, (size_t)stage->outputs.len);
    facts->points = count_domain(checker, facts->domain);
    if (stage->is_formula) {
        check_formula(checker);
    } else {
        require_occupied(checker, isl_set_params(isl_set_copy(facts->domain)),
                         "the domain of this system");
        check_system(checker);
    }
    check_array_writes(checker);
    checker_require_results(checker);
}

struct facts *check_kernel(struct arena *arena, const struct kernel *kernel)
{
    struct facts *facts = arena_make(arena, struct facts);
    struct checker checker = {.arena = arena, .facts = facts, .trials = MAX_TRIALS};

    facts->kernel = kernel;
    facts->isl = isl_ctx_alloc();
    facts->stages = arena_array(arena, struct stage_facts, (size_t)kernel->stages.len);
    facts->reads = arena_array(arena, struct read_facts, (size_t)kernel->expr_count);

    int on_error = quota_begin(facts->isl, USUAL_QUOTA);

    find_sizes(&checker);
    vec_each (array, kernel->arrays)
        check_extents(&checker, *array);
    vec_each (stage, kernel->stages)
        check_stage(&checker, *stage);
    quota_end(facts->isl, on_error);
    return facts;
}

/* Return the points of a stage whose domain is a box, which need no isl to count; else -1. */
static wide count_box(const struct kernel *kernel, const struct stage *stage, const int64_t *sizes)
{
    struct point point = {0};
    wide points = 1;

    memcpy(point.size, sizes, (size_t)kernel->sizes.len * sizeof *sizes);
    for (int i = 0; i < stage->index_count; i++) {
        const struct index *index = &stage->indices[i];

        if (expr_find(index->lo, EXPR_INDEX) || expr_find(index->hi, EXPR_INDEX))
            return -1;

        wide last = wide_sub(expr_value(index->hi, &point), expr_value(index->lo, &point));

        points = wide_mul(points, last < 0 ? 0 : last + 1);
    }
    return stage->where ? -1 : points;
}

wide facts_points(const struct facts *facts, int stage, const int64_t *sizes)
{
    const struct stage_facts *own = &facts->stages[stage];

    if (!sizes || facts->kernel->sizes.len == 0)
        return own->points;

    wide points = count_box(facts->kernel, facts->kernel->stages.at[stage], sizes);

    if (points < 0) {
        int on_error = quota_begin(facts->isl, USUAL_QUOTA);

        points = count_at(facts->kernel, own->domain, sizes);
        quota_end(facts->isl, on_error);
    }
    return points < 0 ? own->points : points;
}

void facts_free(struct facts *facts)
{
    vec_each (stage, facts->kernel->stages) {
        const struct stage_facts *own = &facts->stages[(*stage)->id];

        isl_set_free(own->domain);
        for (int i = 0; i < (*stage)->equations.len; i++)
            isl_set_free(own->applies[i]);
        for (int i = 0; i < (*stage)->outputs.len; i++) {
            isl_set_free(own->fires[i]);
            isl_set_free(own->writes[i]);
        }
    }
    isl_set_free(facts->sizes);
    isl_ctx_free(facts->isl);
}
