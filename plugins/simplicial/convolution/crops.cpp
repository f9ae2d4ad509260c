#include "convolution/crops.hpp"

namespace simplicial {
namespace {

namespace crop_field {
enum { rows, edges, sides, levels, starts, placements, steps };
}

constexpr std::size_t cropped_edge_limit = std::size_t{1} << 27;

/// Cuts one crop after another by breadth-first search, in time that depends on the crop alone.
class Cutter {
 public:
  explicit Cutter(const Complex& complex)
      : complex_(complex),
        cofaces_(complex.cofaces()),
        local_vertex_(complex.vertex_count(), -1),
        local_edge_(complex.edges.size(), -1) {}

  void cut(Id center, int hops) {
    for (const Id vertex : vertices_) local_vertex_[vertex] = -1;
    for (const Id edge : crop_edges_) local_edge_[edge] = -1;
    vertices_.clear();
    crop_edges_.clear();
    starts.push_back({static_cast<Id>(edges.size()), static_cast<Id>(sides.size())});
    reach(center);
    expand(center);
    Index expanded = 1;
    for (int level = 0; level <= hops; ++level) {
      for (const Index rim = std::ssize(vertices_); expanded < rim; ++expanded) expand(vertices_[expanded]);
      levels.push_back({static_cast<Id>(vertices_.size()), static_cast<Id>(crop_edges_.size()), 0});
    }
    // No operator reads the triangles of the outermost level.
    Id edge = 0;
    for (Counts& level : std::span(levels).last(hops + 1).first(hops)) {
      for (; edge < level[1]; ++edge) add_triangles_that_begin_at(edge);
      level[2] = static_cast<Id>(sides.size()) - starts.back().triangle;
    }
  }

  void add_steps(std::span<const Id> walk) {
    for (std::size_t step = 1; step < walk.size(); ++step) {
      const Id from = walk[step - 1];
      const Id to = walk[step];
      if (local_vertex_[from] < 0 || local_vertex_[to] < 0) continue;
      const Id edge = local_edge_[complex_.edge_between(from, to)];
      if (edge >= 0) steps.push_back(from < to ? edge + 1 : -(edge + 1));
    }
  }

  std::vector<Edge> edges;
  std::vector<Sides> sides;
  std::vector<Counts> levels;
  std::vector<Crops::Start> starts;
  std::vector<Id> steps;

 private:
  Id reach(Id vertex) {
    if (local_vertex_[vertex] < 0) {
      local_vertex_[vertex] = static_cast<Id>(vertices_.size());
      vertices_.push_back(vertex);
    }
    return local_vertex_[vertex];
  }

  void expand(Id vertex) {
    for (const Id edge : complex_.incident(vertex)) {
      if (local_edge_[edge] >= 0) continue;
      local_edge_[edge] = static_cast<Id>(crop_edges_.size());
      crop_edges_.push_back(edge);
      edges.push_back({reach(complex_.edges[edge][0]), reach(complex_.edges[edge][1])});
    }
  }

  void add_triangles_that_begin_at(Id edge) {
    for (const Id side : cofaces_[crop_edges_[edge]]) {
      const auto [ab, ac, bc] = complex_.sides[side / 3];
      const Sides local{local_edge_[ab], local_edge_[ac], local_edge_[bc]};
      if (std::ranges::min(local) == edge) sides.push_back(local);
    }
  }

  const Complex& complex_;
  Groups cofaces_;
  std::vector<Id> local_vertex_, local_edge_, vertices_, crop_edges_;
};

}  // namespace

void make_crops(weft::Make record, const Complex& complex, const Samples& samples, int hops) {
  const Groups by_vertex(complex.vertex_count(), samples.size(), [&](Id sample) { return samples.current(sample); });
  Cutter cutter(complex);
  std::vector<Crops::Placement> placements(samples.size());
  for (Id vertex = 0; vertex < complex.vertex_count(); ++vertex) {
    if (by_vertex[vertex].empty()) continue;
    cutter.cut(vertex, hops);
    for (const Id sample : by_vertex[vertex]) {
      const auto first_step = static_cast<Id>(cutter.steps.size());
      cutter.add_steps(samples.past(sample));
      placements[sample] = {static_cast<Id>(cutter.starts.size()) - 1, first_step,
                            static_cast<Id>(cutter.steps.size())};
    }
    if (cutter.edges.size() + cutter.steps.size() > cropped_edge_limit) {
      throw weft::ParameterError("hops", "the crops hold more than ", cropped_edge_limit,
                                 " edges: use fewer layers or samples, or give the layers the whole complex");
    }
  }
  std::vector<Id> rows(hops + 1, 1);
  for (int level = 0; level <= hops; ++level) {
    if (level > 0) rows[level] = rows[level - 1] + 1;
    for (std::size_t crop = 0; crop < cutter.starts.size(); ++crop) {
      rows[level] = std::max(rows[level], cutter.levels[crop * (hops + 1) + level][1]);
    }
  }
  record.copy_field("rows", rows);
  make_rows(record, "edges", std::exchange(cutter.edges, {}));
  make_rows(record, "sides", cutter.sides);
  make_rows(record, "levels", cutter.levels);
  make_rows(record, "starts", cutter.starts);
  make_rows(record, "placements", placements);
  record.copy_field("steps", cutter.steps);
}

Crops::Crops(weft::ConstView record)
    : rows(record.field(crop_field::rows).span<Id>()),
      edges_(rows_of<Edge>(record.field(crop_field::edges))),
      sides_(rows_of<Sides>(record.field(crop_field::sides))),
      levels_(rows_of<Counts>(record.field(crop_field::levels))),
      starts_(rows_of<Start>(record.field(crop_field::starts))),
      placements_(rows_of<Placement>(record.field(crop_field::placements))),
      steps_(record.field(crop_field::steps).span<Id>()) {}

const Crops::Placement& Crops::placement(Id sample) const {
  if (sample < 0 || sample >= std::ssize(placements_)) throw weft::InputError("the crops have no sample ", sample);
  return placements_[sample];
}

LocalComplex Crops::around(Id sample) const {
  const Id crop = placement(sample).crop;
  return {edges_.data() + starts_[crop].edge, sides_.data() + starts_[crop].triangle, &levels_[crop * rows.size()]};
}

std::span<const Id> Crops::steps(Id sample) const {
  const Placement& place = placement(sample);
  return steps_.subspan(place.first_step, place.last_step - place.first_step);
}

Id Crops::most_simplices(int level) const {
  Id most = 0;
  for (std::size_t index = level; index < levels_.size(); index += rows.size()) {
    most = std::max(most, std::ranges::max(levels_[index]));
  }
  return most;
}

double Crops::mean_edges(int level) const {
  double sum = 0;
  for (const Placement& place : placements_) sum += levels_[place.crop * rows.size() + level][1];
  return sum / std::max<double>(static_cast<double>(placements_.size()), 1);
}

}  // namespace simplicial
