#include "weft/support/suggest.hpp"

#include <algorithm>

#include "weft/support/strings.hpp"

namespace weft {
namespace {

/// Edits from one word to the other, where swapping two neighbouring letters counts as one.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> before(to.size() + 1), previous(to.size() + 1), current(to.size() + 1);
  for (std::size_t j = 0; j <= to.size(); ++j) current[j] = j;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    before.swap(previous);
    previous.swap(current);
    current[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (from[i - 1] != to[j - 1])});
      const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (swapped) current[j] = std::min(current[j], before[j - 2] + 1);
    }
  }
  return current.back();
}

}  // namespace

std::string did_you_mean(std::string_view word, const std::vector<std::string>& known) {
  if (word.empty() || word.size() > 200) return "";
  const std::string typed = lower_case(word);
  const std::size_t allowed = std::max<std::size_t>(1, typed.size() / 3);
  const std::string* best = nullptr;
  std::size_t least = allowed + 2;
  for (const std::string& candidate : known) {
    if (candidate == word) continue;
    const std::string name = lower_case(candidate);
    std::size_t distance = allowed + 2;
    // A part of a name, such as "mse" of "loss.mse", ranks after every slip of the fingers.
    const bool part = name.find(typed) != std::string::npos || typed.starts_with(name) || typed.ends_with(name);
    if (part && std::min(name.size(), typed.size()) >= 3) distance = allowed + 1;
    if (name.size() <= typed.size() + allowed && typed.size() <= name.size() + allowed) {
      const std::size_t edits = edit_distance(typed, name);
      if (edits <= allowed && edits < std::max(typed.size(), name.size())) distance = edits;
    }
    if (distance < least) {
      least = distance;
      best = &candidate;
    }
  }
  return best == nullptr ? "" : "; did you mean \"" + *best + "\"?";
}

}  // namespace weft
