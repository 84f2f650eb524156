// Reads the dates and times that say when a row was written.

#ifndef AKIN_INDEX_MERGE_TIMESTAMP_H_
#define AKIN_INDEX_MERGE_TIMESTAMP_H_

#include <optional>
#include <string_view>

#include "matcher/kinds/calendar_date.h"

namespace akin {

struct Timestamp {
  // Of a date in any spelling, with or without a time such as "3:05 PM" or "15:05:09.5+09:00".
  static std::optional<Timestamp> Of(std::string_view text);

  // Since 1970 UTC. `day_first` says how to read 03/04/2020. A year of two digits is from 1969 to
  // 2068, as in POSIX.
  double Seconds(bool day_first) const;

  CalendarDate date;
  // In seconds, less the offset of any time zone.
  double time = 0;
};

}  // namespace akin

#endif  // AKIN_INDEX_MERGE_TIMESTAMP_H_
