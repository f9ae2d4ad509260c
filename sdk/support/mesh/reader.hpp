// What the mesh formats share. They are read here because loading assimp would slow every start of the program.
#pragma once

#include <weft/error.hpp>
#include <weft/support/mesh.hpp>

#include <span>

namespace weft::mesh {

/// Walks through a file by lines and words, and builds its mesh.
class Reader {
 public:
  Reader(std::string_view bytes, const std::string& name) : rest_(bytes), name_(name) {}

  /// Moves to the next line that has a word outside a # comment.
  bool next_line();
  void expect_line(std::string_view what);
  /// The next word of this line, or nothing at its end.
  std::string_view word();
  bool line_has_more() const;
  double number(std::string_view word) const;
  /// A whole number that fits in 32 bits.
  std::int64_t integer(std::string_view word) const;
  /// Refuses a count of items that the rest of the file is too short for.
  std::size_t promised(std::string_view word, std::string_view what) const;

  /// All after this line. From the first `take` on, errors name no line.
  std::string_view rest() const { return rest_; }
  std::string_view take(std::size_t bytes);

  void add_vertex(std::array<double, 3> vertex);
  /// The next three words.
  std::array<double, 3> point();
  /// Corners count from 0 and must be below `vertex_count`.
  void add_face(std::span<const std::int64_t> corners, std::size_t vertex_count);

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    throw InputError(name_, line_number_ > 0 ? text(':', line_number_) : "", ": ", parts...);
  }

  Mesh mesh;

 private:
  std::string_view rest_, line_;
  const std::string& name_;
  std::size_t line_number_ = 0;
};

void read_obj(Reader& reader);
void read_off(Reader& reader);
void read_ply(Reader& reader);
void read_stl(Reader& reader);

}  // namespace weft::mesh
