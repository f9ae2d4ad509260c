// The shape rule: the declared extents are matched against the inputs, and a node's own `shapes` adds the rest.
#pragma once

#include <weft/call.hpp>
#include <weft/declaration.hpp>

namespace weft {

class Shapes : public Parameters {
 public:
  /// Matches the inputs against their declared extents.
  Shapes(const weft_call& call, const weft_node& node, const Declaration& declaration, weft_plan& plan);

  /// Its elements can be read if it is constant.
  In input(Index index) const { return get<In>(index); }
  /// The value of a name in the declared extents.
  Index extent(std::string_view name) const;
  void bind(std::string_view name, Index count) { bindings_.push_back({name, {count}, -1}); }

  void output(int port, Type type, const Shape& shape, int item_axis = -1) {
    field(port, nullptr, type, shape, item_axis);
  }
  /// The next field of a record output.
  void field(int port, const char* name, Type type, const Shape& shape, int item_axis = -1) {
    declare(WEFT_OUTPUT, port, describe(type, shape, item_axis, name));
  }
  /// A field that is the same at every step, such as a table of offsets. Later shape rules can read it.
  template <class Range>
  void constant_field(int port, const char* name, const Range& items) {
    using Item = std::ranges::range_value_t<Range>;
    static constexpr Item none{};
    const Item* data = std::empty(items) ? &none : std::data(items);
    declare(WEFT_OUTPUT, port, describe(type_of<Item>(), {std::ssize(items)}, -1, name, data));
  }

  void weight(std::string name, const Shape& shape, Init init = {}) {
    tensors_.push_back({WEFT_WEIGHT, std::move(name), f32, shape, init});
  }
  /// Not trained, but saved with the weights: moments, running statistics, counts.
  void state(std::string name, const Shape& shape, Init init = {}, Type type = f32) {
    tensors_.push_back({WEFT_STATE, std::move(name), type, shape, init});
  }
  void prepared(std::string name, const Shape& shape, Type type = f32) {
    tensors_.push_back({WEFT_PREPARED, std::move(name), type, shape, {}});
  }

  /// The node treats the items of this input independently, along `axis` or else the input's own item axis.
  void split(Index input, int axis = WEFT_OWN_AXIS);
  /// Splits all inputs, which must have one shape, where the first that has an item axis has it. Returns that axis.
  int split_elementwise();
  /// Takes back a declared independence, as batch normalisation does while training.
  void needs_all() { independent_ = false; }
  /// The rough time of `forward` on all items, which decides about shards and threads.
  void cost(double nanoseconds) { plan_->nanoseconds = nanoseconds; }
  /// Shards of fewer items are inefficient.
  void grain(Index items) { plan_->grain = items; }
  weft_plan& plan() { return *plan_; }

  struct Tensor {
    std::int32_t kind;
    std::string name;
    Type type;
    Shape shape;
    Init init;
  };

  /// Declares all to the host, and returns the weights, state and prepared tensors in their order.
  std::vector<Tensor> finish();

 private:
  struct Binding {
    std::string_view name;
    Shape extents;
    Index input;
  };

  const Binding* find(std::string_view name) const;
  static Index item_count(ConstView value);
  void match(Index index, const Extents& extents);
  void agree(std::string_view name, const Shape& extents, Index index);
  /// The shape that `extents` stand for, and where its item axis is.
  std::pair<Shape, int> resolve(const Extents& extents) const;
  void declare(int kind, int port, const weft_value& tensor) {
    expect_ok(raw().host->declare(&raw(), kind, port, &tensor));
  }

  const Declaration* declaration_;
  weft_plan* plan_;
  bool independent_ = true;
  std::vector<Binding> bindings_;
  std::vector<Tensor> tensors_;
};

// These run once per plan. Marking them cold keeps each node's file quick to compile.

[[gnu::cold]] inline Shapes::Shapes(const weft_call& call, const weft_node& node, const Declaration& declaration,
                                    weft_plan& plan)
    : Parameters(call, node), declaration_(&declaration), plan_(&plan) {
  for (const ParameterDeclaration& parameter : declaration.parameters) {
    if (parameter.type == WEFT_INTEGER && has(parameter.name)) bind(parameter.name, integer(parameter.name));
  }
  for (Index index = 0; index < input_count(); ++index) {
    const PortDeclaration& port = declaration.inputs[std::min(index, std::ssize(declaration.inputs) - 1)];
    if (input(index) && port.extents) match(index, *port.extents);
  }
}

[[gnu::cold]] inline const Shapes::Binding* Shapes::find(std::string_view name) const {
  for (auto binding = bindings_.rbegin(); binding != bindings_.rend(); ++binding) {
    if (binding->name == name) return &*binding;
  }
  return nullptr;
}

[[gnu::cold]] inline Index Shapes::extent(std::string_view name) const {
  const Binding* binding = find(name);
  if (binding == nullptr) throw std::logic_error(weft::text("nothing binds the extent \"", name, '"'));
  return binding->extents.size();
}

[[gnu::cold]] inline Index Shapes::item_count(ConstView value) {
  if (value.item_axis() >= 0) return value.extent(value.item_axis());
  for (const weft_value& field : value.fields()) {
    if (field.item_axis >= 0) return field.shape[field.item_axis];
  }
  throw InputError(value.description(), ", which has no axis of items");
}

[[gnu::cold]] inline void Shapes::agree(std::string_view name, const Shape& extents, Index index) {
  const Binding* known = find(name);
  if (known == nullptr) {
    bindings_.push_back({name, extents, index});
  } else if (known->extents != extents) {
    if (known->input < 0) throw InputError(input(index).description(), " but \"", name, "\" is ", known->extents[0]);
    throw InputError(input(known->input).description(), " but ", input(index).description());
  }
}

[[gnu::cold]] inline void Shapes::match(Index index, const Extents& extents) {
  const In value = input(index);
  const auto is_item_axis = [&](const Extent& extent) {
    return declaration_->independent && extent.name == declaration_->item_axis;
  };
  if (value.is_record()) {
    agree(extents.at(0).name, {item_count(value)}, index);
    if (is_item_axis(extents[0])) split(index);
    return;
  }
  const bool open = std::ranges::any_of(extents, [](const Extent& extent) { return extent.name == "..."; });
  const Index spare = value.rank() - std::ssize(extents) + (open ? 1 : 0);
  const auto refuse = [&] { return InputError(value.description(), " but must be ", spell(extents)); };
  if (spare < 0 || (spare > 0 && !open)) throw refuse();
  int axis = 0;
  for (const Extent& extent : extents) {
    const Index axes = extent.name == "..." ? spare : 1;
    if (!extent.name.empty()) {
      agree(extent.name, Shape(std::span<const Index>(value.value().shape + axis, axes)), index);
      if (is_item_axis(extent)) split(index, axis);
    } else if (value.extent(axis) != extent.count) {
      throw refuse();
    }
    axis += static_cast<int>(axes);
  }
}

[[gnu::cold]] inline void Shapes::split(Index index, int axis) {
  plan_->items = axis >= 0 ? input(index).extent(axis) : item_count(input(index));
  plan_->input_axes[index] = axis;
}

[[gnu::cold]] inline int Shapes::split_elementwise() {
  int axis = -1;
  for (Index index = 0; index < input_count(); ++index) {
    if (!input(index)) continue;
    if (input(index).shape() != input(0).shape()) {
      throw InputError(input(0).description(), " but ", input(index).description());
    }
    if (axis < 0) axis = input(index).item_axis();
  }
  if (input(0).rank() == 0) return -1;
  axis = std::max(axis, 0);
  for (Index index = 0; index < input_count(); ++index) {
    if (input(index)) split(index, axis);
  }
  return axis;
}

[[gnu::cold]] inline std::pair<Shape, int> Shapes::resolve(const Extents& extents) const {
  Shape shape;
  int item_axis = -1;
  for (const Extent& one : extents) {
    if (one.name == "..." && find(one.name) != nullptr) {
      for (const Index count : find(one.name)->extents) shape.push_back(count);
      continue;
    }
    if (!one.name.empty() && one.name == declaration_->item_axis) item_axis = shape.rank();
    shape.push_back(one.name.empty() ? one.count : extent(one.name));
  }
  return {shape, item_axis};
}

[[gnu::cold]] inline std::vector<Shapes::Tensor> Shapes::finish() {
  for (int port = 0; port < std::ssize(declaration_->outputs); ++port) {
    const PortDeclaration& declared = declaration_->outputs[port];
    if (!declared.extents || declaration_->role == WEFT_CONSTANT) continue;
    const auto [shape, item_axis] = resolve(*declared.extents);
    for (const Type type : {f32, f64, i32, u8}) {
      if (std::string_view(declared.type) == type_name(type)) output(port, type, shape, item_axis);
    }
  }
  if (declaration_->independent) plan_->items = extent(declaration_->item_axis);
  if (!independent_) plan_->items = 0;
  std::vector<Tensor> all;
  for (const TensorDeclaration& tensor : declaration_->tensors) {
    all.push_back({tensor.kind, tensor.name, f32, resolve(tensor.extents).first, tensor.init});
  }
  all.insert(all.end(), tensors_.begin(), tensors_.end());
  for (const Tensor& tensor : all)
    declare(tensor.kind, 0, describe(tensor.type, tensor.shape, -1, tensor.name.c_str()));
  return all;
}

}  // namespace weft
