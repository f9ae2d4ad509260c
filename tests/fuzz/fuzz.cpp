// One libFuzzer driver for every parser; WEFT_FUZZ_TARGET picks one. A parser may return or throw InputError. Any other
// exception, a sanitizer's report, a hang or a huge allocation is a finding.
#include <weft/support/file.hpp>
#include <weft/support/image.hpp>
#include <weft/support/mesh.hpp>
#include <weft/support/npy.hpp>
#include <weft/support/safetensors.hpp>
#include <weft/support/table.hpp>
#include <weft/support/time.hpp>

#include <iostream>

#include "engine/batch/sweep.hpp"
#include "engine/runtime/experiment.hpp"
#include "plugins/curves/formats/outline.hpp"
#include "plugins/simplicial/complex/lists.hpp"
#include "plugins/simplicial/tracks/tracks.hpp"
#include "plugins/simplicial/walks/walk_lists.hpp"
#include "plugins/structure/graph/graph_files.hpp"
#include "plugins/structure/series/series_file.hpp"

namespace {

using Bytes = const std::string&;
namespace engine = weft::engine;

template <class Work>
void may_refuse(const Work& work) {
  try {
    work();
  } catch (const weft::InputError&) {
  }
}

void read_table(Bytes bytes) {
  for (const bool ragged : {false, true}) {
    may_refuse([&] {
      const weft::Table table(
          bytes, "a.csv", {.names = {"x", "y", "time"}, .ragged = ragged, .keep_empty_rows = bytes.size() % 2 == 0});
      for (std::size_t column = 0; column < std::min<std::size_t>(table.columns(), 4); ++column) {
        may_refuse([&] { table.numbers(column); });
        may_refuse([&] { table.times(column); });
      }
      if (table.rows() > 0) table.integer(table.rows() - 1, table.column({"y"}, 1));
    });
  }
}

void read_features(Bytes bytes) {
  structure::Names nodes;
  for (const char* name : {"0", "1", "2"}) nodes.add(name);
  may_refuse([&] { structure::parse_feature_lists(bytes, "features.txt", nodes); });
  std::vector<std::string> left_out;
  structure::parse_feature_table(bytes, "features.csv", nodes, left_out);
}

void read_edges(Bytes bytes) {
  structure::Names nodes;
  structure::parse_edge_list(bytes, "edges.csv", nodes);
}

const engine::Registry& registry() {
  static const engine::Registry plugins(engine::Registry::search_path());
  return plugins;
}

engine::Workers& workers() {
  static engine::Workers one(1);
  return one;
}

/// Null for a text that could name a file outside the folder of the run.
std::shared_ptr<const engine::Source> source_of(Bytes bytes) {
  if (bytes.find("\"/") != std::string::npos || bytes.find("..") != std::string::npos) return nullptr;
  return std::make_shared<engine::Source>(engine::Source{"a.json", bytes, std::filesystem::current_path()});
}

void read_pipeline(Bytes bytes) {
  engine::Diagnostics diagnostics;
  if (const auto source = source_of(bytes)) engine::read_pipeline(source, {}, registry(), diagnostics);
  diagnostics.throw_if_any();
}

/// Planning computes the constants, which a valid pipeline may make as slow as it likes. So only numbers of one digit,
/// and no exponents, are let through.
void plan_pipeline(Bytes bytes) {
  const auto begins_large_number = [](char digit, char next) {
    return digit >= '0' && digit <= '9' && ((next >= '0' && next <= '9') || next == 'e' || next == 'E');
  };
  const auto source = source_of(bytes);
  if (!source || std::ranges::adjacent_find(bytes, begins_large_number) != bytes.end()) return;
  const engine::Experiment experiment({source}, registry(), workers());
}

void read_walks(Bytes bytes) {
  static engine::Experiment experiment({source_of(R"({"weft": 1, "stages": [{"run": ["write"]}], "nodes": {
    "complex": {"type": "simplicial.delaunay", "points": 5},
    "write": {"type": "simplicial.write_complex", "in": "complex"}}})")},
                                       registry(), workers());
  static const weft_value record = experiment.model().constants.at(0)->at(0).view();
  const simplicial::Complex complex{weft::ConstView(record)};
  simplicial::Walks walks;
  simplicial::parse_walks(bytes, "a.txt", complex, simplicial::VertexNames(complex), simplicial::Part::train, walks);
}

void read_sweep(Bytes bytes) {
  const auto source = source_of(bytes);
  if (!source) return;
  const weft::batch::Sweep sweep = weft::batch::parse_sweep(source);
  sweep.at(sweep.case_count() - 1);
}

const std::map<std::string, void (*)(Bytes)> targets{
    {"table", read_table},
    {"time", [](Bytes bytes) { weft::parse_time(bytes); }},
    {"gzip", [](Bytes bytes) { weft::gunzip(bytes, "a.gz"); }},
    {"npy", [](Bytes bytes) { weft::parse_npy(bytes, "a.npy").converted(weft::Array::Type::i32, "a.npy"); }},
    {"npz", [](Bytes bytes) { weft::parse_npz(bytes, "a.npz"); }},
    {"safetensors", [](Bytes bytes) { weft::parse_safetensors(bytes, "a.safetensors"); }},
    {"images", [](Bytes bytes) { weft::parse_images(bytes, "a"); }},
    {"obj", [](Bytes bytes) { weft::parse_mesh(bytes, "a.obj"); }},
    {"off", [](Bytes bytes) { weft::parse_mesh(bytes, "a.off"); }},
    {"ply", [](Bytes bytes) { weft::parse_mesh(bytes, "a.ply"); }},
    {"stl", [](Bytes bytes) { weft::parse_mesh(bytes, "a.stl"); }},
    {"points", [](Bytes bytes) { curves::parse_point_table(bytes, "a.csv"); }},
    {"airfoil", [](Bytes bytes) { curves::parse_airfoil(bytes, "a.dat"); }},
    {"svg", [](Bytes bytes) { curves::parse_svg(bytes, "a.svg", "largest"); }},
    {"simplices", [](Bytes bytes) { simplicial::parse_simplices(bytes, "a.csv"); }},
    {"walks", read_walks},
    {"tracks", [](Bytes bytes) { simplicial::parse_track_table(bytes, "a.csv", [](Bytes) {}); }},
    {"gpx", [](Bytes bytes) { simplicial::parse_gpx(bytes, "a.gpx"); }},
    {"edges", read_edges},
    {"nodes", [](Bytes bytes) { structure::parse_node_list(bytes, "labels.csv"); }},
    {"features", read_features},
    {"series", [](Bytes bytes) { structure::parse_series(bytes, "a.csv"); }},
    {"pipeline", read_pipeline},
    {"sweep", read_sweep},
    {"plan", plan_pipeline}};

void (*target)(Bytes) = nullptr;

}  // namespace

/// Without a known target, lists them all.
extern "C" [[gnu::visibility("default")]] int LLVMFuzzerInitialize(int*, char***) {
  const char* name = std::getenv("WEFT_FUZZ_TARGET");
  if (name != nullptr && targets.contains(name)) {
    target = targets.at(name);
    return 0;
  }
  for (const auto& [known, parser] : targets) std::cout << known << '\n';
  std::exit(name == nullptr ? 0 : 2);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  may_refuse([&] { target(std::string(data, size)); });
  return 0;
}
