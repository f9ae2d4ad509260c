// Runs the examples of README.md and docs/, each page's in order and in one shell:
// - a json block that holds "weft": 1 is run as a pipeline;
// - in a console block, each line after "$ " must succeed, or fail if it ends in "# fails";
// - a block under <!-- file: NAME --> is saved as NAME instead.
#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

using namespace weft::testing;
namespace fs = std::filesystem;

namespace {

std::string commands_of(const std::string& console) {
  std::string script;
  std::istringstream lines(console);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("$ ")) continue;
    std::string command = line.substr(2);
    while (command.ends_with('\\') && std::getline(lines, line)) command += "\n" + line;
    script += command.ends_with("# fails") ? "if " + command + "\nthen exit 1; fi\n" : command + "\n";
  }
  return script;
}

std::string saving(const std::string& name, const std::string& block) {
  return "mkdir -p \"$(dirname '" + name + "')\"\ncat > '" + name + "' <<'END OF BLOCK'\n" + block + "END OF BLOCK\n";
}

std::string script_of(const std::string& page) {
  constexpr std::string_view marker = "<!-- file: ";
  std::string script;
  std::istringstream lines(page);
  std::string above;
  for (std::string line; std::getline(lines, line); above = line) {
    if (!line.starts_with("```")) continue;
    const std::string language = line.substr(3);
    std::string block;
    while (std::getline(lines, line) && line != "```") block += line + "\n";
    if (above.starts_with(marker)) {
      script += saving(above.substr(marker.size(), above.rfind(" -->") - marker.size()), block);
    } else if (language == "console") {
      script += commands_of(block);
    } else if (language.starts_with("json") && block.find("\"weft\": 1") != std::string::npos) {
      script += saving("block.json", block) + "weft run block.json\n";
    }
  }
  return script;
}

Finished run_page(const std::string& page) {
  const TemporaryFolder folder;
  fs::copy(source_path("pipelines"), folder / "pipelines", fs::copy_options::recursive);
  fs::create_directory(folder / "build");
  fs::create_directory_symlink(build_path("bin"), folder / "build/bin");
  folder.write("page.sh", "PATH=$1:$PATH\n" + script_of(page));
  return run_program({"bash", "-ex", "page.sh", build_path("bin")}, folder.path());
}

}  // namespace

TEST_CASE("every example in the docs runs") {
  std::vector<fs::path> pages{fs::directory_iterator(source_path("docs")), {}};
  pages.push_back(source_path("README.md"));
  for (const fs::path& page : pages) {
    if (page.extension() != ".md") continue;
    const Finished finished = run_page(contents(page));
    INFO(page << '\n' << finished.err.substr(finished.err.size() - std::min<std::size_t>(finished.err.size(), 1500)));
    CHECK(finished.status == 0);
  }
}

TEST_CASE("a wrong example in the docs would be noticed") {
  CHECK(run_page("```console\n$ weft nodes\nsample output\n$ weft nonsense # fails\n```\n").status == 0);
  CHECK(run_page("```console\n$ weft nonsense\n$ weft nodes\n```\n").status != 0);
  CHECK(run_page("```console\n$ weft nodes # fails\n```\n").status != 0);
  CHECK(run_page("```json\n{\"weft\": 1}\n```\n").status != 0);
}
