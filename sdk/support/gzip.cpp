#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "weft/error.hpp"
#include "weft/support/file.hpp"
#include "weft/support/strings.hpp"

namespace weft {

constexpr std::string_view magic = "\x1f\x8b\x08";

bool is_gzip(std::string_view bytes) { return bytes.starts_with(magic); }

std::string gunzip(std::string_view bytes, const std::string& name, std::size_t limit) {
  if (!is_gzip(bytes) || bytes.size() < 18) throw InputError(name, ": is not a whole gzip file");
  // The last four bytes state the size. They are noise in a file that was cut short, so they only guide the reserve.
  std::uint32_t stated = 0;
  std::memcpy(&stated, bytes.data() + bytes.size() - sizeof stated, sizeof stated);
  const auto too_large = [&] {
    return InputError(name, ": is cut short, or unpacks to more than the limit of ", byte_size(limit));
  };
  if (stated > limit && stated / 1032 <= bytes.size()) throw too_large();
  // The stated size wraps around at 4 GiB, so a lone member that grows well past it is at least that large.
  const bool lone_member = bytes.find(magic, 1) == std::string_view::npos;
  const std::size_t most = lone_member ? std::min(limit, stated + (std::size_t{64} << 20)) : limit;
  std::string unpacked;
  unpacked.reserve(std::min<std::size_t>(stated, 10 * bytes.size()));

  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  std::array<char, 1 << 17> chunk;
  while (true) {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) throw InputError(name, ": the gzip data is cut short");
    if (status != Z_OK && status != Z_STREAM_END) throw InputError(name, ": the gzip data is damaged");
    const std::size_t count = chunk.size() - stream.avail_out;
    if (unpacked.size() + count > most) throw too_large();
    unpacked.append(chunk.data(), count);
    if (status == Z_OK) continue;
    // Gzip files may be joined end to end.
    if (!is_gzip(bytes.substr(bytes.size() - stream.avail_in))) return unpacked;
    inflateReset(&stream);
  }
}

}  // namespace weft
