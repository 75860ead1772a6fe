`default_nettype none
// Plays the host: it touches only the two serial lines, and checks each product that comes back.
module top_tb;
    parameter N = 4;
    parameter BIT_CYCLES = 16;
    localparam CYCLE = 100, BIT = BIT_CYCLES * CYCLE, SIZE = N * N, PRODUCTS = 4;

    reg  clk = 1'b0, rx = 1'b1;
    wire tx;

    reg signed [7:0] operands[0:2*SIZE-1];  // A, then B
    integer          product, host_bit = BIT;

    top #(.N(N), .BIT_CYCLES(BIT_CYCLES)) u_top (.clk_i(clk), .rx_i(rx), .tx_o(tx));

    initial forever #(CYCLE / 2) clk = !clk;

    task send(input integer count);
        integer   element, position;
        reg [9:0] frame;
        for (element = 0; element < count; element = element + 1) begin
            frame = {1'b1, operands[element], 1'b0};
            for (position = 0; position < 10; position = position + 1) begin
                rx = frame[position];
                #host_bit;
            end
        end
    endtask

    task hold_low(input integer length);
        begin
            rx = 1'b0;
            #length rx = 1'b1;
            #(2 * BIT);
        end
    endtask

    task receive(output reg [31:0] word);
        repeat (4) begin
            @(negedge tx) #(host_bit / 2);
            repeat (8) #host_bit word = {tx, word[31:1]};
            #host_bit if (tx !== 1'b1) fail("a stop bit is missing");
        end
    endtask

    task check;
        integer element, k, expected, received;
        for (element = 0; element < SIZE; element = element + 1) begin
            receive(received);
            expected = 0;
            for (k = 0; k < N; k = k + 1)
                expected = expected + operands[element/N*N+k] * operands[SIZE+k*N+element%N];
            if (received !== expected) begin
                $display("C[%0d,%0d] is %0d, expected %0d", element / N, element % N, received,
                         expected);
                fail("a product is wrong");
            end
        end
    endtask

    // vvp -N makes this an exit status of 1.
    task fail(input [8*24-1:0] reason);
        begin
            $display("FAIL in product %0d: %0s", product, reason);
            $stop;
        end
    endtask

    initial begin : host
        integer    element;
        reg [23:0] unused_bits;
        #(200 * CYCLE);
        for (product = 0; product < PRODUCTS; product = product + 1) begin
            for (element = 0; element < 2 * SIZE; element = element + 1)
                {unused_bits, operands[element]} = product == 0 ? -128 : $random;
            if (product == 1) host_bit = BIT * 102 / 100;
            if (product == 2) host_bit = BIT * 98 / 100;
            if (product == 3) begin
                send(SIZE + 1);
                hold_low(20 * BIT);  // a break drops the unfinished problem
                hold_low(BIT / 4);   // and a glitch is not a byte
            end
            fork
                send(2 * SIZE);
                check;
            join
        end
        $display("PASS: %0d products of %0dx%0d matrices through the UART", PRODUCTS, N, N);
        $finish;
    end

    initial #(PRODUCTS * (100 * SIZE + 100) * BIT) fail("no answer");
endmodule
`default_nettype wire
