#include "dataflow/buffer/lines.h"

#include "ir/graph/linear.h"

enum { MAX_LINES = 64, MAX_LANES_IN_LINE = 256 };

/* What is added to the centre of a subscript, and the lane or inner counter that it varies with. */
struct tap {
    struct node *offset, *leaf;
};

struct sketch {
    struct arena *arena;
    struct network *network;
    const struct stored *stored;
    const struct process *reader;
    nodes reads;
    struct line_buffer *buffer;
    int level;   /* the reader's counter for the lines */
    wide stride; /* the lines from one of its values to the next */
    struct range offsets;
    VEC(struct tap) taps;
    int widest; /* the most values of a tap's leaf */
    struct array *window;
};

static struct node *centre_of(const struct sketch *sketch, struct node *subscript)
{
    struct graph *graph = sketch->reader->graph;
    struct linear form = linear_of(graph->arena, subscript);

    vec_each (term, form.terms)
        if (bounds_of(term->atom, OP_COUNTER).coefs[sketch->level] != 0)
            return term->coef == sketch->stride && term->atom->op != OP_DIV
                       ? node_with(graph, OP_MUL, term->atom, term->coef)
                       : NULL;
    return NULL;
}

/* Set "*leaf" to the only leaf of "node" other than the lines' counter and the sizes. */
static bool find_leaf(const struct sketch *sketch, struct node *node, struct node **leaf, int *fuel)
{
    bool own = node->op == OP_COUNTER && node->value == sketch->level;

    if (node->op == OP_POSITION || (node->op == OP_COUNTER && !own)) {
        *leaf = *leaf ? *leaf : node;
        return *leaf == node && node->range.hi < MAX_LINES;
    }
    for (int k = 0; k < node->arg_count; k++)
        if (--*fuel < 0 || !find_leaf(sketch, node->args[k], leaf, fuel))
            return false;
    return own || node->op <= OP_TABLE || node->op == OP_SIZE;
}

/* Return the number of the tap that serves "read", or -1 if none can. */
static int tap_of(struct sketch *sketch, const struct node *read)
{
    struct node *subscript = read->args[sketch->buffer->dim];
    struct node *centre = centre_of(sketch, subscript);
    int fuel = 1000;

    if (!centre || read->value != sketch->reads.at[0]->value)
        return -1;

    struct tap tap = {node_binary(sketch->reader->graph, OP_SUB, subscript, centre), NULL};

    for (int k = 0; k < sketch->taps.len; k++)
        if (sketch->taps.at[k].offset == tap.offset)
            return k;
    if (!find_leaf(sketch, tap.offset, &tap.leaf, &fuel))
        return -1;
    sketch->offsets =
        sketch->taps.len ? range_hull(sketch->offsets, tap.offset->range) : tap.offset->range;
    sketch->widest = MAX(sketch->widest, tap.leaf ? (int)tap.leaf->range.hi + 1 : 1);
    vec_push(sketch->arena, sketch->taps, tap);
    return sketch->taps.len - 1;
}

/* The lines are the first subscript that is more than one counter. Return whether it has taps. */
static bool find_taps(struct sketch *sketch)
{
    const struct process *reader = sketch->reader;
    int *dim = &sketch->buffer->dim;

    for (; *dim < sketch->stored->array->rank - 1; ++*dim) {
        struct bounds bounds = window_bounds(reader, sketch->reads, *dim);

        while (sketch->level < reader->level_count && reader->counters[sketch->level].trip == 1)
            sketch->level++;
        if (sketch->stored->array->shape[*dim] == 1)
            continue;
        if (sketch->level == reader->level_count || bounds.coefs[sketch->level] <= 0 ||
            bounds.denominator > 1)
            return false;
        sketch->stride = bounds.coefs[sketch->level];
        vec_each (read, sketch->reads)
            if (tap_of(sketch, *read) < 0)
                return false;
        if (sketch->offsets.hi > sketch->offsets.lo)
            return sketch->offsets.hi - sketch->offsets.lo <= MAX_LINES;
        sketch->taps.len = 0;
        sketch->level++;
    }
    return false;
}

/* Lines must go on coming out for as long as a read may be within the array. */
static void choose_lookahead(struct sketch *sketch, int reader)
{
    const struct network *network = sketch->network;
    struct line_buffer *buffer = sketch->buffer;
    struct graph *graph = network->sizes;
    struct node *past =
        node_add_scaled(graph, node_const(graph, sketch->offsets.hi + 1), sketch->stride,
                        network_limit(network, reader, sketch->level));

    past = node_binary(graph, OP_SUB, past, network_extent(network, sketch->stored, buffer->dim));
    buffer->lines = (int)(sketch->offsets.hi - sketch->offsets.lo);

    int after = (int)MAX(0, MIN(buffer->lines, network_most(network, past)));

    buffer->ahead = (int)MAX(0, MIN(after, sketch->offsets.hi));
    buffer->extra = after - buffer->ahead;
}

/* Return a process that counts "stored" in row-major order, and fill in its subscripts. */
static struct process nest_of(const struct sketch *sketch, const struct stored *stored,
                              enum process_kind kind, struct node **subscripts)
{
    int rank = sketch->stored->array->rank, lanes = sketch->buffer->lanes;
    struct process process = {.kind = kind,
                              .name = sketch->buffer->name,
                              .size = {lanes, kind == PROCESS_TAPS ? sketch->widest : 1},
                              .level_count = rank,
                              .steps = 1,
                              .graph = graph_new(sketch->arena)};
    struct graph *graph = process.graph;

    for (int dim = 0; dim < rank; dim++) {
        int per_step = dim == rank - 1 ? lanes : 1;
        int64_t trip = (stored->array->shape[dim] - 1) / per_step + 1;
        struct node *extent =
            process_sized(&process, network_extent(sketch->network, stored, dim), ZONE_STATIC);

        process.counters[dim] = (struct counter){
            .name = dim == sketch->buffer->dim ? "line" : arena_printf(graph->arena, "dim%d", dim),
            .trip = trip,
            .least_trip = trip};
        process_vary_trip(&process, dim,
                          node_with(graph, OP_DIV, node_with(graph, OP_SUB, extent, 1), per_step),
                          1);
        process.steps *= trip;
        subscripts[dim] = process_counter(&process, dim, ZONE_HEAD);
    }
    subscripts[rank - 1] =
        node_add_scaled(graph, process_position(&process, 0, 1), lanes, subscripts[rank - 1]);
    return process;
}

static struct place lanes_of(const struct process *process, bool taps)
{
    return (struct place){ZONE_HEAD, {process->size[0] > 1, taps && process->size[1] > 1}};
}

static struct node *push(const struct process *process, const struct line_buffer *buffer,
                         struct node *element)
{
    struct node *args[] = {
        process_active(process, ZONE_HEAD), element,
        node_named(process_last(process, buffer->dim + 1, process->level_count, ZONE_HEAD),
                   "line ends"),
        node_named(process_last(process, buffer->dim, process->level_count, ZONE_HEAD),
                   "image ends")};

    return node_make(process->graph, (struct node){.op = OP_SEND,
                                                   .ref = buffer,
                                                   .arg_count = 4,
                                                   .args = args,
                                                   .place = lanes_of(process, false)});
}

/* Return the process that reads the array back in order, to fill the lines. */
static struct process relay(const struct sketch *sketch)
{
    struct node *subscripts[MAX_RANK], read = *sketch->reads.at[0];
    struct process process = nest_of(sketch, sketch->stored, PROCESS_RELAY, subscripts);

    read.place.zone = ZONE_HEAD;

    struct node *element = node_rebuild(process.graph, &read, subscripts);
    struct node *effect = push(&process, sketch->buffer, element);

    vec_push(sketch->arena, process.effects, effect);
    vec_push(sketch->arena, process.reads, element);
    return process;
}

struct hoist {
    const struct sketch *sketch;
    const struct process *process;
    const struct tap *tap;
};

/* From an offset in the reader's counters to one in those of the process that takes the taps. */
static struct node *hoisted(struct rewrite *rewrite, struct node *node)
{
    const struct hoist *hoist = rewrite->context;
    const struct sketch *sketch = hoist->sketch;

    if (node == hoist->tap->leaf)
        return node_assume(rewrite->graph, process_position(hoist->process, 1, 1), node->range);
    if (node->op != OP_COUNTER)
        return NULL;

    struct node *line = process_counter(hoist->process, sketch->buffer->dim, ZONE_HEAD);

    line = node_with(rewrite->graph, OP_ADD, line, sketch->buffer->ahead - sketch->offsets.hi);
    return node_with(rewrite->graph, OP_DIV, line, sketch->stride);
}

static struct node *chosen_tap(const struct sketch *sketch, const struct process *process,
                               const struct tap *tap)
{
    struct graph *graph = process->graph;
    struct rewrite rewrite = {graph, hoisted, &(struct hoist){sketch, process, tap}, {0}};
    struct node *offset = rewrite_node(&rewrite, tap->offset), *value = NULL;

    for (wide at = tap->offset->range.lo; at <= tap->offset->range.hi; at++) {
        int age = (int)(sketch->offsets.hi - at);
        struct node *line =
            node_make(graph, (struct node){.op = OP_RECEIVE,
                                           .range = sketch->stored->range,
                                           .value = age,
                                           .ref = sketch->buffer,
                                           .uses = USES_DATA,
                                           .place = lanes_of(process, false),
                                           .name = arena_printf(graph->arena, "line%d", age)});

        value = value ? node_if(graph, node_is_equal(graph, offset, at), line, value) : line;
    }
    return value;
}

/* Each tap writes the window, whose last subscript, if it gains one, is the tap's leaf. */
static struct process tapper(const struct sketch *sketch, const struct stored *window)
{
    struct node *subscripts[MAX_RANK];
    struct process process = nest_of(sketch, window, PROCESS_TAPS, subscripts);
    struct graph *graph = process.graph;
    int rank = process.level_count;
    struct node *valid = process_active(&process, ZONE_HEAD);

    if (process.size[0] > 1)
        valid =
            node_both(graph, valid,
                      node_binary(graph, OP_LT, subscripts[rank - 1],
                                  process_sized(&process, window->extents[rank - 1], ZONE_HEAD)));
    vec_each (tap, sketch->taps) {
        if (sketch->widest > 1)
            subscripts[rank] = tap->leaf ? process_position(&process, 1, 1) : node_const(graph, 0);
        process_put(&process, window->array, (int)(tap - sketch->taps.at),
                    lanes_of(&process, tap->leaf), valid, chosen_tap(sketch, &process, tap),
                    subscripts);
    }
    return process;
}

static struct stored new_window(struct sketch *sketch)
{
    const struct line_buffer *buffer = sketch->buffer;
    struct array *array = arena_make(sketch->arena, struct array);
    struct stored window = {.array = array, .range = sketch->stored->range};

    *array = *sketch->stored->array;
    array->name = arena_printf(sketch->arena, "%s_window", buffer->name);
    array->id = sketch->network->arrays.len;
    array->kind = ARRAY_LOCAL;
    for (int dim = 0; dim < array->rank; dim++)
        window.extents[dim] = node_with(sketch->network->sizes, OP_ADD,
                                        network_extent(sketch->network, sketch->stored, dim),
                                        dim == buffer->dim ? buffer->extra : 0);
    array->count = array->count / array->shape[buffer->dim] * sketch->widest *
                   (array->shape[buffer->dim] + buffer->extra);
    array->shape[buffer->dim] += buffer->extra;
    if (sketch->widest > 1)
        array->shape[array->rank++] = sketch->widest;
    sketch->window = array;
    return window;
}

static struct node *read_window(struct rewrite *rewrite, struct node *node)
{
    struct sketch *sketch = rewrite->context;
    bool live = false;

    vec_each (read, sketch->reads)
        live |= *read == node;
    if (!live)
        return node->uses & USES_DATA ? NULL : node;

    struct graph *graph = rewrite->graph;
    struct node model = *node, *subscripts[MAX_RANK];
    int dim = sketch->buffer->dim;

    for (int k = 0; k < node->arg_count; k++)
        subscripts[k] = node->args[k];
    model.value = tap_of(sketch, node);
    model.ref = sketch->window;
    model.arg_count = sketch->window->rank;
    model.args = subscripts;

    struct node *leaf = sketch->taps.at[model.value].leaf;

    subscripts[dim] = node_with(graph, OP_ADD, centre_of(sketch, node->args[dim]),
                                sketch->offsets.hi - sketch->buffer->ahead);
    if (sketch->widest > 1)
        subscripts[node->arg_count] = leaf ? leaf : node_const(graph, 0);
    return node_make(graph, model);
}

/* Return the source of the array if it can fill the lines itself, for nothing else reads it. */
static int lone_source(const struct sketch *sketch, int reader)
{
    const struct array *array = sketch->stored->array;
    const processes *all = &sketch->network->processes;
    int source = -1;

    for (int k = 0; k < all->len; k++) {
        const struct process *process = &all->at[k];

        if (k != reader && process_accesses(process, array, READER).len)
            return -1;
        if (process->kind == PROCESS_SOURCE && process->array == array && process->size[1] == 1 &&
            process->level_count == array->rank)
            source = k;
    }
    return source;
}

/* Choose the lanes, and return whether all lines pass within "interval". */
static bool keeps_up(const struct sketch *sketch, int source, int64_t interval)
{
    const struct array *array = sketch->stored->array;
    struct line_buffer *buffer = sketch->buffer;
    int64_t length = array->shape[array->rank - 1], rows = 1, images = 1;

    for (int dim = 0; dim < array->rank - 1; dim++)
        *(dim < buffer->dim ? &images : &rows) *= dim == buffer->dim ? 1 : array->shape[dim];
    for (buffer->lanes = source < 0 ? 1 : sketch->network->processes.at[source].size[0];
         buffer->lanes <= MAX_LANES_IN_LINE; buffer->lanes *= 2) {
        buffer->columns = rows * ((length - 1) / buffer->lanes + 1);
        if ((wide)images * (array->shape[buffer->dim] + buffer->extra) * buffer->columns <=
            interval)
            return buffer->columns > 1 && array->shape[buffer->dim] > buffer->ahead &&
                   (images == 1 || buffer->extra == 0);
        if (source >= 0)
            break;
    }
    return false;
}

static void fill_from_source(struct sketch *sketch, struct process *source)
{
    nodes effects = source->effects;

    source->effects = (nodes){0};
    vec_each (effect, effects)
        vec_push(sketch->arena, source->effects,
                 (*effect)->op == OP_PUT ? push(source, sketch->buffer, (*effect)->args[1])
                                         : *effect);
}

/* Put the new processes before the reader. Earlier line buffers are all before that place. */
static void splice(struct sketch *sketch, int reader, int source)
{
    struct arena *arena = sketch->arena;
    const struct network old = *sketch->network;
    struct network *network = sketch->network;
    struct stored window = new_window(sketch);
    struct process stage = process_rewritten(
        sketch->reader, &(struct rewrite){sketch->reader->graph, read_window, sketch, {0}});
    struct process added[] = {relay(sketch), tapper(sketch, &window)};
    int count = source < 0 ? 2 : 1;

    process_find_reads(&stage);
    *network = (struct network){.facts = old.facts, .sizes = old.sizes, .maxima = old.maxima};
    for (int k = 0; k < old.processes.len; k++) {
        for (int n = 2 - count; n < 2 && k == reader; n++)
            vec_push(arena, network->processes, added[n]);
        vec_push(arena, network->processes, k == reader ? stage : old.processes.at[k]);
    }
    if (source >= 0)
        fill_from_source(sketch, &network->processes.at[source]);
    vec_each (stored, old.arrays)
        vec_push(arena, network->arrays, *stored);
    vec_push(arena, network->arrays, window);
    vec_each (buffer, old.lines)
        vec_push(arena, network->lines, *buffer);
    sketch->buffer->processes[WRITER] = source < 0 ? reader : source;
    sketch->buffer->processes[READER] = reader + count - 1;
    vec_push(arena, network->lines, sketch->buffer);
}

bool lines_insert(struct arena *arena, struct network *network, int reader,
                  const struct stored *stored, int64_t interval, wide worth, int64_t gate)
{
    const struct array *array = stored->array;
    struct sketch sketch = {arena,
                            network,
                            stored,
                            &network->processes.at[reader],
                            process_accesses(&network->processes.at[reader], array, READER),
                            .buffer = arena_make(arena, struct line_buffer),
                            .widest = 1};
    struct line_buffer *buffer = sketch.buffer;

    *buffer = (struct line_buffer){.id = network->lines.len,
                                   .name = array->name,
                                   .array = array,
                                   .values = stored->range,
                                   .gate = gate};
    if (sketch.reads.len == 0 || !find_taps(&sketch) ||
        array->rank + (sketch.widest > 1) > MAX_RANK)
        return false;
    vec_each (read, sketch.reads)
        for (int dim = 0; dim < array->rank; dim++)
            if (!node_is_pure((*read)->args[dim]))
                return false;
    vec_each (other, network->lines)
        if ((*other)->array == array)
            buffer->name = arena_printf(arena, "%s_to_%s", array->name, sketch.reader->name);
    choose_lookahead(&sketch, reader);

    int source = gate ? -1 : lone_source(&sketch, reader);

    if (source >= 0 && !keeps_up(&sketch, source, interval))
        source = -1;
    if (!keeps_up(&sketch, source, interval) ||
        (wide)buffer->columns * buffer->lanes * range_bits(stored->range) * sketch.reads.len <=
            worth)
        return false;
    splice(&sketch, reader, source);
    return true;
}

int lines_stage(const struct network *network, const struct line_buffer *buffer)
{
    int stage = buffer->processes[READER];

    while (network->processes.at[stage].kind != PROCESS_STAGE)
        stage++;
    return stage;
}

struct window lines_window(const struct line_buffer *buffer, const struct process *all,
                           int64_t (*trips)[MAX_LEVELS], enum end end)
{
    int64_t steps[2] = {1, 1}, ahead = end == READER ? buffer->ahead : 0;

    for (int level = 0; level < all[buffer->processes[WRITER]].level_count; level++) {
        for (int side = WRITER; side <= READER; side++)
            steps[side] *= trips[buffer->processes[side]][level];
        ahead *= level > buffer->dim ? trips[buffer->processes[WRITER]][level] : 1;
    }
    return (struct window){.divisor = 1,
                           .blocks = steps[end],
                           .lap_blocks = steps[end],
                           .length = 1,
                           .least_length = 1,
                           .slope = 1,
                           .denominator = 1,
                           .rest = {ahead, ahead},
                           .rows = steps[WRITER],
                           .stride = steps[WRITER],
                           .total = steps[WRITER]};
}
