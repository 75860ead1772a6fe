/*
 * Each nest deals one or two of its levels to the ranks, and a store is dealt to suit the first
 * nest that touches it. The choices are made together, by a beam search over the nests in turn. Its
 * cost is the time of the busiest rank, in points, so a store is dealt anew only where that pays.
 */
#include "soft/layout.h"

#include "ir/recur/sets.h"
#include "soft/storage.h"

#include <isl/map.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BEAM = 8,
    BLOCK = 256,
    DEEP_BLOCK = 64,        /* for a wavefront in three levels or more */
    TILE_POINTS = 1 << 17,  /* of a wavefront, so that its variables stay in the cache */
    LEAST_POINTS = 1 << 11, /* of a tile, so that its messages are worth sending */
    ROUNDS = 4,             /* the least blocks for each rank, where the work is uneven */
};

static const double BYTE_COST = 2, FLAT_COST = 1.2;

/* Whether subscript "dim" of a panel is about a level plus "offset". */
struct alignment {
    bool holds;
    int64_t offset;
};

typedef struct alignment alignments[MAX_RANK][MAX_INDICES];

struct choice {
    const struct choice *before;
    struct nest_deal nest;
    const struct deal **stores;
    double cost;
};

struct chooser {
    struct c_program *program;
    const struct ranks *ranks;
    const struct nest_facts *facts;
    alignments *aligned; /* by panel */
    const struct choice *beam[BEAM];
    int count;
};

static int64_t length(struct range range)
{
    return (int64_t)MAX(range.hi - range.lo + 1, 1);
}

static bool follows(const struct nest_facts *facts, unsigned indices, int level)
{
    for (int k = 0; k < MAX_INDICES; k++)
        if (indices >> k & 1 && facts->order.rows[level].at[k])
            return true;
    return false;
}

static struct alignment align(const struct nest_facts *facts, const struct c_panel *panel, int dim,
                              int level)
{
    isl_set *values = panel->subscripts[dim];

    if (!values || !follows(facts, panel->indices[dim], level))
        return (struct alignment){0};

    int64_t row[MAX_INDICES + 1] = {0};

    for (int k = 0; k < facts->nest->count; k++)
        row[k] = -facts->order.rows[level].at[k];
    row[isl_set_dim(values, isl_dim_set) - 1] = 1;

    struct range gap = set_bounds(values, set_row(values, row));

    return (struct alignment){gap.hi - gap.lo <= length(facts->ranges[level]) / 2,
                              (int64_t)((gap.lo + gap.hi) / 2)};
}

/* Return a block of about "usual" with which each of "count" ranks gets the same work. */
static int64_t even_block(int64_t extent, int count, int64_t usual, int rounds)
{
    int64_t block =
        (int64_t)wide_ceil_div(extent, count * MAX(rounds, wide_ceil_div(extent, count * usual)));

    return block > DEEP_BLOCK ? (block + 7) / 8 * 8 : block;
}

/* Return the deal of an axis, but for its block. With "flat", one axis has all the ranks. */
static struct deal axis_deal(const struct ranks *ranks, int axis, bool flat)
{
    if (flat)
        return (struct deal){.ranks = ranks->counts[0] * ranks->counts[1], .stride = 1};
    return (struct deal){.ranks = ranks->counts[axis], .stride = axis ? 1 : ranks->counts[1]};
}

/* Take the block and origin of a store that is already dealt along this axis, if there is one. */
static bool adopt(const struct chooser *c, const struct choice *before, int level,
                  struct deal *deal)
{
    for (int k = 0; k < c->facts->panels.len; k++) {
        const struct c_store *store = c->facts->panels.at[k].store;

        for (int dim = 0; before->stores[store->id] && dim < store->rank; dim++) {
            struct deal own = before->stores[store->id][dim];

            if (c->aligned[k][dim][level].holds && own.ranks == deal->ranks &&
                own.stride == deal->stride) {
                deal->block = own.block;
                deal->origin = own.origin - c->aligned[k][dim][level].offset;
                return true;
            }
        }
    }
    return false;
}

/* The longest reduced level is taken in steps. Floats keep their order, so only their first. */
static void add_step(const struct chooser *c, struct nest_deal *nest)
{
    const struct nest_facts *facts = c->facts;
    int64_t block = c->ranks->blocks[2] ? c->ranks->blocks[2] : BLOCK, longest = block;

    for (int level = 0; level < facts->nest->count; level++) {
        if (!follows(facts, facts->nest->reduced, level))
            continue;
        if (!nest->deals[level].block && length(facts->ranges[level]) > longest) {
            longest = length(facts->ranges[level]);
            nest->step = level;
        }
        if (!(facts->divisible >> level & 1))
            break;
    }
    if (nest->step >= 0)
        nest->deals[nest->step] =
            (struct deal){.block = block, .origin = (int64_t)facts->ranges[nest->step].lo};
}

/* Cut the other levels of a wavefront, from the innermost, so that the next rank can soon start. */
static void add_wavefront(const struct chooser *c, struct nest_deal *nest)
{
    const struct nest_facts *facts = c->facts;
    int64_t points = 1, stages = ROUNDS * c->ranks->counts[0] * c->ranks->counts[1];

    for (int axis = 0; axis < 2 && nest->axes[axis] >= 0; axis++)
        points *= MIN(nest->deals[nest->axes[axis]].block, length(facts->ranges[nest->axes[axis]]));
    for (int level = facts->nest->count - 1; level >= 0; level--) {
        int64_t extent = length(facts->ranges[level]), block = c->ranks->blocks[2];

        if (nest->deals[level].block)
            continue;
        if (!block)
            block = MIN(facts->varies[level] ? BLOCK : extent,
                        MAX(LEAST_POINTS / points, extent / stages));
        block = MAX(MAX(1, facts->halo[level] * !c->ranks->blocks[2]),
                    MIN(block, TILE_POINTS / points));
        stages = (int64_t)wide_ceil_div(stages, wide_ceil_div(extent, block));
        points *= MIN(block, extent);
        if (block < extent)
            nest->deals[level] =
                (struct deal){.block = block, .origin = (int64_t)facts->ranges[level].lo};
    }
}

/* Return the part of a level that its busiest rank has. */
static double share_of(const struct nest_deal *nest, int level)
{
    const struct deal *deal = &nest->deals[level];
    wide extent = length(nest->facts->ranges[level]), round = (wide)deal->block * deal->ranks;
    wide most = extent / round * deal->block + MIN(extent % round, deal->block);

    return (double)most / (double)extent;
}

static double work_cost(const struct nest_deal *nest)
{
    const struct nest_facts *facts = nest->facts;
    double points = 1, tiles = 1, time = 1, faces = 0;

    for (int level = 0; level < facts->nest->count; level++) {
        points *= (double)length(facts->ranges[level]);
        if (nest->deals[level].block)
            tiles *= ceil((double)length(facts->ranges[level]) / (double)nest->deals[level].block /
                          MAX(1, nest->deals[level].ranks));
    }
    for (int k = facts->nest->count; k < facts->nest->stage->index_count; k++)
        points *= (double)length(facts->nest->stage->indices[k].range);
    for (int axis = 0; axis < 2 && nest->axes[axis] >= 0; axis++) {
        int level = nest->axes[axis];
        double share = share_of(nest, level), block = (double)nest->deals[level].block;
        double pipeline = tiles / ceil(share * (double)length(facts->ranges[level]) / block);

        time *= facts->halo[level] ? share + (1 - share) / MAX(pipeline, 1) : share;
        faces += BYTE_COST * (double)facts->halo[level] / block;
    }
    return points * time * (1 + faces);
}

/* Return the subscript of a panel that is not yet dealt and best takes an axis, or -1. */
static int spare_dim(const struct nest_deal *nest, const struct c_panel *panel,
                     const struct deal *deals)
{
    int best = -1;

    for (int dim = 0; dim < panel->store->rank; dim++) {
        if (deals[dim].block)
            continue;
        if (nest->step >= 0 && follows(nest->facts, panel->indices[dim], nest->step) &&
            length(panel->store->box[dim]) > nest->deals[nest->step].block)
            return dim;
        if (best < 0 || length(panel->store->box[dim]) > length(panel->store->box[best]))
            best = dim;
    }
    return best;
}

static struct deal plain_deal(const struct ranks *ranks, struct deal deal, struct range box,
                              int64_t block)
{
    block = block ? block : ranks->blocks[0];
    deal.block = block ? block : even_block(length(box), deal.ranks, BLOCK, 1);
    deal.origin = (int64_t)box.lo;
    return deal;
}

/* Deal a store along the axes that its subscripts follow, and other subscripts along the rest. */
static void deal_store(const struct chooser *c, const struct nest_deal *nest, int k,
                       struct deal *deals)
{
    const struct c_panel *panel = &c->facts->panels.at[k];
    bool placed[2] = {false, nest->axes[1] < 0};

    memset(deals, 0, MAX_RANK * sizeof *deals);
    for (int axis = 0; axis < 2 && nest->axes[axis] >= 0; axis++) {
        for (int dim = 0; !placed[axis] && dim < panel->store->rank; dim++) {
            struct alignment alignment = c->aligned[k][dim][nest->axes[axis]];

            if (deals[dim].block || !alignment.holds)
                continue;
            deals[dim] = nest->deals[nest->axes[axis]];
            deals[dim].origin += alignment.offset;
            placed[axis] = true;
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        int dim = placed[axis] ? -1 : spare_dim(nest, panel, deals);
        bool flat = nest->axes[1] < 0 || (panel->store->rank == 1 && dim >= 0);

        if (dim >= 0)
            deals[dim] = plain_deal(
                c->ranks, axis_deal(c->ranks, axis, flat), panel->store->box[dim],
                nest->step >= 0 && follows(c->facts, panel->indices[dim], nest->step) &&
                        length(panel->store->box[dim]) >=
                            nest->deals[nest->step].block * axis_deal(c->ranks, axis, flat).ranks
                    ? nest->deals[nest->step].block
                    : 0);
    }
}

/* Return the bytes of a panel that the busiest rank exchanges. */
static double panel_bytes(const struct chooser *c, const struct nest_deal *nest, int k,
                          const struct deal *deals)
{
    const struct c_panel *panel = &c->facts->panels.at[k];
    double bytes = type_bytes(panel->store->type), local = 1;

    for (int dim = 0; dim < panel->store->rank; dim++) {
        const struct deal *own = &deals[dim];
        double here = 1.0 / MAX(own->ranks, 1);

        bytes *= (double)length(panel->store->box[dim]);
        for (int axis = 0; axis < 2 && nest->axes[axis] >= 0; axis++) {
            const struct deal *deal = &nest->deals[nest->axes[axis]];
            struct alignment alignment = c->aligned[k][dim][nest->axes[axis]];

            if (!alignment.holds)
                continue;
            bytes *= share_of(nest, nest->axes[axis]);
            if (own->ranks == deal->ranks && own->stride == deal->stride &&
                own->block == deal->block)
                here = MAX(0, 1 - (double)llabs(deal->origin + alignment.offset - own->origin) /
                                      (double)deal->block);
            break;
        }
        local *= here;
    }
    return bytes * (1 - local);
}

static void keep(struct chooser *c, const struct choice *before, const struct nest_deal *nest,
                 double cost)
{
    struct arena *arena = c->program->arena;
    struct choice *choice = arena_make(arena, struct choice);
    size_t bytes = (size_t)c->program->stores.len * sizeof *before->stores;
    int at = MIN(c->count, BEAM - 1);

    *choice = (struct choice){before, *nest,
                              memcpy(arena_alloc(arena, 1, bytes), before->stores, bytes), cost};
    for (int k = 0; k < c->facts->panels.len; k++) {
        int id = c->facts->panels.at[k].store->id;

        if (choice->stores[id])
            continue;

        struct deal *deals = arena_array(arena, struct deal, MAX_RANK);

        deal_store(c, nest, k, deals);
        choice->stores[id] = deals;
    }
    for (c->count = at + 1; at > 0 && c->beam[at - 1]->cost > cost; at--)
        c->beam[at] = c->beam[at - 1];
    c->beam[at] = choice;
}

/* A block is longer than usual where the other loops leave a tile too little to do. */
static int64_t usual_block(const struct nest_deal *nest, int level, bool is_wave)
{
    const struct nest_facts *facts = nest->facts;
    const struct stage *stage = facts->nest->stage;
    int ranks = nest->deals[level].ranks;
    double across = is_wave ? 1.0 / (ROUNDS * ranks) : 1;
    int64_t usual = is_wave && facts->nest->count > 2 ? DEEP_BLOCK : BLOCK;

    for (int k = 0; k < stage->index_count; k++)
        if (k != nest->axes[0] && k != nest->axes[1])
            across *=
                (double)length(k < facts->nest->count ? facts->ranges[k] : stage->indices[k].range);
    if (!facts->varies[level] && nest->axes[1] < 0)
        usual = MAX(usual, (int64_t)(TILE_POINTS / MAX(across, 1)));
    return MAX(facts->halo[level], even_block(length(facts->ranges[level]), ranks, usual,
                                              facts->is_box && !is_wave ? 1 : ROUNDS));
}

/* Try the nest on two levels, or fewer with -1; with "adopts", in the blocks of its stores. */
static void try_axes(struct chooser *c, const struct choice *before, int first, int second,
                     bool adopts)
{
    const struct nest_facts *facts = c->facts;
    struct nest_deal nest = {.facts = facts, .axes = {first, second}, .step = -1};
    bool is_wave = facts->nest->flows.len && first >= 0, is_new = !adopts;
    struct deal deals[MAX_RANK];

    for (int axis = 0; axis < 2 && nest.axes[axis] >= 0; axis++) {
        int level = nest.axes[axis];
        struct deal *deal = &nest.deals[level];

        *deal = axis_deal(c->ranks, axis, second < 0);
        deal->origin = (int64_t)facts->ranges[level].lo;
        deal->block = c->ranks->blocks[axis];
        if (!deal->block)
            deal->block = usual_block(&nest, level, is_wave);
        is_new |= adopts && !c->ranks->blocks[axis] && adopt(c, before, level, deal);
    }
    if (!is_new)
        return;
    if (is_wave)
        add_wavefront(c, &nest);
    add_step(c, &nest);

    double cost = work_cost(&nest);

    for (int k = 0; k < facts->panels.len; k++) {
        const struct deal *known = before->stores[facts->panels.at[k].store->id];

        if (!known)
            deal_store(c, &nest, k, deals);
        cost += BYTE_COST * panel_bytes(c, &nest, k, known ? known : deals);
    }
    cost = before->cost + cost * (second < 0 && c->ranks->counts[1] > 1 ? FLAT_COST : 1);
    if (c->count < BEAM || cost < c->beam[BEAM - 1]->cost)
        keep(c, before, &nest, cost);
}

static void try_all(struct chooser *c, const struct choice *before)
{
    const struct nest_facts *facts = c->facts;
    bool is_grid = c->ranks->counts[0] > 1 && c->ranks->counts[1] > 1;

    for (int adopts = 0; adopts < 2; adopts++) {
        if (facts->pins[0] >= 0 || !facts->divisible)
            try_axes(c, before, facts->pins[0], facts->pins[1], adopts);
        for (int first = 0; facts->pins[0] < 0 && first < facts->nest->count; first++)
            for (int second = -1; second < (is_grid ? facts->nest->count : 0); second++)
                if (first != second && facts->divisible >> first & 1 &&
                    (second < 0 || facts->divisible >> second & 1))
                    try_axes(c, before, first, second, adopts);
    }
}

struct layout layout_choose(struct c_program *program, const struct ranks *ranks)
{
    struct arena *arena = program->arena;
    struct choice start = {.stores = arena_array(arena, const struct deal *, program->stores.len)};
    struct chooser last = {.beam = {&start}, .count = 1};

    vec_each (nest, program->nests) {
        struct chooser c = {program, ranks,
                            nest_facts_new(program, *nest, &ranks->pins[(*nest)->stage->id]),
                            .count = 0};

        c.aligned = arena_array(arena, alignments, c.facts->panels.len);
        for (int k = 0; k < c.facts->panels.len; k++)
            for (int dim = 0; dim < c.facts->panels.at[k].store->rank; dim++)
                for (int level = 0; level < (*nest)->count; level++)
                    c.aligned[k][dim][level] = align(c.facts, &c.facts->panels.at[k], dim, level);
        for (int k = 0; k < last.count; k++)
            try_all(&c, last.beam[k]);
        last = c;
    }

    struct layout layout = {arena_array(arena, struct nest_deal, program->nests.len),
                            last.beam[0]->stores};
    int count = program->nests.len;

    for (const struct choice *choice = last.beam[0]; choice->before; choice = choice->before)
        layout.nests[--count] = choice->nest;
    vec_each (store, program->stores) {
        if (layout.stores[(*store)->id] || store_is_table(*store))
            continue;

        struct deal *deals = arena_array(arena, struct deal, MAX_RANK);

        if ((*store)->rank)
            deals[0] = plain_deal(ranks, axis_deal(ranks, 0, true), (*store)->box[0], 0);
        layout.stores[(*store)->id] = deals;
    }
    return layout;
}

unsigned nest_deal_levels(const struct nest_deal *deal)
{
    unsigned levels = 0;

    for (int level = 0; level < deal->facts->nest->count; level++)
        levels |= (unsigned)(deal->deals[level].block != 0) << level;
    return levels;
}
