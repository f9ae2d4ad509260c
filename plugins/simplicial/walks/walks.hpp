#pragma once

#include "complex/complex.hpp"

namespace simplicial {

inline constexpr const char* walks_record = "simplicial.walks";

/// What a walk or a sample is for. A new walk has no known continuation; it is only predicted.
enum class Part : Id { train, val, test, fresh, reversed };

/// Named sequences of vertices in which each step follows an edge.
struct Walks {
  Walks() = default;
  explicit Walks(weft::ConstView record);
  void make(weft::Make record, Id complex_fingerprint) const;

  void add(std::span<const Id> walk, std::string name, Part part = Part::train);
  Index size() const { return std::ssize(names); }
  std::span<const Id> operator[](Index walk) const {
    return {vertices.data() + starts[walk], vertices.data() + starts[walk + 1]};
  }

  std::vector<Id> vertices, starts{0};
  std::vector<Part> parts;
  std::vector<std::string> names;
};

/// Throws unless the walks or samples in `record` were made for this complex.
void expect_on(const Complex& complex, weft::ConstView record);

/// Calls `body(edge, sign)` for each step: 1 along the edge's orientation, and -1 against it.
template <class Body>
void for_each_step(const Complex& complex, std::span<const Id> walk, const Body& body) {
  for (std::size_t step = 1; step < walk.size(); ++step) {
    body(complex.edge_between(walk[step - 1], walk[step]), walk[step - 1] < walk[step] ? 1.0F : -1.0F);
  }
}

}  // namespace simplicial
