// Invented addresses, for the rows of people and shops too.

#ifndef AKIN_TOOLS_SYNTHETIC_ADDRESSES_H_
#define AKIN_TOOLS_SYNTHETIC_ADDRESSES_H_

#include <string>

#include "tools/synthetic/random.h"

namespace akin {

// 12 Brale Road Flat 3. With `local`, one of a few streets.
std::string InventStreet(Random& random, bool local);
// The house or the flat next door.
std::string NextDoor(Random& random, const std::string& street);
std::string RewriteStreet(Random& random, const std::string& street);

// A province, a district, a road and a building.
std::string InventKoreanAddress(Random& random, bool local);
// As people type it, without any details.
std::string RewriteKoreanAddress(Random& random, const std::string& address);

}  // namespace akin

#endif  // AKIN_TOOLS_SYNTHETIC_ADDRESSES_H_
