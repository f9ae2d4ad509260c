// What a node's functions can ask for: their values, by the type of each argument, and the host's services.
#pragma once

#include <weft/random.hpp>
#include <weft/view.hpp>

#include <atomic>
#include <exception>
#include <vector>

namespace weft {

/// The host refused a request and has recorded why.
struct HostFailure : std::exception {};

inline void expect_ok(weft_status status) {
  if (status != WEFT_OK) throw HostFailure();
}

/// An argument of a node's function. The n-th argument of one type receives the n-th value of that list.
template <weft_values weft_call::* values, bool writable>
struct Argument : View<writable> {
  using View<writable>::View;

  static Argument at(const weft_call& call, Index index) {
    return Argument(index < (call.*values).count ? (call.*values).items[index] : absent_value);
  }
};

using In = Argument<&weft_call::inputs, false>;
using Out = Argument<&weft_call::outputs, true>;
/// In `backward`: what `forward` wrote.
using Result = Argument<&weft_call::outputs, false>;
/// The gradient that comes in, at an output.
using InGrad = Argument<&weft_call::output_gradients, false>;
/// The gradient that goes out, at an input. Add to it; it is false when unwanted.
using OutGrad = Argument<&weft_call::input_gradients, true>;
using Weight = Argument<&weft_call::weights, false>;
/// A weight as `initialize` and optimizers see it.
using NewWeight = Argument<&weft_call::weights, true>;
/// Add to it; it is false when the node is frozen.
using WeightGrad = Argument<&weft_call::weight_gradients, true>;
using State = Argument<&weft_call::state, true>;
/// `prepare` writes it; the other functions only read it.
using Prepared = Argument<&weft_call::prepared, true>;
/// `backward` adds to it, unless it is false; `prepare_backward` reads it.
using PreparedGrad = Argument<&weft_call::prepared_gradients, true>;

/// An output of a constant node, whose shape is known only as it runs.
class Make {
 public:
  static Make at(const weft_call& call, Index port) { return {call, static_cast<int>(port)}; }

  /// Allocates the output, zeroed.
  template <class T = float>
  std::span<T> tensor(const Shape& shape, int item_axis = -1) const {
    return field<T>(nullptr, shape, item_axis);
  }

  /// Allocates the record's next field, zeroed.
  template <class T = float>
  std::span<T> field(const char* name, const Shape& shape, int item_axis = -1) const {
    const weft_value wanted = describe(type_of<T>(), shape, item_axis, name);
    void* data = call_->host->allocate(call_, port_, &wanted);
    if (data == nullptr) throw HostFailure();
    return {static_cast<T*>(data), static_cast<std::size_t>(shape.size())};
  }

  /// The record's next field, copied from a vector, span or string.
  template <class Range>
  void copy_field(const char* name, const Range& items) const {
    std::ranges::copy(items, field<std::ranges::range_value_t<Range>>(name, {std::ssize(items)}).begin());
  }

 private:
  Make(const weft_call& call, int port) : call_(&call), port_(port) {}

  const weft_call* call_;
  int port_;
};

/// Temporary memory, 64-byte aligned and uninitialised, that lasts until the call or chunk returns.
class Scratch {
 public:
  Scratch(const weft_host& host, weft_scratch* scratch) : host_(&host), scratch_(scratch) {}

  template <class T = float>
  T* take(Index count) const {
    void* memory = host_->scratch(scratch_, static_cast<std::size_t>(count) * sizeof(T));
    if (memory == nullptr) throw std::bad_alloc();
    return static_cast<T*>(memory);
  }

 private:
  const weft_host* host_;
  weft_scratch* scratch_;
};

/// One call of a node: where the run stands, and the host's services.
class Call {
 public:
  Call(const weft_call& call, const weft_node& node) : call_(&call), node_(&node) {}

  /// Any value by its number, such as get<In>(2): for variadic inputs and optimizers.
  template <class Kind>
  Kind get(Index index) const {
    return Kind::at(*call_, index);
  }
  Index input_count() const { return call_->inputs.count; }
  Index weight_count() const { return call_->weights.count; }

  const weft_clock& clock() const { return *call_->clock; }
  bool training() const { return clock().training != 0; }
  /// This shard's offset among the items, and the count of all shards together.
  Index first_item() const { return call_->first_item; }
  Index total_items() const { return call_->total_items; }

  /// The same numbers throughout a run, and other numbers for each seed and node.
  Random random() const { return Random(call_->random_key); }
  /// New numbers at each step. Take `.stream(first_item() + i)` for item i, so that sharding changes nothing.
  Random step_random() const { return random().stream(clock().stage).stream(clock().step); }

  Scratch scratch() const { return {*call_->host, call_->scratch}; }

  /// Runs `body(begin, end)` or `body(begin, end, scratch)` on chunks of `grain`, on any threads.
  template <class Body>
  void parallel_for(Index count, Index grain, const Body& body) const {
    struct Loop {
      const Body& body;
      const weft_host& host;
      std::atomic_flag failed;
      std::exception_ptr failure;
    } loop{body, *call_->host};
    const auto chunk = [](void* data, std::int64_t begin, std::int64_t end, weft_scratch* scratch) {
      Loop& shared = *static_cast<Loop*>(data);
      try {
        if constexpr (std::is_invocable_v<Body, Index, Index, Scratch>) {
          shared.body(begin, end, Scratch(shared.host, scratch));
        } else {
          shared.body(begin, end);
        }
      } catch (...) {
        if (!shared.failed.test_and_set()) shared.failure = std::current_exception();
      }
    };
    call_->host->parallel_for(call_, count, grain, chunk, &loop);
    if (loop.failure) std::rethrow_exception(loop.failure);
  }

  void note(const std::string& message) const { call_->host->notice(call_, WEFT_NOTE, message.c_str()); }
  void warn(const std::string& message) const { call_->host->notice(call_, WEFT_WARNING, message.c_str()); }

  // The rest is for writers.

  void write_file(const std::string& name, std::string_view bytes) const {
    expect_ok(call_->host->write_file(call_, name.c_str(), bytes.data(), bytes.size()));
  }
  /// Adds "image/svg+xml", "image/png" or a "text/csv" table to the report.
  void figure(const std::string& title, std::string_view bytes, const char* media_type = "image/svg+xml") const {
    expect_ok(call_->host->figure(call_, title.c_str(), media_type, bytes.data(), bytes.size()));
  }
  void metric(const std::string& name, double value) const {
    expect_ok(call_->host->metric(call_, name.c_str(), value));
  }

  /// Evaluates a function parameter on values made with `describe`. The results last until the next evaluation.
  std::vector<ConstView> evaluate(std::string_view parameter, const std::vector<weft_value>& from) const {
    weft_values to{};
    expect_ok(call_->host->evaluate(call_, parameter_index(parameter), {from.data(), std::ssize(from)}, &to));
    return std::vector<ConstView>(to.items, to.items + to.count);
  }

 protected:
  const weft_call& raw() const { return *call_; }

  int parameter_index(std::string_view name) const {
    for (int index = 0; node_->parameters[index] != nullptr; ++index) {
      if (name == node_->parameters[index]->name) return index;
    }
    throw std::logic_error(weft::text("the node reads the parameter \"", name, "\", which it does not declare"));
  }

 private:
  const weft_call* call_;
  const weft_node* node_;
};

/// A node's checked parameters, which its constructor receives.
class Parameters : public Call {
 public:
  using Call::Call;

  /// False for an optional parameter that was left out.
  bool has(std::string_view name) const { return argument(name).given != 0; }
  bool flag(std::string_view name) const { return argument(name).integer != 0; }
  Index integer(std::string_view name) const { return argument(name).integer; }
  double number(std::string_view name) const { return argument(name).number; }
  /// A text, a choice or a path.
  std::string text(std::string_view name) const { return has(name) ? argument(name).text : ""; }

  /// A choice as an enum that lists them in the declared order. For a path that is none of its choices, -1.
  template <class Enum = int>
  Enum choice(std::string_view name) const {
    return static_cast<Enum>(argument(name).integer);
  }
  std::vector<double> numbers(std::string_view name) const {
    return {argument(name).numbers, argument(name).numbers + argument(name).integer};
  }
  std::vector<std::string> texts(std::string_view name) const {
    return {argument(name).texts, argument(name).texts + argument(name).integer};
  }

 private:
  const weft_argument& argument(std::string_view name) const { return raw().arguments[parameter_index(name)]; }
};

}  // namespace weft
