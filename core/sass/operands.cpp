#include "core/sass/operands.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"

namespace warpslot {
namespace {

struct RegisterFamily {
  std::string_view prefix;
  std::string_view constant;  ///< the zero or true register, which carries no dependency
  int count;
  int firstValue;
  bool predicate;
};

constexpr std::array<RegisterFamily, 4> kFamilies{{
    {"R", "RZ", 255, 0, false},
    {"UR", "URZ", 255, kGeneralRegisters, false},
    {"P", "PT", 7, 2 * kGeneralRegisters, true},
    {"UP", "UPT", 7, 2 * kGeneralRegisters + 8, true},
}};
constexpr int kCarryValue = 2 * kGeneralRegisters + 16;

/// A register as an operand names it: "-R4.64.reuse".
struct Mention {
  const RegisterFamily* family = nullptr;
  std::int64_t number = -1;  ///< -1 for the constant one
  std::string suffixes;
  bool inBrackets = false;

  bool has(std::string_view suffix) const { return std::ranges::count(split(suffixes, "."), suffix) > 0; }
};

std::optional<Mention> mentionOf(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('.'));
  for (const RegisterFamily& family : kFamilies) {
    if (!name.starts_with(family.prefix)) continue;
    const auto number =
        name == family.constant ? std::optional<std::int64_t>(-1) : parseInteger(name.substr(family.prefix.size()));
    if (number) return Mention{&family, *number, std::string(word.substr(name.size()))};
  }
  return std::nullopt;
}

std::vector<Mention> mentionsIn(std::string_view operand) {
  // Labels and symbols follow a backquote or an at-sign. "|R2|.reuse" keeps its suffix once the bars are gone.
  std::string text = uppered(operand.substr(0, operand.find_first_of("`@")));
  std::erase(text, '|');
  std::vector<Mention> mentions;
  for (const std::string_view word : split(text, " \t[]+-!~,(){}")) {
    if (auto mention = mentionOf(word)) {
      mention->inBrackets = text.find('[') < static_cast<std::size_t>(word.data() - text.data());
      mentions.push_back(std::move(*mention));
    }
  }
  return mentions;
}

std::size_t resultCount(const SassInstruction& instruction) {
  const auto& operands = instruction.operands;
  const auto predicatesFrom = [&](std::size_t first) {
    std::size_t end = first;
    while (end < first + 2 && end + 1 < operands.size() && isPredicate(operands[end]) && operands[end][0] != '!') ++end;
    return end;
  };
  switch (instruction.form->results) {
    case ResultOperands::Register:
      return std::min(predicatesFrom(1), operands.size());
    case ResultOperands::Predicates:
      return predicatesFrom(0);
    case ResultOperands::PredicatesThenRegister:
      return std::min(predicatesFrom(0) + 1, operands.size());
    case ResultOperands::TwoRegisters:
      return std::min(predicatesFrom(0) + 2, operands.size());
    case ResultOperands::AllButLast:
      return std::max<std::size_t>(operands.size(), 1) - 1;
    case ResultOperands::None:
      break;
  }
  return 0;
}

bool movesData(const SassInstruction& instruction) {
  const Kind& kind = *instruction.form->kind;
  return kind.behaviour == Behaviour::SharedMemory || kind.behaviour == Behaviour::GlobalMemory ||
         kind.id == "constant";
}

/// `position` is 0 for a result and counts sources from 1.
int widthOf(const SassInstruction& instruction, const Mention& mention, std::size_t position) {
  if (mention.family->predicate) return 1;
  if (mention.has("64")) return 2;
  if (mention.inBrackets) return instruction.hasModifier("E") && !mention.has("U32") ? 2 : 1;
  if (movesData(instruction)) return std::max(accessBytes(instruction) / 4, 1);
  const std::vector<int>& widths = instruction.form->widths;
  return widths[std::min(position, widths.size() - 1)];
}

/// Special registers, and the numbers that are spelt out.
bool isSymbol(std::string_view operand) {
  constexpr std::array<std::string_view, 9> symbols{"INF", "NAN", "QNAN", "SNAN", "PR", "UPR", "CC", "SRZ", "RPC"};
  return std::ranges::count(symbols, uppered(operand.substr(0, operand.find('.')))) > 0;
}

/// A bare word that is no register, such as RO for R0, would silently drop a dependency.
bool isStrayWord(std::string_view operand) {
  const auto words = split(operand, " -+!~|.");
  if (words.empty()) return false;
  const std::string word = uppered(words.front());
  if (mentionOf(word)) return false;
  return word[0] >= 'A' && word[0] <= 'Z' && word.find_first_of("[(_") == std::string::npos && !isSymbol(word);
}

}  // namespace

int accessBytes(const SassInstruction& instruction) {
  for (const int bits : {256, 128, 64}) {
    if (instruction.hasModifier(std::to_string(bits))) return bits / 8;
  }
  if (instruction.hasModifier("U8") || instruction.hasModifier("S8")) return 1;
  if (instruction.hasModifier("U16") || instruction.hasModifier("S16")) return 2;
  return 4 * instruction.form->widths.front();
}

RegisterUse registersOf(const SassInstruction& instruction) {
  RegisterUse use;
  for (const Mention& guard : mentionsIn(instruction.guard)) {
    if (guard.number >= 0) use.uses.push_back({guard.family->firstValue + static_cast<int>(guard.number), 0, true});
  }
  const std::size_t results = resultCount(instruction);
  std::size_t slot = 0;
  for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
    for (const Mention& mention : mentionsIn(instruction.operands[i])) {
      if (mention.has("CC")) use.results.push_back(kCarryValue);
      if (mention.number < 0) continue;
      const bool written = i < results && !mention.inBrackets;
      const int number = static_cast<int>(mention.number);
      const int width = std::min(widthOf(instruction, mention, written ? 0 : slot + 1), mention.family->count - number);
      for (int value = mention.family->firstValue + number, left = width; left > 0; ++value, --left) {
        written ? use.results.push_back(value) : use.uses.push_back({value});
      }
      if (!written && mention.family->firstValue == 0) {
        use.bankReads.push_back(
            {number, width, static_cast<int>(std::min<std::size_t>(slot, 2)), mention.has("REUSE")});
      }
    }
    if (i >= results && !isPredicate(instruction.operands[i])) ++slot;
  }
  // Before Volta the carry travels in a flag, not a predicate.
  if (instruction.hasModifier("CC")) use.results.push_back(kCarryValue);
  if (instruction.hasModifier("X")) use.uses.push_back({kCarryValue});
  return use;
}

bool startsWithRegister(std::string_view text) {
  return mentionOf(uppered(text.substr(0, text.find_first_of(" \t,")))).has_value();
}

bool isPredicate(std::string_view operand) {
  if (operand.starts_with('!')) operand.remove_prefix(1);
  const auto mention = operand.size() <= 3 ? mentionOf(uppered(operand)) : std::nullopt;
  return mention && mention->family->predicate && mention->number >= -1 && mention->number < mention->family->count;
}

void checkOperands(const SassInstruction& instruction) {
  const Opcode& form = *instruction.form;
  for (const std::string& operand : instruction.operands) {
    const std::vector<Mention> mentions = mentionsIn(operand);
    for (const Mention& mention : mentions) {
      const RegisterFamily& family = *mention.family;
      if (mention.number >= family.count) {
        refuse("there is no {0}{1}: they go from {0}0 to {0}{2}", family.prefix, mention.number, family.count - 1);
      }
    }
    if (mentions.size() > 1 && !mentions[1].inBrackets) refuse("a comma is missing in '{}'", excerpt(operand));
  }
  if (!instruction.known) return;
  if (form.flow == Flow::Branch && instruction.operands.empty()) refuse("{} needs a label or an address", form.base);
  const bool computes = form.results != ResultOperands::None && form.kind->workClass != WorkClass::Control &&
                        form.kind->behaviour == Behaviour::Plain && form.kind->id != "tensor_group" &&
                        form.base != "LEPC";
  if (computes && instruction.operands.size() < 2) refuse("{} needs a result and at least one source", form.base);
  if (computes && form.results == ResultOperands::Register && !startsWithRegister(instruction.operands.front()) &&
      !isSymbol(instruction.operands.front())) {
    refuse("{} writes its first operand, which must be a register such as R0, not '{}'", form.base,
           excerpt(instruction.operands.front()));
  }
  if (!computes || form.kind->workClass == WorkClass::Tensor || form.kind->workClass == WorkClass::Shared) return;
  if (const auto stray = std::ranges::find_if(instruction.operands, isStrayWord); stray != instruction.operands.end()) {
    refuse("'{}' is not a register, a number or a constant", excerpt(*stray));
  }
}

}  // namespace warpslot
