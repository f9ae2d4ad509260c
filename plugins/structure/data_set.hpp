// The outputs that every labelled data set ends with.
#pragma once

#include <weft/declaration.hpp>
#include <weft/records.hpp>

namespace structure {

inline void declare_labelled(weft::Declaration& node) {
  node.output("labels", weft::i32).about("Each sample's class.");
  node.output("splits", weft::splits_record).about("train, val and test.");
  node.output("classes", weft::names_record);
}

struct Splits {
  /// Deals out the samples whose label is not negative.
  static Splits at_random(std::span<const std::int32_t> labels, double val_share, double test_share,
                          weft::Random random) {
    std::vector<std::int32_t> order;
    for (std::int32_t sample = 0; sample < std::ssize(labels); ++sample) {
      if (labels[sample] >= 0) order.push_back(sample);
    }
    random.shuffle(order);
    const auto share = [&](double part) { return std::lround(part * static_cast<double>(order.size())); };
    const auto test = order.begin() + share(val_share), train = order.begin() + share(val_share + test_share);
    return {{train, order.end()}, {order.begin(), test}, {test, train}};
  }

  void make(weft::Make record) const {
    record.copy_field("train", train);
    record.copy_field("val", val);
    record.copy_field("test", test);
  }

  std::vector<std::int32_t> train, val, test;
};

}  // namespace structure
