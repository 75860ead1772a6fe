`default_nettype none
// A RAM with one write port and one read port, which are never at the same word. r_data_o follows
// its address by one enabled cycle. STAGED puts a register on every side, for a RAM that is far from
// its users: a write lands a cycle later, a read takes three, and r_en_i comes a cycle early.
module systole_bank #(
    parameter WIDTH = 8,
    parameter WORDS = 16,
    parameter [0:0] STAGED = 1'b0,
    parameter ADDRESS = WORDS > 1 ? $clog2(WORDS) : 1  // follows from WORDS
) (
    input  wire               clk_i,
    input  wire               w_en_i,
    input  wire [ADDRESS-1:0] w_address_i,
    input  wire [WIDTH-1:0]   w_data_i,
    input  wire               r_en_i,
    input  wire [ADDRESS-1:0] r_address_i,
    output wire [WIDTH-1:0]   r_data_o
);
    (* no_rw_check *) reg [WIDTH-1:0] words_q[0:WORDS-1];
    reg [WIDTH-1:0] word_q;

    generate
        if (STAGED) begin : g_staged
            reg               w_en_q, r_en_q;
            reg [ADDRESS-1:0] w_address_q, r_address_q;
            reg [WIDTH-1:0]   w_data_q, r_data_q;

            (* keep *) always @(posedge clk_i) r_en_q <= r_en_i;

            always @(posedge clk_i) begin
                w_en_q <= w_en_i;
                w_address_q <= w_address_i;
                w_data_q <= w_data_i;
                if (w_en_q) words_q[w_address_q] <= w_data_q;
                if (r_en_q) begin
                    r_address_q <= r_address_i;
                    word_q <= words_q[r_address_q];
                    r_data_q <= word_q;
                end
            end

            assign r_data_o = r_data_q;
        end else begin : g_direct
            always @(posedge clk_i) begin
                if (w_en_i) words_q[w_address_i] <= w_data_i;
                if (r_en_i) word_q <= words_q[r_address_i];
            end

            assign r_data_o = word_q;
        end
    endgenerate
endmodule
`default_nettype wire
