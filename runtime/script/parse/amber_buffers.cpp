// AmberScript's data types, buffers and images.
#include <algorithm>
#include <bit>

#include "runtime/script/parse/amber.hpp"
#include "runtime/script/png.hpp"

namespace hone::script {
namespace {

std::optional<Field> find_scalar(std::string_view name) {
  if (name == "float16") return Field{.bits = 16, .numeric = Numeric::sfloat};
  if (name == "float") return Field{.bits = 32, .numeric = Numeric::sfloat};
  if (name == "double") return Field{.bits = 64, .numeric = Numeric::sfloat};
  for (const std::uint8_t bits : {8, 16, 32, 64}) {
    if (name == "int" + std::to_string(bits)) return Field{.bits = bits, .numeric = Numeric::sint};
    if (name == "uint" + std::to_string(bits)) return Field{.bits = bits, .numeric = Numeric::uint};
  }
  return std::nullopt;
}

// "float", "vec3<int8>" or "mat2x4<double>", each with or without "[]".
std::optional<Shape> find_shape(std::string_view name) {
  Shape shape{.is_array = name.ends_with("[]")};
  if (shape.is_array) name.remove_suffix(2);
  if (const std::size_t open = name.find('<'); open != name.npos && name.ends_with('>')) {
    const auto is_size = [&](std::size_t at) { return name[at] >= '2' && name[at] <= '4'; };
    const bool is_vector = open == 4 && name.starts_with("vec") && is_size(3);
    const bool is_matrix = open == 6 && name.starts_with("mat") && is_size(3) && name[4] == 'x' && is_size(5);
    if (!is_vector && !is_matrix) return std::nullopt;
    shape.rows = name[open - 1] - '0';
    if (is_matrix) shape.columns = name[3] - '0';
    name = name.substr(open + 1, name.size() - open - 2);
  }
  const std::optional<Field> scalar = find_scalar(name);
  if (!scalar) return std::nullopt;
  shape.scalar = *scalar;
  return shape;
}

// Amber keeps the low bits of an integer that is too large, and the Vulkan CTS has such a pixel.
void add_value(Buffer& buffer, Number number) {
  const Field& field = buffer.layout->field_at(buffer.values.size());
  const bool is_normalized =
      field.numeric == Numeric::unorm || field.numeric == Numeric::snorm || field.numeric == Numeric::srgb;
  buffer.values.push_back(encode(is_normalized ? Field{.bits = 32} : field, number) & field.mask());
}

// A buffer grows to hold its values, past any SIZE; an image cannot.
void fit_values(Buffer& buffer) {
  const std::size_t per_element = buffer.layout->fields.size();
  const std::size_t elements = round_up(buffer.values.size(), per_element) / per_element;
  if (elements <= buffer.element_count()) return;
  if (buffer.image.extent.width > 0) fail("image " + quote(buffer.name) + " has more values than pixels");
  resize(buffer, static_cast<double>(elements) * (buffer.layout->stride + buffer.layout->has_stencil_plane));
}

}  // namespace

SharedLayout AmberParser::data_type(std::string_view name, Packing packing,
                                    std::optional<std::uint32_t> matrix_stride) {
  if (const std::optional<Shape> shape = find_shape(name)) return shape_layout(name, *shape, packing, matrix_stride);
  if (const std::optional<Index> index = structs_.find(name)) {
    return packing == Packing::std140 ? struct_types_[*index].std140 : struct_types_[*index].std430;
  }
  SharedLayout format = format_layout(name);
  if (!format) fail("unknown data type " + quote(name));
  return format;
}

void AmberParser::struct_type() {
  const std::string_view name = in_.take("the struct's name");
  const std::uint32_t stride = in_.accept("STRIDE") ? in_.integer(max_struct_bytes) : 0;
  in_.end_line();
  std::vector<Member> members[2];
  while (in_.block_continues()) {
    const std::string_view type = in_.take({});
    in_.take("the member's name");
    std::optional<std::uint32_t> offset;
    std::optional<std::uint32_t> matrix_stride;
    while (!in_.at_line_end()) {
      auto* setting = in_.choice<std::optional<std::uint32_t>*>(
          "OFFSET or MATRIX_STRIDE", {{"OFFSET", &offset}, {"MATRIX_STRIDE", &matrix_stride}});
      *setting = in_.integer();
    }
    append(members[0], {data_type(type, Packing::std140, matrix_stride), offset}, "members");
    append(members[1], {data_type(type, Packing::std430, matrix_stride), offset}, "members");
  }
  const StructType type{struct_layout(name, members[0], Packing::std140, stride),
                        struct_layout(name, members[1], Packing::std430, stride)};
  structs_.declare(name, append(struct_types_, type, "structs"));
}

void AmberParser::buffer(bool is_image) {
  const std::string_view name = in_.take("the buffer's name");
  Buffer buffer{.name = std::string(name)};
  if (in_.accept("FORMAT")) {
    buffer.layout = take_format(in_);
  } else {
    if (!in_.accept("DATA_TYPE")) in_.unexpected("DATA_TYPE or FORMAT");
    const std::string_view type = in_.take("a data type");
    const bool is_std140 = !in_.accept("STD430") && in_.accept("STD140");
    buffer.layout = data_type(type, is_std140 ? Packing::std140 : Packing::std430);
  }

  VkExtent3D extent{0, 1, 1};
  while (image_option(buffer, extent)) {
  }
  if (is_image && extent.width == 0) fail("an image needs a WIDTH above zero");
  if ((buffer.image.type == VK_IMAGE_TYPE_1D && extent.height != 1) ||
      (buffer.image.type == VK_IMAGE_TYPE_3D ? buffer.image.has_layers
                                             : extent.depth != 1 && !buffer.image.has_layers)) {
    fail("the image has more sizes than dimensions");
  }
  if (buffer.image.is_cube && (extent.width != extent.height || extent.depth % 6 != 0)) {
    fail("a cube needs square faces, and LAYERS that are a multiple of 6");
  }
  if (extent.width > 0) {
    set_extent(buffer, extent);
  } else if (in_.accept("SIZE")) {
    resize(buffer, static_cast<double>(in_.integer()) * buffer.layout->stride);
  }
  if (!in_.at_line_end()) initializer(buffer);
  buffers_.declare(name, append(script_.buffers, std::move(buffer), "buffers"));
}

bool AmberParser::image_option(Buffer& buffer, VkExtent3D& extent) {
  ImageShape& image = buffer.image;
  if (in_.accept("MIP_LEVELS")) {
    image.mip_levels = in_.integer(32);
    if (image.mip_levels == 0) fail("MIP_LEVELS must be at least 1");
  } else if (in_.accept("SAMPLES")) {
    const std::uint32_t samples = in_.integer(64);
    if (!std::has_single_bit(samples)) fail("SAMPLES must be a power of two");
    image.samples = static_cast<VkSampleCountFlagBits>(samples);
  } else if (in_.accept("LAYERS")) {
    image.has_layers = true;
    extent.depth = in_.integer();
  } else if (in_.peek().starts_with("DIM_")) {
    image.is_cube = in_.peek() == "DIM_CUBE";
    image.type = in_.choice<VkImageType>("a dimensionality", {{"DIM_1D", VK_IMAGE_TYPE_1D},
                                                              {"DIM_2D", VK_IMAGE_TYPE_2D},
                                                              {"DIM_3D", VK_IMAGE_TYPE_3D},
                                                              {"DIM_CUBE", VK_IMAGE_TYPE_2D}});
  } else if (in_.accept("WIDTH")) {
    extent.width = in_.integer();
  } else if (in_.accept("HEIGHT")) {
    extent.height = in_.integer();
  } else if (in_.accept("DEPTH")) {
    extent.depth = in_.integer();
  } else {
    return false;
  }
  return true;
}

void AmberParser::initializer(Buffer& buffer) {
  if (in_.accept("FILE")) return file_initializer(buffer);
  if (in_.accept("DATA")) {
    while (in_.block_continues()) add_value(buffer, in_.number());
    return fit_values(buffer);
  }
  const bool is_series = in_.choice<bool>("DATA, FILL, SERIES_FROM or FILE", {{"FILL", false}, {"SERIES_FROM", true}});
  Series series{.start = in_.number()};
  if (is_series) {
    in_.expect("INC_BY");
    series.step = in_.number();
  }
  for (const Field& field : buffer.layout->fields) {
    std::ignore = encode(field, series.start);
    std::ignore = encode(field, series.step);
  }
  buffer.series = series;
}

void AmberParser::file_initializer(Buffer& buffer) {
  enum class Kind { text, binary, png };
  const auto kind =
      in_.choice<Kind>("TEXT, BINARY or PNG", {{"TEXT", Kind::text}, {"BINARY", Kind::binary}, {"PNG", Kind::png}});
  const std::string path(in_.take("a path"));
  std::string bytes = load_file(path);
  if (kind == Kind::text) {
    for (Scanner file(bytes, ","); file.find_word();) {
      if (!file.at_number())
        fail(path + ":" + std::to_string(file.line()) + ": " + quote(file.peek()) + " is not a number");
      add_value(buffer, file.number());
    }
    return fit_values(buffer);
  }
  if (kind == Kind::png) {
    if (!buffer.layout->name.starts_with("R8G8B8A8_")) fail("a PNG file needs an R8G8B8A8 format");
    Picture picture = decode_png(bytes, max_script_bytes);
    count_loaded(picture.rgba.size());
    set_extent(buffer, {picture.width, picture.height, 1});
    bytes = std::move(picture.rgba);
  }
  if (buffer.image.extent.width == 0) resize(buffer, static_cast<double>(std::max(buffer.size, bytes.size())));
  if (bytes.size() > buffer.size) fail(path + " is larger than image " + quote(buffer.name));
  buffer.file_bytes = std::move(bytes);
}

}  // namespace hone::script
