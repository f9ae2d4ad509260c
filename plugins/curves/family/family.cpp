#include "family/family.hpp"

#include <weft/node.hpp>
#include <weft/records.hpp>

#include "targets/built_in.hpp"
#include "targets/target.hpp"

namespace {

using weft::Index;

struct Member {
  std::string name;
  curves::Outline outline;
};

std::vector<Member> read_folder(const std::filesystem::path& folder, const curves::Selection& selection) {
  if (!is_directory(folder)) throw weft::ParameterError("folder", folder.string(), " is not a folder");
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path& path = entry.path();
    // A .txt beside the shapes is far more often a read-me than one of them.
    const bool is_aside = path.filename().string().starts_with('.') || path.extension() == ".txt";
    if (entry.is_regular_file() && curves::is_outline_file(path) && !is_aside) files.push_back(path);
  }
  if (files.size() < 2)
    throw weft::InputError(folder.string(), ": a family needs at least two .csv, .svg or .dat files");
  std::ranges::sort(files);
  std::vector<Member> members;
  for (const auto& file : files) members.push_back({file.filename().string(), curves::read_outline(file, selection)});
  return members;
}

std::vector<Member> built_in_members(std::size_t count) {
  std::vector<Member> members;
  for (int number = 0; number < 6; ++number)
    members.push_back({curves::built_in_outlines[number], {curves::built_in_outline(number, count)}});
  return members;
}

struct Family {
  static void declare(weft::Declaration& node) {
    node.summary("All outlines of a folder, in the order of their names, each in the standard pose of curves.outline.");
    node.input("t", weft::f32, {"points"}).about("Where to sample them, from 0 to 1.");
    node.path("folder", "It holds .csv, .svg or .dat files; \"built-in\" stands for six simple shapes.", {"built-in"});
    node.text("outline", "Which outline of each file, as for curves.outline.").optional();
    node.flag("stretch", "As for curves.outline.").by_default(false);
    node.output("xy", weft::f32, {"shapes", 2, "points"});
    node.output("family", curves::family_record).about("For curves.export_family.");
    node.constant();
    node.example(R"({"t": {"type": "core.linspace", "count": "$n"},
                     "family": {"type": "curves.family", "folder": "built-in", "in": "t"}})",
                 20);
  }

  explicit Family(const weft::Parameters& parameters)
      : folder(parameters.text("folder")),
        selection(parameters.text("outline")),
        built_in(parameters.choice("folder") >= 0),
        stretch(parameters.flag("stretch")) {}

  void forward(const weft::Call& call, weft::In t, weft::Make xy, weft::Make record) const {
    const Index count = curves::sample_count(t);
    std::vector<Member> members = built_in ? built_in_members(count) : read_folder(folder, selection);
    const Index shapes = std::ssize(members);
    float* coordinates = xy.tensor({shapes, 2, t.size()}, 0).data();
    double* frames = record.field<double>("frames", {shapes, curves::Frame::numbers}).data();
    double* samples = record.field<double>("samples", {shapes, count, 2}).data();
    std::vector<std::string> names;
    for (Index shape = 0; shape < shapes; ++shape) {
      const auto& [name, outline] = members[shape];
      for (const std::string& notice : outline.notices) call.warn(notice);
      const curves::Target target(outline, count, stretch);
      target.sample(t.span(), coordinates + shape * 2 * t.size());
      curves::write_frame(target.frame, frames + shape * curves::Frame::numbers);
      curves::write_polygon(target.samples, samples + shape * 2 * count);
      names.push_back(name);
    }
    weft::make_texts(record, "names", names);
  }

  std::string folder, selection;
  bool built_in, stretch;
};

}  // namespace

WEFT_NODE(Family, "curves.family");
