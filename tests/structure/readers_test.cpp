#include <numeric>

#include "tensors.hpp"
#include "tests/support/files.hpp"

using namespace weft::testing;
using Numbers = std::vector<double>;

namespace {

std::string text_of(const Tensor& bytes) { return {bytes.data.begin(), bytes.data.end()}; }

/// The node "data", on a file that holds `text`.
struct Reader {
  Reader(const std::string& type, const std::string& text, const Json& parameters = Json::object())
      : probe(Json{
            {"data", merged({{"type", type}, {"file", folder.write("data.csv", text).string()}}, parameters)},
            {"cut", type == "structure.read_series" ? Json{{"type", "structure.windows"}, {"in", "data"}, {"length", 2}}
                                                    : Json()}}) {}

  Numbers field(const std::string& name) { return probe.value("data", name).data; }

  TemporaryFolder folder;
  Probe probe;
};

Json node_data(const TemporaryFolder& folder) {
  return {{"data", {{"type", "structure.read_nodes"}, {"folder", folder.path().string()}}},
          {"dense", {{"type", "core.densify"}, {"in", "data.features"}}}};
}

}  // namespace

TEST_CASE("An edge list may have any names and repeated or reversed links and loops") {
  Reader words("structure.read_graph", "From;To\nOslo;Bergen\nBergen;Oslo\nOslo;Bergen\nBodø;Bodø\n",
               {{"directed", false}});
  CHECK(words.probe.value("data.names", "names_ends").data == Numbers{4, 10, 15});
  CHECK(words.field("targets") == Numbers{1, 0, 2});
  for (const char* text : {"30 1\n1 200\n", "# links\n30,1.0\n\n1,200\n", "weight,target,source\n1,1,30\n1,200,1\n"}) {
    Reader gappy("structure.read_graph", text);
    CHECK(text_of(gappy.probe.value("data.names", "names")) == "130200");
    CHECK(gappy.field("targets_starts") == Numbers{0, 1, 2, 2});
    CHECK(gappy.field("targets") == Numbers{2, 0});
  }
}

TEST_CASE("Labelled nodes keep isolated nodes and rows in any order") {
  const TemporaryFolder folder;
  folder.write("edges.txt", "1 2\n");
  folder.write("Labels.CSV", "Split,ID,Class\nTest,3,b\ntrain,1,a\n,2,\n");
  SECTION("with lists of features") {
    folder.write("features.txt", "0 2\n\n1:3 2:1\n");
    Probe probe(node_data(folder));
    CHECK(probe.value("data.labels").data == Numbers{0, -1, 1});
    CHECK(probe.value("data.splits", "test").data == Numbers{2});
    CHECK(probe.value("data.links", "targets_starts").data == Numbers{0, 1, 2, 2});
    CHECK(probe.value("dense").data == Numbers{0.5, 0, 0.5, 0, 0, 0, 0, 0.75, 0.25});
  }
  SECTION("with a table of features") {
    folder.write("features.csv", "id,age,town,same,label\n2,30,Ulm,7,0\n3,40,Ulm,7,1\n1,20,Aue,7,0\n");
    check_close(Probe(node_data(folder)).value("dense"), {{3, 2}, {-1.224745, 0, 0, 0, 1.224745, 0}});
  }
}

TEST_CASE("Faults in the files of a graph are refused with their line") {
  const auto read = [](const std::string& name, const std::string& text) {
    const TemporaryFolder folder;
    folder.write("edges.txt", "0 1\n");
    folder.write("labels.csv", "id,label\n0,a\n1,b\n");
    folder.write(name, text);
    return Probe(node_data(folder)).value("dense");
  };
  CHECK_THROWS_WITH(read("edges.txt", "0 1\n1 5\n"), Says("edges.txt:2: the node \"5\" is not in the list"));
  CHECK_THROWS_WITH(read("labels.csv", "id,label\n0,a\n1,b\n0,b\n"), Says("labels.csv:4: the node \"0\" is on line 2"));
  CHECK_THROWS_WITH(read("labels.csv", "id,label,split\n0,a,tarin\n1,b,test\n"),
                    Says("labels.csv:2: the split \"tarin\""));
  CHECK_THROWS_WITH(read("labels.csv", "id,label\n0,cat\n1,Cat\n"), Says("differ only in letter case"));
  CHECK_THROWS_WITH(read("features.txt", "1\n"), Says("1 lines of features, but 2 nodes"));
  CHECK_THROWS_WITH(read("features.txt", "1\n99999999999\n"), Says("features.txt:2:"));
  CHECK_THROWS_WITH(read("edges.txt", "source target\n"), Says("edges.txt: there are no links"));
  CHECK_THROWS_WITH(read("edges.csv", "0,1\n"), Says("keep one of them"));
}

TEST_CASE("Cora reads with its published counts and propagation sum") {
  const auto cora = shared_data("cora");
  if (!cora) return;
  Probe probe(
      {{"data", {{"type", "structure.read_nodes"}, {"folder", cora->string()}}},
       {"ones", {{"type", "core.constant"}, {"values", 1}, {"shape", {2708}}}},
       {"sums",
        {{"type", "structure.graph"},
         {"in", {"ones", "data.links"}},
         {"self_dependence", true},
         {"normalization", "row_column"}}},
       {"cites", {{"type", "structure.read_graph"}, {"file", (*cora / "cora.cites").string()}, {"directed", false}}}});
  CHECK(probe.value("data.features", "values").data.size() == 49216);
  CHECK(probe.value("data.splits", "train").data.size() == 140);
  CHECK(probe.value("data.splits", "test").data.front() == 1708);
  CHECK(probe.value("cites", "targets").data.size() == 2 * 5278);
  const Numbers sums = probe.value("sums").data;
  CHECK(std::accumulate(sums.begin(), sums.end(), 0.0) == Approx(2505.3393));
}

TEST_CASE("Series are grouped and put in the order of time however they are written") {
  for (const char* text :
       {"id,time,v\na,1,10\na,2,20\na,4,30\nb,1,7\n", "V;Series;T\n30;a;4\n7;b;1\n10;a;1\nNA;a;3\n20;a;2\n",
        ",id,time,v,remark\n0,a,1,10,calm\n1,a,2,20,calm\n2,a,4,30,gale\n3,b,1,7,calm\n"}) {
    INFO(text);
    Reader reader("structure.read_series", text);
    CHECK(reader.field("values") == Numbers{10, 20, 30, 7});
    CHECK(reader.field("times") == Numbers{1, 2, 4, 1});
    CHECK(reader.field("starts") == Numbers{0, 3, 4});
  }
  CHECK(Reader("structure.read_series", "date,time,v\n1970-01-02,06:00,1\n1970-01-02,00:00,2\n").field("times") ==
        Numbers{86400, 108000});
  CHECK(Reader("structure.read_series", "lat,lon\n1,179\n2,-179\n").field("values") == Numbers{1, 179, 2, 181});
}

TEST_CASE("Several series without a known id column are refused and not mixed") {
  const std::string text = "city,time,v\na,1,1\nb,1,5\na,2,2\nb,2,6\n";
  CHECK_THROWS_WITH(Reader("structure.read_series", text).field("values"), Says("tells the series apart"));
  CHECK(Reader("structure.read_series", text, {{"id", "city"}}).field("values") == Numbers{1, 2, 5, 6});
}

TEST_CASE("Windows hold nothing of the future and their units come from training alone") {
  const auto squares = [](int last) {
    std::string text = "t,v\n";
    for (int row = 0; row < 21; ++row) text += std::to_string(row) + "," + std::to_string(row * row) + "\n";
    return text + "21," + std::to_string(last) + "\n";
  };
  Reader plain("structure.read_series", squares(441)), changed("structure.read_series", squares(9999));
  CHECK(plain.probe.value("cut.splits", "val").data == Numbers{14, 15, 16});
  CHECK(plain.probe.value("cut.splits", "test").data == Numbers{17, 18, 19});
  CHECK(plain.probe.value("cut.splits", "next").data == Numbers{20});
  const Numbers before = plain.probe.value("cut.history").data, after = changed.probe.value("cut.history").data;
  CHECK(std::equal(before.begin(), before.end() - 8, after.begin()));
  const double scale = plain.probe.value("cut.windows", "scales").data[0];
  CHECK(scale * plain.probe.value("cut.departure").data[19] == Approx(2));
}
