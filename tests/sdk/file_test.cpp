#include "weft/support/file.hpp"

#include <sys/resource.h>

#include <csignal>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "weft/support/strings.hpp"
#include "weft/support/suggest.hpp"

using namespace weft;
using namespace std::string_literals;

TEST_CASE("A file that cannot be read is named with the cause") {
  const testing::TemporaryFolder folder;
  const auto file = folder.write("bunny.csv", "\xEF\xBB\xBFx,y");
  CHECK(read_text(file) == "x,y");
  CHECK_THROWS_WITH(read_file(folder / "buny.csv"), Says("buny.csv: no such file; did you mean \"bunny.csv\"?"));
  CHECK_THROWS_WITH(read_file(folder.path()), Says("is a folder"));
  CHECK_THROWS_WITH(read_file(file, 5), Says("larger than the limit of 5 bytes"));
}

TEST_CASE("A write that fails midway leaves the old file and nothing else") {
  const testing::TemporaryFolder folder;
  write_file(folder / "new/file", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  std::string message;
  setrlimit(RLIMIT_FSIZE, &small);
  try {
    write_file(folder / "new/file", std::string(5000, 'x'));
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK_THAT(message, Says("new/file: cannot be written: file too large"));
  CHECK(read_file(folder / "new/file") == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder / "new"), {}) == 1);
}

TEST_CASE("Gzip data is unpacked whole or refused") {
  const std::string packed = "\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b\x4c\x4a\x06\0\xc2\x41\x24\x35\x03\0\0\0"s;
  CHECK(gunzip(packed, "a.gz") == "abc");
  CHECK(gunzip(packed + packed, "a.gz") == "abcabc");
  CHECK_THROWS_WITH(gunzip(packed.substr(0, 20), "a.gz"), Says("cut short"));
  CHECK_THROWS_WITH(gunzip(packed + packed, "a.gz", 5), Says("more than the limit"));
  CHECK_THROWS_WITH(gunzip(std::string(packed).replace(16, 1, "x"), "a.gz"), Says("damaged"));
  CHECK(extension_of("A.CSV.gz") == ".csv");
}

TEST_CASE("A slip of the fingers gets a suggestion and a strange word gets none") {
  const std::vector<std::string> known{"tanh", "sigmoid", "loss.mse", "x"};
  CHECK(did_you_mean("tahn", known) == "; did you mean \"tanh\"?");
  CHECK(did_you_mean("SIGMOID", known) == "; did you mean \"sigmoid\"?");
  CHECK(did_you_mean("mse", known) == "; did you mean \"loss.mse\"?");
  CHECK(did_you_mean("banana", known).empty());
  CHECK(did_you_mean("y", known).empty());
}

TEST_CASE("Numbers are rounded for people") {
  const std::pair<double, const char*> cases[] = {{0.91254, "0.9125"}, {1.6e-6, "1.6e-6"}, {150528, "150528"},
                                                  {1234.56, "1235"},   {-0.0, "0"},        {1e-4, "1e-4"},
                                                  {2e20, "2e20"},      {999.99, "1000"}};
  for (const auto& [value, spelled] : cases) CHECK(rounded_number(value) == spelled);
  CHECK(byte_size(1.5 * (1 << 30)) == "1.5 GiB");
}

TEST_CASE("Escaped text is well-formed markup") {
  CHECK(escape_markup("<a b='c'>&\"é") == "&lt;a b=&#39;c&#39;&gt;&amp;&quot;é");
  CHECK(escape_markup("a\x01\x81\xED\xA0\x80") == "a�����");
  CHECK(data_uri("text/plain", "fooba") == "data:text/plain;base64,Zm9vYmE=");
  CHECK(data_uri("text/plain", "\xFF") == "data:text/plain;base64,/w==");
}
