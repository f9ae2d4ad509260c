#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

using namespace weft::testing;

TEST_CASE("an installation that was moved runs a pipeline and builds a plugin with the support library") {
  const TemporaryFolder folder;
  const Finished finished = run_program({"bash", "-ec", R"(
    cmake --install "$0" --prefix first
    mv first 'moved here'
    PATH=$PWD/'moved here'/bin:$PATH
    weft init curves/injective_mse
    weft run injective_mse.json --set epochs=5 --out fit
    weft plugin new outside
    cd outside
    echo '#include <weft/support/file.hpp>
          std::string unpacked(const char* file) { return weft::read_unpacked(file); }' > reads.cpp
    echo 'target_sources(outside_plugin PRIVATE reads.cpp)
          target_link_libraries(outside_plugin PRIVATE Weft::support)' >> CMakeLists.txt
    cmake -B build -DCMAKE_BUILD_TYPE=None
    cmake --build build
    ctest --test-dir build
    weft run pipeline.json --plugins build --out ../trained
    weft nodes core.linear)",
                                         build_path()},
                                        folder.path());
  INFO(finished.out << finished.err);
  REQUIRE(finished.status == 0);
  CHECK_THAT(finished.out, Says("moved here/lib/weft/") && Says("100% tests passed"));
  CHECK(metric(folder / "trained", "mse") < 1e-3);
}
