#include "sketch/language/model.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "core/json.hpp"
#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "sketch/language/document.hpp"

namespace ostend::sketch {
namespace {

using Item = Document::Item;
using Kind = Document::Kind;

/// Numbers that stand outside any set make up one that has no name.
std::map<std::string, Hypers> read_sets(const SketchFile& file, Guard& guard) {
  const Document document(file, guard);
  std::map<std::string, Hypers> sets;
  const auto add = [&](Hypers& set, const Item& hyper) {
    guard.claim(4 * sizeof(std::string));
    set.values[std::string(document.key(hyper))] =
        hyper.kind == Kind::integer ? std::optional(hyper.value) : std::nullopt;
  };
  document.expect(document.root(), Kind::object, "sets of hypers, such as {\"small\": {\"n\": 4}}");
  document.for_each_in(document.root(), [&](const Item& member) {
    if (member.kind != Kind::object) {
      if (member.kind == Kind::integer) add(sets[""], member);
      return;
    }
    guard.claim_items<Hypers>();
    Hypers& set = sets[std::string(document.key(member))];
    document.for_each_in(member, [&](const Item& hyper) { add(set, hyper); });
  });
  return sets;
}

}  // namespace

Model::Model(SketchFile source, std::optional<SketchFile> hypers, Guard& guard)
    : source_(std::move(source)), hypers_(std::move(hypers)), syntax_(parse_model(source_, guard)) {
  if (syntax_.body.empty()) throw Error({source_.name}, "the model has no statements");
  if (hypers_) sets_ = read_sets(*hypers_, guard);
}

std::shared_ptr<const UnrolledModel> Model::unroll(const std::string& set, Guard& guard) const {
  return std::make_shared<UnrolledModel>(elaborate(syntax_, find_set(set), guard));
}

void Model::change_hypers(const std::string& set,
                          const std::map<std::string, std::int64_t>& changes) {
  if (changes.empty()) return;
  auto before = sets_[sets_.empty() ? "" : key_of(set)].values;
  Json file = Json::object();
  for (auto& [name, hypers] : sets_) {
    for (const auto& [hyper, value] : changes) {
      auto& own = hypers.values[hyper];
      if (!own || own == before[hyper]) own = value;
    }
    Json& values = file[name] = Json::object();
    for (const auto& [hyper, value] : hypers.values) values[hyper] = value ? Json(*value) : Json();
  }
  // A saved program takes its hypers along as text.
  hypers_ = {compact(file), hypers_ ? hypers_->name : "the hypers that are given"};
}

std::string Model::key_of(const std::string& set) const {
  const bool only = sets_.size() == 1 && (set.empty() || sets_.contains(""));
  return only ? sets_.begin()->first : set;
}

/// A set that is not there matters only to a model that asks for a hyper.
Hypers Model::find_set(const std::string& name) const {
  if (!hypers_) return {};
  const auto set = sets_.find(key_of(name));
  if (set != sets_.end()) {
    return {set->first.empty() ? hypers_->name
                               : fmt::format("the set {} of {}", quote(set->first), hypers_->name),
            set->second.values};
  }
  if (name.empty() && !sets_.empty()) {
    return {hypers_->name + ", as the batch does not choose a set with \"hypers\""};
  }
  std::vector<std::string_view> known;
  known.reserve(sets_.size());
  for (const auto& [other, values] : sets_) known.push_back(other);
  return {fmt::format("{}, which has no set {}{}", hypers_->name, quote(name),
                      did_you_mean(name, known))};
}

}  // namespace ostend::sketch
