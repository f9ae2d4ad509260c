// Tracks on the globe, from tables and GPX files.
#pragma once

#include <filesystem>
#include <functional>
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

using Note = std::function<void(const std::string&)>;

/// A table with the columns lat and lon, and perhaps id and time. A track's rows are put in order of time. Those
/// without a position, or without a time in a track that needs sorting, are left out with a note.
std::vector<Track> parse_track_table(std::string_view bytes, const std::string& name, const Note& note);

/// Each segment of a track, and each route, in the file's order.
std::vector<Track> parse_gpx(std::string_view bytes, const std::string& name);

/// Either kind of file, or a folder of them.
std::vector<Track> read_tracks(const std::filesystem::path& path, const Note& note);

}  // namespace simplicial
