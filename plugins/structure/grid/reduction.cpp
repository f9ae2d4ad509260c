#include "reduction.hpp"

#include <weft/support/blocks.hpp>

#include <map>
#include <set>

namespace structure {
namespace {

namespace simd = weft::simd;

constexpr int most_vectors = 6;

struct Sum {
  static constexpr float neutral = 0;
  template <class Block>
  [[gnu::always_inline]] static void into(Block& total, const Block& next) {
    total.add(next);
  }
};

struct Maximum {
  static constexpr float neutral = -std::numeric_limits<float>::infinity();
  /// NaN wins, so that a diverged run is noticed.
  template <class Block>
  [[gnu::always_inline]] static void into(Block& total, const Block& next) {
    Block::each([&](int v) {
      const simd::Lanes known = total.parts[v], other = next.parts[v];
      total.parts[v] = other >= Maximum::neutral ? simd::max(other, known) : other;
    });
  }
};

Index whole_vectors(Index floats) { return (floats + simd::width - 1) / simd::width * simd::width; }

}  // namespace

Reduction::Reduction(const Grid& grid, Index channels, Kind kind)
    : kind_(kind),
      size_(grid.along_lines(grid.size)),
      channels_(channels),
      length_(size_[2] * channels),
      centres_(grid.centres) {
  std::map<Index, std::vector<std::pair<Index, Index>>> slices;
  for (Cell offset : grid.offsets) {
    offset = grid.along_lines(offset);
    if (kind == transposed_sum) offset = {-offset[0], -offset[1], -offset[2]};
    if (std::abs(offset[0]) >= size_[0] || std::abs(offset[1]) >= size_[1] || std::abs(offset[2]) >= size_[2]) continue;
    slices[offset[2]].emplace_back(offset[0], offset[1]);
  }
  margin_ = whole_vectors(-slices.begin()->first * channels);
  stride_ = margin_ + whole_vectors(length_ + slices.rbegin()->first * channels);

  std::map<Index, Index> step_by_size;
  for (const auto& [step, slice] : slices) step_by_size[std::ssize(slice)] = step;
  std::set<std::pair<Index, Index>> listed;
  for (const auto& [count, step] : step_by_size) {
    for (const auto& [i, j] : slices[step]) {
      if (listed.emplace(i, j).second) neighbours_.push_back({i, j, (i * size_[1] + j) * length_});
    }
    slice_ends_.push_back(count);
  }
  for (const auto& [step, slice] : slices) {
    const Index number = std::ranges::find(slice_ends_, std::ssize(slice)) - slice_ends_.begin();
    shifts_.push_back(number * stride_ + step * channels);
  }
  group_ = std::clamp<Index>(2048 / (stride_ * std::ssize(slice_ends_)), 1, 4);

  for (Index line = 0; line <= lines(); ++line) {
    const Index cell = line * size_[2];
    const Index first = kind == transposed_sum ? cell : std::ranges::lower_bound(centres_, cell) - centres_.begin();
    first_centres_.push_back(static_cast<std::int32_t>(first));
  }
}

double Reduction::nanoseconds_per_line() const {
  return 10 + 0.02 * static_cast<double>(length_ * (std::ssize(neighbours_) + std::ssize(shifts_)));
}

void Reduction::clear(float* workspace) const {
  std::fill_n(workspace, workspace_size(), kind_ == maximum ? Maximum::neutral : Sum::neutral);
}

template <class Combine>
void Reduction::combine_across(const float* line, Index first_axis, Index second_axis, float* slices) const {
  const std::size_t rows = size_[0], columns = size_[1];
  const std::span<const Index> ends = slice_ends_;
  const Neighbour* const neighbours = neighbours_.data();
  simd::for_each_block<most_vectors>(length_, [=, stride = stride_]<class Block>(Index at, Index tail) {
    Block total = Block::filled(Combine::neutral);
    const Neighbour* next = neighbours;
    float* slice = slices + at;
    for (const Index end : ends) {
      for (; next < neighbours + end; ++next) {
        // As an unsigned number, a place before the grid is past it.
        const std::size_t i = first_axis + next->first_axis, j = second_axis + next->second_axis;
        if (i < rows && j < columns) Combine::into(total, Block::at(line + next->distance + at, tail));
      }
      total.store_to(slice, tail);
      slice += stride;
    }
  });
}

template <class Combine>
[[gnu::always_inline]] inline void Reduction::combine_along(const float* slices, Index length, float* result) const {
  simd::for_each_block<most_vectors>(length, [=, shifts = std::span(shifts_)]<class Block>(Index at, Index tail) {
    // The workspace ends in a spare slice, so whole vectors can be read.
    Block total = Block::at(slices + shifts[0] + at);
    for (const Index shift : shifts.subspan(1)) Combine::into(total, Block::at(slices + shift + at));
    total.store_to(result + at, tail);
  });
}

template <class Combine>
void Reduction::finish_line(Index line, const float* slices, float* spare, float* result) const {
  const Index first = first_centres_[line], end = first_centres_[line + 1];
  const bool every_cell = end - first == size_[2];
  const bool whole_line = every_cell || whole_vectors(length_) < (end - first) * whole_vectors(channels_);
  if (whole_line) combine_along<Combine>(slices, length_, every_cell ? result + first * channels_ : spare);
  if (every_cell) return;
  for (Index centre = first; centre < end; ++centre) {
    const Index at = (centres_[centre] - line * size_[2]) * channels_;
    float* to = result + centre * channels_;
    if (whole_line) {
      simd::for_each(channels_, [=](Index channel, auto count) {
        simd::store(to + channel, simd::load(spare + at + channel), count);
      });
    } else {
      combine_along<Combine>(slices + at, channels_, to);
    }
  }
}

template <class Combine>
void Reduction::run_with(const float* cells, float* result, Index begin, Index end, float* workspace) const {
  const Index per_line = stride_ * std::ssize(slice_ends_);
  float* const slices = workspace + margin_;
  Index first_axis = begin / size_[1], second_axis = begin % size_[1];
  for (Index line = begin; line < end;) {
    std::array<Index, 4> waiting;
    Index count = 0;
    for (; line < end && count < group_; ++line) {
      if (first_centres_[line] < first_centres_[line + 1]) {
        combine_across<Combine>(cells + line * length_, first_axis, second_axis, slices + count * per_line);
        waiting[count++] = line;
      }
      if (++second_axis == size_[1]) second_axis = 0, ++first_axis;
    }
    for (Index one = 0; one < count; ++one) {
      finish_line<Combine>(waiting[one], slices + one * per_line, workspace + group_ * per_line, result);
    }
  }
}

void Reduction::run(const float* cells, float* result, Index begin, Index end, float* workspace) const {
  kind_ == maximum ? run_with<Maximum>(cells, result, begin, end, workspace)
                   : run_with<Sum>(cells, result, begin, end, workspace);
}

void add_maximum_gradient(const Grid& grid, Index channels, const float* cells, const float* maxima,
                          const float* d_maxima, float* d_cells) {
  const std::span<const Cell> offsets = grid.offsets;
  Cell from{};
  for (const Index centre : grid.centres) {
    from[2] += centre - grid.index(from);
    for (int axis = 2; axis > 0; --axis) {
      for (; from[axis] >= grid.size[axis]; from[axis] -= grid.size[axis]) ++from[axis - 1];
    }
    simd::for_each_block(channels, [&]<class Block>(Index channel, Index tail) {
      const Block highest = Block::at(maxima + channel, tail);
      Block left = Block::at(d_maxima + channel, tail);
      for (const Cell& offset : offsets) {
        const Index cell = grid.neighbour(from, offset);
        if (cell < 0) continue;
        Block share = Block::at(cells + cell * channels + channel, tail);
        Block::each(
            [&](int v) { share.parts[v] = share.parts[v] == highest.parts[v] ? left.parts[v] : simd::Lanes{}; });
        left.add(share, -1);
        share.add_into(d_cells + cell * channels + channel, tail);
      }
    });
    maxima += channels;
    d_maxima += channels;
  }
}

}  // namespace structure
