#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/probe.hpp"
#include "weft/support/image.hpp"
#include "weft/support/npy.hpp"

using namespace weft;
using namespace weft::testing;
using namespace std::string_literals;

namespace {

using Numbers = std::vector<double>;
using Extents = std::vector<std::int64_t>;

Json data_set(const std::filesystem::path& folder, Json node = Json::object()) {
  node["type"] = "io.image_dataset";
  node["folder"] = folder.string();
  return {{"data", node}};
}

/// A square of one colour.
std::string png(const std::vector<std::uint8_t>& colour, int side = 2) {
  std::vector<std::uint8_t> pixels;
  for (int i = 0; i < side * side; ++i) pixels.insert(pixels.end(), colour.begin(), colour.end());
  return encode_png(pixels.data(), side, side, static_cast<int>(colour.size()));
}

/// Images of one pixel, whose level is their label.
void write_idx(const TemporaryFolder& folder, const std::string& prefix, const std::string& labels) {
  const std::string count = "\0\0\0"s + static_cast<char>(labels.size());
  folder.write(prefix + "-images-idx3-ubyte", "\0\0\x08\3"s + count + "\0\0\0\1\0\0\0\1"s + labels);
  folder.write(prefix + "-labels-idx1-ubyte", "\0\0\x08\1"s + count + labels);
}

std::string class_names(Probe& probe) {
  const Numbers letters = probe.value("data.classes", "names").data;
  return {letters.begin(), letters.end()};
}

}  // namespace

TEST_CASE("A picture is read as planes from 0 to 1") {
  const TemporaryFolder folder;
  Probe probe(
      Json{{"a", {{"type", "io.read_images"}, {"file", folder.write("a.png", png({255, 0, 51}, 1)).string()}}}});
  CHECK(probe.value("a").shape == Extents{1, 3, 1, 1});
  CHECK(probe.value("a").data == Numbers{1, 0, 0.2F});
}

TEST_CASE("IDX files keep their test part and give a balanced validation part whatever the seed") {
  const TemporaryFolder folder;
  write_idx(folder, "raw/train", std::string(20, 0) + std::string(20, 1));
  write_idx(folder, "raw/t10k", "\1\2"s);
  Probe probe(data_set(folder.path()));
  const Numbers labels = probe.value("data.labels").data, val = probe.value("data.splits", "val").data;
  CHECK(probe.value("data.splits", "test").data == Numbers{40, 41});
  CHECK(probe.value("data.images").data.at(41) == Approx(2.0 / 255));
  CHECK(class_names(probe) == "012");
  REQUIRE(val.size() == 4);
  CHECK(labels[val[0]] + labels[val[1]] + labels[val[2]] + labels[val[3]] == 2);
  std::multiset<double> used(val.begin(), val.end());
  for (const double sample : probe.value("data.splits", "train").data) used.insert(sample);
  for (int sample = 0; sample < 40; ++sample) CHECK(used.count(sample) == 1);
  CHECK(used.size() == 40);
  CHECK(Probe(data_set(folder.path()), {.seed = 5}).value("data.splits", "val").data == val);
  CHECK(Probe(data_set(folder.path(), {{"split_seed", 5}})).value("data.splits", "val").data != val);
}

TEST_CASE("CIFAR batches are joined and their classes named") {
  const TemporaryFolder folder;
  for (const char* name : {"data_batch_1.bin", "data_batch_2.bin", "test_batch.bin"})
    folder.write(name, "\1" + std::string(3072, name[0]));
  folder.write("batches.meta.txt", "airplane\nautomobile\n\n");
  Probe probe(data_set(folder.path(), {{"val", 0}}));
  CHECK(probe.value("data").shape == Extents{3, 3, 32, 32});
  CHECK(probe.value("data.splits", "train").data == Numbers{0, 1});
  CHECK(class_names(probe) == "airplaneautomobile");
}

TEST_CASE("An npz file may have colour last and parts named as in Keras") {
  const TemporaryFolder folder;
  const auto zeros = [](Extents shape) { return Array::zeros(Array::Type::u8, std::move(shape)); };
  std::vector<NamedArray> arrays{{"x_test", zeros({2, 5, 6, 3})},
                                 {"y_test", zeros({2, 1})},
                                 {"x_train", zeros({7, 5, 6, 3})},
                                 {"y_train", zeros({7})}};
  Probe probe(data_set(folder.write("a.npz", serialise_npz(arrays))));
  CHECK(probe.value("data").shape == Extents{9, 3, 5, 6});
  CHECK(probe.value("data.splits", "test").data == Numbers{7, 8});
  arrays[3].array = zeros({6});
  CHECK_THROWS_WITH(Probe(data_set(folder.write("a.npz", serialise_npz(arrays)))).value("data"),
                    Says("for each of 7 images"));
}

TEST_CASE("Class folders may mix grey and colour and alpha") {
  const TemporaryFolder folder;
  folder.write("Test/10/a.png", png({0, 0, 0, 0}, 1));
  folder.write("train/10/a.PNG", png({255, 0, 0}, 1));
  folder.write("train/9/a.png", png({51}, 1));
  for (const char* clutter : {"train/9/Thumbs.db", "train/9/._a.png", "README"}) folder.write(clutter, "x");
  Probe probe(data_set(folder.path(), {{"val", 0}}));
  CHECK(class_names(probe) == "910");
  CHECK(probe.value("data.labels").data == Numbers{1, 0, 1});
  CHECK(probe.value("data").data == Numbers{1, 0, 0, 0.2F, 0.2F, 0.2F, 1, 1, 1});
  CHECK(probe.value("data.splits", "test").data == Numbers{2});
}

TEST_CASE("Pictures of different sizes are refused unless they are to be scaled") {
  const TemporaryFolder folder;
  folder.write("car/a.png", png({51}, 2));
  folder.write("train/b.png", png({255}, 5));
  CHECK_THROWS_WITH(Probe(data_set(folder.path())).value("data"),
                    Says("b.png: has images of [1, 5, 5]") && Says("set \"size\""));
  Probe probe(data_set(folder.path(), {{"size", {1, 2}}}));
  check_close(probe.value("data"), {{2, 1, 1, 2}, {0.2, 0.2, 1, 1}});
  CHECK(class_names(probe) == "cartrain");
  folder.write("car/c.gif", "GIF89a");
  CHECK_THROWS_WITH(Probe(data_set(folder.path())).value("data"), Says("c.gif: is not PNG, JPEG"));
}

TEST_CASE("A folder without one clear data set is refused") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH(Probe(data_set(folder.path())).value("data"), Says("has no IDX files"));
  write_idx(folder, "digits-train", "\1");
  write_idx(folder, "letters-train", "\1");
  CHECK_THROWS_WITH(Probe(data_set(folder.path())).value("data"), Says("more than one data set"));
  CHECK_THROWS_WITH(Probe(data_set(folder / "digits-train-images-idx3-ubyte")).value("data"), Says("name the folder"));
}
