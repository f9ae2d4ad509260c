// Triangle meshes from OBJ, OFF, PLY and STL files.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

struct Mesh {
  /// In the file's order. STL has no vertex list, so there equal corners are merged, in order of appearance.
  std::vector<std::array<double, 3>> vertices;
  /// Larger faces are split from their first vertex. Triangles that name a vertex twice are left out.
  std::vector<std::array<std::int32_t, 3>> triangles;
};

bool is_mesh_file(const std::filesystem::path& path);

/// The format is that of the name's extension. Every error is an InputError that begins with the name.
Mesh parse_mesh(std::string_view bytes, const std::string& name);
Mesh read_mesh(const std::filesystem::path& path);

}  // namespace weft
