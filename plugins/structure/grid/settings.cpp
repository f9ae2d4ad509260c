#include "settings.hpp"

namespace structure {
namespace {

constexpr Index longest_reach = 100000;
constexpr Index largest_patch = 4000000;

Patch read_patch(const weft::Parameters& parameters) {
  Patch patch{parameters.choice<PatchShape>("shape")};
  const bool cuboid = patch.shape == PatchShape::cuboid;
  if (!cuboid && parameters.has("radius_after")) {
    throw weft::ParameterError("radius_after", "only a cuboid can be lopsided along rows and columns");
  }
  const std::vector<Index> before = whole_numbers(parameters, "radius", cuboid ? 2 : 1);
  const std::vector<Index> after =
      parameters.has("radius_after") ? whole_numbers(parameters, "radius_after", 2) : before;
  Index depth = parameters.has("depth") ? parameters.integer("depth") : 0;
  if (patch.shape == PatchShape::sphere) {
    for (const char* name : {"depth", "depth_after"}) {
      if (parameters.has(name)) throw weft::ParameterError(name, "a sphere is as deep as its radius");
    }
    depth = before[0];
  }
  patch.before = {before.front(), before.back(), depth};
  patch.after = {after.front(), after.back(),
                 parameters.has("depth_after") ? parameters.integer("depth_after") : depth};
  weft::Shape box;
  for (int axis = 0; axis < 3; ++axis) box.push_back(patch.before[axis] + 1 + patch.after[axis]);
  if (box.size() > largest_patch) {
    throw weft::ParameterError("radius", "the patch spans ", box, " cells; the limit is ", largest_patch, " in all");
  }
  return patch;
}

Packing read_packing(const weft::Parameters& parameters, const Patch& patch) {
  const std::string name = parameters.text("packing");
  const std::optional<Packing> named = named_packing(patch, name);
  if (!named) {
    std::string known;
    for (const char* one : packing_names(patch.shape)) known += weft::text(known.empty() ? "" : ", ", one);
    throw weft::ParameterError("packing", "a ", parameters.text("shape"), " has no \"", name, "\"; it has ", known);
  }
  Packing packing = *named;
  if (parameters.has("distance")) {
    std::vector<Index> given = whole_numbers(parameters, "distance", 3);
    given.resize(3, given.size() == 1 ? given[0] : 0);
    for (int axis = 0; axis < 3; ++axis) {
      if (given[axis] > 0) packing.distances[axis] = given[axis];
    }
  }
  if (parameters.has("stagger")) packing.stagger = parameters.flag("stagger");
  if (parameters.has("cover")) packing.cover = parameters.flag("cover");
  return packing;
}

}  // namespace

std::vector<Index> whole_numbers(const weft::Parameters& parameters, const char* name, std::size_t most) {
  const std::vector<double> given = parameters.numbers(name);
  if (given.empty() || given.size() > most) {
    const std::string wanted = most == 1 ? "one number" : weft::text("1 to ", most, " numbers");
    throw weft::ParameterError(name, "takes ", wanted, " here, not ", given.size());
  }
  for (const double number : given) {
    if (number != std::floor(number)) throw weft::ParameterError(name, number, " is not a whole number of cells");
  }
  return {given.begin(), given.end()};
}

void GridSettings::declare(weft::Declaration& node) {
  node.choice("shape", {"cuboid", "cylinder", "sphere"}, "On an image a cuboid is a box and a cylinder a disc.")
      .by_default("cuboid");
  node.numbers("radius", "Cells from the centre to the patch's edge. A cuboid also takes [rows, columns].")
      .by_default("1")
      .range(0, longest_reach);
  node.numbers("radius_after", "A cuboid's reach down and to the right, if that differs from `radius`.")
      .optional()
      .range(0, longest_reach);
  node.integer("depth", "The reach of a cuboid or cylinder along a volume's third axis; by default 0.")
      .optional()
      .range(0, longest_reach);
  node.integer("depth_after", "Its reach towards larger depths, if that differs.").optional().range(0, longest_reach);
  node.choice("packing", packing_names(), "Sets the distances between centres from the radius.")
      .by_default("densest_packing");
  node.numbers("distance", "Cells between centres: one number, or one per axis, where 0 keeps the packing's.")
      .optional()
      .range(0, INT32_MAX);
  node.flag("stagger", "Shifts every other row of centres by half a step. By default, for hexagonal packings.")
      .optional();
  node.flag("cover", "Adds centres until every cell is in a patch. By default, for complete packings.").optional();
}

GridSettings::GridSettings(const weft::Parameters& parameters)
    : patch(read_patch(parameters)), packing(read_packing(parameters, patch)) {}

Grid GridSettings::on(Cell size) const {
  double cells = 1;
  for (const Index extent : size) cells *= static_cast<double>(extent);
  if (cells < 1 || cells > INT32_MAX) {
    throw weft::InputError("a grid has from 1 to ", INT32_MAX, " cells, not ", weft::Shape(size));
  }
  return {size, patch, packing};
}

}  // namespace structure
