#include "walks/walk_lists.hpp"

#include <weft/support/strings.hpp>
#include <weft/support/table.hpp>

namespace simplicial {

void parse_walks(std::string_view bytes, const std::string& name, const Complex& complex, const VertexNames& names,
                 Part part, Walks& walks) {
  const std::vector<std::string> walk_aliases{"walk", "trajectory", "track", "path", "id"};
  const std::vector<std::string> vertex_aliases{"vertex", "node", "cell"};
  weft::TableOptions options{.names = walk_aliases, .ragged = true};
  options.names.insert(options.names.end(), vertex_aliases.begin(), vertex_aliases.end());
  const weft::Table table = weft::parse_table(bytes, name, options);
  if (table.rows() == 0) throw weft::InputError(name, ": the file has no walk");

  const auto step = [&](std::vector<Id>& walk, std::size_t row, std::size_t column) {
    const std::string_view cell = table.text(row, column);
    if (cell.empty()) return;
    const Id vertex = names.find(cell);
    if (vertex < 0) throw weft::InputError(table.where(row), "the complex has no vertex ", weft::in_quotes(cell));
    if (!walk.empty() && walk.back() == vertex) return;
    if (!walk.empty() && complex.slot(walk.back(), vertex) < 0) {
      throw weft::InputError(table.where(row), "vertices ", complex.name(walk.back()), " and ", complex.name(vertex),
                             " follow each other, but no edge joins them");
    }
    walk.push_back(vertex);
  };

  if (const std::optional<std::size_t> vertex_column = table.find(vertex_aliases)) {
    const std::size_t walk_column = table.column(walk_aliases);
    VertexNames walk_names;
    std::vector<std::vector<Id>> listed;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const Id walk = walk_names.add(table.text(row, walk_column));
      listed.resize(walk_names.names.size());
      step(listed[walk], row, *vertex_column);
    }
    for (std::size_t walk = 0; walk < listed.size(); ++walk) walks.add(listed[walk], walk_names.names[walk], part);
    return;
  }
  const std::string file = std::filesystem::path(name).filename().string();
  const std::optional<std::size_t> name_column =
      table.columns() > 1 && table.header().size() > 1 ? table.find(walk_aliases) : std::nullopt;
  std::vector<Id> walk;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    walk.clear();
    for (std::size_t column = 0; column < table.width(row); ++column) {
      if (column != name_column) step(walk, row, column);
    }
    walks.add(walk,
              name_column ? std::string(table.text(row, *name_column)) : file + ':' + std::to_string(table.line(row)),
              part);
  }
}

}  // namespace simplicial
