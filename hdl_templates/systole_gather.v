`default_nettype none
// Takes the results of COUNT PEs in turn, on one lane. PE k's word waits FIRST + k * STEP cycles
// for its turn. select_i is delayed by this lane's SKEW, and the chosen word by 1 + DESKEW.
module systole_gather #(
    parameter WIDTH = 8,
    parameter COUNT = 4,
    parameter FIRST = 0,
    parameter STEP = 0,
    parameter SKEW = 1,
    parameter DESKEW = 2,
    parameter RAM_FROM = 32
) (
    input  wire                     clk_i,
    input  wire                     rst_i,
    input  wire                     en_i,
    input  wire [$clog2(COUNT)-1:0] select_i,
    input  wire [COUNT*WIDTH-1:0]   words_i,
    output wire [WIDTH-1:0]         word_o
);
    wire [$clog2(COUNT)-1:0] select_w;
    wire [WIDTH-1:0]         words_w[0:COUNT-1];
    reg  [WIDTH-1:0]         word_q;

    genvar k_g;
    generate
        for (k_g = 0; k_g < COUNT; k_g = k_g + 1) begin : g_pe
            systole_delay #(.WIDTH(WIDTH), .LENGTH(FIRST + k_g * STEP), .RAM_FROM(RAM_FROM)) u_wait (
                .clk_i(clk_i), .rst_i(rst_i), .en_i(en_i), .data_i(words_i[k_g*WIDTH+:WIDTH]),
                .data_o(words_w[k_g]));
        end
    endgenerate

    systole_delay #(.WIDTH($clog2(COUNT)), .LENGTH(SKEW)) u_skew (
        .clk_i(clk_i), .rst_i(rst_i), .en_i(en_i), .data_i(select_i), .data_o(select_w));

    always @(posedge clk_i)
        if (en_i) word_q <= words_w[select_w];

    systole_delay #(.WIDTH(WIDTH), .LENGTH(DESKEW), .RAM_FROM(RAM_FROM)) u_deskew (
        .clk_i(clk_i), .rst_i(rst_i), .en_i(en_i), .data_i(word_q), .data_o(word_o));
endmodule
`default_nettype wire
