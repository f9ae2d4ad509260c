#include "product.hpp"

#include <weft/support/blocks.hpp>

namespace core {
namespace {

using weft::Index;
namespace simd = weft::simd;

constexpr bool has_32_registers = simd::width == 16;
constexpr int most_vectors = has_32_registers ? 4 : 2;
/// A panel of the right factor stays in the first-level cache while all rows of a chunk pass by.
constexpr Index panel_floats = 7168;
constexpr Index longest_panel = 448;
constexpr Index chunk_rows = 816;

/// A part of the product: some rows, some of the inner axis and one block of columns.
struct Part {
  const float* left;
  const Index* left_rows;
  const Index* left_inner;
  const float* panel;
  float* result;
  const Index* result_rows;
  const float* start;
  Index inner, tail;
  bool overlapping;
};

/// Rows [first, first + count), with all sums in registers. Spare rows repeat the last one and are not stored.
template <class Block, int height>
[[gnu::noinline]] void multiply_tile(const Part& part, Index first, Index count) {
  const float* rows[height];
  Block sums[height];
  const Block start = part.start != nullptr ? Block::at(part.start, part.tail) : Block::filled(0);
#pragma GCC unroll 8
  for (int row = 0; row < height; ++row) {
    const Index own = first + std::min<Index>(row, count - 1);
    rows[row] = part.left + part.left_rows[own];
    sums[row] = start;
    // Reading all rows before any is stored keeps a narrow row from waiting for its neighbour's store.
    if (part.start == nullptr && !part.overlapping)
      sums[row] = Block::at(part.result + part.result_rows[own], part.tail);
  }
  const float* panel = part.panel;
  for (const Index offset : std::span(part.left_inner, part.inner)) {
    const Block right = Block::at(panel);
    panel += Block::size * simd::width;
#pragma GCC unroll 8
    for (int row = 0; row < height; ++row) sums[row].add(right, rows[row][offset]);
  }
  const bool adding = part.overlapping;
  const Index tail = part.tail;
  float* const result = part.result;
  const Index* const result_rows = part.result_rows + first;
#pragma GCC unroll 8
  for (int row = 0; row < height; ++row) {
    if (row >= count) break;
    adding ? sums[row].add_into(result + result_rows[row], tail) : sums[row].store_to(result + result_rows[row], tail);
  }
}

template <class Block>
void multiply_rows(const Part& part, Index rows) {
  constexpr int height = Block::size == most_vectors ? 6 : 8;
  Index row = 0;
  for (; row + 2 < rows; row += height) multiply_tile<Block, height>(part, row, std::min<Index>(height, rows - row));
  if (row < rows) multiply_tile<Block, 2>(part, row, rows - row);
}

/// Rows of the right factor as consecutive whole blocks: in place if they lie so, and else copied into `buffer`.
template <class Block>
const float* panel_of(const float* right, const Places& places, Index first, Index count, Index tail, float* buffer) {
  constexpr Index length = Block::size * simd::width;
  if (places.table.empty() && places.stride == length && tail == simd::width) return right + first * length;
  Index offsets[longest_panel];
  places.list(first, count, offsets);
  for (Index row = 0; row < count; ++row) Block::at(right + offsets[row], tail).store_to(buffer + row * length);
  return buffer;
}

}  // namespace

void Places::list(Index first, Index count, Index* offsets) const {
  const Index step = stride;
  if (table.empty()) {
    for (Index index = 0; index < count; ++index) offsets[index] = (first + index) * step;
    return;
  }
  const Index period = std::ssize(table);
  for (Index base = first / period * step, at = first % period; count > 0; base += step, at = 0) {
    const Index length = std::min(count, period - at);
    for (Index index = 0; index < length; ++index) offsets[index] = base + table[at + index];
    offsets += length;
    count -= length;
  }
}

void Product::compute(Index first_row, Index end_row) const {
  alignas(64) float buffer[panel_floats];
  Index from[chunk_rows], to[chunk_rows], along[longest_panel];
  for (Index first = first_row; first < end_row; first += chunk_rows) {
    const Index rows = std::min(chunk_rows, end_row - first);
    left_rows.list(first, rows, from);
    result_rows.list(first, rows, to);
    simd::for_each_block<most_vectors>(columns, [&]<class Block>(Index column, Index tail) {
      constexpr Index longest = std::min(longest_panel, panel_floats / (Block::size * simd::width));
      const Index panels = (inner + longest - 1) / longest;
      for (Index panel = 0; panel < panels; ++panel) {
        const Index begin = inner * panel / panels;
        const Index count = inner * (panel + 1) / panels - begin;
        left_inner.list(begin, count, along);
        const float* packed = panel_of<Block>(right + column, right_inner, begin, count, tail, buffer);
        const float* first_term = panel == 0 && start != nullptr ? start + column : nullptr;
        multiply_rows<Block>({left, from, along, packed, result + column, to, first_term, count, tail, overlapping},
                             rows);
      }
    });
  }
}

double row_nanoseconds(Index inner, Index columns) {
  const Index vectors = (columns + simd::width - 1) / simd::width;
  return 0.16 * static_cast<double>((inner + 4) * vectors);
}

}  // namespace core
