// Numbers in words, both ways.

#include "text/values/number_words.hpp"

#include <algorithm>

#include "text/families/family.hpp"
#include "text/learning/support.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string_view;

bool from_words(const Step& step, Value& value, Interpreter&) {
  return set(value.number, read_words(value.text, *step.get<InLanguage>().language));
}

template <Wording How>
bool to_words(const Step& step, Value& value, Interpreter& interpreter) {
  std::string& out = interpreter.buffer();
  return write_words(value.number, How, *step.get<InLanguage>().language, out) &&
         interpreter.made(out, value);
}

constexpr auto table = std::to_array<Operator>({
    {"from_words", R::compute, 6, takes<InLanguage>, from_words, nullptr, 0, T, N},
    {"to_words", R::compute, 6, takes<InLanguage>, to_words<Wording::plain>, nullptr, 0, N, T},
    {"to_words_with_and", R::compute, 7, takes<InLanguage>, to_words<Wording::verbose>, nullptr, 0,
     N, T},
    {"to_ordinal_words", R::compute, 7, takes<InLanguage>, to_words<Wording::ordinal>, nullptr, 0,
     N, T},
});

class Proposals final : public Proposer {
 public:
  using Proposer::Proposer;

  void meet(const Arrival& arrival) override {
    if (!spec_.computes || !arrival.is_open || arrival.bits > simple_piece) return;
    const bool whole_cell = arrival.bits <= a_cell;
    enumerator_.schedule(arrival.node, in_english_, whole_cell ? 3 : 6);
    if (whole_cell) enumerator_.schedule(arrival.node, abroad_, 20);
  }

 private:
  /// Whether most outputs have a number in words among their first few.
  bool outputs_spell(const Language& language) {
    const auto [entry, fresh] = spelled_.try_emplace(&language);
    const size_t most_words = &language == &english() ? 3 : 1;
    if (!fresh) return entry->second;
    return entry->second = most_examples(spec_, [&](size_t example) {
             string_view rest = spec_.goals[example].output;
             for (size_t words = 0; words < most_words && !rest.empty(); ++words) {
               rest.remove_prefix(skip_to(rest, 0, kind::alphanumeric));
               if (begins_with_number_word(rest, language)) return true;
               rest.remove_prefix(skip(rest, 0, kind::alphanumeric));
             }
             return false;
           });
  }

  void write(NodeId node, Values texts, const Language& language) {
    if (!outputs_spell(language)) return;
    const StepPtr unhyphenate = on_text("replace", Pattern::literal("-"), Text{" "});
    for (const char* name : {"to_words", "to_words_with_and", "to_ordinal_words"}) {
      const StepPtr words = on_number(name, InLanguage{&language});
      for (const Steps& steps : {Steps{number_, words}, Steps{number_, words, unhyphenate}}) {
        if (is_supported(spec_, steps, texts)) enumerator_.derive(node, steps);
      }
    }
  }

  void read(NodeId node, Values texts, const Language& language) {
    const bool spelled = most_examples(spec_, [&](size_t at) {
      return texts[at] && begins_with_number_word(trimmed(texts[at]->text), language);
    });
    if (spelled) enumerator_.derive(node, Steps{on_text("from_words", InLanguage{&language})});
  }

  void attempt(NodeId node, std::span<const string_view> languages) {
    const std::vector<std::optional<Value>> texts = enumerator_.values_of(node);
    const std::vector<std::optional<Value>> numbers = after({number_}, texts);
    const bool writes = most_examples(spec_, [&](size_t at) {
      return numbers[at] && has_kind(spec_.goals[at].output, kind::letter);
    });
    const bool reads = graph_[node].bits <= a_cell && most_examples(spec_, [&](size_t at) {
                         return texts[at] && !has_kind(texts[at]->text, kind::digit) &&
                                has_kind(spec_.goals[at].output, kind::digit);
                       });
    for (const string_view code : languages) {
      if (writes) write(node, texts, *find_language(code));
      if (reads) read(node, texts, *find_language(code));
    }
  }

  /// Thirty vocabularies are worth a look only if the outputs are bare words or bare numbers, and
  /// no labels that repeat.
  void try_other_languages(NodeId node) {
    const bool likely = std::ranges::all_of(spec_.goals, [&](const Goal& goal) {
      return has_kind(goal.output, kind::digit) != has_kind(goal.output, kind::letter) &&
             std::ranges::count(spec_.goals, goal.output, &Goal::output) == 1;
    });
    if (likely) attempt(node, language_codes().subspan(1));
  }

  StepPtr number_ = on_text("number");
  std::map<const Language*, bool> spelled_;

  using Job = Enumerator::Job;
  Job in_english_ =
      enumerator_.define([this](NodeId node) { attempt(node, language_codes().first(1)); });
  Job abroad_ = enumerator_.define([this](NodeId node) { try_other_languages(node); });
};

}  // namespace

const Family number_words{table, make<Proposals>};

}  // namespace ostend::text::families
