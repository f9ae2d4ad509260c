#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Builds a CSV file cell by cell: `csv.text(name).number(score).end_row()`.
class CsvWriter {
 public:
  CsvWriter() = default;
  explicit CsvWriter(const std::vector<std::string>& header);

  /// Quoted where needed. Text that a spreadsheet would run as a formula gets a leading ', which Table takes off again.
  CsvWriter& text(std::string_view cell);
  /// The shortest spelling that reads back exactly.
  CsvWriter& number(double value);
  CsvWriter& number(float value);
  CsvWriter& integer(std::int64_t value);
  CsvWriter& end_row();

  const std::string& bytes() const { return bytes_; }

 private:
  CsvWriter& append(std::string_view cell);

  std::string bytes_;
  bool row_started_ = false;
};

}  // namespace weft
