#include "engine/batch/job.hpp"

#include <fmt/format.h>

#include "engine/pipeline/json_text.hpp"

namespace weft::batch {
namespace {
using engine::Json;
using engine::Source;

/// Only messages need the text, so a sweep file that is gone by now does no harm.
std::shared_ptr<const Source> source_named(const std::string& name, const std::filesystem::path& folder) {
  if (!name.starts_with("--") && std::filesystem::is_regular_file(name)) return engine::read_source(name);
  return std::make_shared<Source>(Source{name, "", folder, false});
}

/// A value's parts keep distinct places, since paths are told from other texts by theirs.
void put_at(Json& value, const engine::Place& place, std::size_t origin) {
  const auto moved = [&](const engine::Place& old) {
    const std::size_t offset = place.offset + old.offset - origin;
    return engine::Place{place.source, place.source->is_file ? std::min(offset, place.source->text.size()) : offset,
                         old.offset == origin ? place.length : old.length};
  };
  value.key_place = value.place = moved(value.place);
  for (Json& item : value.items) put_at(item, place, origin);
}

}  // namespace

std::string encode(const Job& job) {
  std::string values;
  for (const auto& [name, value] : job.values) {
    const engine::Place& place = value.place;
    values += fmt::format("{}[{}, {}, {}, {}, {}, {}]", values.empty() ? "" : ", ", engine::json_string(name),
                          value.dump(), engine::json_string(place.source->name),
                          engine::json_string(place.source->folder.string()), place.offset, place.length);
  }
  return fmt::format(R"({{"key": "{}", "seed": {}, "bytes": {}, "values": [{}]}})", job.key, job.seed, job.bytes,
                     values);
}

Job JobDecoder::decode(const Json& encoded) {
  Job job{.seed = static_cast<std::uint64_t>(encoded.at("seed").number),
          .key = encoded.at("key").text,
          .bytes = encoded.at("bytes").number};
  for (const Json& entry : encoded.at("values").items) {
    const std::vector<Json>& fields = entry.items;
    std::shared_ptr<const Source>& source = sources_[fields.at(2).text];
    if (!source) source = source_named(fields.at(2).text, fields.at(3).text);
    Json& value = job.values.emplace_back(engine::Override{fields[0].text, fields[1]}).value;
    put_at(value,
           {source, static_cast<std::size_t>(fields.at(4).number), static_cast<std::size_t>(fields.at(5).number)},
           value.place.offset);
  }
  return job;
}

Json parse_json_text(std::string text, std::string name) {
  return engine::parse_json(std::make_shared<Source>(Source{std::move(name), std::move(text), {}}));
}

}  // namespace weft::batch
