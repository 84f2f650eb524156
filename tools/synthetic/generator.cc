#include "tools/synthetic/generator.h"

namespace akin {

std::unique_ptr<Generator> Generator::Of(Shape shape, uint64_t seed, bool local) {
  if (shape <= Shape::kKoreanPeople) return PeopleGenerator(shape, seed, local);
  if (shape <= Shape::kInstitutions) return FirmGenerator(shape, seed, local);
  if (shape <= Shape::kKoreanTowns) return AddressGenerator(shape, seed, local);
  return TitleGenerator(shape, seed, local);
}

Cells Generator::Dirty(const Cells& row) {
  Cells copy = row;
  while (copy == row) copy = Rewrite(row);
  return copy;
}

}  // namespace akin
