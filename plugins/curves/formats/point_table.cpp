#include <weft/error.hpp>
#include <weft/support/table.hpp>

#include "formats/outline.hpp"

namespace curves {

Outline parse_point_table(std::string_view bytes, const std::string& name) {
  const weft::Table table = weft::parse_table(bytes, name, {.names = {"x", "y"}});
  if (table.rows() == 0) throw weft::InputError(name, ": the file holds no points");
  if (table.header().empty() && table.columns() != 2) {
    throw weft::InputError(table.where(0), "a table of ", table.columns(),
                           " columns needs a header that names the columns x and y");
  }
  // Two columns are x and y, whatever they are called.
  const bool by_place = table.columns() == 2 && !table.find({"x"}) && !table.find({"y"});
  const std::size_t x = by_place ? 0 : table.column({"x"}, 0);
  const std::size_t y = by_place ? 1 : table.column({"y"}, 1);
  Outline outline;
  outline.vertices.reserve(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    outline.vertices.push_back({table.number(row, x), table.number(row, y)});
  }
  return outline;
}

}  // namespace curves
