`default_nettype none
// A delay line whose length follows a problem's sizes: data_o is what data_i was extra_i enabled
// cycles before, and follows extra_i by 2.
module systole_stretch #(
    parameter WIDTH = 8,
    parameter EXTRA_BITS = 4,
    parameter BITS = 5  // the ring has 2^BITS words, at least 2 more than extra_i
) (
    input  wire                  clk_i,
    input  wire                  rst_i,
    input  wire                  en_i,
    input  wire [EXTRA_BITS-1:0] extra_i,
    input  wire [WIDTH-1:0]      data_i,
    output wire [WIDTH-1:0]      data_o
);
    (* no_rw_check *) reg [WIDTH-1:0] words_q[0:(1<<BITS)-1];
    reg  [WIDTH-1:0]           word_q;
    reg  [BITS-1:0]            newest_q, wanted_q;
    wire [BITS+EXTRA_BITS-1:0] extra_w = {{BITS{1'b0}}, extra_i};
    wire                       unused = &{1'b0, extra_w[BITS+:EXTRA_BITS]};

    always @(posedge clk_i)
        if (en_i) begin
            words_q[newest_q] <= data_i;
            wanted_q <= newest_q - extra_w[BITS-1:0];
            word_q <= words_q[wanted_q];
        end

    always @(posedge clk_i)
        if (rst_i) newest_q <= {BITS{1'b0}};
        else if (en_i) newest_q <= newest_q + 1'b1;

    assign data_o = word_q;
endmodule
`default_nettype wire
