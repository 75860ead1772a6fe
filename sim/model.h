// The design as the Verilator harness sees it. Only model.cpp includes Verilator's headers.
#ifndef MODEL_H
#define MODEL_H

#include <cstdint>
#include <vector>

struct Port {
    bool is_input;
    bool is_sizes; // it carries the run-time sizes
    void *tdata;   // little-endian, with no gaps between lanes
    uint8_t *tvalid, *tready, *tlast;
    uint32_t *tuser; // null unless the array is held
    const char *name;
    bool is_framed; // vectors/NAME.frames describes each crossing of the array
    bool is_signed;
    int bits, element_bits, lanes;
    std::vector<uint64_t> shape;
};

class Model
{
  public:
    // Registers start at random values. A build with TRACE=1 writes trace.vcd.
    Model(int seed, int argc, char **argv);
    ~Model();

    // Set the clock and let the design settle.
    void clock(bool high);

    uint8_t *aresetn;
    const uint8_t *error = nullptr; // only with run-time sizes
    std::vector<Port> ports;
    uint64_t problems; // to run, unless +problems says otherwise
    uint64_t patience; // cycles without a beat that count as a hang
    uint64_t linger;   // cycles to watch for extra beats

  private:
    struct Verilated;
    Verilated *verilated;
};

#endif
