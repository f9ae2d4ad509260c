#include "reader.hpp"

namespace weft::mesh {

void read_obj(Reader& reader) {
  // A face may come before its vertices.
  std::size_t vertex_count = 0;
  for (Reader ahead = reader; ahead.next_line();) vertex_count += ahead.word() == "v" ? 1 : 0;
  std::vector<std::int64_t> corners;
  while (reader.next_line()) {
    const std::string_view kind = reader.word();
    if (kind == "v") reader.add_vertex(reader.point());
    if (kind != "f") continue;
    corners.clear();
    for (std::string_view corner = reader.word(); !corner.empty(); corner = reader.word()) {
      if (corner == "\\") {
        reader.expect_line("the rest of the face");
        continue;
      }
      const std::int64_t index = reader.integer(corner.substr(0, corner.find('/')));
      corners.push_back(index < 0 ? std::ssize(reader.mesh.vertices) + index : index - 1);
    }
    reader.add_face(corners, vertex_count);
  }
}

}  // namespace weft::mesh
