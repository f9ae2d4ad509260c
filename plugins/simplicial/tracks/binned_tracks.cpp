#include <weft/node.hpp>

#include "tracks/hex_grid.hpp"
#include "walks/walks.hpp"

namespace simplicial {
namespace {

/// The most cells that all tracks together may pass.
constexpr Index step_limit = 10'000'000;
/// A chosen cell size gives the median track about this many cells.
constexpr double cells_per_track = 12;

/// A round size, so that it can be read off and given as `cell_km`.
double fitting_cell_km(const std::vector<Track>& tracks, Index piece) {
  std::vector<double> spans;
  for (const Track& track : tracks) {
    const Eigen::Vector3d start = on_sphere(track.fixes[0].longitude, track.fixes[0].latitude);
    double span = 0;
    for (const Fix& fix : track.fixes) span = std::max(span, (on_sphere(fix.longitude, fix.latitude) - start).norm());
    if (span > 0) spans.push_back(span * HexGrid::earth_radius_km);
  }
  if (spans.empty()) throw weft::ParameterError("source", "no track moves");
  std::ranges::sort(spans);
  const double size = spans[spans.size() / 2] / (cells_per_track * (piece > 0 ? 5 : 1));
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
    node.integer("piece", "Cuts long tracks into separate walks of this many cells.").optional().at_least(2);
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
        piece(parameters.has("piece") ? parameters.integer("piece") : 0) {}

  void add_walk(Walks& walks, std::span<const Id> walk, const std::string& name, Part part) const {
    if (part == Part::fresh || piece == 0 || std::ssize(walk) <= piece) return walks.add(walk, name, part);
    for (Index first = 0; first < std::ssize(walk); first += piece) {
      walks.add(walk.subspan(first, std::min(piece, std::ssize(walk) - first)),
                weft::text(name, " #", first / piece + 1));
    }
  }

  void forward(const weft::Call& call, weft::Make complex, weft::Make result) const {
    std::vector<Track> tracks = read_tracks(source);
    const std::size_t known = tracks.size();
    const double size = cell_km > 0 ? cell_km : fitting_cell_km(tracks, piece);
    if (cell_km == 0) call.note(weft::text("cells are ", size, " km apart; \"cell_km\" changes that"));
    const HexGrid grid(tracks, size);
    if (!predict.empty()) std::ranges::move(read_tracks(predict), std::back_inserter(tracks));

    Index budget = step_limit;
    std::vector<std::vector<HexGrid::Cell>> traces;
    std::vector<HexGrid::Cell> cells;
    for (const Track& track : tracks) {
      traces.push_back(grid.trace(track, budget));
      cells.insert(cells.end(), traces.back().begin(), traces.back().end());
    }
    std::ranges::sort(cells);
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());

    Walks walks;
    for (std::size_t track = 0; track < tracks.size(); ++track) {
      std::vector<Id> walk;
      for (const HexGrid::Cell& cell : traces[track]) {
        walk.push_back(static_cast<Id>(std::ranges::lower_bound(cells, cell) - cells.begin()));
      }
      add_walk(walks, walk, tracks[track].name, track < known ? Part::train : Part::fresh);
    }
    walks.make(result, make_complex(complex, grid.complex_of(cells)));
  }

  std::string source, predict;
  double cell_km;
  Index piece;
};

}  // namespace

WEFT_NODE(BinnedTracks, "simplicial.tracks");

}  // namespace simplicial
