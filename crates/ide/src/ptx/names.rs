//! The C++ names behind PTX's mangled ones.

use cpp_demangle::{BorrowedSymbol, DemangleOptions};

/// What a C++ compiler's `name` stands for, such as `void scale<4>(float*, int)`.
pub fn demangled(name: &str) -> Option<String> {
    demangle(name, &DemangleOptions::new())
}

/// The same without the return type, as a list of names shows it.
pub fn short_name(name: &str) -> String {
    demangle(name, &DemangleOptions::new().no_return_type()).unwrap_or(name.into())
}

fn demangle(name: &str, options: &DemangleOptions) -> Option<String> {
    /// Substitutions let a short name stand for one that no memory holds.
    struct Bounded(String);
    impl std::fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0 += text;
            if self.0.len() > 64 << 10 { Err(std::fmt::Error) } else { Ok(()) }
        }
    }
    // Without the prefix, `i` would be read as `int`.
    let symbol = name.starts_with("_Z").then(|| BorrowedSymbol::new(name.as_bytes()).ok())??;
    let mut demangled = Bounded(String::new());
    symbol.structured_demangle(&mut demangled, options).ok()?;
    Some(demangled.0)
}
