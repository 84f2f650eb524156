// TokenIndex::Build().

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/numeric/int128.h"
#include "absl/strings/str_cat.h"
#include "base/processor.h"
#include "base/status.h"
#include "index/tokens/token_index.h"
#include "matcher/model/rarity.h"

namespace akin {
namespace {

constexpr size_t kRowsPerChunk = 4096;

// Numbers words in the order in which it meets them. Their spellings are bare.
class Dictionary {
 public:
  TermId Add(uint64_t hash, Spelling spelling) {
    const auto [entry, is_new] =
        ids_.try_emplace(hash, Entry{static_cast<TermId>(terms_.size()), spelling.script});
    auto& [id, script] = entry->second;
    if (is_new) {
      terms_.push_back({.hash = hash,
                        .offset = static_cast<uint32_t>(symbols_.size()),
                        .length = spelling.length,
                        .script = spelling.script});
      symbols_.append(spelling.text());
    }
    // Columns with other options can read one text as two scripts. Row order must not pick one.
    if (spelling.script > script) terms_[id].script = script = spelling.script;
    return id;
  }

  void Prefetch(uint64_t hash) const { ids_.prefetch(hash); }
  size_t size() const { return terms_.size(); }
  size_t symbol_count() const { return symbols_.size(); }
  const Vocabulary::Term& operator[](TermId id) const { return terms_[id]; }

  Spelling SpellingOf(TermId id) const {
    const Vocabulary::Term& term = terms_[id];
    return Spelling::Bare({&symbols_[term.offset], term.length}, term.script);
  }

 private:
  // The script is here too, so that a known word costs one cache miss and not two.
  struct Entry {
    TermId id = kNoTerm;
    Script script = Script::kAlphabet;
  };

  absl::flat_hash_map<uint64_t, Entry> ids_;
  std::vector<Vocabulary::Term> terms_;
  std::u16string symbols_;
};

// The packed words of a run of rows, numbered by the dictionary of the worker that read them.
struct Chunk {
  size_t worker = 0;
  std::vector<uint32_t> cells;
  std::vector<uint8_t> labels;
  std::vector<uint32_t> starts = {0};
  absl::Status status;
};

struct KeyedRow {
  static constexpr uint32_t kBlank = UINT32_MAX;

  RecordKey key;
  uint32_t row = kBlank;
};

// Sorts by `number_of`, which is quick, and then the items that have the same number by `less`.
template <typename T, typename NumberOf, typename Less>
void SortByNumber(std::vector<T>& items, NumberOf number_of, Less less) {
  boost::sort::pdqsort_branchless(items.begin(), items.end(), [&](const T& a, const T& b) {
    return number_of(a) < number_of(b);
  });
  for (auto begin = items.begin(), end = begin; begin != items.end(); begin = end) {
    while (end != items.end() && number_of(*end) == number_of(*begin)) ++end;
    if (end - begin > 1) std::sort(begin, end, less);
  }
}

// By the terms' texts. Most comparisons need only their first symbols, which are kept at hand.
std::vector<TermId> InOrder(const Dictionary& dictionary) {
  struct Start {
    uint64_t symbols = 0;
    TermId term = kNoTerm;
  };
  constexpr size_t kSymbols = sizeof(uint64_t) / sizeof(char16_t);
  std::vector<Start> starts(dictionary.size());
  for (TermId term = 0; term < starts.size(); ++term) {
    const std::u16string_view text = dictionary.SpellingOf(term).text();
    starts[term].term = term;
    for (size_t i = 0; i < kSymbols; ++i)
      starts[term].symbols = starts[term].symbols << 16 | (i < text.size() ? text[i] : 0);
  }
  SortByNumber(
      starts, [](Start start) { return start.symbols; },
      [&](Start a, Start b) {
        return dictionary.SpellingOf(a.term).text() < dictionary.SpellingOf(b.term).text();
      });
  std::vector<TermId> order(starts.size());
  std::ranges::transform(starts, order.begin(), &Start::term);
  return order;
}

// The counts are not added, since a changed row is in both indexes.
float RarityIn(const TokenIndex& larger, uint64_t hash, size_t recent_records) {
  const float rarity = RarityOf(recent_records, larger.record_count());
  const TermId term = larger.vocabulary().Find(hash);
  return term == kNoTerm ? rarity : std::min(rarity, larger.vocabulary()[term].rarity);
}

absl::Status TooLarge(const char* what, size_t most) {
  return absl::ResourceExhaustedError(absl::StrCat("the table has over ", most, " ", what,
                                                   ", which is more than one index holds."));
}

}  // namespace

class TokenIndexBuilder {
 public:
  TokenIndexBuilder(const Definition& definition, Rows rows, const Work& work)
      : definition_(definition), work_(work), index_(std::make_shared<TokenIndex>()) {
    const auto owned = std::make_shared<const Rows>(std::move(rows));
    index_->row_bytes_.View(std::as_bytes(owned->bytes()));
    index_->row_offsets_.View(std::as_bytes(owned->offsets()));
    index_->owner_ = owned;
  }

  absl::StatusOr<std::shared_ptr<const TokenIndex>> Build(const TokenIndex* larger) && {
    AKIN_RETURN_IF_ERROR(ReadRows());
    absl::Status sorted;
    AKIN_RETURN_IF_ERROR(SideBySide([&] { sorted = SortTerms(); }, [&] { FindRecords(); }));
    AKIN_RETURN_IF_ERROR(sorted);
    AKIN_RETURN_IF_ERROR(PackRecords());
    // The vocabulary takes over the terms where they lie, and they get their counts afterwards.
    const std::span<Vocabulary::Term> terms = terms_;
    AKIN_RETURN_IF_ERROR(SideBySide(
        [&] { Invert(terms.size()); },
        [&] { index_->vocabulary_ = Vocabulary(std::move(terms_), std::move(symbols_)); }));
    for (TermId term = 0; term < terms.size(); ++term) {
      const size_t records = index_->postings_[term].size();
      terms[term].rarity = larger == nullptr ? RarityOf(records, index_->record_count())
                                             : RarityIn(*larger, terms[term].hash, records);
      terms[term].records = std::min<size_t>(records, UINT16_MAX);
    }
    index_->Finish();
    return std::move(index_);
  }

 private:
  // One row is read while the words of the row before are fetched from the dictionary.
  using Readers = std::array<std::optional<RowReader>, 2>;

  // On two threads, if the table is large enough for that to pay.
  absl::Status SideBySide(absl::FunctionRef<void()> one, absl::FunctionRef<void()> other) const {
    const size_t grain = index_->row_count() > kRowsPerChunk ? 1 : 2;
    return ParallelFor(2, grain, work_, [&](size_t /*worker*/, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) i == 0 ? one() : other();
    });
  }

  void Pack(const TokenizedRow& tokenized, Chunk& chunk) {
    Dictionary& dictionary = dictionaries_[chunk.worker];
    for (size_t field = 0; field < tokenized.fields.size(); ++field) {
      chunk.cells.push_back(PackedRecord::Head(tokenized.fields[field]));
      chunk.labels.push_back(tokenized.fields[field].column);
      for (const Word& word : tokenized.WordsOf(field)) {
        chunk.labels.push_back(static_cast<uint8_t>(word.part));
        chunk.cells.push_back(
            PackedRecord::Cell(dictionary.Add(word.hash, word.spelling), word.flags));
      }
    }
    chunk.starts.push_back(chunk.cells.size());
  }

  absl::Status ReadChunk(size_t begin, size_t end, Readers& readers, Chunk& chunk) {
    for (size_t row = begin; row < end; ++row) {
      std::optional<RowReader>& reader = readers[row % 2];
      if (!reader) reader.emplace(definition_, RowReader::Cells::kForIndex);
      AKIN_RETURN_IF_ERROR(reader->Read(index_->row(row), row + 1));
      if (!reader->blank()) keyed_[row] = {reader->key(), static_cast<uint32_t>(row)};
      for (const Word& word : reader->tokenized().words)
        dictionaries_[chunk.worker].Prefetch(word.hash);
      if (row > begin) Pack(readers[(row - 1) % 2]->tokenized(), chunk);
    }
    Pack(readers[(end - 1) % 2]->tokenized(), chunk);
    chunk.cells.shrink_to_fit();
    chunk.labels.shrink_to_fit();
    return absl::OkStatus();
  }

  absl::Status ReadRows() {
    const size_t rows = index_->row_count();
    if (rows >= KeyedRow::kBlank) return TooLarge("rows", KeyedRow::kBlank);
    keyed_ = ArrayOf<KeyedRow>(rows);
    chunks_.resize((rows + kRowsPerChunk - 1) / kRowsPerChunk);
    dictionaries_.resize(std::min(work_.ThreadCount(), chunks_.size()));
    std::vector<Readers> readers(dictionaries_.size());
    const auto read = [&](size_t worker, size_t begin, size_t end) {
      Chunk& chunk = chunks_[begin / kRowsPerChunk];
      chunk.worker = worker;
      chunk.status = ReadChunk(begin, end, readers[worker], chunk);
    };
    AKIN_RETURN_IF_ERROR(ParallelFor(rows, kRowsPerChunk, work_, read));
    size_t cells = 0;
    for (const Chunk& chunk : chunks_) {
      AKIN_RETURN_IF_ERROR(chunk.status);
      cells += chunk.cells.size();
    }
    return cells < UINT32_MAX ? absl::OkStatus() : TooLarge("words", UINT32_MAX);
  }

  // Joins the workers' dictionaries, and numbers the terms in the order of their texts.
  absl::Status SortTerms() {
    constexpr size_t kMostSymbols = UINT32_MAX / 2;
    constexpr TermId kAhead = 8;
    if (dictionaries_.empty()) return absl::OkStatus();
    Dictionary all = std::exchange(dictionaries_.front(), {});
    std::vector<TermId>& first_ids = term_ids_.emplace_back(all.size());
    std::iota(first_ids.begin(), first_ids.end(), 0);
    for (const Dictionary& dictionary : dictionaries_) {
      if (all.size() + dictionary.size() > PackedRecord::kMostTerms ||
          all.symbol_count() + dictionary.symbol_count() > kMostSymbols) {
        return TooLarge("distinct words", all.size());
      }
      if (&dictionary == &dictionaries_.front()) continue;
      std::vector<TermId>& ids = term_ids_.emplace_back();
      for (TermId id = 0; id < dictionary.size(); ++id) {
        if (id + kAhead < dictionary.size()) all.Prefetch(dictionary[id + kAhead].hash);
        ids.push_back(all.Add(dictionary[id].hash, dictionary.SpellingOf(id)));
      }
    }
    dictionaries_.clear();

    std::vector<TermId> rank(all.size());
    terms_ = ReserveHuge<Vocabulary::Term>(all.size());
    symbols_ = ReserveHuge<char16_t>(all.symbol_count());
    for (const TermId id : InOrder(all)) {
      const Spelling spelling = Spelling::Of(all.SpellingOf(id).text(), all[id].script);
      rank[id] = terms_.size();
      Vocabulary::Term& term = terms_.emplace_back(all[id]);
      term.pairs = spelling.pairs;
      term.symbols = spelling.symbols;
      term.offset = symbols_.size();
      symbols_.insert(symbols_.end(), spelling.text().begin(), spelling.text().end());
    }
    for (std::vector<TermId>& ids : term_ids_) {
      for (TermId& id : ids) id = rank[id];
    }
    return absl::OkStatus();
  }

  void FindRecords() {
    std::erase_if(keyed_, [](const KeyedRow& keyed) { return keyed.row == KeyedRow::kBlank; });
    SortByNumber(
        keyed_,
        [](const KeyedRow& keyed) { return absl::MakeUint128(keyed.key.exact, keyed.key.fuzzy); },
        [&](const KeyedRow& a, const KeyedRow& b) {
          const Row x = index_->row(a.row);
          const Row y = index_->row(b.row);
          return x.packed() == y.packed() ? a.row < b.row : x.Precedes(y);
        });
    std::vector<RecordKey> keys;
    std::vector<uint32_t> starts;
    std::vector<uint32_t> rows;
    keys.reserve(keyed_.size());
    rows.reserve(keyed_.size());
    for (const KeyedRow& keyed : std::exchange(keyed_, {})) {
      if (keys.empty() || keys.back() != keyed.key) {
        keys.push_back(keyed.key);
        starts.push_back(rows.size());
      }
      rows.push_back(keyed.row);
    }
    starts.push_back(rows.size());
    index_->keys_ = std::move(keys);
    index_->members_ = {std::move(starts), std::move(rows)};
  }

  // Goes through the rows in their order and scatters them, which waits less than gathering them.
  absl::Status PackRecords() {
    constexpr size_t kAhead = 8;
    const size_t records = index_->record_count();
    // First the number of each row's cells, and then where they go.
    auto places = ReserveHuge<uint32_t>(index_->row_count());
    for (const Chunk& chunk : chunks_) {
      for (size_t i = 1; i < chunk.starts.size(); ++i)
        places.push_back(chunk.starts[i] - chunk.starts[i - 1]);
    }
    std::vector<bool> is_first(places.size());
    auto starts = ArrayOf<uint32_t>(records + 1);
    for (size_t record = 0; record < records; ++record) {
      const uint32_t row = index_->RowsOf(record).front();
      is_first[row] = true;
      starts[record + 1] = starts[record] + std::exchange(places[row], starts[record]);
    }
    auto cells = ArrayOf<uint32_t>(starts.back());
    auto labels = ArrayOf<uint8_t>(starts.back());
    const auto pack = [&](size_t /*worker*/, size_t begin, size_t end) {
      Chunk chunk = std::move(chunks_[begin / kRowsPerChunk]);
      const std::vector<TermId>& ids = term_ids_[chunk.worker];
      PackedRecord::ForEachField(std::span(chunk.cells), [&](uint32_t, std::span<uint32_t> words) {
        for (uint32_t& cell : words)
          cell = PackedRecord::Cell(ids[PackedRecord::TermOf(cell)], PackedRecord::FlagsOf(cell));
      });
      for (size_t row = begin; row < end; ++row) {
        if (const size_t later = row + kAhead; later < end && is_first[later]) {
          PrefetchLine(cells.data() + places[later]);
          PrefetchLine(labels.data() + places[later]);
        }
        if (!is_first[row]) continue;
        const uint32_t from = chunk.starts[row - begin];
        const uint32_t count = chunk.starts[row - begin + 1] - from;
        std::copy_n(chunk.cells.data() + from, count, cells.data() + places[row]);
        std::copy_n(chunk.labels.data() + from, count, labels.data() + places[row]);
      }
    };
    AKIN_RETURN_IF_ERROR(ParallelFor(places.size(), kRowsPerChunk, work_, pack));
    chunks_.clear();
    index_->records_ = {std::move(starts), std::move(cells)};
    index_->labels_ = std::move(labels);
    return absl::OkStatus();
  }

  void Invert(size_t terms) {
    index_->ChooseBitsPerTerm();
    auto of_record = ArrayOf<Signature>(index_->record_count());
    for (RecordId record = 0; record < of_record.size(); ++record) {
      PackedRecord::ForEachTerm(index_->Packed(record), [&](TermId term) {
        of_record[record] |= index_->SignatureOf(term);
      });
    }
    index_->postings_ = Lists<RecordId>::Collect(terms, [&](auto add) {
      std::vector<RecordId> last(terms, UINT32_MAX);
      for (RecordId record = 0; record < of_record.size(); ++record) {
        PackedRecord::ForEachTerm(index_->Packed(record), [&](TermId term) {
          if (std::exchange(last[term], record) != record) add(term, record);
        });
      }
    });
    auto signatures = ReserveHuge<Signature>(index_->postings_.items.size());
    for (const RecordId record : index_->postings_.items.all()) {
      signatures.push_back(of_record[record]);
    }
    index_->signatures_ = std::move(signatures);
  }

  const Definition& definition_;
  const Work& work_;
  std::shared_ptr<TokenIndex> index_;
  std::vector<Dictionary> dictionaries_;
  std::vector<Chunk> chunks_;
  std::vector<KeyedRow> keyed_;
  // For each worker, the final id of each term of its dictionary.
  std::vector<std::vector<TermId>> term_ids_;
  std::vector<Vocabulary::Term> terms_;
  std::vector<char16_t> symbols_;
};

absl::StatusOr<std::shared_ptr<const TokenIndex>> TokenIndex::Build(const Definition& definition,
                                                                    Rows rows, const Work& work,
                                                                    const TokenIndex* larger) {
  return TokenIndexBuilder(definition, std::move(rows), work).Build(larger);
}

}  // namespace akin
