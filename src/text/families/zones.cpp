// Named time zones, whose distance from each other changes with the time of year.

#include "text/values/zones.hpp"

#include <algorithm>

#include "text/families/family.hpp"
#include "text/learning/support.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string;
using std::string_view;

bool zoned_date(const Step& step, Value& value, Interpreter& interpreter) {
  const auto moment = read_zoned_moment(value.text, {step.get<DateOrder>()}, interpreter.notes);
  value.known = known::all;
  return moment && set(value.number, in_zone(moment->seconds, utc, step.get<ToZone>().value));
}

bool change_zone(const Step& step, Value& value, Interpreter&) {
  return value.known == known::all &&
         set(value.number,
             in_zone(value.number, step.get<FromZone>().value, step.get<ToZone>().value));
}

bool abbreviation(const Step& step, Value& value, Interpreter& interpreter) {
  if ((value.known & known::date) != known::date) return false;
  string& out = interpreter.buffer();
  out = zone_abbreviation(value.number, step.get<ToZone>().value);
  return !out.empty() && interpreter.made(out, value);
}

constexpr auto table = std::to_array<Operator>({
    {"zoned_date", R::compute, 7, takes<DateOrder, ToZone>, zoned_date, nullptr, P::reads_unit, T,
     M},
    {"change_zone", R::compute, 5, takes<FromZone, ToZone>, change_zone, nullptr, 0, M, M},
    {"zone_abbreviation", R::compute, 2, takes<ToZone>, abbreviation, nullptr, 0, M, T},
});

constexpr int minutes_a_day = 24 * 60;

int minute_of_day(Decimal seconds) {
  return static_cast<int>((seconds.floor() % seconds_a_day + seconds_a_day) % seconds_a_day / 60);
}

/// Whether a word such as "EST" follows the time of day.
bool has_abbreviation(string_view text) {
  const string_view rest = text.substr(std::min(text.find(':'), text.size()));
  return std::ranges::any_of(tokens_of(rest), [](string_view token) {
    return token.size() >= 3 && token.ends_with('T') && !has_kind(token, kind::lower);
  });
}

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator) {
    for (const Goal& goal : spec_.goals) {
      Notes notes = 0;
      const auto moment =
          goal.output.find(':') == npos ? std::nullopt : read_moment(goal.output, {}, notes);
      if (!moment || (moment->known & known::time) == 0) return;
      minutes_.push_back(minute_of_day(moment->seconds));
    }
  }

  void meet(const Arrival& arrival) override {
    if (minutes_.size() < spec_.goals.size()) return;
    if (arrival.is_open && arrival.bits <= a_cell) enumerator_.schedule(arrival.node, read_, 6);
    // The moment was read as it stands, or counted from 1970.
    if (arrival.sort == Sort::moment && arrival.last->from != Type::moment &&
        !arrival.last->is(P::reads_unit) && arrival.bits <= 2 * simple_piece) {
      enumerator_.schedule(arrival.node, change_, arrival.delay + 4);
    }
  }

 private:
  /// Zones that agree on the examples are rivals, of which a few are enough to raise a doubt.
  static constexpr size_t most_rivals = 3;

  /// The distinct minutes by which the outputs' clocks are ahead. None unless zones can explain
  /// them.
  std::vector<int> shifts(Values moments) const {
    std::vector<int> found;
    for (size_t at = 0; at < moments.size(); ++at) {
      if (!moments[at] || moments[at]->known != known::all) return {};
      const int shift =
          (minutes_[at] - minute_of_day(moments[at]->number) + minutes_a_day) % minutes_a_day;
      if (shift % 15 != 0) return {};
      if (std::ranges::count(found, shift) == 0) found.push_back(shift);
    }
    return found == std::vector{0} ? std::vector<int>() : found;
  }

  /// Whether the change gives each output's time, and its abbreviation where it has one.
  bool fits(Values moments, const string& from, const string& to) const {
    spec_.effort.tick(1);
    for (size_t at = 0; at < moments.size(); ++at) {
      const auto clock = moments[at] ? in_zone(moments[at]->number, from, to) : std::nullopt;
      if (!clock || minute_of_day(*clock) != minutes_[at]) return false;
      const Goal& goal = spec_.goals[at];
      if (to != utc && has_abbreviation(goal.output) &&
          !output_has(goal, zone_abbreviation(*clock, to))) {
        return false;
      }
    }
    return true;
  }

  /// The likeliest pairs that fit, of a source and any zone.
  std::vector<std::pair<string, string>> changes(Values moments,
                                                 std::span<const string> sources) const {
    std::vector<std::pair<string, string>> found;
    const auto attempt = [&](const string& from, const string& to) {
      if (found.size() < most_rivals && fits(moments, from, to)) found.emplace_back(from, to);
    };
    const string universal(utc);
    const auto with_utc = [&](std::span<const string> zones) {
      for (const string& zone : zones) {
        attempt(universal, zone);
        if (sources.size() > 1) attempt(zone, universal);
      }
    };
    with_utc(well_known_zones());
    for (const string& from : sources.subspan(1)) {
      for (const string& to : well_known_zones().subspan(1)) attempt(from, to);
    }
    if (found.empty()) with_utc(representative_zones());
    return found;
  }

  void derive(NodeId node, const StepPtr& step) {
    enumerator_.derive(node, Steps{step});
    if (has_abbreviation(spec_.goals[0].output)) {
      enumerator_.derive(node, Steps{step, on_moment("zone_abbreviation", step->get<ToZone>())});
    }
  }

  void read(NodeId node) {
    const std::vector<std::optional<Value>> texts = enumerator_.values_of(node);
    if (shifts(after({on_text("date")}, texts)).empty()) return;
    for (const DateOrder order : {DateOrder::month_first, DateOrder::day_first}) {
      const StepPtr reader = on_text("zoned_date", order, ToZone{string(utc)});
      const std::vector<std::optional<Value>> moments = after({reader}, texts);
      if (std::ranges::any_of(moments, std::logical_not())) return;
      // The clocks of London show UTC all winter, which is no reason to think of London.
      if (fits(moments, string(utc), string(utc))) {
        derive(node, reader);
        continue;
      }
      for (const auto& [from, to] : changes(moments, well_known_zones().first(1))) {
        derive(node, reader.with(ToZone{to}));
      }
    }
  }

  void change(NodeId node) {
    const std::vector<std::optional<Value>> moments = enumerator_.values_of(node);
    const size_t distinct = shifts(moments).size();
    // One shift is as well a fixed term, unless the outputs name a zone.
    const bool named = has_abbreviation(spec_.goals[0].output);
    if (distinct == 0 || distinct > 3 || (distinct == 1 && !named)) return;
    for (const auto& [from, to] : changes(moments, well_known_zones())) {
      derive(node, on_moment("change_zone", FromZone{from}, ToZone{to}));
    }
  }

  std::vector<int> minutes_;  ///< The time of day in each output.

  using Job = Enumerator::Job;
  Job read_ = enumerator_.define([this](NodeId node) { read(node); });
  Job change_ = enumerator_.define([this](NodeId node) { change(node); });
};

}  // namespace

const Family zones{table, make<Proposals>};

}  // namespace ostend::text::families
