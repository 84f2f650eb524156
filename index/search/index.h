// A reference table that answers fuzzy lookups.

#ifndef AKIN_INDEX_SEARCH_INDEX_H_
#define AKIN_INDEX_SEARCH_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "index/search/answer.h"
#include "index/tokens/definition.h"

namespace akin {

class Layers;
class TokenIndex;

// Immutable, and safe to use from any number of threads. No answer depends on the order of the
// reference rows, on the other inputs or on the number of threads.
class Index {
 public:
  // Changes whenever an image of one release must not be opened by the next.
  static constexpr uint32_t kImageVersion = 4;

  // Each row has a cell for each name in the header. INVALID_ARGUMENT names a row that does not, or
  // whose compared value is too long or is not UTF-8. The kinds of the columns are detected, unless
  // Definition::profiles has them.
  static absl::StatusOr<std::shared_ptr<const Index>> Build(Definition definition, Rows rows,
                                                            const Work& work = {});

  // Serves `image` in place, and holds `owner` for as long. `image` is what Image() gave, joined
  // and aligned to 64 bytes; the caller has checked that it is intact. `definition` is the
  // definition() of the index that gave it, but for the calibration.
  static absl::StatusOr<std::shared_ptr<const Index>> Open(Definition definition,
                                                           std::span<const std::byte> image,
                                                           std::shared_ptr<const void> owner);

  ~Index();

  // The whole index, rows included, as pieces to write one after another. Valid while it lives.
  std::vector<std::span<const std::byte>> Image() const;

  // The same index with another calibration. It shares this one's memory.
  std::shared_ptr<const Index> With(Calibration calibration) const;

  // The index less the rows `removed`, which must be among its own byte for byte, and with `added`.
  // It shares this one's memory, and takes time in proportion to pending(). The columns keep their
  // kinds, but for provisional ones if the index is built afresh.
  absl::StatusOr<std::shared_ptr<const Index>> Change(const Rows& removed, const Rows& added,
                                                      const Work& work = {}) const;

  // How many rows have changed since it was built. Lookups find them at once, but weigh words by
  // how rare they were at the build. With none, it answers as a fresh build does, and only then may
  // it be grouped or tuned, or asked for Image(), row() or tokens().
  size_t pending() const;

  // The same rows, built afresh. Provisional kinds are detected again.
  absl::StatusOr<std::shared_ptr<const Index>> Compact(const Work& work = {}) const;

  const Definition& definition() const;
  size_t size() const;
  Row row(size_t i) const;

  // The row that has this value in Definition::key. The first call takes a pass over the rows.
  std::optional<Row> FindRow(std::string_view key) const;

  // Each input has a cell for each of Definition::columns. Gives an answer for each input, valid
  // while the index lives.
  absl::StatusOr<std::vector<Answer>> Lookup(const Rows& inputs, const LookupOptions& options,
                                             const Work& work = {}) const;

  const Layers& layers() const { return *layers_; }
  const TokenIndex& tokens() const;

 private:
  class Searchers;

  static std::shared_ptr<const Index> Of(Definition definition, const Layers& layers);
  Index(std::shared_ptr<Searchers> searchers, const Layers& layers);

  // Shared by the versions that have one definition and one built layer.
  std::shared_ptr<Searchers> searchers_;
  std::unique_ptr<const Layers> layers_;
};

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_INDEX_H_
