#include "text/export/probes.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/random.hpp"
#include "text/doubt/model.hpp"
#include "text/doubt/shape.hpp"
#include "text/language/operators.hpp"

namespace ostend::text {
namespace {

using core::Texts;
using std::size_t;
using std::string;
using std::string_view;

constexpr const char* common_words =
    "of the at utc gmt kg mg lb lbs oz km cm mm mi ft in ml mph kb mb gb tb ms sec min hr hrs hour "
    "hours minute minutes second seconds day days week weeks usd eur gbp thousand million billion "
    "yes no true false";

class Prober {
 public:
  explicit Prober(const Rule& rule) : runner_(rule), cells_(rule.columns().size(), absent_cell) {}

  Guess judge(const Texts& row) {
    for (size_t at = 0; at < row.size(); ++at)
      cells_[at] = row[at] == absent_text ? absent_cell : row[at];
    return runner_.apply(cells_);
  }

 private:
  RuleRunner runner_;
  std::vector<string_view> cells_;
};

Texts tokens_of(string_view text) {
  Texts tokens;
  for (size_t at = 0; at < text.size(); at += tokens.back().size()) {
    tokens.emplace_back(text.substr(at, token_end(text, at) - at));
  }
  return tokens;
}

string joined(const Texts& tokens) {
  string text;
  for (const string& token : tokens) text += token;
  return text;
}

/// Other letters and digits of the same kinds. With that chance, a number is such as dates have.
string redrawn(string token, Random& random, double dated = 0.7) {
  for (char& c : token) {
    const char first = is_digit(c)              ? '0'
                       : absl::ascii_isupper(c) ? 'A'
                       : absl::ascii_islower(c) ? 'a'
                                                : c;
    if (absl::ascii_isalnum(c)) c = static_cast<char>(first + random.below(first == '0' ? 10 : 26));
  }
  if (token.empty() || !is_digit(token[0]) || !random.chance(dated)) return token;
  string small = std::to_string(100 + random.between(1, random.chance(0.6) ? 12 : 28)).substr(1);
  const string year = std::to_string(random.between(1950, 2030));
  switch (token.size()) {
    case 2: return small;
    case 4: return random.chance(0.7) ? year : "1" + small + "5";
    case 8: return random.chance(0.5) ? year + "11" + small : small + "11" + year;
    default: return token[0] == '0' ? "1" + token.substr(1) : token;
  }
}

/// Words by their masks.
class Dictionary {
 public:
  Dictionary(const Rule& rule, Texts words) {
    std::vector<const Language*> languages{&english()};
    each_step(rule.model().program, [&](const Piece&, const Step& step) {
      if (const auto* in = step.find<InLanguage>()) languages.push_back(in->language);
      if (step.op->to == Type::moment) chance_ = 0.99;
    });
    for (const string& word : words) by_mask_[mask_of(word)].push_back(word);
    std::ranges::copy(absl::StrSplit(common_words, ' ').operator Texts(),
                      std::back_inserter(words));
    for (const Language* language : languages) {
      for (const std::span<const string> names : std::initializer_list<std::span<const string>>{
               language->months, language->short_months, language->days, language->short_days}) {
        std::ranges::copy(names, std::back_inserter(words));
      }
    }
    std::set<string> spellings;
    for (const string& word : words) {
      for (string token : tokens_of(word)) {
        spellings.insert({token, absl::AsciiStrToUpper(token), absl::AsciiStrToLower(token)});
        token[0] = absl::ascii_toupper(token[0]);
        spellings.insert(token);
      }
    }
    for (const string& word : spellings) by_mask_[mask_of(word)].push_back(word);
  }

  string like(const string& mask, Random& random) const {
    const auto known = by_mask_.find(mask);
    if (known != by_mask_.end() && random.chance(is_digit(mask[0]) ? 0.2 : chance_))
      return random.pick(known->second);
    const Texts tokens = tokens_of(mask);
    if (tokens.size() == 1) return redrawn(mask, random, chance_);
    string text;
    for (const string& token : tokens) {
      const bool after_number = token.size() == 2 && !is_digit(token[0]) &&
                                absl::ascii_isalpha(token[0]) &&
                                kind_before(trimmed(text), trimmed(text).size()) == kind::digit;
      if (!after_number || random.chance(text.find(':') == npos ? 0.5 : 0.02)) {
        text += like(token, random);
        continue;
      }
      const string word = text.find(':') == npos ? "th" : random.chance(0.5) ? "am" : "pm";
      text += token == "AA" ? absl::AsciiStrToUpper(word) : word;
    }
    return text;
  }

 private:
  std::map<string, Texts> by_mask_;
  double chance_ = 0.7;  ///< Of a word that is known, or a number that a date could have.
};

/// A rule of format 1 has only shapes, which lack the lengths of words.
std::vector<Texts> masks_of(const Model& model) {
  if (!model.masks.empty()) return model.masks;
  std::vector<Texts> masks;
  for (const string& shape : model.agreed_shapes) {
    for (const char* word : {"aaaaa", "aa"}) {
      masks.push_back(absl::StrSplit(
          absl::StrReplaceAll(shape, {{"a", word}, {"s", " "}, {"x", "€"}, {"8", "9"}}), '\x1f'));
      masks.back().resize(columns_of(model.program).size());
    }
  }
  return masks;
}

string varied(const string& cell, Random& random) {
  static const Texts strangers{"", " ", "n/a", "-", "unknown", "0", "Xy", "x y z", "1/2", "?"};
  static const Texts inserts{" ", "  ",  "-",   ".",   ",",   ", ",    "/",  ":",  ";",
                             "@", "_",   "'",   "\"",  "(x)", " (Xy)", "&",  "+",  "=",
                             "%", "<",   "#",   "$",   "*",   "|",     "\t", "\n", "7",
                             "x", "Xy ", " Xy", " xy", " 12", " XY",   "é",  "Ж",  "\u0301"};
  Texts tokens = tokens_of(cell);
  if (tokens.empty() || random.chance(0.03)) return random.pick(strangers);
  const size_t at = random.below(tokens.size());
  const auto place = tokens.begin() + static_cast<std::ptrdiff_t>(at);
  const auto until = place + static_cast<std::ptrdiff_t>(
                                 random.between(1, std::min<size_t>(4, tokens.size() - at)));
  string& token = *place;
  const bool plain = is_ascii(token) && absl::ascii_isalnum(token[0]);
  switch (random.below(16)) {
    case 0: return random.chance(0.5) ? absl::AsciiStrToUpper(cell) : absl::AsciiStrToLower(cell);
    case 1:
      token = random.chance(0.5) ? absl::AsciiStrToUpper(token) : absl::AsciiStrToLower(token);
      break;
    case 2: tokens.erase(place, until); break;
    case 3: token = joined({place, until}) + token; break;
    case 4: return random.chance(0.5) ? cell + random.pick(inserts) : random.pick(inserts) + cell;
    case 5: token += random.pick(inserts); break;
    case 6: token = random.pick(inserts); break;
    case 7:
      if (plain) token += redrawn(string(random.between(1, 3), token.back()), random);
      break;
    case 8:
      if (plain && token.size() > 1) token.resize(random.between(1, token.size() - 1));
      break;
    case 9:
      if (plain && !is_digit(token[0])) token += absl::ascii_isupper(token.back()) ? "É" : "é";
      break;
    case 10: return absl::StrReplaceAll(cell, {{token, token + token}});
    case 11:
      for (string& each : tokens) each = is_digit(each[0]) ? redrawn(each, random) : each;
      break;
    case 12:
      if (is_digit(token[0])) token = random.pick(Texts{"", "1.", "2,"}) + redrawn("999", random);
      break;
    case 13:
      if (absl::ascii_isupper(token[0])) token.replace(0, 1, "É");
      break;
    default: token = redrawn(token, random);
  }
  return joined(tokens);
}

}  // namespace

std::vector<Specimen> rows_like_examples(const Rule& rule, const Texts& words) {
  constexpr int most_tries = 1500;
  const std::vector<Texts> all_masks = masks_of(rule.model());
  const size_t most_each = 16 + 600 / std::max<size_t>(all_masks.size(), 1);
  const Dictionary dictionary(rule, words);
  Prober prober(rule);
  Random random(0);
  std::vector<Specimen> found;
  for (const Texts& masks : all_masks) {
    // Climbs towards confidence, a word or a cell at a time, and then wanders among the sure rows.
    Texts row = masks;
    float best = -1;
    std::set<Texts> sure;
    for (int tries = 0; tries < most_tries && sure.size() < most_each && !masks.empty(); ++tries) {
      Texts next = row;
      const size_t chosen = random.below(masks.size());
      for (size_t column = 0; column < masks.size(); ++column) {
        if (masks[column].empty() || (best >= 0 && column != chosen)) continue;
        Texts tokens = tokens_of(next[column]);
        const Texts fresh = tokens_of(dictionary.like(masks[column], random));
        const size_t at = random.below(fresh.size());
        if (best >= 0 && fresh.size() == tokens.size() && random.chance(0.6)) {
          tokens[at] = fresh[at];
        } else {
          tokens = fresh;
        }
        next[column] = joined(tokens);
      }
      const Guess guess = prober.judge(next);
      if (guess.sure()) sure.insert(next);
      if (!guess.value || (guess.confidence < best && !guess.sure())) continue;
      best = guess.confidence;
      row = std::move(next);
    }
    for (const Texts& cells : sure) found.push_back({cells, true});
    if (sure.empty() && best >= 0) found.push_back({row, false});
  }
  return found;
}

std::vector<Specimen> variations(const Rule& rule, std::span<const Specimen> rows) {
  constexpr int count = 3000;
  const size_t read = columns_of(rule.model().program).size();
  Prober prober(rule);
  Random random(0);
  std::set<Texts> tried;
  std::vector<Specimen> made;
  for (int turn = 0; turn < count && read > 0 && !rows.empty(); ++turn) {
    Texts cells = random.pick(rows).cells;
    string& cell = cells[random.below(read)];
    const core::Chars usual = core::chars_of(cell + "éÉ").add(' ', '~');
    cell = varied(cell, random);
    if (!tried.insert(cells).second) continue;
    const Guess guess = prober.judge(cells);
    // A guard that let in every script of which the rule is sure would be too long to read.
    if (!guess.value || (guess.sure() && !usual.containsAll(core::chars_of(cell)))) continue;
    constexpr std::array grave{Doubt::unit, Doubt::decimal_mark, Doubt::date_order, Doubt::formula};
    made.push_back({std::move(cells), guess.sure(), Specimen::Origin::variation,
                    std::ranges::count(grave, guess.doubt) > 0});
  }
  return made;
}

}  // namespace ostend::text
