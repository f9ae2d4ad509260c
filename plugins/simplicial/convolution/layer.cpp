#include "convolution/layer.hpp"

namespace simplicial {

void declare_activation(weft::Declaration& node, const char* by_default) {
  node.choice("activation", {"tanh", "relu", "sigmoid", "identity", "none"},
              "Only the odd ones, tanh and identity (or none), ignore how the edges are oriented.")
      .by_default(by_default);
}

Activation activation_of(const weft::Parameters& parameters) {
  return std::min(parameters.choice<Activation>("activation"), Activation::identity);
}

void Layer::add_filter(weft::Shapes& shapes, Filter filter, bool separate) {
  shapes.prepared(weft::text("packed", filters.size()), {filter.packed_size()});
  shapes.prepared(weft::text("transposed", filters.size()), {filter.transposed_size()});
  filters.push_back(std::move(filter));
  separate_ = separate;
}

template <class Kind>
auto Layer::term_matrix(const weft::Call& call, Index filter, Index term) const {
  const Kind weight = call.get<Kind>(separate_ ? term : filter);
  const Index stacked = separate_ ? 1 : weight.extent(2);
  return TermMatrix<std::remove_pointer_t<decltype(weight.data())>>{weight.data() + (separate_ ? 0 : term),
                                                                    weight.extent(1) * stacked, stacked};
}

void Layer::prepare(const weft::Call& call) const {
  for (Index index = 0; index < std::ssize(filters); ++index) {
    for (Index term = 0; term < filters[index].term_count(); ++term) {
      filters[index].pack(term, term_matrix<weft::Weight>(call, index, term),
                          call.get<weft::Prepared>(2 * index).data(), call.get<weft::Prepared>(2 * index + 1).data());
    }
  }
}

void Layer::prepare_backward(const weft::Call& call) const {
  for (Index index = 0; index < std::ssize(filters); ++index) {
    for (Index term = 0; term < filters[index].term_count(); ++term) {
      filters[index].add_unpacked(term, call.get<weft::PreparedGrad>(2 * index).data(),
                                  term_matrix<weft::WeightGrad>(call, index, term));
    }
  }
}

void Layer::forward_item(const weft::Call& call, Index filter, const Filter::Item& item, Index place,
                         Lanes* workspace) const {
  const auto output = call.get<weft::Out>(filter);
  filters[filter].forward(item, call.get<weft::Prepared>(2 * filter).data(), item_data(output, place),
                          output.extent(-2), workspace);
}

void Layer::backward_item(const weft::Call& call, Index filter, const Filter::Item& item, Index place,
                          Filter::ByRank<float> d_inputs, Lanes* workspace) const {
  const auto d_output = call.get<weft::InGrad>(filter);
  if (!d_output) return;
  const auto d_packed = call.get<weft::PreparedGrad>(2 * filter);
  filters[filter].backward(item, call.get<weft::Prepared>(2 * filter + 1).data(),
                           item_data(call.get<weft::Result>(filter), place), item_data(d_output, place),
                           d_packed ? d_packed.data() : nullptr, d_inputs, workspace);
}

void EdgeLayer::declare_ports(weft::Declaration& node) {
  EdgeDomain::declare(node);
  node.integer("channels", "Of the output.").by_default(16).range(1, 65536);
  node.output("features", weft::f32).about("On crops it has fewer rows than the input: those that are still exact.");
}

Index EdgeLayer::in_channels(const weft::Shapes& shapes) {
  return shapes.input(0).rank() > 0 ? shapes.input(0).extent(-1) : 0;
}

void EdgeLayer::plan(weft::Shapes& shapes, Filter filter, bool separate) {
  domain_ = EdgeDomain(shapes, filter.hops());
  declare_signal(shapes, 0, shapes.input(0), domain_.output_rows, shapes.integer("channels"));
  shapes.cost(domain_.used_rows * filter.nanoseconds_per_row());
  add_filter(shapes, std::move(filter), separate);
}

Filter::Item EdgeLayer::item(weft::In features, weft::In domain, weft::In batch, Index place) const {
  return {domain_.complex_of(domain, batch, place), domain_.level, {nullptr, item_data(features, place), nullptr}};
}

void EdgeLayer::forward(const weft::Call& call, weft::In features, weft::In domain, weft::In batch) const {
  Lanes* workspace = filters[0].take_workspace(call.scratch(), domain_.most_simplices);
  for (Index place = 0; place < item_count(features); ++place) {
    forward_item(call, 0, item(features, domain, batch, place), place, workspace);
  }
}

void EdgeLayer::backward(const weft::Call& call, weft::In features, weft::In domain, weft::In batch,
                         weft::OutGrad d_features) const {
  Lanes* workspace = filters[0].take_workspace(call.scratch(), domain_.most_simplices);
  for (Index place = 0; place < item_count(features); ++place) {
    backward_item(call, 0, item(features, domain, batch, place), place,
                  {nullptr, item_data(d_features, place), nullptr}, workspace);
  }
}

}  // namespace simplicial
