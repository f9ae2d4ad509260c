#include "reader.hpp"

#include <weft/support/file.hpp>
#include <weft/support/strings.hpp>

#include <algorithm>
#include <cmath>

namespace weft {
namespace mesh {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

}  // namespace

bool Reader::next_line() {
  while (!rest_.empty()) {
    const auto end = std::ranges::find_if(rest_, [](char letter) { return letter == '\n' || letter == '\r'; });
    line_ = {rest_.begin(), end};
    rest_.remove_prefix(line_.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
    ++line_number_;
    line_ = line_.substr(0, line_.find('#'));
    if (line_has_more()) return true;
  }
  line_ = {};
  return false;
}

void Reader::expect_line(std::string_view what) {
  if (!next_line()) refuse("the file ends where ", what, " should follow");
}

bool Reader::line_has_more() const { return !std::ranges::all_of(line_, is_blank); }

std::string_view Reader::word() {
  const auto first = std::ranges::find_if_not(line_, is_blank);
  const auto last = std::find_if(first, line_.end(), is_blank);
  line_ = {last, line_.end()};
  return {first, last};
}

double Reader::number(std::string_view word) const {
  if (const auto value = parse_number(word)) return *value;
  refuse("expected a number, but ", word.empty() ? "the line ends" : "found " + in_quotes(word));
}

std::int64_t Reader::integer(std::string_view word) const {
  const double value = number(word);
  if (value != std::floor(value) || std::abs(value) > INT32_MAX)
    refuse(in_quotes(word), " is not a 32-bit whole number");
  return static_cast<std::int64_t>(value);
}

std::size_t Reader::promised(std::string_view word, std::string_view what) const {
  const std::int64_t count = integer(word);
  if (count < 0 || count > std::ssize(rest_))
    refuse("the header promises ", count, ' ', what, ", which the file does not hold");
  return count;
}

std::string_view Reader::take(std::size_t bytes) {
  line_number_ = 0;
  if (bytes > rest_.size()) refuse("the file ends before all that its header promises");
  const std::string_view taken = rest_.substr(0, bytes);
  rest_.remove_prefix(bytes);
  return taken;
}

std::array<double, 3> Reader::point() { return {number(word()), number(word()), number(word())}; }

void Reader::add_vertex(std::array<double, 3> vertex) {
  if (!std::ranges::all_of(vertex, [](double value) { return std::abs(value) < 1e30; })) {
    refuse("a vertex has a coordinate that is not a number or is beyond 1e30");
  }
  mesh.vertices.push_back(vertex);
}

void Reader::add_face(std::span<const std::int64_t> corners, std::size_t vertex_count) {
  if (corners.size() < 3) refuse("a face needs at least 3 corners, but this has ", corners.size());
  for (const std::int64_t corner : corners) {
    if (corner < 0 || corner >= static_cast<std::int64_t>(vertex_count)) {
      refuse("a face names a vertex that is not among the file's ", vertex_count);
    }
  }
  const auto corner = [&](std::size_t index) { return static_cast<std::int32_t>(corners[index]); };
  for (std::size_t last = 2; last < corners.size(); ++last) {
    const std::array triangle{corner(0), corner(last - 1), corner(last)};
    if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[0] != triangle[2])
      mesh.triangles.push_back(triangle);
  }
}

}  // namespace mesh

bool is_mesh_file(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".obj" || extension == ".off" || extension == ".ply" || extension == ".stl";
}

Mesh parse_mesh(std::string_view bytes, const std::string& name) {
  if (!is_mesh_file(name)) throw InputError(name, ": a mesh is read from an .obj, .off, .ply or .stl file");
  const std::string extension = extension_of(name);
  const bool always_text = extension == ".obj" || extension == ".off";
  mesh::Reader reader(always_text || bytes.find('\0') == std::string_view::npos ? as_text(bytes, name) : bytes, name);
  if (extension == ".obj") read_obj(reader);
  if (extension == ".off") read_off(reader);
  if (extension == ".ply") read_ply(reader);
  if (extension == ".stl") read_stl(reader);
  if (reader.mesh.triangles.empty()) throw InputError(name, ": the mesh has no faces");
  return std::move(reader.mesh);
}

Mesh read_mesh(const std::filesystem::path& path) { return parse_mesh(read_unpacked(path), path.string()); }

}  // namespace weft
