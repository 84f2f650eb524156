// The page that `group --report` writes. It keeps the compared values of every row until then.

#ifndef AKIN_CLEANSE_REPORT_GROUP_REPORT_H_
#define AKIN_CLEANSE_REPORT_GROUP_REPORT_H_

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cleanse/report/parts.h"
#include "client/cells.h"
#include "client/row_buffer.h"

namespace akin::cleanse {

class GroupReport {
 public:
  static constexpr std::array kThresholds = {0.6, 0.7, 0.8, 0.9, 1.0};

  struct Member {
    // The position of its canonical row.
    uint32_t canonical = 0;
    double similarity = 0;
    double confidence = 0;
  };

  // `columns` says where the compared values are in a row.
  GroupReport(std::string title, std::vector<ShownColumn> columns)
      : title_(std::move(title)), columns_(std::move(columns)) {}

  // For each row, in order.
  void Add(Cells row, const Member& member);

  // Takes the number of groups at each of kThresholds.
  std::string Page(std::span<const uint32_t> trials) const;

 private:
  struct Group {
    uint32_t canonical = 0;
    uint32_t size = 0;
    // The member that is least like the canonical row.
    uint32_t farthest = 0;
  };

  std::vector<Group> Groups() const;
  Excerpt TextOf(uint32_t row) const;
  Html Thresholds(std::span<const uint32_t> trials) const;
  Html DoubtfulMembers() const;
  Html DoubtfulSingles(const std::vector<Group>& groups) const;
  // Those of several rows for which `rank` is lowest.
  Html ShowGroups(const std::vector<Group>& groups,
                  const std::function<double(const Group&)>& rank) const;

  const std::string title_;
  const std::vector<ShownColumn> columns_;
  RowBuffer texts_;
  std::vector<Member> members_;
  Histogram histogram_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_REPORT_GROUP_REPORT_H_
