/*
 * The latency of a lone problem, by playing its claims and commits against each other. A window of
 * many blocks is played in fewer, larger ones, so the time taken does not grow with the problem.
 */
#include "hw/timing.h"

enum { MOST_BLOCKS = 4096 };

struct player {
    const struct port *port;
    const struct player *partner;
    int leader;    /* the process that it starts after, or -1 */
    int64_t room;  /* the rows that it may be ahead of its partner */
    int64_t group; /* blocks played as one */
    int64_t groups, claimed, committed;
    int64_t *visible; /* per group: the cycle from which its commit is seen */
};

struct runner {
    VEC(struct player *) players;
    bool started;
    int64_t start; /* the cycle of its first step */
    int64_t delay; /* its cycle less its position */
};

struct game {
    const struct timing *timing;
    struct runner *runners;
};

static int64_t last_block(const struct player *player, int64_t group)
{
    return MIN((group + 1) * player->group, player->port->window.blocks) - 1;
}

/* Return the cycle from which "player" may have "rows", or -1 if that is not known yet. */
static int64_t available(const struct player *player, int64_t rows)
{
    const struct player *partner = player->partner;

    if (rows <= player->room)
        return 0;

    int64_t block = window_find(&partner->port->window, OP_COMMIT, rows - player->room);
    int64_t group = MIN(block, partner->port->window.blocks - 1) / partner->group;

    return group < partner->committed ? partner->visible[group] : -1;
}

static bool start(const struct game *game, int process)
{
    struct runner *runner = &game->runners[process];
    int64_t delay = game->timing->pipelines[process].process.held ? 0 : game->timing->admission;

    vec_each (player, runner->players) {
        int64_t cycle = available(*player, (*player)->port->first);
        int leader = (*player)->leader;

        if (cycle < 0 || (leader >= 0 && !game->runners[leader].started))
            return false;
        if (leader >= 0)
            delay = MAX(delay, game->runners[leader].start + FOLLOW_CYCLES);
        delay = MAX(delay, cycle ? cycle + 2 - (game->timing->interval == 1) : 0);
    }
    runner->started = true;
    runner->start = runner->delay = delay;
    return true;
}

/* Return the cycles that "steps" take, where a gearbox spreads them out. */
static int64_t cycles_of(const struct process *process, int64_t steps)
{
    return steps + (int64_t)((wide)MIN(steps + 1, process->steps) *
                             MAX(0, process->beats.cycles - process->steps) / process->steps);
}

/* Return the player with the process's next event, and set "*claims" and "*position"; or NULL. */
static struct player *next_event(const struct game *game, int process, bool *claims,
                                 int64_t *position)
{
    struct player *next = NULL;
    int lag = game->timing->pipelines[process].claim_lag - 1;

    for (int k = 0; k < 2 * game->runners[process].players.len; k++) {
        struct player *player = game->runners[process].players.at[k / 2];
        const struct port *port = player->port;
        bool claim = k % 2;
        int64_t at = claim ? window_step(&port->window, player->claimed * player->group) +
                                 port->claim_at + lag
                           : port_commit_position(port, last_block(player, player->committed));

        if ((claim ? player->claimed : player->committed) == player->groups)
            continue;
        if (!next || at < *position || (at == *position && !claim)) {
            next = player;
            *claims = claim;
            *position = at;
        }
    }
    if (next)
        *position = cycles_of(&game->timing->pipelines[process].process, *position);
    return next;
}

/* Play a process until it has to wait; return whether it got anywhere. */
static bool play(const struct game *game, int process)
{
    struct runner *runner = &game->runners[process];
    bool moved = !runner->started && start(game, process), claims = false;
    bool restarts_late = game->timing->pipelines[process].local_enables;
    int64_t position = 0;

    for (struct player *player;
         runner->started && (player = next_event(game, process, &claims, &position));
         moved = true) {
        if (!claims) {
            player->visible[player->committed++] = runner->delay + position + 1;
            continue;
        }

        int64_t cycle =
            available(player, window_claim(&player->port->window, player->claimed * player->group));

        if (cycle < 0)
            break;
        runner->delay = MAX(runner->delay, cycle + restarts_late - position);
        player->claimed++;
    }
    return moved;
}

static void add_players(struct arena *arena, const struct game *game, const struct flow *flow)
{
    struct player *players = arena_array(arena, struct player, 2);
    int64_t spare = 0;

    for (int end = WRITER; end <= READER; end++) {
        const struct window *window = &flow->ports[end].window;
        struct player *player = &players[end];

        player->port = &flow->ports[end];
        player->partner = &players[!end];
        player->leader = end == READER ? flow->leader : -1;
        vec_push(arena, game->runners[player->port->process].players, player);
        player->group = (window->blocks - 1) / MOST_BLOCKS + 1;
        player->groups = (window->blocks - 1) / player->group + 1;
        player->claimed = player->port->claims ? 0 : player->groups;
        player->visible = arena_array(arena, int64_t, player->groups);
        spare = MAX(spare, player->group > 1 ? 16 * (window->total / MOST_BLOCKS + 1) : 0);
    }
    players[WRITER].room = flow->depth + spare;
}

int64_t timing_latency(struct arena *arena, const struct timing *timing)
{
    if (timing->latency)
        return timing->latency;

    struct game game = {timing, arena_array(arena, struct runner, timing->process_count)};
    int64_t latency = 0;

    for (int ring = 0; ring < timing->flow_count; ring++)
        add_players(arena, &game, &timing->flows[ring]);
    for (bool moved = true; moved;) {
        moved = false;
        for (int process = 0; process < timing->process_count; process++)
            moved |= play(&game, process);
    }
    for (int process = 0; process < timing->process_count; process++) {
        const struct pipeline *pipeline = &timing->pipelines[process];

        if (pipeline->process.kind == PROCESS_SINK)
            latency = MAX(latency, game.runners[process].delay + pipeline->process.beats.cycles +
                                       pipeline->process.beats.geared + pipeline->last_effect + 1 +
                                       pipeline->local_enables);
    }
    return latency;
}
