#include <weft/support/strings.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "reader.hpp"

namespace weft::mesh {
namespace {

enum class Encoding { ascii, little_endian, big_endian };

struct Scalar {
  std::string_view name, sized_name;
  std::size_t bytes;
};

struct Property {
  std::string_view name;
  Scalar type;
  std::optional<Scalar> length_type;
};

struct Element {
  std::string_view name;
  std::size_t count;
  std::vector<Property> properties;
};

struct Header {
  Encoding encoding = Encoding::ascii;
  std::vector<Element> elements;
};

Scalar scalar_type(const Reader& reader, std::string_view word) {
  static constexpr std::array<Scalar, 8> types{{{"char", "int8", 1},
                                                {"uchar", "uint8", 1},
                                                {"short", "int16", 2},
                                                {"ushort", "uint16", 2},
                                                {"int", "int32", 4},
                                                {"uint", "uint32", 4},
                                                {"float", "float32", 4},
                                                {"double", "float64", 8}}};
  for (const Scalar& type : types) {
    if (word == type.name || word == type.sized_name) return type;
  }
  reader.refuse("unknown property type ", in_quotes(word));
}

Header read_header(Reader& reader) {
  if (!reader.next_line() || lower_case(reader.word()) != "ply") reader.refuse("a PLY file begins with \"ply\"");
  Header header;
  for (std::string_view keyword; keyword != "end_header";) {
    reader.expect_line("\"end_header\"");
    keyword = reader.word();
    const std::string_view word = reader.word();
    if (keyword == "format" && word != "ascii") {
      if (word != "binary_little_endian" && word != "binary_big_endian")
        reader.refuse("unknown format ", in_quotes(word));
      header.encoding = word == "binary_big_endian" ? Encoding::big_endian : Encoding::little_endian;
    } else if (keyword == "element") {
      header.elements.push_back({word, reader.promised(reader.word(), "elements"), {}});
    } else if (keyword == "property") {
      if (header.elements.empty()) reader.refuse("a property comes before any element");
      Property& property = header.elements.back().properties.emplace_back();
      if (word == "list") property.length_type = scalar_type(reader, reader.word());
      property.type = scalar_type(reader, word == "list" ? reader.word() : word);
      property.name = reader.word();
    }
  }
  std::erase_if(header.elements, [](const Element& element) { return element.properties.empty(); });
  return header;
}

double read_scalar(Reader& reader, Encoding encoding, const Scalar& type) {
  if (encoding == Encoding::ascii) return reader.number(reader.word());
  const std::string_view bytes = reader.take(type.bytes);
  std::uint64_t bits = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    bits = bits << 8 |
           static_cast<unsigned char>(bytes[encoding == Encoding::big_endian ? index : bytes.size() - 1 - index]);
  }
  if (type.name[0] == 'd') return std::bit_cast<double>(bits);
  if (type.name[0] == 'f') return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const std::size_t unused = 64 - 8 * type.bytes;
  return type.name[0] == 'u' ? static_cast<double>(bits)
                             : static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

std::int64_t read_index(Reader& reader, Encoding encoding, const Scalar& type) {
  const double value = read_scalar(reader, encoding, type);
  if (!(value >= 0 && value <= INT32_MAX) || value != std::floor(value)) reader.refuse(value, " is no count or index");
  return static_cast<std::int64_t>(value);
}

void read_element(Reader& reader, Encoding encoding, const Element& element, std::size_t vertex_count) {
  std::vector<std::int64_t> corners;
  for (std::size_t item = 0; item < element.count; ++item) {
    if (encoding == Encoding::ascii) reader.expect_line(element.name == "vertex" ? "a vertex" : "an element");
    std::array<double, 3> vertex{NAN, NAN, NAN};
    corners.clear();
    for (const Property& property : element.properties) {
      const bool are_corners = property.name == "vertex_indices" || property.name == "vertex_index";
      const std::size_t axis = property.name.size() == 1 ? std::string_view("xyz").find(property.name) : 3;
      for (auto left = property.length_type ? read_index(reader, encoding, *property.length_type) : 1; left > 0;
           --left) {
        if (are_corners && element.name == "face") {
          corners.push_back(read_index(reader, encoding, property.type));
        } else if (const double value = read_scalar(reader, encoding, property.type); axis < 3) {
          vertex[axis] = value;
        }
      }
    }
    if (element.name == "vertex") reader.add_vertex(vertex);
    if (element.name == "face") reader.add_face(corners, vertex_count);
  }
}

}  // namespace

void read_ply(Reader& reader) {
  const Header header = read_header(reader);
  const auto vertices = std::ranges::find(header.elements, "vertex", &Element::name);
  if (vertices == header.elements.end()) reader.refuse("the header has no element \"vertex\"");
  for (const Element& element : header.elements) read_element(reader, header.encoding, element, vertices->count);
}

}  // namespace weft::mesh
