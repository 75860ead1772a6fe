/*
 * A prediction lists the pieces of the walks themselves: those of all tiles, or in a long run those
 * of the first and last along each counter and of a few between.
 */
#include "tile/traffic.h"

#include <math.h>

/* About the most words and rows to go through, and the tiles that even so are listed. */
enum { EFFORT = 3000000, ROW_EFFORT = 8, LEAST_VISITS = 27, LEAST_PICKS = 3, OPENING_PICKS = 3 };

/* The beats that wait behind the pipeline of a sink, and in all of one that has a queue. */
enum { SKID_BEATS = 2, QUEUED_BEATS = 17 };

struct lister {
    struct arena *arena;
    const struct itinerary *itinerary;
    struct machine machine;
    struct rehearsal run;
    VEC(const struct walk_counter *) tiles; /* the counters of the epochs and of their tiles */
    int pass;
    struct machine core;
    int64_t *told;                /* the core's sizes */
    int64_t picks;                /* along each counter */
    struct piece next[2];         /* with the cycles that come before it so far */
    int64_t searches[2];          /* cycles of the entries' leg since an entry */
    int64_t steps[2], awaited[2]; /* the latter up to the last piece that a core waits for */
    int64_t *rooms;               /* by entry of the writes */
    double weight, words[2], skipped;
};

static wide value_of(struct lister *lister, const struct node *node)
{
    return machine_value(&lister->machine, node);
}

static void set_counter(struct lister *lister, const struct walk_counter *counter, wide value,
                        wide limit)
{
    machine_set(&lister->machine, counter->count, value);
    machine_set(&lister->machine, counter->last, value == limit);
}

/* Whether a drop that is known by "tier" applies. */
static bool is_dropped(struct lister *lister, const struct walk *walk, enum tier tier)
{
    vec_each (drop, walk->drops)
        if (node_depth(*drop) <= (int)tier && value_of(lister, *drop))
            return true;
    return false;
}

static int64_t beat_words(const struct bus *bus, const struct route *route)
{
    return bus_words(bus, 0, transfer_bytes(route->transfer));
}

/* Return how many steps of an entry's writes can have left their store. */
static int64_t sink_steps(const struct itinerary *itinerary, const struct entry *entry)
{
    if (!entry->route || !entry->route->stream)
        return 0;

    const struct pipeline *sink =
        plan_stream(itinerary->passes.at[entry->pass]->plan, entry->route->stream);

    return (sink->local_enables ? QUEUED_BEATS : sink->last_effect + SKID_BEATS) *
           beat_words(itinerary->bus, entry->route);
}

/* Return how many of the last steps of the writes so far can wait, each in its own sink. */
static int64_t waiting_steps(struct lister *lister)
{
    const struct walk *walk = &lister->itinerary->walks[WRITES];
    int64_t waiting = 0;

    for (int k = 0; k < walk->entries.len; k++)
        lister->rooms[k] = sink_steps(lister->itinerary, &walk->entries.at[k]);
    for (int k = lister->run.pieces[WRITES].len - 1; k >= 0; k--) {
        const struct piece *piece = &lister->run.pieces[WRITES].at[k];

        if (piece->steps > lister->rooms[piece->entry])
            return waiting + lister->rooms[piece->entry];
        lister->rooms[piece->entry] -= piece->steps;
        waiting += piece->steps;
    }
    return waiting;
}

/* Return the cycles from the last step of a visit of so many writes until its stores are empty. */
static int64_t drain_cycles(const struct bus *bus, const struct pass *pass, int64_t writes)
{
    int64_t longest = 1;

    vec_each (route, pass->routes) {
        if (!route->stream || !route->transfer->writes)
            continue;

        const struct pipeline *sink = plan_stream(pass->plan, route->stream);
        const struct node *commit = pass_commit(pass, route->stream);
        int64_t filled = commit ? pass_pipeline(pass)->slots[commit->id].at : 0;
        int64_t beats =
            MIN(sink->process.steps, (int64_t)wide_ceil_div(writes, beat_words(bus, route)));

        vec_each (effect, sink->process.effects)
            if ((*effect)->op == OP_COMMIT)
                longest = MAX(longest, filled + beats + sink->slots[(*effect)->id].at);
    }
    return longest;
}

/* systole_axi_align needs a step for each word that it takes, and one to flush what spills. */
static int64_t align_steps(const struct bus *bus, int64_t from, int64_t to, int64_t bytes,
                           bool flushes)
{
    int64_t words = bus_words(bus, from, bytes);
    int64_t in_last = MIN(bytes, (from + bytes - 1) % bus->bytes + 1);

    return words + (flushes && bus_words(bus, to + bytes - in_last, in_last) > 1);
}

static void add_piece(struct lister *lister, enum direction way)
{
    struct node *const *fields = lister->itinerary->walks[way].outputs.at;
    const struct bus *bus = lister->itinerary->bus;
    struct piece piece = lister->next[way];

    piece.visit = lister->run.visits.len;
    piece.fence = value_of(lister, fields[FIELD_FENCE]);
    if (!piece.fence) {
        piece.real = value_of(lister, fields[FIELD_REAL]);
        piece.address =
            piece.real ? (int64_t)(value_of(lister, fields[FIELD_ADDRESS]) % PAGE_BYTES) : 0;
        piece.bytes = (int64_t)value_of(lister, fields[FIELD_BYTES]);
        piece.entry = (int)value_of(lister, fields[FIELD_ENTRY]);

        int64_t place = (int64_t)value_of(lister, fields[FIELD_PLACE]);

        piece.steps = way == READS ? align_steps(bus, piece.address, place, piece.bytes,
                                                 value_of(lister, fields[FIELD_ENDS]))
                                   : align_steps(bus, place, piece.address, piece.bytes, true);
        lister->steps[way] += piece.steps;

        const struct entry *entry = &lister->itinerary->walks[way].entries.at[piece.entry];

        if (way == WRITES ||
            pass_commit(lister->itinerary->passes.at[entry->pass], entry->route->stream))
            lister->awaited[way] = lister->steps[way];
    }
    if (piece.real)
        lister->words[way] += lister->weight * (double)bus_words(bus, piece.address, piece.bytes);
    lister->next[way] = (struct piece){0};
    vec_push(lister->arena, lister->run.pieces[way], piece);
}

static void lose_cycle(struct lister *lister, enum direction way, enum tier tier)
{
    if (tier == TIER_PIECE || lister->itinerary->walks[way].counters[TIER_PIECE].len == 0) {
        lister->next[way].gap++;
        lister->next[way].lead++;
    } else {
        lister->searches[way]++;
    }
}

/* List the pieces from counter "k" of "tier" inwards. A tier takes a cycle to load its limits. */
static void list_pieces(struct lister *lister, enum direction way, enum tier tier, int k)
{
    const struct walk *walk = &lister->itinerary->walks[way];

    if (k < walk->counters[tier].len) {
        wide limit = value_of(lister, walk->counters[tier].at[k].limit);

        if (k == 0)
            lose_cycle(lister, way, tier);
        if (k == 0 && tier == TIER_ENTRY)
            lister->next[way].load = lister->searches[way];
        for (wide value = 0; value <= limit; value++) {
            set_counter(lister, &walk->counters[tier].at[k], value, limit);
            list_pieces(lister, way, tier, k + 1);
        }
    } else if (is_dropped(lister, walk, tier)) {
        lose_cycle(lister, way, tier);
    } else if (tier == TIER_ENTRY) {
        lister->next[way].search += lister->searches[way] + 1;
        lister->searches[way] = 0;
        lister->next[way].lead = 0;
        list_pieces(lister, way, TIER_PIECE, 0);
    } else {
        add_piece(lister, way);
    }
}

static void add_visit(struct lister *lister)
{
    const struct pass *pass = lister->itinerary->passes.at[lister->pass];
    struct visit visit = {.weight = lister->weight, .pass = lister->pass};
    int64_t written = lister->steps[WRITES];

    for (enum direction way = READS; way <= WRITES; way++) {
        list_pieces(lister, way, TIER_ENTRY, 0);
        visit.ends[way] = lister->awaited[way];
    }
    visit.reads = lister->steps[READS];
    if (visit.ends[WRITES] == written) {
        lister->skipped += (lister->weight - 1) * (pass->routes.len + 1);
        return;
    }
    if (pass->core) {
        for (int k = 0; k < pass->sizes.len; k++)
            lister->told[k] =
                (int64_t)value_of(lister, lister->itinerary->walks[WALK_SIZES].outputs.at[1 + k]);
        machine_set_sizes(&lister->core, lister->told);
        visit.steps = machine_steps(&lister->core, &pass_pipeline(pass)->process);
        visit.waiting = waiting_steps(lister);
        visit.draining = drain_cycles(lister->itinerary->bus, pass, visit.ends[WRITES] - written);
    }
    vec_push(lister->arena, lister->run.visits, visit);
}

static void list_tiles(struct lister *lister, int k)
{
    if (k == lister->tiles.len) {
        add_visit(lister);
        return;
    }

    int64_t limit = (int64_t)value_of(lister, lister->tiles.at[k]->limit);
    int64_t picks = MIN(limit + 1, lister->picks), opening = MIN(OPENING_PICKS, picks - 2);
    double weight = lister->weight,
           share = (double)(limit - opening) / (double)(picks - 1 - opening);

    for (int64_t pick = 0; pick < picks; pick++) {
        bool between = pick >= opening && pick < picks - 1;
        int64_t value = between ? opening + (int64_t)(((double)(pick - opening) + 0.5) * share)
                        : pick < opening ? pick
                                         : limit;

        lister->weight = between ? weight * share : weight;
        set_counter(lister, lister->tiles.at[k], value, limit);
        list_tiles(lister, k + 1);
    }
    lister->weight = weight;
}

/* Return the most values along each counter with which a pass stays within its share of effort. */
static int64_t count_picks(const struct lister *lister, const struct pass *pass,
                           const int64_t *sizes)
{
    const struct tiling *tiling = pass->tiling;
    struct machine machine = machine_new(lister->arena, tiling->graph);
    double effort = pass->core ? ROW_EFFORT : (double)EFFORT / LEAST_VISITS, tiles[MAX_INDICES];
    int64_t picks = LEAST_PICKS;

    vec_each (route, pass->routes) {
        if (!route->stream)
            continue;

        int64_t row = route->contiguous ? route->stream->shape[route->stream->rank - 1] : 1;

        effort +=
            (double)route->stream->count * (1.0 / route->lanes + (double)ROW_EFFORT / (double)row);
    }
    machine_set_sizes(&machine, sizes);
    for (int loop = 0; loop < tiling->loop_count; loop++)
        tiles[loop] = (double)wide_ceil_div(machine_value(&machine, tiling->loops[loop].extent),
                                            pass->tile[loop]);
    for (;;) {
        int64_t more = picks + 1 + picks / 8;
        double visits = 1;

        for (int loop = 0; loop < tiling->loop_count; loop++)
            visits *= fmin(tiles[loop], (double)more);
        if (picks > EFFORT ||
            visits > fmax(LEAST_VISITS, EFFORT / effort / lister->itinerary->passes.len))
            return picks;
        picks = more;
    }
}

static void list_run(struct lister *lister, const int64_t *sizes)
{
    const struct itinerary *itinerary = lister->itinerary;
    const struct walk *walk = itinerary->walks;
    int64_t *registers = arena_array(lister->arena, int64_t, itinerary->map.registers.len);

    for (int k = 0; k < itinerary->map.registers.len; k++)
        if (itinerary->map.registers.at[k].kind == REGISTER_SIZE)
            registers[k] = sizes[itinerary->map.registers.at[k].index];
    machine_set_sizes(&lister->machine, registers);
    lister->rooms = arena_array(lister->arena, int64_t, walk[WRITES].entries.len);
    for (enum tier tier = TIER_EPOCH; tier <= TIER_TILE; tier++)
        vec_each (counter, walk->counters[tier])
            vec_push(lister->arena, lister->tiles, counter);
    for (lister->pass = 0; lister->pass < itinerary->passes.len; lister->pass++) {
        const struct pass *pass = itinerary->passes.at[lister->pass];

        vec_each (counter, walk->counters[TIER_PASS])
            set_counter(lister, counter, lister->pass, itinerary->passes.len - 1);
        if (pass->core)
            lister->core = machine_new(lister->arena, pass_pipeline(pass)->process.graph);
        lister->told = arena_array(lister->arena, int64_t, pass->sizes.len);
        lister->picks = count_picks(lister, pass, sizes);
        list_tiles(lister, 0);
    }
}

static int64_t rounded(double amount)
{
    return llround(fmin(amount, (double)(INT64_MAX / 2)));
}

struct traffic traffic_predict(const struct legs *legs, const int64_t *sizes)
{
    struct arena *arena = arena_new();
    const struct itinerary *itinerary = legs->itinerary;
    const struct kernel *kernel = itinerary->passes.at[0]->tiling->all->facts->kernel;
    struct lister lister = {
        arena, itinerary, machine_new(arena, itinerary->graph), {.legs = legs}, .weight = 1};
    int64_t *given = arena_array(arena, int64_t, kernel->sizes.len);

    for (int k = 0; k < kernel->sizes.len; k++)
        given[k] = sizes ? sizes[k] : kernel->sizes.at[k].max;
    list_run(&lister, given);

    double cycles = (double)rehearsal_play(&lister.run) + lister.skipped, steps = 0;

    vec_each (visit, lister.run.visits) {
        if (visit > lister.run.visits.at)
            cycles += (visit->weight - 1) * (double)(visit->finishes - visit[-1].finishes);
        steps += visit->weight * (double)visit->steps;
    }
    arena_free(arena);
    return (struct traffic){rounded(cycles), rounded(lister.words[READS] * itinerary->bus->bytes),
                            rounded(lister.words[WRITES] * itinerary->bus->bytes), rounded(steps)};
}
