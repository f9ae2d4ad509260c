#include <cmath>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "weft/support/file.hpp"
#include "weft/support/image.hpp"
#include "weft/support/npy.hpp"
#include "weft/support/safetensors.hpp"

using namespace weft;
using namespace std::string_literals;

namespace {

using Shape = std::vector<std::int64_t>;

std::vector<NamedArray> samples() {
  const double doubles[] = {0.1, -2};
  const float floats[] = {1, 2, 3, 4, 5, 6};
  const std::int32_t count = -7;
  const std::uint8_t bytes[] = {0, 128, 255};
  return {{"doubles", Array::copy_of(doubles, {2})},
          {"layer/w \"é\"", Array::copy_of(floats, {2, 3})},
          {"count", Array::copy_of(&count, {})},
          {"bytes", Array::copy_of(bytes, {3})}};
}

std::string safetensors_file(const std::string& header, const std::string& data) {
  return static_cast<char>(header.size()) + std::string(7, '\0') + header + data;
}

std::vector<double> channel_sums(const Array& pixels) {
  std::vector<float> unit(pixels.size());
  copy_unit_pixels(pixels, unit.data());
  std::vector<double> sums(pixels.shape[1]);
  const std::size_t area = pixels.shape[2] * pixels.shape[3];
  const double full = pixels.type == Array::Type::u8 ? 255 : 65535;
  for (std::size_t i = 0; i < unit.size(); ++i) sums[i / area % sums.size()] += std::round(unit[i] * full);
  return sums;
}

}  // namespace

TEST_CASE("Arrays come back from each format as they went in") {
  const Safetensors parsed = parse_safetensors(serialise_safetensors({samples(), {{"weft", "1"}}}), "w");
  CHECK(parsed.arrays == samples());
  CHECK(parsed.metadata.at("weft") == "1");
  CHECK(parse_npz(serialise_npz(samples()), "a") == samples());
  for (const NamedArray& sample : samples()) CHECK(parse_npy(serialise_npy(sample.array), "a") == sample.array);
}

TEST_CASE("Safetensors of half precision and wide integers are converted") {
  const auto array_of = [](const std::string& dtype, const std::string& data) {
    const std::string offsets = "[0," + std::to_string(data.size()) + "]";
    const std::string header = R"({"a":{"dtype":")" + dtype + R"(","shape":[2],"data_offsets":)" + offsets + "}}";
    return parse_safetensors(safetensors_file(header, data), "w").arrays.at(0).array;
  };
  const float halves[] = {-1.5F, 0x1p-24F}, brains[] = {-1.5F, 2};
  const std::int32_t integers[] = {-1, 2};
  CHECK(array_of("F16", "\0\xBE\1\0"s) == Array::copy_of(halves, {2}));
  CHECK(array_of("BF16", "\xC0\xBF\0\x40"s) == Array::copy_of(brains, {2}));
  CHECK(array_of("I64", std::string(8, '\xFF') + "\2\0\0\0\0\0\0\0"s) == Array::copy_of(integers, {2}));
  CHECK_THROWS_WITH(array_of("F8_E4M3", "ab"), Says("w: array \"a\": cannot read the dtype \"F8_E4M3\""));
}

TEST_CASE("A file that is cut short at any byte is refused") {
  const std::string weights = serialise_safetensors({samples()}), npy = serialise_npy(samples()[1].array);
  const std::string npz = serialise_npz(samples());
  for (std::size_t size = 0; size < weights.size(); ++size)
    CHECK_THROWS_WITH(parse_safetensors(weights.substr(0, size), "f"), Says("f: "));
  for (std::size_t size = 0; size < npy.size(); ++size)
    CHECK_THROWS_WITH(parse_npy(npy.substr(0, size), "f"), Says("f: "));
  for (std::size_t size = 0; size < npz.size(); ++size)
    CHECK_THROWS_WITH(parse_npz(npz.substr(0, size), "f"), Says("f: "));
}

TEST_CASE("A header that promises more than its file holds is refused") {
  const Shape huge{1 << 30, 1 << 30, 16};
  CHECK_THROWS_WITH(parse_npy(npy_header(Array::Type::f32, huge), "a.npy"), Says("a.npy: the header promises shape"));
  CHECK_THROWS_WITH(parse_idx("\0\0\x08\1\x7F\xFF\xFF\xFFx"s, "idx"), Says("takes 2147483647 bytes, but there are 1"));
  const std::uint8_t pixel = 0;
  const std::string png = encode_png(&pixel, 1, 1, 1).replace(16, 8, "\0\0\x20\0\0\0\x20\0"s);
  CHECK_THROWS_WITH(parse_images(png, "a.png"), Says("promises 8192 x 8192 pixels"));
  const std::string entry = R"({"dtype":"U8","shape":[1],"data_offsets":[0,1]})";
  CHECK_THROWS_WITH(parse_safetensors(safetensors_file("{\"a\":" + entry + ",\"b\":" + entry + "}", "x"), "w"),
                    Says("does not follow"));
}

TEST_CASE("A conversion that would change a whole number is refused") {
  CHECK(samples()[1].array.converted(Array::Type::i32, "a").values<std::int32_t>()[5] == 6);
  CHECK_THROWS_WITH(samples()[0].array.converted(Array::Type::i32, "a"), Says("a: the value 0.1 does not fit"));
}

TEST_CASE("A PNG that is written reads back as planes") {
  const std::uint8_t interleaved[] = {1, 2, 3, 250, 5, 6}, planar[] = {1, 250, 2, 5, 3, 6};
  CHECK(parse_images(encode_png(interleaved, 2, 1, 3), "a.png").pixels == Array::copy_of(planar, {1, 3, 1, 2}));
}

TEST_CASE("A damaged picture is refused") {
  const std::string png = read_file(testing::source_path("tests/samples/stripes.png"));
  const std::size_t data = png.find("IDAT");
  CHECK_THROWS_WITH(parse_images(std::string(png).replace(data - 4, 1, "\x58"), "a"), Says("cut short"));
  CHECK_THROWS_WITH(parse_images(std::string(png).replace(data + 12, 1, "x"), "a"), Says("a checksum is wrong"));
  const std::string jpeg = read_file(testing::source_path("tests/fuzz/seeds/images/stripes.jpg"));
  CHECK(parse_images(jpeg, "a").pixels.shape == Shape{1, 3, 8, 12});
  CHECK(parse_images(std::string(jpeg).insert(jpeg.find("\xFF\xDA"), "stray"), "a").pixels ==
        parse_images(jpeg, "a").pixels);
  std::string without_table = jpeg;
  without_table[jpeg.find("\xFF\xDA") + 6] = 0x33;
  CHECK_THROWS_WITH(parse_images(without_table, "a"), Says("Huffman table"));
  for (std::size_t size = 0; size < jpeg.size(); ++size)
    CHECK_THROWS_WITH(parse_images(jpeg.substr(0, size), "a"), Says("a: "));
}

TEST_CASE("A photograph is turned as its EXIF data says") {
  const std::string jpeg = read_file(testing::source_path("tests/fuzz/seeds/images/stripes.jpg"));
  const Array plain = parse_images(jpeg, "a").pixels;
  const std::span stored = plain.values<std::uint8_t>();
  // For each orientation, the stored pixel at the top left, and the steps of going right and down.
  const auto [orientation, corner, right, down] = GENERATE(table<char, int, int, int>({{1, 0, 1, 12},
                                                                                       {2, 11, -1, 12},
                                                                                       {3, 95, -1, -12},
                                                                                       {4, 84, 1, -12},
                                                                                       {5, 0, 12, 1},
                                                                                       {6, 84, -12, 1},
                                                                                       {7, 95, -12, -1},
                                                                                       {8, 11, 12, -1},
                                                                                       {9, 0, 1, 12}}));
  const std::string exif =
      "\xFF\xE1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s +
      orientation + std::string(6, 0);
  const Array turned = parse_images(std::string(jpeg).insert(2, exif), "a").pixels;
  const int columns = std::abs(right) == 1 ? 12 : 8;
  std::vector<std::uint8_t> expected(stored.size());
  for (int at = 0; at < std::ssize(expected); ++at) {
    expected[at] = stored[at / 96 * 96 + corner + at % columns * right + at % 96 / columns * down];
  }
  CHECK(turned == Array::copy_of(expected.data(), {1, 3, 96 / columns, columns}));
}

TEST_CASE("Arrays become images whichever axis holds the colour") {
  const auto shape_of = [](const Shape& shape) { return as_images(Array::zeros(Array::Type::u8, shape), "a").shape; };
  CHECK(shape_of({8, 9}) == Shape{1, 1, 8, 9});
  CHECK(shape_of({5, 8, 9}) == Shape{5, 1, 8, 9});
  CHECK(shape_of({8, 9, 3}) == Shape{1, 3, 8, 9});
  CHECK(shape_of({2, 8, 9, 3}) == Shape{2, 3, 8, 9});
  CHECK(shape_of({2, 3, 8, 3}) == Shape{2, 3, 8, 3});
  CHECK_THROWS_WITH(shape_of({8}), Says("is not [image, channel, row, column]"));
}

TEST_CASE("Real image files read to their known sums") {
  const auto folder = testing::shared_data("images");
  if (!folder) return;
  const auto read = [&](const char* name) { return parse_images(read_file(*folder / name), name); };
  const std::pair<const char*, std::vector<double>> files[] = {{"cifar10_test100.bin", {12675757, 12606068, 11668014}},
                                                               {"mnist100-images-idx3-ubyte", {2396707}},
                                                               {"chessboard_GRAY_U8.npy", {5100000}},
                                                               {"chelsea.png", {19980169, 15078438, 11743750}},
                                                               {"basn0g08.png", {130056}},
                                                               {"basn0g16.png", {37857070}},
                                                               {"basn3p04.png", {71264, 183328, 140352}},
                                                               {"ibasn6a08.png", {103072, 195840, 96992, 130080}}};
  for (const auto& [name, sums] : files) CHECK(channel_sums(read(name).pixels) == sums);
  CHECK(read("cifar10_test100.bin").labels.at(1) == 8);
  CHECK(channel_sums(read("rocket.jpg").pixels).at(2) / (640 * 427) == Approx(82.3).margin(0.5));
  CHECK_THROWS_WITH(parse_images(read_file(*folder / "rocket.jpg").substr(0, 50'000), "r.jpg"), Says("cut short"));
}
