/*
 * Several indices on one axis, where each alone would leave a ragged tile. Neighbouring indices
 * become the digits of one, u = 14*y + x. Or the tiles along one axis become the high digit of the
 * index on the other, so that its last tile is filled from the next row of tiles.
 */
#include "schedule/unimodular.h"
#include "schedule/variant/builder.h"

enum { MOST_DIGITS = 4, MOST_OFFERED = 3 };

/*
 * What a way must gain, in percent, to be worth its logic: for each digit, for an array that only
 * one of two digits selects in, and for a fill, where that is the rule.
 */
enum { DIGIT_PERCENT = 1, SPLIT_PERCENT = 12, FILL_PERCENT = 5, CLOSE_PERCENT = 2 };
enum { TIE_PERCENT = 100 }; /* puts a way that only ties after all that gain */

struct group {
    int first, last;
};

struct way {
    struct group groups[2];
    int filled; /* the axis that takes the other's tiles too, or -1 */
    wide steps, score;
    bool ties; /* it is no faster than the rows so far */
};

struct finder {
    const struct recurrence *from;
    const struct goal *goal;
    const struct basis *box;
    unsigned free; /* the indices that no dependence moves along */
    int64_t cycles;
    VEC(struct way) ways;
};

static unsigned bits_of(struct group group)
{
    return (2U << group.last) - (1U << group.first);
}

static wide extent_of(const struct finder *finder, struct group group)
{
    wide extent = 1;

    for (int k = group.first; k <= group.last; k++)
        extent = wide_mul(extent, finder->box->extent[k]);
    return extent;
}

static struct vector form_of(const struct finder *finder, struct group group)
{
    struct vector form = {0};

    for (int k = group.first; k <= group.last; k++)
        form.at[k] = (int64_t)extent_of(finder, (struct group){k + 1, group.last});
    return form;
}

/* Whether "digits" can be one index: the results have all of them or, being reduced, none. */
static bool can_merge(const struct finder *finder, unsigned digits, int outermost)
{
    const struct recurrence *from = finder->from;

    if (digits & ~finder->free || digits & finder->box->sized & ~(1U << outermost))
        return false;
    vec_each (result, from->results) {
        unsigned used = 0;

        for (int dim = 0; dim < result->array->rank; dim++) {
            const struct node *subscript = result->subscripts[dim];

            used |= __builtin_popcount(subscript->levels) == 1 && subscript->op != OP_DIV &&
                            subscript->op != OP_MOD
                        ? subscript->levels
                        : 0;
        }
        if (digits & ~used && digits & ~from->reduced)
            return false;
    }
    return true;
}

/* Return the percent that "group" costs on an axis of "pes", or -1 if it cannot be there. */
static int price_of(const struct finder *finder, struct group group, int pes)
{
    unsigned digits = bits_of(group);
    int price = DIGIT_PERCENT * (group.last - group.first);

    if (group.first == group.last)
        return 0;
    if (!can_merge(finder, digits, group.first) || finder->box->extent[group.first] == 1 ||
        finder->box->extent[group.last] == 1 || extent_of(finder, group) > INT32_MAX)
        return -1;
    vec_each (read, finder->from->elements) {
        if (!((*read)->levels & digits) || ((*read)->levels & digits) == digits)
            continue;
        /* Such a read is made twice, for the PEs before the wrap and for those after it. */
        if (group.last - group.first > 1 || finder->box->extent[group.last] < pes)
            return -1;
        price = SPLIT_PERCENT;
    }
    return price;
}

/*
 * Whether each merged group is reduced, and has a PE for each of its terms. The coefficients of a
 * window then stay in the PEs, and no axis needs several lines of an image at once.
 */
static bool fits_window(const struct finder *finder, struct way way)
{
    for (int a = 0; a < finder->goal->axis_count; a++) {
        struct group group = way.groups[a];

        if (group.first < group.last && (bits_of(group) & ~finder->from->reduced ||
                                         extent_of(finder, group) != finder->goal->pes[a]))
            return false;
    }
    return way.filled < 0;
}

static void offer(struct finder *finder, struct way way, int percent)
{
    const struct goal *goal = finder->goal;
    unsigned placed = 0;
    wide tiles[2] = {1, 1};

    way.steps = 1;
    for (int a = 0; a < goal->axis_count; a++) {
        struct vector form = form_of(finder, way.groups[a]);

        if (goal->pinned_count && !vector_match(&form, &goal->pinned[a]))
            return;
        placed |= bits_of(way.groups[a]);
        tiles[a] = wide_ceil_div(extent_of(finder, way.groups[a]), goal->pes[a]);
    }
    if (way.filled >= 0) {
        tiles[way.filled] = wide_ceil_div(
            tiles[!way.filled] * extent_of(finder, way.groups[way.filled]), goal->pes[way.filled]);
        tiles[!way.filled] = 1;
    }
    for (int k = 0; k < finder->box->count; k++)
        way.steps = wide_mul(way.steps, placed >> k & 1 ? 1 : finder->box->extent[k]);
    way.steps = MAX(wide_mul(way.steps, wide_mul(tiles[0], tiles[1])), goal->fast_enough);
    way.ties = way.steps > variant_worth(finder->cycles);
    way.score = wide_mul(way.steps, 100 + percent + (way.ties ? TIE_PERCENT : 0));
    if (!way.ties || (way.steps <= finder->cycles && fits_window(finder, way)))
        vec_push(finder->from->graph->arena, finder->ways, way);
}

static void offer_fills(struct finder *finder, struct way way)
{
    unsigned both = bits_of(way.groups[0]) | bits_of(way.groups[1]);

    for (way.filled = 0; way.filled < 2; way.filled++) {
        int own = way.groups[way.filled].first, other = way.groups[!way.filled].first;

        if (can_merge(finder, both, other) &&
            finder->box->extent[own] > finder->goal->pes[way.filled] &&
            finder->box->extent[other] > finder->goal->pes[!way.filled])
            offer(finder, way, FILL_PERCENT);
    }
}

/* Put each group in turn on axis "a". A square array has no use for a way and its mirror image. */
static void find_ways(struct finder *finder, struct way way, int a, int percent)
{
    const struct goal *goal = finder->goal;
    bool square = a == 1 && goal->pes[0] == goal->pes[1] && !goal->pinned_count;

    if (a == goal->axis_count) {
        if (percent > 0)
            offer(finder, way, percent);
        else if (a == 2)
            offer_fills(finder, way);
        return;
    }
    for (int first = square ? way.groups[0].last : 0; first < finder->box->count; first++) {
        for (int last = first; last < MIN(first + MOST_DIGITS, finder->box->count); last++) {
            way.groups[a] = (struct group){first, last};

            int price = price_of(finder, way.groups[a], goal->pes[a]);

            if (price >= 0 && !(a == 1 && bits_of(way.groups[0]) & bits_of(way.groups[1])))
                find_ways(finder, way, a + 1, percent + price);
        }
    }
}

static void merge_digits(const struct finder *finder, struct variant *variant, struct group group)
{
    struct graph *graph = variant->graph;
    struct written_index *written = &variant->to->written[group.last];
    struct node *rest = variant->here.dims[group.last];
    struct vector form = form_of(finder, group);

    for (int k = group.last; k >= group.first; k--) {
        int64_t extent = finder->box->extent[k];
        struct node *digit = k == group.first ? rest : node_with(graph, OP_MOD, rest, extent);

        variant->replaced[k] = node_with(graph, OP_ADD, digit, finder->box->lo[k]);
        rest = node_with(graph, OP_DIV, rest, extent);
        written->form[k] = form.at[k];
    }
    written->name = vector_form_text(graph->arena, finder->from->stage, &form);
    written->wraps = true;
}

static void fill_tiles(const struct finder *finder, struct variant *variant, struct way way)
{
    struct graph *graph = variant->graph;
    const struct index *indices = finder->from->stage->indices;
    int own = way.groups[way.filled].first, other = way.groups[!way.filled].first;
    int pes = finder->goal->pes[!way.filled];
    int64_t extent = finder->box->extent[own];
    struct node *both = variant->here.dims[own];

    variant->replaced[own] =
        node_with(graph, OP_ADD, node_with(graph, OP_MOD, both, extent), finder->box->lo[own]);
    variant->replaced[other] = node_add_scaled(
        graph, node_with(graph, OP_ADD, variant->here.dims[other], finder->box->lo[other]), pes,
        node_with(graph, OP_DIV, both, extent));
    variant->counts[other] = pes;
    variant->to->written[other].name =
        arena_printf(graph->arena, "%s%%%d", indices[other].name, pes);
    variant->to->written[own].name =
        arena_printf(graph->arena, "%lld*(%s//%d)+%s", (long long)extent, indices[other].name, pes,
                     indices[own].name);
    variant->to->written[own].wraps = true;
}

static struct pinned_variant build(const struct finder *finder, struct way way)
{
    struct variant *variant = variant_new(finder->from, finder->goal,
                                          way.filled < 0 ? TRANSFORM_COALESCE : TRANSFORM_FILL);
    struct goal goal = *finder->goal;

    goal.pinned_count = goal.axis_count;
    for (int a = 0; a < goal.axis_count; a++) {
        goal.pinned[a] = (struct vector){0};
        goal.pinned[a].at[way.groups[a].last] = 1;
        if (way.groups[a].first < way.groups[a].last)
            merge_digits(finder, variant, way.groups[a]);
    }
    if (way.filled >= 0)
        fill_tiles(finder, variant, way);
    return (struct pinned_variant){variant_finish(variant), goal,
                                   way.ties ? finder->cycles : variant_worth(finder->cycles)};
}

pinned_variants variants_coalesced(const struct recurrence *from, const struct goal *goal,
                                   int64_t cycles)
{
    struct arena *arena = from->graph->arena;
    struct matrix identity = matrix_identity(from->index_count);
    struct finder finder = {from, goal, basis_of_matrix(arena, from, &identity), ~0U, cycles, {0}};
    pinned_variants found = {0};
    wide least = WIDE_MAX;

    vec_each (dep, from->dependences)
        for (int k = 0; k < from->index_count; k++)
            finder.free &= ~((unsigned)(dep->from->distance[k] != 0) << k);
    find_ways(&finder, (struct way){.filled = -1}, 0, 0);
    while (finder.ways.len > 0 && found.len < MOST_OFFERED) {
        struct way *best = finder.ways.at;

        vec_each (way, finder.ways)
            best = way->score < best->score ? way : best;
        least = MIN(least, best->score);
        if (best->score - least > least / 100 * CLOSE_PERCENT)
            break;

        struct pinned_variant variant = build(&finder, *best);

        vec_push(arena, found, variant);
        *best = finder.ways.at[--finder.ways.len];
    }
    return found;
}
