#include <weft/node.hpp>

#include "geometry/surface.hpp"
#include "surfaces/record.hpp"

namespace {

using curves::Vertex;
using weft::Index;

weft::Mesh built_in_mesh(bool cube) {
  weft::Mesh mesh = curves::icosphere(5);
  for (auto& [x, y, z] : mesh.vertices) {
    // The starfish has five arms, which bend upwards.
    const double arms = std::pow(x * x + z * z, 2) * (1 + std::cos(5 * std::atan2(z, x))) / 2;
    const double radius = cube ? 1 / std::max({std::abs(x), std::abs(y), std::abs(z)}) : 0.45 + 0.55 * arms;
    x *= radius;
    z *= radius;
    y = cube ? y * radius : 0.3 * y + 0.4 * (x * x + z * z);
  }
  return mesh;
}

/// Moves the centre of the surface to the origin, and scales its largest coordinate to 1.
std::array<double, 4> standardise(weft::Mesh& mesh) {
  const std::vector<Vertex> samples = curves::even_samples(mesh, 1000, weft::Random(0));
  std::array<double, 4> frame{};
  for (int axis = 0; axis < 3; ++axis) {
    for (const Vertex& sample : samples) frame[axis] += sample[axis] / static_cast<double>(samples.size());
    for (const auto& triangle : mesh.triangles) {
      for (const std::int32_t corner : triangle)
        frame[3] = std::max(frame[3], std::abs(mesh.vertices[corner][axis] - frame[axis]));
    }
  }
  for (Vertex& vertex : mesh.vertices) {
    for (int axis = 0; axis < 3; ++axis) vertex[axis] = (vertex[axis] - frame[axis]) / frame[3];
  }
  return frame;
}

struct MeshSource {
  static void declare(weft::Declaration& node) {
    node.summary(
        "Evenly spread points on a target surface, built in or from an OBJ, OFF, PLY or STL file. They are centred and "
        "scaled so that the largest coordinate is 1; curves.export_surface undoes that.");
    node.path("source", "A file, or a built-in surface.", {"cube", "starfish"});
    node.integer("points", "How many. Each node draws its own.").by_default(10000).range(1, 1 << 21);
    node.output("xyz", weft::f32, {3, "points"});
    node.output("surface", curves::surface_record).about("For curves.export_surface.");
    node.constant();
    node.example(R"({"target": {"type": "curves.mesh", "source": "cube", "points": "$n"}})");
  }

  explicit MeshSource(const weft::Parameters& parameters)
      : source(parameters.text("source")), built_in(parameters.choice("source")), count(parameters.integer("points")) {}

  void forward(const weft::Call& call, weft::Make xyz, weft::Make record) const {
    weft::Mesh mesh = built_in >= 0 ? built_in_mesh(built_in == 0) : weft::read_mesh(source);
    if (!(curves::surface_area(mesh) > 0)) throw weft::InputError(source, ": the mesh has no area");
    if (const auto reason = curves::difference_from_sphere(mesh)) {
      call.warn(source + ": the mesh is not a sphere topologically: " + *reason +
                "; the fit will be one, and can only come near it");
    }
    const std::array<double, 4> frame = standardise(mesh);
    const std::vector<Vertex> samples = curves::even_samples(mesh, count, call.random());
    const std::span<float> coordinates = xyz.tensor({3, count}, 1);
    for (Index index = 0; index < 3 * count; ++index)
      coordinates[index] = static_cast<float>(samples[index % count][index / count]);
    double* vertices = record.field<double>("vertices", {std::ssize(mesh.vertices), 3}).data();
    for (const Vertex& vertex : mesh.vertices) vertices = std::ranges::copy(vertex, vertices).out;
    std::int32_t* corners = record.field<std::int32_t>("triangles", {std::ssize(mesh.triangles), 3}).data();
    for (const auto& triangle : mesh.triangles) corners = std::ranges::copy(triangle, corners).out;
    record.copy_field("frame", frame);
  }

  std::string source;
  int built_in;
  Index count;
};

}  // namespace

WEFT_NODE(MeshSource, "curves.mesh");
