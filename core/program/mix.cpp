#include "core/program/mix.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/program/program_builder.h"

namespace warpslot {
namespace {

/// Adds the operations of one class, each reading what the one `ilp` places earlier wrote.
class ClassEmitter {
 public:
  ClassEmitter(ProgramBuilder& builder, WorkClass workClass, int count, int ilp, const MemorySettings& memory)
      : builder_(builder), recipe_(builder.recipeFor(workClass)), workClass_(workClass), count_(count), ilp_(ilp) {
    for (const auto* steps : {&recipe_.steps, &recipe_.alternate}) {
      for (const RecipeStep& step : *steps) {
        const Kind* kind = findOpcode(step.opcode)->kind;
        prepared_[&step] = {kind, accessFor(*kind, memory)};
      }
    }
  }

  void addNext() {
    const int index = added_++;
    const bool alternate = index % 2 == 1 && !recipe_.alternate.empty();
    std::vector<std::string> written;
    for (const RecipeStep& step : alternate ? recipe_.alternate : recipe_.steps) {
      std::vector<Use> uses;
      uses.reserve(step.reads.size());
      for (const std::string& name : step.reads) {
        uses.push_back(std::ranges::count(written, name) > 0 ? Use{valueOf(index, name)} : carried(index, name));
      }
      std::vector<int> results;
      for (const std::string& name : step.writes) {
        results.push_back(valueOf(index, name));
        written.push_back(name);
      }
      const auto& [kind, access] = prepared_.at(&step);
      builder_.add({.opcode = step.opcode, .text = step.opcode, .workClass = workClass_, .memory = access}, *kind,
                   std::move(uses), std::move(results));
    }
  }

 private:
  Use carried(int index, const std::string& name) {
    const int iterationsBack = index >= ilp_ ? 0 : (ilp_ - index + count_ - 1) / count_;
    const int source = index - ilp_ + iterationsBack * count_;
    return {valueOf(source, name), iterationsBack - (source < index ? 0 : 1)};
  }

  int valueOf(int index, const std::string& name) {
    const auto [entry, isNew] = values_.try_emplace({index, name});
    if (isNew) entry->second = builder_.newValue();
    return entry->second;
  }

  ProgramBuilder& builder_;
  const Recipe& recipe_;
  WorkClass workClass_;
  int count_;
  int ilp_;
  int added_ = 0;
  std::map<const RecipeStep*, std::pair<const Kind*, MemoryAccess>> prepared_;
  std::map<std::pair<int, std::string>, int> values_;
};

}  // namespace

int Mix::total() const {
  return std::accumulate(counts.begin(), counts.end(), 0);
}

std::vector<WorkClass> Mix::classes() const {
  std::vector<WorkClass> present;
  for (int i = 0; i < kMixClasses; ++i) {
    if (counts[i] > 0) present.push_back(static_cast<WorkClass>(i));
  }
  return present;
}

Mix parseMix(std::string_view text) {
  Mix mix;
  std::vector<WorkClass> seen;
  for (const std::string_view term : split(text, ",")) {
    const std::size_t equals = term.find('=');
    if (equals == std::string_view::npos) refuse("'{}' must read CLASS=COUNT, as in fp32=62,int32=38", excerpt(term));
    const WorkClass workClass = parseMixClass(trimmed(term.substr(0, equals)));
    const std::string_view id = infoOf(workClass).id;
    if (std::ranges::count(seen, workClass) > 0) refuse("the mix gives {} twice", id);
    seen.push_back(workClass);
    mix[workClass] = parseBounded(term.substr(equals + 1), fmt::format("the count of {}", id), 0, kMaxClassCount);
  }
  return mix;
}

std::string describe(const Mix& mix) {
  std::vector<std::string> terms;
  for (const WorkClass workClass : mix.classes()) {
    terms.push_back(fmt::format("{} {}", mix[workClass], uppered(infoOf(workClass).id)));
  }
  return terms.empty() ? "An empty mix" : fmt::format("{}", fmt::join(terms, " + "));
}

std::vector<WorkClass> interleave(const Mix& mix) {
  // The k-th of n operations belongs at (k + ½) / n of the way through.
  std::vector<std::pair<double, WorkClass>> places;
  for (const WorkClass workClass : mix.classes()) {
    for (int k = 0; k < mix[workClass]; ++k) places.emplace_back((k + 0.5) / mix[workClass], workClass);
  }
  std::ranges::sort(places);
  std::vector<WorkClass> order(places.size());
  std::ranges::transform(places, order.begin(), [](const auto& place) { return place.second; });
  return order;
}

Program programOf(const Mix& mix, int ilp, const MemorySettings& memory, const Architecture& arch) {
  if (mix.total() == 0) refuse("the mix is empty: give at least one class a count above zero");
  ProgramBuilder builder(arch);
  std::map<WorkClass, ClassEmitter> emitters;
  for (const WorkClass workClass : mix.classes()) {
    emitters.try_emplace(workClass, builder, workClass, mix[workClass], ilp, memory);
  }
  for (const WorkClass workClass : interleave(mix)) emitters.at(workClass).addNext();
  if (mix[WorkClass::Global] > 0) {
    builder.warn(fmt::format("Global loads are taken to hit L1 {}% of the time, and L2 {}% of the rest.",
                             memory.l1HitPercent, memory.l2HitPercent));
  }
  return std::move(builder).finish();
}

}  // namespace warpslot
