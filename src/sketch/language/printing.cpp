// The part of the interpreter that deals in text: the names of values, and the @Print function.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sketch/language/interpreter.hpp"

namespace ostend::sketch {

using Form = Expression::Kind;

std::shared_ptr<const ValueNames> Interpreter::value_names(const Expression& list) {
  if (list.kind == Form::name && meanings_[list.name].kind == Meaning::Kind::names) {
    return name_lists_[meanings_[list.name].id];
  }
  if (list.kind != Form::list || list.operands.empty() || list.operands[0].kind != Form::text) {
    return nullptr;
  }
  const auto names = std::make_shared<ValueNames>();
  for (const Expression& name : list.operands) {
    if (name.kind != Form::text) site_.fail(name.at, "a list of names holds only plain strings");
    site_.step(name.at, 8);
    site_.guard().claim(4 * sizeof(std::string) + site_.text(name).size());
    names->push_back(site_.text(name));
  }
  return names;
}

std::string Interpreter::print(std::span<const SketchCell> params) {
  // An earlier call may have ended in an Error.
  open_calls_ = 0;
  raised_ = false;
  listing_ = {params};
  apply(*printer_, {});
  std::string text = std::move(listing_->text);
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return text;
}

const SketchCell& Interpreter::printed_param(CellId cell, Offset at) {
  if (cells_[cell].role != Role::param || cells_[cell].size == 0) {
    site_.fail(at, "{} has no value to print: a @Print function sees only Params and constants",
               cells_.describe(cell));
  }
  const SketchCell& param = listing_->params[cells_[cell].port];
  listing_->met_unread |= param.unread;
  return param;
}

void Interpreter::print_line(const Expression& call) {
  std::vector<std::string> words;
  std::string end = "\n";
  for (const Expression& argument : call.operands) {
    if (argument.kind != Form::keyword) {
      words.push_back(marked_text_of(argument));
    } else if (site_.name(argument.name) == "end") {
      end = text_of(argument.operands[0]);
    } else {
      site_.fail(argument.at, "the only keyword of print is end");
    }
  }
  listing_->text += fmt::format("{}{}", fmt::join(words, " "), end);
}

/// With a question mark, if it depends on a Param that no example reads.
std::string Interpreter::marked_text_of(const Expression& expression) {
  listing_->met_unread = false;
  std::string text = text_of(expression);
  if (std::exchange(listing_->met_unread, false)) text += '?';
  site_.step(expression.at, text.size());
  return text;
}

std::string Interpreter::text_of(const Expression& expression) {
  const Site::Level level(site_, expression.at);
  const std::vector<Expression>& operands = expression.operands;
  switch (expression.kind) {
    case Form::text:
      site_.step(expression.at, site_.text(expression).size());
      return site_.text(expression);
    case Form::conditional: return text_of(operands[number(operands[1]) != 0 ? 0 : 2]);
    case Form::format: {
      const bool chosen_by_unread = listing_->met_unread;
      std::string text;
      for (const Expression& part : operands) text += text_of(part);
      // Once is enough.
      listing_->met_unread = chosen_by_unread && !text.ends_with('?');
      return text;
    }
    case Form::field: {
      const int width = static_cast<int>(expression.number);
      const std::string text = marked_text_of(operands[0]);
      return width < 0 ? fmt::format("{:<{}}", text, -width) : fmt::format("{:>{}}", text, width);
    }
    default: break;
  }
  if (expression.kind == Form::index && operands.size() == 2) {
    if (const auto names = value_names(operands[0])) {
      const Integer position = number(operands[1]);
      if (position >= 0 && position < std::ssize(*names)) return (*names)[position];
      site_.fail(expression.at, "the index is out of the list's range");
    }
  }
  const Meaning found = meaning(expression);
  if (found.kind == Meaning::Kind::number) return fmt::to_string(found.number);
  if (found.kind != Meaning::Kind::cell) site_.fail(expression.at, "expected a number or a string");
  return printed_param(found.id, expression.at).text();
}

}  // namespace ostend::sketch
