// Data frames cross as Arrow's large strings, offsets into one buffer, so no cell is a Python
// object.
#include <nanobind/ndarray.h>

#include <cmath>
#include <cstdint>

#include "ostend/fill.hpp"
#include "text.hpp"

namespace ostend::python {
namespace {

using Buffer = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Buffers = std::vector<std::pair<Buffer, Buffer>>;

class ArrowFrame final : public Frame {
 public:
  ArrowFrame(std::vector<std::string> names, const Buffers& buffers, std::size_t rows)
      : names_(std::move(names)), rows_(rows) {
    for (const auto& [offsets, bytes] : buffers) {
      const auto* starts = static_cast<const std::int64_t*>(offsets.data());
      if (offsets.nbytes() < (rows + 1) * sizeof *starts ||
          std::cmp_less(bytes.nbytes(), starts[rows])) {
        throw Error("a column is shorter than its frame");
      }
      columns_.push_back({starts, static_cast<const char*>(bytes.data())});
    }
    if (columns_.size() != names_.size()) throw Error("every column needs a name");
  }

  std::vector<std::string> names() const override { return names_; }
  std::size_t rows() const override { return rows_; }

  std::string_view cell(std::size_t row, std::size_t column) const override {
    const auto [starts, bytes] = columns_[column];
    return {bytes + starts[row], bytes + starts[row + 1]};
  }

 private:
  struct Column {
    const std::int64_t* starts;
    const char* bytes;
  };

  std::vector<std::string> names_;
  std::size_t rows_;
  std::vector<Column> columns_;
};

/// Hands a container's memory to Python without a copy.
template <class Items>
nb::object give(Items items) {
  auto* kept = new Items(std::move(items));
  const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<Items*>(held); });
  const std::size_t bytes = kept->size() * sizeof(typename Items::value_type);
  return nb::ndarray<nb::memview, const std::uint8_t, nb::ndim<1>>(
             reinterpret_cast<const std::uint8_t*>(kept->data()), {bytes}, owner)
      .cast();
}

/// A column of strings, most or all of them null, built in the order of its rows.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(std::size_t rows) : rows_(rows) {}

  void set(std::size_t row, std::string_view value) {
    if (valid_.empty()) {
      valid_.resize(rows_ / 8 + 1);
      starts_.reserve(rows_ + 1);
      bytes_.reserve(rows_ * (value.size() + 4));
    }
    while (starts_.size() <= row) starts_.push_back(std::ssize(bytes_));
    valid_[row / 8] |= 1U << row % 8;
    bytes_ += value;
  }

  /// The validity bits, the offsets and the bytes; or None if all are null.
  nb::object finish() {
    if (valid_.empty()) return nb::none();
    starts_.resize(rows_ + 1, std::ssize(bytes_));
    return nb::make_tuple(give(std::move(valid_)), give(std::move(starts_)),
                          give(std::move(bytes_)));
  }

 private:
  std::size_t rows_;
  std::vector<std::uint8_t> valid_;
  std::vector<std::int64_t> starts_;
  std::string bytes_;
};

/// Learns a rule first unless one is given. Without `apply` it only learns.
nb::dict fill_frame(const ArrowFrame& frame, const BoundRule* rule, const std::string& column,
                    bool apply, bool guess, bool settled, bool confidence, const Settings& options,
                    nb::callable progress) {
  Call call(options, std::move(progress));
  ColumnBuilder values(frame.rows());
  ColumnBuilder guesses(frame.rows());
  ColumnBuilder doubts(frame.rows());
  std::vector<double> confidences(confidence ? frame.rows() : 0, NAN);
  FillSettings settings{.frame = &frame, .column = column, .settled = settled, .guess = guess};
  settings.on_pass = [&](std::string_view pass, double share) {
    call.tick(std::string(pass), share);
  };
  const auto collect = [&](std::span<const FilledRow> rows) {
    for (const auto& [number, value, doubt, mismatch, chance, target] : rows) {
      if (confidence && !mismatch) confidences[number - 1] = chance;
      const bool sure = doubt == Doubt::none && !mismatch;
      if (!sure) doubts.set(number - 1, mismatch ? "mismatch" : name(doubt));
      if (!value || value->empty()) continue;
      if (!sure) guesses.set(number - 1, *value);
      if (sure || (guess && !mismatch)) values.set(number - 1, *value);
    }
  };
  if (apply) settings.on_rows = collect;
  const FillReport report = call([&] {
    return rule != nullptr ? run(rule->rule, settings, call.options())
                           : fill(settings, call.options());
  });

  nb::dict answer;
  answer["outcome"] = to_dict(report.outcome);
  answer["rule"] = report.rule ? nb::cast(BoundRule(*report.rule)) : nb::none();
  answer["obstacle"] = report.obstacle;
  answer["column"] = report.column;
  answer["columns"] = nb::make_tuple(values.finish(), guesses.finish(), doubts.finish());
  answer["confidences"] = confidence ? give(std::move(confidences)) : nb::none();
  return answer;
}

/// A survey that takes a large frame a part at a time.
struct PartSurvey {
  explicit PartSurvey(std::size_t columns) : survey(columns), cells(columns) {}

  void add(const ArrowFrame& part) {
    if (part.names().size() != cells.size())
      throw Error("a part has other columns than the survey");
    for (std::size_t row = 0; row < part.rows(); ++row) {
      for (std::size_t at = 0; at < cells.size(); ++at) cells[at] = part.cell(row, at);
      survey.add(++rows, cells);
    }
  }

  Survey survey;
  std::vector<std::string_view> cells;
  std::size_t rows = 0;
};

}  // namespace

void bind_frames(nb::module_& module) {
  nb::class_<ArrowFrame>(module, "Frame")
      .def(nb::init<std::vector<std::string>, const Buffers&, std::size_t>(),
           nb::keep_alive<1, 3>());
  nb::class_<PartSurvey>(module, "Survey")
      .def(nb::init<std::size_t>())
      .def("add", &PartSurvey::add, nb::call_guard<nb::gil_scoped_release>())
      .def("settle", [](const PartSurvey& self, const BoundRule& bound) {
        return BoundRule(bound.rule.settled(self.survey));
      });
  module.def("fill_frame", fill_frame, nb::arg("frame"), nb::arg("rule").none(), nb::arg("column"),
             nb::arg("apply"), nb::arg("guess"), nb::arg("settled"), nb::arg("confidence"),
             nb::arg("options"), nb::arg("progress"));
}

}  // namespace ostend::python
