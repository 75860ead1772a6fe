`default_nettype none
// Feeds one input stream. Whatever the design must ignore is X: idle data, spare bits, spare lanes.
module systole_tb_driver #(
    parameter        NAME         = "A",
    parameter        ID           = 0,
    parameter        BITS         = 8,
    parameter        SIGNED       = 1,
    parameter        ELEMENT_BITS = 8,
    parameter        LANES        = 1,
    parameter [63:0] ROW          = 1,
    parameter [63:0] COUNT        = 1
) (
    input  wire                          clk_i,
    input  wire                          rst_ni,
    input  wire                          rehearsal_i,
    input  wire                          hung_i,
    input  wire [31:0]                   problems_i,
    input  wire                          allowed_i,
    output wire [31:0]                   finished_o,
    output wire                          whole_o,
    output wire                          moved_o,
    output reg  [LANES*ELEMENT_BITS-1:0] tdata_o,
    output wire                          tvalid_o,
    input  wire                          tready_i
);
    wire [LANES*ELEMENT_BITS-1:0] beat;
    wire [63:0] used, element;
    wire willing;
    reg offered_q;
    real partial;
    integer lane;

    systole_tb_stream #(
        .NAME(NAME), .ID(ID), .BITS(BITS), .SIGNED(SIGNED), .ELEMENT_BITS(ELEMENT_BITS),
        .LANES(LANES), .ROW(ROW), .COUNT(COUNT)
    ) stream (
        .clk_i(clk_i), .rst_ni(rst_ni), .rehearsal_i(rehearsal_i), .moved_i(moved_o),
        .beat_o(beat), .used_o(used), .element_o(element), .problem_o(finished_o),
        .willing_o(willing), .whole_o(whole_o)
    );

    initial if (!$value$plusargs("partial=%f", partial)) partial = 0.0;

    // With +partial, the start of one more problem follows, but never its last beat.
    wire due = finished_o < problems_i || (element < partial * COUNT && element + used < COUNT);

    assign tvalid_o = rst_ni && (offered_q || (due && allowed_i && willing));
    assign moved_o  = tvalid_o && tready_i;

    reg [LANES*ELEMENT_BITS-1:0] data;

    always @* begin
        data = {LANES{{ELEMENT_BITS{1'bx}}}};
        for (lane = 0; lane < LANES; lane = lane + 1)
            if (tvalid_o && lane < used[31:0])
                data[lane*ELEMENT_BITS+:BITS] = beat[lane*ELEMENT_BITS+:BITS];
        tdata_o = data;
    end

    always @(posedge clk_i) begin
        offered_q <= tvalid_o && !tready_i;
        if (rst_ni && ^tready_i === 1'bx) begin
            $display("FAIL: tready of %0s is X", NAME);
            $stop;
        end
        if (hung_i && finished_o < problems_i)
            $display("note: input %0s is stuck in problem %0d, after %0d of %0d elements", NAME,
                     finished_o, element, COUNT);
    end
endmodule
`default_nettype wire
