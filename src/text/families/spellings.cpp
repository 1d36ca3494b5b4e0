// Spellings: the same text in another case, or without accents and special forms.

#include <algorithm>

#include "text/export/patterns.hpp"
#include "text/families/family.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string;
using std::string_view;

const char* case_rules(const Step& step) {
  const Language* language = step.get<InLanguage>().language;
  return language == &english() ? "" : language->code.data();
}

void upper(const Step& step, string_view text, string& out) {
  append_upper(text, out, case_rules(step));
}
void lower(const Step& step, string_view text, string& out) {
  append_lower(text, out, case_rules(step));
}

/// A capital for the first letter after each character of `Breaks`, and small letters elsewhere.
template <Kinds Breaks>
void capitalize(const Step& step, string_view text, string& out) {
  for (size_t at = 0; at < text.size();) {
    const size_t first = skip_to(text, at, kind::alphanumeric);
    out += text.substr(at, first - at);
    if (first == text.size()) break;
    const size_t rest = character_end(text, first);
    at = skip_to(text, rest, Breaks);
    upper(step, text.substr(first, rest - first), out);
    lower(step, text.substr(rest, at - rest), out);
  }
}

/// As `title`, but for the small words that titles and names leave small after their first word.
void headline(const Step& step, string_view text, string& out) {
  constexpr string_view small_words =
      " a an and as at but by for in of on or the to with da de del den der di do du la le van von "
      "y ";
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = skip(text, skip_to(text, at, kind::space), kind::space);
    const string_view word = text.substr(at, end - at);
    const size_t start = out.size();
    lower(step, word, out);
    if (at > 0 && small_words.find(string_view(out).substr(start - 1)) != npos &&
        out.back() == ' ') {
      continue;
    }
    out.resize(start);
    capitalize<kind::space | kind::symbol>(step, word, out);
  }
}

template <void (*Change)(const Step&, string_view, string&)>
void first_only(const Step& step, string_view text, string& out) {
  const size_t rest = text.empty() ? 0 : character_end(text, 0);
  Change(step, text.substr(0, rest), out);
  out += text.substr(rest);
}

// For export

void require_english(const Step& step) {
  if (step.get<InLanguage>().language != &english())
    throw core::Unfaithful{"it follows the rules of case of a language"};
}

template <Op Case>
void lower_case(const Step& step, Lowered& value, Lowering& lowering) {
  require_english(step);
  value.value = in_case(Case, value, lowering);
}

/// The first character in one case, and the rest in the other or as it is.
template <Op First, bool Rest>
void lower_initial(const Step& step, Lowered& value, Lowering& lowering) {
  require_english(step);
  const Expr tail = cut_characters(Op::drop_left, 1, value, lowering);
  value.value = cut_characters(Op::left, 1, value, lowering);
  const Expr head = in_case(First, value, lowering);
  value.value = tail;
  value.value = core::concat({head, Rest ? in_case(Op::lower, value, lowering) : tail});
}

template <Kinds Breaks>
void lower_capitalized(const Step& step, Lowered& value, Lowering& lowering) {
  const core::Chars alphabet = lowering.alphabet(value);
  const core::Chars starts = alphabet & chars_of_kind(kind::alphanumeric);
  // What is assumed of the text holds for each of its words.
  character_in(value, lowering);
  in_case(Op::lower, value, lowering);
  const core::Regex sign = core::one_of(core::all_chars() - starts);
  const core::Chars marks = alphabet & chars_of_kind(kind::mark);
  const core::Chars cased_signs = (alphabet - starts) & core::Chars(0x2100, 0x24ff);
  value.assumes(core::negation(
      core::search(value.value, (sign + core::one_of(marks)) | core::one_of(cased_signs))));

  const core::Regex word =
      core::one_of(starts) +
      repeat(core::one_of(core::all_chars() - (alphabet & chars_of_kind(Breaks))));
  const Expr words = find_all(value.value, word | some(sign));
  Lowered one{item_of(words, core::unnested_item)};
  const Expr item = one.value;
  lower_initial<Op::upper, true>(step, one, lowering);
  value.value = join(map(words, item, core::truth(true), one.value), "");
}

template <void (*Append)(string_view, string&)>
void lower_by_character(const Step&, Lowered& value, Lowering& lowering) {
  value.value = by_character(Append, value, lowering);
}

/// Normal forms go character by character where none can combine with another.
void assume_apart(const core::Chars& marks, Lowered& value, Lowering& lowering) {
  const core::Chars jamo = core::Chars(0x1100, 0x11ff).add(0x3130, 0x318f).add(0xff9e, 0xffdc);
  value.assumes(
      core::negation(core::search(value.value, core::one_of(lowering.avoid(value, marks | jamo)))));
}

template <void (*Append)(string_view, string&)>
void lower_normal(const Step& step, Lowered& value, Lowering& lowering) {
  assume_apart(chars_of_kind(kind::mark), value, lowering);
  lower_by_character<Append>(step, value, lowering);
}

void lower_strip_accents(const Step& step, Lowered& value, Lowering& lowering) {
  assume_apart(chars_of_kind(kind::mark) - core::Chars(0x300, 0x36f), value, lowering);
  lower_by_character<append_unaccented>(step, value, lowering);
}

// The table

template <void (*Write)(const Step&, string_view, string&)>
constexpr Operator change_of_case(string_view name, Bits bits, decltype(Operator::lower) lowered,
                                  Properties more = P::by_shape) {
  const Properties all = P::commutes_with_picks | more;
  return {name, R::rewrite, bits, takes<InLanguage>, rewrite<Write>, lowered, all};
}

constexpr auto table = std::to_array<Operator>({
    change_of_case<upper>("upper", 3, lower_case<Op::upper>),
    change_of_case<lower>("lower", 3, lower_case<Op::lower>),
    change_of_case<capitalize<kind::space | kind::symbol>>(
        "title", 3.25, lower_capitalized<kind::space | kind::symbol>),
    change_of_case<capitalize<kind::space>>("title_words", 4.5, lower_capitalized<kind::space>),
    change_of_case<headline>("headline", 4.75, nullptr, 0),
    change_of_case<capitalize<0>>("sentence", 5, lower_capitalized<0>),
    change_of_case<first_only<upper>>("upper_first", 5.5, lower_initial<Op::upper, false>),
    change_of_case<first_only<lower>>("lower_first", 5.5, lower_initial<Op::lower, false>),
    {"strip_accents", R::rewrite, 3, takes<>, rewrite_plainly<append_unaccented>,
     lower_strip_accents, P::by_shape},
    {"compose_accents", R::rewrite, 3, takes<>, rewrite_plainly<append_composed>,
     lower_normal<append_composed>},
    {"ascii_digits", R::rewrite, 3, takes<>, rewrite_plainly<append_ascii_digits>,
     lower_by_character<append_ascii_digits>},
    {"plain_forms", R::rewrite, 3.5, takes<>, rewrite_plainly<append_plain_forms>,
     lower_normal<append_plain_forms>},
});

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator) {
    const auto anywhere = [&](const auto& test) {
      return spec_.any_cell(test) || std::ranges::any_of(spec_.goals, test, &Goal::output);
    };
    const auto is_wide = [](string_view text) { return !is_ascii(text); };
    const bool accents = anywhere(is_wide);
    const bool dotted =
        anywhere([](string_view text) { return text.find("ı") != npos || text.find("İ") != npos; });

    std::vector<Move>& finishes = catalogue_.finishes;
    for (const Operator& op : table) {
      const StepPtr change = on_text(op.name);
      const bool of_case = change->find<InLanguage>() != nullptr;
      if (of_case || accents) finishes.emplace_back(change);
      if (of_case && accents) finishes.emplace_back(Steps{on_text("strip_accents"), change});
      if (of_case && dotted) finishes.emplace_back(change.with(InLanguage{find_language("tr")}));
    }

    // Later steps may depend on these.
    catalogue_.add(Section::rewrites, on_text("title"));
    if (!spec_.any_cell(is_wide)) return;
    for (const char* name : {"ascii_digits", "plain_forms"}) {
      catalogue_.add(Section::rewrites, on_text(name));
    }
  }
};

}  // namespace

const Family spellings{table, make<Proposals>};

}  // namespace ostend::text::families
