/* The engines of hdl_templates/systole_axi_*.v, the memory and the cores, as counts and times. */
#include "tile/traffic.h"

#include <assert.h>

/* Cycles through the registers of the templates and of a core's streams. */
enum {
    SPLIT_CYCLES = 2,  /* from a piece to its first burst */
    QUEUE_CYCLES = 2,  /* from a push to the word at the head */
    ALIGN_CYCLES = 3,  /* from a word taken to the word put out */
    CREDIT_CYCLES = 3, /* from a commit to the first step that it allows */
    FENCE_CYCLES = 2,  /* from the last reply to what waits for it */
    QUEUE_SLACK = 2,   /* places of a queue of pieces that are kept for those on their way */
};

/* A burst that the memory has taken. */
struct burst {
    int64_t beats;
    int64_t due; /* when its first beat may come, or its reply comes */
};

/* A systole_fifo of pieces, with what is asked of it in this cycle. */
struct queue {
    int waiting;
    bool valid, full, push, pop;
};

struct mover {
    struct piece *pieces;
    int count;
    const struct engine *engine;
    int offered, split, aligned;  /* the pieces that each part has finished with */
    int64_t depth, search_depth;  /* of the walk's last leg, and of the one before */
    int64_t entered_at, taken_at; /* when the last took an entry, and the engine a piece */
    struct queue queue;
    int64_t split_at, stepped_at, popped_at;
    int64_t word, left;              /* of the piece that is being split */
    int64_t steps, made;             /* left of the one being aligned, and its words in memory */
    int64_t stepped;                 /* in all */
    int moved;                       /* visits */
    int64_t queued, claimed;         /* words; and the room that reads have claimed */
    int64_t shown[ALIGN_CYCLES + 1]; /* when the last few words can be taken, the latest first */
    struct burst bursts[OUTSTANDING_BURSTS];
    int64_t issued, served, answered;
};

struct player {
    struct rehearsal *run;
    const struct bus *bus;
    int64_t now, next; /* "next" is when anything can happen again */
    struct mover movers[2];
    int64_t bus_free_at, beats;
    enum direction turn;
    int started, read; /* visits */
};

/* Whether "cycle" has come. If not, it is one to wake up at. */
static bool has_come(struct player *player, int64_t cycle)
{
    if (cycle > player->now)
        player->next = MIN(player->next, cycle);
    return cycle <= player->now;
}

static void move(struct player *player)
{
    player->next = player->now + 1;
}

static bool pop_piece(struct mover *mover)
{
    mover->queue.pop = mover->queue.valid;
    return mover->queue.pop;
}

static void clock_queue(struct player *player, struct mover *mover)
{
    const struct queue old = mover->queue;
    bool loads = old.waiting > 0 && (!old.valid || old.pop);

    mover->queue =
        (struct queue){.waiting = old.waiting + old.push - loads,
                       .valid = loads || (old.valid && !old.pop),
                       .full = old.waiting >= (1 << mover->engine->pieces) - QUEUE_SLACK};
    if (loads || mover->queue.full != old.full)
        move(player);
}

static void push_word(const struct player *player, struct mover *mover, int cycles)
{
    for (int k = ALIGN_CYCLES; k > 0; k--)
        mover->shown[k] = mover->shown[k - 1];
    mover->shown[0] = player->now + cycles;
    mover->queued++;
}

/* Whether "words" of those in the queue can be taken. */
static bool has_words(struct player *player, const struct mover *mover, int64_t words)
{
    int64_t later = mover->queued - words;

    return later >= 0 && (later > ALIGN_CYCLES || has_come(player, mover->shown[later]));
}

static const struct pass *pass_of(const struct player *player, int visit)
{
    return player->run->legs->itinerary->passes.at[player->run->visits.at[visit].pass];
}

static const struct array *stream_of(const struct player *player, enum direction way,
                                     const struct piece *piece)
{
    return player->run->legs->itinerary->walks[way].entries.at[piece->entry].route->stream;
}

/* Return the cycles that a beat takes through the source or the sink of an array. */
static int64_t stream_lag(const struct pass *pass, const struct array *array)
{
    return plan_stream(pass->plan, array)->last_effect;
}

/* Where a tile is one step, its processes start without a register in between. */
static int64_t credit_lag(const struct pass *pass)
{
    return CREDIT_CYCLES - (pass->core && pass->plan->timing.interval == 1);
}

/* Return the visit whose place in the core's stores this one takes, or -1. */
static int visit_before(const struct player *player, int visit)
{
    const struct visit *all = player->run->visits.at;

    return visit >= 2 && all[visit - 2].pass == all[visit].pass ? visit - 2 : -1;
}

/* A core's last sink also waits for the inputs that no result depends on. */
static bool has_all_inputs(struct player *player, int visit, const struct array *stream)
{
    const struct plan *plan = pass_of(player, visit)->plan;

    if (plan_stream(plan, stream) != &plan->pipelines[plan->process_count - 1])
        return true;
    return visit < player->read &&
           has_come(player, player->run->visits.at[visit].read_at + ALIGN_CYCLES + CREDIT_CYCLES +
                                stream_lag(pass_of(player, visit), stream));
}

/* Whether the core has room for the elements of a read, or has those of a write. */
static bool core_is_ready(struct player *player, enum direction way, const struct piece *piece)
{
    const struct pass *pass = pass_of(player, piece->visit);
    const struct array *stream = stream_of(player, way, piece);
    int awaited = way == READS ? visit_before(player, piece->visit) : piece->visit;
    const struct node *commit = stream ? pass_commit(pass, stream) : NULL;

    if (awaited < 0 || !commit)
        return true;
    return awaited < player->started && (way == READS || has_all_inputs(player, awaited, stream)) &&
           has_come(player, player->run->visits.at[awaited].finishes +
                                pass_pipeline(pass)->slots[commit->id].at + credit_lag(pass) +
                                (way == READS ? -1 - ALIGN_CYCLES : stream_lag(pass, stream)));
}

/* Note the visits that are now in a core's stores, or out of them. */
static void note_moved(struct player *player, enum direction way, int64_t cycles)
{
    struct mover *mover = &player->movers[way];
    struct visit *all = player->run->visits.at;

    while (mover->moved < (way == READS ? player->run->visits.len : player->started) &&
           all[mover->moved].ends[way] <=
               mover->stepped + (way == READS ? 0 : all[mover->moved].waiting)) {
        all[mover->moved].moved[way] =
            player->now + cycles + credit_lag(pass_of(player, mover->moved));
        mover->moved++;
    }
    while (player->read < player->run->visits.len &&
           all[player->read].reads <= player->movers[READS].stepped)
        all[player->read++].read_at = player->now;
}

/* Return the first cycle in which a core can know that its sinks have freed a visit's place. */
static int64_t freed_at(const struct player *player, int number)
{
    const struct visit *visit = &player->run->visits.at[number];
    int64_t credits = 2 * (credit_lag(pass_of(player, number)) - 1);

    return MAX(visit->moved[WRITES], visit->finishes + visit->draining + credits);
}

static void start_core(struct player *player)
{
    int before =
        player->started < player->run->visits.len ? visit_before(player, player->started) : -1;

    if (player->started == player->movers[READS].moved || before >= player->movers[WRITES].moved)
        return;

    struct visit *visit = &player->run->visits.at[player->started];
    int64_t start = MAX(visit->moved[READS], player->started ? visit[-1].finishes : 0);

    if (before >= 0 && pass_of(player, before)->core)
        start = MAX(start, freed_at(player, before));
    visit->finishes = (pass_of(player, player->started)->core ? start : player->now) + visit->steps;
    player->started++;
    note_moved(player, WRITES, 0);
    move(player);
}

/* Return the cycle of a step of the walk. It stalls only just after it has put out a piece. */
static int64_t slot_cycle(const struct mover *mover, int64_t slot)
{
    const struct piece *piece = &mover->pieces[mover->offered];

    while (piece > mover->pieces && piece[-1].slot >= slot)
        piece--;
    return piece->listed - (piece->slot - slot);
}

/* Whether the entries' leg stood still, for an earlier entry, as it loaded this piece's tile. */
static bool loads_in_a_stall(const struct mover *mover, const struct piece *piece)
{
    int64_t back = piece->load ? mover->search_depth - piece->load : -1;

    while (back >= 0 && piece > mover->pieces) {
        piece--;
        if (piece->search && back == 0)
            return piece->waited;
        back -= piece->search;
    }
    return false;
}

/*
 * A walk goes on while its skid register has room. The search for the next entry that is not
 * dropped starts when the pieces' leg has loaded the one before. Loading goes on in a stall too.
 */
static void list_piece(struct mover *mover)
{
    struct piece *piece = &mover->pieces[mover->offered];

    piece->slot = piece[-1].slot + 1 + piece->gap;
    piece->listed = MAX(piece[-1].listed, mover->taken_at) + 1 + piece->gap;
    if (!piece->search || !piece->lead)
        return;

    int64_t back = mover->depth + piece->lead;
    int64_t found = mover->entered_at + piece->search - loads_in_a_stall(mover, piece);

    mover->entered_at = MAX(found, slot_cycle(mover, piece->slot - back - 1) + 1);
    piece->waited = mover->entered_at > found;
    piece->slot--;
    piece->listed--;
    while (slot_cycle(mover, piece->slot - back + 1) <= mover->entered_at) {
        piece->slot++;
        piece->listed++;
    }
}

static void take_piece(struct player *player, struct mover *mover, int64_t cycle)
{
    if (++mover->offered < mover->count)
        list_piece(mover);
    mover->taken_at = cycle;
    move(player);
}

static const struct piece *offered_piece(struct player *player, const struct mover *mover)
{
    return mover->offered < mover->count &&
                   has_come(player, MAX(mover->pieces[mover->offered].listed, mover->taken_at) + 1)
               ? &mover->pieces[mover->offered]
               : NULL;
}

/* A read goes to the bursts and into the queue; a write goes into the queue and is aligned. */
static void offer(struct player *player, enum direction way)
{
    struct mover *mover = &player->movers[way];
    const struct piece *piece = offered_piece(player, mover);
    int first = way == READS ? mover->split : mover->aligned;

    if (!piece || piece->fence || first < mover->offered || mover->queue.full ||
        (way == READS && !has_come(player, mover->split_at)))
        return;
    mover->queue.push = way == READS || piece->real;
    take_piece(player, mover, player->now);
}

/* The room that a word leaves is counted a cycle late. */
static bool has_room(struct player *player, const struct mover *mover, int64_t beats)
{
    int64_t spare = (1 << mover->engine->words) - mover->claimed - beats;

    return spare > 0 || (spare == 0 && has_come(player, mover->popped_at + 2));
}

static void split(struct player *player, enum direction way)
{
    struct mover *mover = &player->movers[way];
    const struct bus *bus = player->bus;

    while (mover->split < mover->offered && !mover->pieces[mover->split].real)
        mover->split++;
    if (mover->split == mover->offered || !has_come(player, mover->split_at))
        return;
    if (mover->left == 0) {
        const struct piece *piece = &mover->pieces[mover->split];

        if (way == WRITES && !pop_piece(mover))
            return;
        mover->word = piece->address / bus->bytes;
        mover->left = bus_words(bus, piece->address, piece->bytes);
        mover->split_at = player->now + SPLIT_CYCLES;
        move(player);
        return;
    }

    int64_t page = PAGE_BYTES / bus->bytes;
    int64_t beats = MIN(MIN(mover->left, 1 << mover->engine->burst), page - mover->word % page);

    if (mover->issued - mover->answered == OUTSTANDING_BURSTS ||
        (way == READS ? !has_room(player, mover, beats)
                      : mover->served < mover->issued || !has_words(player, mover, beats)))
        return;
    mover->bursts[mover->issued++ % OUTSTANDING_BURSTS] =
        (struct burst){beats, player->now + 1 + (way == READS ? bus->latency : 0)};
    mover->claimed += beats;
    mover->word += beats;
    mover->left -= beats;
    mover->split += mover->left == 0;
    mover->split_at = player->now + SPLIT_CYCLES + (mover->left > 0);
    move(player);
}

static void align(struct player *player, enum direction way)
{
    struct mover *mover = &player->movers[way];

    while (mover->aligned < mover->offered && mover->pieces[mover->aligned].fence)
        mover->aligned++;
    if (mover->aligned == mover->offered)
        return;

    const struct piece *piece = &mover->pieces[mover->aligned];

    if (mover->steps == 0) {
        if (way == READS && !pop_piece(mover))
            return;
        mover->steps = piece->steps;
        mover->made = piece->real ? bus_words(player->bus, piece->address, piece->bytes) : 0;
        move(player);
        return;
    }

    bool has_word = way == READS ? mover->made > 0 : mover->made == mover->steps;

    if ((mover->steps == piece->steps && !core_is_ready(player, way, piece)) ||
        (has_word && (way == READS ? !has_words(player, mover, 1)
                                   : mover->queued >= (1 << mover->engine->words) + ALIGN_CYCLES)))
        return;
    mover->made -= has_word;
    if (has_word && way == READS) {
        mover->queued--;
        mover->claimed--;
        mover->popped_at = player->now;
    } else if (has_word) {
        push_word(player, mover, ALIGN_CYCLES + 1);
    }
    mover->stepped++;
    mover->stepped_at = player->now;
    mover->aligned += --mover->steps == 0;
    note_moved(player, way,
               way == READS && mover->steps == 0
                   ? ALIGN_CYCLES +
                         stream_lag(pass_of(player, piece->visit), stream_of(player, way, piece))
                   : 0);
    move(player);
}

static bool has_burst(struct player *player, enum direction way)
{
    const struct mover *mover = &player->movers[way];

    return mover->served < mover->issued &&
           has_come(player, mover->bursts[mover->served % OUTSTANDING_BURSTS].due);
}

/* One burst at a time has the bus, and reads and writes take turns. */
static void serve(struct player *player)
{
    struct mover *writes = &player->movers[WRITES];

    if (writes->answered < writes->served &&
        has_come(player, writes->bursts[writes->answered % OUTSTANDING_BURSTS].due)) {
        writes->answered++;
        move(player);
    }
    if (player->beats == 0 && has_come(player, player->bus_free_at)) {
        enum direction way = has_burst(player, !player->turn) ? !player->turn : player->turn;

        if (!has_burst(player, way))
            return;
        player->turn = way;
        player->beats =
            player->movers[way].bursts[player->movers[way].served % OUTSTANDING_BURSTS].beats;
    }
    if (player->beats == 0)
        return;

    struct mover *mover = &player->movers[player->turn];

    if (player->turn == READS)
        push_word(player, mover, QUEUE_CYCLES);
    else
        mover->queued--;
    if (--player->beats == 0) {
        mover->bursts[mover->served++ % OUTSTANDING_BURSTS].due =
            player->now + player->bus->latency;
        mover->answered += player->turn == READS;
        player->bus_free_at = player->now + 1 + BURST_GAP;
    }
    move(player);
}

static void pass_fence(struct player *player)
{
    struct mover *writes = &player->movers[WRITES];
    const struct piece *read = offered_piece(player, player->movers),
                       *write = offered_piece(player, writes);

    if (!read || !write || !read->fence || !write->fence || writes->split < writes->offered ||
        writes->aligned < writes->offered || writes->answered < writes->issued ||
        !has_come(player, writes->stepped_at + ALIGN_CYCLES + 1))
        return;
    for (enum direction way = READS; way <= WRITES; way++)
        take_piece(player, &player->movers[way], player->now + FENCE_CYCLES - 1);
}

int64_t rehearsal_play(struct rehearsal *run)
{
    struct player player = {
        .run = run, run->legs->itinerary->bus, legs_setup_cycles(run->legs) + 1};
    const struct mover *writes = &player.movers[WRITES];

    for (enum direction way = READS; way <= WRITES; way++) {
        leg_list legs = run->legs->walks[way];
        int64_t depth = legs.at[legs.len - 1].pipeline.last_effect;
        struct piece *first = run->pieces[way].at;

        first->listed = player.now + legs_latency(run->legs, way) - 1 + MAX(0, first->search - 2);
        player.movers[way] =
            (struct mover){first,
                           run->pieces[way].len,
                           &player.bus->engines[way],
                           .depth = depth,
                           .search_depth = legs.at[MAX(0, legs.len - 2)].pipeline.last_effect,
                           .entered_at = first->listed - depth - first->lead};
    }
    note_moved(&player, READS, legs_latency(run->legs, WALK_SIZES));
    while (writes->offered < writes->count && player.now < INT64_MAX / 2) {
        player.next = INT64_MAX;
        pass_fence(&player);
        serve(&player);
        for (enum direction way = READS; way <= WRITES; way++) {
            offer(&player, way);
            split(&player, way);
            align(&player, way);
            clock_queue(&player, &player.movers[way]);
        }
        start_core(&player);
        assert(player.next < INT64_MAX);
        player.now = player.next;
    }
    return player.now + FENCE_CYCLES;
}
