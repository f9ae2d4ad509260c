#pragma once

#include <weft/call.hpp>

#include "walks/samples.hpp"

namespace simplicial {

struct Guess {
  Id vertex;
  float probability;
};

/// What a model expects of one sample.
struct Outlook {
  /// The vertices that it takes: the first guess of each step.
  std::vector<Id> route() const {
    std::vector<Id> vertices{past.back()};
    for (const std::vector<Guess>& guesses : steps) vertices.push_back(guesses[0].vertex);
    return vertices;
  }

  std::string name;
  std::span<const Id> past, future;
  /// For each step all candidates, the likeliest first. A walk on an isolated vertex has no steps.
  std::vector<std::vector<Guess>> steps;
};

/// Adds to the report a map of all predictions, and a few of them close up.
void draw_outlooks(const weft::Call& call, const Complex& complex, const std::vector<Outlook>& outlooks);

}  // namespace simplicial
