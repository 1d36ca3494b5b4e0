#include "text/learning/enumerator.hpp"

#include <algorithm>
#include <set>

#include "text/families/family.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;

/// Pieces longer than this are not extended.
constexpr Bits longest_piece = 36;

/// Parts of cells among the simple nodes.
constexpr size_t most_simple_parts = 24;

}  // namespace

Proposer::Proposer(Enumerator& enumerator)
    : enumerator_(enumerator),
      spec_(enumerator.spec_),
      graph_(enumerator.graph_),
      store_(enumerator.store_),
      catalogue_(enumerator.catalogue_) {}

Enumerator::Enumerator(const Specification& spec)
    : spec_(spec),
      effort_(spec.effort),
      catalogue_(spec),
      store_(spec, catalogue_),
      graph_(spec.goals.size()) {
  using enum Section;
  for (const Section section : {picks, rewrites, spreads, tests}) {
    define([this, section](NodeId node) {
      graph_[node].sort == Sort::list ? extend_list(node, section) : extend_text(node, section);
    });
  }
  for (const families::Family* family : families::all()) {
    proposers_.push_back(family->make_proposer(*this));
  }
  add_sources();
}

NodeId Enumerator::add_source(Piece piece, Bits bits, const Ids& values) {
  const size_t known = graph_.size();
  const NodeId node = graph_.add_source(std::move(piece), bits, describe(values), values);
  if (node == known) admit(node, nullptr);
  return node;
}

void Enumerator::add_fetched(const Fetched& fetched, Bits column_bits) {
  Ids values;
  Interpreter interpreter;
  for (const Goal& goal : spec_.goals) {
    interpreter.load(goal.inputs);
    Value value;
    const bool found = interpreter.evaluate(fetched.piece, value);
    values.push_back(found ? store_.text(values.size(), value.text) : failed);
  }
  const Bits own = std::min(column_bits + bits(*fetched.piece.steps.back()), a_cell);
  add_source(fetched.piece, own + fetched.key_bits, values);
}

void Enumerator::add_sources() {
  const Bits column_bits = std::min(choice_bits(spec_.columns()) / 2, a_cell);
  const auto add = [&](std::vector<size_t> sources, Bits bits) {
    Ids values;
    for (size_t example = 0; example < spec_.goals.size(); ++example) {
      Ids cells;
      for (const size_t column : sources) {
        cells.push_back(store_.text(example, spec_.goals[example].inputs[column]));
      }
      values.push_back(cells.size() == 1 ? cells[0] : store_.list(example, cells));
    }
    return add_source({std::move(sources)}, bits, values);
  };

  // The columns that the outputs copy whole are a list, as are all columns and those with numbers.
  std::vector<size_t> copied;
  std::vector<size_t> numeric;
  std::vector<size_t> all;
  for (size_t column = 0; column < spec_.columns(); ++column) {
    const auto values = graph_.values(add({column}, column_bits));
    if (spec_.is_derived(column)) continue;
    all.push_back(column);
    const auto every = [&](auto test) {
      return std::ranges::all_of(values, [&](Id id) { return test(store_[id]); });
    };
    if (every([](const Store::Entry& entry) { return entry.near; })) copied.push_back(column);
    if (every([](const Store::Entry& entry) { return !has_kind(entry.text, kind::letter); })) {
      numeric.push_back(column);
    }
  }
  for (const Fetched& fetched : spec_.fetched) add_fetched(fetched, column_bits);
  const auto filled = [&](const Goal& goal) {
    return std::ranges::count_if(copied,
                                 [&](size_t column) { return !goal.inputs[column].empty(); });
  };
  const Goal& fullest = *std::ranges::max_element(spec_.goals, {}, filled);
  if (filled(fullest) == std::ssize(copied)) {
    std::ranges::stable_sort(copied, {}, [&](size_t column) {
      return fullest.folded_output.find(folded(fullest.inputs[column]));
    });
  }
  for (const std::vector<size_t>& list : std::set{copied, numeric, all}) {
    // Few jobs treat all the columns of a wide table alike.
    constexpr size_t wide = 12;
    const Bits bits = list == copied ? a_cell - 0.25F : list.size() > wide ? 2 * a_cell : a_cell;
    if (list.size() > 1 && list.size() <= longest_list) add(list, bits);
  }
}

bool Enumerator::out_of_memory() const {
  // The other half is for ranking and searching.
  return store_.bytes() + graph_.bytes() + 3 * agenda_.size() * sizeof(Task) >
         effort_.budget().memory() / 2;
}

bool Enumerator::grow(std::uint64_t work) {
  graph_.forget_derivations();
  while (work_ < work && !agenda_.empty() && !out_of_memory()) {
    const Task task = agenda_.top();
    agenda_.pop();
    const std::uint64_t before = effort_.work();
    jobs_[task.job](task.node);
    work_ += effort_.work() - before;
  }
  return work_ >= work;
}

Enumerator::Job Enumerator::define(std::function<void(NodeId)> work) {
  jobs_.push_back(std::move(work));
  return jobs_.size() - 1;
}

void Enumerator::extend_text(NodeId node, Section section) {
  const std::span<const Id> from = graph_.values(node);
  std::vector<const Id*> results;
  for (const Id id : from) results.push_back(store_.results(id, section));

  const std::vector<Catalogue::Entry>& moves = catalogue_[section];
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
    if (graph_[node].bits + moves[index].bits <= simple_piece ||
        (graph_[node].bits <= a_cell && moves[index].steps[0]->find<Count>() != nullptr) ||
        worth_keeping(values, section == Section::spreads ? Sort::list : Sort::text, false)) {
      offer(node, moves[index], values);
    }
  }
  effort_.spend(tried + moves.size() * from.size() / 32);
}

void Enumerator::extend_list(NodeId node, Section section) {
  const std::span<const Id> from = graph_.values(node);
  std::vector<std::vector<const Id*>> results(from.size());
  size_t items = 0;
  for (size_t example = 0; example < from.size(); ++example) {
    for (const Id item : store_.items(from[example])) {
      results[example].push_back(store_.results(item, section));
    }
    items += results[example].size();
  }

  const std::vector<Catalogue::Entry>& moves = catalogue_[section];
  std::vector<Ids> lists(from.size());
  Ids values(from.size());
  for (size_t index = 0; index < moves.size(); ++index) {
    if (moves[index].steps[0]->op->role == Role::spread) continue;
    bool promising = section == Section::tests && spec_.counts;
    for (size_t example = 0; example < from.size(); ++example) {
      Ids& list = lists[example];
      list.clear();
      for (const Id* result : results[example]) {
        if (result[index] != failed) list.push_back(result[index]);
      }
      const Store::Entry judged = store_.judge_list(example, list);
      promising |=
          judged.promise != Promise::none && (list.size() > 1 || section == Section::tests);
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

Enumerator::Ids Enumerator::after(NodeId parent, const Steps& steps) {
  Ids values;
  for (const Id id : graph_.values(parent)) values.push_back(store_.apply(id, steps));
  return values;
}

void Enumerator::derive(NodeId parent, Steps steps, bool on_the_way) {
  const Ids values = after(parent, steps);
  if (worth_keeping(values, Sort(steps.back()->op->to), !on_the_way)) {
    offer(parent, graph_.keep(std::move(steps)), values);
  }
}

void Enumerator::derive(NodeId parent, const Move& move) {
  const Ids values = after(parent, move.steps);
  if (!std::ranges::equal(values, graph_.values(parent)) &&
      worth_keeping(values, Sort(move.steps.back()->op->to), true)) {
    offer(parent, move, values);
  }
}

void Enumerator::derive_priced(NodeId parent, Move move) {
  derive(parent, graph_.keep(std::move(move)));
}

void Enumerator::derive_all(NodeId parent, std::vector<Steps> deduced) {
  effort_.spend(100 + 20 * deduced.size());
  for (Steps& steps : deduced) derive(parent, std::move(steps));
}

void Enumerator::derive_rescued(NodeId parent, StepPtr rescue) {
  Ids values;
  for (const Id id : graph_.values(parent)) {
    values.push_back(id == failed ? store_.text(values.size(), "") : id);
  }
  offer(parent, graph_.keep(std::move(rescue)), values);
}

bool Enumerator::worth_keeping(const Ids& values, Sort sort, bool must_fit) const {
  return std::ranges::any_of(values, [&](Id id) {
    const Store::Entry& entry = store_[id];
    if (entry.text.empty()) return false;
    if (sort == Sort::text) return entry.near || (!must_fit && entry.promise != Promise::none);
    return sort != Sort::list ||
           (store_.items(id).size() > 1 && (entry.held != 0 || entry.near || spec_.computes));
  });
}

void Enumerator::offer(NodeId parent, const Move& move, const Ids& values) {
  const size_t known = graph_.size();
  const NodeId node = graph_.add(parent, move, describe(values), values);
  if (node == known) admit(node, move.steps.back()->op);
}

Graph::Node Enumerator::describe(const Ids& values) const {
  Graph::Node node{Sort::text};
  for (size_t example = 0; example < values.size(); ++example) {
    const Store::Entry& entry = store_[values[example]];
    node.sort = std::max(node.sort, entry.sort);
    if (entry.fits) node.fits |= only(example);
  }
  return node;
}

/// Schedules the work on a new node. The delays are set by hand, and only order the search.
void Enumerator::admit(NodeId node, const Operator* last) {
  effort_.spend(2);
  Arrival arrival{node, graph_[node].sort, graph_[node].bits, last, remoteness(node)};
  if (arrival.sort == Sort::text) {
    admit_text(arrival);
  } else if (arrival.sort == Sort::list) {
    // The more items a list has, the less likely it is to look promising before it is worked on.
    if (spec_.is_long() && arrival.bits <= simple_piece) arrival.delay = 0;
    schedule(node, Section::picks, arrival.delay + 2);
    schedule(node, Section::rewrites, arrival.delay + 5);
    schedule(node, Section::tests, spec_.counts ? 2 : arrival.delay + 3);
  } else {
    arrival.delay += spec_.computes ? -3 : 2;
  }
  for (const std::unique_ptr<Proposer>& proposer : proposers_) proposer->meet(arrival);
}

void Enumerator::admit_text(Arrival& arrival) {
  const NodeId node = arrival.node;
  bool shows = false;
  bool misspelled = false;
  bool numeric = false;
  for (const Id id : graph_.values(node)) {
    const Store::Entry& entry = store_[id];
    shows |= entry.fits && !entry.text.empty();
    misspelled |= entry.respelled;
    numeric = numeric || has_kind(entry.text, kind::digit);
  }
  if (shows) fitting_.push_back(node);
  if (std::exchange(finishing_, true)) return;
  if (misspelled) {
    for (const Move& move : catalogue_.finishes) derive(node, move);
  }
  finishing_ = false;

  const Role made_by = arrival.last != nullptr ? arrival.last->role : Role::pick;
  if (made_by == Role::compute || made_by == Role::rescue) return;
  arrival.is_open = true;
  if (made_by != Role::pick) arrival.delay += 2;
  schedule(node, Section::rewrites, arrival.delay + 2);
  if (arrival.last != nullptr && arrival.last->is(property::commutes_with_picks)) return;
  schedule(node, Section::picks, arrival.delay);
  schedule(node, Section::spreads, spec_.counts ? 3 : arrival.delay + 4);
  const bool whole_cell = arrival.bits <= a_cell;
  if (numeric || whole_cell || spec_.counts) {
    arrival.read_delay = whole_cell ? 0 : spec_.computes ? 2 : arrival.delay + 6;
  }
}

/// A guess at the bits that lie between the node and a piece of the outputs.
Bits Enumerator::remoteness(NodeId node) const {
  const std::span<const Id> values = graph_.values(node);
  Bits total = 0;
  int telling = 0;
  for (size_t example = 0; example < values.size(); ++example) {
    if (spec_.goals[example].output.empty()) continue;
    ++telling;
    const Store::Entry& entry = store_[values[example]];
    if (values[example] == failed) {
      total += 10;
    } else if (entry.sort == Sort::text || entry.sort == Sort::list) {
      total += std::array{10.0F, 3.0F, 0.0F}[static_cast<size_t>(entry.promise)];
    }
  }
  return total / std::max(telling, 1);
}

void Enumerator::schedule(NodeId node, Job job, Bits delay) {
  const Bits bits = graph_[node].bits;
  // The cells themselves come first, however little they promise.
  if (bits <= longest_piece) agenda_.push({bits + (bits < 2 ? delay / 2 : delay), node, job});
}

std::vector<std::optional<Value>> Enumerator::values_of(NodeId node) const {
  std::vector<std::optional<Value>> values;
  for (const Id id : graph_.values(node)) {
    values.push_back(id == failed ? std::nullopt : std::optional(store_.value(id)));
  }
  return values;
}

Operand Enumerator::operand(NodeId node) const {
  return {std::make_shared<const Piece>(graph_.shortest_piece(node))};
}

std::vector<NodeId> Enumerator::simple_nodes() const {
  std::vector<std::pair<Bits, NodeId>> ranked;
  size_t cells = 0;
  for (NodeId node = 0; node < graph_.size(); ++node) {
    if (graph_[node].sort != Sort::text || graph_[node].bits > simple_piece) continue;
    const bool cell = graph_.is_source(node);
    cells += cell ? 1 : 0;
    ranked.emplace_back(cell ? 0 : graph_[node].bits, node);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), cells + most_simple_parts));
  std::vector<NodeId> nodes;
  nodes.reserve(ranked.size());
  for (const auto& [bits, node] : ranked) nodes.push_back(node);
  return nodes;
}

}  // namespace ostend::text
