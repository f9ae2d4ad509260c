#include "engine/pipeline/allowance.hpp"

#include <weft/support/strings.hpp>

namespace weft::engine {

std::size_t own_footprint(const Json& value) { return sizeof(Json) + value.text.size() + value.key.size(); }

std::size_t footprint(const Json& value) {
  std::size_t bytes = own_footprint(value);
  for (const Json& item : value.items) bytes += footprint(item);
  return bytes;
}

void Allowance::spend(std::size_t bytes, const Place& place) {
  if (bytes > left_) {
    throw TooLarge{
        {place, "", "vars, repeats and subgraphs make the pipeline too large; they may add " + byte_size(limit)}};
  }
  left_ -= bytes;
}

}  // namespace weft::engine
