#include <weft/node.hpp>

#include "tracks/hex_grid.hpp"
#include "walks/walks.hpp"

namespace simplicial {
namespace {

/// The most cells that all tracks together may pass.
constexpr Index step_limit = 10'000'000;
/// A chosen cell size gives the median track about this many cells.
constexpr double cells_per_track = 12;
/// Tracks that are cut give each walk that is wanted about this many pieces.
constexpr Index pieces_per_walk = 4;

/// A round size, so that it can be read off and given as `cell_km`.
double fitting_cell_km(const std::vector<Track>& tracks, bool to_be_cut) {
  std::vector<double> spans;
  for (const Track& track : tracks) {
    const Eigen::Vector3d start = on_sphere(track.fixes[0].longitude, track.fixes[0].latitude);
    double span = 0;
    for (const Fix& fix : track.fixes) span = std::max(span, (on_sphere(fix.longitude, fix.latitude) - start).norm());
    if (span > 0) spans.push_back(span * HexGrid::earth_radius_km);
  }
  if (spans.empty()) throw weft::ParameterError("source", "no track moves");
  std::ranges::sort(spans);
  const double size = spans[spans.size() / 2] / (cells_per_track * (to_be_cut ? pieces_per_walk : 1));
  const double unit = std::pow(10, std::floor(std::log10(size)));
  return std::max(std::round(size / unit) * unit, 0.001);
}

struct BinnedTracks {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Bins tracks of latitude and longitude to a hexagonal grid. Adjacent visited cells are joined and their "
        "triangles filled, so only unvisited cells make holes. Jumps are filled in, and standing still is no step.");
    node.path("source", "A table with the columns id, time, lat and lon; a GPX file; or a folder of them.");
    node.path("predict", "New tracks, whose continuation is wanted.").optional();
    node.number("cell_km", "Between the centres of cells; by default a twelfth of a typical track's reach.")
        .optional()
        .range(0.001, 5000);
    node.integer("least_walks", "With fewer tracks than this, each is cut into separate walks.")
        .by_default(1)
        .range(1, 1e6);
    node.output("complex", complex_record);
    node.output("walks", walks_record);
    node.constant();
    node.example(R"({"tracks": {"type": "simplicial.tracks", "source": "tracks.csv", "cell_km": "${1000 / n}"}})", 5,
                 100);
  }

  explicit BinnedTracks(const weft::Parameters& parameters)
      : source(parameters.text("source")),
        predict(parameters.text("predict")),
        cell_km(parameters.has("cell_km") ? parameters.number("cell_km") : 0),
        least_walks(parameters.integer("least_walks")) {}

  static void add_walk(Walks& walks, std::span<const Id> walk, const std::string& name, Part part, Index piece) {
    if (part == Part::fresh || piece == 0 || std::ssize(walk) <= piece) return walks.add(walk, name, part);
    for (Index first = 0; first < std::ssize(walk); first += piece) {
      walks.add(walk.subspan(first, std::min(piece, std::ssize(walk) - first)),
                weft::text(name, " #", first / piece + 1));
    }
  }

  void forward(const weft::Call& call, weft::Make complex, weft::Make result) const {
    const Note note = [&](const std::string& message) { call.note(message); };
    std::vector<Track> tracks = read_tracks(source, note);
    const std::size_t known = tracks.size();
    const bool too_few = std::ssize(tracks) < least_walks;
    const double size = cell_km > 0 ? cell_km : fitting_cell_km(tracks, too_few);
    if (cell_km == 0) call.note(weft::text("cells are ", size, " km apart; \"cell_km\" changes that"));
    const HexGrid grid(tracks, size);
    if (!predict.empty()) std::ranges::move(read_tracks(predict, note), std::back_inserter(tracks));

    Index budget = step_limit;
    std::vector<std::vector<HexGrid::Cell>> traces;
    std::vector<HexGrid::Cell> cells;
    for (const Track& track : tracks) {
      traces.push_back(grid.trace(track, budget));
      cells.insert(cells.end(), traces.back().begin(), traces.back().end());
    }
    const Index piece = too_few ? std::max<Index>(3, std::ssize(cells) / (pieces_per_walk * least_walks)) : 0;
    if (too_few)
      call.note(weft::text("there are too few tracks to split, so they are cut into walks of ", piece, " cells"));
    std::ranges::sort(cells);
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());

    Walks walks;
    for (std::size_t track = 0; track < tracks.size(); ++track) {
      std::vector<Id> walk;
      for (const HexGrid::Cell& cell : traces[track]) {
        walk.push_back(static_cast<Id>(std::ranges::lower_bound(cells, cell) - cells.begin()));
      }
      add_walk(walks, walk, tracks[track].name, track < known ? Part::train : Part::fresh, piece);
    }
    walks.make(result, make_complex(complex, grid.complex_of(cells)));
  }

  std::string source, predict;
  double cell_km;
  Index least_walks;
};

}  // namespace

WEFT_NODE(BinnedTracks, "simplicial.tracks");

}  // namespace simplicial
