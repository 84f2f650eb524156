#include "matcher/align/near_linker.h"

#include <algorithm>
#include <cmath>

namespace akin {
namespace {

// What is left of a number may be its letter or its mark.
Script ScriptOfPiece(std::u16string_view text, Script of_word) {
  if (of_word != Script::kNumber || std::ranges::any_of(text, IsDigit)) return of_word;
  return text.front() < 0x1100 ? Script::kAlphabet : Script::kHangul;
}

// Words of different columns must be very alike, unless both are parts of a person's name.
WordMatch RelateAcross(const Word& a, const Word& b, std::span<const FuzzyColumn> columns) {
  constexpr size_t kShortest = 4;
  constexpr float kLeastTrust = 0.6F;
  constexpr float kLeastTrustInName = 0.4F;
  const FuzzyColumn& from = columns[a.column];
  const FuzzyColumn& to = columns[b.column];
  if (from.kind == ColumnKind::kPerson && to.kind == ColumnKind::kPerson) {
    const WordMatch match = from.rules->Relate(a, b).value_or(Compare(a.spelling, b.spelling));
    const auto [shorter, longer] = std::minmax(a.spelling.length, b.spelling.length);
    if (match.relation == Relation::kPiece)
      return shorter == 1 ? PrefixMatch(1, longer) : WordMatch();
    return match.trust >= kLeastTrustInName ? match : WordMatch();
  }
  const bool could_be_typo =
      a.spelling.length >= kShortest && CountBits(a.spelling.symbols ^ b.spelling.symbols) <= 2;
  if (!could_be_typo || !CanMove(from.kind, to.kind)) return {};
  const WordMatch match = Compare(a.spelling, b.spelling);
  const bool is_slip = match.relation == Relation::kTypo || match.relation == Relation::kSpelling;
  return is_slip && match.trust >= kLeastTrust ? match : WordMatch();
}

}  // namespace

void NearLinker::Gather(const TokenizedRow& row, size_t begin, size_t end,
                        std::span<const Coverage> covers, std::vector<Piece>& pieces) {
  pieces.clear();
  for (size_t i = begin; i < end && pieces.size() < kMostWords; ++i) {
    if (covers[i].open() && row.words[i].spelling.script != Script::kHan) {
      pieces.push_back({.spelling = row.words[i].spelling,
                        .word = static_cast<uint32_t>(i),
                        .whole = &row.words[i]});
    }
  }
}

void NearLinker::Consider(uint32_t a, uint32_t b, const Alignment& alignment) {
  const Piece& x = a_[a];
  const Piece& y = b_[b];
  if (!x.open || !y.open) return;
  // Words may change places, but the pieces of one word may not.
  const bool crosses = x.is_tail != y.is_tail && alignment.AreLinked(x.word, y.word);
  if (crosses && x.spelling.script == Script::kAlphabet) return;
  const std::optional<WordMatch> known =
      x.whole != nullptr && y.whole != nullptr ? rules_->Relate(*x.whole, *y.whole) : std::nullopt;
  const WordMatch match = known ? *known : Compare(x.spelling, y.spelling);
  if (!match) return;
  const bool is_piece = match.relation == Relation::kPiece;
  const size_t length = is_piece ? match.length : std::min(x.spelling.length, y.spelling.length);
  const bool in_step = alignment.AreLinked(x.word, y.word) ||
                       alignment.AreLinked(x.word - size_t{1}, y.word - size_t{1}) ||
                       alignment.AreLinked(x.word + 1, y.word + 1) ||
                       alignment.AreLinked(x.word - size_t{1}, y.word) ||
                       alignment.AreLinked(x.word, y.word - size_t{1});
  // A syllable from inside a word says nothing, unless it carries on where a link left off.
  const size_t scrap_length = x.spelling.script == Script::kHangul ? 3 : 2;
  const bool is_scrap =
      length <= scrap_length &&
      (x.offset > 0 || y.offset > 0 ||
       (is_piece && match.a_begin + match.b_begin > 0 && x.spelling.script == Script::kHangul));
  if (is_scrap && (!in_step || match.relation == Relation::kTypo)) return;
  const float gain = static_cast<float>(length) * match.trust * (is_piece ? 0.95F : 1);
  offers_.push_back({gain + (in_step ? 0.3F : 0), a, b, match});
}

const NearLinker::Offer* NearLinker::BestOffer() {
  std::erase_if(offers_,
                [&](const Offer& offer) { return !a_[offer.a].open || !b_[offer.b].open; });
  return offers_.empty() ? nullptr : &*std::ranges::max_element(offers_, {}, &Offer::gain);
}

// Closes a piece, and opens what lies before and after the text that is taken from it.
Link::End NearLinker::Take(uint32_t index, size_t begin, size_t length,
                           std::vector<Piece>& pieces) {
  pieces[index].open = false;
  const Piece whole = pieces[index];
  const std::u16string_view text = whole.spelling.text();
  Link::End end{whole.word, whole.word, static_cast<uint8_t>(whole.offset + begin), whole.share};
  const auto reopen = [&](size_t from, size_t to) {
    if (whole.spelling.script == Script::kNumber && from < to) {
      if (text[from] == u'-' || text[from] == u'.') ++from;
      if (from < to && (text[to - 1] == u'-' || text[to - 1] == u'.')) --to;
    }
    if (from >= to) return;
    const std::u16string_view rest = text.substr(from, to - from);
    const float share =
        whole.share * static_cast<float>(rest.size()) / static_cast<float>(text.size());
    pieces.push_back({Spelling::Of(rest, ScriptOfPiece(rest, whole.spelling.script)), whole.word,
                      static_cast<uint8_t>(whole.offset + from), share, from > 0});
    end.share -= share;
  };
  reopen(0, begin);
  reopen(begin + length, text.size());
  return end;
}

void NearLinker::Accept(Offer offer, Alignment& alignment) {
  const WordMatch& match = offer.match;
  const bool is_piece = match.relation == Relation::kPiece;
  const auto old_a = static_cast<uint32_t>(a_.size());
  const auto old_b = static_cast<uint32_t>(b_.size());
  Link link{.a = Take(offer.a, match.a_begin, is_piece ? match.length : kMaxWordLength, a_),
            .b = Take(offer.b, match.b_begin, is_piece ? match.length : kMaxWordLength, b_),
            .relation = match.relation,
            .quality = match.quality,
            .trust = match.trust};
  if (link.relation == Relation::kEqual) link.relation = Relation::kPiece;
  alignment.Add(link);
  for (uint32_t a = 0; a < a_.size(); ++a) {
    for (uint32_t b = a < old_a ? old_b : 0; b < b_.size(); ++b) Consider(a, b, alignment);
  }
}

// Gives `end`, which starts its word, the rest of that word, if all of the rest is open.
bool NearLinker::TakeTail(Link::End& end, std::vector<Piece>& pieces) {
  const auto tail = std::ranges::find_if(
      pieces, [&](const Piece& piece) { return piece.open && piece.word == end.first; });
  if (end.offset > 0 || tail == pieces.end() || end.share + tail->share < 0.999F) return false;
  tail->open = false;
  end.share = 1;
  return true;
}

void NearLinker::ReadPiecesAsPrefixes(size_t first_link, const TokenizedRow& a,
                                      const TokenizedRow& b, Alignment& alignment) {
  for (Link& link : std::span(alignment.links).subspan(first_link)) {
    if (link.relation != Relation::kPiece || a.words[link.a.first].is_number() ||
        b.words[link.b.first].is_number()) {
      continue;
    }
    Coverage& in_a = alignment.a[link.a.first];
    Coverage& in_b = alignment.b[link.b.first];
    if (in_a.whole() == in_b.whole()) continue;
    const bool a_is_longer = in_b.whole();
    Link::End& end = a_is_longer ? link.a : link.b;
    const size_t length = (a_is_longer ? a : b).words[end.first].spelling.length;
    const auto kept = static_cast<size_t>(std::lround(end.share * static_cast<float>(length)));
    if (!TakeTail(end, a_is_longer ? a_ : b_)) continue;

    const WordMatch prefix = PrefixMatch(kept, length);
    link.relation = in_a.relation = in_b.relation = prefix.relation;
    link.quality = prefix.quality;
    link.trust = prefix.trust;
    Coverage& longer = a_is_longer ? in_a : in_b;
    longer.share = 1;
    longer.trust = prefix.trust;
    (a_is_longer ? in_b : in_a).trust -= (a_is_longer ? link.b : link.a).share * (1 - prefix.trust);
  }
}

void NearLinker::LinkWithin(size_t column, const WordRules& rules, const TokenizedRow& a,
                            const TokenizedRow& b, Alignment& alignment) {
  Gather(a, a.fields[column].begin, a.fields[column].end, alignment.a, a_);
  if (a_.empty()) return;
  Gather(b, b.fields[column].begin, b.fields[column].end, alignment.b, b_);
  // Where both leave so many words open, they are other prose, and alike only by chance.
  constexpr size_t kMostPairs = 256;
  if (a_.size() * b_.size() > kMostPairs) return;
  rules_ = &rules;
  offers_.clear();
  for (uint32_t i = 0; i < a_.size(); ++i) {
    for (uint32_t j = 0; j < b_.size(); ++j) Consider(i, j, alignment);
  }
  const size_t first_link = alignment.links.size();
  while (const Offer* offer = BestOffer()) Accept(*offer, alignment);
  ReadPiecesAsPrefixes(first_link, a, b, alignment);
}

void NearLinker::LinkAcross(std::span<const FuzzyColumn> columns, const TokenizedRow& a,
                            const TokenizedRow& b, Alignment& alignment) {
  Gather(a, 0, a.words.size(), alignment.a, a_);
  if (a_.empty()) return;
  Gather(b, 0, b.words.size(), alignment.b, b_);
  for (const Piece& x : a_) {
    for (Piece& y : b_) {
      if (!y.open || x.whole->column == y.whole->column) continue;
      const WordMatch match = RelateAcross(*x.whole, *y.whole, columns);
      if (!match) continue;
      alignment.Add({.a = {x.word, x.word},
                     .b = {y.word, y.word},
                     .relation = match.relation,
                     .quality = match.quality,
                     .trust = match.trust,
                     .moved = true});
      y.open = false;
      break;
    }
  }
}

}  // namespace akin
