/* How deep each ring is: enough for the interval and for every run-time size, and little more. */
#include "hw/timing.h"

#include "ir/recur/sets.h"

/* With more sizes than this, only the corners next to the least and the largest are tried. */
enum { ALL_CORNERS = 4 };

/* A base that wraps takes about so many LUTs. A bank of few words gains nothing by being exact. */
enum { BASE_LUTS = 32, FEW_WORDS = 256 };

/* Whether the ends of flow "own" are also joined by other flows, in either direction. */
static bool is_on_loop(struct arena *arena, const struct timing *timing, int own)
{
    bool *reached = arena_array(arena, bool, timing->process_count);

    reached[timing->flows[own].ports[WRITER].process] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (int k = 0; k < timing->flow_count; k++) {
            bool *a = &reached[timing->flows[k].ports[WRITER].process];
            bool *b = &reached[timing->flows[k].ports[READER].process];

            if (k != own && *a != *b)
                grew = *a = *b = true;
        }
    }
    return reached[timing->flows[own].ports[READER].process];
}

/* Return legal sizes, each in turn as large as it can be if its bit is set, or else as small. */
static struct node **corner_sizes(const struct network *network, uint64_t corner)
{
    int count = network->facts->kernel->sizes.len;
    struct node **sizes = arena_array(network->sizes->arena, struct node *, count);
    isl_set *left = set_with_sizes(isl_set_from_params(isl_set_copy(network->facts->sizes)));

    for (int k = 0; k < count; k++) {
        struct range range = set_index_bounds(left, k);
        wide value = corner >> k % 64 & 1 ? range.hi : range.lo;

        sizes[k] = node_const(network->sizes, value);
        left = isl_set_fix_val(left, isl_dim_set, (unsigned)k,
                               val_from_wide(network->facts->isl, value));
    }
    isl_set_free(left);
    return sizes;
}

/*
 * Where paths meet again, one must hold what the other is working on, at any size. That is the most
 * at any corner of the sizes, and on top what the pipelines hold at the least, where blocks are
 * shortest.
 */
static void cover_corners(struct arena *arena, const struct timing *timing,
                          const struct buffers *buffers, const struct network *network, wide *rows)
{
    int count = network->facts->kernel->sizes.len;
    int corners = count <= ALL_CORNERS ? 1 << count : 2 * count + 2;
    wide *least = NULL, *most = arena_array(arena, wide, timing->flow_count);

    for (int k = 0; k < corners; k++) {
        uint64_t single = k < 2 ? 0 : (uint64_t)1 << (k / 2 - 1) % 64;
        uint64_t corner = count <= ALL_CORNERS ? (uint64_t)k : k % 2 ? ~single : single;
        struct timing other = timing_at(arena, timing, buffers, corner_sizes(network, corner));
        wide *live = timing_live_rows(arena, &other);

        least = least ? least : live;
        vec_each (ring, buffers->rings)
            most[(*ring)->id] = MAX(most[(*ring)->id], live[(*ring)->id]);
    }
    vec_each (ring, buffers->rings) {
        int id = (*ring)->id;

        if (rows[id])
            rows[id] = most[id] + least[id];
    }
}

static bool follows_sizes(const struct process *process)
{
    for (int level = 0; level < process->level_count; level++)
        if (process->counters[level].limit)
            return true;
    return false;
}

/*
 * Return the rows with which no run-time size can stop both ends. A ring that does not slide holds
 * a whole problem, and two if they may be short, so that one need not drain before the next.
 */
static wide safe_rows(const struct timing *timing, const struct ring *ring, wide on_loop)
{
    const struct port *ports = timing->flows[ring->id].ports;
    int64_t total = ring->windows[WRITER].total;

    if (!ring->slides)
        return (wide)total *
               (1 + (follows_sizes(&timing->pipelines[ports[WRITER].process].process) ||
                     follows_sizes(&timing->pipelines[ports[READER].process].process)));

    wide rows = port_flight(&ports[WRITER]) + ring->granule - 1 +
                MAX(port_flight(&ports[READER]), ports[READER].first);

    return MIN(total, MAX(rows, on_loop));
}

/* Return the least depth with which a row is never twice that past its base. */
static wide least_wrapping(const struct ring *ring)
{
    wide rows = 0;

    for (int end = WRITER; end <= READER; end++) {
        const struct window *window = &ring->windows[end];
        bool aligned = window->slope % ring->granule == 0 && window->rest.lo % ring->granule == 0;
        wide width = window->rest.hi - MIN(0, window->rest.lo) + 1 + (aligned ? 0 : ring->granule);

        if (window->denominator > 1)
            return WIDE_MAX / 2;
        rows = MAX(rows, MIN(width + window->slope, window->stride));
    }
    return ring->slides ? rows : MAX(rows, ring->windows[WRITER].stride);
}

/* Return the bits of a ring's stores, and for each that costs logic the price of that. */
static wide price(const struct buffers *buffers, const struct ring *ring, struct folding folding,
                  int bits_per_lut)
{
    wide sum = folding.wraps ? BASE_LUTS * bits_per_lut : 0;

    vec_each (store, buffers->stores) {
        if ((*store)->ring != ring)
            continue;

        struct layout layout = store_layout(*store, folding);
        int lanes = lanes_total(&(*store)->lanes[WRITER]) + lanes_total(&(*store)->lanes[READER]);
        int luts = folding.wraps * 2 * wide_clog2(folding.depth) +
                   folding.packed * wide_clog2(layout.words);

        sum = wide_add(
            sum, wide_mul(MAX(layout.words, bits_per_lut ? FEW_WORDS : 0), store_bits(*store)));
        sum = wide_add(sum, (wide)(luts * lanes + folding.packed * BASE_LUTS) * bits_per_lut);
    }
    return sum;
}

/* Return the cheapest way to hold "rows". */
static struct folding fold(const struct buffers *buffers, const struct ring *ring, wide rows,
                           int bits_per_lut)
{
    int64_t stride = ring->windows[WRITER].stride, granule = ring->granule;
    wide power = (wide)granule << wide_clog2(wide_ceil_div(rows, granule));
    wide laps = ring_is_dense(ring) ? power : wide_ceil_div(rows, stride) * stride;
    wide exact = wide_ceil_div(MAX(rows, least_wrapping(ring)), granule) * granule;
    wide plain = ring->paired ? laps : MIN(MIN(power, laps), INT64_MAX / 4);
    struct folding best = {.depth = (int64_t)plain};

    for (int way = 1; way < 4 && plain < INT32_MAX && !ring->paired; way++) {
        struct folding other = {.wraps = way & 2, .packed = way & 1};

        other.depth = (int64_t)(other.wraps ? MIN(exact, plain) : plain);
        if ((!other.wraps || (other.depth < plain && !ring->held)) &&
            price(buffers, ring, other, bits_per_lut) < price(buffers, ring, best, bits_per_lut))
            best = other;
    }
    return best;
}

bool timing_choose_depths(struct arena *arena, struct timing *timing, const struct buffers *buffers,
                          const struct network *network, int bits_per_lut)
{
    bool sized = network->facts->kernel->sizes.len > 0, loops = false, changed = false;
    wide *live = timing_live_rows(arena, timing);
    wide *on_loop = arena_array(arena, wide, timing->flow_count);

    vec_each (ring, buffers->rings)
        loops |= on_loop[(*ring)->id] =
            sized && (*ring)->slides && is_on_loop(arena, timing, (*ring)->id);
    if (loops)
        cover_corners(arena, timing, buffers, network, on_loop);
    vec_each (each, buffers->rings) {
        struct ring *ring = *each;
        wide total = ring->windows[WRITER].total, rows = live[ring->id] + (ring->whole ? total : 0);
        bool assumed = ring->folding.wraps || ring->folding.packed;

        if (sized)
            rows = MAX(rows, safe_rows(timing, ring, on_loop[ring->id]));
        /* A late writer may begin a problem without room for it, with the last one unfinished. */
        if (ring->late)
            rows += timing->flows[ring->id].ports[WRITER].cover;
        ring->needed =
            MIN(MAX(ring->needed, ring->held || ring->paired ? 2 * total : rows), INT64_MAX / 4);
        if (ring->needed > ring->folding.depth) {
            ring->folding = fold(buffers, ring, ring->needed, bits_per_lut);
            changed |= assumed || ring->folding.wraps || ring->folding.packed;
        }
        timing->flows[ring->id].depth = ring->folding.depth;
    }
    return changed;
}
