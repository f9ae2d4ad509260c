#include "reciprocal.hpp"

#include <bit>
#include <complex>
#include <unsupported/Eigen/FFT>

#include "chain_hop.hpp"

namespace structure {
namespace {

class RunningSum : public Propagation {
 public:
  explicit RunningSum(Index length) : Propagation(length) {}

  /// The totals are doubles, so that a long chain keeps its small terms.
  void apply(const weft::Call& call, bool adjoint, const float* x, float* y, Index width) const override {
    const Index first = adjoint ? (size() - 1) * width : 0, stride = adjoint ? -width : width;
    if (width == 1) {
      double total = 0;
      for (Index step = 0, at = first; step < size(); ++step, at += stride) y[at] = static_cast<float>(total += x[at]);
      return;
    }
    auto* totals = call.scratch().take<double>(width);
    std::fill_n(totals, width, 0.0);
    for (Index step = 0, row = first; step < size(); ++step, row += stride) {
      for (Index at = 0; at < width; ++at) y[row + at] = static_cast<float>(totals[at] += x[row + at]);
    }
  }

  double nanoseconds(Index width) const override {
    return static_cast<double>(size()) * (1 + 0.1 * static_cast<double>(width));
  }
};

/// The sum over k from 1 to `terms` of value^k * fade^(terms - k), by doubling.
double faded_powers(double value, double fade, Index terms) {
  double sum = 0, power = 1, faded = 1;
  for (int bit = static_cast<int>(std::bit_width<std::uint64_t>(terms)) - 1; bit >= 0; --bit) {
    sum *= faded + power;
    power *= power;
    faded *= faded;
    if ((terms >> bit & 1) == 0) continue;
    power *= value;
    faded *= fade;
    sum = sum * fade + power;
  }
  return sum;
}

/// The two-way sum in n log n steps instead of n^2. Mirrored at the chain's ends, a hop is the mean of both neighbours,
/// so the whole sum is one convolution. Without normalisation the mirror changes the sign and a hop is twice that mean.
class MirroredWalks : public Propagation {
 public:
  MirroredWalks(Index length, Normalization normalization)
      : Propagation(length),
        hop_(length, true, 0, normalization),
        absorbing_(normalization == Normalization::none),
        // A walk of n steps ends more than 8 sqrt(n) away with a probability of 1e-15.
        margin_(std::min<Index>(length - 1, std::lround(8 * std::sqrt(length)))),
        spectrum_(std::bit_ceil<std::uint64_t>(length + 2 * margin_)),
        column_sums_(length, 1) {
    const auto count = static_cast<int>(spectrum_.size());
    transform_.make_twiddles(count, false);
    transform_.factorize(count);
    for (int frequency = 0; frequency < count; ++frequency) {
      spectrum_[frequency] = faded_powers(transform_.m_twiddles[frequency].real(), absorbing_ ? 0.5 : 1, length - 1);
    }
    const std::vector<float> ones(length, 1);
    std::vector<float> sums(length);
    std::vector<Complex> workspace(2 * spectrum_.size());
    convolve(false, ones.data(), sums.data(), 1, 1, workspace.data());
    column_sums_ = std::move(sums);
  }

  void apply(const weft::Call& call, bool adjoint, const float* x, float* y, Index width) const override {
    call.parallel_for((width + 1) / 2, 1, [&](Index pair, Index, weft::Scratch scratch) {
      convolve(adjoint, x + 2 * pair, y + 2 * pair, width, std::min<Index>(2, width - 2 * pair),
               scratch.take<Complex>(2 * std::ssize(spectrum_)));
    });
  }

  double nanoseconds(Index width) const override { return 40.0 * static_cast<double>(std::ssize(spectrum_) * width); }

 private:
  using Complex = std::complex<double>;

  /// One column or two, as the real and imaginary parts of a signal.
  void convolve(bool adjoint, const float* x, float* y, Index width, Index columns, Complex* signal) const {
    const Index count = std::ssize(spectrum_), last = size() - 1;
    const std::vector<float>& factors = hop_.factors(!adjoint);
    Complex *chain = signal + margin_, *waves = signal + count;
    std::fill_n(signal, count, Complex());
    for (Index at = 0; at <= last; ++at) {
      const double scale = adjoint ? static_cast<double>(factors[at]) / column_sums_[at] : factors[at];
      chain[at] = scale * Complex(x[at * width], x[at * width + columns - 1]);
    }
    for (Index beyond = absorbing_ ? 2 : 1; beyond <= margin_; ++beyond) {
      chain[-beyond] = absorbing_ ? -chain[beyond - 2] : chain[beyond];
      chain[last + beyond] = absorbing_ ? -chain[last - beyond + 2] : chain[last - beyond];
    }
    transform_.work(0, waves, signal, 1, 1);
    for (Index frequency = 0; frequency < count; ++frequency) waves[frequency] *= spectrum_[frequency];
    // Transforming twice reverses a signal. The factor that it brings is part of the column sums.
    transform_.work(0, signal, waves, 1, 1);
    for (Index at = 0; at <= last; ++at) {
      const Complex value =
          signal[count - margin_ - at] / (adjoint ? 1.0 : column_sums_[at]) / static_cast<double>(factors[at]);
      y[at * width + columns - 1] = static_cast<float>(value.imag());
      y[at * width] = static_cast<float>(value.real());
    }
  }

  ChainHop hop_;
  bool absorbing_;
  Index margin_;
  std::vector<double> spectrum_;
  std::vector<float> column_sums_;
  /// Eigen::FFT would allocate as it runs. Its kernel changes nothing for a power of two, so threads can share it.
  mutable Eigen::internal::kiss_cpx_fft<double> transform_;
};

}  // namespace

std::unique_ptr<Propagation> reciprocal_chain(Index length, bool both_ways, Normalization normalization) {
  if (!both_ways || length == 1) return std::make_unique<RunningSum>(length);
  constexpr Index longest_direct = 512;
  if (length > longest_direct) return std::make_unique<MirroredWalks>(length, normalization);
  auto walks = std::make_unique<Polynomial>(std::make_unique<ChainHop>(length, true, 0, normalization),
                                            Polynomial::sum_of_powers(length - 1));
  walks->normalize_columns();
  return walks;
}

}  // namespace structure
