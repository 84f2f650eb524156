// Text in other encodings than UTF-8, through ICU. Nothing is guessed, and nothing is replaced.

#ifndef AKIN_TABLE_CORE_ENCODING_H_
#define AKIN_TABLE_CORE_ENCODING_H_

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

struct UConverter;

namespace akin {

// Converts one stream, which may be cut anywhere.
class Transcoder {
 public:
  // Takes the names that ICU knows. All those of Korean Windows mean its code page 949.
  static absl::StatusOr<std::unique_ptr<Transcoder>> Open(const std::string& from,
                                                          const std::string& to);

  // Appends to `out`. Gives false at the first thing that cannot be converted, having appended all
  // that came before it. `last` ends the stream.
  bool Convert(std::string_view in, bool last, std::string& out);

  // After a failure: the character that the target lacks, in UTF-8.
  std::string Lacking() const;

 private:
  using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

  static absl::StatusOr<Converter> OpenConverter(const std::string& name);
  Transcoder(Converter from, Converter to) : from_(std::move(from)), to_(std::move(to)) {}

  bool Pump(std::string_view in, bool last, std::string& out);

  Converter from_;
  Converter to_;
  std::array<char16_t, 1024> pivot_{};
  char16_t* pivot_source_ = pivot_.data();
  char16_t* pivot_target_ = pivot_.data();
};

bool IsUtf8(std::string_view text);

// Removes a byte order mark from the start of `bytes`, and gives the encoding that it stands for.
std::optional<std::string> TakeByteOrderMark(std::string_view& bytes);

}  // namespace akin

#endif  // AKIN_TABLE_CORE_ENCODING_H_
