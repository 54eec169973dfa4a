//! The words of the host languages themselves. Those of the APIs come from the catalog.

use crate::class::Class;
use crate::language::Language::{self, C, Cpp, Cuda, Hip, OpenCl, Python};
use crate::sense::Role;

pub const C_FAMILY: &[Language] = &[C, Cpp, Cuda, Hip, OpenCl];
pub const CPP_FAMILY: &[Language] = &[Cpp, Cuda, Hip];
const HOSTED: &[Language] = &[C, Cpp, Cuda, Hip];

pub const KEYWORDS: &[(&[Language], Class, Role, &str)] = &[
    (C_FAMILY, Class::Keyword, Role::Asm, "asm __asm __asm__"),
    (C_FAMILY, Class::Keyword, Role::Attribute, "__attribute __attribute__"),
    (C_FAMILY, Class::Keyword, Role::Transparent, "const volatile __volatile __volatile__"),
    (C_FAMILY, Class::Keyword, Role::Typedef, "typedef"),
    (C_FAMILY, Class::Preprocessor, Role::Condition, "defined __has_include __has_include_next"),
    // What follows `x.template` is still a member.
    (CPP_FAMILY, Class::Keyword, Role::Transparent, "template"),
    (CPP_FAMILY, Class::Keyword, Role::Namespace, "namespace"),
    (CPP_FAMILY, Class::Keyword, Role::Using, "using"),
    (
        C_FAMILY,
        Class::Keyword,
        Role::None,
        "break case continue default do else enum extern false for goto if inline register return \
         sizeof static struct switch true union while _Alignas _Alignof _Atomic _Generic _Noreturn \
         _Pragma _Static_assert _Thread_local __alignof__ __declspec __extension__ __inline \
         __inline__ __restrict __restrict__ __thread __typeof __typeof__",
    ),
    (&[C, OpenCl], Class::Keyword, Role::None, "auto restrict typeof typeof_unqual"),
    (
        HOSTED,
        Class::Keyword,
        Role::None,
        "alignas alignof constexpr nullptr static_assert thread_local",
    ),
    (
        CPP_FAMILY,
        Class::Keyword,
        Role::None,
        "and and_eq bitand bitor catch class co_await co_return co_yield compl concept const_cast \
         consteval constinit decltype delete dynamic_cast explicit export final friend mutable new \
         noexcept not not_eq operator or or_eq override private protected public reinterpret_cast \
         requires static_cast this throw try typeid typename virtual xor xor_eq",
    ),
    (
        C_FAMILY,
        Class::Type,
        Role::None,
        "bool char double float int long short signed unsigned void _BitInt _Bool _Complex \
         _Float16 _Imaginary __int128 intptr_t ptrdiff_t size_t uintptr_t",
    ),
    (
        HOSTED,
        Class::Type,
        Role::None,
        "char8_t char16_t char32_t wchar_t int8_t int16_t int32_t int64_t intmax_t ssize_t uint8_t \
         uint16_t uint32_t uint64_t uintmax_t",
    ),
    (CPP_FAMILY, Class::Type, Role::None, "auto"),
    (
        &[Python],
        Class::Keyword,
        Role::None,
        "False None True and as assert async await break class continue def del elif else except \
         finally for from global if import in is lambda nonlocal not or pass raise return try \
         while with yield",
    ),
    (
        &[Python],
        Class::Type,
        Role::None,
        "bool bytearray bytes complex dict float frozenset int list object set str tuple",
    ),
];
