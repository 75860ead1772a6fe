`default_nettype none
// Moves word w of 2^BITS words to place w + turn_i, or to w - turn_i with BACK, round the end.
module systole_rotate #(
    parameter WIDTH = 8,
    parameter BITS = 2,
    parameter [0:0] BACK = 1'b0
) (
    input  wire [(BITS > 0 ? BITS : 1)-1:0] turn_i,
    input  wire [(WIDTH << BITS)-1:0]       words_i,
    output reg  [(WIDTH << BITS)-1:0]       words_o
);
    localparam ALL = WIDTH << BITS;

    integer bit_v;

    always @* begin
        words_o = words_i;
        for (bit_v = 0; bit_v < BITS; bit_v = bit_v + 1)
            if (turn_i[bit_v])
                words_o = BACK ? words_o >> (WIDTH << bit_v) | words_o << (ALL - (WIDTH << bit_v))
                               : words_o << (WIDTH << bit_v) | words_o >> (ALL - (WIDTH << bit_v));
    end
endmodule
`default_nettype wire
