#include "engine/compile/instance.hpp"

#include <fmt/format.h>
#include <weft/random.hpp>
#include <weft/support/disk_full.hpp>

#include <utility>

#include "engine/compile/trace.hpp"

namespace weft::engine {
namespace {

constexpr weft_clock zero_clock{.size = sizeof(weft_clock), .split = ""};

/// Sets a pointer of the context for one call.
template <class Target>
class Lend {
 public:
  Lend(Target*& slot, Target* target) : slot_(slot), before_(std::exchange(slot, target)) {}
  Lend(const Lend&) = delete;
  ~Lend() { slot_ = before_; }

 private:
  Target*& slot_;
  Target* before_;
};

}  // namespace

template <class Function>
void Instance::enter(weft_call& call, const char* phase, const Function& function) {
  const Lend<const weft_context> named(running_node, &context_);
  call.scratch = &environment_.workers.scratch();
  const weft_scratch::Mark mark = call.scratch->top;
  const Trace::Clock::time_point start = trace() != nullptr ? Trace::Clock::now() : Trace::Clock::time_point();
  const weft_status status = function();
  if (trace() != nullptr) trace()->record(trace()->activity(node_.name, node_.type->name, phase), start);
  call.scratch->top = mark;
  if (status != WEFT_OK || context_.failure) raise(status);
}

Instance::Instance(const Node& node, Environment& environment)
    : node_(node), environment_(environment), context_{node.name, node.type, &environment.workers} {
  context_.notice = [this](bool warning, const std::string& message) {
    environment_.notices.add({warning, node_.name, message});
  };
  for (const Setting& setting : *node.settings) {
    std::vector<const char*>& texts = texts_.emplace_back();
    for (const std::string& one : setting.texts) texts.push_back(one.c_str());
    arguments_.push_back({setting.given ? 1 : 0, setting.integer, setting.number, setting.text.c_str(),
                          setting.numbers.data(), texts.data()});
  }
  weft_call call = blank_call();
  if (table().create != nullptr) enter(call, "setup", [&] { return table().create(&call, &handle_); });
}

Instance::~Instance() {
  if (handle_ != nullptr && table().destroy != nullptr) table().destroy(handle_);
}

std::uint64_t Instance::random_key(std::string_view name) const {
  Random random(environment_.seed);
  for (const unsigned char letter : name) random = random.stream(letter);
  return random.bits();
}

weft_call Instance::blank_call() {
  return {.size = sizeof(weft_call),
          .host = &host_table(),
          .context = &context_,
          .clock = &zero_clock,
          .arguments = arguments_.data(),
          .random_key = random_key(node_.name)};
}

std::vector<Value> Instance::empty_outputs() const {
  std::vector<Value> outputs;
  for (const std::string& type : node_.output_types) {
    const bool tensor = admits("tensor", type.substr(0, type.find('|')));
    outputs.emplace_back(tensor ? "" : type);
  }
  return outputs;
}

void Instance::require_outputs(const std::vector<Value>& outputs) {
  for (std::size_t port = 0; port < outputs.size(); ++port) {
    if (!outputs[port].tensors().empty()) continue;
    context_.failure = {.message =
                            fmt::format("it gave nothing for its output \"{}\"", node_.type->outputs[port].name)};
    raise(WEFT_FAILED);
  }
}

Planned Instance::plan(weft_call call, std::int64_t batch) {
  Planned planned{{empty_outputs()}};
  planned.input_axes.assign(call.inputs.count, WEFT_WHOLE);
  planned.plan = {.size = sizeof(weft_plan), .input_axes = planned.input_axes.data(), .grain = 1, .batch = batch};
  const Lend<Declared> lent(context_.declared, &planned);
  if (table().plan != nullptr) enter(call, "shapes", [&] { return table().plan(handle_, &call, &planned.plan); });
  if (node_.role() != WEFT_CONSTANT) require_outputs(planned.outputs);
  return planned;
}

void Instance::invoke(weft_function function, weft_call call) {
  const char* phase = function == table().forward ? "forward" : function == table().end_epoch ? "end_epoch" : "setup";
  if (function != nullptr) enter(call, phase, [&] { return function(handle_, &call); });
}

std::vector<Value> Instance::make(const weft_call& call) {
  std::vector<Value> outputs = empty_outputs();
  const Lend lent(context_.made, &outputs);
  invoke(table().forward, call);
  require_outputs(outputs);
  return outputs;
}

void Instance::write(const weft_call& call, Sink& sink) {
  const Lend lent(context_.sink, &sink);
  invoke(table().forward, call);
}

void Instance::raise(weft_status status) {
  const std::scoped_lock lock(context_.failure_mutex);
  const Failure failure = context_.failure.value_or(Failure{status, "", "it failed without saying why"});
  try {
    if (failure.nested) std::rethrow_exception(failure.nested);
  } catch (const PipelineError&) {
    throw;
  } catch (const RunError&) {
    throw;
  } catch (const DiskFull&) {
    throw;
  } catch (const std::exception&) {
    // It has no place of its own, and gets this node's below.
  }
  Diagnostic diagnostic{node_.place, node_.name, failure.message};
  for (std::size_t index = 0; index < node_.type->parameters.size(); ++index) {
    if (failure.parameter == node_.type->parameters[index].name) diagnostic.place = (*node_.settings)[index].place;
  }
  if (failure.status == WEFT_BAD_INPUT) throw PipelineError({diagnostic});
  diagnostic.message += fmt::format("\n  in {} from {}", node_.type->name, node_.type->library.string());
  throw RunError(diagnostic.render());
}

}  // namespace weft::engine
