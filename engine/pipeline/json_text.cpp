#include "engine/pipeline/json_text.hpp"

#include <fmt/format.h>
#include <weft/support/strings.hpp>

#include <nlohmann/json.hpp>
#include <unordered_set>

namespace weft::engine {
namespace {

/// The parser tells its position only in errors, so this iterator records how far it has read.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return *at; }
  Cursor& operator++() { return *reached = ++at, *this; }
  bool operator==(const Cursor& other) const { return at == other.at; }

  const char* at;
  const char** reached;
};

class Builder : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit Builder(std::shared_ptr<const Source> source) : source_(std::move(source)), text_(source_->text) {}

  Json parse() && {
    reached_ = text_.data();
    nlohmann::json::sax_parse(Cursor{text_.data(), &reached_}, Cursor{text_.data() + text_.size(), &reached_}, this,
                              nlohmann::json::input_format_t::json, true, true);
    return std::move(root_);
  }

  bool null() override { return add({.place = token()}); }
  bool boolean(bool value) override { return add({Json::Kind::flag, value ? 1.0 : 0.0, {}, {}, token()}); }
  bool number_integer(number_integer_t value) override { return number(static_cast<double>(value)); }
  bool number_unsigned(number_unsigned_t value) override { return number(static_cast<double>(value)); }
  bool number_float(double value, const string_t&) override { return number(value); }
  bool string(string_t& value) override { return add({Json::Kind::text, 0, std::move(value), {}, token()}); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(Json::Kind::object); }
  bool start_array(std::size_t) override { return open(Json::Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    Open& parent = open_.back();
    parent.key_place = token();
    if (!parent.keys.insert(name).second) throw PipelineError(parent.key_place, "repeated key " + in_quotes(name));
    parent.key = std::move(name);
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const nlohmann::detail::exception& error) override {
    std::string cause = error.what();
    if (const std::size_t dash = cause.find(" - "); dash != std::string::npos) cause.erase(0, dash + 3);
    cause = cause.substr(0, cause.find("; last read"));
    const std::size_t start = next_token();
    const char found = start < text_.size() ? text_[start] : ' ';
    const bool after_comma = text_.substr(end_, start - end_).find(',') != std::string_view::npos;
    if (found == '\'') cause = "text goes in double quotes";
    if ((found == '}' || found == ']') && after_comma) cause = "a comma must be followed by another item";
    if (found == '"' && !after_comma && cause.starts_with("unexpected string")) cause += " (is a comma missing?)";
    throw PipelineError({source_, start, 1}, "invalid JSON: " + cause);
  }

 private:
  struct Open {
    Json value;
    std::string key;
    Place key_place;
    std::unordered_set<std::string> keys;
  };

  std::size_t next_token() const {
    std::size_t at = end_;
    while (true) {
      at = std::min(text_.find_first_not_of(" \t\r\n,:", at), text_.size());
      const std::string_view rest = text_.substr(at);
      if (!rest.starts_with("//") && !rest.starts_with("/*")) return at;
      const std::string_view closer = rest[1] == '/' ? "\n" : "*/";
      const std::size_t closed = text_.find(closer, at + 2);
      if (closed == std::string_view::npos) return at;
      at = closed + closer.size();
    }
  }

  Place token() {
    end_ = std::min<std::size_t>(end_, reached_ - text_.data());
    const std::size_t start = std::min<std::size_t>(next_token(), reached_ - text_.data());
    end_ = reached_ - text_.data();
    return {source_, start, end_ - start};
  }

  bool number(double value) {
    Place place = token();
    // The parser reads one character past a number.
    end_ = std::min(text_.find_first_not_of("+-.0123456789eE", place.offset), text_.size());
    place.length = end_ - place.offset;
    return add({Json::Kind::number, value, {}, {}, place});
  }

  bool open(Json::Kind kind) {
    open_.push_back({{.kind = kind, .place = token()}});
    if (open_.size() <= nesting_limit) return true;
    throw PipelineError(open_.back().value.place, fmt::format("JSON may nest at most {} deep", nesting_limit));
  }

  bool close() {
    token();
    Json finished = std::move(open_.back().value);
    open_.pop_back();
    return add(std::move(finished));
  }

  bool add(Json value) {
    if (open_.empty()) {
      root_ = std::move(value);
      return true;
    }
    value.key = open_.back().key;
    value.key_place = open_.back().key_place;
    open_.back().value.items.push_back(std::move(value));
    return true;
  }

  std::shared_ptr<const Source> source_;
  std::string_view text_;
  const char* reached_ = nullptr;
  std::size_t end_ = 0;
  std::vector<Open> open_;
  Json root_;
};

}  // namespace

Json parse_json(const std::shared_ptr<const Source>& source) { return Builder(source).parse(); }

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Json parse_argument(const std::string& label, const std::string& text) {
  const auto source = std::make_shared<const Source>(Source{label, text, {}, false});
  if (nlohmann::json::accept(text)) return parse_json(source);
  return {.kind = Json::Kind::text, .text = text, .place = {source, 0, text.size()}};
}

}  // namespace weft::engine
