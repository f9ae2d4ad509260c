#include <weft/node.hpp>

#include "targets/built_in.hpp"
#include "targets/target.hpp"

namespace {

struct OutlineSource {
  static void declare(weft::Declaration& node) {
    node.summary(
        "A target outline, built in or from a CSV, SVG or airfoil .dat file. It comes in a standard pose, so that its "
        "units, direction and first point make no difference to a fit; curves.export undoes the pose.");
    node.input("t", weft::f32, {"points"}).about("Where to sample it, from 0 to 1.");
    node.path("source", "A file, or a built-in outline.",
              {curves::built_in_outlines.begin(), curves::built_in_outlines.end()});
    node.text("outline", "Which of several outlines in the file: its number from 1, its id, or \"largest\".")
        .optional();
    node.flag("stretch", "Makes the standard pose equally wide in all directions, which suits thin shapes.")
        .by_default(false);
    node.output("xy", weft::f32, {2, "points"})
        .about("Centred, of size 1, counter-clockwise and in step with curves.circle.");
    node.output("outline", curves::outline_record).about("The target in its own units, for curves.export.");
    node.constant();
    node.example(R"({"t": {"type": "core.linspace", "count": "$n"},
                     "target": {"type": "curves.outline", "source": "star", "in": "t"}})",
                 20);
  }

  explicit OutlineSource(const weft::Parameters& parameters)
      : source(parameters.text("source")),
        selection(parameters.text("outline")),
        built_in(parameters.choice("source")),
        stretch(parameters.flag("stretch")) {}

  void forward(const weft::Call& call, weft::In t, weft::Make xy, weft::Make record) const {
    const weft::Index count = curves::sample_count(t);
    const curves::Outline outline = built_in >= 0 ? curves::Outline{curves::built_in_outline(built_in, count)}
                                                  : curves::read_outline(source, selection);
    for (const std::string& notice : outline.notices) call.warn(notice);
    const curves::Target target(outline, count, stretch);
    target.sample(t.span(), xy.tensor({2, t.size()}, 1).data());
    write_polygon(outline.vertices, record.field<double>("vertices", {std::ssize(outline.vertices), 2}).data());
    write_polygon(target.samples, record.field<double>("samples", {count, 2}).data());
    curves::write_frame(target.frame, record.field<double>("frame", {curves::Frame::numbers}).data());
  }

  std::string source, selection;
  int built_in;
  bool stretch;
};

}  // namespace

WEFT_NODE(OutlineSource, "curves.outline");
