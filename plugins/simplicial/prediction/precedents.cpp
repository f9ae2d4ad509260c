#include "prediction/clues.hpp"

namespace simplicial {
namespace {

/// The columns. Those of the runs come twice: as logarithms of the counts, and then as shares.
enum Run { order1, order2, order3, order4, alike, against1, against2, asked, run_count };
enum Column { visits = 2 * run_count, answers, ends, starts, drift, drift_alike, column_count };
static_assert(column_count == Precedents::clue_count);

/// Visits beyond these numbers are thinned out, which keeps the work linear in the number of walks.
constexpr Index most_visits = 1024;
constexpr Index most_nearby_visits = 256;

/// How many vertices before the current one agree with those from `place` on in a direction, up to 3.
Index agreement(std::span<const Id> past, std::span<const Id> vertices, const Sample& walk, Id place, int direction) {
  Index length = 0;
  for (place += direction; length < 3 && length + 1 < std::ssize(past); ++length, place += direction) {
    if (place < walk.begin || place >= walk.end || vertices[place] != past[past.size() - 2 - length]) break;
  }
  return length;
}

}  // namespace

Precedents::Precedents(const Complex& complex, const Compass& compass, const Samples& known)
    : complex_(complex),
      compass_(compass),
      known_(known),
      visits_(complex.vertex_count(), std::ssize(known.vertices), [&](Id place) { return known.vertices[place]; }),
      owners_(known.vertices.size()),
      headings_(known.vertices.size(), Eigen::Vector3f::Zero()) {
  for (Id sample = 0; sample < known.size(); ++sample) {
    std::fill(owners_.begin() + known[sample].begin, owners_.begin() + known[sample].end, sample);
    for (Id place = known[sample].begin; place + 1 < known[sample].end; ++place) {
      headings_[place] = compass.direction(known.vertices[place], known.vertices[place + 1]);
    }
  }
}

template <class Body>
void Precedents::for_each_visit(Id vertex, Id walk, Index most, const Body& body) const {
  const std::span<const Id> places = visits_[vertex];
  const Index stride = 1 + std::ssize(places) / most;
  for (Index index = 0; index < std::ssize(places); index += stride) {
    const Sample& other = known_.all[owners_[places[index]]];
    if (other.walk != walk) body(places[index], other, static_cast<float>(stride));
  }
}

void Precedents::add_run_counts(std::span<const Id> past, Id walk, ClueBlock clues) const {
  const Id current = past.back();
  const std::span<const Id> vertices = known_.vertices;
  const std::span<const Id> recent = past.first(past.size() - 1).last(std::min<std::size_t>(past.size() - 1, 8));
  for_each_visit(current, walk, most_visits, [&](Id place, const Sample& other, float weight) {
    if (place + 1 < other.end) {
      auto row = clues.row(complex_.slot(current, vertices[place + 1]));
      row.segment(order1, 1 + agreement(past, vertices, other, place, -1)).array() += weight;
      if (place == other.current) row[asked] += weight;
      // A walk counts double for each recent vertex that it shares, in whatever order.
      int shared = 0;
      for (Id earlier = std::max(other.begin, place - 8); earlier < place; ++earlier) {
        shared += std::ranges::count(recent, vertices[earlier]) > 0 ? 1 : 0;
      }
      row[alike] += weight * static_cast<float>(1 << shared) / 8;
    }
    if (place > other.begin) {
      auto row = clues.row(complex_.slot(current, vertices[place - 1]));
      row[against1] += weight;
      if (agreement(past, vertices, other, place, 1) > 0) row[against2] += weight;
    }
  });
  for (Index run = 0; run < run_count; ++run) {
    auto counts = clues.col(run).array();
    clues.col(run_count + run) = 2 * counts / (counts.sum() + 1);
    counts = counts.log1p();
  }
}

void Precedents::add_vertex_counts(Id current, Id walk, ClueBlock clues) const {
  for (Index slot = 0; slot < clues.rows(); ++slot) {
    for_each_visit(complex_.neighbors(current)[slot], walk, most_visits,
                   [&](Id place, const Sample& other, float weight) {
                     clues(slot, visits) += weight;
                     if (place == other.current + 1) clues(slot, answers) += weight;
                     if (place == other.end - 1) clues(slot, ends) += weight;
                     if (place == other.begin) clues(slot, starts) += weight;
                   });
  }
  auto counts = clues.middleCols(visits, drift - visits).array();
  counts = counts.log1p();
}

/// The mean heading of the walks around here, and of those among them that arrived on a like course.
void Precedents::add_drift(std::span<const Id> past, Id walk, ClueBlock clues) const {
  const Id current = past.back();
  const Eigen::Vector3f course = compass_.direction(past[past.size() - std::min<std::size_t>(past.size(), 3)], current);
  Eigen::Matrix<float, 3, 2> sums = Eigen::Matrix<float, 3, 2>::Zero();
  Eigen::RowVector2f totals(1, 1);
  const auto add = [&](Id place, const Sample& other, float weight) {
    if (place + 1 == other.end) return;
    const float likeness = place > other.begin ? std::max(course.dot(headings_[place - 1]), 0.0F) : 0;
    const Eigen::RowVector2f weights(weight, weight * likeness * likeness);
    sums += headings_[place] * weights;
    totals += weights;
  };
  for_each_visit(current, walk, most_nearby_visits, add);
  for (const Id neighbor : complex_.neighbors(current)) for_each_visit(neighbor, walk, most_nearby_visits, add);
  for (Index slot = 0; slot < clues.rows(); ++slot) {
    const Eigen::Vector3f step = compass_.direction(current, complex_.neighbors(current)[slot]);
    clues.row(slot).segment<2>(drift) = 2 * (step.transpose() * sums).cwiseQuotient(totals);
  }
}

void Precedents::add_clues(std::span<const Id> past, Id walk, ClueBlock clues) const {
  add_run_counts(past, walk, clues);
  add_vertex_counts(past.back(), walk, clues);
  add_drift(past, walk, clues);
  // Only the differences between candidates count, and small numbers train well whatever the number of walks.
  for (Index column = 0; column < drift; ++column) {
    if (column < run_count || column >= visits) clues.col(column).array() -= clues.col(column).mean();
  }
}

}  // namespace simplicial
