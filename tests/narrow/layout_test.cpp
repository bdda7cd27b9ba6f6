// Seeded structs of narrow and wide members, in each layout and kind of memory. Invocations copy neighbouring elements,
// whole and value by value, and the host says which bytes must result.
#include <cstring>
#include <random>

#include "tests/narrow/support.hpp"

namespace hone::test {
namespace {

using std::to_string;
enum class Layout : std::uint8_t { std140, std430, scalar };

struct Leaf {
  std::string path;
  std::string type;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

struct Shape {
  std::string type;
  std::string suffix;  // of an array
  std::size_t size = 0;
  std::size_t alignment = 1;
  std::vector<Leaf> leaves;
};

std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

class Generator {
 public:
  Generator(std::uint32_t seed, Layout layout, bool is_row_major)
      : random_(seed), layout_(layout), is_row_major_(is_row_major) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }
  [[nodiscard]] std::size_t aggregate_alignment(const Shape& part) const {
    return layout_ == Layout::std140 ? round_up(part.alignment, 16) : part.alignment;
  }
  [[nodiscard]] std::size_t stride(const Shape& element) const {
    return round_up(element.size, aggregate_alignment(element));
  }

  Shape make_struct(int depth) {
    Shape result{"S" + to_string(struct_count_++)};
    std::string members;
    for (std::size_t i = 0, count = 1 + below(4); i < count; ++i) {
      Shape member = depth && below(4) == 0 ? make_struct(depth - 1) : below(9) == 0 ? make_matrix() : make_numbers();
      if (below(4) == 0) member = make_array(member, 1 + below(5));
      const std::size_t offset = round_up(result.size, member.alignment);
      members += member.type + " m" + to_string(i) + member.suffix + "; ";
      append(result, member, ".m" + to_string(i), offset);
      result.size = offset + member.size;
      result.alignment = std::max(result.alignment, aggregate_alignment(member));
    }
    if (layout_ != Layout::scalar) result.size = round_up(result.size, result.alignment);
    declarations += "struct " + result.type + " { " + members + "};\n";
    return result;
  }

  std::string declarations;

 private:
  // `z` is 0, which the compiler cannot know.
  std::string index(std::size_t value) {
    constexpr std::array forms{"", "", "z + ", "2 * z + ", "4 * z + "};
    return std::string("[") + forms.at(below(forms.size())) + to_string(value) + "]";
  }

  static void append(Shape& whole, const Shape& part, const std::string& step, std::size_t offset) {
    for (const Leaf& leaf : part.leaves)
      whole.leaves.push_back({step + leaf.path, leaf.type, offset + leaf.offset, leaf.bytes});
  }

  Shape make_vector(const std::string& scalar, const std::string& prefix, std::size_t bytes, std::size_t count) {
    if (count == 1) return {scalar, "", bytes, bytes, {{"", scalar, 0, bytes}}};
    Shape result{prefix + "vec" + to_string(count), "", count * bytes,
                 layout_ == Layout::scalar ? bytes : std::bit_ceil(count) * bytes};
    for (std::size_t i = 0; i < count; ++i) result.leaves.push_back({index(i), scalar, i * bytes, bytes});
    return result;
  }

  Shape make_numbers() {
    constexpr std::array scalars{"uint8_t", "int8_t", "uint8_t", "uint16_t", "int16_t", "float16_t", "uint"};
    constexpr std::array prefixes{"u8", "i8", "u8", "u16", "i16", "f16", "u"};
    const std::size_t kind = below(scalars.size());
    return make_vector(scalars.at(kind), prefixes.at(kind),
                       kind < 3   ? 1
                       : kind < 6 ? 2
                                  : 4,
                       below(2) ? 1 : 2 + below(3));
  }

  Shape make_matrix() {
    const std::size_t columns = 2 + below(3);
    const std::size_t rows = 2 + below(3);
    const Shape line = make_vector("float16_t", "f16", 2, is_row_major_ ? columns : rows);
    const std::size_t step = stride(line);
    Shape result{"f16mat" + to_string(columns) + "x" + to_string(rows), "", step * (is_row_major_ ? rows : columns),
                 aggregate_alignment(line)};
    for (std::size_t column = 0; column < columns; ++column)
      for (std::size_t row = 0; row < rows; ++row) {
        const std::string first = index(column);
        result.leaves.push_back(
            {first + index(row), "float16_t", is_row_major_ ? row * step + 2 * column : column * step + 2 * row, 2});
      }
    return result;
  }

  Shape make_array(const Shape& element, std::size_t length) {
    const std::size_t step = stride(element);
    Shape result{element.type, "[" + to_string(length) + "]",
                 step * (length - 1) + (layout_ == Layout::scalar ? element.size : step), aggregate_alignment(element)};
    for (std::size_t i = 0; i < length; ++i) append(result, element, index(i), i * step);
    return result;
  }

  std::mt19937 random_;
  Layout layout_;
  bool is_row_major_;
  int struct_count_ = 0;
};

constexpr std::size_t invocations = 4;
constexpr std::size_t max_leaves = 24;
enum class Memory : std::uint8_t { storage, uniform, push_constants, address, shared };

struct Case {
  std::string source;
  std::vector<std::uint8_t> before;
  std::vector<std::uint8_t> after;
};

// The buffer has three runs of elements: the source, a whole copy, and a copy of some values. Then come those values
// as numbers.
Case make_case(std::uint32_t seed, Memory memory) {
  const auto layout = static_cast<Layout>(seed % 3);
  const bool is_row_major = seed / 3 % 2;
  Generator generator(seed, layout, is_row_major);
  const std::size_t limit = memory == Memory::push_constants ? 128 / invocations : 400;
  Shape element = generator.make_struct(2);
  while (generator.stride(element) > limit || element.leaves.size() > 2 * max_leaves) {
    generator.declarations.clear();
    element = generator.make_struct(1);
  }
  const std::size_t stride = generator.stride(element);
  const std::size_t numbers = round_up(3 * invocations * stride, 16);

  Case result;
  for (std::size_t i = 0; i < numbers + invocations * max_leaves * 4; ++i)
    result.before.push_back(static_cast<std::uint8_t>(generator.below(256)));
  result.after = result.before;
  const auto copy = [&](const Leaf& leaf, std::size_t run) {
    for (std::size_t i = 0; i < invocations; ++i)
      std::memcpy(&result.after[(run * invocations + i) * stride + leaf.offset],
                  &result.before[i * stride + leaf.offset], leaf.bytes);
  };
  std::string body = memory == Memory::shared ? "from.e[4 * z + i] = data.e[i]; barrier();\n" : "";
  body += "to.e[4 + i] = from.e[i];\n";
  std::size_t taken = 0;
  for (const Leaf& leaf : element.leaves) {
    copy(leaf, 1);
    if (taken == max_leaves || generator.below(4) == 0) continue;
    copy(leaf, 2);
    const std::string value = "from.e[i]" + leaf.path;
    body += "to.e[8 + i]" + leaf.path + " = " + value + ";\n";
    const bool is_signed = leaf.type[0] == 'i';
    body += "words.w[" + to_string(numbers / 4 + taken * invocations) + " + i] = uint(" +
            (leaf.type[0] == 'f' ? "float16BitsToUint16(" + value + ")" : value) + ");\n";
    for (std::size_t i = 0; i < invocations; ++i) {
      std::uint8_t* const number = &result.after[numbers + 4 * (taken * invocations + i)];
      std::memcpy(number, &result.before[i * stride + leaf.offset], leaf.bytes);
      std::memset(number + leaf.bytes, is_signed && number[leaf.bytes - 1] >= 128 ? 255 : 0, 4 - leaf.bytes);
    }
    ++taken;
  }

  const std::string qualifiers = std::string("layout(") + std::array{"std140", "std430", "scalar"}.at(seed % 3) +
                                 (is_row_major ? ", row_major, " : ", ");
  const auto block = [&](const std::string& head, const char* length, const char* name) {
    return qualifiers + head + " { " + element.type + " e[" + length + "]; } " + name + ";\n";
  };
  std::string text = "#extension GL_EXT_buffer_reference : require\nlayout(local_size_x = 4) in;\n" +
                     generator.declarations + block("binding = 0) buffer Data", "", "data") +
                     "layout(binding = 0) buffer Words { uint w[]; } words;\n";
  if (memory == Memory::uniform) text += block("binding = 1) uniform From", "4", "from");
  if (memory == Memory::push_constants) text += block("push_constant) uniform From", "4", "from");
  if (memory == Memory::storage) text += "#define from data\n";
  // Too large to get a word for each value.
  if (memory == Memory::shared)
    text += "struct Shared { " + element.type + " e[4]; uint8_t room[8000]; }; shared Shared from;\n";
  if (memory == Memory::address)
    text += block("buffer_reference, buffer_reference_align = " + to_string(generator.aggregate_alignment(element)) +
                      ") buffer Pointer",
                  seed % 2 ? "" : "12", "") +
            "layout(push_constant) uniform Pushed { Pointer to; };\n#define from to\n";
  else
    text += "#define to data\n";
  // Indices of push constants must be uniform.
  const std::string each = memory == Memory::push_constants
                               ? "if (gl_LocalInvocationIndex == 0) for (uint i = 0; i < 4; ++i) {"
                               : "{ uint i = gl_LocalInvocationIndex;";
  result.source = glsl(text + "void main() { uint z = gl_WorkGroupID.x;\n" + each + "\n" + body + "} }");
  return result;
}

void expect_bytes(const Case& test, Memory memory, const Spirv& spirv) {
  runtime::Device& device = device_for(spirv);
  const runtime::Buffer storage(device, test.before);
  const runtime::Buffer uniform(device, test.before);
  std::vector<std::byte> pushed(uniform.bytes().begin(), uniform.bytes().begin() + 128);
  if (memory == Memory::address) pushed = runtime::bytes_of(storage.address());
  runtime::ComputePipeline(device,
                           {.spirv = spirv,
                            .bindings = {{.buffer = &storage}, {.binding = 1, .buffer = &uniform, .uniform = true}},
                            .push_constants = pushed})
      .dispatch();
  const std::vector<std::uint8_t> actual = storage.read<std::uint8_t>();
  const auto wrong = std::ranges::mismatch(actual, test.after).in1;
  EXPECT_TRUE(wrong == actual.end()) << "byte " << wrong - actual.begin() << " is wrong";
}

// HONE_LAYOUT_SEEDS asks for a longer run.
void expect_seeded_layouts(Memory memory) {
  constexpr std::array combinations{every_narrow_type,   only_arithmetic, only_storage, "storage8",
                                    "float16,storage16", "int8,int16",    "float16"};
  const char* const wanted = std::getenv("HONE_LAYOUT_SEEDS");
  const auto first = 1000 * static_cast<std::uint32_t>(memory);
  for (std::uint32_t seed = first; seed < first + (wanted ? std::stoul(wanted) : 3) && !testing::Test::HasFailure();
       ++seed) {
    const Case test = make_case(seed, memory);
    const Spirv input = unlowered(test.source);
    for (const char* names : {every_narrow_type, combinations.at(seed % combinations.size())}) {
      SCOPED_TRACE("seed " + to_string(seed) + " with --lower=" + names + "\n" + test.source);
      const bool optimizes = (names == every_narrow_type) == (seed / 6 % 2 == seed % 2);
      const Spirv spirv = narrowed(input, narrowing(names, both_levels[optimizes]));
      if (names == every_narrow_type || !runtime::Device::shared().missing_for(spirv))
        expect_bytes(test, memory, spirv);
    }
  }
}

NARROW_TEST(NarrowLayouts, StorageBuffers) { expect_seeded_layouts(Memory::storage); }
NARROW_TEST(NarrowLayouts, UniformBlocks) { expect_seeded_layouts(Memory::uniform); }
NARROW_TEST(NarrowLayouts, PushConstants) { expect_seeded_layouts(Memory::push_constants); }
NARROW_TEST(NarrowLayouts, BufferAddresses) { expect_seeded_layouts(Memory::address); }
NARROW_TEST(NarrowLayouts, SharedMemory) { expect_seeded_layouts(Memory::shared); }

}  // namespace
}  // namespace hone::test
