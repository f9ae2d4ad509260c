#include "reduction.hpp"

#include <weft/support/blocks.hpp>

#include <map>
#include <set>

namespace structure {
namespace {

namespace simd = weft::simd;

/// Nothing else needs a register, and a long block repays the checks of each neighbour.
constexpr int most_vectors = 12;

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

/// The workspace ends in a spare slice, so whole vectors can be read.
template <class Combine, class Block>
Block combined(const float* slices, std::span<const Index> shifts) {
  Block total = Block::at(slices + shifts[0]);
#pragma GCC unroll 2
  for (const Index shift : shifts.subspan(1)) Combine::into(total, Block::at(slices + shift));
  return total;
}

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
  first_skew_ = -slices.begin()->first * channels % simd::width;
  stride_ = margin_ + whole_vectors(length_ + slices.rbegin()->first * channels + first_skew_);

  std::map<Index, Index> step_by_size;
  for (const auto& [step, slice] : slices) step_by_size[std::ssize(slice)] = step;
  std::set<std::pair<Index, Index>> listed{{0, 0}};
  neighbours_.push_back({});
  for (const auto& [count, step] : step_by_size) {
    for (const auto& [i, j] : slices[step]) {
      if (listed.emplace(i, j).second) neighbours_.push_back({(i * size_[1] + j) * length_, j});
    }
    slice_ends_.push_back(count);
  }
  for (const auto& [step, slice] : slices) {
    const Index number = std::ranges::find(slice_ends_, std::ssize(slice)) - slice_ends_.begin();
    shifts_.push_back(number * stride_ + step * channels + (number == 0 ? first_skew_ : 0));
  }
  // Slices are read in the order in which they were written.
  std::ranges::sort(shifts_);
  per_line_ = stride_ * std::ssize(slice_ends_);
  group_ = std::clamp<Index>(2048 / per_line_, 1, 4);

  for (Index line = 0; line <= lines(); ++line) {
    const Index cell = line * size_[2];
    const Index first = kind == transposed_sum ? cell : std::ranges::lower_bound(centres_, cell) - centres_.begin();
    first_centres_.push_back(static_cast<std::int32_t>(first));
  }
}

double Reduction::nanoseconds_per_line() const {
  return 10 + 0.32 / simd::width * static_cast<double>(length_ * (std::ssize(neighbours_) + std::ssize(shifts_)));
}

void Reduction::clear(float* workspace) const {
  std::fill_n(workspace, workspace_size(), kind_ == maximum ? Maximum::neutral : Sum::neutral);
}

// Loads limit the next two, scalar loads included. So they copy the members that they need, which would be loaded again
// after every store, and are not inlined, which would push their counters onto the stack.

template <class Combine, class Block>
[[gnu::noinline, gnu::flatten]] void Reduction::combine_across(const float* cells, Index begin, Index end, Index at,
                                                               Index tail, float* slices) const {
  const std::size_t floats = lines() * length_, breadth = size_[1];
  const Index length = length_, stride = stride_, first_skew = first_skew_;
  const Neighbour* const neighbours = neighbours_.data();
  const std::span<const Index> slice_ends = slice_ends_;
  const bool one_sheet = size_[0] == 1;
  std::size_t start = begin * length + at, side = begin % size_[1];
  for (Index line = begin; line < end; ++line, start += length, side = side + 1 == breadth ? 0 : side + 1) {
    // Every slice holds the line itself, which comes first.
    Block total = Block::at(cells + start, tail);
    Index next = 1, skew = first_skew;
    for (const Index slice_end : slice_ends) {
      for (; next != slice_end; ++next) {
        // As an unsigned number, a place before the grid is past it.
        const std::size_t from = start + neighbours[next].distance;
        if (from < floats && (one_sheet || side + neighbours[next].sideways < breadth)) [[likely]]
          Combine::into(total, Block::at(cells + from, tail));
      }
      total.store_to(slices + std::exchange(skew, 0), tail);
      slices += stride;
    }
  }
}

template <class Combine, class Block>
[[gnu::noinline, gnu::flatten]] void Reduction::combine_along(const float* slices, Index count, Index tail,
                                                              float* result) const {
  const std::span<const Index> shifts = shifts_;
  const Index per_line = per_line_, length = length_;
  for (; count > 0; --count, slices += per_line, result += length)
    combined<Combine, Block>(slices, shifts).store_to(result, tail);
}

template <class Combine>
void Reduction::pick_centres(Index line, const float* slices, float* spare, float* result) const {
  const auto combine = [&](Index first, Index length, float* to) {
    simd::for_each_block(length, [&]<class Block>(Index at, Index tail) {
      combined<Combine, Block>(slices + first + at, shifts_).store_to(to + at, tail);
    });
  };
  const Index first = first_centres_[line], end = first_centres_[line + 1];
  const bool whole_line = whole_vectors(length_) < (end - first) * whole_vectors(channels_);
  if (whole_line) combine(0, length_, spare);
  for (Index centre = first; centre < end; ++centre) {
    const Index at = (centres_[centre] - line * size_[2]) * channels_;
    float* to = result + centre * channels_;
    if (whole_line) {
      simd::for_each(channels_, [=](Index channel, auto count) {
        simd::store(to + channel, simd::load(spare + at + channel), count);
      });
    } else {
      combine(at, channels_, to);
    }
  }
}

template <class Combine>
[[gnu::flatten]] void Reduction::run_with(const float* cells, float* result, Index begin, Index end,
                                          float* workspace) const {
  float* const slices = workspace + margin_;
  const auto centres_in = [&](Index first, Index last) { return first_centres_[last] - first_centres_[first]; };
  for (Index first = begin, last = 0; first < end; first = last) {
    last = first + 1;
    if (centres_in(first, last) == 0) continue;
    while (last < std::min(end, first + group_) && centres_in(last, last + 1) > 0) ++last;
    simd::for_each_block<most_vectors>(length_, [&]<class Block>(Index at, Index tail) {
      combine_across<Combine, Block>(cells, first, last, at, tail, slices + at);
    });
    if (centres_in(first, last) == (last - first) * size_[2]) {
      float* const to = result + first_centres_[first] * channels_;
      simd::for_each_block<most_vectors>(length_, [&]<class Block>(Index at, Index tail) {
        combine_along<Combine, Block>(slices + at, last - first, tail, to + at);
      });
    } else {
      for (Index line = first; line < last; ++line) {
        pick_centres<Combine>(line, slices + (line - first) * per_line_, workspace + group_ * per_line_, result);
      }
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
