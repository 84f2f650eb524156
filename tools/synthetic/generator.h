// Invented rows: clean ones, their near relatives, and dirty copies.

#ifndef AKIN_TOOLS_SYNTHETIC_GENERATOR_H_
#define AKIN_TOOLS_SYNTHETIC_GENERATOR_H_

#include <cstdint>
#include <memory>
#include <string>

#include "tools/synthetic/random.h"

namespace akin {

enum class Shape : uint8_t {
  kCustomers,     // name, street, city, state, zip
  kContacts,      // given, surname, street, city, phone
  kPatients,      // given, surname, born
  kMembers,       // given, surname, email, phone, born, street, zip
  kSubscribers,   // name, email, phone
  kCensus,        // given, middle, surname, year, state
  kRegister,      // given, surname, born, city, state, sex
  kNames,         // name
  kForeignNames,  // name, whose copies are in another script
  kKoreanPeople,  // name, address, phone
  kShops,         // name, street, city
  kOffices,       // name, street, city: a firm has one, and may move
  kFirms,         // name
  kInvoices,      // name, items, amount: a firm's rows share only its name
  kInstitutions,  // affiliation: a department, an institution and a place
  kStreets,       // address
  kKorean,        // address
  kKoreanTowns,   // address, down to the town, whose copies are whole addresses
  kProducts,      // product
  kListings,      // title, as shops write it
  kCatalogue,     // title, description, price
  kPapers,        // title, authors, year, venue
};

// Names are about as unevenly common as real ones.
class Generator {
 public:
  // With `local`, the rows are from one small town, whose few streets recur and whose firms go by
  // their bare names.
  static std::unique_ptr<Generator> Of(Shape shape, uint64_t seed, bool local = false);

  Generator(Shape shape, uint64_t seed, bool local) : shape_(shape), local_(local), random_(seed) {}
  virtual ~Generator() = default;

  virtual Cells Columns() const = 0;
  virtual Cells Fresh() = 0;
  // Another thing that is easily taken for this one: one of the same household, another branch of
  // the same chain, the house next door, or another model.
  virtual Cells Relative(const Cells& row) = 0;
  // The same thing, written otherwise.
  Cells Dirty(const Cells& row);

  Random& random() { return random_; }

 protected:
  // It may leave the row as it is.
  virtual Cells Rewrite(Cells row) = 0;

  Shape shape_;
  bool local_;
  Random random_;
};

std::unique_ptr<Generator> PeopleGenerator(Shape shape, uint64_t seed, bool local);
std::unique_ptr<Generator> FirmGenerator(Shape shape, uint64_t seed, bool local);
std::unique_ptr<Generator> AddressGenerator(Shape shape, uint64_t seed, bool local);
std::unique_ptr<Generator> TitleGenerator(Shape shape, uint64_t seed, bool local);

}  // namespace akin

#endif  // AKIN_TOOLS_SYNTHETIC_GENERATOR_H_
