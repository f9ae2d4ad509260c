#include <fmt/format.h>

#include <sstream>

#include "engine/catalog/catalog.hpp"
#include "engine/catalog/wording.hpp"

namespace weft::engine {
namespace {

constexpr std::size_t line_width = 110;

/// `words` after `lead`, in lines that are indented by its length.
std::string wrapped(const std::string& lead, const std::string& words) {
  std::string lines;
  std::string line = lead;
  std::istringstream stream(words);
  for (std::string word; stream >> word; line += word + ' ') {
    if (line.size() == lead.size() || line.size() + word.size() <= line_width) continue;
    line.back() = '\n';
    lines += line;
    line.assign(lead.size(), ' ');
  }
  return lines + line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
}

std::string entry(const char* name, const std::string& type, const std::string& meaning) {
  const std::string lead = fmt::format("  {:<19} ", name);
  return wrapped(lead, type) + (meaning.empty() ? "" : wrapped(std::string(lead.size(), ' '), meaning));
}

std::string port_section(const char* title, const std::vector<weft_port>& ports) {
  std::string section = ports.empty() ? "" : fmt::format("\n{}\n", title);
  for (const weft_port& port : ports) section += entry(port.name, type_text(port), port.summary);
  return section;
}

/// The first sentence, cut at a word if it is longer than `room`.
std::string gist(std::string summary, std::size_t room) {
  if (const std::size_t stop = summary.find(". "); stop != std::string::npos) summary.resize(stop + 1);
  return summary.size() <= room ? summary : summary.substr(0, summary.rfind(' ', room - 4)) + " ...";
}

}  // namespace

std::string listing(const NodeTypes& types) {
  std::string lines;
  const NodeType* previous = nullptr;
  for (const NodeType* type : types) {
    if (previous == nullptr || previous->library != type->library) {
      lines += fmt::format("{}{} ({})\n", previous != nullptr ? "\n" : "", plugin_of(*type), type->library.string());
    }
    lines += fmt::format("  {:<30} {}\n", type->name, gist(type->table.summary, line_width - 24));
    previous = type;
  }
  return lines;
}

std::string manual_page(const NodeType& type) {
  std::string page = fmt::format("{} ({})\n{}  From {}\n", type.name, behaviour_of(type),
                                 wrapped("  ", type.table.summary), type.library.string());
  page += port_section("Inputs", type.inputs) + port_section("Outputs", type.outputs);
  if (!type.parameters.empty()) page += "\nParameters\n";
  for (const weft_parameter& parameter : type.parameters) {
    const std::string given = default_text(parameter);
    const char* joint = given == "required" || given == "optional" ? "; " : "; by default ";
    page += entry(parameter.name, type_text(parameter) + joint + given, meaning_of(parameter));
  }
  const std::string example = example_text(type);
  return example.empty() ? page : page + "\nExample\n" + example + "\n";
}

}  // namespace weft::engine
