`default_nettype none
// A queue of 2^BITS words, whose first one waits in data_o. room_o falls while SLACK more words can
// still be pushed.
module systole_fifo #(
    parameter WIDTH = 8,
    parameter BITS = 4,
    parameter SLACK = 1
) (
    input  wire             clk_i,
    input  wire             rst_i,
    input  wire             push_i,
    input  wire [WIDTH-1:0] data_i,
    output wire             room_o,
    output wire             valid_o,
    input  wire             pop_i,
    output wire [WIDTH-1:0] data_o
);
    localparam integer MOST = (1 << BITS) - SLACK - 1;

    (* no_rw_check *) reg [WIDTH-1:0] words_q[0:(1<<BITS)-1];
    reg  [WIDTH-1:0] data_q;
    reg  [BITS:0]    pushed_q, loaded_q;
    reg              valid_q, room_q;
    wire [BITS:0]    waiting_w = pushed_q - loaded_q;
    wire             loads_w = pushed_q != loaded_q && (!valid_q || pop_i);

    always @(posedge clk_i) begin
        if (push_i) words_q[pushed_q[BITS-1:0]] <= data_i;
        if (loads_w) data_q <= words_q[loaded_q[BITS-1:0]];
    end

    always @(posedge clk_i)
        if (rst_i) begin
            pushed_q <= {BITS + 1{1'b0}};
            loaded_q <= {BITS + 1{1'b0}};
            valid_q <= 1'b0;
            room_q <= 1'b0;
        end else begin
            if (push_i) pushed_q <= pushed_q + 1'b1;
            if (loads_w) loaded_q <= loaded_q + 1'b1;
            valid_q <= loads_w || (valid_q && !pop_i);
            room_q <= waiting_w < MOST[BITS:0];
        end

    assign room_o = room_q;
    assign valid_o = valid_q;
    assign data_o = data_q;
endmodule
`default_nettype wire
