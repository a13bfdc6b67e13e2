#include "exec/cube/stage_run.hpp"

#include <utility>

#include "rewriter/values/storage.hpp"

namespace tiezip::cube {

StageRun::StageRun(Hardware& hardware, const Compute& stage, Site site, std::vector<Type> reads,
                   std::vector<Type> writes)
    : hardware_(hardware),
      level_(stage.placement.level()),
      site_(std::move(site)),
      reads_(std::move(reads)),
      writes_(std::move(writes)),
      actions_(hardware.timetable_of(stage, reads_)),
      elements_(site_.count << level_),
      lifted_(site_.count << level_) {
  if (!hardware.is_observed()) return;
  for (Label index = 0; index < stage.placement.size(); ++index) whereabouts_.push_back({index, &reads_});
}

bool StageRun::settle() {
  while (!actions_.empty() && actions_.front().messages == 0) run_moment();
  return actions_.empty();
}

void StageRun::run_round() { run_moment(); }

void StageRun::run_moment() {
  std::vector<Chore> chores;
  for (const Moment now = actions_.front().moment; !actions_.empty() && actions_.front().moment == now;
       actions_ = actions_.subspan(1)) {
    const Action& action = actions_.front();
    hardware_.count(site_.count * action.messages);
    if (action.messages > 0 && hardware_.is_watched()) post(action);
    if (hardware_.has_data()) add_chore(action, chores);
    if (hardware_.is_observed()) follow(action);
  }
  if (!chores.empty()) hardware_.perform(chores);
}

void StageRun::add_chore(const Action& action, std::vector<Chore>& chores) {
  if (action.beat->form == Beat::Form::Hop) return;
  Chore chore{&action, level_, site_.count, elements_.columns(action.atoms)};
  switch (action.beat->form) {
    case Beat::Form::Map:
    case Beat::Form::Exchange:
      chore.program = &hardware_.program_of(action);
      chore.to = elements_.columns(chore.program->results);
      break;
    case Beat::Form::Lift: chore.to = lifted_.columns(action.atoms); break;
    case Beat::Form::Land:
      chore.to = std::exchange(chore.from, lifted_.columns(action.atoms));
      if (chore.groups() < site_.count << level_) break;
      for (std::size_t i = 0; i < chore.to.size(); ++i) std::swap(*chore.from[i], *chore.to[i]);
      return;
    case Beat::Form::Switch:
    case Beat::Form::Hop: break;
  }
  chores.push_back(std::move(chore));
}

void StageRun::post(const Action& action) {
  std::size_t bytes = 0;
  for (const Type atom : action.atoms) bytes += storage_bytes(atom);
  const Beat& beat = *action.beat;
  const Affine indices = action.widened(beat.senders);
  for (const Affine& nodes : site_.nodes) {
    const Label across = nodes.offset(action.across);
    const Affine senders = nodes.of(indices);
    for (const Label corner : action.cohort->corners) {
      const Label shift = nodes.offset(corner);
      Label next = 0;
      senders.for_each([&](Label node) {
        if (beat.form != Beat::Form::Switch ||
            beat.is_crossed[extract(indices(next++) | action.slice, action.cohort->window)])
          hardware_.post({node ^ shift, node ^ shift ^ across, bytes});
      });
    }
  }
}

void StageRun::follow(const Action& action) {
  const Cohort& cohort = *action.cohort;
  const Beat& beat = *action.beat;
  const Caption& caption =
      std::visit([](const auto& step) -> const Caption& { return step.caption; }, *action.step);
  for (const Label corner : cohort.corners) {
    if (action.messages > 0) {
      for (const Affine& nodes : site_.nodes)
        hardware_.caption(nodes.of(spread(cohort.window | cohort.twins, corner)), caption);
    }
    spread(action.varying() | action.across, corner | action.slice).for_each([&](Label index) {
      if (beat.form == Beat::Form::Map || beat.form == Beat::Form::Exchange)
        whereabouts_[index].atoms = &hardware_.program_of(action).results;
    });
    if (beat.form != Beat::Form::Hop && beat.form != Beat::Form::Land) continue;
    spread(cohort.window | cohort.twins, corner).for_each([&](Label index) {
      const Label place = extract(index, cohort.window);
      whereabouts_[index].host =
          (index & ~cohort.window) |
          deposit(beat.form == Beat::Form::Hop ? beat.placement(place) : place, cohort.window);
    });
  }
}

void StageRun::show(std::vector<NodeState>& nodes) {
  for (std::size_t index = 0; index < whereabouts_.size(); ++index) {
    const std::vector<Column*> columns = elements_.columns(*whereabouts_[index].atoms);
    for (std::size_t list = 0; list < site_.count; ++list) {
      std::vector<TypedAtom>& row =
          nodes[site_.nodes[list](whereabouts_[index].host)].elements.emplace_back();
      for (const Column* column : columns)
        row.push_back({column->type(), column->get(list << level_ | index)});
    }
  }
}

std::vector<Column> StageRun::take_results() {
  std::vector<Column> results;
  results.reserve(writes_.size());
  for (Column* column : elements_.columns(writes_)) results.push_back(std::move(*column));
  return results;
}

}  // namespace tiezip::cube
