#include "weft/support/lookalikes.hpp"

#include <unordered_map>

#include "weft/support/strings.hpp"

namespace weft {

std::string lookalikes(const std::vector<std::string>& names) {
  std::unordered_map<std::string, const std::string*> by_plain_form;
  for (const std::string& name : names) {
    // Single letters are often meant to differ in case, and numbers have no other spellings left.
    if (name.size() < 2 || name.find_first_not_of("0123456789") == std::string::npos) continue;
    const std::string plain = lower_case(std::string_view(name).substr(0, name.find_last_not_of('.') + 1));
    if (const auto [known, is_new] = by_plain_form.emplace(plain, &name); !is_new) {
      return in_quotes(*known->second) + " and " + in_quotes(name) + " differ only in letter case or a full stop";
    }
  }
  return {};
}

}  // namespace weft
