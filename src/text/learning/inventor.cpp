#include "text/learning/inventor.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

/// Pieces longer than this are not extended.
constexpr Bits longest_piece = 36;

/// Any piece as short as this is kept, as a condition or a lookup may want it.
constexpr Bits always_kept = 7;

/// The most that a cell, or a list of cells, costs by itself.
constexpr Bits a_cell = 3;

constexpr size_t most_operands = 40;

}  // namespace

Inventor::Inventor(const Lesson& lesson)
    : lesson_(lesson),
      effort_(lesson.effort),
      menu_(lesson),
      store_(lesson, menu_),
      graph_(lesson.goals.size()),
      numbers_(lesson) {
  counts_ = true;
  for (size_t example = 0; example < lesson.goals.size(); ++example) {
    const Goal& goal = lesson.goals[example];
    if (goal.output.empty()) empty_outputs_ |= only(example);
    computes_ |= goal.computes;
    const size_t digits = Pattern::named("digit").count(goal.output);
    counts_ &= digits == 1 || digits == 2;
  }
  counts_ &= computes_;
  add_sources();
}

void Inventor::add_sources() {
  const size_t columns = lesson_.columns();
  const auto add = [&](std::vector<size_t> sources, Bits bits) {
    Ids values;
    for (size_t example = 0; example < lesson_.goals.size(); ++example) {
      Ids cells;
      for (const size_t column : sources) {
        cells.push_back(store_.text(example, lesson_.goals[example].inputs[column]));
      }
      values.push_back(cells.size() == 1 ? cells[0] : store_.list(example, cells));
    }
    const size_t known = graph_.size();
    const NodeId node = graph_.add_source(std::move(sources), bits, describe(values), values);
    if (node == known) welcome(node, nullptr);
    return node;
  };

  // The columns that the outputs copy whole are a list, as are all columns and those with numbers.
  std::vector<size_t> copied;
  std::vector<size_t> numeric;
  std::vector<size_t> all(columns);
  std::iota(all.begin(), all.end(), 0);
  for (const size_t column : all) {
    const auto values = graph_.values(add({column}, std::min(choice_bits(columns) / 2, a_cell)));
    const auto every = [&](auto test) {
      return std::ranges::all_of(values, [&](Id id) { return test(store_[id]); });
    };
    if (every([](const Store::Entry& entry) { return entry.near; })) copied.push_back(column);
    if (every([](const Store::Entry& entry) { return !has_kind(entry.text, kind::letter); })) {
      numeric.push_back(column);
    }
  }
  const auto filled = [&](const Goal& goal) {
    return std::ranges::count_if(copied,
                                 [&](size_t column) { return !goal.inputs[column].empty(); });
  };
  const Goal& fullest = *std::ranges::max_element(lesson_.goals, {}, filled);
  if (filled(fullest) == std::ssize(copied)) {
    std::ranges::stable_sort(copied, {}, [&](size_t column) {
      return fullest.folded_output.find(folded(fullest.inputs[column]));
    });
  }
  for (const std::vector<size_t>& list : std::set{copied, numeric, all}) {
    if (list.size() > 1 && list.size() <= longest_list)
      add(list, list == copied ? a_cell - 0.25F : a_cell);
  }
}

bool Inventor::out_of_memory() const {
  // The other half is for ranking and searching.
  return store_.bytes() + graph_.bytes() + 3 * agenda_.size() * sizeof(Task) >
         effort_.budget().memory() / 2;
}

bool Inventor::grow(std::uint64_t work) {
  graph_.forget_derivations();
  while (work_ < work && !agenda_.empty() && !out_of_memory()) {
    const Task task = agenda_.top();
    agenda_.pop();
    const std::uint64_t before = effort_.work();
    perform(task);
    work_ += effort_.work() - before;
  }
  return work_ >= work;
}

void Inventor::perform(const Task& task) {
  const NodeId node = task.node;
  const Sort sort = graph_[node].sort;
  const auto write = [&](std::vector<Steps> found) {
    effort_.spend(100 + 20 * found.size());
    for (Steps& steps : found) derive(node, std::move(steps));
  };
  switch (task.job) {
    case Job::read:
      if (numbers_.applies()) read_numbers(node);
      return read_dates(node, english());
    case Job::read_abroad:
      if (!languages_) languages_ = languages_of(lesson_);
      if (sort == Sort::moment) return write(deduce_layouts(lesson_, values_of(node), *languages_));
      for (const Language* language : *languages_) read_dates(node, *language);
      return;
    case Job::write:
      if (sort == Sort::number) return write(numbers_.deduce(values_of(node)));
      return write(deduce_layouts(lesson_, values_of(node), std::array{&english()}));
    case Job::adjust:
      // A moment that was made from a number would only turn back into it.
      if (graph_.shortest_piece(node).steps.back()->op->from != Type::number) {
        derive(node, Steps{share({op("unix_time", Type::moment)})});
      }
      return write(deduce_times(lesson_, values_of(node)));
    case Job::combine: return sort == Sort::number ? combine_numbers(node) : combine_moments(node);
    default:
      const auto shelf = static_cast<Menu::Kind>(task.job);
      return sort == Sort::list ? extend_list(node, shelf) : extend_text(node, shelf);
  }
}

void Inventor::extend_text(NodeId node, Menu::Kind shelf) {
  const std::span<const Id> from = graph_.values(node);
  std::vector<const Id*> results;
  for (const Id id : from) results.push_back(store_.results(id, shelf));

  const std::vector<Move>& moves = menu_.shelves[shelf].moves;
  Ids values(from.size());
  size_t tried = 0;
  for (size_t index = 0; index < moves.size(); ++index) {
    bool changes = false;
    for (size_t example = 0; example < from.size(); ++example) {
      values[example] = results[example][index];
      changes |= values[example] != from[example] && values[example] != failed;
    }
    if (!changes) continue;
    ++tried;
    if (graph_[node].bits + moves[index].bits <= always_kept ||
        (graph_[node].bits <= a_cell && moves[index].steps[0]->op->has(Slot::count)) ||
        worth_keeping(values, shelf == Menu::spreads ? Sort::list : Sort::text, false)) {
      offer(node, moves[index], values);
    }
  }
  effort_.spend(tried + moves.size() * from.size() / 32);
}

void Inventor::extend_list(NodeId node, Menu::Kind shelf) {
  const std::span<const Id> from = graph_.values(node);
  std::vector<std::vector<const Id*>> results(from.size());
  size_t items = 0;
  for (size_t example = 0; example < from.size(); ++example) {
    for (const Id item : store_.items(from[example])) {
      results[example].push_back(store_.results(item, shelf));
    }
    items += results[example].size();
  }

  const std::vector<Move>& moves = menu_.shelves[shelf].moves;
  std::vector<Ids> lists(from.size());
  Ids values(from.size());
  for (size_t index = 0; index < moves.size(); ++index) {
    if (moves[index].steps[0]->op->role == Role::spread) continue;
    bool promising = shelf == Menu::tests && counts_;
    for (size_t example = 0; example < from.size(); ++example) {
      Ids& list = lists[example];
      list.clear();
      for (const Id* result : results[example]) {
        if (result[index] != failed) list.push_back(result[index]);
      }
      const Store::Entry judged = store_.judge_list(example, list);
      promising |= judged.promise != Promise::none && (list.size() > 1 || shelf == Menu::tests);
      promising |= judged.near && judged.held != 0 && list.size() > 1;
    }
    if (!promising) continue;
    for (size_t example = 0; example < from.size(); ++example) {
      values[example] = from[example] == failed ? failed : store_.list(example, lists[example]);
    }
    effort_.spend(from.size());
    if (!std::ranges::equal(values, from)) offer(node, moves[index], values);
  }
  effort_.spend(moves.size() * (items + from.size()) / 12);
}

void Inventor::read_numbers(NodeId node) {
  for (const Move& move : menu_.number_readers) derive(node, move);
  if (counts_ && graph_[node].bits <= always_kept) derive(node, Steps{share({op("length")})});
}

void Inventor::read_dates(NodeId node, const Language& language) {
  const bool whole_cell = graph_[node].bits <= a_cell;
  if (!whole_cell && (!computes_ || graph_[node].bits > 2 * always_kept)) return;
  for (const DateOrder order :
       {DateOrder::month_first, DateOrder::day_first, DateOrder::year_first}) {
    for (const bool to_utc : {false, true}) {
      if (to_utc && !whole_cell) continue;
      derive(node, Steps{share({.op = op("date"), .reading = {order, &language, to_utc}})});
    }
  }
  if (&language != &english() || graph_[node].bits > always_kept + 1) return;
  for (const Move& move : menu_.date_readers) derive(node, move);
}

Steps Inventor::with_operand(const char* name, Type type, NodeId operand) const {
  Step step{op(name, type)};
  step.operand = std::make_shared<const Piece>(graph_.shortest_piece(operand));
  return {share(std::move(step))};
}

/// Tries arithmetic with each of the numbers before this one, and keeps what the outputs show.
void Inventor::combine_numbers(NodeId node) {
  if (numbers_met_.size() == most_operands) return;
  // Most pairs lead nowhere, which floating point is enough to see.
  const auto attempt = [&](NodeId left, const char* name, NodeId right, auto combine) {
    size_t shown = 0;
    for (size_t example = 0; example < lesson_.goals.size(); ++example) {
      const Id a = graph_.values(left)[example];
      const Id b = graph_.values(right)[example];
      if (a == failed || b == failed) continue;
      const double result =
          combine(store_.value(a).number.approximate(), store_.value(b).number.approximate());
      shown += numbers_.resembles(example, result) ? 1 : 0;
    }
    effort_.spend(lesson_.goals.size());
    if (2 * shown > lesson_.goals.size()) derive(left, with_operand(name, Type::number, right));
  };
  for (const NodeId other : numbers_met_) {
    attempt(other, "add", node, std::plus());
    attempt(other, "multiply", node, std::multiplies());
    for (const auto& [left, right] : {std::pair{node, other}, {other, node}}) {
      attempt(left, "subtract", right, std::minus());
      attempt(left, "divide", right, std::divides());
      attempt(left, "add_percent", right, [](double a, double b) { return a + a * b / 100; });
      attempt(left, "subtract_percent", right, [](double a, double b) { return a - a * b / 100; });
    }
  }
  numbers_met_.push_back(node);
}

/// Takes the time between this moment and each of the few before it.
void Inventor::combine_moments(NodeId node) {
  if (moments_met_.size() == most_operands / 4) return;
  for (const NodeId other : moments_met_) {
    for (const auto& [left, right] : {std::pair{node, other}, {other, node}}) {
      for (const char* name : {"days_since", "years_since"}) {
        derive(left, with_operand(name, Type::moment, right));
      }
      Steps seconds = with_operand("seconds_since", Type::moment, right);
      derive(left, seconds);
      seconds.push_back(share({op("seconds_to_time", Type::number)}));
      derive(left, seconds);
    }
  }
  moments_met_.push_back(node);
}

void Inventor::derive(NodeId parent, Steps steps) {
  Move move(std::move(steps));
  Ids values;
  for (const Id id : graph_.values(parent)) values.push_back(store_.apply(id, move.steps));
  const Operator& last = *move.steps.back()->op;
  if (worth_keeping(values, Sort(last.to), last.name != "item")) {
    offer(parent, graph_.keep(std::move(move)), values);
  }
}

void Inventor::derive(NodeId parent, const Move& move) {
  Ids values;
  for (const Id id : graph_.values(parent)) values.push_back(store_.apply(id, move.steps));
  if (!std::ranges::equal(values, graph_.values(parent)) &&
      worth_keeping(values, Sort(move.steps.back()->op->to), true)) {
    offer(parent, move, values);
  }
}

bool Inventor::worth_keeping(const Ids& values, Sort sort, bool must_fit) const {
  return std::ranges::any_of(values, [&](Id id) {
    const Store::Entry& entry = store_[id];
    if (entry.text.empty()) return false;
    if (sort == Sort::text) return entry.near || (!must_fit && entry.promise != Promise::none);
    return sort != Sort::list ||
           (store_.items(id).size() > 1 && (entry.held != 0 || entry.near || computes_));
  });
}

void Inventor::offer(NodeId parent, const Move& move, const Ids& values) {
  const size_t known = graph_.size();
  const NodeId node = graph_.add(parent, move, describe(values), values);
  if (node == known) welcome(node, move.steps.back()->op);
}

Graph::Node Inventor::describe(const Ids& values) const {
  Graph::Node node{Sort::text};
  for (size_t example = 0; example < values.size(); ++example) {
    const Store::Entry& entry = store_[values[example]];
    node.sort = std::max(node.sort, entry.sort);
    if (entry.fits) node.fits |= only(example);
  }
  return node;
}

/// Schedules the work on a new node.
void Inventor::welcome(NodeId node, const Operator* last) {
  effort_.spend(2);
  const Sort sort = graph_[node].sort;
  const Bits remote = remoteness(node);
  if (sort == Sort::text) {
    finish_text(node, last);
  } else if (sort == Sort::list) {
    finish_list(node, last != nullptr && last->role == Role::test);
    schedule(node, Job::picks, remote + 2);
    schedule(node, Job::rewrites, remote + 5);
    schedule(node, Job::tests, counts_ ? 2 : remote + 3);
  } else {
    const Bits delay = remote + (computes_ ? -3.0F : 2.0F);
    schedule(node, Job::write, delay);
    if (!computes_) return;
    schedule(node, Job::combine, delay + 4);
    if (sort == Sort::number) return;
    schedule(node, Job::adjust, delay + 3);
    schedule(node, Job::read_abroad, delay + 14);
  }
}

void Inventor::finish_text(NodeId node, const Operator* last) {
  const Role made_by = last != nullptr ? last->role : Role::pick;
  Mask near = 0;
  Mask missing = 0;
  bool shows = false;
  bool numeric = false;
  const std::span<const Id> values = graph_.values(node);
  for (size_t example = 0; example < values.size(); ++example) {
    const Store::Entry& entry = store_[values[example]];
    if (entry.near) near |= only(example);
    if (values[example] == failed) missing |= only(example);
    shows |= entry.fits && !entry.text.empty();
    numeric = numeric || has_kind(entry.text, kind::digit);
  }
  const Mask fits = graph_[node].fits;
  if (shows) fitting_.push_back(node);

  if (shows && missing != 0 && (fits | missing) == lesson_.all_goals()) {
    Ids rescued(values.begin(), values.end());
    each_in(missing, [&](size_t example) { rescued[example] = store_.text(example, ""); });
    offer(node, graph_.keep(Step{op("or_empty")}), rescued);
  }
  if (std::exchange(finishing_, true)) return;
  if (near != fits) {
    for (const Move& move : menu_.finishes) derive(node, move);
  }
  finishing_ = false;
  if (made_by == Role::compute || made_by == Role::rescue) return;
  const auto as_long = [&](Id id) {
    return store_[id].text.size() == store_[values[0]].text.size();
  };
  if (near != lesson_.all_goals() && std::ranges::all_of(values, as_long)) {
    if (const auto form = arrangement(lesson_.goals[0], store_[values[0]].text)) {
      derive(node, Steps{share({.op = op("arrange"), .text = *form})});
    }
  }

  const Bits remote = remoteness(node) + (made_by == Role::pick ? 0.0F : 2.0F);
  schedule(node, Job::rewrites, remote + 2);
  // Picking and then changing the case comes to the same.
  if (last != nullptr && last->has(Slot::language)) return;
  schedule(node, Job::picks, remote);
  schedule(node, Job::spreads, counts_ ? 3 : remote + 4);
  const bool whole_cell = graph_[node].bits <= a_cell;
  if (numeric || whole_cell || counts_) {
    schedule(node, Job::read, whole_cell ? 0 : computes_ ? 2 : remote + 6);
  }
  if (whole_cell && computes_) schedule(node, Job::read_abroad, 17);
}

void Inventor::finish_list(NodeId node, bool filtered) {
  const auto gather = [&](const char* name, int n, string_view text) {
    derive(node, Steps{share({.op = op(name), .n = n, .text = std::string(text)})});
  };
  if (counts_) gather("count", 0, "");
  if (filtered) {
    for (const int n : {1, -1}) gather("item", n, "");
  }
  if (computes_ && !filtered && graph_[node].bits <= always_kept && numbers_.applies()) {
    for (const char* name : {"sum", "product", "least", "greatest"}) {
      derive(node, Steps{share({op("number")}), share({op(name, Type::number)})});
    }
  }

  const auto repeats = [&](Id list) {
    const std::span<const Id> items = store_.items(list);
    return std::ranges::any_of(items, [&](Id item) { return std::ranges::count(items, item) > 1; });
  };
  const std::span<const Id> values = graph_.values(node);
  for (size_t example = 0; example < values.size(); ++example) {
    const std::span<const Id> items = store_.items(values[example]);
    if (items.size() < 2 || !store_[values[example]].near) continue;
    const Goal& goal = lesson_.goals[example];
    const string_view first = store_[items[0]].text;
    const string_view second = store_[items[1]].text;
    const auto forwards = separator(goal, first, second);
    const auto backwards = separator(goal, second, first);
    if (forwards) gather("join", 0, *forwards);
    if (forwards && std::ranges::any_of(values, repeats)) gather("join_distinct", 0, *forwards);
    if (backwards) gather("join_reversed", 0, *backwards);
    if (const auto any = forwards ? forwards : backwards) {
      if (graph_[node].bits <= 2 * always_kept) gather("join_sorted", 0, *any);
      break;
    }
  }
}

/// A guess at the bits that lie between the node and a piece of the outputs.
Bits Inventor::remoteness(NodeId node) const {
  const std::span<const Id> values = graph_.values(node);
  const Mask telling = lesson_.all_goals() & ~empty_outputs_;
  Bits total = 0;
  each_in(telling, [&](size_t example) {
    const Store::Entry& entry = store_[values[example]];
    if (values[example] == failed) {
      total += 10;
    } else if (entry.sort == Sort::text || entry.sort == Sort::list) {
      total += std::array{10.0F, 3.0F, 0.0F}[static_cast<size_t>(entry.promise)];
    }
  });
  return total / std::max(std::popcount(telling), 1);
}

void Inventor::schedule(NodeId node, Job job, Bits delay) {
  const Bits bits = graph_[node].bits;
  // The cells themselves come first, however little they promise.
  if (bits <= longest_piece) agenda_.push({bits + (bits < 2 ? delay / 2 : delay), node, job});
}

std::vector<std::optional<Value>> Inventor::values_of(NodeId node) const {
  std::vector<std::optional<Value>> values;
  for (const Id id : graph_.values(node)) {
    values.push_back(id == failed ? std::nullopt : std::optional(store_.value(id)));
  }
  return values;
}

}  // namespace ostend::text
