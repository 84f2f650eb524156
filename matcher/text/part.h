// The parts that a kind of column finds in its values, such as a given name or a house number.

#ifndef AKIN_MATCHER_TEXT_PART_H_
#define AKIN_MATCHER_TEXT_PART_H_

#include <cstdint>

namespace akin {

enum class Part : uint8_t {
  kNone,
  kNoise,  // Says nothing about which thing is meant: The, Apartment.

  kTitle,  // Mr, 님.
  kGiven,
  kMiddle,
  kFamily,
  kGeneration,  // Jr, III.

  kName,
  kLegalForm,
  kTail,      // After the legal form: Ford Motor Company of Canada.
  kSecurity,  // Class A Common Stock.

  kProvince,
  kDistrict,
  kTown,
  kWard,  // The 1 of 신림1동.
  kVillage,
  kChome,  // 丁目.
  kRoad,
  kRoadType,
  kDirection,
  kSideRoad,  // The 34번길 of 완정로34번길.
  kHouse,
  kHouseLetter,
  kLot,
  kBlock,
  kFloor,
  kUnit,
  kBuilding,  // Its name, or any other words among the details.
  kPostcode,
  kReference,  // The district in brackets after a Korean road address.

  kCountryCode,
  kAreaCode,
  kPhone,
  kMailbox,
  kDomain,
  kDate,
  kUnorderedDate,  // Its day and month may be the other way round.
  kYear,
  kMonth,
  kDay,
  kCode,
  kAmount,
  kCoordinate,

  // A word that only helps a search find its row, such as an acronym. It is never compared.
  kSearchTerm,

  // These are what a finding is about. Only kSize also labels words.
  kAddress,
  kModel,
  kSize,
  kVariant,
  kContrast,
  kNumbering,
  kCount,
};

// What a word of this part counts for, beside an ordinary word that is as rare.
constexpr float WeightOf(Part part) {
  switch (part) {
    case Part::kNoise:
    case Part::kTitle:
    case Part::kCountryCode:
    case Part::kSecurity:
      return 0.02F;
    case Part::kWard:
    case Part::kBuilding:
    case Part::kReference:
    case Part::kLegalForm:
    case Part::kDomain:
    case Part::kAreaCode:
      return 0.3F;
    case Part::kTail:
    case Part::kBlock:
    case Part::kFloor:
      return 0.6F;
    default:
      return 1;
  }
}

// Whether the part says where in a building an address is.
constexpr bool IsDetail(Part part) { return part >= Part::kBlock && part <= Part::kBuilding; }

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_PART_H_
