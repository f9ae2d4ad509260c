#include <weft/node.hpp>

#include "complex/lists.hpp"
#include "complex/triangulation.hpp"

namespace simplicial {
namespace {

struct Delaunay {
  static void declare(weft::Declaration& node) {
    node.summary("The Delaunay triangulation of points, with holes. Its vertices are ordered by ascending x + y.");
    node.path("source", "A table of points: x, y and perhaps id. By default, random points in the unit square.")
        .optional();
    node.integer("points", "How many random points.").by_default(150).range(3, 2e7);
    node.numbers("holes", "x, y and radius of each disc that is cut out.").by_default("[]");
    node.choice("cut_by", {"centroid", "corners"}, "What of a triangle must lie in a disc.").by_default("centroid");
    node.number("longest_edge", "Cuts out triangles with a longer edge, so that gaps become holes.")
        .optional()
        .at_least(0);
    node.output("complex", complex_record);
    node.constant();
    node.example(R"({"complex": {"type": "simplicial.delaunay", "points": "$n", "holes": [0.5, 0.5, 0.1]}})", 30);
  }

  explicit Delaunay(const weft::Parameters& parameters)
      : source(parameters.text("source")),
        count(parameters.integer("points")),
        holes{parameters.numbers("holes"), parameters.text("cut_by") == "corners"} {
    if (holes.discs.size() % 3 != 0) throw weft::ParameterError("holes", "needs three numbers a hole: x, y, radius");
    if (parameters.has("longest_edge")) holes.longest_edge = parameters.number("longest_edge");
  }

  Simplices random_points(weft::Random random) const {
    Simplices points{.vertex_count = count, .coordinates = std::vector<double>(2 * count)};
    for (double& coordinate : points.coordinates) coordinate = random.uniform();
    return points;
  }

  void forward(const weft::Call& call, weft::Make complex) const {
    make_complex(complex, triangulate(source.empty() ? random_points(call.random()) : read_points(source), holes));
  }

  std::string source;
  Index count;
  Holes holes;
};

}  // namespace

WEFT_NODE(Delaunay, "simplicial.delaunay");

}  // namespace simplicial
