// When each call of a node began and ended, and on which thread.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>

#include "engine/plugin/workers.hpp"

namespace weft::engine {

class Trace {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Trace(const Workers& workers) : threads_(workers.count()) {}

  /// The number of one function of one node. Any thread may ask.
  int activity(const std::string& node, const std::string& type, const std::string& phase);
  /// Within Workers::enter: a call that ends now.
  void record(int activity, Clock::time_point start);

  /// In the Trace Event format, which Perfetto opens. It has the first 100,000 calls, and then each activity's first.
  std::string json() const;
  /// The time of all calls by node, the longest first.
  std::string table() const;

 private:
  struct Activity {
    std::string node, type, phase;
    auto operator<=>(const Activity&) const = default;
  };

  struct Event {
    int activity;
    Clock::duration start, length;
  };

  struct Total {
    std::int64_t calls = 0;
    Clock::duration length{};
  };

  struct alignas(alignment) Thread {
    std::vector<Event> events;
    /// By activity.
    std::vector<Total> totals;
  };

  Clock::time_point origin_ = Clock::now();
  std::mutex mutex_;
  std::map<Activity, int> activities_;
  std::vector<Thread> threads_;
};

}  // namespace weft::engine
