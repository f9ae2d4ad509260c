#include <cmath>
#include <numbers>

#include "tests/simplicial/cases.hpp"
#include "tests/support/command.hpp"

using namespace weft::testing;
using Numbers = std::vector<double>;

namespace {

Json binned(const std::filesystem::path& source, double cell_km) {
  return {{"complex", node("tracks", {}, {{"source", source.string()}, {"cell_km", cell_km}})}};
}

double kilometres(const Numbers& coordinates, double from, double to) {
  const double degree = std::numbers::pi / 180;
  const double* a = &coordinates[2 * static_cast<int>(from)];
  const double* b = &coordinates[2 * static_cast<int>(to)];
  const double north = std::sin(degree * (a[1] - b[1]) / 2);
  const double east = std::sin(degree * (a[0] - b[0]) / 2);
  return 2 * 6371 *
         std::asin(std::sqrt(north * north + std::cos(degree * a[1]) * std::cos(degree * b[1]) * east * east));
}

/// Checks that each step of the only walk is one cell long, and returns their number.
std::size_t count_steps(const std::string& table, double cell_km) {
  const TemporaryFolder folder;
  Probe probe(binned(folder.write("track.csv", table), cell_km));
  const Numbers coordinates = probe.value("complex", "coordinates").data;
  const Numbers walk = probe.value("complex.walks", "vertices").data;
  for (std::size_t step = 1; step < walk.size(); ++step) {
    CHECK(kilometres(coordinates, walk[step - 1], walk[step]) == Approx(cell_km).epsilon(0.01));
  }
  return walk.size() - 1;
}

}  // namespace

TEST_CASE("A track may stand still or jump cells or cross the date line or a pole") {
  CHECK(count_steps("lat,lon\n0,10\n0,10\n0.01,10\n", 100) == 0);
  // Ten degrees of a great circle are 1112 km.
  CHECK(count_steps("lat,lon\n0,175\n0,-175\n", 100) == 12);
  CHECK(count_steps("lat,lon\n0,175\n0,185\n", 100) == 12);
  CHECK(count_steps("lat,lon\n85,0\n85,180\n", 100) <= 14);
}

TEST_CASE("Only unvisited cells make holes") {
  const TemporaryFolder folder;
  const std::string ring = "lat,lon\n0,0\n0,8\n8,8\n8,0\n0,0\n";
  std::string filled = ring;
  for (int row = 0; row <= 32; ++row) filled += std::to_string(row / 4.0) + ",0\n" + std::to_string(row / 4.0) + ",8\n";
  CHECK(betti_numbers(binned(folder.write("ring.csv", ring), 100)) == Numbers{1, 1, 0});
  CHECK(betti_numbers(binned(folder.write("filled.csv", filled), 100)) == Numbers{1, 0, 0});
}

TEST_CASE("Tracks read the same from shuffled rows and hemisphere letters and GPX") {
  const TemporaryFolder folder;
  const auto walks = [&](const std::string& name, const std::string& text) {
    Probe probe(binned(folder.write(name, text), 100));
    CHECK(names_in(probe, "complex.walks") == std::vector<std::string>{"a", "b"});
    return std::pair(probe.value("complex.walks", "vertices").data, probe.value("complex", "coordinates").data);
  };
  const auto clean = walks("clean.csv", "id,time,lat,lon\na,1,10,-20\na,2,12,-21\nb,1,11,-19\nb,2,9,-22\n");
  CHECK(clean == walks("mixed.csv",
                       "Longitude;Latitude;Date;Time;Name\n21W;12N;2020-01-02;01:00;a\n22W;9N;2020-01-01;18:00;b\n"
                       ";;2020-01-01;09:00;b\n20W;10N;2020-01-01;23:00;a\n19W;11N;2020-01-01;06:00;b\n"));
  CHECK(clean == walks("gaps.csv", "id,time,lat,lon\na,2,12,-21\na,,50,50\na,1,10,-20\nb,,11,-19\nb,2,9,-22\n"));
  CHECK(clean == walks("days.csv",
                       "id,date,time,lat,lon\na,2020-01-02,,12,-21\na,2020-01-01,,10,-20\n"
                       "b,2020-01-02,,9,-22\nb,2020-01-01,,11,-19\n"));
  CHECK(clean == walks("both.gpx", R"(<gpx><wpt lat="1" lon="1"/>
      <trk><name>a</name><trkseg/><trkseg><trkpt lat="10" lon="-20"/><trkpt lat="12" lon="-21"/></trkseg></trk>
      <rte><name>b</name><rtept lat="11" lon="-19"/><rtept lat="9" lon="-22"/></rte></gpx>)"));
}

TEST_CASE("Rows of tracks that are left out get a note") {
  const TemporaryFolder folder;
  folder.write("a.csv", "time,lat,lon\n3,10,20\n2,,\n,11,21\n1,12,22\n");
  folder.write("p.json", R"({"weft": 1, "stages": [{"run": ["write"]}], "nodes": {
    "complex": {"type": "simplicial.tracks", "source": "a.csv"},
    "write": {"type": "simplicial.write_complex", "in": "complex"}}})");
  CHECK_THAT(run_weft({"check", folder / "p.json"}).err, Says("a.csv:3: rows like this one") && Says("2 of 4"));
}

TEST_CASE("Bad tracks are refused with the line and the cause") {
  const TemporaryFolder folder;
  const auto read = [&](const std::string& name, const std::string& text, double cell_km = 100) {
    Probe(binned(folder.write(name, text), cell_km)).value("complex", "edges");
  };
  CHECK_THROWS_WITH(read("a.csv", "lat,lon\n1,2\n120,3\n"), Says("a.csv:3: latitude 120"));
  CHECK_THROWS_WITH(read("b.gpx", "<gpx><trk><trkseg>\n<trkpt lat='1'/></trkseg></trk></gpx>"),
                    Says("b.gpx:2: the point has no"));
  CHECK_THROWS_WITH(read("c.gpx", "<gpx>\n<trk>"), Says("not valid XML"));
  CHECK_THROWS_WITH(read("d.csv", "lat,lon\n0,0\n0,120\n", 0.001), Says("too many cells"));
}

TEST_CASE("Real track files give all their tracks") {
  const auto tracks = shared_data("tracks");
  if (!tracks) return;
  CHECK(Probe(binned(*tracks / "atlantic_storms.csv", 300)).value("complex.walks", "parts").data.size() == 692);
  CHECK(Probe(binned(*tracks / "cerknicko-jezero.gpx", 0.05)).value("complex.walks", "parts").data.size() == 7);
}

TEST_CASE("Too few tracks are cut into walks that do not overlap") {
  const TemporaryFolder folder;
  Json nodes = binned(folder.write("one.csv", "lat,lon\n0,0\n0,10\n"), 10);
  const Numbers whole = Probe(nodes).value("complex.walks", "vertices").data;
  nodes["complex"]["least_walks"] = 5;
  Probe cut(nodes);
  CHECK(cut.value("complex.walks", "vertices").data == whole);
  CHECK(cut.value("complex.walks", "parts").data.size() >= 5);
}
