`default_nettype none
// Moves word w of COUNT words to place w + turn_i, or to w - turn_i with BACK, round the end.
module systole_rotate #(
    parameter WIDTH = 8,
    parameter COUNT = 4,
    parameter [0:0] BACK = 1'b0,
    parameter TURN = COUNT > 1 ? $clog2(COUNT) : 1  // follows from COUNT
) (
    input  wire [TURN-1:0]        turn_i,
    input  wire [COUNT*WIDTH-1:0] words_i,
    output reg  [COUNT*WIDTH-1:0] words_o
);
    localparam ALL = COUNT * WIDTH;

    integer bit_v;

    always @* begin
        words_o = words_i;
        for (bit_v = 0; bit_v < $clog2(COUNT); bit_v = bit_v + 1)
            if (turn_i[bit_v])
                words_o = BACK ? words_o >> (WIDTH << bit_v) | words_o << (ALL - (WIDTH << bit_v))
                               : words_o << (WIDTH << bit_v) | words_o >> (ALL - (WIDTH << bit_v));
    end
endmodule
`default_nettype wire
