// Picks: steps that give a part of their text.

#include <algorithm>
#include <set>

#include "text/export/patterns.hpp"
#include "text/families/family.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string_view;

bool narrow(Value& value, Span span) {
  if (span) value.text = span.of(value.text);
  return static_cast<bool>(span);
}

Span itself(Span match, size_t) { return match; }
Span after(Span match, size_t size) { return {match.end, size}; }
Span before(Span match, size_t) { return {0, match.begin}; }
Span starting_at(Span match, size_t size) { return {match.begin, size}; }
Span ending_at(Span match, size_t) { return {0, match.end}; }

template <Span (*Side)(Span, size_t)>
bool cut(const Step& step, Value& value, Interpreter&) {
  const auto& [n, pattern] = step.get<Occurrence>();
  const Span match = pattern.nth(value.text, n);
  return match && narrow(value, Side(match, value.text.size()));
}

template <Span (*Side)(Span, size_t)>
Span cut_at(const Step& step, std::span<const Span> matches, size_t size) {
  const int n = step.get<Occurrence>().n;
  const size_t at = n > 0 ? n - 1 : matches.size() + n;
  return at < matches.size() ? Side(matches[at], size) : Span{};
}

bool field(const Step& step, Value& value, Interpreter&) {
  return narrow(value, step.get<Pattern>().field(value.text, step.get<Position>().value));
}

Span field_at(const Step& step, std::span<const Span> matches, size_t size) {
  const int n = step.get<Position>().value;
  const size_t at = n > 0 ? n - 1 : matches.size() + 1 + n;
  if (at > matches.size()) return {};
  return {at == 0 ? 0 : matches[at - 1].end, at == matches.size() ? size : matches[at].begin};
}

/// The place `n` characters from the start or the end, or the other end if there are too few.
size_t from_start(string_view text, int n) {
  return std::min(after_characters(text, n), text.size());
}
size_t from_end(string_view text, int n) {
  return from_start(text, std::max(static_cast<int>(count_characters(text)) - n, 0));
}

template <auto Place, auto Side>
bool by_position(const Step& step, Value& value, Interpreter&) {
  const size_t at = Place(value.text, step.get<Count>().value);
  return narrow(value, Side({at, at}, value.text.size()));
}

template <Kinds Unwanted>
bool trim(const Step&, Value& value, Interpreter&) {
  value.text = trimmed(value.text, Unwanted);
  return true;
}

bool drop_leading(const Step& step, Value& value, Interpreter&) {
  size_t at = 0;
  for (Span match; (match = step.get<Pattern>().find(value.text, at)).begin == at;) at = match.end;
  return narrow(value, {at, value.text.size()});
}

bool drop_trailing(const Step& step, Value& value, Interpreter&) {
  Span run{0, 0};
  step.get<Pattern>().each_match(value.text, [&](Span match) {
    run = {match.begin == run.end ? run.begin : match.begin, match.end};
  });
  return run.end != value.text.size() || narrow(value, {0, run.begin});
}

bool or_empty(const Step&, Value&, Interpreter&) { return true; }

// For export

void lower_take(const Step& step, Lowered& value, Lowering& lowering) {
  const auto& [n, pattern] = step.get<Occurrence>();
  const Matches matches(pattern, value, lowering);
  value.needs(matches.at_least(std::abs(n)));
  value.value = matches.nth(n);
}

void lower_field(const Step& step, Lowered& value, Lowering& lowering) {
  const int n = step.get<Position>().value;
  const core::Regex regex = regex_of(step.get<Pattern>(), value, lowering);
  value.needs(has_matches(value.value, regex, std::abs(n) - 1));
  value.value = nth(split(value.value, regex), n);
}

/// What is `Before` or after the match, `With` it or without.
template <bool Before, bool With>
void lower_cut(const Step& step, Lowered& value, Lowering& lowering) {
  const auto& [n, pattern] = step.get<Occurrence>();
  const core::Regex regex = regex_of(pattern, value, lowering);
  const Expr text = value.value;
  const int steps = std::abs(n);
  const int way = n > 0 ? 1 : -1;
  value.needs(has_matches(text, regex, steps));
  const auto match = [&](int at) {
    const std::optional<std::string> word = as_literal(regex);
    return word ? core::text(*word) : nth(find_all(text, regex), way * at);
  };

  const bool near = Before == (n > 0);  // The side from which the matches are counted.
  if (near ? steps == 1 : is_never(has_matches(text, regex, steps + 1))) {
    const Expr field = nth(split(text, regex), near ? way : way * (steps + 1));
    const Expr kept = With ? match(steps) : core::text("");
    value.value = Before ? core::concat({field, kept}) : core::concat({kept, field});
    return;
  }
  Expr distance = core::count(0);
  for (int at = 1; at <= steps; ++at) {
    distance = add(distance, length(nth(split(text, regex), way * at)));
    if (at < steps || near == With) distance = add(distance, length(match(at)));
  }
  const Op op = near ? (n > 0 ? Op::left : Op::right) : (n > 0 ? Op::drop_left : Op::drop_right);
  value.value = core::apply(op, {text, distance});
}

template <Op Cut>
void lower_count(const Step& step, Lowered& value, Lowering& lowering) {
  value.value = cut_characters(Cut, step.get<Count>().value, value, lowering);
}

template <Kinds Unwanted>
void lower_trim(const Step&, Lowered& value, Lowering& lowering) {
  const std::string unwanted = core::spell(lowering.alphabet(value) & chars_of_kind(Unwanted));
  if (!unwanted.empty()) value.value = core::apply(Op::trim, {value.value, core::text(unwanted)});
}

template <Op End>
void lower_drop(const Step& step, Lowered& value, Lowering& lowering) {
  const Pattern& pattern = step.get<Pattern>();
  const core::Regex regex = regex_of(pattern, value, lowering);
  if (regex.chars.size() == 1) {
    value.value = core::apply(End, {value.value, core::text(core::spell(regex.chars))});
  } else if (matches_anywhere(pattern)) {
    const core::Regex run = regex.kind == core::Regex::Kind::repeat ? regex : some(regex);
    value.value = rearrange(
        value.value, End == Op::trim_left ? core::text_begin + run : run + core::text_end, "");
  } else {
    throw core::Unfaithful{"a regular expression would match its pattern in more ways"};
  }
}

void lower_or_empty(const Step&, Lowered& value, Lowering&) {
  const Expr understood = value.understood();
  value = {choose(value.has_value(), value.value, core::text(""))};
  value.assumes(understood);
}

// The table

/// Taking a literal is a roundabout way to write a constant.
void roundabout(const Step& step, Bill& bill) {
  const std::vector<Atom>& atoms = step.pattern()->atoms;
  if (atoms.size() == 1 && atoms[0].type == nullptr) bill.add({"pick", "a literal"}, 4);
}

template <Span (*Side)(Span, size_t)>
constexpr Operator cutter(string_view name, Bits bits, decltype(Operator::lower) lower,
                          decltype(Operator::surcharge) more = {}) {
  return {name, R::pick, bits, takes<Occurrence>, cut<Side>, lower, 0, T, T, more, cut_at<Side>};
}

constexpr auto picking = std::to_array<Operator>({
    cutter<itself>("take", 2, lower_take, roundabout),
    {"field", R::pick, 2, takes<Position, Pattern>, field, lower_field, 0, T, T, nullptr, field_at},
    cutter<after>("after", 2.5, lower_cut<false, false>),
    cutter<before>("before", 2.5, lower_cut<true, false>),
    cutter<starting_at>("starting_at", 3.5, lower_cut<false, true>),
    cutter<ending_at>("ending_at", 3.5, lower_cut<true, true>),
    {"left", R::pick, 3, takes<Count>, by_position<from_start, before>, lower_count<Op::left>},
    {"right", R::pick, 4.5, takes<Count>, by_position<from_end, after>, lower_count<Op::right>},
    {"drop_left", R::pick, 5, takes<Count>, by_position<from_start, after>,
     lower_count<Op::drop_left>},
    {"drop_right", R::pick, 5.5, takes<Count>, by_position<from_end, before>,
     lower_count<Op::drop_right>},
    {"drop_leading", R::pick, 4.5, takes<Pattern>, drop_leading, lower_drop<Op::trim_left>,
     P::edits_matches},
    {"drop_trailing", R::pick, 4.5, takes<Pattern>, drop_trailing, lower_drop<Op::trim_right>,
     P::edits_matches},
    {"trim", R::pick, 2, takes<>, trim<kind::space>, lower_trim<kind::space>},
    {"trim_punctuation", R::pick, 5, takes<>, trim<kind::space | kind::symbol>,
     lower_trim<kind::space | kind::symbol>},
    {"or_empty", R::rescue, 6, takes<>, or_empty, lower_or_empty},
});

constexpr auto table = [] {
  auto all = picking;
  for (Operator& op : all) op.properties |= P::by_shape;
  return all;
}();

/// Small counts, and those that the outputs' lengths suggest.
std::set<int> telling_counts(const Specification& spec) {
  std::set<int> counts{1, 2, 3, 4, 5, 6, 7, 8};
  const Goal& goal = spec.goals.front();
  const auto size = static_cast<int>(count_characters(goal.output));
  const auto note = [&](int count) {
    if (count > 0 && counts.size() < 16) counts.insert(count);
  };

  for (const char* name : {"digit", "character"}) {
    note(static_cast<int>(Pattern::named(name).count(goal.output)));
  }
  for (const std::string& segment : goal.segments) {
    note(static_cast<int>(count_characters(segment)));
  }
  for (const string_view cell : goal.inputs) {
    note(static_cast<int>(count_characters(cell)) - size);
    if (const size_t at = cell.find(goal.output); at != npos) {
      note(static_cast<int>(count_characters(cell.substr(0, at))));
    }
  }
  return counts;
}

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator) {
    for (const Landmark& landmark : catalogue_.landmarks()) stock(landmark);
    for (const int count : telling_counts(spec_)) {
      for (const char* name : {"left", "right", "drop_left", "drop_right"}) {
        catalogue_.add(Section::picks, on_text(name, Count{count}));
      }
    }
    for (const char* name : {"trim", "trim_punctuation"}) {
      catalogue_.add(Section::picks, on_text(name));
    }
  }

  void meet(const Arrival& arrival) override {
    if (arrival.sort != Sort::text) return;
    if (arrival.last == nullptr) propose_fixed_field(arrival.node);
    propose_rescue(arrival);
  }

 private:
  /// Outputs of one width that keep their padding are a field of a fixed layout, wherever it lies.
  void propose_fixed_field(NodeId cell) {
    const std::vector<Goal>& goals = spec_.goals;
    const auto is_padded = [](const Goal& goal) { return trimmed(goal.output) != goal.output; };
    const string_view lead = std::ranges::max_element(goals, {}, [](const Goal& goal) {
                               return trimmed(goal.output).size();
                             })->output;
    const auto as_wide = [&](const Goal& goal) {
      return count_characters(goal.output) == count_characters(lead);
    };
    if (goals.size() < 2 || is_blank(lead) || !std::ranges::all_of(goals, as_wide) ||
        std::ranges::none_of(goals, is_padded)) {
      return;
    }
    const auto example = std::ranges::find(goals, lead, &Goal::output) - goals.begin();
    const string_view text = store_[graph_.values(cell)[example]].text;
    for (size_t at = 0, tried = 0; (at = text.find(lead, at)) != npos && tried < 4; ++at, ++tried) {
      Move field(on_text("left", Count{static_cast<int>(count_characters(lead))}));
      const Count before{static_cast<int>(count_characters(text.substr(0, at)))};
      if (at > 0) field.steps.insert(field.steps.begin(), on_text("drop_left", before));
      field.bits = weight({"pick", "a fixed field"}, 2);
      enumerator_.derive_priced(cell, std::move(field));
    }
  }

  /// A piece that fits wherever it has a result may be meant to vanish elsewhere.
  void propose_rescue(const Arrival& arrival) {
    bool shows = false;
    bool missing = false;
    for (const Id id : graph_.values(arrival.node)) {
      if (id != failed && !store_[id].fits) return;
      shows |= !store_[id].text.empty();
      missing |= id == failed;
    }
    if (shows && missing) enumerator_.derive_rescued(arrival.node, on_text("or_empty"));
  }

  void stock(const Landmark& landmark) {
    const Pattern& pattern = landmark.pattern;
    const auto each_position = [](int from_start, int from_end, int most, const auto& visit) {
      for (int n = -std::min(from_end, most); n <= std::min(from_start, most); ++n) {
        if (n != 0) visit(n);
      }
    };
    const auto cuts = [&](string_view name, int from_start, int from_end) {
      each_position(from_start, from_end, landmark.matches, [&](int n) {
        catalogue_.add(Section::picks, on_text(name, Occurrence{n, pattern}), &landmark);
      });
    };
    if (pattern == Pattern::named("character")) return cuts("take", 8, 3);

    const bool single = landmark.is_single();
    const bool parts = landmark.parts();
    landmark.is_literal() ? cuts("take", 1, 0) : cuts("take", 12, 5);
    each_position(parts ? 24 : 2, parts ? 5 : 1, landmark.matches + 1, [&](int n) {
      catalogue_.add(Section::picks, on_text("field", Position{n}, pattern), &landmark);
    });
    for (const char* name : {"after", "before"}) cuts(name, single ? 4 : 2, single ? 3 : 1);
    for (const char* name : {"starting_at", "ending_at"})
      cuts(name, single ? 3 : 1, single ? 2 : 1);
    for (const char* name : {"drop_leading", "drop_trailing"}) {
      if (single) catalogue_.add(Section::rewrites, on_text(name, pattern), &landmark);
    }
  }
};

}  // namespace

const Family picks{table, make<Proposals>};

}  // namespace ostend::text::families
