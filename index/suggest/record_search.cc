#include "index/suggest/record_search.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "index/suggest/aliases.h"
#include "index/suggest/clauses.h"
#include "index/suggest/intersection.h"
#include "index/suggest/placement.h"
#include "index/suggest/readings.h"
#include "index/tokens/layers.h"

namespace akin::suggest {
namespace {

// The cheapest records so far.
class TopHits {
 public:
  explicit TopHits(size_t wanted) : wanted_(wanted) { entries_.reserve(wanted + 1); }

  // Whether a reading of this cost is worth trying.
  bool Admits(Cost cost) const {
    if (entries_.empty()) return true;
    if (entries_.size() == wanted_ && cost > entries_.back().hit.cost) return false;
    return cost <= entries_.front().hit.cost + cost::kMargin;
  }

  void Add(Hit hit, Length length) {
    const Entry entry{hit, length};
    if (entries_.size() == wanted_ && OrderOf(entry) >= OrderOf(entries_.back())) return;
    const auto same = std::ranges::find(entries_, hit.record,
                                        [](const Entry& other) { return other.hit.record; });
    if (same != entries_.end()) {
      if (same->hit.cost <= hit.cost) return;
      entries_.erase(same);
    }
    entries_.insert(std::ranges::upper_bound(entries_, OrderOf(entry), {}, OrderOf), entry);
    if (entries_.size() > wanted_) entries_.pop_back();
  }

  std::vector<Hit> Sorted() const {
    std::vector<Hit> hits(entries_.size());
    std::ranges::transform(entries_, hits.begin(), &Entry::hit);
    return hits;
  }

 private:
  struct Entry {
    Hit hit;
    Length length = 0;
  };

  static std::tuple<Cost, Length, RecordId> OrderOf(const Entry& entry) {
    return {entry.hit.cost, entry.length, entry.hit.record};
  }

  size_t wanted_;
  std::vector<Entry> entries_;
};

// One text, in one layer.
class LayerSearch {
 public:
  LayerSearch(const Index& index, const TokenIndex& layer, const TypedQuery& query,
              const KeyText& text, Budget& budget)
      : index_(PrefixIndex::Of(layer, index.definition(),
                               query.scopes.front() == PrefixIndex::kAnyColumn
                                   ? PrefixIndex::Columns::kTogether
                                   : PrefixIndex::Columns::kApart)),
        clauses_(index_, query.scopes,
                 index.layers().built().attachments().Get<Aliases>(index.definition()), text),
        readings_(clauses_),
        budget_(budget),
        intersection_(index_, budget) {
    if (&layer == &index.layers().built()) {
      hidden_ = index.layers().hidden();
    } else {
      first_record_ = index.layers().built().record_count();
    }
    for (const std::u16string& filter : query.filters) AddFilter(filter);
  }

  void Start(Leniency leniency) {
    if (passes_filters_) readings_.Start(leniency);
  }
  Cost NextCost() const { return readings_.NextCost(); }

  // Adds the first records that fit the next reading, until there are `enough`.
  void SearchNext(Cost surcharge, size_t enough, TopHits& top) {
    const Reading reading = readings_.Next();
    size_t fitting = 0;
    intersection_.Run(reading.clauses, filters_, [&](std::span<const Rank> ranks) {
      for (const Rank rank : ranks) index_.PrefetchPlace(rank);
      for (const Rank rank : ranks) index_.PrefetchForms(rank);
      for (const Rank rank : ranks) {
        const std::span<const Form> forms = index_.FormsAt(rank);
        if (!budget_.Spend(forms.size())) return false;
        const std::optional<Cost> cost = placer_.Place(reading, forms);
        const RecordId record = index_.RecordAt(rank);
        if (!cost || std::ranges::binary_search(hidden_, record)) continue;
        top.Add({surcharge + reading.cost + *cost, first_record_ + record}, index_.LengthAt(rank));
        ++fitting;
      }
      return fitting < enough;
    });
  }

 private:
  void AddFilter(Keys term) {
    const TermTrie& trie = index_.trie();
    const std::optional<TermTrie::Prefix> prefix = trie.Extend({}, term);
    passes_filters_ = passes_filters_ && prefix && trie.IsTerm(*prefix);
    if (!passes_filters_) return;
    const TermRange range{trie.TermsOf(*prefix).begin, trie.TermsOf(*prefix).begin + 1};
    filters_.push_back({.terms = {{range}}, .postings = index_.PostingsOf(range).size()});
  }

  const PrefixIndex& index_;
  std::span<const RecordId> hidden_;
  RecordId first_record_ = 0;
  std::vector<Clause> filters_;
  bool passes_filters_ = true;
  ClauseFinder clauses_;
  ReadingFinder readings_;
  Budget& budget_;
  Intersection intersection_;
  Placer placer_;
};

// One text, in all layers.
class TextSearch {
 public:
  // Each reading of `text` costs `surcharge` more.
  TextSearch(const Index& index, const TypedQuery& query, const KeyText& text, Cost surcharge,
             Budget& budget)
      : surcharge_(surcharge), built_(index, index.layers().built(), query, text, budget) {
    if (const TokenIndex* recent = index.layers().recent()) {
      recent_.emplace(index, *recent, query, text, budget);
    }
  }

  void Run(Leniency leniency, size_t enough, TopHits& top) {
    built_.Start(leniency);
    if (recent_) recent_->Start(leniency);
    for (;;) {
      LayerSearch& next = recent_ && recent_->NextCost() < built_.NextCost() ? *recent_ : built_;
      const Cost cost = next.NextCost();
      if (cost == ReadingFinder::kNoReading || !top.Admits(surcharge_ + cost)) return;
      next.SearchNext(surcharge_, enough, top);
    }
  }

 private:
  Cost surcharge_;
  LayerSearch built_;
  std::optional<LayerSearch> recent_;
};

}  // namespace

std::vector<Hit> FindRecords(const Index& index, const TypedQuery& query, size_t wanted) {
  const size_t enough = 28 + 2 * wanted;
  // The longest list that has no bitmap grows with the table.
  Budget budget(std::max<size_t>(300'000, index.size() / 4) + 500 * enough);
  TopHits top(wanted);
  TextSearch search(index, query, query.text, 0, budget);
  search.Run(Leniency::kAsTyped, enough, top);
  if (!query.retyped.keys.empty() && top.Admits(cost::kWrongKeyboard)) {
    TextSearch(index, query, query.retyped, cost::kWrongKeyboard, budget)
        .Run(Leniency::kAsTyped, enough, top);
  }
  if (top.Admits(cost::kTypo)) search.Run(Leniency::kTypos, enough, top);
  for (const Leniency leniency : {Leniency::kWordOmitted, Leniency::kEndOmitted}) {
    if (top.Admits(cost::kOmission + cost::kOmittedShortWord)) search.Run(leniency, enough, top);
  }
  return top.Sorted();
}

}  // namespace akin::suggest
