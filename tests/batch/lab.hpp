// A scratch folder with a small pipeline, and the means to run, stop and inspect sweeps of it.
#pragma once

#include <functional>
#include <map>

#include "engine/batch/process.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace weft::testing {

using Words = std::vector<std::string>;
using Row = std::map<std::string, std::string>;

/// A program that runs beside the test, and is killed if it outlives this object.
class Background {
 public:
  explicit Background(const Words& command);
  ~Background();

  /// Sends the signal, if any, and waits.
  Finished finish(int signal = 0);
  pid_t process() const { return process_; }

 private:
  batch::Capture out_, errors_;
  pid_t process_;
};

/// Fails the test after two minutes.
void wait_until(const std::function<bool()>& condition);

/// model.json shuffles, drops out, normalises, keeps its best weights and has a schedule, over two training stages with
/// a writer between them. So it has every kind of state. Its vars are width, epochs, trouble and note.
class Lab : public TemporaryFolder {
 public:
  Lab();

  /// Writes sweep.json for model.json with these further members.
  void sweep(const std::string& members) const;
  Words batch_command(const std::string& out, const Words& more = {}) const;
  Finished batch(const std::string& out, const Words& more = {}) const { return run_program(batch_command(out, more)); }
  Words run_command(const std::string& out, const Words& more = {}) const;

  /// How often a run has taken its first step since the last call.
  int take_starts() const;
  /// While the gate is shut, runs crawl.
  void shut_gate() const { write("gate", ""); }
  void open_gate() const { std::filesystem::remove(path() / "gate"); }
  /// Of runs below `out` that are in the middle of a stage.
  int checkpoints(const std::string& out) const;

  std::vector<Row> results(const std::string& out) const;
  Words column(const std::string& out, const std::string& name) const;
  /// A digest of each run's weights, history and written files, by their paths below `out`.
  Row products(const std::string& out) const;
};

}  // namespace weft::testing
