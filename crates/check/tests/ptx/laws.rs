use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use warplight_check::Severity;

use crate::modules::module;
use crate::{findings, shown};

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let source = module("8.0", "sm_75", "// note\nmov.u32 %r9, 0\nredux.sync.add.s32 %r1, %r1, 1;");
    let plain = shown("k.ptx", &source, "");
    assert_eq!(plain.lines().count(), 2);
    for saved in
        [source.replace('\n', "\r\n"), source.replace('\n', "\r"), format!("\u{feff}{source}")]
    {
        assert_eq!(shown("k.ptx", &saved, ""), plain);
    }
}

#[test]
fn truncated_or_deeply_nested_input_gets_a_diagnostic() {
    let source = module("8.0", "sm_80", "L: ld.global.v2.b32 {%r0, %r1}, [%rd1+8]; bra L;");
    let truncated = (source.find('{').unwrap()..source.len() - 2).map(|end| source[..=end].into());
    let nested =
        ["{", "mov.u32 %r1, ("].map(|it| it.to_owned() + &it[it.len() - 1..].repeat(1 << 20));
    for text in truncated.chain(nested.map(|body| module("8.0", "sm_80", &body))) {
        let found = findings("k.ptx", String::as_bytes(&text), "");
        assert!(found.iter().any(|it| it.severity == Severity::Error), "{text:.200}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::with_cases(300) })]

    #[test]
    fn any_jumble_of_statements_is_followed_to_its_end(picks in prop::collection::vec(any::<Index>(), 0..40)) {
        let pieces: Vec<&str> = "if else for while do switch case default return goto const int x M 0 = , : ; ; \
            ( ( ) ) { } [ ] ! && || asm \n#if\tA\n \n#else\n \n#endif\n \n#define\tM"
            .split(' ')
            .collect();
        let jumble: Vec<&str> = picks.iter().map(|pick| *pick.get(&pieces)).collect();
        let fault = "__global__ void j() { asm(\"exti;\"); }";
        let source = format!("{fault} __global__ void k(int x) {{ {}", jumble.join(" "));
        prop_assert!(shown("k.cu", &source, "sm_80").starts_with("error"));
    }

    #[test]
    fn any_jumble_gets_findings_inside_it(picks in prop::collection::vec(any::<Index>(), 0..30)) {
        let pieces: Vec<&str> = "add|shfl|.up|.s32|.b32|.reg|.target|sm_90|.entry|a|%|%%|%0|%9|%[a]|%=|%tid|1\
            | | | |,|;|;|{|}|[|]|<|>|:|@|é|\\n|\" M \"|\"\n#if A\n\""
            .split('|')
            .collect();
        let jumble: String = picks.iter().map(|pick| *pick.get(&pieces)).collect();
        let kernel = format!("__global__ void k() {{ asm(\"bar.sync 0;{jumble}\" :: \"n\"(1)); }}");
        for (name, source) in [("k.ptx", module("8.0", "sm_80", &jumble)), ("k.cu", kernel)] {
            for finding in findings(name, source.as_bytes(), "sm_80") {
                prop_assert!(source.get(finding.span).is_some() && !finding.message.contains('\n'));
            }
        }
    }
}
