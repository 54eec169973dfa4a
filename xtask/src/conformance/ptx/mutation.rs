//! What the suites that spoil valid PTX have in common.

use fastrand::Rng;

use crate::catalog::ptx::forms::{Form, Presence};

/// The origin of mutants whose number of operands might have been right, as [`has_room`] tells.
/// The table of forms does not say what operands are, so these need not be caught.
pub const OPERAND_KINDS: &str = "an optional operand misused";

/// `word` with a letter dropped, doubled or moved.
pub fn misspell(word: &str, rng: &mut Rng) -> Option<String> {
    let mut letters: Vec<char> = word.chars().collect();
    let is_pair = |&at: &usize| letters[at - 1..=at].iter().all(char::is_ascii_alphanumeric);
    let at = rng.choice((1..letters.len()).filter(is_pair).collect::<Vec<_>>())?;
    match rng.u8(..3) {
        0 => _ = letters.remove(at),
        1 => letters.insert(at, letters[at]),
        _ if letters[at].is_ascii_alphabetic() => letters.swap(at - 1, at),
        _ => return None,
    }
    Some(letters.into_iter().collect())
}

/// Whether a form of `instruction` that has `modifiers` may have so many `operands`.
pub fn has_room(forms: &[Form], instruction: &str, modifiers: &[&str], operands: usize) -> bool {
    forms.iter().filter(|form| form.instruction == instruction).any(|form| {
        let has = |word: &&str| form.slots.iter().flatten().flatten().any(|it| it == word);
        let fewest = form.operands.iter().filter(|it| it.presence == Presence::Always).count();
        modifiers.iter().all(has) && (fewest..=form.operands.len()).contains(&operands)
    })
}
