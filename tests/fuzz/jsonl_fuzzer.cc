// JSON Lines, and compression. An input is a byte of options, three of damage, and then the file.

#include <array>

#include "tests/fuzz/tables.h"

namespace akin::fuzz {

void Fuzz(std::string_view input) {
  constexpr std::array kOutputs = {"out.jsonl", "out.jsonl.gz", "out.jsonl.zst"};
  const size_t output = TakeByte(input) % kOutputs.size();
  std::string_view damage = input.substr(0, 3);
  input.remove_prefix(damage.size());
  const std::optional<Table> table = ReadChecked(WriteScratch("in.jsonl", input), {});
  if (!table || table->header.empty() || table->rows.empty()) return;
  CheckRoundTrip(*table, kOutputs[output], {});
  if (output == 0) return;

  // Compressed files have checksums, so damage must never pass for other rows.
  std::string bytes = ReadFile(ScratchPath(kOutputs[output]));
  TakeDamage(damage, bytes);
  const std::optional<Table> damaged = ReadChecked(WriteScratch(kOutputs[output], bytes), {});
  FUZZ_CHECK(!damaged || damaged->rows == table->rows);
}

}  // namespace akin::fuzz
