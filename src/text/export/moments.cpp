// ostend finds a date anywhere in a text and in any layout, which no target can. So the layout of
// each specimen is worked out from what ostend reads in it, and is kept if both then agree on
// hundreds of other texts of that layout.
#include "text/export/moments.hpp"

#include <algorithm>
#include <map>

#include "text/doubt/shape.hpp"
#include "text/language/interpreter.hpp"

namespace ostend::text {
namespace {

using namespace core;
using std::size_t;
using std::string;
using std::string_view;

constexpr size_t most_layouts = 16;
constexpr size_t longest_text = 1000;

Regex from_to(char first, char last) { return one_of(Chars(first, last)); }
const Field* field_named(string_view letters) { return Layout::parse(letters)->items[0].field; }

Regex any_word(const Texts& words) {
  Regex all{Regex::Kind::either};
  for (const string& word : words) all.parts.push_back(literal(word));
  return all;
}

/// The names in the case of that word.
Texts cased_as(string_view word, std::span<const string> names) {
  Texts cased;
  for (const string& name : names) {
    string& out = cased.emplace_back();
    const string_view bare = trimmed(name, kind::symbol);
    const size_t capitals = !has_kind(word, kind::lower)  ? bare.size()
                            : has_kind(word, kind::upper) ? character_end(bare, 0)
                                                          : 0;
    append_upper(bare.substr(0, capitals), out);
    append_lower(bare.substr(capitals), out);
  }
  return cased;
}

/// A stretch of a text: a field, or something that says nothing about the moment.
struct Slot {
  const Field* field = nullptr;
  Regex regex;
  Regex strict = regex;  ///< In case the other lets in too much.
  Table months;          ///< Their numbers, for names that the targets do not know.
  bool is_word = false;  ///< Any word at all.
};

using Slots = std::vector<Slot>;

/// Lists the ways to cut a text into slots whose fields show what was read in it.
class Guesses {
 public:
  Guesses(string_view text, const Calendar& read, const Language& language)
      : text_(text), read_(read), language_(language) {
    extend(0);
  }

  std::vector<Slots> found;

 private:
  static constexpr size_t most_guesses = 12;

  bool has(Aspect aspect) const {
    return std::ranges::any_of(
        slots_, [&](const Slot& slot) { return slot.field && slot.field->aspect == aspect; });
  }

  bool is_complete() const {
    const bool twelve = std::ranges::count(slots_, field_named("h"), &Slot::field) > 0;
    return has(Aspect::year) == ((read_.known & known::year) != 0) &&
           has(Aspect::month) == ((read_.known & known::month) != 0) &&
           has(Aspect::day) == ((read_.known & known::day) != 0) &&
           has(Aspect::hour) == ((read_.known & known::time) != 0) &&
           twelve == has(Aspect::half_day) && (read_.minute == 0 || has(Aspect::minute)) &&
           (read_.second == 0 || has(Aspect::second));
  }

  void take(size_t end, Slot slot) {
    if (slot.field != nullptr && has(slot.field->aspect)) return;
    slots_.push_back(std::move(slot));
    extend(end);
    slots_.pop_back();
  }

  void extend(size_t at) {
    if (found.size() >= most_guesses || ++steps_ > 20'000) return;
    if (at == text_.size()) {
      if (is_complete()) found.push_back(slots_);
      return;
    }
    // The reader stops at a date with a time, once it has seen what follows the time.
    const bool past_time = slots_.size() > 1 && !slots_.back().field &&
                           kind_before(text_, at) != kind::space && text_[at - 1] != '.' &&
                           text_[at - 1] != ':';
    if (past_time && read_.known == known::all && is_complete() &&
        (kind_at(text_, at) & kind::alphanumeric) == 0) {
      found.push_back(slots_);
      found.back().push_back(
          {nullptr, literal(text_.substr(at, code_point_at(text_, at).size)) + anything()});
    }
    if (is_digit(text_[at])) return take_digits(at);
    const size_t end = token_end(text_, at);
    const string_view token = text_.substr(at, end - at);
    if (kind_at(text_, at) & kind::letter) return take_word(end, token);
    take(end, {nullptr, literal(token)});
  }

  void take_digits(size_t at) {
    size_t end = at;
    while (end < text_.size() && is_digit(text_[end])) ++end;
    const bool starts = at == 0 || !is_digit(text_[at - 1]);
    const auto shows = [&](const Field* field, size_t size) {
      return at + size <= end && (field->needs & ~read_.known) == 0 &&
             std::stoi(string(text_.substr(at, size))) == field->number(read_);
    };
    // Each has the numbers of one digit, and those of two.
    const auto offer = [&](string_view letters, const Regex& small, const Regex& large) {
      const Field* field = field_named(letters);
      const bool is_clock = field->aspect == Aspect::minute || field->aspect == Aspect::second;
      const Regex padded = is_clock ? from_to('0', '5') + digit() : (literal("0") + small) | large;
      const Regex loose = (maybe(literal("0")) + small) | large;
      for (const size_t size : {2, 1}) {
        const bool may_vary = starts && (at + size == end || field->aspect == Aspect::hour);
        if (!shows(field, size) || (size == 1 && !may_vary)) continue;
        take(at + size, {field, may_vary && !(is_clock && size == 2) ? loose : padded,
                         size == 2 ? padded : small | large});
      }
    };
    const Regex twelve = literal("1") + from_to('0', '2');
    const Regex sixty = from_to('1', '5') + digit();
    if (const Field* year = field_named("yyyy"); shows(year, 4)) {
      take(at + 4,
           {year, one_of("12") + digits(3, 3),
            ((literal("1") + from_to('3', '9')) | (literal("2") + digit())) + digits(2, 2)});
    }
    offer("M", from_to('1', '9'), twelve);
    offer("d", from_to('1', '9'), (one_of("12") + digit()) | (literal("3") + one_of("01")));
    if (shows(field_named("yy"), 2)) take(at + 2, {field_named("yy"), digits(2, 2)});
    offer("H", digit(), (literal("1") + digit()) | (literal("2") + from_to('0', '3')));
    offer("h", from_to('1', '9'), twelve);
    if (has(Aspect::hour)) offer("m", digit(), sixty);
    if (has(Aspect::minute)) offer("s", digit(), sixty);
    if (!starts) return;
    const auto size = static_cast<int>(end - at);
    if (has(Aspect::second) && !has(Aspect::fraction) && text_[at - 1] == '.') {
      // Digits past the third are not read.
      slots_.push_back({field_named("SSS"), digits(size > 3 ? 3 : 1, 3)});
      take(end, {nullptr, size > 3 ? repeat(digit()) : Regex()});
      slots_.pop_back();
    }
    take(end, {nullptr, digits(size, size)});
  }

  void take_word(size_t end, string_view word) {
    const auto is_among = [&](const Texts& names) { return std::ranges::count(names, word) > 0; };
    for (const Language* language : {&english(), &language_}) {
      if (language->month(word) != read_.month || (read_.known & known::month) == 0) continue;
      Texts names = cased_as(word, language->months);
      const bool is_long = is_among(names) && (language != &english() || word.size() > 3);
      if (!is_long) names = cased_as(word, language->short_months);
      Slot slot{field_named(is_long ? "MMMM" : "MMM")};
      if (language != &english() || !is_among(names)) {
        names[read_.month - 1] = word;
        for (size_t at = 0; at < names.size(); ++at)
          slot.months[names[at]] = std::to_string(at + 1);
      }
      slot.strict = slot.regex = any_word(names);
      take(end, slot);
      break;
    }
    for (const Texts& halves : {Texts{"am", "pm"}, Texts{"a", "p"}}) {
      const Texts cased = cased_as(word, halves);
      if (is_among(cased)) take(end, {field_named("a"), any_word(cased)});
    }
    for (const Texts& names : {cased_as(word, language_.days), cased_as(word, language_.short_days),
                               Texts{"st", "nd", "rd", "th"}}) {
      if (is_among(names)) return take(end, {nullptr, any_word(names)});
    }
    // Short words may join the parts of a date. Longer ones are the user's own.
    if (count_characters(word) <= 2 || word == "the" || word == "del")
      return take(end, {nullptr, literal(word)});
    const bool dated = (read_.known & known::date) == known::date || (read_.known & known::time);
    if (dated && is_ascii(word) && &language_ == &english() && english().month(word) == 0) {
      take(end, {.regex = repeat(one_of(Chars('A', 'Z') | Chars('a', 'z')), 3), .is_word = true});
    }
  }

  string_view text_;
  const Calendar& read_;
  const Language& language_;
  Slots slots_;
  int steps_ = 0;
};

Regex form_of(const Slots& slots) {
  Regex form;
  for (const Slot& slot : slots) form = form + slot.regex;
  return form;
}

/// With a group for each field. The text is known to match, so that a run of digits will often do.
Regex fields_of(const Slots& slots) {
  const auto has_digits = [&](size_t at) {
    return at < slots.size() && chars_in(slots[at].regex).containsSome('0', '9');
  };
  Regex form;
  for (size_t at = 0; at < slots.size(); ++at) {
    const bool alone = has_digits(at) && !has_digits(at - 1) && !has_digits(at + 1);
    form =
        form + (slots[at].field ? group(alone ? some(digit()) : slots[at].regex) : slots[at].regex);
  }
  return form;
}

/// The layout, if every target's own parser can take it.
std::optional<Layout> native_layout(const Slots& slots) {
  Layout layout{{{}}};
  for (const Slot& slot : slots) {
    Layout::Item& last = layout.items.back();
    if (slot.field == nullptr) {
      const std::optional<string> between = as_literal(slot.regex);
      if (!between || between->find_first_not_of(" -/.,:T") != npos) return {};
      last.literal += *between;
      continue;
    }
    const bool is_half = slot.field->aspect == Aspect::half_day;
    const bool abuts = layout.items.size() > 1 && last.literal.empty() && !is_half;
    const bool initial = is_half && as_literal(slot.regex.parts[0])->size() == 1;
    const bool short_year = slot.field->letters == "yy" && &slot != &slots.back();
    if (abuts || initial || short_year || !slot.months.empty()) return {};
    last.field = slot.field;
    layout.items.emplace_back();
  }
  // DuckDB takes spaces only one at a time, and not at the ends.
  const auto is_spaced = [](const Layout::Item& item) { return item.literal.find("  ") != npos; };
  if (std::ranges::any_of(layout.items, is_spaced) || !layout.items[0].literal.empty() ||
      layout.items.back().literal.ends_with(' '))
    return {};
  return layout;
}

/// The targets put years of two digits in different centuries.
Expr hundreds_of(const Expr& year, int century) {
  const auto hundreds = [&](int more) { return text(std::to_string(century / 100 + more)); };
  const bool first_of_all = century % 100 == 0;
  return first_of_all ? hundreds(0)
                      : choose(compare(Op::less, read_number(year, {2}), number({century % 100})),
                               hundreds(1), hundreds(0));
}

/// The fields in an order and spelling that every target can parse.
std::pair<Expr, Layout> rearranged(const Slots& slots, const Expr& text, int century) {
  const Regex grouped = whole(fields_of(slots));
  Exprs parts;
  string pending;
  const auto flush = [&] {
    if (!pending.empty())
      parts.push_back(pending.find('\\') == npos ? core::text(pending)
                                                 : rearrange(text, grouped, pending));
    pending.clear();
  };
  Layout layout;
  int number = 0;
  for (const Slot& slot : slots) {
    if (slot.field == nullptr) continue;
    const string reference = "\\" + std::to_string(++number);
    const string between = number == 1 ? "" : slot.field->aspect == Aspect::fraction ? "." : " ";
    pending += between;
    layout.items.push_back({between, slot.field});
    if (!slot.months.empty()) {
      flush();
      parts.push_back(look_up(rearrange(text, grouped, reference), slot.months));
      layout.items.back().field = field_named("M");
      continue;
    }
    if (slot.field->letters == "yy") {
      flush();
      parts.push_back(hundreds_of(rearrange(text, grouped, reference), century));
      layout.items.back().field = field_named("yyyy");
    }
    pending += reference;
    if (slot.field->aspect == Aspect::half_day && as_literal(slot.regex.parts[0])->size() == 1)
      pending += "m";
  }
  flush();
  return {concat(parts), layout};
}

/// The moment of a text with those slots, and the test for such a text.
Partial reader_of(const Slots& slots, const Expr& text, int century, Known known) {
  const std::optional<Layout> native = native_layout(slots);
  auto [spelled, layout] = native ? std::pair(text, *native) : rearranged(slots, text, century);
  if (native && slots.back().field == field_named("yy")) {
    const Expr year = core::apply(Op::right, {text, count(2)});
    spelled =
        concat({core::apply(Op::drop_right, {text, count(2)}), hundreds_of(year, century), year});
    layout.items.end()[-2].field = field_named("yyyy");
  }
  if ((known & known::year) == 0) {
    spelled = concat({core::text("2000 "), spelled});
    layout.items[0].literal.insert(0, " ");
    layout.items.insert(layout.items.begin(), {"", field_named("yyyy")});
  }
  Exprs tests{search(text, whole(form_of(slots)))};
  if (std::ranges::any_of(slots, &Slot::is_word)) {
    // A word that names a month could begin another date.
    const Regex edge = one_of(all_chars() - Chars('A', 'Z') - Chars('a', 'z'));
    std::vector<Regex> names;
    for (const auto& [name, month] : english().spellings) {
      Regex& spelling = names.emplace_back();
      for (const char c : name) spelling = spelling + one_of(string{c, static_cast<char>(c ^ ' ')});
    }
    Regex months = either(names);
    const auto is_name = [](const Slot& slot) {
      return slot.field && slot.field->letters.starts_with("MMM");
    };
    if (std::ranges::any_of(slots, is_name))
      months = months + maybe(edge + anything()) + edge + months;
    tests.push_back(negation(search(text, (text_begin | edge) + months + (edge | text_end))));
  }
  if (known & known::day) tests.push_back(is_moment(spelled, layout));
  return {all(tests), read_moment(spelled, layout)};
}

/// The slots as guessed, then with their widths as seen, then with days that cannot be months.
std::vector<Slots> variants_of(const Slots& slots) {
  std::vector<Slots> variants(3, slots);
  for (Slot& slot : variants[1]) slot.regex = slot.strict;
  for (Slot& slot : variants[2]) {
    if (slot.field != field_named("d")) continue;
    slot.regex = (literal("1") + from_to('3', '9')) | (literal("2") + digit()) |
                 (literal("3") + one_of("01"));
  }
  return variants;
}

}  // namespace

void lower_moment(const Step& step, int century, const Language& language, const Texts& usual,
                  Lowered& value, Lowering& lowering) {
  const Expr text = value.value;
  const Texts names{""};
  Evaluator evaluator;
  std::vector<Partial> layouts;
  Exprs covered;
  std::map<std::uint64_t, int> tries;

  const auto learn = [&](const string& seen) {
    Interpreter interpreter;
    Value read{seen};
    const Scope scope{names, {&seen, 1}};
    if (seen.size() > longest_text || layouts.size() == most_layouts ||
        !step.op->apply(step, read, interpreter) ||
        std::ranges::any_of(covered,
                            [&](const Expr& test) { return evaluator.holds(test, scope); }) ||
        tries.size() > 10 * most_layouts ||
        ++tries[exact_shape_hash(seen, 0)] > (layouts.empty() ? 20 : 3)) {
      return;
    }
    const std::optional<Calendar> calendar = Calendar::of({read.number, read.known});
    if (!calendar) return;
    for (const Slots& guess : Guesses(seen, *calendar, language).found) {
      for (const Slots& slots : variants_of(guess)) {
        const Partial trial = reader_of(slots, trial_text(), century, read.known);
        if (!evaluator.holds(trial.present, scope) ||
            !agrees(step, form_of(slots), trial, read.known))
          continue;
        covered.push_back(trial.present);
        layouts.push_back(reader_of(slots, text, century, read.known));
        value.parts.emplace_back(conjuncts(layouts.back().present)[0], read.known);
        return;
      }
    }
  };
  value.parts.clear();
  std::ranges::for_each(lowering.seen(value), learn);
  if (tries.empty()) std::ranges::for_each(usual, learn);
  if (layouts.empty()) throw Unfaithful{"none of its layouts can be told by a regular expression"};

  const Regex letter = one_of(all_chars() - Chars(0, '@'));
  const Expr dateless = negation(search(text, digit() | repeat(letter, 3, 3)));
  const Partial any_layout = first_of(layouts);
  value.checks.push_back({any_layout.present, dateless});
  value.value = any_layout.value;
}

}  // namespace ostend::text
