// The public classes of ostend/text.hpp, each a handle on the class that does its work.
#include <array>
#include <utility>

#include "ostend/text.hpp"
#include "text/doubt/judge.hpp"
#include "text/doubt/saved_model.hpp"
#include "text/doubt/statistics.hpp"
#include "text/language/notation.hpp"
#include "text/references.hpp"

namespace ostend {
namespace {

Rule rule_of(text::Model model) {
  return Rule(std::make_shared<const text::Model>(std::move(model)));
}

}  // namespace

Survey::Survey(std::size_t columns) : statistics_(std::make_unique<text::Statistics>(columns)) {}

Survey::Survey(const Rule& rule) : Survey(rule.columns().size()) {
  std::vector<std::pair<std::size_t, text::Convention>> wanted;
  for (const text::Assumption& assumption : rule.model().assumptions) {
    wanted.emplace_back(assumption.column, opposite(assumption.convention));
    if (!assumption.shown) wanted.emplace_back(assumption.column, assumption.convention);
  }
  statistics_->want_only(wanted);
}

Survey::Survey(Survey&&) noexcept = default;
Survey& Survey::operator=(Survey&&) noexcept = default;
Survey::~Survey() = default;

void Survey::add(std::uint64_t row, Cells cells) { statistics_->add(row, cells); }
void Survey::merge(const Survey& other) { statistics_->merge(*other.statistics_); }

Rule Rule::parse(std::string_view notation, const std::string& file) {
  text::Model model;
  model.program = text::parse(notation, model.columns, file);
  model.assumptions = text::assumptions_of(model.program);
  return rule_of(std::move(model));
}

Rule Rule::load(std::string_view saved, const std::string& file) {
  return rule_of(text::load_model(saved, file));
}

std::string Rule::save() const { return text::save_model(*model_); }
std::string Rule::notation() const { return text::print(model_->program, model_->columns); }
std::span<const std::string> Rule::columns() const { return model_->columns; }
const std::string& Rule::target() const { return model_->target; }
bool Rule::needs_survey() const { return !model_->assumptions.empty(); }

std::vector<std::string> Rule::columns_in_notation() const {
  std::vector<std::string> names;
  for (const std::size_t column : text::columns_of(model_->program)) {
    names.push_back(model_->columns[column]);
  }
  return names;
}

std::vector<std::string> Rule::references() const { return text::tables_of(model_->program); }

Rule Rule::with(std::span<const std::shared_ptr<const Reference>> references) const {
  text::Model model = *model_;
  text::bind(model, references);
  return rule_of(std::move(model));
}

Rule Rule::settled(const Survey& survey) const {
  text::Model model = *model_;
  model.settle(survey.statistics(), std::identity());
  return rule_of(std::move(model));
}

std::string_view name(Doubt doubt) {
  return std::array{"none",       "cut_short",  "unfit",        "no_result",  "blank",
                    "unseen_key", "date_order", "decimal_mark", "unit",       "rivals",
                    "unfamiliar", "formula",    "odd_example",  "spot_check", "ambiguous_key"}
      .at(static_cast<std::size_t>(doubt));
}

RuleRunner::RuleRunner(const Rule& rule)
    : judge_(
          std::make_unique<text::Judge>(text::lacks_tables(rule.model()) ? rule.with({}) : rule)) {}
RuleRunner::RuleRunner(RuleRunner&&) noexcept = default;
RuleRunner& RuleRunner::operator=(RuleRunner&&) noexcept = default;
RuleRunner::~RuleRunner() = default;

Guess RuleRunner::apply(Cells cells) { return judge_->apply(cells); }
Explanation RuleRunner::explain(Cells cells) { return judge_->explain(cells); }
Appraisal RuleRunner::appraise(Cells cells) { return judge_->appraise(cells); }

}  // namespace ostend
