#include "runtime/script/png.hpp"

#include <png.h>

#include <stdexcept>

namespace hone::script {

Picture decode_png(std::string_view bytes, std::size_t max_bytes) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size())) {
    if (std::uint64_t{image.width} * image.height > max_bytes / 4) {
      png_image_free(&image);
      throw std::invalid_argument("the PNG file's pixels are past the limit of " + std::to_string(max_bytes >> 20) +
                                  " MiB");
    }
    image.format = PNG_FORMAT_RGBA;
    Picture picture{image.width, image.height, std::string(PNG_IMAGE_SIZE(image), '\0')};
    if (png_image_finish_read(&image, nullptr, picture.rgba.data(), 0, nullptr)) return picture;
  }
  throw std::invalid_argument(std::string("cannot read the PNG file: ") + image.message);
}

std::string encode_png(const Picture& picture) {
  png_image image{
      .version = PNG_IMAGE_VERSION, .width = picture.width, .height = picture.height, .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (!png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.rgba.data(), 0, nullptr)) {
    throw std::runtime_error(std::string("cannot make a PNG file: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace hone::script
