#include "model.h"

#include "Vdesign.h"
#include "design.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

#define SIGNALS(port) &top.port##tdata, &top.port##tvalid, &top.port##tready
#define INPUT(port, ...)                                                                           \
    ports.push_back({true, false, SIGNALS(port), nullptr, nullptr, __VA_ARGS__});
#define HELD(port, ...)                                                                            \
    ports.push_back({true, false, SIGNALS(port), nullptr, &top.port##tuser, __VA_ARGS__});
#define OUTPUT(port, ...)                                                                          \
    ports.push_back({false, false, SIGNALS(port), &top.port##tlast, nullptr, __VA_ARGS__});
#define SIZES(port, ...)                                                                           \
    ports.push_back({true, true, SIGNALS(port), nullptr, nullptr, __VA_ARGS__});                   \
    error = &top.error;

struct Model::Verilated {
    VerilatedContext context;
    Vdesign *top;
#if VM_TRACE
    VerilatedVcdC trace;
#endif
};

Model::Model(int seed, int argc, char **argv)
    : problems(DESIGN_PROBLEMS), patience(DESIGN_PATIENCE), linger(DESIGN_LINGER),
      verilated(new Verilated)
{
    verilated->context.threads(1);
    verilated->context.commandArgs(argc, argv);
    verilated->context.randReset(2);
    verilated->context.randSeed(seed ? seed : -1); // zero would ask for a new seed each time
    verilated->context.traceEverOn(VM_TRACE);
    verilated->top = new Vdesign(&verilated->context);

    Vdesign &top = *verilated->top;

    aresetn = &top.aresetn;
    DESIGN_STREAMS
#if VM_TRACE
    top.trace(&verilated->trace, 99);
    verilated->trace.open("trace.vcd");
#endif
}

Model::~Model()
{
    verilated->top->final();
#if VM_TRACE
    verilated->trace.close();
#endif
    delete verilated->top;
    delete verilated;
}

void Model::clock(bool high)
{
    verilated->top->aclk = high;
    verilated->top->eval();
#if VM_TRACE
    verilated->trace.dump(verilated->context.time());
    verilated->context.timeInc(5);
#endif
}
