// The one header that a node includes. A node is a struct, registered with WEFT_NODE(Struct, "plugin.name"):
//
//   static void declare(Declaration&)     required
//   explicit Struct(const Parameters&)    reads the parameters
//   const char* output_type(int port)     picks among an output's alternative types
//   void shapes(Shapes&)                  what the declared extents cannot say; may keep tables in the struct
//   initialize, prepare, forward, backward, prepare_backward, end_epoch
//
// Those on the last line are const or static, and take any of In, Out, Weight ... and `const Call&` in any order: see
// call.hpp. They report failure by throwing: see error.hpp. abi.h says when each is called.
#pragma once

#include <weft/node_table.hpp>

#include <tuple>

namespace weft::detail {

template <class... Arguments>
struct Binder {
  template <std::size_t position>
  using Plain = std::remove_cvref_t<std::tuple_element_t<position, std::tuple<Arguments...>>>;

  template <std::size_t position>
  static Plain<position> argument(const weft_call& call, const weft_node& node) {
    if constexpr (std::is_same_v<Plain<position>, Call>) {
      return Call(call, node);
    } else {
      constexpr std::array same{std::is_same_v<Plain<position>, std::remove_cvref_t<Arguments>>...};
      constexpr Index earlier = std::count(same.begin(), same.begin() + position, true);
      return Plain<position>::at(call, earlier);
    }
  }

  template <class Function>
  static void invoke(const Function& function, const weft_call& call, const weft_node& node) {
    [&]<std::size_t... positions>(std::index_sequence<positions...>) {
      function(argument<positions>(call, node)...);
    }(std::index_sequence_for<Arguments...>());
  }
};

template <class Node, class Base, class... Arguments>
void invoke(void (Base::*method)(Arguments...) const, const Node& self, const weft_call& call, const weft_node& node) {
  Binder<Arguments...>::invoke([&](const auto&... arguments) { (self.*method)(arguments...); }, call, node);
}

template <class Node, class... Arguments>
void invoke(void (*function)(Arguments...), const Node&, const weft_call& call, const weft_node& node) {
  Binder<Arguments...>::invoke(function, call, node);
}

template <class Node>
struct Adapter {
  struct Instance {
    Node node;
    std::vector<Shapes::Tensor> tensors;
  };

  static inline const NodeTable* table = nullptr;

  static Instance& self(void* instance) { return *static_cast<Instance*>(instance); }

  template <class Work>
  static weft_status guarded(const weft_call* call, const Work& work) {
    try {
      work();
      return WEFT_OK;
    } catch (...) {
      return report_exception(call);
    }
  }

  static weft_status create(const weft_call* call, void** instance) {
    return guarded(call, [&] {
      if constexpr (std::is_constructible_v<Node, const Parameters&>) {
        *instance = new Instance{Node(Parameters(*call, table->node))};
      } else {
        *instance = new Instance{};
      }
    });
  }

  static weft_status plan(void* instance, const weft_call* call, weft_plan* result) {
    return guarded(call, [&] {
      Shapes shapes(*call, table->node, table->declaration, *result);
      if constexpr (requires { &Node::shapes; }) self(instance).node.shapes(shapes);
      self(instance).tensors = shapes.finish();
    });
  }

  static weft_status initialize(void* instance, const weft_call* call) {
    return guarded(call, [&] {
      fill_declared(Call(*call, table->node), self(instance).tensors);
      if constexpr (requires { &Node::initialize; }) {
        detail::invoke(&Node::initialize, self(instance).node, *call, table->node);
      }
    });
  }

  template <auto function>
  static weft_status run(void* instance, const weft_call* call) {
    return guarded(call, [&] { detail::invoke(function, self(instance).node, *call, table->node); });
  }

  static bool register_as(const char* name) {
    weft_node functions{.create = create, .plan = plan, .initialize = initialize, .forward = run<&Node::forward>};
    functions.destroy = [](void* instance) { delete static_cast<Instance*>(instance); };
    if constexpr (requires { &Node::output_type; }) {
      functions.output_type = [](void* instance, std::int32_t port) { return self(instance).node.output_type(port); };
    }
    if constexpr (requires { &Node::prepare; }) functions.prepare = run<&Node::prepare>;
    if constexpr (requires { &Node::backward; }) functions.backward = run<&Node::backward>;
    if constexpr (requires { &Node::prepare_backward; }) functions.prepare_backward = run<&Node::prepare_backward>;
    if constexpr (requires { &Node::end_epoch; }) functions.end_epoch = run<&Node::end_epoch>;
    static const NodeTable owned(name, &Node::declare, functions);
    table = &owned;
    return true;
  }
};

}  // namespace weft::detail

/// Adds a node to the library that this file is built into. `Node` is an unqualified name.
#define WEFT_NODE(Node, name) \
  [[maybe_unused]] static const bool weft_registered_##Node = ::weft::detail::Adapter<Node>::register_as(name)
