#include <weft/support/strings.hpp>

#include <cstring>
#include <unordered_map>

#include "reader.hpp"

namespace weft::mesh {
namespace {

using Corner = std::array<double, 3>;

struct CornerHash {
  std::size_t operator()(const Corner& corner) const {
    const std::hash<double> hash;
    return (hash(corner[0]) * 31 + hash(corner[1])) * 31 + hash(corner[2]);
  }
};

class Facets {
 public:
  explicit Facets(Reader& reader) : reader_(reader) {}

  void add_corner(const Corner& corner) {
    const auto [place, is_new] = numbers_.emplace(corner, std::ssize(numbers_));
    if (is_new) reader_.add_vertex(corner);
    corners_.push_back(place->second);
  }

  void end_facet() {
    reader_.add_face(corners_, numbers_.size());
    corners_.clear();
  }

 private:
  Reader& reader_;
  std::unordered_map<Corner, std::int64_t, CornerHash> numbers_;
  std::vector<std::int64_t> corners_;
};

void read_binary(Reader& reader) {
  constexpr std::size_t facet_bytes = 50;
  std::uint32_t count = 0;
  std::memcpy(&count, reader.take(84).data() + 80, sizeof count);
  const std::string_view bytes = reader.take(count * facet_bytes);
  Facets facets(reader);
  for (std::size_t at = 0; at < bytes.size(); at += facet_bytes) {
    std::array<float, 12> numbers{};
    std::memcpy(numbers.data(), bytes.data() + at, sizeof numbers);
    for (int first = 3; first < 12; first += 3)
      facets.add_corner({numbers[first], numbers[first + 1], numbers[first + 2]});
    facets.end_facet();
  }
}

}  // namespace

void read_stl(Reader& reader) {
  // Binary files may begin with "solid" too, but their count and attributes hold zero bytes.
  if (reader.rest().find('\0') != std::string_view::npos) return read_binary(reader);
  Facets facets(reader);
  std::string keyword;
  while (reader.next_line()) {
    keyword = lower_case(reader.word());
    if (keyword == "vertex") facets.add_corner(reader.point());
    if (keyword == "endloop") facets.end_facet();
  }
  if (!keyword.starts_with("endsolid")) reader.refuse("the file ends without \"endsolid\"");
}

}  // namespace weft::mesh
