`default_nettype none
// Receives 8N1 frames. valid_o or broken_o is high for one cycle at the middle of the stop bit.
module uart_rx #(
    parameter BIT_CYCLES = 104
) (
    input  wire       clk_i,
    input  wire       rst_i,
    input  wire       line_i,
    output reg  [7:0] data_o,   // holds until the next frame's first data bit
    output reg        valid_o,
    output reg        broken_o  // the stop bit was low, as it is in a break
);
    localparam TIMER = $clog2(BIT_CYCLES);
    localparam [31:0] WHOLE = BIT_CYCLES - 1, HALF = BIT_CYCLES / 2 - 1;

    reg  [2:0]       line_q;  // two stages against metastability, and one to see an edge
    reg  [3:0]       left_q;  // bits yet to sample
    reg  [TIMER-1:0] timer_q;
    wire             level_w = line_q[1];

    always @(posedge clk_i) begin
        line_q   <= {line_q[1:0], line_i};
        valid_o  <= 1'b0;
        broken_o <= 1'b0;
        timer_q  <= timer_q - 1'b1;
        if (rst_i) begin
            left_q <= 4'd0;
        end else if (left_q == 4'd0) begin
            timer_q <= HALF[TIMER-1:0];
            if (line_q[2] && !level_w) left_q <= 4'd10;
        end else if (timer_q == 0) begin
            timer_q <= WHOLE[TIMER-1:0];
            left_q  <= left_q - 1'b1;
            case (left_q)
                4'd10:   if (level_w) left_q <= 4'd0;  // a glitch, and no start bit
                4'd1:    {valid_o, broken_o} <= {level_w, !level_w};
                default: data_o <= {level_w, data_o[7:1]};
            endcase
        end
    end
endmodule
`default_nettype wire
