// What all optimizers share: the rate and its schedule, and clipping.
#pragma once

#include <weft/shapes.hpp>

namespace optimizer {

class Schedule {
 public:
  /// Declares the role, the loss input and the shared parameters.
  static void declare(weft::Declaration& node, double default_rate);
  explicit Schedule(const weft::Parameters& parameters);

  /// Declares the node's first state tensor.
  static void shapes(weft::Shapes& shapes);

  double rate(const weft::Call& call) const;
  /// The factor that brings the norm of all gradients together within "clip_norm".
  float clip_factor(const weft::Call& call) const;
  void end_epoch(const weft::Call& call) const;

 private:
  enum class Kind { constant, plateau, cosine, step };

  Kind kind_;
  double rate_, factor_, threshold_, min_rate_, clip_norm_;
  weft::Index patience_, cooldown_, every_, warmup_;
};

}  // namespace optimizer
