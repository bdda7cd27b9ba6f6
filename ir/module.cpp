#include "ir/module.hpp"

#include <utility>

namespace hone::ir {
namespace {

// The last guard, for growth that no pass's own budget foresees.
constexpr std::size_t base_bytes = std::size_t{256} << 20;
constexpr std::size_t bytes_per_input_byte = 64;

}  // namespace

Module::Module() : records_(1), forwarding_(1), interned_(128), max_bytes_(base_bytes) {}

void Module::expect_input(std::size_t words) {
  records_.reserve(words / 2 + 64);
  forwarding_.reserve(words / 2 + 64);
  pool_.reserve(words * 3 / 2 + 64);
  max_bytes_ = base_bytes + bytes_per_input_byte * words * sizeof(Word);
}

std::uint32_t Module::make_room(std::size_t operands) {
  if (operands > Record::max_operands ||
      records_.size() * sizeof(Record) + (pool_.size() + operands) * sizeof(Word) > max_bytes_) [[unlikely]]
    throw UnsupportedModule("optimizing it takes more than " + std::to_string(max_bytes_ >> 20) + " MiB");
  return static_cast<std::uint32_t>(pool_.size());
}

Id Module::follow_forwarding(Id id) {
  Id target = id;
  while (forwarding_[target]) target = forwarding_[target];
  // Nothing is written once the way is short, so that threads can share a module that they only read.
  while (id != target && forwarding_[id] != target) id = std::exchange(forwarding_[id], target);
  return target;
}

Instruction Module::create(Op op, Type type, const Operands& operands) {
  records_.push_back({.op = op,
                      .type = type.id(),
                      .operands = make_room(operands.size()),
                      .count = static_cast<std::uint32_t>(operands.size()),
                      .literals = operands.literals_});
  forwarding_.push_back(0);
  for (const Word word : operands.words()) pool_.push_back(word);
  return {this, bound() - 1};
}

Instruction Module::clone(Instruction original) {
  const Record source = original.record();
  records_.push_back({.op = source.op,
                      .flags = source.flags,
                      .type = source.type,
                      .operands = make_room(source.count),
                      .count = source.count,
                      .marks = source.marks & ~std::uint32_t{Record::has_spare_operands},
                      .literals = source.literals,
                      .annotations = source.annotations,
                      .location = source.location});
  forwarding_.push_back(0);
  for (std::uint32_t i = 0; i < source.count; ++i) pool_.push_back(pool_[source.operands + i]);
  return {this, bound() - 1};
}

void Module::link(Id child, Id parent, Id before) {
  if (parent == 0) [[unlikely]]
    throw InvalidModule("code is needed outside a function");
  Id& after = before ? records_[before].previous : records_[parent].last_child;
  Record& record = records_[child];
  record.parent = parent;
  record.previous = after;
  record.next = before;
  (after ? records_[after].next : records_[parent].first_child) = child;
  after = child;
}

// The child keeps its own links, so that an iteration standing on it can go on.
void Module::unlink(Id child) {
  Record& record = records_[child];
  (record.previous ? records_[record.previous].next : records_[record.parent].first_child) = record.next;
  (record.next ? records_[record.next].previous : records_[record.parent].last_child) = record.previous;
  record.parent = 0;
}

Block Module::add_block(Function function) {
  const Block block(create(Op::Label));
  link(block.id(), function.id());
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
    if (records_[id].op == Op::Function) result.push_back(Function(Instruction(this, id)));
  if (result.size() != function_ids.size())
    std::erase_if(function_ids, [&](Id id) { return records_[id].op != Op::Function; });
  return result;
}

bool stands_alone(Instruction global) {
  if (global.is_erased() || opcode_info(global.op()).declares_type) return false;
  return !(global.is_constant() || global.is_spec_constant()) || global.is_decorated();
}

}  // namespace hone::ir
