// Operators that pick from text, rewrite it or test it.
#include <algorithm>

#include "text/language/limits.hpp"
#include "text/language/operator_tables.hpp"
#include "text/values/escapes.hpp"

namespace ostend::text::tables {
namespace {

using std::size_t;
using std::string;
using std::string_view;

// Picks

bool narrow(Value& value, Span span) {
  if (span) value.text = span.of(value.text);
  return static_cast<bool>(span);
}

Span itself(Span match, size_t) { return match; }
Span after(Span match, size_t size) { return {match.end, size}; }
Span before(Span match, size_t) { return {0, match.begin}; }
Span starting_at(Span match, size_t size) { return {match.begin, size}; }
Span ending_at(Span match, size_t) { return {0, match.end}; }

bool cut(const Step& step, Value& value, Machine&) {
  const Span match = step.pattern.nth(value.text, step.n);
  return match && narrow(value, step.op->cut(match, value.text.size()));
}

bool field(const Step& step, Value& value, Machine&) {
  return narrow(value, step.pattern.field(value.text, step.n));
}

/// The place `n` characters from the start or the end, or the other end if there are too few.
size_t from_start(string_view text, int n) {
  return std::min(after_characters(text, n), text.size());
}
size_t from_end(string_view text, int n) {
  return from_start(text, std::max(static_cast<int>(count_characters(text)) - n, 0));
}

template <auto Place, auto Side>
bool by_position(const Step& step, Value& value, Machine&) {
  const size_t at = Place(value.text, step.n);
  return narrow(value, Side({at, at}, value.text.size()));
}

template <Kinds Unwanted>
bool trim(const Step&, Value& value, Machine&) {
  value.text = trimmed(value.text, Unwanted);
  return true;
}

bool drop_leading(const Step& step, Value& value, Machine&) {
  size_t at = 0;
  for (Span match; (match = step.pattern.find(value.text, at)).begin == at;) at = match.end;
  return narrow(value, {at, value.text.size()});
}

bool drop_trailing(const Step& step, Value& value, Machine&) {
  Span run{0, 0};
  step.pattern.each_match(value.text, [&](Span match) {
    run = {match.begin == run.end ? run.begin : match.begin, match.end};
  });
  return run.end != value.text.size() || narrow(value, {0, run.begin});
}

// Rewrites

template <void (*Write)(const Step&, string_view, string&)>
bool rewrite(const Step& step, Value& value, Machine& machine) {
  string& out = machine.buffer();
  Write(step, value.text, out);
  return machine.made(out, value);
}

template <void (*Append)(string_view, string&)>
void plainly(const Step&, string_view text, string& out) {
  Append(text, out);
}

const char* case_rules(const Step& step) {
  return step.reading.language == &english() ? "" : step.reading.language->code.data();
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
  const size_t rest = from_start(text, 1);
  Change(step, text.substr(0, rest), out);
  out += text.substr(rest);
}

void squeeze(const Step&, string_view text, string& out) {
  for (size_t at = 0; (at = skip(text, at, kind::space)) < text.size();) {
    if (!out.empty()) out += ' ';
    const size_t end = skip_to(text, at, kind::space);
    out += text.substr(at, end - at);
    at = end;
  }
}

void keep(const Step& step, string_view text, string& out) {
  step.pattern.each_match(text, [&](Span match) { out += match.of(text); });
}

void replace(const Step& step, string_view text, string& out) {
  step.pattern.each_field(text, [&](Span field) {
    if (out.size() > limits::made_text) return;
    if (field.begin > 0) out += step.text;
    out += field.of(text);
  });
}

template <bool Left>
void pad(const Step& step, string_view text, string& out) {
  if (!Left) out += text;
  for (size_t size = count_characters(text); size < size_t(step.n); ++size) out += step.text;
  if (Left) out += text;
}

void shorten(const Step& step, string_view text, string& out) {
  const size_t end = from_start(text, step.n);
  out += text.substr(0, end);
  if (end < text.size()) out += step.text;
}

void reverse(const Step&, string_view text, string& out) {
  out.resize(text.size());
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = character_end(text, at);
    text.copy(&out[text.size() - end], end - at, at);
  }
}

/// Puts the characters in the places of the "#" signs. There must be one for each.
bool arrange(const Step& step, Value& value, Machine& machine) {
  string& out = machine.buffer();
  string_view rest = value.text;
  for (const char c : step.text) {
    if (c != '#') {
      out += c;
      continue;
    }
    if (rest.empty()) return false;
    const size_t size = character_end(rest, 0);
    out += rest.substr(0, size);
    rest.remove_prefix(size);
  }
  return rest.empty() && machine.made(out, value);
}

bool lookup(const Step& step, Value& value, Machine& machine) {
  const auto entry = step.table.find(value.text);
  if (entry == step.table.end()) {
    machine.notes |= note::unseen_key;
    return false;
  }
  value.text = entry->second;
  return true;
}

bool or_empty(const Step&, Value&, Machine&) { return true; }

// Tests

bool contains(const Step& step, Value& value, Machine&) {
  return static_cast<bool>(step.pattern.find(value.text));
}
bool lacks(const Step& step, Value& value, Machine&) { return !step.pattern.find(value.text); }
bool starts_with(const Step& step, Value& value, Machine&) {
  return step.pattern.find(value.text).begin == 0;
}
bool ends_with(const Step& step, Value& value, Machine&) {
  return step.pattern.nth(value.text, -1).end == value.text.size() && step.pattern.find(value.text);
}
bool is(const Step& step, Value& value, Machine&) {
  const Span match = step.pattern.find(value.text);
  return match.begin == 0 && match.end == value.text.size();
}
bool has_exactly(const Step& step, Value& value, Machine&) {
  return step.pattern.count(value.text) == size_t(step.n);
}
bool has_at_least(const Step& step, Value& value, Machine&) {
  return step.pattern.count(value.text) >= size_t(step.n);
}
bool filled(const Step&, Value& value, Machine&) { return !is_blank(value.text); }

constexpr auto table = std::to_array<Operator>({
    {"take", R::pick, 2, {S::occurrence}, cut, T, T, itself},
    {"field", R::pick, 2, {S::position, S::pattern}, field},
    {"after", R::pick, 2.5, {S::occurrence}, cut, T, T, after},
    {"before", R::pick, 2.5, {S::occurrence}, cut, T, T, before},
    {"starting_at", R::pick, 3.5, {S::occurrence}, cut, T, T, starting_at},
    {"ending_at", R::pick, 3.5, {S::occurrence}, cut, T, T, ending_at},
    {"left", R::pick, 3, {S::count}, by_position<from_start, before>},
    {"right", R::pick, 4.5, {S::count}, by_position<from_end, after>},
    {"drop_left", R::pick, 5, {S::count}, by_position<from_start, after>},
    {"drop_right", R::pick, 5.5, {S::count}, by_position<from_end, before>},
    {"drop_leading", R::pick, 4.5, {S::pattern}, drop_leading},
    {"drop_trailing", R::pick, 4.5, {S::pattern}, drop_trailing},
    {"trim", R::pick, 2, {}, trim<kind::space>},
    {"trim_punctuation", R::pick, 5, {}, trim<kind::space | kind::symbol>},

    {"upper", R::rewrite, 3, {S::language}, rewrite<upper>},
    {"lower", R::rewrite, 3, {S::language}, rewrite<lower>},
    {"title", R::rewrite, 3.25, {S::language}, rewrite<capitalize<kind::space | kind::symbol>>},
    {"title_words", R::rewrite, 4.5, {S::language}, rewrite<capitalize<kind::space>>},
    {"sentence", R::rewrite, 5, {S::language}, rewrite<capitalize<0>>},
    {"headline", R::rewrite, 4.75, {S::language}, rewrite<headline>},
    {"upper_first", R::rewrite, 5.5, {S::language}, rewrite<first_only<upper>>},
    {"lower_first", R::rewrite, 5.5, {S::language}, rewrite<first_only<lower>>},
    {"squeeze", R::rewrite, 4, {}, rewrite<squeeze>},
    {"strip_accents", R::rewrite, 3, {}, rewrite<plainly<append_unaccented>>},
    {"compose_accents", R::rewrite, 3, {}, rewrite<plainly<append_composed>>},
    {"ascii_digits", R::rewrite, 3, {}, rewrite<plainly<append_ascii_digits>>},
    {"plain_forms", R::rewrite, 3.5, {}, rewrite<plainly<append_plain_forms>>},
    {"decode_url", R::rewrite, 4, {}, rewrite<plainly<append_url_decoded>>},
    {"decode_html", R::rewrite, 4, {}, rewrite<plainly<append_html_decoded>>},
    {"keep", R::rewrite, 4.5, {S::pattern}, rewrite<keep>},
    {"remove", R::rewrite, 4.5, {S::pattern}, rewrite<replace>},
    {"replace", R::rewrite, 4, {S::pattern, S::text}, rewrite<replace>},
    {"pad_left", R::rewrite, 3, {S::count, S::text}, rewrite<pad<true>>},
    {"pad_right", R::rewrite, 5, {S::count, S::text}, rewrite<pad<false>>},
    {"shorten", R::rewrite, 4, {S::count, S::text}, rewrite<shorten>},
    {"reverse", R::rewrite, 9, {}, rewrite<reverse>},
    {"arrange", R::rewrite, 7, {S::text}, arrange},
    {"lookup", R::rewrite, 6, {S::table}, lookup},
    {"or_empty", R::rescue, 6, {}, or_empty},

    {"contains", R::test, 2, {S::pattern}, contains},
    {"lacks", R::test, 2.5, {S::pattern}, lacks},
    {"starts_with", R::test, 3, {S::pattern}, starts_with},
    {"ends_with", R::test, 3, {S::pattern}, ends_with},
    {"is", R::test, 3, {S::pattern}, is},
    {"has_exactly", R::test, 4, {S::count, S::pattern}, has_exactly},
    {"has_at_least", R::test, 3.5, {S::count, S::pattern}, has_at_least},
    {"filled", R::test, 2, {}, filled},
});

}  // namespace

std::span<const Operator> on_text() { return table; }

}  // namespace ostend::text::tables
