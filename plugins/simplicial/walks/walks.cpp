#include "walks/walks.hpp"

#include <weft/records.hpp>

namespace simplicial {

Walks::Walks(weft::ConstView record) : names(weft::read_texts(record, "names")) {
  const auto copy = [&](const char* name) {
    const std::span<const Id> field = record.field(name).span<Id>();
    return std::vector<Id>(field.begin(), field.end());
  };
  vertices = copy("vertices");
  starts = copy("starts");
  for (const Id part : copy("parts")) parts.push_back(static_cast<Part>(part));
}

void Walks::make(weft::Make record, Id complex_fingerprint) const {
  record.copy_field("vertices", vertices);
  record.copy_field("starts", starts);
  std::ranges::transform(parts, record.field<Id>("parts", {size()}).begin(),
                         [](Part part) { return static_cast<Id>(part); });
  weft::make_texts(record, "names", names);
  record.field<Id>("fingerprint", {1})[0] = complex_fingerprint;
}

void Walks::add(std::span<const Id> walk, std::string name, Part part) {
  vertices.insert(vertices.end(), walk.begin(), walk.end());
  starts.push_back(static_cast<Id>(vertices.size()));
  parts.push_back(part);
  names.push_back(std::move(name));
}

void expect_on(const Complex& complex, weft::ConstView record) {
  if (record.field("fingerprint").scalar<Id>() != complex.fingerprint) {
    throw weft::InputError(record.description(), " of another complex");
  }
}

}  // namespace simplicial
