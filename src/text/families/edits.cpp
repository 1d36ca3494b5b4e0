// Edits: removing, replacing, padding and rearranging parts of a text.

#include <algorithm>

#include "text/export/patterns.hpp"
#include "text/families/family.hpp"
#include "text/language/limits.hpp"
#include "text/learning/changes.hpp"
#include "text/learning/deduction.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string;
using std::string_view;

void squeeze(const Step&, string_view text, string& out) {
  for (size_t at = 0; (at = skip(text, at, kind::space)) < text.size();) {
    if (!out.empty()) out += ' ';
    const size_t end = skip_to(text, at, kind::space);
    out += text.substr(at, end - at);
    at = end;
  }
}

void keep(const Step& step, string_view text, string& out) {
  step.get<Pattern>().each_match(text, [&](Span match) { out += match.of(text); });
}

void remove(const Step& step, string_view text, string& out) {
  step.get<Pattern>().each_field(text, [&](Span field) { out += field.of(text); });
}

void replace(const Step& step, string_view text, string& out) {
  step.get<Pattern>().each_field(text, [&](Span field) {
    if (out.size() > limits::made_text) return;
    if (field.begin > 0) out += step.get<Text>().value;
    out += field.of(text);
  });
}

template <bool Left>
void pad(const Step& step, string_view text, string& out) {
  if (!Left) out += text;
  for (size_t size = count_characters(text); size < size_t(step.get<Count>().value); ++size)
    out += step.get<Text>().value;
  if (Left) out += text;
}

void shorten(const Step& step, string_view text, string& out) {
  const size_t end = std::min(after_characters(text, step.get<Count>().value), text.size());
  out += text.substr(0, end);
  if (end < text.size()) out += step.get<Text>().value;
}

void reverse(const Step&, string_view text, string& out) {
  out.resize(text.size());
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = character_end(text, at);
    text.copy(&out[text.size() - end], end - at, at);
  }
}

/// Puts the characters in the places of the "#" signs. There must be one for each.
bool arrange(const Step& step, Value& value, Interpreter& interpreter) {
  string& out = interpreter.buffer();
  string_view rest = value.text;
  for (const char c : step.get<Form>().value) {
    if (c != '#') {
      out += c;
      continue;
    }
    if (rest.empty()) return false;
    const size_t size = character_end(rest, 0);
    out += rest.substr(0, size);
    rest.remove_prefix(size);
  }
  return rest.empty() && interpreter.made(out, value);
}

// For export

void lower_squeeze(const Step&, Lowered& value, Lowering& lowering) {
  const Expr single =
      core::replace(value.value, regex_of(Pattern::named("spaces"), value, lowering), " ");
  value.value = core::apply(Op::trim, {single, core::text(" ")});
}

void lower_keep(const Step& step, Lowered& value, Lowering& lowering) {
  value.value = join(Matches(step.get<Pattern>(), value, lowering).list(), "");
}

void lower_replace(const Step& step, Lowered& value, Lowering& lowering) {
  const Text* with = step.find<Text>();
  value.value = core::replace(value.value, regex_of(step.get<Pattern>(), value, lowering),
                              with ? with->value : "");
}

template <Op Side>
void lower_pad(const Step& step, Lowered& value, Lowering& lowering) {
  const Expr width = core::count(step.get<Count>().value);
  const Expr filler = core::text(step.get<Text>().value);
  const Expr size = count_characters(value, lowering);
  if (size == length(value.value) && length(filler) == core::count(1)) {
    value.value = core::apply(Side, {value.value, width, filler});
    return;
  }
  const Expr padding = core::apply(Op::repeat, {filler, subtract(width, size)});
  value.value = Side == Op::pad_left ? core::concat({padding, value.value})
                                     : core::concat({value.value, padding});
}

void lower_shorten(const Step& step, Lowered& value, Lowering& lowering) {
  const int most = step.get<Count>().value;
  const Expr cut = core::concat(
      {cut_characters(Op::left, most, value, lowering), core::text(step.get<Text>().value)});
  value.value = choose(compare(Op::less, core::count(most), count_characters(value, lowering)), cut,
                       value.value);
}

void lower_reverse(const Step&, Lowered& value, Lowering& lowering) {
  const std::optional<core::Regex> character = character_in(value, lowering);
  // DuckDB keeps a carriage return before its line feed.
  const core::Regex line_end = core::literal("\r\n");
  value.value =
      character || !is_never(core::search(value.value, line_end))
          ? join(core::apply(
                     Op::reversed,
                     {find_all(value.value, character.value_or(core::one_of(core::all_chars())))}),
                 "")
          : core::apply(Op::reverse, {value.value});
}

void lower_arrange(const Step& step, Lowered& value, Lowering& lowering) {
  const string& form = step.get<Form>().value;
  value.needs(compare(Op::equal, count_characters(value, lowering),
                      core::count(static_cast<int>(std::ranges::count(form, '#')))));
  core::Exprs parts;
  int placed = 0;
  for (size_t at = 0, end = 0; at < form.size(); at = end) {
    end = std::min(form[at] == '#' ? form.find_first_not_of('#', at) : form.find('#', at),
                   form.size());
    if (form[at] != '#') {
      parts.push_back(core::text(form.substr(at, end - at)));
      continue;
    }
    const Expr whole =
        std::exchange(value.value, cut_characters(Op::drop_left, placed, value, lowering));
    parts.push_back(cut_characters(Op::left, static_cast<int>(end - at), value, lowering));
    value.value = whole;
    placed += static_cast<int>(end - at);
  }
  value.value = concat(parts);
}

constexpr auto table = std::to_array<Operator>({
    {"squeeze", R::rewrite, 4, takes<>, rewrite<squeeze>, lower_squeeze, P::by_shape},
    {"keep", R::rewrite, 4.5, takes<Pattern>, rewrite<keep>, lower_keep, P::by_shape},
    {"remove", R::rewrite, 4.5, takes<Pattern>, rewrite<remove>, lower_replace,
     P::edits_matches | P::by_shape},
    {"replace", R::rewrite, 4, takes<Pattern, Text>, rewrite<replace>, lower_replace,
     P::edits_matches | P::by_shape},
    {"pad_left", R::rewrite, 3, takes<Count, Text>, rewrite<pad<true>>, lower_pad<Op::pad_left>,
     P::by_shape},
    {"pad_right", R::rewrite, 5, takes<Count, Text>, rewrite<pad<false>>, lower_pad<Op::pad_right>,
     P::by_shape},
    {"shorten", R::rewrite, 4, takes<Count, Text>, rewrite<shorten>, lower_shorten, P::by_shape},
    {"reverse", R::rewrite, 9, takes<>, rewrite<reverse>, lower_reverse, P::by_shape},
    {"arrange", R::rewrite, 7, takes<Form>, arrange, lower_arrange},
});

/// A form such as "###-####", if the output has the code's characters with only punctuation
/// between.
std::optional<std::string> arrangement(const Goal& goal, string_view code) {
  if (code.size() < 5 || has_kind(code.substr(1), kind::space | kind::symbol) || !is_ascii(code)) {
    return {};
  }
  const std::string plain = folded(code);
  const string_view output = goal.folded_output;
  for (size_t begin = 0; (begin = output.find(plain[0], begin)) != npos; ++begin) {
    std::string form = begin > 0 && output[begin - 1] == '(' ? "(" : "";
    size_t placed = 0;
    for (size_t at = begin; at < output.size() && placed < plain.size() && output[at] != '#';
         ++at) {
      const bool next = output[at] == plain[placed];
      if (!next && (!is_ascii(output[at]) || (kind_at(output, at) & kind::alphanumeric))) break;
      form += next ? '#' : output[at];
      placed += next ? 1 : 0;
    }
    if (placed == plain.size() && form.size() > placed) return form;
  }
  return {};
}

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator) {
    for (const Landmark& landmark : catalogue_.landmarks()) {
      if (landmark.pattern == Pattern::named("character")) continue;
      catalogue_.add(Section::rewrites, on_text("remove", landmark.pattern), &landmark);
      if (landmark.is_literal()) continue;
      catalogue_.add(Section::rewrites, on_text("keep", landmark.pattern), &landmark);
    }
    for (const char* name : {"squeeze", "reverse"})
      catalogue_.add(Section::rewrites, on_text(name));
    // Markup gives way to spaces, of which there are then too many.
    if (spec_.any_cell([](string_view cell) { return cell.find("</") != npos; })) {
      add({on_text("replace", Pattern::named("bracketed"), Text{" "}), on_text("squeeze")});
    }
    for (const auto& [from, to] : likely_changes(spec_)) generalise(from, to);
    for (const Goal& goal : spec_.goals) suggest_widths(goal.output);
  }

  /// Codes of one length may be written in a form.
  void meet(const Arrival& arrival) override {
    if (!arrival.is_open) return;
    const std::span<const Id> values = graph_.values(arrival.node);
    const string_view first = store_[values[0]].text;
    const auto as_long = [&](Id id) { return store_[id].text.size() == first.size(); };
    const auto near = [&](Id id) { return store_[id].near; };
    if (std::ranges::all_of(values, near) || !std::ranges::all_of(values, as_long)) return;
    if (const auto form = arrangement(spec_.goals[0], first)) {
      enumerator_.derive(arrival.node, Steps{on_text("arrange", Form{*form})});
    }
  }

 private:
  static constexpr size_t most_deduced = 48;

  void add(Steps steps) {
    if (deduced_.size() == most_deduced || std::ranges::count(deduced_, steps) > 0) return;
    deduced_.push_back(steps);
    catalogue_.add(Section::rewrites, std::move(steps));
  }

  void add_for_each_number(Steps steps) {
    steps.insert(steps.begin(), on_text("all", Pattern::named("digits")));
    steps.push_back(on_text("put_back"));
    add(std::move(steps));
  }

  void generalise(const string& from, const string& to) {
    const auto replace = [&](const Pattern& pattern, const string& text) {
      add({text.empty() ? on_text("remove", pattern) : on_text("replace", pattern, Text{text})});
    };
    replace(Pattern::literal(from), to);
    if (!to.empty() && !has_kind(from, kind::alphanumeric)) {
      replace(Pattern::named("gap"), to);
      replace(Pattern::named(is_blank(from) ? "spaces" : "punctuation"), to);
    } else if (!to.empty() && to.find_first_not_of(to[0]) == npos && is_ascii(to)) {
      // A run of one character masks what it replaces.
      for (const char* name : {"digit", "small_letter", "character"}) {
        replace(Pattern::named(name), to.substr(0, 1));
      }
      replace(Pattern::named("digits"), to);
    }
    if (from[0] == '0' && from.ends_with(to)) {
      add({on_text("drop_leading", Pattern::literal("0"))});
      add_for_each_number({on_text("number"), on_number("format")});
    }
  }

  void suggest_widths(string_view output) {
    if (output.empty()) return;
    const auto pad = [&](string_view name, size_t width, char filler) {
      const StepPtr step = on_text(name, Count{static_cast<int>(width)}, Text{{filler}});
      add({step});
      if (filler == '0') add_for_each_number({step});
    };
    const size_t width = count_characters(output);
    for (const string ending : {"...", "…"}) {
      const Count kept{static_cast<int>(width - count_characters(ending))};
      if (output.ends_with(ending)) add({on_text("shorten", kept, Text{ending})});
    }
    constexpr string_view fillers = "0 *._-#xX";
    // A minus or a point before a digit belongs to a number, and is no padding.
    const bool numeric =
        (output[0] == '-' || output[0] == '.') && kind_at(output, 1) == kind::digit;
    if (!numeric && fillers.find(output.front()) != npos) pad("pad_left", width, output.front());
    if (fillers.find(output.back()) != npos) pad("pad_right", width, output.back());
    if (output[0] == '0') pad("pad_left", Pattern::named("digit").count(output), '0');
    for (const string_view token : tokens_of(output)) {
      if (token.size() > 1 && token[0] == '0') pad("pad_left", token.size(), '0');
    }
  }

  std::vector<Steps> deduced_;
};

}  // namespace

const Family edits{table, make<Proposals>};

}  // namespace ostend::text::families
