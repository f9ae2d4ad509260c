#include <weft/support/suggest.hpp>

#include <CLI/CLI.hpp>

#include "engine/cli/command.hpp"

namespace weft::cli {
namespace {

void add_option(CLI::App& app, const Option& option) {
  const bool optional = option.name.starts_with('[');
  const std::string name = optional ? option.name.substr(1, option.name.size() - 2) : option.name;
  const auto add = [&]<class Target>(Target* target) {
    if constexpr (std::is_same_v<Target, bool>) {
      return app.add_flag(name, *target, option.help);
    } else {
      return app.add_option(name, *target, option.help);
    }
  };
  CLI::Option* added = std::visit(add, option.target)->required(!optional && !name.starts_with('-'));
  if (name.starts_with('-')) added->allow_extra_args(false);
}

}  // namespace

std::vector<Command>& commands() {
  static std::vector<Command> all;
  return all;
}

const Command* parse_command_line(int count, char** arguments, int& status) {
  CLI::App app("Weft runs experiments written as JSON dataflow graphs.", "weft");
  app.set_version_flag("--version", "weft " WEFT_VERSION);
  app.require_subcommand(1);
  std::map<std::string, CLI::App*> groups;
  std::vector<CLI::App*> parsers;
  std::vector<std::string> first_words;
  for (const Command& command : commands()) {
    const std::size_t space = command.name.find(' ');
    const std::string& first = first_words.emplace_back(command.name.substr(0, space));
    CLI::App* parent = &app;
    if (space != std::string::npos) {
      if (!groups.contains(first))
        groups[first] = app.add_subcommand(first, "See `weft " + first + " --help`.")->require_subcommand(1);
      parent = groups[first];
    }
    CLI::App* parser = parsers.emplace_back(parent->add_subcommand(command.name.substr(space + 1), command.summary));
    if (command.summary.empty()) parser->group("");
    for (const Option& option : command.options) add_option(*parser, option);
  }
  status = bad_input;
  if (count == 1) return std::cerr << app.help(), nullptr;
  if (arguments[1][0] != '-' && std::ranges::count(first_words, arguments[1]) == 0) {
    std::cerr << "unknown command \"" << arguments[1] << '"' << did_you_mean(arguments[1], first_words)
              << "\nRun with --help for more information.\n";
    return nullptr;
  }
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) status = done;
    return nullptr;
  }
  return &commands()[std::ranges::find_if(parsers, [](const CLI::App* parser) { return parser->parsed(); }) -
                     parsers.begin()];
}

}  // namespace weft::cli
