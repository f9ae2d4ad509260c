// What a table's first rows tell about it: its separator, its header and where its data begins.
#pragma once

#include "table/split.hpp"

namespace weft::table {

char find_separator(std::string_view text, const TableOptions& options);

struct Layout {
  std::vector<std::string> header;
  std::size_t header_line = 0;
  std::size_t first_row = 0;
  std::size_t width = 0;  ///< Of the header, or else of most rows.
};

Layout find_layout(const Grid& grid, char separator, const TableOptions& options);

}  // namespace weft::table
