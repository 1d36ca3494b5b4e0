// Eras and other calendars: reading a date in one, and writing a date in one.

#include "text/values/calendars.hpp"

#include <algorithm>
#include <charconv>

#include "text/families/family.hpp"
#include "text/learning/support.hpp"
#include "text/learning/written_dates.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string;
using std::string_view;

CalendarLayout layout_of(const Step& step) {
  return {find_calendar(step.get<CalendarName>().value), step.get<Form>().value,
          step.get<InLanguage>().language};
}

bool date_in(const Step& step, Value& value, Interpreter&) {
  const std::optional<Moment> moment = layout_of(step).read(value.text);
  if (moment) value = {value.text, moment->seconds, moment->known};
  return moment.has_value();
}

bool format_in(const Step& step, Value& value, Interpreter& interpreter) {
  string& out = interpreter.buffer();
  return layout_of(step).write({value.number, value.known}, out) && interpreter.made(out, value);
}

constexpr auto table = std::to_array<Operator>({
    {"date_in", R::compute, 5, takes<CalendarName, Form, InLanguage>, date_in, nullptr, 0, T, M},
    {"format_in", R::compute, 6, takes<CalendarName, Form, InLanguage>, format_in, nullptr, 0, M,
     T},
});

/// A day, and text that may give it in another calendar.
struct Dated {
  Moment moment;
  string_view text;

  bool has_number(int wanted) const {
    return std::ranges::any_of(tokens_of(text), [&](string_view token) {
      int number = -1;
      std::from_chars(token.begin(), token.end(), number);
      return number == wanted;
    });
  }
};

/// Finds the patterns in which one text shows its day. Each number in it must be a field.
class PatternFinder {
 public:
  PatternFinder(const Dated& dated, CalendarLayout layout) : text_(dated.text) {
    for (const string_view field :
         {"G", "GGGG", "GGGGG", "y", "yy", "MMMM", "MMM", "M", "MM", "d", "dd", "EEEE"}) {
      layout.pattern = field;
      string shown;
      if (layout.write(dated.moment, shown) && !shown.empty()) fields_.emplace_back(field, shown);
    }
    extend(0, "", "");
  }

  std::vector<string> patterns;

 private:
  static constexpr size_t most_patterns = 12;

  /// `used` has the letter of each field so far.
  void extend(size_t at, const string& pattern, const string& used) {
    if (patterns.size() == most_patterns) return;
    if (at == text_.size()) {
      if (used.find('y') != npos) patterns.push_back(pattern);
      return;
    }
    bool matched = false;
    for (const auto& [field, shown] : fields_) {
      if (used.find(field[0]) != npos || !text_.substr(at).starts_with(shown) ||
          (is_ascii(shown.back()) && inside_token(text_, at + shown.size()))) {
        continue;
      }
      matched = true;
      extend(at + shown.size(), pattern + string(field), used + field[0]);
    }
    if (matched || is_digit(text_[at])) return;
    const string token(text_.substr(
        at, (is_ascii(text_[at]) ? token_end(text_, at) : character_end(text_, at)) - at));
    const bool reserved = is_ascii(token[0]) && has_kind(token, kind::letter);
    extend(at + token.size(),
           pattern + (reserved       ? "'" + token + "'"
                      : token == "'" ? "''"
                                     : token),
           used);
  }

  string_view text_;
  std::vector<std::pair<string_view, string>> fields_;
};

class Proposals final : public Proposer {
 public:
  using Proposer::Proposer;

  void meet(const Arrival& arrival) override {
    if (!spec_.computes) return;
    if (arrival.is_open && arrival.bits <= a_cell) enumerator_.schedule(arrival.node, read_, 6);
    if (arrival.sort == Sort::moment && arrival.bits <= simple_piece) {
      enumerator_.schedule(arrival.node, write_, arrival.delay + 8);
    }
  }

 private:
  bool most(const std::vector<std::optional<Dated>>& dates, const auto& test) const {
    return most_examples(spec_, [&](size_t at) { return dates[at] && test(*dates[at]); });
  }

  /// Derives the step in each calendar and layout that `agrees` with most of the dates.
  void deduce(NodeId node, const StepPtr& step, const std::vector<std::optional<Dated>>& dates,
              const auto& agrees) {
    const auto is_short_and_whole = [](const Dated& dated) {
      return (dated.moment.known & known::date) == known::date && Calendar::of(dated.moment) &&
             dated.text.size() <= longest_dated_output && has_kind(dated.text, kind::digit);
    };
    const auto lacks_our_year = [&](const std::optional<Dated>& dated) {
      if (!dated || !is_short_and_whole(*dated)) return false;
      const int year = Calendar::of(dated->moment)->year;
      return dated->text.find(std::to_string(year)) == npos && !dated->has_number(year % 100);
    };
    if (!most(dates, is_short_and_whole) || std::ranges::none_of(dates, lacks_our_year)) return;
    for (const OtherCalendar& calendar : other_calendars()) {
      const auto has_year = [&](const Dated& dated) {
        const std::optional<int> year = year_in(calendar, dated.moment);
        return year && dated.has_number(*year);
      };
      if (!most(dates, has_year)) continue;
      const bool foreign = most(dates, [](const Dated& dated) { return !is_ascii(dated.text); });
      const Language* language = foreign ? find_language(calendar.language) : &english();
      std::vector<string> found;
      for (size_t seed = 0; seed < std::min(dates.size(), most_seeds); ++seed) {
        if (!lacks_our_year(dates[seed])) continue;
        const PatternFinder finder(*dates[seed], {&calendar, "", language});
        for (const string& pattern : finder.patterns) {
          const CalendarLayout layout{&calendar, pattern, language};
          if (std::ranges::count(found, pattern) == 0 &&
              most(dates, [&](const Dated& dated) { return agrees(layout, dated); })) {
            found.push_back(pattern);
          }
        }
      }
      const StepPtr chosen =
          step.with(CalendarName{string(calendar.name)}).with(InLanguage{language});
      for (const string& pattern : found)
        enumerator_.derive(node, Steps{chosen.with(Form{pattern})});
    }
  }

  void read(NodeId node) {
    const std::vector<std::optional<Value>> texts = enumerator_.values_of(node);
    for (const DateOrder order : {DateOrder::month_first, DateOrder::day_first}) {
      std::vector<std::optional<Dated>> dates(texts.size());
      Notes notes = 0;
      for (size_t at = 0; at < texts.size(); ++at) {
        const auto moment = read_moment(spec_.goals[at].output, {order}, notes);
        if (moment && texts[at]) dates[at] = Dated{*moment, trimmed(texts[at]->text)};
      }
      deduce(node, on_text("date_in"), dates, [](const CalendarLayout& layout, const Dated& dated) {
        const std::optional<Moment> moment = layout.read(dated.text);
        return moment && moment->seconds == dated.moment.seconds;
      });
      if ((notes & note::either_order) == 0) break;
    }
  }

  void write(NodeId node) {
    std::vector<std::optional<Dated>> dates;
    for (const std::optional<Value>& value : enumerator_.values_of(node)) {
      const string_view output = spec_.goals[dates.size()].output;
      dates.push_back(value ? std::optional(Dated{{value->number, value->known}, output})
                            : std::nullopt);
    }
    deduce(node, on_moment("format_in"), dates,
           [](const CalendarLayout& layout, const Dated& dated) {
             string text;
             return layout.write(dated.moment, text) && text == dated.text;
           });
  }

  using Job = Enumerator::Job;
  Job read_ = enumerator_.define([this](NodeId node) { read(node); });
  Job write_ = enumerator_.define([this](NodeId node) { write(node); });
};

}  // namespace

const Family calendars{table, make<Proposals>};

}  // namespace ostend::text::families
