// TokenIndex::Build().

#include <algorithm>
#include <numeric>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "index/tokens/token_index.h"
#include "matcher/model/rarity.h"

namespace akin {
namespace {

constexpr size_t kRowsPerChunk = 4096;

// Numbers words in the order in which it meets them.
class Dictionary {
 public:
  TermId Add(uint64_t hash, Spelling spelling) {
    const auto [entry, is_new] =
        ids_.try_emplace(hash, Entry{static_cast<TermId>(terms_.size()), spelling.script});
    auto& [id, script] = entry->second;
    if (is_new) {
      spelling = Spelling::Of(spelling.text(), spelling.script);
      terms_.push_back({.hash = hash,
                        .pairs = spelling.pairs,
                        .symbols = spelling.symbols,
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
    return {&symbols_[term.offset], term.pairs, term.symbols, term.length, term.script};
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
    AKIN_RETURN_IF_ERROR(SortTerms());
    FindRecords();
    AKIN_RETURN_IF_ERROR(PackRecords());
    Invert();
    for (TermId term = 0; term < terms_.size(); ++term) {
      const size_t records = index_->postings_[term].size();
      terms_[term].rarity = larger == nullptr ? RarityOf(records, index_->record_count())
                                              : RarityIn(*larger, terms_[term].hash, records);
      terms_[term].records = std::min<size_t>(records, UINT16_MAX);
    }
    index_->vocabulary_ = Vocabulary(std::move(terms_), std::move(symbols_));
    index_->Finish();
    return std::move(index_);
  }

 private:
  absl::Status ReadChunk(size_t begin, size_t end, RowReader& reader, Chunk& chunk) {
    Dictionary& dictionary = dictionaries_[chunk.worker];
    for (size_t row = begin; row < end; ++row) {
      AKIN_RETURN_IF_ERROR(reader.Read(index_->row(row), row + 1));
      const TokenizedRow& tokenized = reader.tokenized();
      if (!reader.blank()) keyed_[row] = {reader.key(), static_cast<uint32_t>(row)};
      for (const Word& word : tokenized.words) dictionary.Prefetch(word.hash);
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
    std::vector<std::optional<RowReader>> readers(dictionaries_.size());
    const auto read = [&](size_t worker, size_t begin, size_t end) {
      if (!readers[worker]) readers[worker].emplace(definition_, RowReader::Cells::kForIndex);
      Chunk& chunk = chunks_[begin / kRowsPerChunk];
      chunk.worker = worker;
      chunk.status = ReadChunk(begin, end, *readers[worker], chunk);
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
    Dictionary all;
    for (const Dictionary& dictionary : dictionaries_) {
      if (all.size() + dictionary.size() > PackedRecord::kMostTerms ||
          all.symbol_count() + dictionary.symbol_count() > kMostSymbols) {
        return TooLarge("distinct words", all.size());
      }
      std::vector<TermId>& ids = term_ids_.emplace_back();
      for (TermId id = 0; id < dictionary.size(); ++id) {
        ids.push_back(all.Add(dictionary[id].hash, dictionary.SpellingOf(id)));
      }
    }
    dictionaries_.clear();

    std::vector<TermId> order(all.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](TermId id) { return all.SpellingOf(id).text(); });
    std::vector<TermId> rank(all.size());
    terms_ = ReserveHuge<Vocabulary::Term>(all.size());
    symbols_.reserve(all.symbol_count());
    for (const TermId id : order) {
      rank[id] = terms_.size();
      terms_.emplace_back(all[id]).offset = symbols_.size();
      std::ranges::copy(all.SpellingOf(id).text(), std::back_inserter(symbols_));
    }
    for (std::vector<TermId>& ids : term_ids_) {
      for (TermId& id : ids) id = rank[id];
    }
    return absl::OkStatus();
  }

  void FindRecords() {
    std::erase_if(keyed_, [](const KeyedRow& keyed) { return keyed.row == KeyedRow::kBlank; });
    std::ranges::sort(keyed_, [&](const KeyedRow& a, const KeyedRow& b) {
      if (a.key != b.key) return a.key < b.key;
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

  absl::Status PackRecords() {
    const size_t records = index_->record_count();
    const auto chunk_of = [&](size_t record) -> const Chunk& {
      return chunks_[index_->RowsOf(record).front() / kRowsPerChunk];
    };
    const auto cells_of = [&](size_t record) {
      const Chunk& chunk = chunk_of(record);
      const size_t row = index_->RowsOf(record).front() % kRowsPerChunk;
      return std::span(chunk.cells).first(chunk.starts[row + 1]).subspan(chunk.starts[row]);
    };
    auto starts = ArrayOf<uint32_t>(records + 1);
    for (size_t record = 0; record < records; ++record) {
      starts[record + 1] = starts[record] + cells_of(record).size();
    }
    auto cells = ArrayOf<uint32_t>(starts.back());
    auto labels = ArrayOf<uint8_t>(starts.back());
    const auto pack = [&](size_t /*worker*/, size_t begin, size_t end) {
      for (size_t record = begin; record < end; ++record) {
        const Chunk& chunk = chunk_of(record);
        const std::span<const uint32_t> own = cells_of(record);
        std::ranges::copy(own, cells.begin() + starts[record]);
        std::copy_n(chunk.labels.begin() + (own.data() - chunk.cells.data()), own.size(),
                    labels.begin() + starts[record]);
      }
      for (size_t record = begin; record < end; ++record) {
        const std::vector<TermId>& ids = term_ids_[chunk_of(record).worker];
        const auto packed = std::span(cells).first(starts[record + 1]).subspan(starts[record]);
        PackedRecord::ForEachField(packed, [&](uint32_t, std::span<uint32_t> words) {
          for (uint32_t& cell : words) {
            cell = PackedRecord::Cell(ids[PackedRecord::TermOf(cell)], PackedRecord::FlagsOf(cell));
          }
        });
      }
    };
    AKIN_RETURN_IF_ERROR(ParallelFor(records, kRowsPerChunk, work_, pack));
    chunks_.clear();
    index_->records_ = {std::move(starts), std::move(cells)};
    index_->labels_ = std::move(labels);
    return absl::OkStatus();
  }

  void Invert() {
    auto of_record = ArrayOf<Signature>(index_->record_count());
    index_->postings_ = Lists<RecordId>::Collect(terms_.size(), [&](auto add) {
      std::vector<RecordId> last(terms_.size(), UINT32_MAX);
      for (RecordId record = 0; record < of_record.size(); ++record) {
        PackedRecord::ForEachTerm(index_->Packed(record), [&](TermId term) {
          if (std::exchange(last[term], record) != record) add(term, record);
          of_record[record] |= SignatureOf(term);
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
