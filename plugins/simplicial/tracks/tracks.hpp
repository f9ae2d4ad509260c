// Tracks on the globe, from tables and GPX files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace simplicial {

struct Fix {
  double longitude, latitude;
};

struct Track {
  std::string name;
  std::vector<Fix> fixes;
};

/// A table with the columns lat and lon, and perhaps id and time. A track's rows are put in order of time if they all
/// have one. Rows without a position are left out.
std::vector<Track> parse_track_table(std::string_view bytes, const std::string& name);

/// Each segment of a track, and each route, in the file's order.
std::vector<Track> parse_gpx(std::string_view bytes, const std::string& name);

/// Either kind of file, or a folder of them.
std::vector<Track> read_tracks(const std::filesystem::path& path);

}  // namespace simplicial
