#include "tests/io/run_nodes.hpp"
#include "tests/support/catch.hpp"
#include "weft/support/file.hpp"
#include "weft/support/npy.hpp"

using namespace weft;
using namespace weft::testing;

namespace {

/// The CSV file written from what io.read_array reads with these parameters, or else the error.
std::string copied(const TemporaryFolder& folder, const std::string& read, const std::string& write = "") {
  const Finished run =
      run_save(folder, R"("a": {"type": "io.read_array", )" + read +
                           R"(}, "save": {"type": "io.write_array", "in": {"a": "a"}, "file": "a.csv")" + write + "}");
  return run.status == 0 ? contents(folder / "out/a.csv") : "status " + std::to_string(run.status) + ": " + run.err;
}

void run_numpy(const TemporaryFolder& folder, const std::string& script) {
  const Finished python = run_program({"/usr/bin/python3", "-c", "import numpy as np\n" + script}, folder.path());
  INFO(python.err);
  REQUIRE(python.status == 0);
}

}  // namespace

TEST_CASE("A table's columns are picked by name and can be transposed") {
  const TemporaryFolder folder;
  folder.write("p.csv", "Name;Y;X\np;0,5;1\nq;2,5;3\nr;4;5\n");
  CHECK(copied(folder, R"("file": "p.csv", "columns": ["x", "y"])") == "a_0,a_1\n1,0.5\n3,2.5\n5,4\n");
  CHECK(copied(folder, R"("file": "p.csv", "columns": ["x", "y"], "transpose": true)") ==
        "a_0,a_1,a_2\n1,3,5\n0.5,2.5,4\n");
  CHECK(copied(folder, R"("file": "p.csv", "columns": "x", "dtype": "i32")", R"(, "columns": "=n")") ==
        "'=n\n1\n3\n5\n");
  CHECK_THAT(copied(folder, R"("file": "p.csv")"),
             Says("status 2") && Says("p.csv:2: column \"Name\": \"p\" is not a number"));
  CHECK_THAT(copied(folder, R"("file": "p.csv", "columns": "y", "dtype": "i32")"), Says("the value 0.5 does not fit"));
  folder.write("pandas.csv", ",u,v\n0,7,8\n1,9,10\n");
  CHECK(copied(folder, R"("file": "pandas.csv")", R"(, "transpose": true)") == "a_0,a_1\n7,9\n8,10\n");
}

TEST_CASE("An archive of several arrays needs a name") {
  const TemporaryFolder folder;
  const float one = 1, two = 2;
  folder.write("a.npz", serialise_npz({{"first", Array::copy_of(&one, {1})}, {"second", Array::copy_of(&two, {1})}}));
  CHECK(copied(folder, R"("file": "a.npz", "array": "second")") == "a\n2\n");
  CHECK_THAT(copied(folder, R"("file": "a.npz")"), Says("set \"array\" to one of \"first\", \"second\""));
  CHECK_THAT(copied(folder, R"("file": "a.npz", "array": "secnod")"), Says("did you mean \"second\"?"));
}

TEST_CASE("Tensors that a format cannot hold are refused before the run") {
  const TemporaryFolder folder;
  const auto refusal = [&](const std::string& inputs, const std::string& file) {
    const Finished run = run_save(
        folder, R"("a": {"type": "core.random", "shape": [2, 2, 2]}, "b": {"type": "core.random", "shape": [3]},
        "c": {"type": "core.random", "shape": [4]}, "save": {"type": "io.write_array", "in": )" +
                    inputs + R"(, "file": ")" + file + "\"}");
    CHECK(run.status == 2);
    return run.err;
  };
  CHECK_THAT(refusal(R"("a")", "a.csv"), Says("CSV holds two axes"));
  CHECK_THAT(refusal(R"(["b", "c"])", "a.csv"), Says("need as many rows"));
  CHECK_THAT(refusal(R"(["b", "c"])", "a.npy"), Says("an npy file holds one tensor"));
  CHECK_THAT(refusal(R"("a")", "a.xlsx"), Says("must end in .npy, .npz or .csv"));
}

TEST_CASE("Every real dtype and order that NumPy writes reads to the same numbers") {
  const TemporaryFolder folder;
  run_numpy(folder, R"(
values = np.arange(24).reshape(2, 3, 4)
np.savez_compressed("all.npz", names=np.array(["left", "out"]), **{
    f"{code}{end}{order}": np.array(values - (0 if code[0] == "u" else 5), dtype=end + code, order=order)
    for code in "f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8".split() for end in "<>" for order in "CF"})
np.save("flags.npy", np.array([True, False]))
np.save("wide.npy", np.array([2**40 + 1]))
np.save("complex.npy", np.zeros(2, complex))
)");
  const std::vector<NamedArray> arrays = parse_npz(read_file(folder / "all.npz"), "all.npz");
  CHECK(arrays.size() == 44);
  for (const auto& [name, array] : arrays) {
    Array expected = Array::zeros(Array::Type::f64, {2, 3, 4});
    for (int i = 0; i < 24; ++i) expected.values<double>()[i] = name[0] == 'u' ? i : i - 5;
    CAPTURE(name);
    CHECK(array.converted(Array::Type::f64, name) == expected);
  }
  CHECK(copied(folder, R"("file": "flags.npy")") == "a\n1\n0\n");
  CHECK(copied(folder, R"("file": "wide.npy", "dtype": "f64")") == "a\n1099511627777\n");
  CHECK_THAT(copied(folder, R"("file": "complex.npy")"), Says("cannot read the dtype \"<c16\""));
}

TEST_CASE("NumPy reads the npy and npz files that a run writes") {
  const TemporaryFolder folder;
  const std::string nodes = R"("a": {"type": "core.constant", "values": [1, 2, 3, 4, 5, 6.5], "shape": [2, 3]},
      "n": {"type": "core.constant", "values": [-7], "integers": true}, "save": {"type": "io.write_array", )";
  REQUIRE(run_save(folder, nodes + R"("in": "a"})").status == 0);
  std::filesystem::rename(folder / "out/output.npy", folder / "a.npy");
  REQUIRE(run_save(folder, nodes + R"("in": {"a": "a", "größe": "n"}, "file": "b.npz", "transpose": true})").status ==
          0);
  run_numpy(folder, R"(
a, b = np.load("a.npy"), np.load("out/b.npz")
assert a.dtype == np.float32 and a.tolist() == [[1, 2, 3], [4, 5, 6.5]]
assert b["a"].tolist() == a.T.tolist() and b["größe"].dtype == np.int32 and b["größe"].tolist() == [-7]
)");
}
