#include "text/language/cost.hpp"

#include <algorithm>
#include <cmath>

#include "text/language/operators.hpp"

namespace ostend::text {
namespace {

/// Punctuation is what people cut text at.
void charge_landmark(std::string_view text, Bill& bill) {
  if (text == " " || text == "0") return bill.add({"landmark", "space or zero"}, 3);
  bill.add({"landmark", "any"}, 2);
  for (std::size_t at = 0; at < text.size(); at = token_end(text, at)) {
    switch (kind_at(text, at)) {
      case kind::space: bill.add({"landmark", "space"}, 0.25); break;
      case kind::symbol: bill.add({"landmark", "sign"}, 0.5); break;
      case kind::digit: bill.add({"landmark", "number"}, 7); break;
      default: bill.add({"landmark", "word"}, 4);
    }
  }
}

/// Whether a field is one that usually follows the other.
bool follows(Aspect before, Aspect after) {
  using enum Aspect;
  switch (after) {
    case year: return before == month || before == day || before == ordinal || before == quarter;
    case month: return before == year || before == day || before == ordinal || before == weekday;
    case day: return before == month || before == weekday;
    case hour: return before == year || before == day || before == weekday;
    case minute: return before == hour;
    case second: return before == minute;
    case fraction: return before == second;
    case half_day: return before == hour || before == minute || before == second;
    case ordinal: return before == day;
    case week:
    case quarter: return before == year;
    default: return false;
  }
}

}  // namespace

Bits choice_bits(std::size_t count) { return std::log2(static_cast<float>(count)); }

/// Not fitted: this is the yardstick that rules are measured against.
Bits literal_bits(std::string_view text) {
  Bits total = 0;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = token_end(text, at);
    const Kinds first = kind_at(text, at);
    const auto characters = static_cast<Bits>(count_characters(text.substr(at, end - at)));
    total += first == kind::space    ? 2
             : first == kind::symbol ? 3
             : first == kind::digit  ? 6 + 4 * characters
                                     : 5 + 2.5F * characters;
  }
  return total;
}

void charge(const Pattern& pattern, Bill& bill) {
  for (const Atom& atom : pattern.atoms) {
    // A sequence is copied from the examples, so its later atoms are little more to choose.
    bill.scaled(&atom == pattern.atoms.data() ? 1 : 0.5, [&] {
      if (atom.type == nullptr) return charge_landmark(atom.literal, bill);
      bill.add({"class", atom.type->name}, atom.type->bits);
    });
  }
}

void charge(const Layout& layout, Bill& bill) {
  const Field* previous = nullptr;
  int padded = 0;
  int unpadded = 0;
  for (const auto& [literal, field] : layout.items) {
    bill.add_fixed(has_kind(literal, kind::letter) ? literal_bits(literal) / 2
                                                   : 0.25F * literal.size());
    if (field == nullptr) continue;
    // All the hours are only proposed for a length of time, where they are always the better guess.
    const bool elapsed = field->letters.starts_with("[H");
    const std::string_view letters =
        elapsed ? field->letters.substr(1, field->letters.size() - 2) : field->letters;
    bill.add({"field", letters}, elapsed ? 0.5F : field->bits);
    if (elapsed) bill.add_fixed(-0.25);
    if (previous == nullptr) {
      bill.add({"layout", "first field"}, 2);
    } else if (follows(previous->aspect, field->aspect)) {
      bill.add({"layout", "usual order"}, 0.5);
    } else {
      bill.add({"layout", "other order"}, 3);
    }
    if (field->aspect == Aspect::month || field->aspect == Aspect::day ||
        field->aspect == Aspect::hour) {
      // A day beside the name of a month tends to go without its zero, and one after a year not.
      ++(field->digits == 2 ? padded : unpadded);
    }
    if (field->aspect == Aspect::year && previous == nullptr) ++padded;
    previous = field;
  }
  // Twelve hours go with AM and PM, and twenty-four do not.
  const auto has = [&](auto test) {
    return std::ranges::any_of(layout.items, [&](const Layout::Item& item) {
      return item.field != nullptr && test(item.field->letters);
    });
  };
  const bool half_days = has([](std::string_view letters) { return letters[0] == 'a'; });
  if (has([&](std::string_view letters) { return letters[0] == (half_days ? 'H' : 'h'); })) {
    half_days ? bill.add({"layout", "24 hours with PM"}, 6) : bill.add({"layout", "no PM"}, 2);
  }
  // Nobody pads a month's number and not the day beside it.
  const auto has_field = [&](std::string_view field) {
    return has([&](std::string_view letters) { return letters == field; });
  };
  if (has_field("MM") && has_field("d")) bill.add({"layout", "only the month padded"}, 4.5);
  if (padded > 0 && unpadded > 0) bill.add({"layout", "partly padded"}, 1.5);
  if (padded > 0) bill.add({"layout", "padded"}, 0.125);
}

void charge(const Step& step, Bill& bill) {
  const Operator& op = *step.op;
  bill.add({"step", op.name, name(op.from)}, op.bits);
  for (const Argument& argument : step.arguments) charge(argument, op.from, bill);
  if (op.surcharge != nullptr) op.surcharge(step, bill);
}

void charge(const Steps& steps, Bill& bill) {
  for (const StepPtr& step : steps) charge(*step, bill);
}

std::string_view content_of(std::string_view cell) {
  if (!has_kind(cell, kind::digit)) return "words";
  Notes notes = 0;
  if (const std::optional<Decimal> number = read_number(cell, '.', notes)) {
    if ((notes & note::lettered) != 0) return "number in text";
    if (has_kind(trimmed(cell, kind::space | kind::digit), kind::symbol)) {
      return cell.find_first_not_of("0123456789.,- ") == npos ? "decimal" : "number with a sign";
    }
    return "whole number";
  }
  const std::optional<Moment> moment = read_moment(cell, {}, notes);
  return !moment ? "numbers" : moment->known == known::time ? "time" : "date";
}

void charge_context(const Steps& steps, std::string_view content, Bill& bill) {
  // A pair that fitting never saw costs what its first half leaves for all such pairs.
  const auto add = [&](std::string_view relation, std::string_view context, const Operator& op) {
    bill.add({relation, context, op.name}, weight({relation, context, "*"}));
  };
  const Operator* previous = nullptr;
  for (const StepPtr& step : steps) {
    if (previous != nullptr) add("after", previous->name, *step->op);
    if (previous == nullptr || step->op->from != step->op->to) add("on", content, *step->op);
    previous = step->op;
  }
}

}  // namespace ostend::text
