//! C's integer arithmetic, over values that may be known only within bounds.

/// An integer from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub low: i64,
    pub high: i64,
    /// If so, a negative bound holds the bits of a large number.
    pub is_unsigned: bool,
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::between(value, value)
    }
}

impl From<Option<bool>> for Value {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::between(0, 1), |truth| i64::from(truth).into())
    }
}

impl Value {
    pub const UNKNOWN: Self = Self::between(i64::MIN, i64::MAX);

    pub const fn between(low: i64, high: i64) -> Self {
        Self { low, high, is_unsigned: false }
    }

    /// The value of an integer literal.
    pub fn of_literal(text: &[u8]) -> Option<Self> {
        let text = str::from_utf8(text).ok()?.replace('\'', "").to_ascii_lowercase();
        let has_suffix = text.contains('u');
        let text = text.trim_end_matches(['u', 'l']);
        let mut radixes = [("0x", 16), ("0b", 2), ("0", 8)].into_iter();
        let prefixed =
            radixes.find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)));
        let (digits, radix) = prefixed.filter(|_| text != "0").unwrap_or((text, 10));
        let bits = u64::from_str_radix(digits, radix).ok()?.cast_signed();
        Some(Value { is_unsigned: has_suffix || bits < 0, ..bits.into() })
    }

    pub fn truth(self) -> Option<bool> {
        match self.low > 0 || self.high < 0 {
            true => Some(true),
            false => self.exact().map(|_| false),
        }
    }

    pub fn exact(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// A value that may be either.
    pub fn or(self, other: Self) -> Self {
        let is_unsigned = self.is_unsigned || other.is_unsigned;
        Self { low: self.low.min(other.low), high: self.high.max(other.high), is_unsigned }
    }

    pub fn not(self) -> Self {
        self.truth().map(|truth| !truth).into()
    }

    fn less(self, other: Self) -> Self {
        let is_decided = self.high < other.low || self.low >= other.high;
        is_decided.then_some(self.high < other.low).into()
    }

    /// Applies a binary operator after C's usual conversions, by which `-1 < 0u` is false.
    pub fn apply(self, sign: &[u8], other: Self) -> Self {
        let is_unsigned = match sign {
            b"||" | b"&&" => false,
            b"<<" | b">>" => self.is_unsigned,
            _ => self.is_unsigned || other.is_unsigned,
        };
        if !is_unsigned {
            return self.apply_signed(sign, other);
        }
        let value = match self.exact().zip(other.exact()) {
            Some((a, b)) => apply_unsigned(a.cast_unsigned(), sign, b.cast_unsigned())
                .map_or(Self::UNKNOWN, |bits| bits.cast_signed().into()),
            None if self.low < 0 || other.low < 0 => Self::UNKNOWN,
            None => self.apply_signed(sign, other),
        };
        let is_comparison = matches!(sign, b"==" | b"!=" | b"<" | b">" | b"<=" | b">=");
        Self { is_unsigned: !is_comparison, ..value }
    }

    fn apply_signed(self, sign: &[u8], other: Self) -> Self {
        // These operations are monotonic in each operand, so the extremes lie at the corners.
        let corners = |operation: fn(i64, i64) -> Option<i64>| {
            let corner = |a, b| operation(a, b).map_or(Self::UNKNOWN, Self::from);
            let edge = |a| corner(a, other.low).or(corner(a, other.high));
            edge(self.low).or(edge(self.high))
        };
        let exactly = |operation: fn(i64, i64) -> Option<i64>| {
            let result = self.exact().zip(other.exact()).and_then(|(a, b)| operation(a, b));
            result.map_or(Self::UNKNOWN, Self::from)
        };
        match sign {
            b"||" => self.not().apply(b"&&", other.not()).not(),
            b"&&" => match (self.truth(), other.truth()) {
                (Some(false), _) | (_, Some(false)) => 0.into(),
                (a, b) => a.and(b).into(),
            },
            b"==" => self.apply(b"!=", other).not(),
            b"!=" => self.less(other).apply(b"||", other.less(self)),
            b"<" => self.less(other),
            b">" => other.less(self),
            b"<=" => other.less(self).not(),
            b">=" => self.less(other).not(),
            b"+" => corners(i64::checked_add),
            b"-" => corners(i64::checked_sub),
            b"*" => corners(i64::checked_mul),
            b"/" if other.low > 0 && self != Self::UNKNOWN => corners(i64::checked_div),
            b"/" => exactly(i64::checked_div),
            b"%" => exactly(i64::checked_rem),
            b"|" => exactly(|a, b| Some(a | b)),
            b"^" => exactly(|a, b| Some(a ^ b)),
            b"&" => exactly(|a, b| Some(a & b)),
            b"<<" => exactly(|a, b| a.checked_shl(b.try_into().ok()?)),
            _ => exactly(|a, b| a.checked_shr(b.try_into().ok()?)),
        }
    }
}

fn apply_unsigned(a: u64, sign: &[u8], b: u64) -> Option<u64> {
    Some(match sign {
        b"==" => (a == b).into(),
        b"!=" => (a != b).into(),
        b"<" => (a < b).into(),
        b">" => (a > b).into(),
        b"<=" => (a <= b).into(),
        b">=" => (a >= b).into(),
        b"+" => a.wrapping_add(b),
        b"-" => a.wrapping_sub(b),
        b"*" => a.wrapping_mul(b),
        b"/" => a.checked_div(b)?,
        b"%" => a.checked_rem(b)?,
        b"|" => a | b,
        b"^" => a ^ b,
        b"&" => a & b,
        b"<<" => a.checked_shl(b.try_into().ok()?)?,
        _ => a.checked_shr(b.try_into().ok()?)?,
    })
}
