// Sends a greyscale image through codec.v, writes what comes out, and prints PSNR and cycles.

#include "Vcodec.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

namespace
{

using Bytes = std::vector<uint8_t>;
using Steps = std::array<uint8_t, 64>;

struct Image {
    size_t width, height;
    Bytes pixels;
};

[[noreturn]] void fail(const std::string &message)
{
    std::fprintf(stderr, "codec: %s\n", message.c_str());
    std::exit(1);
}

// The next number in a PGM file, or -1.
long read_number(std::istream &in)
{
    while ((in >> std::ws).peek() == '#')
        in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    long number;
    return in >> number ? number : -1;
}

Image read_pgm(const std::string &path)
{
    std::ifstream in(path, std::ios::binary);
    if (!in)
        fail("cannot read " + path);
    std::string magic(2, ' ');
    in.read(&magic[0], 2);
    long width = read_number(in), height = read_number(in), white = read_number(in);
    if ((magic != "P2" && magic != "P5") || width < 1 || height < 1 || white < 1 || white > 255)
        fail(path + " is not a PGM image of up to 8 bits");
    if (width > 65535 || height > 65535)
        fail(path + " is larger than JPEG's 65535 x 65535");
    in.get();

    Image image{size_t(width), size_t(height), {}};
    while (image.pixels.size() < image.width * image.height) {
        long value = magic == "P5" ? in.get() : read_number(in);
        if (value < 0 || value > white)
            fail(path + ": pixel " + std::to_string(image.pixels.size()) +
                 " is missing or invalid");
        image.pixels.push_back((value * 255 + white / 2) / white);
    }
    return image;
}

void write_pgm(const std::string &path, const Image &image)
{
    std::ofstream out(path, std::ios::binary);
    out << "P5\n" << image.width << ' ' << image.height << "\n255\n";
    out.write(reinterpret_cast<const char *>(image.pixels.data()), image.pixels.size());
    if (!out.flush())
        fail("cannot write " + path);
}

// Rings that grow finer outwards, over a ramp and a checkerboard.
Image draw_test_image()
{
    Image image{256, 256, {}};
    for (int y = 0; y < 256; y++) {
        for (int x = 0; x < 256; x++) {
            double radius = std::hypot(x - 128, y - 128);
            long rings = std::lround(127.5 + 127.5 * std::cos(radius * radius / 160));
            long board = (x / 13 + y / 13) % 2 * 255;
            image.pixels.push_back(radius < 96 ? rings : y < 128 ? x : board);
        }
    }
    return image;
}

// The luminance table of the JPEG standard's Annex K, scaled as libjpeg does. At 100 all steps
// are 1.
Steps steps_for(int quality)
{
    static const int table[8][8] = {
        {16, 11, 10, 16, 24, 40, 51, 61},     {12, 12, 14, 19, 26, 58, 60, 55},
        {14, 13, 16, 24, 40, 57, 69, 56},     {14, 17, 22, 29, 51, 87, 80, 62},
        {18, 22, 37, 56, 68, 109, 103, 77},   {24, 35, 55, 64, 81, 104, 113, 92},
        {49, 64, 78, 87, 103, 121, 120, 101}, {72, 92, 95, 98, 112, 100, 103, 99},
    };
    int percent = quality < 50 ? 5000 / quality : 200 - 2 * quality;
    Steps steps;
    for (int i = 0; i < 64; i++)
        steps[i] = std::min(std::max((table[i / 8][i % 8] * percent + 50) / 100, 1), 255);
    return steps;
}

// Calls visit(x, y) block by block. Blocks at the right and bottom may reach beyond the image.
template <typename Visit> void in_block_order(const Image &image, Visit visit)
{
    for (size_t top = 0; top < image.height; top += 8)
        for (size_t left = 0; left < image.width; left += 8)
            for (size_t i = 0; i < 64; i++)
                visit(left + i % 8, top + i / 8);
}

// Streams the blocks through the hardware as fast as it takes them. Returns the cycles.
size_t simulate(const Bytes &blocks, const Steps &steps, Bytes &results)
{
    Vcodec codec;
    auto set_clock = [&](bool level) {
        codec.clk_i = level;
        codec.eval();
    };

    codec.rst_ni = codec.pixel_valid_i = codec.step_valid_i = 0;
    codec.result_ready_i = 1;
    for (int edge = 0; edge < 8; edge++)
        set_clock(edge % 2);
    codec.rst_ni = 1;

    size_t cycles = 0, pixels_sent = 0, steps_sent = 0;
    for (; results.size() < blocks.size(); cycles++) {
        if (cycles > 100 * results.size() + 10000)
            fail("the design hangs");
        codec.pixel_valid_i = pixels_sent < blocks.size();
        codec.pixel_i = blocks[pixels_sent % blocks.size()];
        codec.step_valid_i = steps_sent < blocks.size();
        codec.step_i = steps[steps_sent % steps.size()];
        set_clock(false);
        pixels_sent += codec.pixel_valid_i && codec.pixel_ready_o;
        steps_sent += codec.step_valid_i && codec.step_ready_o;
        if (codec.result_valid_o)
            results.push_back(codec.result_o);
        set_clock(true);
    }
    codec.final();
    return cycles;
}

void print_errors(const Image &before, const Image &after)
{
    double squares = 0;
    int largest = 0;
    for (size_t i = 0; i < before.pixels.size(); i++) {
        int error = std::abs(before.pixels[i] - after.pixels[i]);
        squares += error * error;
        largest = std::max(largest, error);
    }
    std::printf("PSNR: %.2f dB\n", 10 * std::log10(255.0 * 255 * before.pixels.size() / squares));
    std::printf("largest error: %d\n", largest);
}

} // namespace

int main(int argc, char **argv)
{
    if (argc == 3 && argv[1] == std::string("--draw")) {
        write_pgm(argv[2], draw_test_image());
        return 0;
    }
    if (argc != 4)
        fail("usage: codec IN.pgm OUT.pgm QUALITY, or codec --draw OUT.pgm");
    char *end;
    long quality = std::strtol(argv[3], &end, 10);
    if (*end || quality < 1 || quality > 100)
        fail("the quality must be a whole number from 1 to 100");

    const Image before = read_pgm(argv[1]);
    Bytes blocks, results;
    in_block_order(before, [&](size_t x, size_t y) {
        size_t row = std::min(y, before.height - 1), column = std::min(x, before.width - 1);
        blocks.push_back(before.pixels[row * before.width + column]);
    });

    size_t cycles = simulate(blocks, steps_for(quality), results);

    Image after = before;
    auto result = results.begin();
    in_block_order(after, [&](size_t x, size_t y) {
        if (x < after.width && y < after.height)
            after.pixels[y * after.width + x] = *result;
        ++result;
    });
    write_pgm(argv[2], after);

    std::printf("wrote %s: %zu x %zu, quality %ld\n", argv[2], after.width, after.height, quality);
    print_errors(before, after);
    std::printf("cycles per pixel: %.3f\n", double(cycles) / before.pixels.size());
}
