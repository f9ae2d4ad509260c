#include "engine/pipeline/diagnostics.hpp"

#include <fmt/format.h>
#include <weft/support/file.hpp>
#include <weft/support/strings.hpp>
#include <weft/support/suggest.hpp>

#include <algorithm>

namespace weft::engine {
namespace {

constexpr std::size_t source_size_limit = 16 << 20;
constexpr std::size_t most_diagnostics = 50;

std::size_t line_start(const Place& place) {
  return place.offset == 0 ? 0 : place.source->text.rfind('\n', place.offset - 1) + 1;
}

std::size_t line_number(const Place& place) {
  return 1 + std::ranges::count(std::string_view(place.source->text).substr(0, place.offset), '\n');
}

std::size_t characters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string excerpt(const Place& place) {
  constexpr std::size_t reach = 100;
  const std::string& text = place.source->text;
  const std::size_t begin = std::max(line_start(place), place.offset - std::min(place.offset, reach));
  const std::size_t end = std::min({text.find_first_of("\r\n", place.offset), text.size(), place.offset + reach});
  std::string line = text.substr(begin, end - begin);
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' '; }, ' ');
  const std::string number = std::to_string(line_number(place));
  const std::size_t indent = characters(std::string_view(line).substr(0, place.offset - begin));
  const std::size_t marks = characters(std::string_view(line).substr(place.offset - begin, place.length));
  return fmt::format("\n  {} | {}\n  {} | {}{}", number, line, std::string(number.size(), ' '),
                     std::string(indent, ' '), std::string(std::max<std::size_t>(marks, 1), '^'));
}

std::string render_all(std::vector<Diagnostic>& all) {
  const auto order = [](const Diagnostic& one) {
    return std::pair(one.place.source ? std::string_view(one.place.source->name) : "", one.place.offset);
  };
  std::ranges::stable_sort(all, {}, order);
  std::string text;
  for (const Diagnostic& one : all) text += (text.empty() ? "" : "\n") + one.render();
  if (all.size() > 1)
    text += fmt::format("\n{}{} errors", all.size(), all.size() == most_diagnostics ? " or more" : "");
  return text;
}

}  // namespace

std::shared_ptr<const Source> read_source(const std::filesystem::path& file) {
  return std::make_shared<Source>(Source{file.string(), read_text(file, source_size_limit), file.parent_path()});
}

std::string Place::label() const {
  if (!source->is_file) return source->name;
  const std::size_t start = line_start(*this);
  const std::size_t column = 1 + characters(std::string_view(source->text).substr(start, offset - start));
  return fmt::format("{}:{}:{}", source->name, line_number(*this), column);
}

std::string Diagnostic::render() const {
  std::string text = place.source ? place.label() + ": " : "";
  if (!node.empty()) text += fmt::format("node \"{}\": ", node);
  const std::size_t first_line = std::min(message.find('\n'), message.size());
  text += message.substr(0, first_line);
  if (place.source && place.source->is_file) text += excerpt(place);
  return text + message.substr(first_line);
}

PipelineError::PipelineError(std::vector<Diagnostic> all) : InputError(render_all(all)), diagnostics(std::move(all)) {}

void Diagnostics::add(Diagnostic diagnostic) {
  const auto same = [&](const Diagnostic& other) {
    return other.place == diagnostic.place && other.message == diagnostic.message;
  };
  if (!full() && std::ranges::none_of(all_, same)) all_.push_back(std::move(diagnostic));
}

bool Diagnostics::full() const { return all_.size() >= most_diagnostics; }

void Diagnostics::throw_if_any() const {
  if (!all_.empty()) throw PipelineError(all_);
}

std::string alternatives(const std::vector<std::string>& words) {
  std::string text;
  for (std::size_t index = 0; index < words.size(); ++index) {
    text += index == 0 ? "" : index + 1 == words.size() ? " or " : ", ";
    text += in_quotes(words[index]);
  }
  return text;
}

std::string unknown(const std::string& what, const std::string& word, const std::vector<std::string>& known) {
  constexpr std::size_t most_listed = 20;
  std::string advice = did_you_mean(word, known);
  if (advice.empty() && !known.empty() && known.size() <= most_listed) advice = "; expected " + alternatives(known);
  return fmt::format("unknown {} {}{}", what, in_quotes(word), advice);
}

}  // namespace weft::engine
