`default_nettype none
// What both ends of a stream need: the next beat from vectors/NAME.hex, which is read round and
// round, and the random choice of the cycles in which the testbench is willing to move it.
module systole_tb_stream #(
    parameter        NAME         = "A",
    parameter        ID           = 0,  // sets this stream's random numbers apart
    parameter        BITS         = 8,
    parameter        SIGNED       = 1,
    parameter        ELEMENT_BITS = 8,
    parameter        LANES        = 1,
    parameter [63:0] ROW          = 1,  // elements in a row
    parameter [63:0] COUNT        = 1   // elements in a problem
) (
    input  wire                          clk_i,
    input  wire                          rst_ni,
    input  wire                          rehearsal_i,  // a reset will cut this run short
    input  wire                          moved_i,
    output reg  [LANES*ELEMENT_BITS-1:0] beat_o,       // extended, with zeros in spare lanes
    output reg  [63:0]                   used_o,       // lanes that hold an element
    output reg  [63:0]                   element_o,    // the first one's position in its problem
    output reg  [31:0]                   problem_o,    // and so the number of problems finished
    output reg                           willing_o,
    output reg                           whole_o       // +whole names this stream
);
    // Files and random numbers are sequential code, private to the process that runs it.
    // verilator lint_off BLKSEQ
    localparam [63:0] FULL = 64'd1 * LANES;

    reg [8*256-1:0] name, whole;
    integer file, seed, burst, draw;
    real stall;

    initial begin
        $sformat(name, "%0s", NAME);
        whole_o = $value$plusargs("whole=%s", whole) != 0;
        whole_o = whole_o && whole == name;
        if (!$value$plusargs("stall=%f", stall)) stall = 0.0;
        if (!$value$plusargs("seed=%d", seed)) seed = 1;
        seed  = seed * 7919 + ID * 104729;
        burst = 0;
        file  = $fopen({"vectors/", NAME, ".hex"}, "r");
        if (file == 0) begin
            $display("FAIL: cannot read vectors/%0s.hex; the Makefile says how to make it", NAME);
            $stop;
        end
    end

    task read_element(output [ELEMENT_BITS-1:0] value);
        begin
            if ($fscanf(file, "%h", value) != 1) begin
                if ($rewind(file) != 0) value = {ELEMENT_BITS{1'bx}};
                else if ($fscanf(file, "%h", value) != 1) value = {ELEMENT_BITS{1'bx}};
            end
            if (^value === 1'bx) begin
                $display("FAIL: vectors/%0s.hex must hold only hexadecimal words", NAME);
                $stop;
            end
            value = value << (ELEMENT_BITS - BITS);
            if (SIGNED != 0) value = $signed(value) >>> (ELEMENT_BITS - BITS);
            else value = value >> (ELEMENT_BITS - BITS);
        end
    endtask

    task load_beat(input [63:0] element);
        reg [LANES*ELEMENT_BITS-1:0] beat;
        reg [63:0] used;
        integer lane;
        begin
            used = ROW - element % ROW < FULL ? ROW - element % ROW : FULL;
            beat = 0;
            for (lane = 0; lane < used[31:0]; lane = lane + 1)
                read_element(beat[lane*ELEMENT_BITS+:ELEMENT_BITS]);
            beat_o    <= beat;
            used_o    <= used;
            element_o <= element;
        end
    endtask

    // A rehearsal starts at the second problem, so that anything that survives the reset is wrong.
    task restart;
        reg [63:0] element;
        reg [ELEMENT_BITS-1:0] unused;
        begin
            if ($rewind(file) == 0 && rehearsal_i)
                for (element = 0; element < COUNT; element = element + 1) read_element(unused);
            load_beat(0);
            problem_o <= 0;
        end
    endtask

    always @(posedge clk_i)
        if (!rst_ni) restart;
        else if (moved_i) begin
            load_beat((element_o + used_o) % COUNT);
            if (element_o + used_o == COUNT) problem_o <= problem_o + 1;
        end

    // Most choices last a cycle; one in 16 lasts up to 128, to fill and drain the design's buffers.
    always @(posedge clk_i)
        if (stall == 0.0) willing_o <= 1'b1;
        else if (burst > 0) burst = burst - 1;
        else begin
            draw = $dist_uniform(seed, 0, 9999);
            willing_o <= draw >= stall * 10000.0;
            if ($dist_uniform(seed, 0, 15) == 0)
                burst = $dist_uniform(seed, 0, 127) >> $dist_uniform(seed, 0, 7);
        end
    // verilator lint_on BLKSEQ
endmodule
`default_nettype wire
