// Numbers and texts as bytes, the same on every machine.

#ifndef AKIN_INDEX_ENTITIES_CODEC_H_
#define AKIN_INDEX_ENTITIES_CODEC_H_

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace akin {

// A number is a LEB128 varint, a real is the number that has its 32 bits, and a text follows its
// length.
inline void PutNumber(std::string& bytes, uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes.push_back(static_cast<char>(number | 0x80));
  bytes.push_back(static_cast<char>(number));
}

inline void PutReal(std::string& bytes, double real) {
  PutNumber(bytes, std::bit_cast<uint32_t>(static_cast<float>(real)));
}

inline void PutText(std::string& bytes, std::string_view text) {
  PutNumber(bytes, text.size());
  bytes.append(text);
}

// Reads any bytes safely. What is not there reads as zero, or as empty.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  uint64_t Number() {
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && !at_end(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      number |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) break;
    }
    return number;
  }

  // Never infinite, nor NaN.
  float Real() {
    constexpr float kLargest = 1e9;
    const auto real = std::bit_cast<float>(static_cast<uint32_t>(Number()));
    return real >= -kLargest && real <= kLargest ? real : 0;
  }

  std::string_view Text() {
    const uint64_t length = Number();
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(text.size());
    return text;
  }

 private:
  std::string_view rest_;
};

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_CODEC_H_
