`default_nettype none
// The quotient and remainder of unsigned numbers, within one cycle; anything for a divisor of 0.
// It is a non-restoring divider, with one adder as wide as the divisor for each bit of the dividend.
module systole_divide #(
    parameter DIVIDEND = 16,  // bits
    parameter DIVISOR = 8
) (
    input  wire [DIVIDEND-1:0] dividend_i,
    input  wire [DIVISOR-1:0]  divisor_i,
    output reg  [DIVIDEND-1:0] quotient_o,
    output wire [DIVISOR-1:0]  rest_o
);
    reg [DIVISOR:0] rest_r;  // signed; while it is negative, the divisor is added, else subtracted
    reg             unused_r;
    integer         bit_v;

    always @* begin
        rest_r = {DIVISOR + 1{1'b0}};
        for (bit_v = DIVIDEND - 1; bit_v >= 0; bit_v = bit_v - 1) begin
            {rest_r, unused_r} = {rest_r[DIVISOR-1:0], dividend_i[bit_v], 1'b0} -
                ({1'b0, divisor_i, 1'b0} ^ {DIVISOR + 2{rest_r[DIVISOR]}});
            quotient_o[bit_v] = !rest_r[DIVISOR];
        end
    end

    assign rest_o = rest_r[DIVISOR-1:0] + (divisor_i & {DIVISOR{rest_r[DIVISOR]}});
endmodule
`default_nettype wire
