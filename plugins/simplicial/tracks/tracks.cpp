#include "tracks/tracks.hpp"

#include <weft/error.hpp>
#include <weft/support/file.hpp>
#include <weft/support/strings.hpp>
#include <weft/support/table.hpp>

#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace simplicial {
namespace {

namespace fs = std::filesystem;
using Aliases = std::vector<std::string>;
using weft::InputError;
using weft::Table;

const Aliases id_column{"id",   "track id", "track",    "trajectory id", "trajectory", "trip id",
                        "trip", "sid",      "storm id", "mmsi",          "buoy id",    "individual-local-identifier",
                        "name", "storm",    "buoy",     "ship",          "vessel",     "vehicle"};
const Aliases time_column{"time", "timestamp", "datetime", "iso time", "basedatetime", "time utc", "t"};
const Aliases date_column{"date"};
const Aliases latitude_column{"lat", "latitude", "location-lat"};
const Aliases longitude_column{"lon", "longitude", "long", "lng", "location-long"};

bool is_on_globe(const Fix& fix) { return std::abs(fix.latitude) <= 90 && std::abs(fix.longitude) <= 360; }

InputError off_globe(const std::string& where, const Fix& fix) {
  return InputError(where, "latitude ", fix.latitude, " and longitude ", fix.longitude,
                    " are not degrees on the globe");
}

/// A number, or one with a hemisphere as in 79.0W. `letters` are the positive and the negative one.
double degrees(const Table& table, std::size_t row, std::size_t column, std::string_view letters) {
  if (const std::optional<double> number = table.try_number(row, column)) return *number;
  std::string cell = weft::lower_case(table.text(row, column));
  const std::size_t letter = cell.find_first_of(letters);
  const double sign = letter != std::string::npos && cell[letter] == letters[1] ? -1 : 1;
  if (letter != std::string::npos) cell.erase(letter, 1);
  if (const std::size_t mark = cell.find("°"); mark != std::string::npos)
    cell.erase(mark, std::string_view("°").size());
  const std::optional<double> number = weft::parse_number(weft::trimmed(cell));
  return number ? sign * *number : table.number(row, column);
}

/// A table without a header has the columns [id, [time,]] lat, lon.
struct Columns {
  explicit Columns(const Table& table)
      : id(table.find(id_column)), date(table.find(date_column)), time(table.find(time_column)) {
    const std::size_t count = table.columns();
    if (table.header().empty() && (count < 2 || count > 4)) {
      throw InputError(table.name(),
                       ": tracks need a header that names the columns lat and lon, and perhaps id and time");
    }
    latitude = table.column(latitude_column, count - 2);
    longitude = table.column(longitude_column, count - 1);
    if (table.header().empty() && count > 2) id = 0;
    if (table.header().empty() && count > 3) time = 1;
  }

  std::optional<std::size_t> id, date, time;
  std::size_t latitude, longitude;
};

/// Without its namespace prefix.
std::string_view tag(const pugi::xml_node& element) {
  const std::string_view name = element.name();
  return name.substr(name.find(':') + 1);
}

std::string line_of(std::string_view bytes, const std::string& name, std::ptrdiff_t offset) {
  return weft::text(name, ':', 1 + std::ranges::count(bytes.substr(0, offset), '\n'), ": ");
}

std::vector<Fix> gpx_points(const pugi::xml_node& parent, std::string_view bytes, const std::string& name) {
  std::vector<Fix> fixes;
  for (const pugi::xml_node point : parent.children()) {
    if (tag(point) != "trkpt" && tag(point) != "rtept") continue;
    const auto number = [&](const char* attribute) {
      const std::optional<double> value = weft::parse_number(weft::trimmed(point.attribute(attribute).value()));
      if (!value)
        throw InputError(line_of(bytes, name, point.offset_debug()), "the point has no number as \"", attribute, '"');
      return *value;
    };
    fixes.push_back({number("lon"), number("lat")});
    if (!is_on_globe(fixes.back())) throw off_globe(line_of(bytes, name, point.offset_debug()), fixes.back());
  }
  return fixes;
}

/// Rows that are in order keep it. Otherwise those without a time have no place, and are left out.
template <class TimeOf>
void sort_by_time(std::vector<std::size_t>& rows, const TimeOf& time_of) {
  std::vector<std::size_t> timed = rows;
  std::erase_if(timed, [&](std::size_t row) { return std::isnan(time_of(row).first + time_of(row).second); });
  if (std::ranges::is_sorted(timed, {}, time_of)) return;
  std::ranges::stable_sort(timed, {}, time_of);
  rows = std::move(timed);
}

std::vector<Track> read_track_file(const fs::path& path, const Note& note) {
  return weft::extension_of(path) == ".gpx" ? parse_gpx(weft::read_unpacked(path), path.string())
                                            : parse_track_table(weft::read_text(path), path.string(), note);
}

}  // namespace

std::vector<Track> parse_track_table(std::string_view bytes, const std::string& name, const Note& note) {
  weft::TableOptions options;
  for (const Aliases* aliases : {&id_column, &time_column, &date_column, &latitude_column, &longitude_column}) {
    options.names.insert(options.names.end(), aliases->begin(), aliases->end());
  }
  const Table table = weft::parse_table(bytes, name, options);
  const Columns columns(table);
  const auto clock = [&](std::optional<std::size_t> column) {
    std::vector<double> values = column ? table.times(*column) : std::vector<double>();
    if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) values.assign(table.rows(), 0);
    return values;
  };
  const std::vector<double> dates = clock(columns.date);
  const std::vector<double> times = clock(columns.time);

  std::vector<Track> tracks;
  std::vector<std::vector<std::size_t>> rows;
  std::unordered_map<std::string_view, std::size_t> numbers;
  std::string_view id;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    // A spreadsheet may name a track only in its first row.
    if (columns.id && !table.text(row, *columns.id).empty()) id = table.text(row, *columns.id);
    if (table.is_missing(row, columns.latitude) || table.is_missing(row, columns.longitude)) continue;
    const auto [place, is_new] = numbers.try_emplace(id, tracks.size());
    if (is_new) tracks.push_back({id.empty() ? fs::path(name).filename().string() : std::string(id)});
    rows.resize(tracks.size());
    rows[place->second].push_back(row);
  }
  std::vector<bool> used(table.rows());
  for (std::size_t track = 0; track < tracks.size(); ++track) {
    sort_by_time(rows[track], [&](std::size_t row) { return std::pair(dates[row], times[row]); });
    for (const std::size_t row : rows[track]) {
      const Fix fix{degrees(table, row, columns.longitude, "ew"), degrees(table, row, columns.latitude, "ns")};
      if (!is_on_globe(fix)) throw off_globe(table.where(row), fix);
      tracks[track].fixes.push_back(fix);
      used[row] = true;
    }
  }
  if (const auto first = std::find(used.begin(), used.end(), false); first != used.end()) {
    note(weft::text(table.where(first - used.begin()),
                    "rows like this one lack a position or a time, and are left out: ",
                    std::count(first, used.end(), false), " of ", table.rows()));
  }
  return tracks;
}

std::vector<Track> parse_gpx(std::string_view bytes, const std::string& name) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(bytes.data(), bytes.size());
  if (!parsed) throw InputError(line_of(bytes, name, parsed.offset), "not valid XML: ", parsed.description());
  if (tag(document.document_element()) != "gpx") throw InputError(name, ": the outermost element is not <gpx>");
  std::vector<Track> tracks;
  for (const pugi::xml_node line : document.document_element().children()) {
    if (tag(line) != "trk" && tag(line) != "rte") continue;
    std::string title(
        weft::trimmed(line.find_child([](const pugi::xml_node& child) { return tag(child) == "name"; }).text().get()));
    if (title.empty()) title = weft::text(fs::path(name).filename().string(), ':', tracks.size() + 1);
    int pieces = 0;
    const auto add = [&](const pugi::xml_node& parent) {
      std::vector<Fix> fixes = gpx_points(parent, bytes, name);
      if (!fixes.empty())
        tracks.push_back({++pieces > 1 ? weft::text(title, " (", pieces, ')') : title, std::move(fixes)});
    };
    add(line);
    for (const pugi::xml_node segment : line.children()) {
      if (tag(segment) == "trkseg") add(segment);
    }
  }
  return tracks;
}

std::vector<Track> read_tracks(const fs::path& path, const Note& note) {
  std::vector<fs::path> files{path};
  if (fs::is_directory(path)) {
    files.assign(fs::directory_iterator(path), {});
    std::erase_if(files, [](const fs::path& file) {
      const std::string extension = weft::extension_of(file);
      return file.filename().string().starts_with('.') ||
             (extension != ".gpx" && extension != ".csv" && extension != ".tsv");
    });
    std::ranges::sort(files);
  }
  std::vector<Track> tracks;
  for (const fs::path& file : files) std::ranges::move(read_track_file(file, note), std::back_inserter(tracks));
  if (tracks.empty()) throw InputError(path.string(), ": there is no track with a position");
  return tracks;
}

}  // namespace simplicial
