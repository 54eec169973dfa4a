//! How brackets nest, and what kind of code each pair holds. It is worked out only when asked for.

use warplight_syntax::Class;

use crate::code::{Code, is_upper_case};

/// What is known of the code around a token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    /// It is in a `__global__` function.
    pub in_kernel: bool,
    /// It is in a `__device__` function.
    pub in_device_function: bool,
    /// It is in a template, which is compiled only for the arguments that it gets.
    pub in_template: bool,
    /// It is an argument of `NV_IF_TARGET` or its kin, which keep code from some architectures.
    pub in_target_choice: bool,
}

pub struct Blocks {
    /// For each token, the index in `pairs` of the innermost brackets around it. A bracket is
    /// inside its own pair.
    around: Vec<u32>,
    pairs: Vec<Pair>,
}

#[derive(Clone, Copy)]
struct Pair {
    open: usize,
    /// The number of tokens, if it is never closed.
    close: usize,
    parent: usize,
    setting: Setting,
}

impl Blocks {
    pub fn new(code: &Code) -> Self {
        let len = code.tokens.len();
        let whole = Pair { open: usize::MAX, close: len, parent: 0, setting: Setting::default() };
        let (mut around, mut pairs) = (Vec::with_capacity(len), vec![whole]);
        // `head` is what the declaration that is being read says of its body.
        let (mut current, mut head) = (0, Setting::default());
        let mut directives = code.directives.iter().peekable();
        let mut conditionals = Vec::new();
        for (index, &token) in code.tokens.iter().enumerate() {
            // Each branch of a conditional may open the same function in its own way.
            while let Some(directive) = directives.next_if(|it| it.next_token <= index) {
                match code.parts(directive).0 {
                    [b'i', b'f', ..] => conditionals.push((current, head)),
                    [b'e', b'l', ..] => {
                        (current, head) = *conditionals.last().unwrap_or(&(current, head))
                    }
                    b"endif" => _ = conditionals.pop(),
                    _ => {}
                }
            }
            let mut inside = current;
            match (token.class, code.text_of(token)) {
                (Class::Punctuation, b"(" | b"[" | b"{") => {
                    let mut setting = head;
                    setting.in_target_choice |= chooses_target(code.word_before(index, 1));
                    pairs.push(Pair { open: index, close: len, parent: current, setting });
                    (current, inside) = (pairs.len() - 1, pairs.len() - 1);
                    head = setting;
                }
                (Class::Punctuation, [bracket @ (b')' | b']' | b'}')]) if current != 0 => {
                    pairs[current].close = index;
                    let closed = pairs[current].setting;
                    current = pairs[current].parent;
                    let outer = pairs[current].setting;
                    head = match bracket {
                        b'}' if !matches!(code.word(index + 1), b"," | b"{" | b"else") => outer,
                        _ => Setting { in_target_choice: outer.in_target_choice, ..closed },
                    };
                }
                (Class::Punctuation, b";") => head = pairs[current].setting,
                (Class::Plain, _) => (current, inside, head) = (0, 0, Setting::default()),
                (Class::Qualifier, b"__global__") => head.in_kernel = true,
                (Class::Qualifier, b"__device__") => head.in_device_function = true,
                // Its other branch is discarded, as a template's code may be.
                (Class::Keyword, b"constexpr") if code.word_before(index, 1) == b"if" => {
                    head.in_template = true;
                }
                (Class::Keyword, b"template") if code.word(index + 1) == b"<" => {
                    head.in_template |= code.word(index + 2) != b">";
                }
                _ => {}
            }
            around.push(inside as u32);
        }
        Self { around, pairs }
    }

    pub fn setting(&self, index: usize) -> Setting {
        self.pair(index).setting
    }

    /// The innermost opening bracket around the token at `index`. For a closing one, its partner.
    pub fn opener(&self, index: usize) -> Option<usize> {
        Some(self.pair(index).open).filter(|&open| open != usize::MAX)
    }

    /// The opening bracket around the one at `open`.
    pub fn outer(&self, open: usize) -> Option<usize> {
        Some(self.pairs[self.pair(open).parent].open).filter(|&open| open != usize::MAX)
    }

    /// The innermost closing bracket around the token at `index`, or else the number of tokens.
    pub fn closer(&self, index: usize) -> usize {
        self.pair(index).close
    }

    fn pair(&self, index: usize) -> &Pair {
        &self.pairs[self.around.get(index).map_or(0, |&pair| pair as usize)]
    }
}

fn chooses_target(word: &[u8]) -> bool {
    word == b"target" || word.ends_with(b"_TARGET") && is_upper_case(word)
}
