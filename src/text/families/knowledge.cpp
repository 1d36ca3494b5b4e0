// Knowledge of the world: the names and codes of countries, subdivisions, currencies and languages.

#include <algorithm>
#include <set>

#include "text/families/family.hpp"
#include "text/learning/support.hpp"
#include "text/values/local_names.hpp"

namespace ostend::text::families {
namespace {

using std::size_t;
using std::string;
using std::string_view;

bool answer(const Step& step, Value& value, Interpreter& interpreter) {
  const auto* in = step.find<InLanguage>();
  std::string& out = interpreter.buffer();
  out = look_up(step.get<Query>(), value.text, in != nullptr ? *in->language : english());
  return !out.empty() && interpreter.made(out, value);
}

// For export

/// A table of all names or codes of the kinds that were seen, and of the other spellings that were.
void lower_answer(const Step& step, Lowered& value, Lowering& lowering) {
  const auto& query = step.get<Query>();
  const auto* in = step.find<InLanguage>();
  const Language& language = in != nullptr ? *in->language : english();
  core::Table answers;
  const auto add = [&](const string& key) {
    if (const string_view found = look_up(query, key, language); !found.empty())
      answers[key] = found;
  };
  const auto records = records_of(query.topic, language);
  const auto add_all = [&](size_t attribute) {
    for (const auto& record : records) {
      if (query.country.empty() || record.back() == query.country) add(record[attribute]);
    }
  };
  for (const string& text : lowering.seen(value)) {
    if (answers.contains(text) || look_up(query, text, language).empty()) continue;
    add(text);
    const auto has_it = [&](const auto& record) { return std::ranges::count(record, text) > 0; };
    const auto record = std::ranges::find_if(records, has_it);
    add_all(record == records.end() ? 0 : std::ranges::find(*record, text) - record->begin());
  }
  if (answers.empty()) std::ranges::for_each(std::array{0, 1, 2}, add_all);
  value.checks.push_back(
      {has_key(value.value, answers), compare(Op::equal, value.value, core::text(""))});
  value.value = look_up(value.value, answers);
}

// The table

template <Topic About, class... Kinds>
void asks(Step& step) {
  step.arguments = {Query{About}, Kinds()...};
}

// In the order of `Topic`.
constexpr auto table = std::to_array<Operator>({
    {"country", R::rewrite, 4, asks<Topic::country, InLanguage>, answer, lower_answer},
    {"subdivision", R::rewrite, 3.5, asks<Topic::subdivision>, answer, lower_answer},
    {"currency", R::rewrite, 5, asks<Topic::currency, InLanguage>, answer, lower_answer},
    {"language", R::rewrite, 5, asks<Topic::language, InLanguage>, answer, lower_answer},
});

constexpr std::uint8_t its_name = 0;
constexpr std::uint8_t its_code = 1;

StepPtr ask(const Query& query) { return on_text(table[size_t(query.topic)].name, query); }

bool is_numeric_code(string_view text) {
  return text.size() == 3 && std::ranges::all_of(text, is_digit);
}

/// "CA", "NSW", "FR-75".
bool is_code(string_view text) {
  return text.size() >= 2 && text.size() <= 6 && kind_at(text, 0) == kind::upper &&
         !has_kind(text, kind::lower | kind::space);
}

bool may_name_something(string_view text) {
  constexpr size_t longest = 60;
  return text.size() > 1 && text.size() <= longest &&
         (!has_kind(text, kind::digit) || is_numeric_code(text) || is_code(text));
}

/// The words, codes and signs of the output that are no whole token of a cell.
std::vector<string_view> new_words(const Goal& goal) {
  std::set<string> known;
  for (const string_view cell : goal.inputs) {
    for (const string_view token : tokens_of(cell)) known.insert(folded(token));
  }
  std::vector<string_view> words = tokens_of(goal.output);
  std::erase_if(words, [&](string_view token) {
    const bool telling =
        is_digit(token[0]) ? is_numeric_code(goal.output) : token.size() > 1 || token == "$";
    return !telling || known.contains(folded(token));
  });
  return words;
}

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator) {
    for (const Goal& goal : spec_.goals) new_words_.push_back(new_words(goal));
    adds_words_ = most_examples(spec_, [&](size_t at) { return !new_words_[at].empty(); });
    if (adds_words_) return;
    for (size_t at = 0; at < new_words_.size(); ++at) {
      new_words_[at] = tokens_of(spec_.goals[at].output);
      std::erase_if(new_words_[at],
                    [](string_view token) { return !has_kind(token, kind::letter); });
    }
  }

  void meet(const Arrival& arrival) override {
    if (!arrival.is_open || arrival.bits > simple_piece + 1) return;
    if (!adds_words_) {
      // Another column may mention what a code stands for, and yet not be where it is taken from.
      if (arrival.last == nullptr && spec_.columns() > 1 && holds_codes(arrival.node)) {
        enumerator_.schedule(arrival.node, consult_, 14);
      }
      return;
    }
    if (arrival.last != nullptr && arrival.last->role != Role::pick) return;
    // Most jobs have a code on one side, and the others can wait until nothing short is found.
    const Bits delay = arrival.last == nullptr ? 2 : 6;
    enumerator_.schedule(arrival.node, consult_, delay + (has_codes(arrival.node) ? 0 : 10));
    if (arrival.last == nullptr) enumerator_.schedule(arrival.node, translate_, 18);
  }

 private:
  using Texts = std::vector<string_view>;

  /// Whether its texts are codes of letters, and the outputs have words but not those codes.
  bool holds_codes(NodeId node) const {
    return most_examples(spec_, [&](size_t at) {
      const string_view text = store_[graph_.values(node)[at]].text;
      return is_code(text) && !has_kind(text, kind::digit) && !new_words_[at].empty() &&
             !output_has(spec_.goals[at], text);
    });
  }

  bool has_codes(NodeId node) const {
    const auto is_short = [](string_view text) { return count_characters(text) <= 3; };
    return most_examples(spec_, [&](size_t at) {
      const string_view text = trimmed(store_[graph_.values(node)[at]].text);
      return is_short(text) || is_code(text) || std::ranges::any_of(new_words_[at], is_code) ||
             is_short(spec_.goals[at].output);
    });
  }

  /// Whether all that the outputs add is signs, which only a currency's code can explain.
  bool adds_only_signs() const {
    return std::ranges::all_of(spec_.goals, [&](const Goal& goal) {
      const auto is_word = [](string_view word) { return has_kind(word, kind::alphanumeric); };
      return has_kind(goal.output, kind::digit) &&
             std::ranges::none_of(new_words_[&goal - spec_.goals.data()], is_word);
    });
  }

  /// Empty unless most of them may be names or codes.
  Texts names_at(NodeId node) const {
    Texts texts;
    for (const Id id : graph_.values(node)) texts.push_back(trimmed(store_[id].text));
    const auto may_name = [&](size_t at) { return may_name_something(texts[at]); };
    return most_examples(spec_, may_name) ? texts : Texts();
  }

  /// Tries each attribute, and keeps those that the outputs have and the texts do not.
  void try_attributes(NodeId node, const Texts& texts, Query query) {
    spec_.effort.tick(4 * texts.size());
    for (size_t attribute = 0; attribute < attributes(query.topic).size(); ++attribute) {
      query.attribute = attribute;
      const bool supported = most_examples(spec_, [&](size_t at) {
        const string_view found = look_up(query, texts[at], english());
        return output_has(spec_.goals[at], found) && folded(found) != folded(texts[at]);
      });
      if (supported) enumerator_.derive(node, Steps{ask(query)});
    }
  }

  bool is_place(string_view name) {
    const string_view word = name.substr(0, name.empty() ? 0 : token_end(name, 0));
    if (word.size() < 2 || is_digit(word[0])) return false;
    const auto [entry, fresh] = places_.try_emplace(string(word));
    if (fresh) entry->second = begins_subdivision(word);
    return entry->second;
  }

  /// Whether one side has codes and the other has the names of places.
  bool suggests_subdivisions(const Texts& texts) {
    constexpr size_t most_words = 4;
    return most_examples(spec_, [&](size_t at) {
      const auto words =
          std::span(new_words_[at]).first(std::min(new_words_[at].size(), most_words));
      if (is_code(texts[at])) {
        return std::ranges::any_of(
            words, [&](string_view word) { return word.size() > 2 && is_place(word); });
      }
      return texts[at].size() > 3 && std::ranges::any_of(words, is_code) && is_place(texts[at]);
    });
  }

  void consult(NodeId node) {
    const Texts texts = names_at(node);
    if (texts.empty()) return;
    if (adds_only_signs()) {
      if (std::ranges::any_of(texts, is_code)) try_attributes(node, texts, {Topic::currency});
      return;
    }
    for (const Topic topic : {Topic::country, Topic::currency, Topic::language}) {
      if (is_available(topic)) try_attributes(node, texts, {topic});
    }
    if (!is_available(Topic::subdivision) || !suggests_subdivisions(texts)) return;
    std::map<string_view, size_t> countries;
    for (const string_view text : texts) {
      for (const string_view country : countries_with_subdivision(text)) ++countries[country];
    }
    bool one_country = false;
    for (const auto& [country, count] : countries) {
      one_country |= count == texts.size();
      if (2 * count > texts.size())
        try_attributes(node, texts, {Topic::subdivision, 0, string(country)});
    }
    if (!one_country) try_attributes(node, texts, {Topic::subdivision});
  }

  /// The usual codes of what the texts name in English; empty unless most name something.
  std::vector<string> codes_of(Topic topic, const Texts& texts) const {
    std::vector<string> codes;
    for (const string_view text : texts)
      codes.emplace_back(look_up({topic, its_code}, text, english()));
    if (!most_examples(spec_, [&](size_t at) { return !codes[at].empty(); })) codes.clear();
    return codes;
  }

  /// One side is understood in English, which tells what names to look for on the other.
  void try_other_languages(NodeId node, const Texts& texts, Topic topic) {
    Texts outputs;
    for (const Goal& goal : spec_.goals) outputs.push_back(goal.output);
    const std::vector<string> given = codes_of(topic, texts);
    const std::vector<string> wanted = codes_of(topic, outputs);
    if (given.empty() == wanted.empty()) return;
    for (const string_view code : language_codes().subspan(1)) {
      const bool named = most_examples(spec_, [&](size_t at) {
        if (wanted.empty()) return output_has(spec_.goals[at], local_name(topic, given[at], code));
        return folded(texts[at]) == folded(local_name(topic, wanted[at], code));
      });
      if (!named) continue;
      const InLanguage in{find_language(code)};
      const StepPtr to_code = ask({topic, its_code}).with(in);
      enumerator_.derive(node, Steps{to_code, ask({topic, its_name})});
      for (size_t attribute = 0; attribute < attributes(topic).size(); ++attribute) {
        const Steps steps{ask({topic, static_cast<std::uint8_t>(attribute)}).with(in)};
        if (is_supported(spec_, steps, enumerator_.values_of(node)))
          enumerator_.derive(node, steps);
      }
    }
  }

  void translate(NodeId node) {
    const Texts texts = adds_only_signs() ? Texts() : names_at(node);
    for (const Topic topic : {Topic::country, Topic::currency, Topic::language}) {
      if (!texts.empty() && is_available(topic)) try_other_languages(node, texts, topic);
    }
  }

  std::vector<std::vector<string_view>> new_words_;
  bool adds_words_ = false;
  std::map<string, bool> places_;

  using Job = Enumerator::Job;
  Job consult_ = enumerator_.define([this](NodeId node) { consult(node); });
  Job translate_ = enumerator_.define([this](NodeId node) { translate(node); });
};

}  // namespace

const Family knowledge{table, make<Proposals>};

}  // namespace ostend::text::families
