`default_nettype none
// Takes the results of COUNT PEs in turn, on one lane. PE k's word waits FIRST + k * STEP cycles
// for its turn. select_i is delayed by this lane's SKEW, and the chosen word by STAGES + DESKEW.
// With two STAGES, for a COUNT above 4, the first chooses within each four neighbours.
module systole_gather #(
    parameter WIDTH = 8,
    parameter COUNT = 4,
    parameter FIRST = 0,
    parameter STEP = 0,
    parameter STAGES = 1,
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

    generate
        if (STAGES == 1) begin : g_once
            always @(posedge clk_i)
                if (en_i) word_q <= words_w[select_w];
        end else begin : g_twice
            wire [WIDTH-1:0]         chosen_w[0:(COUNT-1)/4];
            reg  [$clog2(COUNT)-3:0] four_q;

            for (k_g = 0; k_g < COUNT; k_g = k_g + 4) begin : g_four
                localparam LAST = COUNT - 1;

                wire [WIDTH-1:0] near_w[0:3];
                reg  [WIDTH-1:0] chosen_q;

                assign near_w[0] = words_w[k_g];
                assign near_w[1] = words_w[k_g+1 < LAST ? k_g+1 : LAST];
                assign near_w[2] = words_w[k_g+2 < LAST ? k_g+2 : LAST];
                assign near_w[3] = words_w[k_g+3 < LAST ? k_g+3 : LAST];
                assign chosen_w[k_g/4] = chosen_q;

                always @(posedge clk_i)
                    if (en_i) chosen_q <= near_w[select_w[1:0]];
            end

            always @(posedge clk_i)
                if (en_i) begin
                    four_q <= select_w[$clog2(COUNT)-1:2];
                    word_q <= chosen_w[four_q];
                end
        end
    endgenerate

    systole_delay #(.WIDTH(WIDTH), .LENGTH(DESKEW), .RAM_FROM(RAM_FROM)) u_deskew (
        .clk_i(clk_i), .rst_i(rst_i), .en_i(en_i), .data_i(word_q), .data_o(word_o));
endmodule
`default_nettype wire
