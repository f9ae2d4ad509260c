#include "engine/plugin/crash.hpp"

#include <unistd.h>

#include <array>
#include <csignal>

#include "engine/plugin/host.hpp"

namespace weft::engine {
namespace {

struct FatalSignal {
  int number;
  const char* cause;
  struct sigaction earlier;
};

std::array<FatalSignal, 5> fatal_signals{{{SIGSEGV, "segmentation fault"},
                                          {SIGBUS, "bus error"},
                                          {SIGFPE, "arithmetic fault"},
                                          {SIGILL, "illegal instruction"},
                                          {SIGABRT, "aborted"}}};

/// It may neither allocate nor lock.
void report(int number) {
  for (const FatalSignal& signal : fatal_signals) {
    if (signal.number != number) continue;
    if (const weft_context* node = running_node) {
      std::array<char, 2048> message;
      std::size_t length = 0;
      for (const std::string_view part : {"node \"", node->node.c_str(), "\" crashed (", signal.cause, ")\n  in ",
                                          node->type->name.c_str(), " from ", node->type->library.c_str(), "\n"}) {
        length += part.copy(message.data() + length, message.size() - length);
      }
      [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), length);
    }
    sigaction(number, &signal.earlier, nullptr);
    raise(number);
  }
}

class SecondStack {
 public:
  SecondStack() {
    const stack_t stack{.ss_sp = memory_.data(), .ss_size = memory_.size()};
    sigaltstack(&stack, &earlier_);
  }
  ~SecondStack() { sigaltstack(&earlier_, nullptr); }

 private:
  Buffer memory_{std::size_t{256} << 10};
  stack_t earlier_{};
};

}  // namespace

void reserve_crash_stack() { thread_local const SecondStack stack; }

void install_crash_handler() {
  reserve_crash_stack();
  struct sigaction action{};
  action.sa_handler = report;
  action.sa_flags = SA_ONSTACK;
  for (FatalSignal& signal : fatal_signals) {
    struct sigaction earlier{};
    sigaction(signal.number, &action, &earlier);
    if (earlier.sa_handler != report) signal.earlier = earlier;
  }
}

}  // namespace weft::engine
