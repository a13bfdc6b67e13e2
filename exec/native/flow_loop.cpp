#include <bit>
#include <map>

#include "exec/native/flow.hpp"

namespace tiezip::native {
namespace {

Mask below(int bit) { return (Mask{1} << bit) - 1; }

// An element of a column that moves with the loop: the one `slide` places after `index`.
struct Spot {
  Index index;
  long slide = 0;
  friend auto operator<=>(const Spot&, const Spot&) = default;
};

// The low bits that do not move take up what they can of the slide, so that equal spots look alike.
Spot settled(Spot spot, int level) {
  const Mask used = spot.index.used();
  const Mask fixed = below(used == 0 ? level : std::countr_zero(used));
  const Mask sum = (spot.index.origin & fixed) + spot.slide;
  spot.index.origin = (spot.index.origin & ~fixed) | (sum & fixed);
  spot.slide = used == 0 ? 0 : static_cast<long>(sum & ~fixed);
  return spot;
}

// The bits from `first` up to `end`, as a number of their own.
Index bits_of(Index index, int first, int end) {
  for (int& bit : index.bits) bit = bit >= first && bit < end ? bit - first : Index::kNone;
  index.origin = (index.origin & below(end)) >> first;
  return index;
}

// Takes out a bit that does not move.
Index closed(Index index, int gap) {
  for (int& bit : index.bits) bit -= bit > gap ? 1 : 0;
  index.origin = index.origin >> (gap + 1) << gap | (index.origin & below(gap));
  return index;
}

// Through any chain of steps.
int longest_delay(const Loop& loop) {
  std::vector<int> delays;
  int longest = 0;
  for (const Loop::Step& step : loop.steps) {
    int before = 0;
    for (const Loop::Operand& input : step.inputs)
      before = std::max(before, input.is_loaded ? 0 : delays[input.number]);
    const auto* delay = std::get_if<Loop::Delay>(&step.form);
    delays.push_back(before + (delay ? delay->distance : 0));
    longest = std::max(longest, delays.back());
  }
  return longest;
}

}  // namespace

class Flow::LoopBuilder {
 public:
  // For each column and index, the greatest number of settings by which the loop looks ahead in it.
  using Leads = std::map<std::pair<Id, Index>, long>;

  // With `leads`, it computes each column only that far ahead, and has the rest of it by delays.
  LoopBuilder(const Flow& flow, std::span<const Store> stores, const Leads* leads = nullptr)
      : flow_(flow),
        given_leads_(leads),
        loop_{.dimensions = std::popcount(stores[0].looped()), .warms_up = leads != nullptr} {
    const bool is_backward = std::ranges::any_of(
        stores, [&](const Store& store) { return flow[store.column].order == Order::Backward; });
    for (const Store& store : stores) add(store, is_backward);
  }

  const Loop& loop() const { return loop_; }
  const Leads& leads() const { return leads_; }

  // Whether it goes along one whole list, and could start before that with no harm.
  bool may_warm_up() const {
    const auto is_even = [](const Loop::Access& access) { return is_linear(access.location.index); };
    const auto is_written = [&](const Loop::Access& load) {
      return std::ranges::any_of(loop_.stores, [&](const Loop::Access& store) {
        return store.location.array == load.location.array;
      });
    };
    return is_one_list_ && std::ranges::all_of(loop_.loads, is_even) &&
           std::ranges::all_of(loop_.stores, is_even) && std::ranges::none_of(loop_.loads, is_written);
  }

 private:
  void add(const Store& store, bool is_backward) {
    const Column& column = flow_[store.column];
    is_one_list_ = is_one_list_ && column.slides;
    Index index;
    for (int dimension = 0; dimension < column.level; ++dimension) {
      if (has(store.looped(), dimension)) index.bits.push_back(dimension);
    }
    const Mask unrolled = store.unrolled & store.dimensions();
    Mask setting = 0;
    do {
      index.origin = is_backward ? setting | store.looped() : setting;
      const Loop::Operand value = pull(store.column, {index});
      const Loop::Access to{column.atom, store.to.at(index)};
      if (store.is_total) {
        loop_.totals.push_back({value, to});
      } else {
        loop_.stored.push_back(value);
        loop_.stores.push_back(to);
      }
      setting = (setting - unrolled) & unrolled;
    } while (setting != 0);
  }

  Loop::Operand pull(Id id, const Spot& given) {
    const Column& column = flow_[id];
    const Spot spot = settled(given, column.level);
    if (const std::optional<Loop::Operand> earlier = delayed(id, spot)) return *earlier;
    if (is_loaded(id, spot)) return pull(id, *column.location, spot);
    return std::visit([&](const auto& source) { return pull(id, source, spot); }, flow_.sources_[id]);
  }

  std::optional<Loop::Operand> delayed(Id id, const Spot& spot) {
    is_one_list_ = is_one_list_ && is_linear(spot.index);
    const long stride = spot.index.stride(0);
    if (!is_one_list_ || stride == 0 || flow_[id].varying == 0) return std::nullopt;
    const std::pair key(id, spot.index);
    const long ahead = spot.slide / stride;
    if (!given_leads_) {
      long& lead = leads_.try_emplace(key, ahead).first->second;
      lead = std::max(lead, ahead);
      return std::nullopt;
    }
    const long lead = given_leads_->contains(key) ? given_leads_->at(key) : ahead;
    if (lead <= ahead) return std::nullopt;
    if (!delays_.contains({id, spot})) {
      const Loop::Operand latest = pull(id, {spot.index, lead * stride});
      loop_.steps.push_back({Loop::Delay{flow_[id].atom, static_cast<int>(lead - ahead)}, {latest}});
      delays_[{id, spot}] = loop_.steps.size() - 1;
    }
    return Loop::Operand{false, delays_[{id, spot}]};
  }

  bool is_loaded(Id id, const Spot& spot) const {
    return flow_[id].location && (spot.slide == 0 || flow_[id].slides);
  }

  Loop::Operand pull(Id id, const Location& location, const Spot& spot) {
    Loop::Access access{flow_[id].atom, location.at(spot.index)};
    if (spot.slide != 0 || (loop_.warms_up && access.location.index.used() != 0)) {
      access.slide = spot.slide * location.index.stride(0);
      access.span = below(std::bit_width(location.index.used()));
    }
    const auto [entry, is_new] =
        loads_.try_emplace({access.location, access.slide, access.span}, loop_.loads.size());
    if (is_new) loop_.loads.push_back(access);
    return {true, entry->second};
  }

  Loop::Operand pull(Id /*id*/, const Viewed& viewed, const Spot& spot) {
    return pull(viewed.read, {viewed.index.at(spot.index), spot.slide * viewed.index.stride(0)});
  }

  // Only a zip slides, and a settled slide is then even.
  Loop::Operand pull(Id /*id*/, const Joined& joined, const Spot& spot) {
    return pull(has(spot.index.origin, joined.dimension) ? joined.high : joined.low,
                {closed(spot.index, joined.dimension), spot.slide / 2});
  }

  Loop::Operand pull(Id id, const Mapped& mapped, const Spot& spot) {
    return once(id, mapped.output, spot, [&] {
      return Loop::Step{Loop::Apply{mapped.formula, mapped.position.at(spot.index)},
                        pull_all(mapped.reads, spot)};
    });
  }

  Loop::Operand pull(Id id, const Scanned& scanned, const Spot& spot) {
    return once(id, scanned.output, spot, [&] {
      const Mask all = below(flow_[id].level);
      if (spot != Spot{{first_dimensions(flow_[id].level), scanned.along.is_backward ? all : 0}})
        throw std::logic_error("a scan is read out of its order");
      loop_.run_bits = scanned.along.level;
      Loop::Running running{&scanned.scan->combine, scanned.scan->is_tree, {}, !scanned.seeds.empty()};
      const Index list = bits_of(spot.index, scanned.along.level, flow_[id].level);
      for (const Id seed : scanned.seeds)
        running.carries.push_back({flow_[seed].atom, flow_[seed].location.value().at(list)});
      return Loop::Step{running, pull_all(scanned.reads, spot)};
    });
  }

  // Shifts in a row that go the same way are one load and one patch.
  Loop::Operand pull(Id id, const Shifted& outermost, const Spot& first) {
    if (const auto known = steps_.find({id, first}); known != steps_.end()) return {false, known->second};
    const auto [level, is_backward] = outermost.along;
    const Index list = bits_of(first.index, level, flow_[id].level);
    const Mask used = first.index.used();
    is_one_list_ = is_one_list_ && level == flow_[id].level && (used == 0 || has(used, level - 1));
    Loop::Patch patch{flow_[id].atom};
    std::vector<Loop::Operand> inputs(1);
    Id read = id;
    Spot spot = first;
    for (const Shifted* shifted = &outermost; shifted && shifted->along.is_backward == is_backward;) {
      Index place = bits_of(spot.index, 0, level);
      place.origin ^= ((is_backward ? below(level) : 0) - spot.slide) & below(level);
      if (place.used() == 0 && place.origin == 0) return pull(shifted->fill, {list});
      if ((place.origin & ~place.used()) == 0 && std::ranges::count(patch.places, place) == 0) {
        patch.places.push_back(place);
        inputs.push_back(pull(shifted->fill, {list}));
      }
      read = shifted->read;
      spot = settled({spot.index, spot.slide + (is_backward ? 1 : -1)}, flow_[id].level);
      shifted = is_loaded(read, spot) ? nullptr : std::get_if<Shifted>(&flow_.sources_[read]);
    }
    inputs[0] = pull(read, spot);
    return patch.places.empty() ? inputs[0] : once(id, 0, first, [&] { return Loop::Step{patch, inputs}; });
  }

  std::vector<Loop::Operand> pull_all(const Ids& reads, const Spot& spot) {
    std::vector<Loop::Operand> operands;
    operands.reserve(reads.size());
    for (const Id read : reads) operands.push_back(pull(read, spot));
    return operands;
  }

  // The outputs of a step are neighbouring columns.
  template <class Make>
  Loop::Operand once(Id id, std::size_t output, const Spot& spot, Make make) {
    const std::pair key(id - output, spot);
    if (!steps_.contains(key)) {
      loop_.steps.push_back(make());
      steps_[key] = loop_.steps.size() - 1;
    }
    return {false, steps_[key], output};
  }

  const Flow& flow_;
  const Leads* given_leads_;
  Loop loop_;
  Leads leads_;
  bool is_one_list_ = true;
  std::map<std::pair<Id, Spot>, std::size_t> delays_;
  std::map<std::tuple<Location, long, Mask>, std::size_t> loads_;
  std::map<std::pair<Id, Spot>, std::size_t> steps_;
};

// Neighbours of what is computed are either computed again, or kept from the turn before.
Loop Flow::loop_for(std::span<const Store> stores) const {
  const LoopBuilder plain(*this, stores);
  const auto slides = [](const Loop::Access& load) { return load.slide != 0; };
  if (plain.loop().dimensions <= lane_bits_ || std::ranges::none_of(plain.loop().loads, slides) ||
      !plain.may_warm_up())
    return plain.loop();
  const LoopBuilder delaying(*this, stores, &plain.leads());
  const bool pays = delaying.may_warm_up() && longest_delay(delaying.loop()) <= 1 << lane_bits_ &&
                    time_of(delaying.loop()) < time_of(plain.loop());
  return (pays ? delaying : plain).loop();
}

}  // namespace tiezip::native
