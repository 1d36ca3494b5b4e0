#include "api/blanks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "fill/columns.hpp"
#include "ostend/error.hpp"
#include "ostend/session.hpp"

namespace ostend {
namespace {

template <class Learned>
struct Attempt {
  Learned learned;
  bool misses_blank = false;
};

/// `learn` takes so many first rows as the examples, blanks included; or else the filled ones.
auto around_blanks(std::size_t count, const auto& is_blank, const auto& learn) {
  std::size_t filled = 0;
  std::size_t end_of_filled = 0;
  for (std::size_t row = 0; row < count; ++row) {
    if (is_blank(row)) continue;
    ++filled;
    end_of_filled = row + 1;
  }
  if (filled < end_of_filled) {
    auto [learned, misses_blank] = learn(2 * end_of_filled <= count ? end_of_filled : count);
    const Outcome& outcome = learned.outcome;
    if (outcome.stop == Stop::time || outcome.stop == Stop::interrupted ||
        (outcome.status == Status::solved && !misses_blank)) {
      return learned;
    }
  }
  return learn(std::nullopt).learned;
}

}  // namespace

LearnedRule learn_around_blanks(const TextTask& task, const Options& options) {
  const auto has_no_output = [](const TextExample& one) { return table::is_blank(one.output); };
  const std::size_t count = task.examples.size();
  const std::size_t blanks = std::ranges::count_if(task.examples, has_no_output);
  if (blanks == 0 || blanks == count) return learn_rule(task, Survey(), options);

  const auto is_blank = [&](std::size_t row) { return has_no_output(task.examples[row]); };
  return around_blanks(count, is_blank, [&](std::optional<std::size_t> first_rows) {
    TextTask part{task.columns, task.target, {}, task.file, task.references};
    Survey others(task.columns.size());
    for (std::size_t row = 0; row < count; ++row) {
      const TextExample& example = task.examples[row];
      if (first_rows ? row < *first_rows : !is_blank(row)) {
        part.examples.push_back(example);
      } else {
        others.add(row + 1,
                   std::vector<std::string_view>(example.inputs.begin(), example.inputs.end()));
      }
    }
    LearnedRule learned = learn_rule(part, others, options);
    if (const std::size_t left = count - part.examples.size(); left > 0) {
      learned.notes.insert(learned.notes.begin(),
                           fmt::format("{} of {} taken for rows to fill, not for examples",
                                       counted(left, "empty cell"), quote(task.target)));
    }
    const bool misses_blank = std::ranges::any_of(
        learned.disagreements,
        [&](const Disagreement& one) { return has_no_output(part.examples[one.example]); });
    return Attempt<LearnedRule>{std::move(learned), misses_blank};
  });
}

FillReport learn_from_frame(const Frame& frame, const ExampleSettings& settings,
                            const Options& options, const OnPass& on_pass) {
  const TableInput input{.format = settings.format, .frame = &frame};
  FillPlan plan{.from = settings.from, .references = settings.references};
  if (!settings.column.empty()) plan.columns = {settings.column};
  FillSession on_filled(input, plan, options, on_pass);
  plan.columns = {on_filled.reports()[0].column};
  const std::size_t target = filling::find_column(on_filled.header(), plan.columns[0]).value();

  const auto is_blank = [&](std::size_t row) { return table::is_blank(frame.cell(row, target)); };
  return around_blanks(frame.rows(), is_blank, [&](std::optional<std::size_t> first_rows) {
    if (!first_rows) {
      on_filled.learn();
      return Attempt<FillReport>{on_filled.reports()[0]};
    }
    plan.examples = first_rows;
    FillSession session(input, plan, options, on_pass);
    session.write();
    const FillReport report = session.reports()[0];
    const auto& [listed, count] = report.mismatches;
    return Attempt<FillReport>{
        report,
        count > listed.size() || std::ranges::any_of(listed, table::is_blank, &Mismatch::found)};
  });
}

}  // namespace ostend
