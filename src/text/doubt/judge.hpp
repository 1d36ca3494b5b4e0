#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "ostend/text.hpp"
#include "text/doubt/model.hpp"
#include "text/doubt/stencil.hpp"
#include "text/language/interpreter.hpp"

namespace ostend::text {

/// One thing that speaks against a row's result.
struct Finding {
  enum class Source : std::uint8_t {
    certain,  ///< Nothing fitted; the doubt says it all.
    branch,   ///< `index` is the branch.
    watch,    ///< `index` counts through all the model's watches.
    rare_watch,
    rival,  ///< `index` is the rival.
    failing_rival,
    open_convention,  ///< `index` is the assumption.
    broken_convention,
  };

  Source source = Source::certain;
  Doubt doubt = Doubt::none;
  std::uint32_t index = 0;
  Odds odds = 0;
  std::uint64_t novelty = 0;  ///< For a watch.

  /// The same for findings that one reason describes.
  std::uint32_t cause() const;
};

/// What lies behind a `RuleRunner`: runs a model's program, and weighs the odds against its result.
class Judge {
 public:
  explicit Judge(Rule rule);

  Guess apply(Cells cells);
  Explanation explain(Cells cells);
  Appraisal appraise(Cells cells);

  /// All that `apply` weighs, found the plain way.
  std::vector<Finding> findings(Cells cells);

 private:
  /// The sum of some findings.
  struct Tally {
    Odds odds = 0;
    std::uint32_t signature = 0;
    Finding gravest;
  };

  /// A watch with all that it takes to run it.
  struct BoundWatch {
    const Watched* watched;
    const Watch* watch;
    std::uint32_t index;
  };

  /// What is known of all rows with the same shapes in their cells and results.
  struct Shape {
    Tally tally;
    bool rivals_agreed = false;
    std::vector<BoundWatch> open;  ///< The watches that still take the text itself.

    /// But for its value. Set if nothing is left to weigh row by row.
    std::optional<Guess> guess;
  };

  struct BranchWatches {
    std::vector<BoundWatch> by_shape;
    std::vector<BoundWatch> by_text;
    std::vector<const Watched*> numbers;    ///< Whose zones are part of a shape.
    std::vector<std::size_t> wordy_pieces;  ///< Whose picks depend on more than the shape.
  };

  struct Row {
    Cells cells;
    std::optional<std::string_view> value;
    std::size_t branch = 0;
    Notes notes = 0;
    std::uint64_t joints = 0;
    std::uint64_t missed_key = 0;
  };

  /// What is known of all rows whose cells have the same exact shapes, if the rule goes by those.
  struct ExactShape {
    unsigned rows = 0;
    std::optional<Stencil> stencil;
    std::optional<Guess> guess;  ///< As that of a shape.
    Row row;                     ///< But for its cells and value.

    /// For a rounded number, by its first two digits, where those decide all its traits.
    std::vector<std::optional<Guess>> by_lead;
    std::bitset<100> tried;
  };

  /// The keys are hashes already.
  struct AsItIs {
    std::size_t operator()(std::uint64_t key) const { return key; }
  };

  void require_all(Cells cells) const;
  std::uint64_t key_of(Cells cells) const;
  Guess apply_stencil(Cells cells, std::uint64_t key);
  Guess weigh_exact_shape(ExactShape& exact, const Row& row, std::uint64_t key);
  Row run(Cells cells);
  Guess weigh(const Row& row, std::uint64_t key);
  Guess weigh(const Row& row, const Shape& shape, Tally& tally);
  void note(Tally& tally, const Finding& finding);
  void question_conventions(const Row& row, Tally& tally);
  Shape& shape_of(const Row& row, std::uint64_t key);
  Shape examine_shape(const Row& row);
  void examine_text(std::span<const BoundWatch> watches, const Row& row, Tally& tally);
  void compare_rivals(const Row& row, bool agreed, Tally& tally);
  std::optional<Trace> look_at(const Watched& watched, const Row& row, bool picks_only);
  void check(const BoundWatch& bound, std::uint64_t value, Tally& tally);
  std::string reason(const Finding& finding) const;
  std::string subject_of(const BoundWatch& bound) const;

  Rule rule_;
  const Model* model_ = &rule_.model();
  std::size_t read_ = columns_of(model_->program).size();  ///< The first so many columns.
  std::size_t shaped_ = read_;  ///< The same for those whose shapes are watched.
  Odds most_odds_ = model_->most_odds();
  Interpreter interpreter_;
  std::vector<BranchWatches> watches_;  ///< By branch.
  std::vector<std::pair<std::size_t, BoundWatch>> all_watches_;
  absl::flat_hash_set<std::uint64_t> agreed_shapes_;
  absl::flat_hash_map<std::uint64_t, Shape, AsItIs> shapes_;
  std::vector<std::size_t> blanks_;  ///< Other columns, whose being blank is part of a shape.
  bool counts_ = false;              ///< Whether the lengths of all words matter.

  bool by_shape_ = goes_by_shape(model_->program);
  absl::flat_hash_map<std::uint64_t, ExactShape, AsItIs> exact_shapes_;
  PaddedCells padded_;

  std::vector<std::uint32_t> always_run_rivals_;
  std::vector<std::size_t>
      shared_branches_;  ///< How many each rival begins with that the rule does.
  Notes doubted_ = 0;    ///< Those that may make a row's reading doubtful.

  /// The assumptions that do not hold, each with the program that assumes the opposite.
  std::vector<std::pair<std::uint32_t, DecisionList>> open_;

  std::vector<Finding>* listed_ = nullptr;
};

}  // namespace ostend::text
