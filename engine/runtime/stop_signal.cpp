#include "engine/runtime/stop_signal.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>

namespace weft::engine {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<int> first_signal = 0;
std::atomic<Clock::time_point> first_time;
std::atomic<bool> second_kills = false;

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void note(int signal) {
  if (first_signal == 0) {
    first_time = Clock::now();
    first_signal = signal;
  } else if (second_kills && Clock::now() - first_time.load() >= std::chrono::seconds(1)) {
    // Sooner than that, it is the same request by another way: to the process and to its group.
    die_of(signal);
  }
}

}  // namespace

void catch_stop_signals(SecondSignal second) {
  second_kills = second == SecondSignal::kills;
  std::signal(SIGINT, note);
  std::signal(SIGTERM, note);
  // nohup asks that this one be ignored.
  if (std::signal(SIGHUP, note) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

int stop_signal() { return first_signal; }

void die_of_stop_signal() {
  if (first_signal == 0) return;
  std::fflush(nullptr);
  die_of(first_signal);
}

}  // namespace weft::engine
