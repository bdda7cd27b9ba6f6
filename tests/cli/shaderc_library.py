"""libshaderc's C ABI through ctypes, for Hone's library and the real one alike."""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_size_t, c_void_p
from dataclasses import dataclass

# A setter's name after shaderc_compile_options_, then its arguments.
Setting = tuple[str | bytes | int, ...]
# From the name, the kind, the includer and the depth to a name and a content.
Resolver = Callable[[bytes, int, bytes, int], tuple[bytes, bytes]]


class Include(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("name_length", c_size_t),
        ("content", c_char_p),
        ("content_length", c_size_t),
        ("user_data", c_void_p),
    )


ResolveFunction = CFUNCTYPE(c_void_p, c_void_p, c_char_p, c_int, c_char_p, c_size_t)
ReleaseFunction = CFUNCTYPE(None, c_void_p, POINTER(Include))


@dataclass
class Product:
    status: int
    content: bytes
    messages: str
    warnings: int
    errors: int


class Shaderc:
    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)
        self.compiler = c_void_p(self.call("compiler_initialize"))
        self.unreleased: dict[int, Include] = {}

    def has(self, name: str) -> bool:
        return hasattr(self.library, f"shaderc_{name}")

    def call(self, name: str, *arguments: object) -> int:
        """Integers are passed, and whatever comes back is read, at the width of a pointer."""
        function = getattr(self.library, f"shaderc_{name}")
        function.restype = c_size_t
        return int(function(*(ctypes.c_ssize_t(item) if isinstance(item, int) else item for item in arguments)))

    def options(self, settings: Sequence[Setting]) -> c_void_p:
        """Those that are used are a clone, so that every setting is seen to be copied."""
        original = c_void_p(self.call("compile_options_initialize"))
        for name, *arguments in settings:
            self.call(f"compile_options_{name!s}", original, *arguments)
        clone = c_void_p(self.call("compile_options_clone", original))
        self.call("compile_options_release", original)
        return clone

    def take(self, address: int) -> Product:
        result = c_void_p(address)
        length = self.call("result_get_length", result)
        product = Product(
            self.call("result_get_compilation_status", result) & 0xFF,
            ctypes.string_at(self.call("result_get_bytes", result), length) if length else b"",
            ctypes.string_at(self.call("result_get_error_message", result)).decode(),
            self.call("result_get_num_warnings", result),
            self.call("result_get_num_errors", result),
        )
        self.call("result_release", result)
        return product

    def compile(
        self,
        source: str,
        kind: int,
        settings: Sequence[Setting] | None = (),
        *,
        form: str = "spv",
        name: bytes | None = b"input.vert",
        resolver: Resolver | None = None,
    ) -> Product:
        def resolve(_: int, wanted: bytes, include_kind: int, includer: bytes, depth: int) -> int:
            assert resolver
            found, content = resolver(wanted, include_kind, includer, depth)
            include = Include(found, len(found), content, len(content))
            self.unreleased[ctypes.addressof(include)] = include
            return ctypes.addressof(include)

        def release(_: int, include: "ctypes._Pointer[Include]") -> None:
            del self.unreleased[ctypes.addressof(include.contents)]

        callbacks = ResolveFunction(resolve), ReleaseFunction(release)
        options = None if settings is None else self.options(settings)
        if resolver:
            self.call("compile_options_set_include_callbacks", options, *callbacks, None)
        text = source.encode()
        if form == "assembled":
            result = self.call("assemble_into_spv", self.compiler, text, len(text), options)
        else:
            result = self.call(f"compile_into_{form}", self.compiler, text, len(text), kind, name, b"other", options)
        self.call("compile_options_release", options)
        return self.take(result)
