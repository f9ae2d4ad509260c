// Worker processes that share the cores and the memory.
#pragma once

#include <chrono>
#include <list>

#include "engine/batch/job.hpp"
#include "engine/batch/process.hpp"
#include "engine/batch/settings.hpp"

namespace weft::batch {

/// A worker's answer (see worker.hpp), or the pool's for one that died: "crashed", "killed", "timeout", "interrupted".
struct Reply {
  std::string status;
  /// Empty if the worker did what it was asked to.
  std::string error;
  engine::Json answer;
  double seconds = 0;
};

/// It passes a stop_signal() on to its workers, and takes one that only a worker got as its own.
class Pool {
 public:
  using Handler = std::function<void(const Reply&)>;

  /// `on_wait` is called at least ten times a second while the pool waits. Workers keep the descriptors `inherited`.
  Pool(const Settings& settings, std::function<void()> on_wait, std::vector<int> inherited = {});
  ~Pool();

  /// Handles replies until a core and this much memory are free. False once there is a stop signal.
  bool wait_for_room(double bytes);
  /// There must be room. When fewer jobs are `left`, this one included, than cores are free, it gets several.
  void start(std::string_view action, const Job& job, std::size_t left, Handler handler);
  /// Handles the replies that come within a tenth of a second.
  void wait();
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  struct Worker {
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start).count(); }

    pid_t process = 0;
    Descriptor socket;
    Capture output;
    /// Null while it is idle.
    Handler handler;
    int cores = 0;
    double bytes = 0;
    Clock::time_point start;
    bool overdue = false;
  };

  Worker& idle_worker();
  void collect(std::list<Worker>::iterator worker);
  Reply obituary(const Worker& worker) const;

  const Settings& settings_;
  std::function<void()> on_wait_;
  std::vector<int> inherited_;
  std::list<Worker> workers_;
  int busy_cores_ = 0;
  double busy_bytes_ = 0;
  bool stopping_ = false;
};

}  // namespace weft::batch
