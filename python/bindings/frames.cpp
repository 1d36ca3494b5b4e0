// Sessions on frames and files.
#include <cmath>
#include <deque>
#include <mutex>

#include "columns.hpp"
#include "core/files.hpp"
#include "ostend/export.hpp"
#include "ostend/session.hpp"
#include "text.hpp"

namespace ostend::python {
namespace {

TableInput to_input(const std::string& path, const ArrowFrame* frame, const nb::dict& how) {
  return {path, to_example_settings(how).format, false, frame};
}

OnPass show_passes(Call& call) {
  return [&call](std::string_view pass, double share) { call.tick(std::string(pass), share); };
}

/// The results of one column, and its doubts beside them.
class Collected {
 public:
  Collected(std::size_t rows, bool guess, bool confidence)
      : values_(rows),
        guesses_(rows),
        doubts_(rows),
        confidences_(confidence ? rows : 0, NAN),
        guess_(guess),
        confidence_(confidence) {}

  void add(const FilledRow& row) {
    const std::size_t index = row.row - 1;
    if (!row.aside.empty()) return doubts_.set(index, row.aside);
    if (confidence_ && !row.mismatch) confidences_[index] = row.confidence;
    const bool sure = row.doubt == Doubt::none && !row.mismatch;
    if (!sure) doubts_.set(index, row.mismatch ? "mismatch" : name(row.doubt));
    if (!row.value || row.value->empty()) return;
    if (!sure) guesses_.set(index, *row.value);
    if (sure || (guess_ && !row.mismatch)) values_.set(index, *row.value);
  }

  nb::tuple finish() {
    return nb::make_tuple(values_.finish(), guesses_.finish(), doubts_.finish(),
                          confidence_ ? give(std::move(confidences_)) : nb::none());
  }

 private:
  ColumnBuilder values_;
  ColumnBuilder guesses_;
  ColumnBuilder doubts_;
  std::vector<double> confidences_;
  bool guess_;
  bool confidence_;
};

std::vector<std::string> why_no_rule(const FillReport& report) {
  if (report.outcome.status == Status::solved) return {};
  std::vector<std::string> notes = report.notes;
  if (!report.obstacle.empty()) notes.insert(notes.begin(), report.obstacle);
  return notes;
}

nb::dict to_dict(const FillReport& report) {
  nb::list questions;
  for (const DoubtGroup& group : report.questions) {
    questions.append(nb::make_tuple(group.column, group.place.row - 1, group.cells,
                                    group.explanation.reason, group.explanation.candidates,
                                    name(group.doubt), group.count, group.cause));
  }
  nb::dict fields;
  fields["column"] = report.column;
  fields["outcome"] = python::to_dict(report.outcome);
  fields["rule"] = report.rule ? nb::cast(BoundRule(*report.rule)) : nb::none();
  fields["why_no_rule"] = why_no_rule(report);
  fields["answered_all"] = report.answered_all;
  fields["complete"] = report.complete();
  fields["sure"] = report.sure;
  fields["doubtful"] = report.doubtful;
  fields["mismatched"] = report.mismatches.count;
  fields["questions"] = questions;
  return fields;
}

class BoundSession {
 public:
  BoundSession(const std::string& path, const ArrowFrame* frame, const nb::dict& how,
               const nb::dict& fields, const Settings& options, nb::callable progress)
      : call_(options, std::move(progress)), rows_(frame != nullptr ? frame->rows() : 0) {
    FillPlan plan{nb::cast<std::vector<std::string>>(fields["columns"]),
                  nb::cast<std::vector<std::string>>(how["inputs"]),
                  nb::cast<std::optional<std::size_t>>(fields["examples"])};
    plan.references = to_example_settings(how).references;
    for (const nb::handle rule : fields["rules"])
      plan.rules.push_back(nb::cast<BoundRule&>(rule).rule);
    plan.settled = nb::cast<bool>(fields["settled"]);
    const TableInput input = to_input(path, frame, how);
    step([&] { session_.emplace(input, std::move(plan), call_.options(), show_passes(call_)); });
  }

  /// Runs without the GIL. The exception that interrupted it is raised in place of `Interrupted`.
  void step(const std::function<void()>& work) {
    const std::unique_lock lock(busy_, std::try_to_lock);
    if (!lock) throw Error("a session is for one thread at a time");
    call_([&] {
      try {
        work();
      } catch (const Interrupted&) {
        return false;
      }
      return true;
    });
  }

  FillSession* operator->() { return &*session_; }

  nb::list reports() {
    std::vector<FillReport> all;
    step([&] { all = session_->reports(); });
    nb::list reports;
    for (const FillReport& report : all) reports.append(to_dict(report));
    return reports;
  }

  nb::list collect(const std::string& review, bool guess, bool confidence) {
    std::deque<Collected> columns;
    step([&] {
      for (std::size_t count = session_->reports().size(); count > 0; --count) {
        columns.emplace_back(rows_, guess, confidence);
      }
      session_->write({{}, review, guess, [&](std::span<const FilledRow> rows) {
                         for (const FilledRow& row : rows) columns[row.target].add(row);
                       }});
    });
    nb::list collected;
    for (Collected& column : columns) collected.append(column.finish());
    return collected;
  }

 private:
  Call call_;
  std::size_t rows_;
  std::mutex busy_;
  std::optional<FillSession> session_;
};

/// The outcome, the rule, and why none fits.
nb::tuple learn_frame(const ArrowFrame& frame, const nb::dict& how, const Settings& options,
                      nb::callable progress) {
  Call call(options, std::move(progress));
  const ExampleSettings settings = to_example_settings(how);
  const FillReport report = call([&] {
    try {
      return learn_from_frame(frame, settings, call.options(), show_passes(call));
    } catch (const Interrupted&) {
      return FillReport();  // The exception that interrupted it is raised in its place.
    }
  });
  return nb::make_tuple(python::to_dict(report.outcome),
                        report.rule ? to_object(*report.rule) : nb::none(), why_no_rule(report));
}

/// A survey that takes a large frame a part at a time.
struct PartSurvey {
  explicit PartSurvey(const BoundRule& bound)
      : rule(bound.rule), survey(rule), cells(rule.columns().size()) {}

  void add(const ArrowFrame& part) {
    if (part.names().size() != cells.size()) {
      throw Error("a part has other columns than the survey");
    }
    for (std::size_t row = 0; row < part.rows(); ++row) {
      for (std::size_t at = 0; at < cells.size(); ++at) cells[at] = part.cell(row, at);
      survey.add(++rows, cells);
    }
  }

  Rule rule;
  Survey survey;
  std::vector<std::string_view> cells;
  std::size_t rows = 0;
};

}  // namespace

void bind_frames(nb::module_& module) {
  using Text = const std::string&;
  nb::class_<ArrowFrame>(module, "Frame")
      .def(nb::init<std::vector<std::string>, const Buffers&, std::size_t>(),
           nb::keep_alive<1, 3>());
  nb::class_<PartSurvey>(module, "Survey")
      .def(nb::init<const BoundRule&>())
      .def("add", &PartSurvey::add, nb::call_guard<nb::gil_scoped_release>())
      .def("settle",
           [](const PartSurvey& self) { return BoundRule(self.rule.settled(self.survey)); });
  const nb::class_<Reference> reference(module, "Reference");
  module.def(
      "read_reference",
      [](Text path, const ArrowFrame* frame, Text sheet, Text name) {
        return read_reference({path, {.sheet = sheet}, false, frame}, name);
      },
      nb::arg("path"), nb::arg("frame").none(), nb::arg("sheet"), nb::arg("name"));
  module.def(
      "export_rule",
      [](const BoundRule& bound, Text to, bool guess, Text path, const ArrowFrame* frame,
         const nb::dict& how, const Settings& options, nb::callable progress) {
        ExportSettings settings{export_target(to), {}, guess};
        if (frame != nullptr || !path.empty()) settings.check = to_input(path, frame, how);
        Call call(options, std::move(progress));
        const auto [code, found, covers_nothing] =
            call([&] { return export_rule(bound.rule, settings, call.options()); });
        if (!found) return nb::make_tuple(code, nb::none());
        return nb::make_tuple(code, nb::make_tuple(found->rows, found->sure, found->sure_covered,
                                                   found->doubtful_covered));
      },
      nb::arg("rule"), nb::arg("to"), nb::arg("guess"), nb::arg("path"), nb::arg("frame").none(),
      nb::arg("how"), nb::arg("options"), nb::arg("progress"));
  module.def("write_bytes", [](Text path, const Buffer& bytes) {
    write_file(path, {static_cast<const char*>(bytes.data()), bytes.nbytes()});
  });
  module.def("learn_frame", learn_frame);
  module.def("require_other_file", require_other_file);

  nb::class_<BoundSession>(module, "Session")
      .def(nb::init<Text, const ArrowFrame*, const nb::dict&, const nb::dict&, const Settings&,
                    nb::callable>(),
           nb::arg("path"), nb::arg("frame").none(), nb::arg("how"), nb::arg("plan"),
           nb::arg("options"), nb::arg("progress"), nb::keep_alive<1, 3>())
      .def("read_review",
           [](BoundSession& self, Text path) { self.step([&] { self->read_review(path); }); })
      .def("answer", [](BoundSession& self, Text column, std::size_t index,
                        Text value) { self.step([&] { self->answer(column, index + 1, value); }); })
      .def("accept",
           [](BoundSession& self, Text column, std::size_t index,
              std::vector<std::string> candidates, std::size_t count, std::uint32_t cause) {
             const DoubtGroup group{{},     count, {index + 1}, {}, {"", std::move(candidates)},
                                    column, cause};
             self.step([&] { self->accept(group); });
           })
      .def(
          "write",
          [](BoundSession& self, const std::optional<std::string>& output, Text review,
             bool guess) { self.step([&] { self->write({output, review, guess}); }); },
          nb::arg("output").none(), nb::arg("review"), nb::arg("guess"))
      .def("collect", &BoundSession::collect)
      .def("reports", &BoundSession::reports);
}

}  // namespace ostend::python
