// Invented rows: clean ones, their near relatives, and dirty copies.

#ifndef AKIN_TOOLS_SYNTHETIC_GENERATOR_H_
#define AKIN_TOOLS_SYNTHETIC_GENERATOR_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace akin {

enum class Shape : uint8_t {
  kCustomers,  // name, street, city, state, zip
  kContacts,   // given, surname, street, city, phone
  kPatients,   // given, surname, born
  kShops,      // name, street, city
  kStreets,    // address
  kKorean,     // address
  kProducts,   // product
};

using Cells = std::vector<std::string>;

// Names are made of syllables, and are about as unevenly common as real ones. The same seed gives
// the same rows on every machine.
class Generator {
 public:
  // With `local`, the rows are from one small town, whose few streets recur.
  Generator(Shape shape, uint64_t seed, bool local = false)
      : shape_(shape), local_(local), random_(seed) {}

  Cells Columns() const;
  Cells Fresh();
  // Another thing that is easily taken for this one: one of the same household, another branch of
  // the same chain, the house next door, or another model.
  Cells Relative(const Cells& row);
  // The same thing, written otherwise.
  Cells Dirty(const Cells& row);

  size_t Below(size_t limit) { return random_() % limit; }
  bool Chance(double probability) { return Unit() < probability; }

 private:
  double Unit() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  size_t Rank(size_t ranks);

  std::string HouseNumber();
  std::string Street();
  std::string Date();
  std::string KoreanRoad();
  std::string KoreanNumber();
  std::string Product();
  std::string Variant(const std::string& product);
  std::string Typo(std::string word);
  std::string Spoil(const std::string& value, bool is_name);
  std::string SpoilKorean(const std::string& address);

  Shape shape_;
  bool local_;
  std::mt19937_64 random_;
};

}  // namespace akin

#endif  // AKIN_TOOLS_SYNTHETIC_GENERATOR_H_
