// Where in a file something is written, and errors that point there.
#pragma once

#include <weft/error.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace weft::engine {

struct Source {
  /// As messages show it: a path, or "--set layers".
  std::string name;
  std::string text;
  /// Relative paths in the text start here.
  std::filesystem::path folder;
  /// False for text from the command line, which has no lines to point at.
  bool is_file = true;
};

/// Throws InputError for a file that cannot be read or is too large to be a pipeline.
std::shared_ptr<const Source> read_source(const std::filesystem::path& file);

struct Place {
  std::shared_ptr<const Source> source;
  std::size_t offset = 0;
  std::size_t length = 0;

  auto operator<=>(const Place&) const = default;
  /// "fit.json:9:52"
  std::string label() const;
};

struct Diagnostic {
  Place place;
  /// May be empty.
  std::string node;
  std::string message;

  /// The place, node and message, then the source line with a caret.
  std::string render() const;
};

/// One or more faults of a pipeline or its input files; what() renders them all.
struct PipelineError : InputError {
  explicit PipelineError(std::vector<Diagnostic> all);
  PipelineError(const Place& place, const std::string& message) : PipelineError({Diagnostic{place, "", message}}) {}

  std::vector<Diagnostic> diagnostics;
};

/// Collects faults, so that the user sees all at once.
class Diagnostics {
 public:
  /// A fault that copies of one node share is kept once.
  void add(Diagnostic diagnostic);
  void add(const Place& place, const std::string& node, const std::string& message) { add({place, node, message}); }

  /// Runs `work`, keeps the faults that it throws as those of `node`, and says whether there were none.
  template <class Work>
  bool attempt(const std::string& node, const Work& work) {
    try {
      work();
      return true;
    } catch (const PipelineError& error) {
      for (const Diagnostic& one : error.diagnostics) add(one.place, one.node.empty() ? node : one.node, one.message);
      return false;
    }
  }

  bool empty() const { return all_.empty(); }
  /// No more are kept.
  bool full() const;
  void throw_if_any() const;

 private:
  std::vector<Diagnostic> all_;
};

/// Runs `work`, and gives an InputError that has no place yet this one.
template <class Work>
auto at_place(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const PipelineError&) {
    throw;
  } catch (const InputError& error) {
    throw PipelineError(place, error.what());
  }
}

/// `"a", "b" or "c"`
std::string alternatives(const std::vector<std::string>& words);

/// `unknown WHAT "word"`, then a suggestion or else all that is known.
std::string unknown(const std::string& what, const std::string& word, const std::vector<std::string>& known);

}  // namespace weft::engine
