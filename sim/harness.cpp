// The Verilator harness: it feeds vectors/*.hex to the design's inputs and checks its outputs.
// It prints a line that starts with PASS or FAIL. The Makefile lists the plusargs.
#include "model.h"

#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace
{

const int RESET_CYCLES = 4;
const uint64_t PROGRESS_CYCLES = 1 << 14;

// Thrown once a FAIL line is printed, so that the trace is closed on the way out.
struct Failure {
};

[[noreturn]] void fail(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    printf("\n");
    throw Failure();
}

struct Options {
    int argc;
    char **argv;

    // Return what follows +name=, or "otherwise".
    const char *get(const char *name, const char *otherwise) const
    {
        for (char **arg = argv + 1; *arg; arg++)
            if (**arg == '+' && strncmp(*arg + 1, name, strlen(name)) == 0)
                return *arg + 1 + strlen(name);
        return otherwise;
    }

    uint64_t number(const char *name, uint64_t otherwise) const
    {
        return get(name, nullptr) ? strtoull(get(name, ""), nullptr, 10) : otherwise;
    }

    uint64_t seed = number("seed=", 1);
    uint64_t reset_at = number("reset=", 0);
    uint64_t recorded = number("record=", 0);
    double stall = atof(get("stall=", "0"));
    double partial = atof(get("partial=", "0"));
    const char *whole = get("whole=", "");
    bool progress = get("progress", nullptr) != nullptr;
};

// SplitMix64.
struct Random {
    uint64_t state;

    uint64_t next()
    {
        uint64_t bits = state += 0x9e3779b97f4a7c15;

        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }
};

uint64_t low_bits(uint64_t value, int bits)
{
    return value << (64 - bits) >> (64 - bits);
}

uint64_t extend(uint64_t value, int bits, bool is_signed)
{
    return is_signed ? uint64_t(int64_t(value << (64 - bits)) >> (64 - bits))
                     : low_bits(value, bits);
}

FILE *open_file(const char *folder, const char *name, const char *mode)
{
    char path[FILENAME_MAX];

    snprintf(path, sizeof path, "%s/%s.hex", folder, name);

    FILE *file = fopen(path, mode);

    if (!file)
        fail("FAIL: cannot open %s; the Makefile says how to make vectors", path);
    return file;
}

// The testbench's end of one stream.
struct Stream {
    const Port &port;
    Random random;
    uint64_t count = 1, row = 1; // elements in a problem and in a row
    std::vector<uint64_t> vectors;
    FILE *record = nullptr;

    uint64_t finished = 0; // problems
    uint64_t element = 0;  // the position in its problem of the beat's first element
    uint64_t cursor = 0;   // and in "vectors", which is read round and round
    bool waiting = false;  // the beat was offered in the last cycle, and not taken
    bool leads = false;    // under +whole, it may not be overtaken
    bool willing = true;
    uint64_t burst = 0;
    uint8_t settled = 0; // the design's half of the handshake, before this cycle's inputs

    Stream(const Port &port, uint64_t seed) : port(port), random{seed}
    {
        FILE *file = open_file("vectors", port.name, "r");

        for (uint64_t extent : port.shape)
            count *= row = extent;
        for (uint64_t word; fscanf(file, "%" SCNx64, &word) == 1;)
            vectors.push_back(extend(word, port.bits, port.is_signed));
        if (!feof(file) || vectors.empty() || vectors.size() % count != 0)
            fail("FAIL: vectors/%s.hex must hold %" PRIu64 " hexadecimal words for each problem",
                 port.name, count);
        fclose(file);
    }

    int used() const
    {
        return row - element % row < uint64_t(port.lanes) ? int(row - element % row) : port.lanes;
    }

    bool is_last() const
    {
        return element + used() == count;
    }

    uint8_t handshake() const
    {
        return port.is_input ? *port.tready : *port.tvalid;
    }

    char *lane_bytes(int lane) const
    {
        return static_cast<char *>(port.tdata) + lane * port.element_bits / 8;
    }

    uint64_t lane_value(int lane) const
    {
        uint64_t value = 0;

        memcpy(&value, lane_bytes(lane), port.element_bits / 8);
        return extend(value, port.element_bits, port.is_signed);
    }

    // A rehearsal starts at the second problem, so that anything that survives the reset is wrong.
    void restart(bool rehearsal)
    {
        finished = element = 0;
        cursor = rehearsal ? count % vectors.size() : 0;
        waiting = false;
    }

    // Most choices last a cycle; one in 16 lasts up to 128, to fill and drain the design's buffers.
    void choose_stall(double stall)
    {
        if (burst > 0) {
            burst--;
            return;
        }

        uint64_t bits = random.next();

        willing = double(bits >> 32) >= stall * 4294967296.0;
        burst = bits % 16 == 0 ? (bits >> 4) % 128 >> (bits >> 11) % 8 : 0;
    }

    // Set tvalid or tready. Whatever the design must ignore is random.
    void drive(bool go)
    {
        settled = handshake();
        if (!port.is_input) {
            *port.tready = go;
            return;
        }
        if (waiting)
            return;
        *port.tvalid = go;
        for (int lane = 0, lanes = go ? used() : 0; lane < port.lanes; lane++) {
            uint64_t value = random.next();

            if (lane < lanes)
                value ^= low_bits(value ^ vectors[cursor + lane], port.bits);
            memcpy(lane_bytes(lane), &value, port.element_bits / 8);
        }
    }

    // Start a message about the element at "position".
    void blame(uint64_t position) const
    {
        uint64_t stride = count;

        printf("FAIL: problem %" PRIu64 ": %s", finished, port.name);
        for (size_t axis = 0; axis < port.shape.size(); axis++) {
            stride /= port.shape[axis];
            printf("%c%" PRIu64, axis ? ',' : '[', position / stride % port.shape[axis]);
        }
        printf("%s", port.shape.empty() ? "" : "]");
    }

    // A beat is checked in every cycle in which it is offered, so it cannot change while it waits.
    void check_beat() const
    {
        for (int lane = 0, lanes = used(); lane < port.lanes; lane++) {
            uint64_t got = lane_value(lane), want = lane < lanes ? vectors[cursor + lane] : 0;

            if (got == want)
                continue;
            blame(lane < lanes ? element + lane : element);
            if (lane >= lanes)
                fail(" comes with %" PRIu64 " in spare lane %d, expected 0",
                     low_bits(got, port.element_bits), lane);
            fail(port.is_signed ? " is %" PRId64 ", expected %" PRId64
                                : " is %" PRIu64 ", expected %" PRIu64,
                 got, want);
        }
        if (*port.tlast != is_last()) {
            blame(element);
            fail(" comes with tlast %d, expected %d", *port.tlast, is_last());
        }
    }

    // Check an output that may carry "limit" problems.
    void check(uint64_t limit) const
    {
        if (waiting && !*port.tvalid) {
            blame(element);
            fail(" was withdrawn before it was taken");
        }
        if (*port.tvalid && finished >= limit)
            fail("FAIL: %s has an extra beat after the last problem", port.name);
        if (*port.tvalid)
            check_beat();
    }

    void record_beat() const
    {
        for (int lane = 0; lane < used(); lane++)
            fprintf(record, "%0*" PRIx64 "\n", (port.bits + 3) / 4,
                    low_bits(lane_value(lane), port.bits));
    }

    void advance()
    {
        cursor = (cursor + used()) % vectors.size();
        finished += is_last();
        element = (element + used()) % count;
    }
};

class Bench
{
  public:
    explicit Bench(const Options &options)
        : options(options), model(int(options.seed), options.argc, options.argv),
          problems(options.number("problems=", model.problems))
    {
        Random seeds{options.seed};

        for (const Port &port : model.ports) {
            streams.push_back(Stream(port, seeds.next()));
            if (options.recorded && !port.is_input)
                streams.back().record = open_file("obj", port.name, "w");
        }
        choose_leaders();
    }

    void run()
    {
        if (options.reset_at) {
            reset(true);
            while (cycle < options.reset_at)
                step();
        }
        reset(false);
        while (!done())
            step();
        for (uint64_t i = 0; i < model.linger; i++)
            step();
        printf("PASS problems=%" PRIu64 " cycles=%" PRIu64 " latency=%" PRIu64 " interval=%" PRIu64
               "\n",
               problems, last_output + 1 - first_input, latency, interval);
    }

  private:
    const Options &options;
    Model model;
    const uint64_t problems;
    std::vector<Stream> streams;
    bool rehearsal = false, started = false;
    uint64_t cycle = 0, idle = 0, solved = 0;
    uint64_t first_input = 0, last_output = 0, latency = 0, interval = 0;

    // With +whole, an input leads all the other streams by a problem, and an output trails them.
    void choose_leaders()
    {
        for (const Stream &whole : streams)
            if (strcmp(whole.port.name, options.whole) == 0)
                for (Stream &stream : streams)
                    stream.leads = (&stream == &whole) == whole.port.is_input;
    }

    // Return the fewest problems that any of the chosen streams has finished.
    template <typename Choice> uint64_t fewest(Choice chosen) const
    {
        uint64_t least = UINT64_MAX;

        for (const Stream &stream : streams)
            if (chosen(stream) && stream.finished < least)
                least = stream.finished;
        return least;
    }

    bool done() const
    {
        return fewest([](const Stream &) { return true; }) >= problems;
    }

    void reset(bool is_rehearsal)
    {
        *model.aresetn = 0;
        for (int i = 0; i < RESET_CYCLES; i++) {
            for (Stream &stream : streams) {
                stream.restart(is_rehearsal);
                stream.drive(false);
            }
            model.clock(false);
            model.clock(true);
        }
        *model.aresetn = 1;
        rehearsal = is_rehearsal;
        started = false;
        cycle = idle = solved = first_input = latency = interval = 0;
    }

    // With +partial, the start of one more problem follows, but never its last beat.
    bool is_due(const Stream &stream) const
    {
        if (stream.finished < problems || !stream.port.is_input)
            return true;
        return stream.element < options.partial * stream.count && !stream.is_last();
    }

    void drive()
    {
        uint64_t lead = fewest([](const Stream &stream) { return stream.leads; });

        for (Stream &stream : streams) {
            if (options.stall > 0)
                stream.choose_stall(options.stall);
            stream.drive(stream.willing && is_due(stream) &&
                         (stream.leads || stream.finished < lead));
        }
    }

    // Check what the clock edge is about to transfer, and account for it.
    void observe(Stream &stream)
    {
        const Port &port = stream.port;

        if (cycle > 0 && stream.handshake() != stream.settled)
            fail("FAIL: %s of %s depends combinationally on an input",
                 port.is_input ? "tready" : "tvalid", port.name);
        if (!port.is_input)
            stream.check(problems + (options.partial > 0));
        stream.waiting = *port.tvalid && !*port.tready;
        if (!*port.tvalid || !*port.tready)
            return;
        if (port.is_input && !started) {
            started = true;
            first_input = cycle;
        }
        if (stream.record && !rehearsal && stream.finished < options.recorded)
            stream.record_beat();
        stream.advance();
        idle = 0;
    }

    void measure()
    {
        uint64_t now = fewest([](const Stream &stream) { return !stream.port.is_input; });

        if (now != solved && now <= problems) {
            if (now == 1)
                latency = cycle + 1 - first_input;
            else
                interval = cycle - last_output;
            last_output = cycle;
            solved = now;
        }
        if (options.progress && cycle % PROGRESS_CYCLES == 0) {
            printf("progress: cycle %" PRIu64 ", %" PRIu64 " of %" PRIu64 " problems\n", cycle,
                   solved, problems);
            fflush(stdout);
        }
    }

    [[noreturn]] void report_hang() const
    {
        printf("FAIL: the design hangs: no beat has moved for %" PRIu64 " cycles\n", idle);
        for (const Stream &stream : streams)
            if (stream.finished < problems)
                printf("note: %s %s is stuck in problem %" PRIu64 ", after %" PRIu64 " of %" PRIu64
                       " elements\n",
                       stream.port.is_input ? "input" : "output", stream.port.name, stream.finished,
                       stream.element, stream.count);
        throw Failure();
    }

    void step()
    {
        drive();
        model.clock(false);
        idle++;
        for (Stream &stream : streams)
            observe(stream);
        measure();
        if (idle * (1 - options.stall) > model.patience && !done())
            report_hang();
        model.clock(true);
        cycle++;
    }
};

} // namespace

int main(int argc, char **argv)
{
    try {
        Options options{argc, argv};

        Bench(options).run();
    } catch (const Failure &) {
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
