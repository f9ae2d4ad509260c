// A sample is a place along a walk: the vertices up to it are known, and the next one is asked for.
#pragma once

#include <weft/declaration.hpp>

#include "walks/walks.hpp"

namespace simplicial {

inline constexpr const char* samples_record = "simplicial.samples";

/// Places in the record's vertices, which the samples of one walk share.
struct Sample {
  Id begin, current, end;
  Id walk;
  Part part;
};

/// A view of the record, whose fields are vertices, samples and fingerprint.
struct Samples {
  explicit Samples(weft::ConstView record)
      : vertices(record.field(0).span<Id>()), all(rows_of<Sample>(record.field(1))) {}

  Index size() const { return std::ssize(all); }
  const Sample& operator[](Id sample) const {
    if (sample < 0 || sample >= size()) throw weft::InputError("there is no sample ", sample, " among ", size());
    return all[sample];
  }

  Id current(Id sample) const { return vertices[(*this)[sample].current]; }
  /// Up to and including the current vertex.
  std::span<const Id> past(Id sample) const {
    const Sample& place = (*this)[sample];
    return vertices.subspan(place.begin, place.current + 1 - place.begin);
  }
  /// What follows; empty for a new walk.
  std::span<const Id> future(Id sample) const {
    const Sample& place = (*this)[sample];
    return vertices.subspan(place.current + 1, place.end - place.current - 1);
  }

  /// How many candidates a row of scores has room for: the most neighbors of any current vertex.
  Index slots(const Complex& complex) const {
    Id most = 1;
    for (const Sample& sample : all) most = std::max(most, complex.degree(vertices[sample.current]));
    return most;
  }

  std::span<const Id> vertices;
  std::span<const Sample> all;
};

inline Samples samples_on(const Complex& complex, weft::ConstView record) {
  expect_on(complex, record);
  return Samples(record);
}

/// The first three inputs of a node that treats each sample of a batch on its own.
inline void declare_batch_inputs(weft::Declaration& node, const char* complex_type = complex_record) {
  node.input("complex", complex_type);
  node.input("samples", samples_record);
  node.input("batch", weft::i32, {"batch"}).about("Sample numbers.");
  node.independent_along("batch");
}

}  // namespace simplicial
