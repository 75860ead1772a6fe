`default_nettype none
// A matrix multiplier on a serial port. It takes A and then B, a signed byte for each element, and
// answers with C, four bytes for each element, the lowest first. A break resets it.
module top #(
    parameter N = 4,            // the matrices are N x N, as the array was generated
    parameter BIT_CYCLES = 104  // 115200 baud from 12 MHz
) (
    input  wire clk_i,
    input  wire rx_i,
    output wire tx_o
);
    localparam COUNT = $clog2(N * N + 1);
    localparam [31:0] LAST = N * N - 1;

    wire [7:0]  rx_data_w;
    wire [31:0] c_data_w;
    wire        rx_valid_w, rx_broken_w, a_ready_w, b_ready_w, c_valid_w, tx_ready_w, unused_last;

    // An iCE40 starts with its registers as declared. Its RAMs need some microseconds more.
    reg  [7:0] boot_q = 8'd0;
    wire       rst_w = !boot_q[7];

    always @(posedge clk_i)
        if (!rst_w && rx_broken_w) boot_q <= 8'd124;  // the array needs four cycles
        else if (rst_w) boot_q <= boot_q + 1'b1;

    reg             offered_q;  // a byte waits for the array
    reg             to_b_q;
    reg [COUNT-1:0] element_q;
    reg [1:0]       byte_q;     // of the element of C that is being sent

    always @(posedge clk_i) begin
        if (offered_q && (to_b_q ? b_ready_w : a_ready_w)) begin
            offered_q <= 1'b0;
            element_q <= element_q + 1'b1;
            if (element_q == LAST[COUNT-1:0]) begin
                element_q <= 0;
                to_b_q    <= !to_b_q;
            end
        end
        if (rx_valid_w) offered_q <= 1'b1;
        if (c_valid_w && tx_ready_w) byte_q <= byte_q + 1'b1;
        if (rst_w) {offered_q, to_b_q, element_q, byte_q} <= 0;
    end

    uart_rx #(.BIT_CYCLES(BIT_CYCLES)) u_rx (
        .clk_i(clk_i), .rst_i(rst_w), .line_i(rx_i), .data_o(rx_data_w), .valid_o(rx_valid_w),
        .broken_o(rx_broken_w));

    gemm u_array (
        .aclk(clk_i), .aresetn(!rst_w),
        .s_axis_A_tdata(rx_data_w), .s_axis_A_tvalid(offered_q && !to_b_q),
        .s_axis_A_tready(a_ready_w),
        .s_axis_B_tdata(rx_data_w), .s_axis_B_tvalid(offered_q && to_b_q),
        .s_axis_B_tready(b_ready_w),
        .m_axis_C_tdata(c_data_w), .m_axis_C_tvalid(c_valid_w),
        .m_axis_C_tready(tx_ready_w && &byte_q), .m_axis_C_tlast(unused_last));

    uart_tx #(.BIT_CYCLES(BIT_CYCLES)) u_tx (
        .clk_i(clk_i), .rst_i(rst_w), .data_i(c_data_w[8*byte_q+:8]), .valid_i(c_valid_w),
        .ready_o(tx_ready_w), .line_o(tx_o));
endmodule
`default_nettype wire
