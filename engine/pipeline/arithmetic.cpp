#include "engine/pipeline/arithmetic.hpp"

#include <fmt/format.h>
#include <weft/support/strings.hpp>

#include <charconv>
#include <cmath>

namespace weft::engine {
namespace {

class Calculator {
 public:
  Calculator(std::string_view expression, const Vars& vars, const Place& place)
      : whole_(expression), rest_(expression), vars_(vars), place_(place) {}

  double result() {
    const double value = sum();
    if (!trimmed(rest_).empty()) refuse(in_quotes(trimmed(rest_)) + " is left over");
    if (!std::isfinite(value)) refuse("the result is not a finite number");
    return value;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw PipelineError(place_, fmt::format("cannot calculate {}: {}", in_quotes(whole_), cause));
  }

  bool take(char symbol) {
    rest_ = trimmed(rest_);
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  double closed(double value) {
    if (!take(')')) refuse("a ')' is missing");
    return value;
  }

  double sum() {
    double value = product();
    while (true) {
      if (take('+')) {
        value += product();
      } else if (take('-')) {
        value -= product();
      } else {
        return value;
      }
    }
  }

  double product() {
    double value = factor();
    while (true) {
      if (take('*')) {
        value *= factor();
      } else if (take('/')) {
        value /= factor();
      } else if (take('%')) {
        value = std::fmod(value, factor());
      } else {
        return value;
      }
    }
  }

  double factor() {
    if (++depth_ > nesting_limit) refuse("it nests too deeply");
    const double value = take('-') ? -factor() : take('(') ? closed(sum()) : operand();
    --depth_;
    return value;
  }

  double operand() {
    take('$');
    std::size_t length = 0;
    while (length < rest_.size() && (is_var_name(rest_.substr(length, 1)) ||
                                     (length > 0 && std::isdigit(static_cast<unsigned char>(rest_[length])) != 0))) {
      ++length;
    }
    if (length == 0) return literal();
    const std::string name(rest_.substr(0, length));
    rest_.remove_prefix(length);
    if (take('(')) return closed(function(name));
    const Json& value = look_up(vars_, name, place_);
    if (!value.is(Json::Kind::number)) {
      refuse(
          fmt::format("\"{0}\" is {1}, not a number; to put it into text, write \"${{{0}}}...\"", name, value.dump()));
    }
    return value.number;
  }

  double literal() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) refuse("a number or a var is missing");
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  double function(const std::string& name) {
    if (name == "floor") return std::floor(sum());
    if (name == "ceil") return std::ceil(sum());
    if (name != "min" && name != "max") refuse(unknown("function", name, {"min", "max", "floor", "ceil"}));
    double value = sum();
    while (take(',')) value = name == "min" ? std::min(value, sum()) : std::max(value, sum());
    return value;
  }

  std::string_view whole_, rest_;
  const Vars& vars_;
  const Place& place_;
  int depth_ = 0;
};

}  // namespace

double calculate(std::string_view expression, const Vars& vars, const Place& place) {
  return Calculator(expression, vars, place).result();
}

}  // namespace weft::engine
