// Numerals: other bases, Roman numerals, letters that count, and the codes of characters.

#include "text/values/numerals.hpp"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "text/families/family.hpp"
#include "text/learning/support.hpp"
#include "text/learning/written_numbers.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string;
using std::string_view;

template <std::optional<Decimal> (*Read)(string_view)>
bool reader(const Step&, Value& value, Interpreter&) {
  return set(value.number, Read(value.text));
}

template <bool (*Write)(Decimal, string&)>
bool writer(const Step&, Value& value, Interpreter& interpreter) {
  string& out = interpreter.buffer();
  return Write(value.number, out) && interpreter.made(out, value);
}

bool from_base(const Step& step, Value& value, Interpreter&) {
  return set(value.number, read_in_base(value.text, step.get<Base>().value));
}

bool to_base(const Step& step, Value& value, Interpreter& interpreter) {
  string& out = interpreter.buffer();
  return write_in_base(value.number, step.get<Base>().value, out) && interpreter.made(out, value);
}

constexpr auto table = std::to_array<Operator>({
    {"from_base", R::compute, 5, takes<Base>, from_base, nullptr, 0, T, N},
    {"to_base", R::compute, 5, takes<Base>, to_base, nullptr, 0, N, T},
    {"from_roman", R::compute, 6, takes<>, reader<read_roman>, nullptr, 0, T, N},
    {"to_roman", R::compute, 6, takes<>, writer<write_roman>, nullptr, 0, N, T},
    {"from_letters", R::compute, 9, takes<>, reader<read_column_letters>, nullptr, 0, T, N},
    {"to_letters", R::compute, 9, takes<>, writer<write_column_letters>, nullptr, 0, N, T},
    {"to_code_point", R::compute, 8, takes<>, reader<read_code_point>, nullptr, 0, T, N},
    {"from_code_point", R::compute, 8, takes<>, writer<write_code_point>, nullptr, 0, N, T},
});

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator), written_(spec_) {
    if (!spec_.computes) return;
    for (const int base : {16, 2, 8, 36}) {
      readers_.push_back(on_text("from_base", Base{base}));
      writers_.push_back(on_number("to_base", Base{base}));
    }
    for (const char* name : {"from_roman", "from_letters", "to_code_point"}) {
      readers_.push_back(on_text(name));
    }
    for (const char* name : {"to_roman", "to_letters", "from_code_point"}) {
      writers_.push_back(on_number(name));
    }
  }

  void meet(const Arrival& arrival) override {
    if (!spec_.computes || arrival.bits > 3 * simple_piece) return;
    if (arrival.is_open && arrival.bits <= simple_piece + 1) {
      enumerator_.schedule(arrival.node, read_, 4);
    }
    if (arrival.sort == Sort::number && arrival.bits <= 2 * simple_piece)
      enumerator_.schedule(arrival.node, write_, arrival.delay + 4);
    if (arrival.sort == Sort::list) enumerator_.schedule(arrival.node, recode_, 4);
  }

 private:
  /// The writer by itself, and for digits also padded to whole bytes and the like.
  static std::vector<Steps> with_paddings(const StepPtr& step) {
    std::vector<Steps> found{{step}};
    for (const int width : {2, 3, 4, 6, 8, 16, 32}) {
      if (step->find<Base>() == nullptr) break;
      found.push_back({step, on_text("pad_left", Count{width}, Text{"0"})});
    }
    return found;
  }

  /// Ways to write the numbers that the outputs show, other than their decimal digits.
  std::vector<Steps> writings(Values numbers) const {
    std::vector<Steps> found;
    for (const StepPtr& step : writers_) {
      bool differs = false;
      const bool appears = most_examples(spec_, [&](size_t example) {
        const std::optional<string> text = text_after({step}, numbers[example]);
        differs |= text && *text != plain(numbers[example]->number);
        return text && spec_.goals[example].folded_output.find(folded(*text)) != npos;
      });
      if (!appears || !differs) continue;
      for (Steps& steps : with_paddings(step)) {
        if (is_supported(spec_, steps, numbers)) found.push_back(std::move(steps));
      }
    }
    return found;
  }

  void read(NodeId node) {
    const std::vector<std::optional<Value>> texts = enumerator_.values_of(node);
    const std::vector<std::optional<Value>> decimals = after({decimal_}, texts);
    // Nobody else reads a number where the outputs have no digits.
    for (Steps& steps : written_.any() ? std::vector<Steps>() : writings(decimals)) {
      steps.insert(steps.begin(), decimal_);
      enumerator_.derive(node, std::move(steps));
    }
    for (const StepPtr& step : readers_) {
      const std::vector<std::optional<Value>> numbers = after({step}, texts);
      bool differs = false;
      const bool reads = most_examples(spec_, [&](size_t at) {
        differs |= numbers[at] && (!decimals[at] || decimals[at]->number != numbers[at]->number);
        return numbers[at].has_value();
      });
      if (!reads || !differs) continue;
      if (written_.mostly_shown(numbers)) enumerator_.derive(node, Steps{step});
      if (graph_[node].bits > a_cell) continue;
      for (Steps& steps : writings(numbers)) {
        steps.insert(steps.begin(), step);
        if (!only_copies(steps, texts)) enumerator_.derive(node, std::move(steps));
      }
    }
  }

  /// Any word is a numeral in base 36, and reading and writing it so is no change.
  bool only_copies(const Steps& steps, Values texts) const {
    return most_examples(spec_, [&](size_t example) {
      const std::optional<string> text = text_after(steps, texts[example]);
      return text && folded(*text).ends_with(folded(texts[example]->text));
    });
  }

  void write(NodeId node) {
    for (Steps& steps : writings(enumerator_.values_of(node))) {
      enumerator_.derive(node, std::move(steps));
    }
  }

  /// What the items of a list go through: the bytes of a colour or an address, or characters.
  std::vector<Steps> recodings() const {
    const StepPtr digits = on_number("format", NumberFormat{.most_decimals = 0});
    const StepPtr code = on_text("to_code_point");
    const StepPtr character = on_number("from_code_point");
    std::vector<Steps> found{{code, digits}, {decimal_, character}};
    for (const auto& [base, width] : {std::pair{16, 2}, {2, 8}}) {
      const StepPtr from = on_text("from_base", Base{base});
      const StepPtr to = on_number("to_base", Base{base});
      const StepPtr pad = on_text("pad_left", Count{width}, Text{"0"});
      found.insert(found.end(), {{from, digits},
                                 {from, character},
                                 {decimal_, to},
                                 {decimal_, to, pad},
                                 {code, to, pad}});
    }
    return found;
  }

  /// The items after the steps, unless one has no result.
  std::vector<string> recoded(Id list, const Steps& steps) const {
    std::vector<string> texts;
    for (const Id item : store_.items(list)) {
      const std::optional<string> text = text_after(steps, store_.value(item));
      if (!text) return {};
      texts.push_back(*text);
    }
    return texts;
  }

  void recode(NodeId node) {
    if (recodings_.empty()) recodings_ = recodings();
    const std::span<const Id> stored = graph_.values(node);
    const std::vector<Id> lists(stored.begin(), stored.end());
    spec_.effort.tick(recodings_.size());
    for (const Steps& steps : recodings_) {
      std::vector<std::vector<string>> texts(lists.size());
      bool differs = false;
      const bool appears = most_examples(spec_, [&](size_t at) {
        texts[at] = recoded(lists[at], steps);
        const auto own = [&](Id item) { return store_[item].text; };
        differs |= !std::ranges::equal(texts[at], store_.items(lists[at]), {}, {}, own);
        return texts[at].size() > 1 &&
               spec_.goals[at].folded_output.find(folded(texts[at][0])) != npos;
      });
      if (!appears || !differs) continue;
      for (const char* separator : {"", " ", ",", ", ", ":", ".", "-", ";"}) {
        const auto joins = [&](size_t at) {
          return output_has(spec_.goals[at], absl::StrJoin(texts[at], separator));
        };
        if (!most_examples(spec_, joins)) continue;
        Steps joined = steps;
        joined.push_back(on_text("join", Text{separator}));
        enumerator_.derive(node, std::move(joined));
      }
    }
  }

  WrittenNumbers written_;
  StepPtr decimal_ = on_text("number");
  Steps readers_;
  Steps writers_;
  std::vector<Steps> recodings_;

  using Job = Enumerator::Job;
  Job read_ = enumerator_.define([this](NodeId node) { read(node); });
  Job write_ = enumerator_.define([this](NodeId node) { write(node); });
  Job recode_ = enumerator_.define([this](NodeId node) { recode(node); });
};

}  // namespace

const Family numerals{table, make<Proposals>};

}  // namespace ostend::text::families
