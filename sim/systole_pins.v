`default_nettype none
// Puts any number of ports behind registers and three pins, so that place and route times the
// design alone and synthesis can remove none of it.
module systole_pins #(
    parameter INPUTS  = 1,
    parameter OUTPUTS = 1
) (
    input  wire               clk_i,
    input  wire               serial_i,
    input  wire               capture_i,
    output wire               serial_o,
    output wire [INPUTS-1:0]  inputs_o,
    input  wire [OUTPUTS-1:0] outputs_i
);
    reg [INPUTS:0] in_q;
    reg [OUTPUTS-1:0] sampled_q;
    reg [OUTPUTS:0] out_q;
    reg capture_q;

    always @(posedge clk_i) begin
        in_q      <= {in_q[INPUTS-1:0], serial_i};
        capture_q <= capture_i;
        sampled_q <= outputs_i;
        out_q     <= capture_q ? {sampled_q, 1'b0} : {out_q[OUTPUTS-1:0], 1'b0};
    end

    assign inputs_o = in_q[INPUTS:1];
    assign serial_o = out_q[OUTPUTS];
endmodule
`default_nettype wire
