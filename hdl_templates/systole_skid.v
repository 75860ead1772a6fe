`default_nettype none
// The registers of an AXI4-Stream output. A beat may be pushed in any cycle after one with room_o.
module systole_skid #(
    parameter WIDTH = 8
) (
    input  wire             clk_i,
    input  wire             rst_i,
    input  wire             push_i,
    input  wire [WIDTH-1:0] data_i,
    output wire             room_o,
    output wire             valid_o,
    input  wire             ready_i,
    output wire [WIDTH-1:0] data_o
);
    reg  [WIDTH-1:0] data_q, spare_q;
    reg              valid_q, full_q;
    wire             stalled_w = valid_q && !ready_i;
    wire             waiting_w = full_q || push_i;

    always @(posedge clk_i) begin
        if (!stalled_w) data_q <= full_q ? spare_q : data_i;
        if (push_i) spare_q <= data_i;
    end

    always @(posedge clk_i)
        if (rst_i) begin
            valid_q <= 1'b0;
            full_q <= 1'b0;
        end else begin
            valid_q <= stalled_w || waiting_w;
            full_q <= !room_o;
        end

    assign room_o = !(stalled_w && waiting_w);
    assign valid_o = valid_q;
    assign data_o = data_q;
endmodule
`default_nettype wire
