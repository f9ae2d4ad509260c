#include "weft/support/csv_writer.hpp"

#include "table/cells.hpp"
#include "weft/support/strings.hpp"

namespace weft {

CsvWriter::CsvWriter(const std::vector<std::string>& header) {
  for (const std::string& name : header) text(name);
  end_row();
}

CsvWriter& CsvWriter::append(std::string_view cell) {
  if (row_started_) bytes_ += ',';
  row_started_ = true;
  bytes_ += cell;
  return *this;
}

CsvWriter& CsvWriter::text(std::string_view cell) {
  const std::string guarded = (table::needs_guard(cell) ? "'" : "") + std::string(cell);
  const bool like_comment = cell.find_first_of("#%/`") == 0;
  if (!like_comment && trimmed(cell) == cell && cell.find_first_of(",;|\t\"\r\n") == std::string_view::npos) {
    return append(guarded);
  }
  append("\"");
  for (const char letter : guarded) bytes_.append(letter == '"' ? 2 : 1, letter);
  bytes_ += '"';
  return *this;
}

CsvWriter& CsvWriter::number(double value) { return append(exact_number(value)); }
CsvWriter& CsvWriter::number(float value) { return append(exact_number(value)); }
CsvWriter& CsvWriter::integer(std::int64_t value) { return append(std::to_string(value)); }

CsvWriter& CsvWriter::end_row() {
  bytes_ += '\n';
  row_started_ = false;
  return *this;
}

}  // namespace weft
