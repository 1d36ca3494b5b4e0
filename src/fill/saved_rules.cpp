// The rules of several columns in one file: each is there as it would be saved alone.
#include <nlohmann/json.hpp>

#include "core/saved.hpp"
#include "ostend/error.hpp"
#include "ostend/fill.hpp"

namespace ostend {

std::string save_rules(std::span<const Rule> rules) {
  if (rules.size() == 1) return rules[0].save();
  Json saved = Json::array();
  for (const Rule& rule : rules) saved.push_back(Json::parse(rule.save()));
  return saved_program("text", {{"rules", std::move(saved)}}, /*version=*/2);
}

std::vector<Rule> load_rules(std::string_view saved, const std::string& file) {
  std::vector<Rule> rules;
  read_saved_program(saved, file, "text", [&](const Fields& fields) {
    if (!fields.contains("rules")) return rules.push_back(Rule::load(saved, file));
    for (const Fields& rule : fields["rules"]) rules.push_back(Rule::load(rule.dump(), file));
  });
  if (rules.empty()) throw Error({file}, "the saved program is damaged: it has no rules");
  return rules;
}

}  // namespace ostend
