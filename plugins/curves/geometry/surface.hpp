// Triangle meshes as targets and as results.
#pragma once

#include <weft/random.hpp>
#include <weft/support/mesh.hpp>

#include <optional>

namespace curves {

using Vertex = std::array<double, 3>;

/// Why the mesh is not a sphere topologically, such as "it has 1 handle"; nothing if it is one. Vertices at one place
/// count as one, since files split them along texture seams.
std::optional<std::string> difference_from_sphere(const weft::Mesh& mesh);

double surface_area(const weft::Mesh& mesh);
/// Positive if the faces of a closed mesh point outwards.
double enclosed_volume(const weft::Mesh& mesh);

/// Random points that each stand for an equal, compact part of the surface, which must have an area.
std::vector<Vertex> even_samples(const weft::Mesh& mesh, std::size_t count, weft::Random random);

/// The unit sphere as an icosahedron whose faces are quartered this often, pointing outwards.
weft::Mesh icosphere(int subdivisions);

}  // namespace curves
