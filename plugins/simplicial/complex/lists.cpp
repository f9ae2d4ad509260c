#include "complex/lists.hpp"

#include <weft/support/file.hpp>
#include <weft/support/mesh.hpp>
#include <weft/support/strings.hpp>
#include <weft/support/table.hpp>

#include "complex/triangulation.hpp"
#include "complex/vertex_names.hpp"

namespace simplicial {
namespace {

namespace fs = std::filesystem;
using Aliases = std::vector<std::string>;
using weft::InputError;
using weft::Table;

const Aliases vertex_id_column{"id", "name", "vertex", "node", "index", "label"};
const std::array<Aliases, 3> plane_columns{{{"x", "easting"}, {"y", "northing"}, {"z"}}};
const std::array<Aliases, 2> globe_columns{{{"lon", "longitude", "long", "lng"}, {"lat", "latitude"}}};
const std::vector<Aliases> edge_columns{{"source", "from", "src", "tail", "u", "start", "node1"},
                                        {"target", "to", "dst", "head", "v", "end", "node2"}};
const std::vector<Aliases> triangle_columns{{"a", "v1", "i"}, {"b", "v2", "j"}, {"c", "v3", "k"}};

weft::TableOptions table_options(bool ragged) {
  weft::TableOptions options{.names = vertex_id_column, .ragged = ragged};
  const auto add = [&](const auto& columns) {
    for (const Aliases& aliases : columns) options.names.insert(options.names.end(), aliases.begin(), aliases.end());
  };
  add(plane_columns);
  add(globe_columns);
  add(edge_columns);
  options.names.insert(options.names.end(), {"weight", "v0", "v1", "v2", "v3"});
  // In a list of simplices, a, b and c are far more likely to be vertices.
  if (!ragged) add(triangle_columns);
  return options;
}

/// The named columns if the header has them all, and otherwise nothing.
std::vector<std::size_t> find_all(const Table& table, std::span<const Aliases> columns) {
  std::vector<std::size_t> found;
  for (const Aliases& aliases : columns) {
    const std::optional<std::size_t> column = table.find(aliases);
    if (!column) return {};
    found.push_back(*column);
  }
  return found;
}

bool has_coordinates(const Table& table) { return table.find(plane_columns[0]) || table.find(globe_columns[0]); }

class Lists {
 public:
  /// Without a header the columns are id, x, y and z, except that points may leave out the id.
  void add_vertices(const Table& table, bool points) {
    const bool plain = table.header().empty();
    std::optional<std::size_t> id = table.find(vertex_id_column);
    if (plain && table.columns() != 2 && !(points && table.columns() == 3)) id = 0;
    if (!plain && !id && !has_coordinates(table)) id = table.column(vertex_id_column);
    const std::vector<std::size_t> axes = coordinate_columns(table, id ? 1 : 0);
    if (points && axes.empty()) throw InputError(table.name(), ": points need the columns x and y");
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const std::string name = id ? std::string(cell(table, row, *id)) : std::to_string(row);
      if (names_.add(name) != static_cast<Id>(row)) {
        throw InputError(table.where(row), "the vertex ", weft::in_quotes(name), " is listed twice");
      }
      for (const std::size_t axis : axes) simplices_.coordinates.push_back(table.number(row, axis));
    }
    vertex_file_ = table.name();
  }

  /// Further columns, such as weights, are ignored.
  void add_columns(const Table& table, const std::vector<Aliases>& named) {
    std::vector<std::size_t> columns = find_all(table, named);
    for (std::size_t column = columns.size(); column < named.size(); ++column) columns.push_back(column);
    for (std::size_t row = 0; row < table.rows(); ++row) add_simplex(table, row, columns);
  }

  void add_rows(const Table& table) {
    static constexpr std::array<std::size_t, 3> columns{0, 1, 2};
    for (std::size_t row = 0; row < table.rows(); ++row) {
      std::size_t count = table.width(row);
      while (count > 0 && table.text(row, count - 1).empty()) --count;
      if (count > 3) throw InputError(table.where(row), "a simplex has at most 3 vertices, but this row has ", count);
      for (std::size_t column = 0; column < count; ++column) {
        const double number = table.try_number(row, column).value_or(0);
        if (number == std::floor(number)) continue;
        throw InputError(
            table.where(row), weft::in_quotes(table.text(row, column)),
            " is not a vertex: give points the header x,y and weighted edges the header source,target,weight");
      }
      add_simplex(table, row, std::span(columns).first(count));
    }
  }

  /// A table of vertices keeps its order. Otherwise they are sorted, so that the order of the rows does not matter.
  Simplices finish() {
    simplices_.vertex_count = std::ssize(names_.names);
    if (!vertex_file_.empty()) {
      simplices_.names = std::move(names_.names);
      return std::move(simplices_);
    }
    std::vector<Id> number(names_.names.size());
    for (const Id vertex : names_.sorted()) {
      number[vertex] = static_cast<Id>(simplices_.names.size());
      simplices_.names.push_back(std::move(names_.names[vertex]));
    }
    for (auto& [a, b] : simplices_.edges) a = number[a], b = number[b];
    for (auto& [a, b, c] : simplices_.triangles) a = number[a], b = number[b], c = number[c];
    return std::move(simplices_);
  }

 private:
  static std::string_view cell(const Table& table, std::size_t row, std::size_t column) {
    if (table.text(row, column).empty()) throw InputError(table.where(row), "column ", column + 1, " names no vertex");
    return table.text(row, column);
  }

  std::vector<std::size_t> coordinate_columns(const Table& table, std::size_t first) {
    std::vector<std::size_t> axes;
    if (table.header().empty()) {
      for (std::size_t column = first; column < std::min(table.columns(), first + 3); ++column) axes.push_back(column);
    } else if (table.find(plane_columns[0])) {
      axes = {table.column(plane_columns[0]), table.column(plane_columns[1])};
      if (const auto height = table.find(plane_columns[2])) axes.push_back(*height);
    } else if (table.find(globe_columns[0])) {
      axes = {table.column(globe_columns[0]), table.column(globe_columns[1])};
      simplices_.geographic = true;
    }
    return axes;
  }

  void add_simplex(const Table& table, std::size_t row, std::span<const std::size_t> columns) {
    Triangle corners{};
    for (std::size_t corner = 0; corner < columns.size(); ++corner) {
      const std::string_view name = cell(table, row, columns[corner]);
      corners[corner] = vertex_file_.empty() ? names_.add(name) : names_.find(name);
      if (corners[corner] < 0) {
        throw InputError(table.where(row), "the vertex ", weft::in_quotes(name), " is not in ", vertex_file_);
      }
    }
    if (columns.size() == 2) simplices_.edges.push_back({corners[0], corners[1]});
    if (columns.size() == 3) simplices_.triangles.push_back(corners);
  }

  VertexNames names_;
  Simplices simplices_;
  std::string vertex_file_;
};

Simplices points_of(const Table& table) {
  Lists lists;
  lists.add_vertices(table, true);
  return lists.finish();
}

Simplices triangulated(const Simplices& points, const std::string& name) {
  try {
    return triangulate(points);
  } catch (const InputError& error) {
    throw InputError(name, ": ", error.what());
  }
}

/// The table in `folder` whose name, up to its first dot and in any letter case, is one of `stems`.
std::optional<Table> table_in(const fs::path& folder, const Aliases& stems) {
  std::optional<fs::path> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = weft::lower_case(entry.path().filename().string());
    const std::string extension = weft::extension_of(name);
    if (std::ranges::count(stems, name.substr(0, name.find('.'))) == 0) continue;
    if (extension != ".csv" && extension != ".tsv" && extension != ".txt") continue;
    if (found)
      throw InputError(folder.string(), ": both ", found->filename(), " and ", entry.path().filename(), " list the ",
                       stems[0]);
    found = entry.path();
  }
  if (!found) return std::nullopt;
  return weft::read_table(*found, table_options(false));
}

Simplices read_folder(const fs::path& folder) {
  const std::optional<Table> vertices = table_in(folder, {"vertices", "nodes", "points"});
  const std::optional<Table> edges = table_in(folder, {"edges"});
  const std::optional<Table> triangles = table_in(folder, {"triangles", "faces"});
  if (!edges && !triangles) {
    if (!vertices) throw InputError(folder.string(), ": the folder has no vertices.csv, edges.csv or triangles.csv");
    return triangulated(points_of(*vertices), vertices->name());
  }
  Lists lists;
  if (vertices) lists.add_vertices(*vertices, false);
  if (edges) lists.add_columns(*edges, edge_columns);
  if (triangles) lists.add_columns(*triangles, triangle_columns);
  return lists.finish();
}

Simplices from_mesh(weft::Mesh mesh) {
  Simplices simplices{.vertex_count = std::ssize(mesh.vertices), .triangles = std::move(mesh.triangles)};
  for (const auto& point : mesh.vertices)
    simplices.coordinates.insert(simplices.coordinates.end(), point.begin(), point.end());
  return simplices;
}

}  // namespace

Simplices parse_simplices(std::string_view bytes, const std::string& name) {
  const std::string file = weft::lower_case(fs::path(name).filename().string());
  const bool edges = file.find("edge") != std::string::npos;
  const bool triangles = file.find("triangle") != std::string::npos || file.find("face") != std::string::npos;
  const Table table = weft::parse_table(bytes, name, table_options(!edges && !triangles));
  Lists lists;
  if ((edges && !triangles) || !find_all(table, edge_columns).empty()) {
    lists.add_columns(table, edge_columns);
  } else if (has_coordinates(table)) {
    return triangulated(points_of(weft::parse_table(bytes, name, table_options(false))), name);
  } else if (!find_all(table, triangle_columns).empty()) {
    lists.add_columns(table, triangle_columns);
  } else {
    lists.add_rows(table);
  }
  return lists.finish();
}

Simplices read_simplices(const fs::path& path) {
  Simplices simplices = fs::is_directory(path)     ? read_folder(path)
                        : weft::is_mesh_file(path) ? from_mesh(weft::read_mesh(path))
                                                   : parse_simplices(weft::read_text(path), path.string());
  if (simplices.edges.empty() && simplices.triangles.empty())
    throw InputError(path.string(), ": the complex has no edge");
  return simplices;
}

Simplices read_points(const fs::path& path) { return points_of(weft::read_table(path, table_options(false))); }

}  // namespace simplicial
