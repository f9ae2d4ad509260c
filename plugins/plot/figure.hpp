// What the plotting nodes share.
#pragma once

#include <weft/node.hpp>
#include <weft/support/file.hpp>
#include <weft/support/plot.hpp>

namespace plots {

/// Where a node's chart goes: into the report, and into a file on request.
class Figure {
 public:
  static void declare(weft::Declaration& node, const char* title) {
    node.text("title", "The figure's caption in the report.").by_default(title);
    node.text("file", "Also saves the figure under this name, which ends in .svg.").optional();
    node.writer();
  }

  explicit Figure(const weft::Parameters& parameters)
      : title_(parameters.text("title")), file_(parameters.text("file")) {
    if (!file_.empty() && weft::extension_of(file_) != ".svg")
      throw weft::ParameterError("file", "the name must end in .svg");
  }

  void publish(const weft::Call& call, const std::string& svg) const {
    call.figure(title_, svg);
    if (!file_.empty()) call.write_file(file_, svg);
  }

 private:
  std::string title_, file_;
};

/// A run of the elements of an f32 or f64 tensor.
inline weft::plot::Values values_of(weft::In tensor, weft::Index first, weft::Index count, weft::Index stride = 1) {
  if (count == 0) return {};
  if (tensor.type() == weft::f64) return weft::plot::Values(tensor.data<double>() + first, count, stride);
  return weft::plot::Values(tensor.data<float>() + first, count, stride);
}

}  // namespace plots
