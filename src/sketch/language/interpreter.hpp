#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sketch/language/cells.hpp"
#include "sketch/language/site.hpp"

namespace ostend::sketch {

/// What a name or an expression stands for.
struct Meaning {
  enum class Kind : std::uint8_t { nothing, number, cell, array, function, names };

  Kind kind = Kind::nothing;
  std::uint32_t id = 0;  ///< Of the cell, the array, the function or the list of names.
  Integer number = 0;

  static Meaning of(Integer number) { return {Kind::number, 0, number}; }

  /// For a message about one that is neither a number nor a cell.
  std::string_view what() const {
    return kind == Kind::array   ? "a whole array"
           : kind == Kind::names ? "a list of names"
                                 : "a function";
  }
};

/// A @Runtime function, an @Inline macro or the @Print function.
struct Function {
  const Statement& definition;
  Integers argument_sizes;
  Integer result_size = 0;

  /// Each name in the body of a @Runtime function, with its meaning at the `def`.
  std::vector<std::pair<Symbol, Meaning>> closure;

  bool is_macro() const { return definition.kind == Statement::Kind::macro; }
  const std::vector<Expression>& parameters() const { return definition.parts[0].operands; }
};

/// The part of a model that runs as Python does: names, constant expressions, loops over ranges
/// and the bodies of @Runtime and @Print functions.
class Interpreter {
 public:
  Interpreter(Site& site, Cells& cells)
      : site_(site), cells_(cells), meanings_(site.names().size()) {}

  /// Gives names other meanings for as long as it lives.
  class Shadow {
   public:
    explicit Shadow(Interpreter& interpreter)
        : interpreter_(interpreter), mark_(interpreter.hidden_.size()) {}
    Shadow(const Shadow&) = delete;
    Shadow& operator=(const Shadow&) = delete;
    ~Shadow();

    void bind(Symbol name, const Meaning& meaning);

   private:
    Interpreter& interpreter_;
    std::size_t mark_;
  };

  Meaning& operator[](Symbol name) { return meanings_[name]; }

  Meaning meaning(const Expression& expression);
  Integer number(const Expression& expression);
  Integers numbers(std::span<const Expression> expressions);

  /// Binds the counter of a `for` to each value in turn, until `body` returns false.
  void loop(const Statement& statement, const std::function<bool()>& body);

  void define(const Statement& definition);

  /// The function that a call names, if the model defines one. Checks the number of arguments.
  const Function* callee(const Expression& call);

  /// Nothing if Python would raise an exception or return None.
  std::optional<Integer> apply(const Function& function, std::span<const Integer> arguments);

  /// The names that a list of strings gives the values of a Param, or none if it is no such list.
  std::shared_ptr<const ValueNames> value_names(const Expression& list);

  bool can_print() const { return printer_ != nullptr; }

  /// What the @Print function prints with these Params.
  std::string print(std::span<const SketchCell> params);

 private:
  enum class Flow { onward, returned, left, skipped };

  /// The state of the @Print function while it runs.
  struct Listing {
    std::span<const SketchCell> params;
    std::string text;
    bool met_unread =
        false;  ///< A Param that no example reads, in the field that is being printed.
  };

  const SketchCell& printed_param(CellId cell, Offset at);
  void print_line(const Expression& call);
  std::string text_of(const Expression& expression);
  std::string marked_text_of(const Expression& expression);

  Meaning lookup(const Expression& name);
  Meaning element(const Expression& index);
  Integer operate(const Expression& operation, Integer left, Integer right);
  Integer call(const Expression& call);
  Integer builtin(const Expression& call);
  Integer undefined(Offset at, std::string_view cause);
  Flow execute(const Block& block, Integer& result);
  Flow execute(const Statement& statement, Integer& result);

  Site& site_;
  Cells& cells_;
  std::vector<Meaning> meanings_;
  std::vector<std::pair<Symbol, Meaning>> hidden_;
  std::deque<Function> functions_;
  std::vector<std::shared_ptr<const ValueNames>> name_lists_;
  const Function* printer_ = nullptr;
  std::optional<Listing> listing_;
  std::size_t open_calls_ = 0;

  /// The running function has raised an exception. A table may have millions of such entries, which
  /// is too many to throw for.
  bool raised_ = false;
};

}  // namespace ostend::sketch
