#include <weft/node.hpp>
#include <weft/support/strings.hpp>

#include "geometry/surface.hpp"
#include "surfaces/picture.hpp"
#include "surfaces/record.hpp"

namespace {

using weft::Index;
namespace plot = weft::plot;

weft::Mesh mesh_of(weft::ConstView record) {
  weft::Mesh mesh;
  const auto vertices = record.field("vertices").span<double>();
  const auto corners = record.field("triangles").span<std::int32_t>();
  for (std::size_t at = 0; at < vertices.size(); at += 3)
    mesh.vertices.push_back({vertices[at], vertices[at + 1], vertices[at + 2]});
  for (std::size_t at = 0; at < corners.size(); at += 3)
    mesh.triangles.push_back({corners[at], corners[at + 1], corners[at + 2]});
  return mesh;
}

std::string obj_file(const weft::Mesh& mesh) {
  std::string bytes;
  for (const curves::Vertex& vertex : mesh.vertices) {
    bytes += 'v';
    for (const double coordinate : vertex) bytes.append(" ").append(weft::exact_number(coordinate));
    bytes += '\n';
  }
  for (const auto& triangle : mesh.triangles) {
    bytes += 'f';
    for (const std::int32_t corner : triangle) bytes.append(" ").append(std::to_string(corner + 1));
    bytes += '\n';
  }
  return bytes;
}

struct ExportSurface {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Writes a network's image of the sphere as a watertight OBJ mesh in its target's units. Reports area and "
        "volume.");
    node.input("target", curves::surface_record).optional();
    node.function("surface", "From the points of the sphere to those of the surface, both [3, points].");
    node.function("score", "From [3, points] spread evenly over the written mesh to a number, the metric chamfer.")
        .optional();
    node.integer("points", "How many are scored.").by_default(10000).range(1, 1 << 21);
    node.integer("subdivisions", "The mesh has 20 times 4 to this power faces.").by_default(6).range(0, 9);
    node.text("file", "Its name.").by_default("surface.obj");
    node.writer();
    node.example(
        R"({"lattice": {"type": "curves.lattice", "count": "$n"}, "sphere": {"type": "curves.sphere", "in": "lattice"},
                     "surface": {"type": "curves.injective_layer", "in": "sphere"},
                     "export": {"type": "curves.export_surface", "surface": {"from": "sphere", "to": "surface"}, "subdivisions": 2}})");
  }

  explicit ExportSurface(const weft::Parameters& parameters)
      : subdivisions(static_cast<int>(parameters.integer("subdivisions"))),
        points(parameters.has("score") ? parameters.integer("points") : 0),
        file(parameters.text("file")) {
    if (!weft::lower_case(file).ends_with(".obj")) throw weft::ParameterError("file", "must end in .obj");
  }

  static weft::ConstView evaluate(const weft::Call& call, const char* function,
                                  const std::vector<curves::Vertex>& points) {
    const Index count = std::ssize(points);
    std::vector<float> rows(3 * count);
    for (Index index = 0; index < 3 * count; ++index)
      rows[index] = static_cast<float>(points[index % count][index / count]);
    return call.evaluate(function, {describe(weft::f32, {3, count}, 1, nullptr, rows.data())}).at(0);
  }

  static void deform(const weft::Call& call, std::vector<curves::Vertex>& vertices) {
    const Index count = std::ssize(vertices);
    const weft::ConstView xyz = evaluate(call, "surface", vertices);
    if (xyz.shape() != weft::Shape{3, count})
      throw weft::ParameterError("surface", "gives ", xyz.shape(), " but must give [3, ", count, "]");
    if (!xyz.array().isFinite().all()) throw std::runtime_error("the surface has points that are not finite");
    for (Index index = 0; index < 3 * count; ++index) vertices[index % count][index / count] = xyz.data()[index];
  }

  void forward(const weft::Call& call, weft::In target) const {
    weft::Mesh mesh = curves::icosphere(subdivisions);
    deform(call, mesh.vertices);
    // The network's own points would hide a sheet that it has stretched thin.
    if (points > 0)
      call.metric("chamfer", evaluate(call, "score", curves::even_samples(mesh, points, call.random())).scalar());
    std::vector<plot::Chart> charts;
    const auto draw = [&](const weft::Mesh& drawn, plot::Color color, const std::string& title) {
      for (const double degrees : {0, 120, 240})
        charts.push_back(curves::picture(drawn, degrees, color, degrees == 0 ? title : " "));
    };
    draw(mesh, {110, 165, 255}, "fit");
    if (target) {
      draw(mesh_of(target), {255, 170, 100}, "target");
      const double* frame = target.field("frame").data<double>();
      for (curves::Vertex& vertex : mesh.vertices) {
        for (int axis = 0; axis < 3; ++axis) vertex[axis] = frame[axis] + frame[3] * vertex[axis];
      }
    }
    call.write_file(file, obj_file(mesh));
    call.figure("Surface", plot::grid(charts, 3));
    call.metric("area", curves::surface_area(mesh));
    call.metric("volume", curves::enclosed_volume(mesh));
  }

  int subdivisions;
  Index points;
  std::string file;
};

}  // namespace

WEFT_NODE(ExportSurface, "curves.export_surface");
