#include <algorithm>
#include <atomic>
#include <map>

#include "core/files.hpp"
#include "fill/guesser.hpp"
#include "fill/review/cells.hpp"
#include "fill/review/review.hpp"

namespace ostend::filling {

using namespace review;
using std::size_t;

/// One try at writing the file, from what it holds now.
class Review::Rewrite {
 public:
  Rewrite(const std::string& path, const std::set<Key>& taken, Scanner& scanner, const Jobs& jobs)
      : scanner_(scanner), jobs_(jobs) {
    LineReader reader(path, scanner.header());
    each_line(reader, path, jobs, [&](Line& line, const Job* job) {
      const bool is_new = !line.answer.empty() && !taken.contains(key_of(line));
      if (job == nullptr || is_new) {
        if (job != nullptr) line.column = job->columns.target_name;
        if (job != nullptr) superseded_.emplace(line.row, job);
        kept_.push_back(std::move(line));
      } else if (std::ranges::any_of(line.notes, std::not_fn(table::is_blank))) {
        noted_[{line.row, job}].line = std::move(line);
      }
    });
    // Inputs keep their order, which the checks of kept lines go by.
    Layout layout = reader.layout();
    if (kept_.empty() && noted_.empty()) layout.inputs.clear();
    for (const auto& job : jobs) {
      for (const size_t input : job->columns.inputs) {
        if (input >= scanner.width() || std::ranges::count(layout.inputs, input) > 0) continue;
        layout.inputs.push_back(input);
      }
    }
    writer_.emplace(path, std::move(layout), scanner.header());
  }

  /// Returns the keys of the answers.
  std::set<Key> write() {
    std::set<Key> written = write_answers();
    write_kept(/*answered=*/true);
    write_questions();
    std::vector<MakeVisitor> listers;
    for (const auto& job : jobs_) {
      if (job->questions.size() - job->odd_examples.size() == job->report.doubtful) continue;
      listers.emplace_back([&] { return std::make_unique<Lister>(*this, *job); });
    }
    if (!listers.empty()) scanner_.scan("listing doubts", together(std::move(listers)));
    write_kept(/*answered=*/false);
    for (auto& [place, note] : noted_) {
      if (note.listed) continue;
      note.line.column = place.second->columns.target_name;
      note.line.reason = "no longer in doubt";
      note.line.answer.clear();
      write(note.line);
    }
    return written;
  }

  void commit() { writer_->commit(); }

 private:
  using RowOfJob = std::pair<size_t, const Job*>;

  struct Noted {
    Line line;
    std::atomic<bool> listed = false;
  };

  /// Lists the doubtful rows that are not among the questions.
  class Lister final : public Visitor {
   public:
    Lister(Rewrite& rewrite, const Job& job) : rewrite_(rewrite), job_(job) {}

    void visit(const table::Batch& batch) override {
      for (const table::Record& record : batch.records) {
        const table::Cells cells = batch.with_derived(record);
        if (!job_.columns.awaits_result(batch, record)) continue;
        const Guess guess = guesser_.guess(batch, record);
        if (guess.sure() || rewrite_.superseded_.contains({record.row, &job_})) continue;
        const auto [reason, candidates] = guesser_.explain(cells, guess.cause);
        rewrite_.writer_->render(rewrite_.line_for(job_, record.row, guesser_.inputs(cells),
                                                   numbered(candidates), reason),
                                 rendered_);
      }
    }

    void commit() override {
      rewrite_.writer_->write(rendered_.view());
      rendered_.clear();
    }

   private:
    Rewrite& rewrite_;
    const Job& job_;
    Guesser guesser_{job_};
    Bytes rendered_;
  };

  Line line_for(const Job& job, size_t row, table::Cells inputs, std::string candidates,
                std::string reason) {
    Line line{row, {}, job.columns.target_name, std::move(candidates), std::move(reason)};
    const std::vector<size_t>& own = job.columns.inputs;
    std::vector<std::string_view> checked;
    for (const size_t column : writer_->layout().inputs) {
      const size_t at = std::ranges::find(own, column) - own.begin();
      const std::string_view cell = at < own.size() ? inputs[at] : not_read;
      line.inputs.emplace_back(cell);
      if (cell != not_read) checked.push_back(cell);
    }
    line.check = Check::of(checked, line.candidates);
    if (const auto note = noted_.find({row, &job}); note != noted_.end()) {
      line.notes = note->second.line.notes;
      note->second.listed = true;
    }
    return line;
  }

  std::set<Key> write_answers() {
    std::set<Key> written;
    for (const auto& job : jobs_) {
      for (const Answer& answer : job->answers.all()) {
        if (!answer.kept_in_review) continue;
        if (answer.row > 0 && superseded_.contains({answer.row, job.get()})) continue;
        const std::vector<std::string_view> inputs(answer.inputs.begin(), answer.inputs.end());
        auto [candidates, cell] = as_answered(answer.output);
        Line line = line_for(*job, answer.row, inputs, std::move(candidates), "answered");
        line.answer = std::move(cell);
        written.insert(key_of(line));
        write(line);
      }
    }
    return written;
  }

  /// The best of each column come first.
  void write_questions() {
    for (size_t rank = 0, count = 1; count > 0; ++rank) {
      count = 0;
      for (const auto& job : jobs_) {
        if (rank >= job->questions.size()) continue;
        ++count;
        const auto& [group, row] = job->questions[rank];
        if (!superseded_.emplace(group.place.row, job.get()).second) continue;
        const std::vector<std::string_view> cells(row.begin(), row.end());
        write(line_for(*job, group.place.row, Picker(job->columns.inputs)(cells),
                       numbered(group.explanation.candidates), group.explanation.reason));
      }
    }
  }

  void write_kept(bool answered) {
    for (const Line& line : kept_) {
      if (line.answer.empty() != answered) write(line);
    }
  }

  void write(const Line& line) {
    rendered_.clear();
    writer_->render(line, rendered_);
    writer_->write(rendered_.view());
  }

  Scanner& scanner_;
  const Jobs& jobs_;
  std::vector<Line> kept_;  ///< As they are.
  std::map<RowOfJob, Noted> noted_;
  std::set<RowOfJob> superseded_;  ///< Those that have a line already.
  std::optional<LineWriter> writer_;
  Bytes rendered_;
};

void Review::write(const std::string& path, Scanner& scanner, const Jobs& jobs) {
  for (;;) {
    const std::string stamp = stamp_of(path);
    Rewrite rewrite(path, taken_, scanner, jobs);
    std::set<Key> written = rewrite.write();
    if (stamp_of(path) != stamp) continue;  // Someone has saved it meanwhile.
    rewrite.commit();
    taken_.merge(written);
    return;
  }
}

}  // namespace ostend::filling
