#include "engine/plugin/host.hpp"

#include <utility>

namespace weft::engine {

constinit thread_local const weft_context* running_node = nullptr;

namespace {

weft_status record(const weft_call* call, Failure failure) {
  const weft_status status = failure.status;
  const std::scoped_lock lock(call->context->failure_mutex);
  if (!call->context->failure) call->context->failure = std::move(failure);
  return status;
}

/// No exception may cross into the plugin.
template <class Work>
weft_status guarded(const weft_call* call, const Work& work) {
  try {
    work(*call->context);
    return WEFT_OK;
  } catch (const InputError& error) {
    return record(call, {WEFT_BAD_INPUT, "", error.what(), std::current_exception()});
  } catch (const std::exception& error) {
    return record(call, {WEFT_FAILED, "", error.what(), std::current_exception()});
  }
}

weft_status fail(const weft_call* call, weft_status status, const char* parameter, const char* message) {
  return record(call, {status, parameter != nullptr ? parameter : "", message != nullptr ? message : ""});
}

Value& add_output(std::vector<Value>& outputs, int port, const weft_value& tensor) {
  if (port < 0 || port >= std::ssize(outputs)) throw std::logic_error(text("it has no output number ", port));
  Value& output = outputs[port];
  if (output.is_record() != (tensor.name != nullptr) || (!output.is_record() && !output.tensors().empty())) {
    throw std::logic_error(
        text("output number ", port, " needs ", output.is_record() ? "named fields" : "one unnamed tensor"));
  }
  output.add(tensor);
  return output;
}

weft_status declare(const weft_call* call, std::int32_t kind, std::int32_t port, const weft_value* tensor) {
  return guarded(call, [&](weft_context& context) {
    if (context.declared == nullptr) throw std::logic_error("only a shape rule can declare tensors");
    if (kind == WEFT_OUTPUT) {
      add_output(context.declared->outputs, port, *tensor);
    } else if (kind == WEFT_WEIGHT) {
      if (tensor->type != WEFT_F32) throw std::logic_error("weights are f32");
      context.declared->weights.add(*tensor);
    } else {
      (kind == WEFT_STATE ? context.declared->state : context.declared->prepared).add(*tensor);
    }
  });
}

void* allocate(const weft_call* call, std::int32_t port, const weft_value* tensor) {
  void* data = nullptr;
  guarded(call, [&](weft_context& context) {
    if (context.made == nullptr) throw std::logic_error("only a constant node can allocate its outputs");
    Value& output = add_output(*context.made, port, *tensor);
    output.allocate();
    data = output.tensors().back().data;
  });
  return data;
}

void* scratch(weft_scratch* stack, std::size_t bytes) {
  try {
    return stack->take(bytes);
  } catch (const std::exception&) {
    return nullptr;
  }
}

void parallel_for(const weft_call* call, std::int64_t count, std::int64_t grain, Workers::Chunk chunk, void* data) {
  struct Loop {
    const weft_context* node;
    Workers::Chunk chunk;
    void* data;
  } loop{call->context, chunk, data};
  const auto named_chunk = [](void* shared, std::int64_t begin, std::int64_t end, weft_scratch* stack) {
    const Loop& own = *static_cast<Loop*>(shared);
    const weft_context* outer = std::exchange(running_node, own.node);
    own.chunk(own.data, begin, end, stack);
    running_node = outer;
  };
  call->context->workers->parallel_for(count, grain, named_chunk, &loop);
}

void notice(const weft_call* call, std::int32_t level, const char* message) {
  guarded(call, [&](weft_context& context) { context.notice(level == WEFT_WARNING, message); });
}

Sink& sink_of(weft_context& context) {
  if (context.sink == nullptr)
    throw std::logic_error("only a writer can write files, figures and metrics, or evaluate");
  return *context.sink;
}

weft_status write_file(const weft_call* call, const char* name, const void* bytes, std::size_t count) {
  return guarded(call, [&](weft_context& context) {
    sink_of(context).write_file(name, {static_cast<const char*>(bytes), count});
  });
}

weft_status figure(const weft_call* call, const char* title, const char* media_type, const void* bytes,
                   std::size_t count) {
  return guarded(call, [&](weft_context& context) {
    sink_of(context).figure(title, media_type, {static_cast<const char*>(bytes), count});
  });
}

weft_status metric(const weft_call* call, const char* name, double value) {
  return guarded(call, [&](weft_context& context) { sink_of(context).metric(name, value); });
}

weft_status evaluate(const weft_call* call, std::int32_t parameter, weft_values from, weft_values* to) {
  return guarded(call, [&](weft_context& context) { *to = sink_of(context).evaluate(parameter, from); });
}

}  // namespace

const weft_host& host_table() {
  static constexpr weft_host table{sizeof(weft_host), fail,   declare, allocate, scratch, parallel_for, notice,
                                   write_file,        figure, metric,  evaluate};
  return table;
}

}  // namespace weft::engine
