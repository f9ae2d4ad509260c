// The softmax of as many samples at once as a vector has lanes, so that few classes leave no lane idle.
#pragma once

#include <weft/call.hpp>
#include <weft/support/transpose.hpp>

namespace loss {

namespace simd = weft::simd;
using simd::Lanes;
using weft::Index;

class Softmax {
 public:
  /// `scores` and the optional `mask` are [samples, classes]. Classes with 0 in the mask get a chance of exactly 0.
  Softmax(weft::Scratch scratch, weft::ConstView scores, weft::ConstView mask = {})
      : samples_(scores.extent(0)),
        classes_(scores.extent(1)),
        scores_(scores.data()),
        mask_(mask ? mask.data() : nullptr),
        chances_(scratch.take<Lanes>(classes_)),
        allowed_(mask ? scratch.take<Lanes>(classes_) : nullptr) {}

  /// Some samples, one in each of the first `count` lanes.
  struct Group {
    /// `values` with 0 in the idle lanes.
    Lanes in_use(Lanes values) const {
      return simd::lane_numbers() < static_cast<std::int32_t>(count) ? values : Lanes{};
    }
    /// log(sum(exp(scores))), without overflow.
    Lanes log_sum() const { return highest + simd::log(total); }

    /// Writes `chances`, or what the caller has made of them, to these samples' rows; with `add`, += instead.
    template <bool add>
    void store(weft::MutableView rows) const {
      const Index classes = std::ssize(chances);
      simd::transpose<add>(reinterpret_cast<const float*>(chances.data()), simd::width, classes, count,
                           rows.data() + first * classes, classes);
    }

    Index first, count;
    /// By class.
    std::span<Lanes> chances;
    Lanes highest, total;
  };

  template <class Body>
  void for_each_group(const Body& body) const {
    for (Index first = 0; first < samples_; first += simd::width) body(group(first));
  }

 private:
  Group group(Index first) const {
    const Index count = std::min(simd::width, samples_ - first);
    const auto gather = [&](const float* rows, Lanes* to) {
      if (count < simd::width) std::fill_n(to, classes_, simd::broadcast(1));
      simd::transpose(rows + first * classes_, classes_, count, classes_, reinterpret_cast<float*>(to), simd::width);
    };
    const Lanes never = simd::broadcast(-std::numeric_limits<float>::infinity());
    const std::span<Lanes> chances(chances_, classes_);
    gather(scores_, chances_);
    if (mask_ != nullptr) {
      gather(mask_, allowed_);
      for (Index label = 0; label < classes_; ++label)
        chances_[label] = allowed_[label] != 0.0F ? chances_[label] : never;
    }
    Lanes highest = never, total{};
    for (const Lanes score : chances) highest = simd::max(score, highest);
    for (Lanes& odds : chances) total += odds = simd::exp(odds - highest);
    const Lanes share = 1.0F / total;
    for (Lanes& chance : chances) chance *= share;
    return {first, count, chances, highest, total};
  }

  Index samples_, classes_;
  const float *scores_, *mask_;
  Lanes *chances_, *allowed_;
};

}  // namespace loss
