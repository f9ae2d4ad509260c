// One hop along the links of a chain or graph: M = rows (S + self I) columns, where S has a 1 for each link and the
// outer factors are diagonal. They are all that a normalisation needs, so M itself is never stored.
#pragma once

#include <vector>

#include "../normalization.hpp"

namespace structure {

using weft::Index;

/// to = hop * M' from + restart * origin, or the same with M. Each is [position, width].
struct HopStep {
  float hop, restart;
};

class Hop {
 public:
  virtual ~Hop() = default;

  struct Operands {
    const float *from, *origin;
    float* to;
    Index width;
  };

  Index size() const { return std::ssize(rows_); }
  /// The factors on the side where values leave (`row`) or arrive (`column`).
  const std::vector<float>& factors(bool row) const { return row ? rows_ : columns_; }
  float self() const { return self_; }

  /// Computes the positions [begin, end) of a step; with `adjoint` it uses M in place of M'.
  virtual void step(bool adjoint, HopStep step, Operands operands, Index begin, Index end) const = 0;
  virtual double nanoseconds_per_position(Index width) const = 0;
  /// The ends of the links that leave `position`.
  virtual std::vector<std::int32_t> targets(Index position) const = 0;

 protected:
  /// `degrees(i)` gives the numbers of links that leave and reach position i.
  template <class Degrees>
  Hop(Index size, double self, Normalization normalization, const Degrees& degrees) : self_(static_cast<float>(self)) {
    rows_.reserve(size);
    columns_.reserve(size);
    for (Index position = 0; position < size; ++position) {
      const auto [leaving, arriving] = degrees(position);
      rows_.push_back(normalizing_factor(normalization, Normalization::row, leaving + self));
      columns_.push_back(normalizing_factor(normalization, Normalization::column, arriving + self));
    }
  }

 private:
  float self_;
  std::vector<float> rows_, columns_;
};

}  // namespace structure
