// How a file adds a command to the program. CLI11 is slow to compile, so only command_line.cpp includes it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace weft::cli {

enum Status { done = 0, failed = 1, bad_input = 2 };

struct Option {
  /// "--out" for an option, "PIPELINE" for a required argument, "[TYPE]" for one that may be left out.
  std::string name;
  std::string help;
  std::variant<bool*, std::int64_t*, double*, std::string*, std::vector<std::string>*> target;
};

/// A command's options point into the object that `run` uses.
struct Command {
  /// "run", or "plugin new".
  std::string name;
  /// Empty for a command that help does not list.
  std::string summary;
  std::vector<Option> options;
  /// InputError gives the status 2, and any other exception 1.
  std::function<int()> run;
};

std::vector<Command>& commands();

/// For a static variable in the command's own file. `Self` has `Command describe()` and `int run()`.
template <class Self>
bool register_command() {
  static Self self;
  commands().emplace_back(self.describe()).run = [] { return self.run(); };
  return true;
}

/// Fills the chosen command's options and returns it; or null, with the exit `status`, after help or bad usage.
const Command* parse_command_line(int count, char** arguments, int& status);

}  // namespace weft::cli
