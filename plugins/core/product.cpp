#include "product.hpp"

#include <weft/support/blocks.hpp>
#include <weft/support/transpose.hpp>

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

Index divide_up(Index count, Index unit) { return (count + unit - 1) / unit; }
Index round_up(Index count, Index unit) { return divide_up(count, unit) * unit; }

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
  for (; row + 2 < rows; row += height) {
    for (Index next = row + height; part.inner >= 64 && next < std::min(rows, row + 2 * height); ++next) {
      __builtin_prefetch(part.left + part.left_rows[next] + part.left_inner[0]);
      for (int v = 0; v < Block::size; ++v) __builtin_prefetch(part.result + part.result_rows[next] + v * simd::width);
    }
    multiply_tile<Block, height>(part, row, std::min<Index>(height, rows - row));
  }
  if (row < rows) multiply_tile<Block, 2>(part, row, rows - row);
}

struct Range {
  Index first, count;
};

/// A part of the right factor as rows of one whole block each: in place if it lies so, and else copied into `buffer`.
template <class Block>
const float* panel_of(const Product& product, Range inner, Index column, Index tail, float* buffer) {
  constexpr Index length = Block::size * simd::width;
  const Places& places = product.right_lines;
  Index offsets[longest_panel];
  if (product.right_transposed) {
    const Index columns = length - simd::width + tail;
    if (columns < length) std::fill_n(buffer, inner.count * length, 0.0F);
    places.list(column, columns, offsets);
    const auto line_at = [&, from = product.right + inner.first](Index line) { return from + offsets[line]; };
    simd::transpose_rows(line_at, columns, inner.count, buffer, length);
    return buffer;
  }
  const float* right = product.right + column;
  if (places.table.empty() && places.stride == length && tail == simd::width) return right + inner.first * length;
  places.list(inner.first, inner.count, offsets);
  for (Index row = 0; row < inner.count; ++row) Block::at(right + offsets[row], tail).store_to(buffer + row * length);
  return buffer;
}

void multiply(const Product& product, Range all_rows, Range columns) {
  alignas(64) float buffer[panel_floats];
  Index from[chunk_rows], to[chunk_rows], along[longest_panel];
  for (Index done = 0; done < all_rows.count; done += chunk_rows) {
    const Index rows = std::min(chunk_rows, all_rows.count - done);
    product.left_rows.list(all_rows.first + done, rows, from);
    product.result_rows.list(all_rows.first + done, rows, to);
    simd::for_each_block<most_vectors>(columns.count, [&]<class Block>(Index offset, Index tail) {
      constexpr Index longest = std::min(longest_panel, panel_floats / (Block::size * simd::width)) / 16 * 16;
      const Index column = columns.first + offset;
      const Index length = round_up(divide_up(product.inner, divide_up(product.inner, longest)), 16);
      for (Index first = 0; first < product.inner; first += length) {
        const Range inner{first, std::min(length, product.inner - first)};
        product.left_inner.list(inner.first, inner.count, along);
        const float* start = first == 0 && product.start != nullptr ? product.start + column : nullptr;
        multiply_rows<Block>({product.left, from, along, panel_of<Block>(product, inner, column, tail, buffer),
                              product.result + column, to, start, inner.count, tail, product.overlapping},
                             rows);
      }
    });
  }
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

void Product::compute(const weft::Call& call) const {
  if (rows == 0) return;
  // Every task copies its panels, which many rows must repay, so a wide result is cut by columns and a tall one by
  // rows.
  constexpr Index strip = 64;
  if (!overlapping && columns >= 4 * strip && rows <= 4 * columns) {
    const auto some_strips = [&](Index begin, Index end, weft::Scratch) {
      multiply(*this, {0, rows}, {begin * strip, std::min(columns, end * strip) - begin * strip});
    };
    const double strip_nanoseconds = static_cast<double>(rows + 8) * row_nanoseconds(inner, strip);
    return weft::spread(call, divide_up(columns, strip), strip_nanoseconds, some_strips);
  }
  const double nanoseconds = row_nanoseconds(inner, columns);
  if (!overlapping || call.total_items() > 1) {
    const auto some_rows = [&](Index begin, Index end, weft::Scratch) {
      multiply(*this, {begin, end - begin}, {0, columns});
    };
    return weft::spread(call, rows, nanoseconds, some_rows,
                        std::min<Index>(chunk_rows / 2, round_up(rows / 4 + 1, 24)));
  }
  // A band of at least `columns` rows overlaps its neighbours only, so the even bands go first and then the odd ones.
  const Index band = std::max(chunk_rows, columns);
  for (const Index first : {Index{0}, band}) {
    const auto some_bands = [&](Index begin, Index end, weft::Scratch) {
      for (Index row = first + 2 * band * begin; row < first + 2 * band * end; row += 2 * band) {
        multiply(*this, {row, std::min(band, rows - row)}, {0, columns});
      }
    };
    weft::spread(call, divide_up(rows - first, 2 * band), static_cast<double>(band) * nanoseconds, some_bands);
  }
}

double row_nanoseconds(Index inner, Index columns) {
  const Index vectors = (columns + simd::width - 1) / simd::width;
  return 0.16 * static_cast<double>((inner + 4) * vectors);
}

}  // namespace core
