// Record layouts that several plugins share.
#pragma once

#include <weft/call.hpp>

#include <string>
#include <vector>

namespace weft {

/// One i32 field of sample numbers per named part of a data set: "train", "val", "test" or any other.
inline constexpr const char* splits_record = "core.splits";

/// A list of strings as two fields of a record: `name` holds their bytes and `name`_ends where each one ends.
inline void make_texts(Make record, const std::string& name, const std::vector<std::string>& texts) {
  std::string bytes;
  std::vector<std::int32_t> ends;
  for (const std::string& one : texts) {
    bytes += one;
    ends.push_back(static_cast<std::int32_t>(bytes.size()));
  }
  record.copy_field(name.c_str(), bytes);
  record.copy_field((name + "_ends").c_str(), ends);
}

inline std::vector<std::string> read_texts(ConstView record, const std::string& name) {
  const std::string_view bytes = record.field(name).text();
  std::vector<std::string> texts;
  std::int32_t begin = 0;
  for (const std::int32_t end : record.field(name + "_ends").span<std::int32_t>()) {
    texts.emplace_back(bytes.substr(begin, end - begin));
    begin = end;
  }
  return texts;
}

/// Only the list of strings "names": classes, columns.
inline constexpr const char* names_record = "core.names";

}  // namespace weft
