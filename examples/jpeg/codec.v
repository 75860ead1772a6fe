`default_nettype none
// Three generated designs in a chain: DCT, quantisation and inverse DCT. Pixels enter and leave in
// 8x8 blocks, and each block takes the 64 steps of a quantisation table.
module codec (
    input  wire       clk_i,
    input  wire       rst_ni,
    input  wire [7:0] pixel_i,
    input  wire       pixel_valid_i,
    output wire       pixel_ready_o,
    input  wire [7:0] step_i,
    input  wire       step_valid_i,
    output wire       step_ready_o,
    output wire [7:0] result_o,
    output wire       result_valid_o,
    input  wire       result_ready_i
);
    wire [15:0]        exact_w, coarse_w;
    wire               exact_valid_w, exact_ready_w, coarse_valid_w, coarse_ready_w;
    wire signed [15:0] sample_w;
    wire [2:0]         unused_last;

    // The transforms work on samples around zero: flipping the top bit subtracts or adds 128.
    assign result_o = sample_w < -128 ? 8'd0 : sample_w > 127 ? 8'd255 : sample_w[7:0] ^ 8'h80;

    dct8x8 u_dct (
        .aclk(clk_i), .aresetn(rst_ni),
        .s_axis_X_tdata(pixel_i ^ 8'h80), .s_axis_X_tvalid(pixel_valid_i),
        .s_axis_X_tready(pixel_ready_o),
        .m_axis_Y_tdata(exact_w), .m_axis_Y_tvalid(exact_valid_w),
        .m_axis_Y_tready(exact_ready_w), .m_axis_Y_tlast(unused_last[0]));

    quantise u_quantise (
        .aclk(clk_i), .aresetn(rst_ni),
        .s_axis_Y_tdata(exact_w), .s_axis_Y_tvalid(exact_valid_w), .s_axis_Y_tready(exact_ready_w),
        .s_axis_STEP_tdata(step_i), .s_axis_STEP_tvalid(step_valid_i),
        .s_axis_STEP_tready(step_ready_o),
        .m_axis_Z_tdata(coarse_w), .m_axis_Z_tvalid(coarse_valid_w),
        .m_axis_Z_tready(coarse_ready_w), .m_axis_Z_tlast(unused_last[1]));

    idct8x8 u_idct (
        .aclk(clk_i), .aresetn(rst_ni),
        .s_axis_Y_tdata(coarse_w), .s_axis_Y_tvalid(coarse_valid_w),
        .s_axis_Y_tready(coarse_ready_w),
        .m_axis_X_tdata(sample_w), .m_axis_X_tvalid(result_valid_o),
        .m_axis_X_tready(result_ready_i), .m_axis_X_tlast(unused_last[2]));
endmodule
`default_nettype wire
