// What the three kinds of layer share. A layer has one filter for each output, and two prepared tensors for each
// filter.
#pragma once

#include "convolution/domain.hpp"
#include "convolution/filter.hpp"

namespace simplicial {

void declare_activation(weft::Declaration& node, const char* by_default);
Activation activation_of(const weft::Parameters& parameters);

class Layer {
 public:
  void prepare(const weft::Call& call) const;
  void prepare_backward(const weft::Call& call) const;

 protected:
  /// Its weight is the next one declared: [in, out, terms]. Or, if `separate`, each term has its own [in, out].
  void add_filter(weft::Shapes& shapes, Filter filter, bool separate = false);

  void forward_item(const weft::Call& call, Index filter, const Filter::Item& item, Index place,
                    Lanes* workspace) const;
  void backward_item(const weft::Call& call, Index filter, const Filter::Item& item, Index place,
                     Filter::ByRank<float> d_inputs, Lanes* workspace) const;

  std::vector<Filter> filters;

 private:
  template <class Kind>
  auto term_matrix(const weft::Call& call, Index filter, Index term) const;

  bool separate_ = false;
};

/// A layer from edges to edges, on a whole complex or on crops.
class EdgeLayer : public Layer {
 public:
  void forward(const weft::Call& call, weft::In features, weft::In domain, weft::In batch) const;
  void backward(const weft::Call& call, weft::In features, weft::In domain, weft::In batch,
                weft::OutGrad d_features) const;

 protected:
  static void declare_ports(weft::Declaration& node);
  static Index in_channels(const weft::Shapes& shapes);
  void plan(weft::Shapes& shapes, Filter filter, bool separate);

 private:
  Filter::Item item(weft::In features, weft::In domain, weft::In batch, Index place) const;

  EdgeDomain domain_;
};

}  // namespace simplicial
