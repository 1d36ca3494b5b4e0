#pragma once

#include <array>
#include <memory>
#include <string>

#include "core/random.hpp"
#include "text/language/operators.hpp"
#include "text/language/program.hpp"
#include "text/values/calendars.hpp"
#include "text/values/units.hpp"
#include "text/values/zones.hpp"

namespace ostend::text {

/// Draws well-typed programs from the whole table of operators.
class Drawer {
 public:
  explicit Drawer(std::uint64_t seed) : random_(seed) {}

  std::string text() {
    constexpr auto bits = std::to_array(
        {"a",      "Zoë",        " ", "\"",     "\\",   "\n", "`", "12",  "-3.5", ",",   "\xff",
         "\u200b", "\U000e0041", "#", "7/3/24", "9:05", "(",  ")", "%41", "'",    "1e30"});
    std::string drawn;
    for (std::size_t count = random_.below(5); count > 0; --count) {
      drawn += bits[random_.below(bits.size())];
    }
    return drawn;
  }

  DecisionList program(std::size_t columns, int depth = 0) {
    DecisionList drawn(random_.between(1, 2));
    for (Branch& branch : drawn) {
      if (random_.chance(0.3)) {
        Condition& condition = branch.condition.emplace();
        for (std::size_t count = random_.between(1, 2); count > 0; --count) {
          condition.clauses.push_back(
              {piece(Type(random_.below(2)), columns, depth), random_.chance(0.5)});
        }
        condition.any = condition.clauses.size() > 1 && random_.chance(0.5);
      }
      for (std::size_t count = random_.between(1, 2); count > 0; --count) {
        append(branch.pieces,
               random_.chance(0.3) ? Piece{.constant = text()} : piece(Type::text, columns, depth));
      }
    }
    return drawn;
  }

 private:
  Piece piece(Type wanted, std::size_t columns, int depth) {
    Piece drawn{{random_.below(columns)}};
    Type type = Type::text;
    bool in_list = false;
    while (type != wanted || in_list || random_.chance(0.6)) {
      const Operator& op = operators()[random_.below(operators().size())];
      Step next{&op};
      op.signature(next);
      const bool nests = next.find<Operand>() != nullptr || next.find<Body>() != nullptr;
      if (op.from != type || op.role == (in_list ? Role::spread : Role::gather) ||
          (nests && depth > 1)) {
        continue;
      }
      // Long chains of text would seldom get to a number or a date.
      if (op.to == Type::text && wanted != Type::text && !in_list && type == Type::text) continue;
      draw_arguments(next, columns, depth);
      drawn.steps.emplace_back(std::move(next));
      in_list = op.role == Role::spread || (in_list && op.role != Role::gather);
      type = op.to;
    }
    return drawn;
  }

  void draw_arguments(Step& step, std::size_t columns, int depth) {
    const auto offer = [&]<class Kind>(Kind argument) {
      if (step.find<Kind>() != nullptr) step.set(std::move(argument));
    };
    const int count = random_.chance(0.7) ? 1 : static_cast<int>(random_.between(1, 22));
    const int position = random_.chance(0.5) ? count : -count;
    Pattern pattern;
    Layout layout;
    for (std::size_t more = random_.between(1, 2); more > 0; --more) {
      const TokenClass& type = token_classes()[random_.below(token_classes().size())];
      pattern.atoms.push_back(random_.chance(0.6) ? Atom{&type} : Atom{nullptr, "a" + text()});
      layout.items.push_back(
          {text() + "/", &layout_fields()[random_.below(layout_fields().size())]});
    }
    const Decimal amount{static_cast<int>(random_.below(4000)) - 100,
                         static_cast<int>(random_.below(3))};
    offer(Count{count});
    offer(Position{position});
    offer(Occurrence{position, pattern});
    offer(pattern);
    offer(layout);
    offer(Text{text()});
    offer(Form{text()});
    offer(Amount{amount});
    offer(Extent{amount});
    offer(Months{amount});
    offer(Origin{{random_.below(2) * 60}});
    offer(DecimalComma{random_.chance(0.5)});
    offer(DateOrder(random_.below(3)));
    offer(InLanguage{find_language(random_.chance(0.5) ? "en" : "tr")});
    offer(ToUtc{random_.chance(0.1)});
    offer(Table{{text(), text()}, {text(), text()}});
    offer(Choices{text(), text()});
    offer(Join{text(), text(), text()});
    offer(Base{static_cast<int>(random_.between(2, 36))});
    offer(Century{random_.chance(0.5) ? 0 : 1930});
    offer(FromUnit{&random_.pick(all_units())});
    offer(ToUnit{&random_.pick(all_units())});
    offer(SkipZeros{random_.chance(0.5)});
    offer(*MixedFormat::parse("{hour} hour|hours {minute:00.0}" + text()));
    offer(FromZone{random_.pick(well_known_zones())});
    offer(ToZone{random_.pick(well_known_zones())});
    offer(CalendarName{std::string(random_.pick(other_calendars()).name)});
    if (const auto* query = step.find<Query>()) {
      const auto attribute =
          static_cast<std::uint8_t>(random_.below(attributes(query->topic).size()));
      const bool within = query->topic == Topic::subdivision && random_.chance(0.5);
      step.set(Query{query->topic, attribute, within ? "US" : ""});
    }
    if (step.find<Operand>() != nullptr) {
      step.set(Operand{std::make_shared<Piece>(piece(step.op->from, columns, depth + 1))});
    }
    if (step.find<Body>() != nullptr)
      step.set(Body{std::make_shared<DecisionList>(program(1, depth + 1))});
  }

  Random random_;
};

}  // namespace ostend::text
