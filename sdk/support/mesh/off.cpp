#include <weft/support/strings.hpp>

#include "reader.hpp"

namespace weft::mesh {

void read_off(Reader& reader) {
  reader.expect_line("\"OFF\"");
  std::string_view word = reader.word();
  // The keyword is optional, may have a prefix for colours or normals, and in ModelNet has the first count glued on.
  if (const std::size_t keyword = lower_case(word).find("off"); keyword != std::string::npos) {
    if (word.substr(0, keyword).find_first_of("4n") != std::string_view::npos) reader.refuse("only 3D meshes are read");
    word.remove_prefix(keyword + 3);
    if (word.empty() && !reader.line_has_more()) reader.expect_line("the counts");
    if (word.empty()) word = reader.word();
  }
  const std::size_t vertex_count = reader.promised(word, "vertices");
  const std::size_t face_count = reader.promised(reader.word(), "faces");
  for (std::size_t vertex = 0; vertex < vertex_count; ++vertex) {
    reader.expect_line("a vertex");
    reader.add_vertex(reader.point());
  }
  std::vector<std::int64_t> corners;
  for (std::size_t face = 0; face < face_count; ++face) {
    reader.expect_line("a face");
    corners.clear();
    for (std::int64_t left = reader.integer(reader.word()); left > 0; --left)
      corners.push_back(reader.integer(reader.word()));
    reader.add_face(corners, vertex_count);
  }
  if (reader.next_line()) reader.refuse("the file goes on after the ", face_count, " faces that its header counts");
}

}  // namespace weft::mesh
