/*
 * A quick model proposes tiles for each way to put loops on the axes. The best few are built as
 * cores, whose real RAM corrects the model until they fit, and whose real counters rank them.
 */
#include "driver/tiled.h"

#include "base/text.h"
#include "rtl/build.h"
#include "schedule/fission.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ROWS = 4,
    MOST_TRIES = 6,
    MODEL_TRIPS = 4, /* of a loop on an axis, in the tile on which mappings are first compared */
    MODEL_SIDE = 32,
    ENGINE_SHARE = 5,    /* the engines' queues take one part in this many of the RAM at most */
    FILL_ROW = 1 << 10,  /* the most elements in a row of a tile that is only filled, */
    FILL_TILE = 1 << 16, /* and in all of it */
};

/* Scores nearer than this count as equal. */
static const double TIE = 0.003;

static bool pin_names(const struct tile_pin *pin, const struct tiled_stage *stage, const char *loop)
{
    return (!pin->stage || strcmp(pin->stage, stage->recurrence->stage->name) == 0) &&
           strcmp(pin->loop, loop) == 0;
}

/* Fill in the sizes that --tile gives the loops of "tiling", and return how many items did. */
static int find_pins(struct tiled *tiled, const struct tiled_stage *stage,
                     const struct tiling *tiling, int64_t *pinned)
{
    int count = 0;

    vec_each (pin, tiled->given.pins) {
        for (int loop = 0; loop < tiling->loop_count; loop++) {
            if (!pin_names(pin, stage, tiling->loops[loop].name))
                continue;
            pinned[loop] = MIN(pin->size, tiling->loops[loop].most);
            pin->used = true;
            count++;
        }
    }
    return count;
}

/* Return why a tiling cannot have these sizes, or NULL. */
static const char *refuse_pins(struct arena *arena, const struct tiling *tiling,
                               const int64_t *pinned)
{
    for (int k = 0; k < tiling->loop_count; k++) {
        const struct tile_loop *loop = &tiling->loops[k];

        if (!pinned[k] || pinned[k] == loop->most)
            continue;
        if (loop->obstacle)
            return arena_printf(arena, "%s cannot be cut into tiles, because %s", loop->name,
                                loop->obstacle);
        if (pinned[k] < loop->reach)
            return arena_printf(
                arena, "a dependence reaches back %lld along %s, so its tiles cannot be shorter",
                (long long)loop->reach, loop->name);
    }
    return NULL;
}

/* Put the rows of --space in terms of the loops. A coalesced loop goes by its innermost index. */
static bool turn_space(const struct tiling *tiling, struct goal *goal)
{
    for (int a = 0; a < goal->pinned_count; a++) {
        struct vector row = {0};

        for (int k = 0; k < tiling->loop_count; k++) {
            for (int j = 0; j < tiling->loops[k].count; j++) {
                if (row.at[k] != 0)
                    return false;
                row.at[k] = vector_dot(&goal->pinned[a],
                                       tiling->basis->columns[tiling->loops[k].first + j].at);
            }
        }
        goal->pinned[a] = row;
    }
    return true;
}

static struct pass *new_pass(struct tiled *tiled, struct tiling *tiling, const int64_t *tile)
{
    struct pass *pass = pass_new(tiled->arena, tiling, tile, tiled->given.bus.bytes);

    vec_push(tiled->arena, tiled->built, pass);
    return pass;
}

static mappings map_core(const struct tiled *tiled, const struct pass *pass, struct goal goal)
{
    const struct options *options = tiled->config.options;

    goal.fabric = &tiled->config.fabric;
    goal.trees = options->gather == GATHER_TREE;
    goal.sharing = options->share_dsps ? fabric_find(options->target) : NULL;
    goal.kernel = pass->core->facts->kernel;
    return mappings_search(tiled->arena, pass->core->stages.at[0], goal);
}

static bool has_same_axes(const struct mapping *a, const struct mapping *b)
{
    for (int k = 0; k < a->axis_count && a->axis_count == b->axis_count; k++)
        if (a->axes[k].pes != b->axes[k].pes ||
            !vector_match(&a->basis->rows[a->axes[k].coord], &b->basis->rows[b->axes[k].coord]))
            return false;
    return a->axis_count == b->axis_count;
}

/* Add a candidate for each allocation of a tile that is a few times the array along every loop. */
static void add_candidates(struct tiled *tiled, struct tiled_stage *stage, struct tiling *tiling,
                           const int64_t *pinned, struct goal goal)
{
    int64_t tile[MAX_INDICES], side = MAX(MODEL_SIDE, MODEL_TRIPS * MAX(goal.pes[0], goal.pes[1]));
    int first = stage->candidates.len;

    for (int k = 0; k < tiling->loop_count; k++) {
        const struct tile_loop *loop = &tiling->loops[k];

        tile[k] = pinned[k]        ? pinned[k]
                  : loop->obstacle ? loop->most
                                   : MIN(loop->most, MAX(side, loop->reach));
    }

    mappings found = map_core(tiled, new_pass(tiled, tiling, tile), goal);

    vec_each (mapping, found) {
        struct tiled_row row = {.tiling = tiling,
                                goal,
                                *mapping,
                                shape_goal_new(tiled->arena, tiling, &tiled->given.bus,
                                               &tiled->config.fabric, mapping)};
        bool known = false;

        for (int k = first; k < stage->candidates.len; k++)
            known |= has_same_axes(&stage->candidates.at[k].model, mapping);
        memcpy(row.shape.pinned, pinned, sizeof row.shape.pinned);
        if (!known)
            vec_push(tiled->arena, stage->candidates, row);
    }
}

/* Only the tilings that have the most of the loops that --tile names are tried. */
static void find_candidates(struct tiled *tiled, struct tiled_stage *stage)
{
    const struct stage *syntax = stage->recurrence->stage;
    const char *cause = "--space names an index that is coalesced with another";
    unsigned apart = 0;
    int most = 0;

    vec_each (pin, tiled->given.pins)
        for (int k = 0; k < syntax->index_count; k++)
            apart |= (unsigned)pin_names(pin, stage, syntax->indices[k].name) << k;

    tilings all = tilings_of(tiled->arena, tiled->recurrences, stage->recurrence, apart);

    vec_each (tiling, all) {
        vec_push(tiled->arena, tiled->tilings, *tiling);

        int count = find_pins(tiled, stage, *tiling, (int64_t[MAX_INDICES]){0});

        most = MAX(most, count);
    }
    vec_each (tiling, all) {
        int64_t pinned[MAX_INDICES] = {0};
        struct goal goal = stage->own.goal;

        if (find_pins(tiled, stage, *tiling, pinned) < most || !turn_space(*tiling, &goal))
            continue;

        const char *refusal = refuse_pins(tiled->arena, *tiling, pinned);

        if (refusal)
            cause = refusal;
        else
            add_candidates(tiled, stage, *tiling, pinned, goal);
    }
    if (stage->candidates.len == 0)
        diag_fail(EXIT_BAD_INPUT, "--tile does not fit stage %s: %s", syntax->name, cause);
}

/* Return "row" with a core for this tile. */
static struct tiled_row build(struct tiled *tiled, struct tiled_row row, const int64_t *tile)
{
    struct arena *arena = tiled->arena;
    struct pass *pass = row.pass = new_pass(tiled, row.tiling, tile);
    mappings found = map_core(tiled, pass, row.goal);
    int count = pass->routes.len, *lanes = arena_array(arena, int, count);
    const bool *never = arena_array(arena, bool, count);

    for (int k = found.len - 1; k >= 0; k--)
        if (has_same_axes(&found.at[k], &row.model) || (k == 0 && !pass->mapping))
            pass->mapping = &found.at[k];
    mapping_verify(pass->mapping);
    for (int k = 0; k < count; k++)
        lanes[k] = pass->routes.at[k].lanes;
    pass->plan =
        plan_new(arena, pass->core,
                 &(struct plan_request){.mappings = &pass->mapping,
                                        .lanes = lanes,
                                        .whole = never,
                                        .held = never,
                                        .fabric = &tiled->config.fabric,
                                        .maxima = maxima_new(arena, pass->core->facts->sizes),
                                        .framings = arena_array(arena, struct framing, count)});

    struct process_modules *modules =
        arena_array(arena, struct process_modules, pass->plan->process_count + 1);

    row.cost = cost_new(arena, pass->plan, netlist_build(arena, pass->plan, "core", modules));
    row.score = shape_score(&row.shape, tile, pass);
    return row;
}

/* Return the candidate with the best tile that is found to fit "bits", or with no pass. */
static struct tiled_row fit(struct tiled *tiled, struct tiled_row candidate, double bits)
{
    struct tiled_row best = {0};
    int64_t tile[MAX_INDICES] = {0}, last[MAX_INDICES] = {0};
    double allowed = bits;

    for (int tries = 0; tries < MOST_TRIES; tries++) {
        shape_search(&candidate.shape, allowed, tile);
        if (tries > 0 && memcmp(tile, last, sizeof tile) == 0)
            break;

        struct tiled_row row = build(tiled, candidate, memcpy(last, tile, sizeof tile));
        double thought = shape_bits(&candidate.shape, tile);
        bool fits = (double)row.cost.ram_bits <= bits;

        if (fits && (!best.pass || row.score < best.score))
            best = row;
        if (fits ? tries > 0 || thought <= (double)row.cost.ram_bits : best.pass != NULL)
            break;
        allowed =
            thought * bits / fmax(1, (double)row.cost.ram_bits) / (tries >= MOST_TRIES / 2 ? 2 : 1);
    }
    return best;
}

static bool is_better(const struct tiled_row *a, const struct tiled_row *b)
{
    if (fabs(a->score - b->score) > TIE)
        return a->score < b->score;
    return a->cost.luts + a->cost.ffs < b->cost.luts + b->cost.ffs;
}

static void insert(struct arena *arena, tiled_rows *rows, struct tiled_row row)
{
    int at = rows->len;

    vec_push(arena, *rows, row);
    for (; at > 0 && is_better(&row, &rows->at[at - 1]); at--)
        rows->at[at] = rows->at[at - 1];
    rows->at[at] = row;
}

/* Fill in the stage's rows within "bits", and return whether it has any. */
static bool rank_stage(struct tiled *tiled, struct tiled_stage *stage, double bits)
{
    tiled_rows order = {0};
    int64_t tile[MAX_INDICES];

    stage->rows = (tiled_rows){0};
    vec_each (row, stage->candidates) {
        shape_search(&row->shape, bits, tile);
        row->score = shape_score(&row->shape, tile, NULL);
        if (shape_bits(&row->shape, tile) <= 2 * bits)
            insert(tiled->arena, &order, *row);
    }
    for (int k = 0; k < order.len && stage->rows.len < MOST_ROWS; k++) {
        struct tiled_row row = fit(tiled, order.at[k], bits);

        if (row.pass)
            insert(tiled->arena, &stage->rows, row);
    }
    if (stage->rows.len == 0 && stage->least.pass)
        insert(tiled->arena, &stage->rows, stage->least);
    return stage->rows.len > 0;
}

/* Cutting a loop takes faces and queues of sizes, so a small stage may need less without. */
static void find_least(struct tiled *tiled, struct tiled_stage *stage)
{
    vec_each (candidate, stage->candidates) {
        int64_t tiles[2][MAX_INDICES] = {{0}};

        shape_least(&candidate->shape, tiles[0]);
        for (int k = 0; k < candidate->tiling->loop_count; k++)
            tiles[1][k] =
                candidate->shape.pinned[k] ? tiles[0][k] : candidate->tiling->loops[k].most;
        for (int k = 0; k < 2; k++) {
            if (stage->least.pass &&
                shape_bits(&candidate->shape, tiles[k]) > (double)stage->least.cost.ram_bits)
                continue;

            struct tiled_row row = build(tiled, *candidate, tiles[k]);

            if (!stage->least.pass || row.cost.ram_bits < stage->least.cost.ram_bits)
                stage->least = row;
        }
    }
}

/* Return a line on each loop that has to stay whole in the smallest design. */
static const char *uncut_loops(const struct tiled *tiled)
{
    struct text text = text_new(tiled->arena);

    vec_each (stage, tiled->stages) {
        const struct tiling *tiling = stage->least.tiling;

        for (const struct tile_loop *loop = tiling->loops;
             loop < tiling->loops + tiling->loop_count; loop++)
            if (loop->obstacle)
                text_printf(&text, "\nnote: stage %s cannot cut %s into tiles, because %s",
                            stage->recurrence->stage->name, loop->name, loop->obstacle);
    }
    return text.at;
}

/* Return the RAM that is left when the engines have theirs, and the stages their least. */
static double size_engines(struct tiled *tiled)
{
    struct bus *bus = &tiled->given.bus;
    double left = (double)tiled->given.max_ram;
    int size = bus_full_engines(bus);

    vec_each (stage, tiled->stages)
        left -= (double)stage->least.cost.ram_bits;
    while (size > LEAST_ENGINES && (double)bus_size_engines(bus, size) >
                                       fmin(left, (double)tiled->given.max_ram / ENGINE_SHARE))
        size--;
    return left - (double)bus_size_engines(bus, size);
}

/*
 * Each stage takes its least, if that is known, and an equal share of what is still "spare". It
 * keeps what its largest row needs, so that no stage's list depends on the row chosen for another.
 */
static bool share_out(struct tiled *tiled, double spare)
{
    vec_each (stage, tiled->stages) {
        double least = (double)stage->least.cost.ram_bits, most = 0;

        if (!rank_stage(tiled, stage,
                        least + spare / (double)(tiled->stages.at + tiled->stages.len - stage)))
            return false;
        vec_each (row, stage->rows)
            most = fmax(most, (double)row->cost.ram_bits);
        spare -= most - least;
    }
    return true;
}

static void find_rows(struct tiled *tiled)
{
    double spare = size_engines(tiled);

    if (spare > 0 && share_out(tiled, spare))
        return;
    vec_each (stage, tiled->stages)
        find_least(tiled, stage);
    spare = size_engines(tiled);
    if (spare < 0)
        diag_fail(EXIT_BAD_INPUT,
                  "%lld bits of RAM are too few: the least that works is --max-ram %.0f\n"
                  "note: fewer PEs, a narrower bus%s need less%s",
                  (long long)tiled->given.max_ram, (double)tiled->given.max_ram - spare,
                  tiled->given.pins.len ? " and a smaller --tile" : " and narrower types",
                  uncut_loops(tiled));
    share_out(tiled, spare);
}

/* An output's default goes into all of it first, unless its stage writes every element. */
static void add_fill(struct tiled *tiled, const struct stored *stored)
{
    int64_t tile[MAX_INDICES], room = FILL_TILE;

    vec_each (stage, tiled->stages)
        if (stage->recurrence->stage->is_formula &&
            stage->recurrence->results.at[0].array == stored->array)
            return;
    for (int dim = stored->array->rank - 1; dim >= 0; dim--) {
        tile[dim] = MIN(stored->array->shape[dim], MIN(room, FILL_ROW));
        room = (int64_t)1 << (wide_clog2(room / tile[dim] + 1) - 1);
    }

    struct pass *pass =
        new_pass(tiled, tiling_of_array(tiled->arena, tiled->recurrences, stored), tile);

    vec_push(tiled->arena, tiled->fills, pass);
}

static void add_stage(struct tiled *tiled, const struct recurrence *recurrence)
{
    struct tiled_stage stage = {.recurrence = recurrence};

    config_read_stage(tiled->arena, tiled->config.options, tiled->recurrences->facts->kernel,
                      recurrence->stage, &stage.own);
    if (stage.own.unpartitioned)
        diag_fail(EXIT_BAD_USAGE,
                  "--array %s has a PE for every line of points, so --interface memory has nothing "
                  "to tile\n"
                  "note: give the array a size, such as 8x8",
                  array_shape_option(tiled->arena, stage.own.shape));
    find_candidates(tiled, &stage);
    vec_push(tiled->arena, tiled->stages, stage);
}

struct tiled *tiled_new(struct arena *arena, const struct facts *facts,
                        const struct options *options)
{
    struct tiled *tiled = arena_make(arena, struct tiled);

    tiled->arena = arena;
    tiled->given = bus_config_read(arena, options);
    tiled->config = config_read(arena, facts->kernel, options);
    tiled->recurrences =
        recurrences_split(arena, recurrences_fetched(arena, facts, tiled->config.readings));
    if (tiled->config.options->dump == DUMP_RECURRENCES)
        recurrences_dump(arena, tiled->recurrences, stderr);
    vec_each (stage, tiled->recurrences->stages)
        add_stage(tiled, *stage);
    vec_each (pin, tiled->given.pins)
        if (!pin->used)
            diag_fail(EXIT_BAD_USAGE,
                      "--tile: no stage%s%s has a loop %s\nnote: `systole map` shows them",
                      pin->stage ? " called " : "", pin->stage ? pin->stage : "", pin->loop);
    vec_each (stored, tiled->recurrences->arrays)
        if (stored->array->kind == ARRAY_OUTPUT && stored->array->has_default)
            add_fill(tiled, stored);
    find_rows(tiled);
    vec_each (stage, tiled->stages) {
        if (stage->own.row > stage->rows.len)
            diag_fail(EXIT_BAD_INPUT,
                      "there is no mapping %d: stage %s has %d\nnote: `systole map` lists them",
                      stage->own.row, stage->recurrence->stage->name, stage->rows.len);
        stage->chosen = MAX(1, stage->own.row) - 1;
    }
    return tiled;
}

const struct legs *tiled_legs(const struct tiled *tiled)
{
    passes all = {0};

    vec_each (fill, tiled->fills)
        vec_push(tiled->arena, all, *fill);
    vec_each (stage, tiled->stages)
        vec_push(tiled->arena, all, stage->rows.at[stage->chosen].pass);
    return legs_new(tiled->arena,
                    itinerary_new(tiled->arena, tiled->recurrences, all, &tiled->given.bus),
                    &tiled->config.fabric);
}

void tiled_free(struct tiled *tiled)
{
    vec_each (pass, tiled->built)
        pass_free(*pass);
    vec_each (tiling, tiled->tilings)
        tiling_free(*tiling);
    recurrences_free(tiled->recurrences);
}
