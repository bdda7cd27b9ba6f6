#include "ir/module.hpp"

#include <tuple>
#include <utility>

namespace hone::ir {
namespace {

// The last guard, for growth that no pass's own budget foresees.
constexpr std::size_t base_bytes = std::size_t{256} << 20;
constexpr std::size_t bytes_per_input_byte = 64;
// Enough for what is read, and for as much again.
constexpr std::size_t expected_bytes_per_word = 40;

[[noreturn, gnu::cold, gnu::noinline]] void throw_too_many_operands() {
  throw UnsupportedModule("an instruction has grown too many operands");
}

}  // namespace

Module::Module() : root_(std::make_unique<Root>(this)), records_{&Instruction::null_record} {
  arena_.max_bytes = base_bytes;
}

Module::Module(Module&& other) noexcept { *this = std::move(other); }

Module& Module::operator=(Module&& other) noexcept {
  static_cast<ModuleHeader&>(*this) = std::move(static_cast<ModuleHeader&>(other));
  variable_witnesses = std::move(other.variable_witnesses);
  std::swap(arena_, other.arena_);
  records_.swap(other.records_);
  std::swap(tables_, other.tables_);
  analyses_.swap(other.analyses_);
  root_.swap(other.root_);
  for (Module* const module : {this, &other})
    if (module->root_) module->root_->module = module;
  return *this;
}

void Module::expect_input(std::size_t words) {
  records_.reserve(words / 2 + 64);
  arena_.expect(words * expected_bytes_per_word);
  const std::uint64_t limit = base_bytes + std::uint64_t{bytes_per_input_byte} * words * sizeof(Word);
  arena_.max_bytes = static_cast<std::size_t>(std::min<std::uint64_t>(limit, SIZE_MAX));
}

Operand* Module::make_room(std::size_t operands) {
  if (operands > Record::max_operands) [[unlikely]]
    throw_too_many_operands();
  return arena_.allocate<Operand>(operands);
}

Module::Record& Module::add_record(Op op, Record* type, std::size_t operand_count) {
  Record* const place = arena_.allocate<Record>();
  Record& record = *new (place) Record{.op = op,
                                       .count = static_cast<std::uint32_t>(operand_count),
                                       .id = bound(),
                                       .operands = make_room(operand_count),
                                       .type = type,
                                       .family = &root_->childless};
  records_.push_back(place);
  return record;
}

Instruction Module::create(Op op, Type type, const Operands& operands) {
  Record& record = add_record(op, type.record_, operands.size());
  Operand* place = record.operands;
  for (const Operand item : operands.items()) std::construct_at(place++, item);
  return Instruction(&record);
}

Instruction Module::clone(Instruction original) {
  const Record& source = *original.record_;
  Record& record = add_record(source.op, source.type, source.count);
  Operand* place = record.operands;
  original.for_each_operand_or_literal([&](Operand item) { std::construct_at(place++, item); });
  copy_details(source, record);
  return Instruction(&record);
}

void Module::copy_details(const Record& source, Record& target) {
  target.flags = source.flags;
  target.marks = source.marks & ~std::uint32_t{Record::has_spare_operands | Record::replaced};
  target.annotations = source.annotations;
  target.location = source.location;
}

void Module::settle_replacements() {
  for (Record* const record : records_) {
    const Instruction instruction(record);
    std::ignore = instruction.current();
    std::ignore = instruction.type();
    instruction.for_each_operand([](Instruction) {});
  }
}

Module::Family& Module::own_family(Record& parent) {
  if (parent.family == &root_->childless) [[unlikely]]
    parent.family = std::construct_at(arena_.allocate<Family>(), root_->childless);
  return *parent.family;
}

void Module::link(Instruction child, Instruction parent, Instruction before) {
  if (!parent) [[unlikely]]
    throw InvalidModule("code is needed outside a function");
  Record& record = child.edit();
  Family& family = own_family(*parent.record_);
  Record*& after = before ? before.record_->previous : family.last_child;
  record.parent = parent.record_;
  record.previous = after;
  record.next = before.record_;
  (Instruction(after) ? after->next : family.first_child) = &record;
  after = &record;
}

// The child keeps its own links, so that an iteration standing on it can go on.
void Module::unlink(Instruction child) {
  Record& record = *child.record_;
  Family& family = *child.block().edit().family;
  (child.previous() ? record.previous->next : family.first_child) = record.next;
  (child.next() ? record.next->previous : family.last_child) = record.previous;
  record.parent = &Instruction::null_record;
}

Block Module::add_block(Function function) {
  const Block block(create(Op::Label));
  link(block, function);
  return block;
}

Function Module::add_function(Type result, std::span<const Type> parameters) {
  Operands operands{Literal(spv::FunctionControlMask::MaskNone)};
  for (const Type type : parameters) operands.add(create(Op::FunctionParameter, type));
  const Function function(create(Op::Function, result, operands));
  function_ids.push_back(function.id());
  return function;
}

Instruction Module::add_global(Op op, Type type, const Operands& operands) {
  const Instruction global = create(op, type, operands);
  globals.push_back(global.id());
  return global;
}

bool Module::has_capability(Capability capability) const {
  return std::ranges::find(capabilities, capability) != capabilities.end();
}

void Module::add_capability(Capability capability) {
  if (!has_capability(capability)) capabilities.push_back(capability);
}

bool Module::has_extension(std::string_view name) const {
  return std::ranges::find(extensions, name) != extensions.end();
}

bool Module::is_entry_point(Function function) const {
  return std::ranges::find(entry_points, function.id(), &EntryPoint::function) != entry_points.end();
}

bool Module::has_stage(spv::ExecutionModel stage) const {
  return std::ranges::find(entry_points, stage, &EntryPoint::model) != entry_points.end();
}

SmallVector<Function> Module::functions() {
  SmallVector<Function> result;
  for (const Id id : function_ids)
    if (records_[id]->op == Op::Function) result.push_back(Function(Instruction(this, id)));
  if (result.size() != function_ids.size())
    std::erase_if(function_ids, [&](Id id) { return records_[id]->op != Op::Function; });
  return result;
}

bool stands_alone(Instruction global) {
  if (global.is_erased() || opcode_info(global.op()).declares_type) return false;
  return !(global.is_constant() || global.is_spec_constant()) || global.is_decorated();
}

}  // namespace hone::ir
