`default_nettype none
// Sends 8N1 frames. A byte is taken when valid_i and ready_o are both high.
module uart_tx #(
    parameter BIT_CYCLES = 104
) (
    input  wire       clk_i,
    input  wire       rst_i,
    input  wire [7:0] data_i,
    input  wire       valid_i,
    output wire       ready_o,
    output wire       line_o
);
    localparam TIMER = $clog2(BIT_CYCLES);
    localparam [31:0] WHOLE = BIT_CYCLES - 1;

    reg [8:0]       frame_q = 9'h1ff;  // so that the line is idle from power-up
    reg [3:0]       left_q;            // bits yet to finish
    reg [TIMER-1:0] timer_q;

    assign ready_o = left_q == 4'd0;
    assign line_o  = frame_q[0];

    always @(posedge clk_i) begin
        timer_q <= ready_o || timer_q == 0 ? WHOLE[TIMER-1:0] : timer_q - 1'b1;
        if (rst_i) begin
            frame_q <= 9'h1ff;
            left_q  <= 4'd0;
        end else if (ready_o && valid_i) begin
            frame_q <= {data_i, 1'b0};
            left_q  <= 4'd10;
        end else if (!ready_o && timer_q == 0) begin
            frame_q <= {1'b1, frame_q[8:1]};
            left_q  <= left_q - 1'b1;
        end
    end
endmodule
`default_nettype wire
