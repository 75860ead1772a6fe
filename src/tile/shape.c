#include "tile/shape.h"

#include "front/syntax/limits.h"
#include "front/syntax/sizes.h"
#include "tile/machine.h"

#include <math.h>
#include <string.h>

/* What a cycle of the bus costs beside a cycle of the run, and a bit of RAM. */
static const double BUS_PRICE = 1.0 / 16, BIT_PRICE = 1e-11;

/*
 * A block RAM that takes most of a cycle makes the cycle longer: by a factor with a multiplexer
 * after it, and by a share for each bit, as more of them lie further from their users.
 */
static const double STACKED_PERIOD = 1.15, SLOW_BIT_PRICE = 1e-8;

enum { MAX_CHOICES = 80, MAX_ROUNDS = 8, ENGINE_CYCLES = 12 };

/* Whether run-time size number "k" is the length of some array's rows. */
static bool is_row_length(const struct kernel *kernel, int k)
{
    vec_each (array, kernel->arrays) {
        const struct expr *last = (*array)->rank ? (*array)->extent[(*array)->rank - 1] : NULL;

        if (last && last->kind == EXPR_SIZE && last->index == k)
            return true;
    }
    return false;
}

/*
 * Set each size to about its maximum to the power "exponent", and the length of a row to a multiple
 * of "round"; return whether that can be legal.
 */
static bool shrink_sizes(const struct kernel *kernel, double exponent, int64_t round,
                         int64_t *sizes)
{
    for (int64_t unit = 1; unit <= 256; unit *= 2) {
        for (int k = 0; k < kernel->sizes.len; k++) {
            const struct size *size = &kernel->sizes.at[k];
            int64_t step = MAX(unit, is_row_length(kernel, k) ? round : 1);
            int64_t goal = (int64_t)wide_ceil_div(llround(pow((double)size->max, exponent)), step);

            sizes[k] = MAX(size->min, MIN(goal * step, size->max));
        }
        if (kernel_accepts(kernel, sizes))
            return true;
    }
    return false;
}

/* Large problems tend to have rows of round lengths, and small ones any. */
static void add_samples(struct arena *arena, struct shape_goal *goal)
{
    static const double EXPONENTS[MAX_SAMPLES] = {1, 0.75, 0.66, 0.42};
    static const double WEIGHTS[MAX_SAMPLES] = {1, 1, 1, 1.0 / 64};
    static const int64_t ROUNDS[MAX_SAMPLES] = {1, 16, 16, 1};
    const struct tiling *tiling = goal->tiling;
    const struct kernel *kernel = tiling->all->facts->kernel;
    struct machine machine = machine_new(arena, tiling->graph);
    int64_t sizes[MAX_SIZES];

    for (int k = 0; k < (kernel->sizes.len ? MAX_SAMPLES : 1); k++) {
        struct sample_problem sample = {.weight = WEIGHTS[k]};

        if (!shrink_sizes(kernel, EXPONENTS[k], ROUNDS[k], sizes))
            continue;
        machine_set_sizes(&machine, sizes);
        for (int j = 0; j < tiling->count; j++)
            sample.spans[j] = (int64_t)machine_value(&machine, tiling->spans[j]);
        for (int loop = 0; loop < tiling->loop_count; loop++)
            sample.extents[loop] = (int64_t)machine_value(&machine, tiling->loops[loop].extent);
        goal->samples[goal->sample_count++] = sample;
    }
}

struct shape_goal shape_goal_new(struct arena *arena, const struct tiling *tiling,
                                 const struct bus *bus, const struct fabric *fabric,
                                 const struct mapping *mapping)
{
    struct shape_goal goal = {tiling, bus, fabric, .padding = 1, .lag = ENGINE_CYCLES};

    add_samples(arena, &goal);
    for (int loop = 0; loop < tiling->loop_count; loop++)
        goal.pes[loop] = 1;
    if (!mapping)
        return goal;
    for (int a = 0; a < mapping->axis_count; a++) {
        const struct axis *axis = &mapping->axes[a];
        int loop = tiling->loop_count - 1;

        while (mapping->basis->rows[axis->coord].at[loop] == 0 || (loop > 0 && goal.pes[loop] > 1))
            if (--loop <= 0)
                break;
        goal.pes[MAX(0, loop)] *= axis->pes;
        goal.lag += (double)axis->skew * axis->pes;
    }
    goal.padding = (double)mapping->steps;
    for (int loop = 0; loop < tiling->loop_count; loop++)
        goal.padding /= (double)wide_ceil_div(
            mapping->recurrence->stage->indices[loop].range.hi + 1, goal.pes[loop]);
    return goal;
}

static bool is_needed(const struct shape_goal *goal, const struct transfer *transfer,
                      const int64_t *tile)
{
    return transfer->face < 0 || tile[transfer->face] < goal->tiling->loops[transfer->face].most;
}

static double side_length(const struct transfer *transfer, int k, const double *extents)
{
    const struct side *side = &transfer->sides[k];
    struct range offsets = transfer->offsets[side->dim];
    double length = (double)(int64_t)(offsets.hi - offsets.lo + 1);

    if (side->loop >= 0)
        return extents[side->loop];
    for (int loop = 0; loop < MAX_INDICES; loop++)
        length += fabs((double)transfer->slopes[side->dim].at[loop]) * (extents[loop] - 1);
    return length;
}

static double power_above(double value)
{
    return exp2(ceil(log2(value)));
}

static double lanes_of(const struct shape_goal *goal, const struct transfer *transfer, int k,
                       const double *extents)
{
    if (k < transfer->rank - 1 || !transfer->contiguous)
        return 1;
    return fmin(power_above(side_length(transfer, k, extents)),
                fmax(1, (double)goal->bus->bytes / transfer_bytes(transfer)));
}

/* A store holds two tiles, and rounds either its rows or its columns up to a power of two. */
static double bank_words(const struct shape_goal *goal, const struct transfer *transfer,
                         const double *extents, double banks)
{
    double rows = 1, columns = 1;

    for (int k = 0; k < transfer->rank; k++) {
        double lanes = lanes_of(goal, transfer, k, extents);

        *(k ? &columns : &rows) *= ceil(side_length(transfer, k, extents) / lanes) * lanes;
    }
    *(transfer->rank > 1 ? &columns : &rows) = ceil((transfer->rank > 1 ? columns : rows) / banks);
    return 2 * fmin(rows * power_above(columns), power_above(rows) * columns);
}

/* Fill in "extents", and return the words of each total while its terms are in other tiles. */
static double carried_words(const struct tiling *tiling, const int64_t *tile, double *extents)
{
    double results = 1;
    bool carries = false;

    for (int loop = 0; loop < tiling->loop_count; loop++) {
        extents[loop] = (double)tile[loop];
        results *= tiling->loops[loop].reduced ? 1 : extents[loop];
        carries |= tiling->loops[loop].reduced && tile[loop] < tiling->loops[loop].most;
    }
    return carries * results;
}

double shape_bits(const struct shape_goal *goal, const int64_t *tile)
{
    const struct tiling *tiling = goal->tiling;
    double extents[MAX_INDICES] = {0}, carried = carried_words(tiling, tile, extents), bits = 0;

    vec_each (transfer, tiling->transfers)
        if (is_needed(goal, transfer, tile))
            bits += bank_words(goal, transfer, extents, 1) * range_bits(transfer->values);
    vec_each (total, tiling->recurrence->totals)
        bits += carried * range_bits(total->range);
    return bits;
}

static bool is_stacked(const struct shape_goal *goal, double words, struct range values)
{
    return fabric_footing(goal->fabric, (int64_t)fmin(fmax(1, words), INT32_MAX),
                          range_bits(values))
        .stacked;
}

/* A store has about a bank for each lane of its stream, or of the array's edge if more. */
static bool has_stacked_rams(const struct shape_goal *goal, const int64_t *tile)
{
    const struct tiling *tiling = goal->tiling;
    double extents[MAX_INDICES] = {0}, carried = carried_words(tiling, tile, extents), drains = 1;
    bool stacked = false;

    vec_each (transfer, tiling->transfers) {
        double banks = 1;

        for (int k = 0; k < transfer->rank; k++) {
            int loop = transfer->sides[k].loop;

            banks = fmax(fmax(banks, lanes_of(goal, transfer, k, extents)),
                         loop < 0 ? 1 : (double)goal->pes[loop]);
        }
        stacked |= is_needed(goal, transfer, tile) &&
                   is_stacked(goal, bank_words(goal, transfer, extents, banks), transfer->values);
    }
    for (int loop = 0; loop < tiling->loop_count; loop++)
        drains = fmax(drains, tiling->loops[loop].reduced ? 1 : (double)goal->pes[loop]);
    vec_each (total, tiling->recurrence->totals)
        stacked |= is_stacked(goal, ceil(carried / drains), total->range);
    return stacked;
}

/* What one tile takes of an engine, and of the bus. */
struct load {
    double cycles, bus;
};

static void add_load(struct load *load, const struct shape_goal *goal,
                     const struct sample_problem *sample, const struct transfer *transfer,
                     const double *extents)
{
    const struct bus *bus = goal->bus;
    const struct engine *engine = &bus->engines[transfer->writes];
    double runs = 1, length = 1, size = transfer_bytes(transfer);
    double wait = (double)bus->latency + ENGINE_CYCLES, burst = 1 << engine->burst;

    for (int k = 0; k < transfer->rank; k++)
        *(k == transfer->rank - 1 && transfer->contiguous ? &length : &runs) *=
            side_length(transfer, k, extents);
    if (transfer->contiguous && transfer->sides[transfer->rank - 1].loop >= 0) {
        const struct tile_loop *loop =
            &goal->tiling->loops[transfer->sides[transfer->rank - 1].loop];
        const int64_t *span = &sample->spans[loop->first + loop->count - 1];
        double pieces =
            loop->count == 1
                ? 1
                : 1 + (length - 1) / (double)(transfer->folds ? span[0] * span[-1] : span[0]);

        runs *= pieces;
        length /= pieces;
    }

    double words = (length * size + fmax(0, bus->bytes - size) / 2) / bus->bytes;
    double bursts = runs * ceil(fmax(1, words - 0.5) / burst), beats = runs * fmax(1, words);
    double waiting =
        bursts * wait / MIN(OUTSTANDING_BURSTS, transfer->writes ? INT32_MAX : 1 << engine->pieces);

    if (!transfer->writes)
        waiting = fmax(waiting, beats * (wait + fmin(burst, words)) / (1 << engine->words));
    load->bus += beats + BURST_GAP * bursts;
    load->cycles += fmax(beats + BURST_GAP * bursts, waiting);
}

/* Return the steps of the counters of "pass" in a tile with these extents. */
static double built_steps(const struct pass *pass, const int64_t *extents)
{
    struct arena *scratch = arena_new();
    const struct process *process = &pass_pipeline(pass)->process;
    struct machine machine = machine_new(scratch, process->graph);
    int64_t *sizes = arena_array(scratch, int64_t, pass->sizes.len);

    for (int k = 0; k < pass->sizes.len; k++)
        sizes[k] = pass->sizes.at[k].kind == TELLS_EXTENT
                       ? extents[pass->sizes.at[k].which]
                       : pass->core->facts->kernel->sizes.at[k].max;
    machine_set_sizes(&machine, sizes);

    double steps = (double)machine_steps(&machine, process);

    arena_free(scratch);
    return steps;
}

/* Return the steps of all tiles: along each loop from "loop" on, the full ones and the last. */
static double total_steps(const struct pass *pass, const struct sample_problem *sample, int loop,
                          int64_t *extents)
{
    double steps = 0;

    if (loop == pass->tiling->loop_count)
        return built_steps(pass, extents);

    int64_t full = sample->extents[loop] / pass->tile[loop];

    extents[loop] = pass->tile[loop];
    if (full > 0)
        steps += (double)full * total_steps(pass, sample, loop + 1, extents);
    extents[loop] = sample->extents[loop] % pass->tile[loop];
    return steps + (extents[loop] > 0 ? total_steps(pass, sample, loop + 1, extents) : 0);
}

/* The tiles of one problem, on average. */
struct sweep {
    double extents[MAX_INDICES], tiles[MAX_INDICES];
    double count, resumed; /* tiles in all, and with the same results */
    double steps;          /* of one */
    double epochs;         /* runs of tiles that need nothing from each other */
};

static struct sweep sweep_of(const struct shape_goal *goal, const struct sample_problem *sample,
                             const int64_t *tile)
{
    struct sweep sweep = {.count = 1, .resumed = 1, .steps = goal->padding, .epochs = 1};
    int waves = 0;
    double wave = 1;

    for (int loop = goal->tiling->loop_count - 1; loop >= 0; loop--) {
        const struct tile_loop *own = &goal->tiling->loops[loop];
        int64_t pes = goal->pes[loop], full = (sample->extents[loop] - 1) / tile[loop];
        int64_t rest = sample->extents[loop] - full * tile[loop];
        bool carries = own->reach > 0 && tile[loop] < own->most;
        int64_t trips = full * ((tile[loop] - 1) / pes + 1) +
                        ((carries && pes == 1 ? tile[loop] : rest) - 1) / pes + 1;
        double tiles = sweep.tiles[loop] = (double)full + 1;

        sweep.extents[loop] = (double)sample->extents[loop] / tiles;
        sweep.count *= tiles;
        sweep.resumed *= own->reduced ? tiles : 1;
        sweep.steps *= (double)trips / tiles;
        if (carries && waves++ < 2)
            wave += tiles - 1;
        else if (carries)
            sweep.epochs *= tiles;
    }
    sweep.epochs *= wave;
    return sweep;
}

static double sample_cost(const struct shape_goal *goal, const struct sample_problem *sample,
                          const int64_t *tile, const struct pass *built)
{
    struct sweep sweep = sweep_of(goal, sample, tile);
    struct load plain[2] = {{0}}, faces[2] = {{0}};
    double lag = built ? (double)pass_pipeline(built)->last_effect + ENGINE_CYCLES : goal->lag;
    int64_t extents[MAX_INDICES];

    if (built)
        sweep.steps = total_steps(built, sample, 0, extents) / sweep.count;
    vec_each (transfer, goal->tiling->transfers)
        if (transfer->face < 0 || sweep.tiles[transfer->face] > 1)
            add_load(&(transfer->face < 0 ? plain : faces)[transfer->writes], goal, sample,
                     transfer, sweep.extents);

    double in = plain[READS].cycles + faces[READS].cycles,
           in_bus = plain[READS].bus + faces[READS].bus;
    double out = plain[WRITES].cycles + faces[WRITES].cycles;
    double out_bus = plain[WRITES].bus + faces[WRITES].bus;
    /* With two tiles to a store, a tile's load, steps and lag overlap only those of one other. */
    double inner = fmax(fmax(sweep.steps, in), (sweep.steps + in + lag) / 2);
    double outer = fmax(fmax(inner, in_bus + out_bus), fmax(out, (sweep.steps + out + lag) / 2));
    double turnaround = lag + 2 * ((double)goal->bus->latency + ENGINE_CYCLES);
    double cycles = (sweep.count / sweep.resumed - 1) * outer +
                    (sweep.count - sweep.count / sweep.resumed) * inner + in + sweep.steps + out +
                    turnaround +
                    (sweep.epochs - 1) * (turnaround + faces[READS].cycles + faces[WRITES].cycles);

    return cycles + BUS_PRICE * sweep.count * (in_bus + out_bus / sweep.resumed);
}

double shape_score(const struct shape_goal *goal, const int64_t *tile, const struct pass *built)
{
    double sum = 0, weights = 0;

    for (const struct sample_problem *one = goal->samples; one < goal->samples + goal->sample_count;
         one++) {
        sum += one->weight * log(sample_cost(goal, one, tile, built));
        weights += one->weight;
    }
    return sum / weights +
           (goal->fabric->ram_logic > 0 && has_stacked_rams(goal, tile) ? log(STACKED_PERIOD) : 0);
}

/* The sizes worth trying along one loop, in order. */
struct choices {
    int count;
    int64_t sizes[MAX_CHOICES];
};

/* They are the PEs times 1, 2, 3, 4, 6, 8, 12 and so on, and the whole loop. */
static struct choices choices_of(const struct shape_goal *goal, int loop)
{
    const struct tile_loop *own = &goal->tiling->loops[loop];
    struct choices choices = {0};

    for (int64_t trips = 1; !goal->pinned[loop] && !own->obstacle && trips < INT32_MAX;
         trips += MAX(1, ((int64_t)1 << wide_clog2(trips + 1)) / 4))
        if (trips * goal->pes[loop] < own->most && trips * goal->pes[loop] >= own->reach)
            choices.sizes[choices.count++] = trips * goal->pes[loop];
    if (goal->pinned[loop] || choices.count == 0 || own->most <= INT32_MAX)
        choices.sizes[choices.count++] = goal->pinned[loop] ? goal->pinned[loop] : own->most;
    return choices;
}

void shape_least(const struct shape_goal *goal, int64_t *tile)
{
    for (int loop = 0; loop < goal->tiling->loop_count; loop++)
        tile[loop] = choices_of(goal, loop).sizes[0];
}

struct search {
    const struct shape_goal *goal;
    double bits, score;
    struct choices choices[MAX_INDICES];
    int64_t *best;
};

/* Keep "tile" if it is the best so far, and return whether it fits. */
static bool offer(struct search *search, const int64_t *tile)
{
    double bits = shape_bits(search->goal, tile);

    if (bits > search->bits)
        return false;

    double price = search->goal->fabric->ram_logic > 0 ? SLOW_BIT_PRICE : BIT_PRICE;
    double score = shape_score(search->goal, tile, NULL) + price * bits;

    if (score < search->score - 1e-12) {
        search->score = score;
        memcpy(search->best, tile, (size_t)search->goal->tiling->loop_count * sizeof *tile);
    }
    return true;
}

/* Try every pair of sizes along two loops, with the others as they are in the best tile. */
static void try_pair(struct search *search, int a, int b)
{
    int64_t tile[MAX_INDICES];

    memcpy(tile, search->best, (size_t)search->goal->tiling->loop_count * sizeof *tile);
    for (int i = 0; i < search->choices[a].count; i++) {
        for (int j = 0; j < search->choices[b].count; j++) {
            tile[b] = search->choices[b].sizes[j];
            tile[a] = search->choices[a].sizes[i];
            if (!offer(search, tile) || a == b)
                break;
        }
    }
}

/* Start from the best of the tiles that grow along all loops at once, and improve it by pairs. */
void shape_search(const struct shape_goal *goal, double bits, int64_t *tile)
{
    struct search search = {goal, bits, INFINITY, .best = tile};
    int count = goal->tiling->loop_count;
    int64_t trial[MAX_INDICES];

    shape_least(goal, tile);
    for (int loop = 0; loop < count; loop++)
        search.choices[loop] = choices_of(goal, loop);
    for (int64_t side = 1; side <= INT32_MAX; side += MAX(1, side / 3)) {
        for (int loop = 0; loop < count; loop++) {
            const struct choices *choices = &search.choices[loop];

            for (int k = 0; k < choices->count && (k == 0 || choices->sizes[k] <= side); k++)
                trial[loop] = choices->sizes[k];
        }
        offer(&search, trial);
    }
    for (int round = 0; round < MAX_ROUNDS; round++) {
        double before = search.score;

        for (int a = 0; a < count; a++)
            for (int b = count > 1 ? a + 1 : a; b < count; b++)
                try_pair(&search, a, b);
        if (search.score >= before)
            break;
    }
}
