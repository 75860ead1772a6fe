`default_nettype none
// For simulation only: prints the point that one PE is at, in each enabled cycle that it has one.
module systole_probe #(
    parameter STAGE = "stage",
    parameter INDICES = 3
) (
    input wire                  clk_i,
    input wire                  rst_i,
    input wire                  en_i,
    input wire                  valid_i,
    input wire [31:0]           p0_i,
    input wire [31:0]           p1_i,
    input wire [32*INDICES-1:0] point_i  // the first index in the high bits
);
    integer cycle_q, k_v;

    always @(posedge clk_i)
        if (rst_i) begin
            cycle_q <= 0;
        end else if (en_i) begin
            cycle_q <= cycle_q + 1;
            if (valid_i) begin
                $write("probe %0s %0d %0d %0d", STAGE, cycle_q, p0_i, p1_i);
                for (k_v = INDICES - 1; k_v >= 0; k_v = k_v - 1)
                    $write(" %0d", $signed(point_i[32*k_v+:32]));
                $write("\n");
            end
        end
endmodule
`default_nettype wire
