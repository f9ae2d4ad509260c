#include "engine/runtime/writers.hpp"

#include <weft/support/file.hpp>
#include <weft/support/strings.hpp>

#include <cmath>

namespace weft::engine {
namespace {
namespace fs = std::filesystem;

bool is_reserved(const fs::path& name) {
  const std::string first = name.begin()->string();
  for (const char* reserved : {"summary.json", "history.csv", "weights.safetensors", "pipeline.json", "report.html",
                               "checkpoint.safetensors", "trace.json"}) {
    if (first == reserved) return true;
  }
  return first.starts_with('.');
}

class WriterSink : public Sink {
 public:
  WriterSink(Model& model, const Node& writer, const std::string& split, const fs::path& folder, Outcome& outcome)
      : model_(model), writer_(writer), split_(split), folder_(folder), outcome_(outcome) {}

  void write_file(const std::string& name, std::string_view bytes) override {
    const fs::path relative = fs::path(name).lexically_normal();
    if (!relative.has_filename() || relative.is_absolute() || is_reserved(relative)) {
      throw InputError("cannot write ", in_quotes(name),
                       ": a file must lie within the run's folder, and not be one of the engine's");
    }
    if (std::ranges::count(outcome_.files, relative.string()) > 0) {
      throw InputError("cannot write ", in_quotes(name), ": this run has written a file of that name already");
    }
    weft::write_file(folder_ / relative, bytes);
    outcome_.files.push_back(relative.string());
  }

  void figure(const std::string& title, const std::string& media_type, std::string_view bytes) override {
    if (media_type != "image/svg+xml" && media_type != "image/png" && media_type != "text/csv") {
      throw std::logic_error("a report cannot show " + in_quotes(media_type));
    }
    outcome_.figures.push_back({title, media_type, std::string(bytes)});
  }

  void metric(const std::string& name, double value) override { set_metric(model_, outcome_, name, value); }

  weft_values evaluate(int parameter, weft_values from) override {
    const auto function = std::ranges::find(writer_.functions, parameter, &Function::parameter);
    if (function == writer_.functions.end()) throw std::logic_error("it evaluates a function that it was not given");
    if (std::ssize(function->from) != from.count) {
      throw PipelineError((*writer_.settings)[parameter].place,
                          text("\"from\" must name ", from.count, " ports, not ", function->from.size()));
    }
    Request request{.outputs = function->to, .split = split_};
    for (Index index = 0; index < from.count; ++index)
      request.feeds.push_back({function->from[index], from.items[index]});
    // The last results may be among the feeds, so they stay alive until these exist.
    auto program = std::make_unique<Program>(compile(model_, std::move(request)), model_.environment.workers);
    program->run();
    evaluated_ = std::move(program);
    return {&evaluated_->output(0), std::ssize(function->to)};
  }

 private:
  Model& model_;
  const Node& writer_;
  const std::string& split_;
  const fs::path& folder_;
  Outcome& outcome_;
  std::unique_ptr<Program> evaluated_;
};

}  // namespace

void set_metric(Model& model, Outcome& outcome, const std::string& name, double value) {
  const auto earlier = std::ranges::find(outcome.metrics, name, &std::pair<std::string, double>::first);
  (earlier != outcome.metrics.end() ? *earlier : outcome.metrics.emplace_back(name, 0)).second = value;
  if (std::isfinite(value)) return;
  model.environment.notices.add(
      {true, "", text("the metric \"", name, "\" is not finite; check what it is computed from")});
}

void run_writers(Model& model, const Program& program, const fs::path& folder, Outcome& outcome) {
  const Plan& plan = program.plan();
  for (std::size_t index = 0; index < plan.request.writers.size(); ++index) {
    Instance& writer = *plan.inference.nodes[plan.request.writers[index]].instance;
    WriterSink sink(model, writer.node(), plan.request.split, folder, outcome);
    weft_call call = writer.blank_call();
    call.clock = &plan.clock;
    call.inputs = program.writer_inputs(index);
    writer.write(call, sink);
  }
}

}  // namespace weft::engine
