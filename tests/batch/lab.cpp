#include "tests/batch/lab.hpp"

#include <sys/wait.h>
#include <weft/support/table.hpp>

#include <csignal>
#include <thread>

#include "engine/runtime/checkpoint.hpp"
#include "engine/runtime/fingerprint.hpp"

namespace weft::testing {
namespace fs = std::filesystem;

Background::Background(const Words& command) : process_(batch::spawn(command, out_, errors_)) {}

Background::~Background() {
  if (process_ != 0) finish(SIGKILL);
}

Finished Background::finish(int signal) {
  if (signal != 0) ::kill(process_, signal);
  const int status = batch::wait_for(std::exchange(process_, 0));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out_.take(), errors_.take()};
}

void wait_until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) FAIL("what the test waits for did not happen");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

Lab::Lab() {
  write("model.json", text(R"({"weft": 1, "vars": {"width": 4, "epochs": 1000, "trouble": "none", "note": ""},
    "nodes": {
      "x": {"type": "core.random", "shape": [30, 3]},
      "y": {"type": "core.random", "shape": [30, 1]},
      "splits": {"type": "core.split", "in": "x"},
      "batch": {"type": "core.batches", "in": "splits", "size": 7},
      "xs": {"type": "core.gather", "in": ["x", "batch"]},
      "ys": {"type": "core.gather", "in": ["y", "batch"]},
      "hidden": {"type": "core.linear", "in": "xs", "outputs": "$width"},
      "normal": {"type": "core.batch_norm", "in": "hidden"},
      "thinned": {"type": "core.dropout", "in": "normal", "rate": 0.2},
      "guess": {"type": "core.linear", "in": "thinned", "outputs": 1},
      "trouble": {"type": "test.trouble", "in": "guess", "kind": "$trouble", "log": )",
                           path() / "log", R"(, "gate": )", path() / "gate", R"(},
      "watched": {"type": "loss.mse", "in": ["trouble", "ys"]},
      "loss": {"type": "loss.mse", "in": ["guess", "ys"]},
      "adam": {"type": "optimizer.adam", "in": "watched", "rate": 0.01, "schedule": {"kind": "plateau", "factor": 0.99}},
      "sgd": {"type": "optimizer.sgd", "in": "loss", "rate": 0.01, "momentum": 0.9},
      "write": {"type": "io.write_array", "in": "guess", "file": "guess.npy"}},
    "stages": [{"train": "adam", "on": "train", "validate": "val", "epochs": "$epochs", "keep_best": "loss"},
               {"evaluate": ["loss"], "on": "val"}, {"run": ["write"], "on": "test"},
               {"train": "sgd", "on": "train", "epochs": "$epochs"}, {"evaluate": ["loss"], "on": "test"}]})"));
}

void Lab::sweep(const std::string& members) const {
  write("sweep.json", R"({"weft": 1, "pipeline": "model.json", )" + members + "}");
}

Words Lab::batch_command(const std::string& out, const Words& more) const {
  Words command = run_command(out, more);
  command[1] = "batch";
  command[2] = path() / "sweep.json";
  return command;
}

Words Lab::run_command(const std::string& out, const Words& more) const {
  Words command{build_path("bin/weft"),           "run", path() / "model.json", "--out", path() / out, "--plugins",
                build_path("tests/batch/plugins")};
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

int Lab::take_starts() const {
  if (!fs::exists(path() / "log")) return 0;
  const auto starts = static_cast<int>(std::ranges::count(contents(path() / "log"), '\n'));
  fs::remove(path() / "log");
  return starts;
}

int Lab::checkpoints(const std::string& out) const {
  std::vector<fs::path> folders{path() / out};
  std::error_code absent;
  for (const fs::path& run : fs::directory_iterator(path() / out / "runs", absent)) folders.push_back(run);
  return static_cast<int>(std::ranges::count_if(folders, [](const fs::path& folder) {
    return fs::exists(folder / engine::checkpoint_file) && engine::read_checkpoint(folder).training.step > 0;
  }));
}

std::vector<Row> Lab::results(const std::string& out) const {
  const Table table = read_table(path() / out / "results.csv", {.plain_csv = true});
  std::vector<Row> rows(table.rows());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t cell = 0; cell < table.header().size(); ++cell)
      rows[row][table.header()[cell]] = table.text(row, cell);
  }
  return rows;
}

Words Lab::column(const std::string& out, const std::string& name) const {
  Words cells;
  for (const Row& row : results(out)) cells.push_back(row.at(name));
  return cells;
}

Row Lab::products(const std::string& out) const {
  Row digests;
  for (const fs::path& file : fs::recursive_directory_iterator(path() / out)) {
    if (file.filename() == "weights.safetensors" || file.filename() == "history.csv" || file.extension() == ".npy") {
      digests[file.lexically_relative(path() / out)] = engine::digest_of(contents(file));
    }
  }
  REQUIRE(!digests.empty());
  return digests;
}

}  // namespace weft::testing
