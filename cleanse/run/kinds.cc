#include "cleanse/run/kinds.h"

#include <utility>

#include "absl/strings/str_join.h"
#include "cleanse/run/flags.h"

namespace akin::cleanse {

std::string KindText(int kind) { return EnumText(*v1::Kind_descriptor(), kind); }

std::string KindsNote(const std::vector<std::string>& names, const Kinds& kinds) {
  std::vector<std::string> settings;
  for (int i = 0; i < kinds.size() && std::cmp_less(i, names.size()); ++i) {
    settings.push_back(names[i] + "=" + KindText(kinds[i]));
  }
  return settings.empty() ? "" : " Kinds: " + absl::StrJoin(settings, ", ") + ".";
}

std::string KindsNote(const v1::Definition& index, const Kinds& kinds) {
  std::vector<std::string> names;
  for (const v1::Column& column : index.columns()) {
    if (!column.exact()) names.push_back(column.name());
  }
  return KindsNote(names, kinds);
}

}  // namespace akin::cleanse
