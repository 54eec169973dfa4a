//! What holds for any input.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use warplight_check::{Safety, apply_fixes};

use crate::findings;

const TARGETS: &str = "cuda=12.4..13.0 sm_75 opencl=1.2..3.0 shmem=1.4..";

const PIECES: &str = "cudaThreadExit|cuCtxCreate|cudaMemAdvise|cudaDeviceProp|texture|tex2D|shmem_sync|\
    shmem_long_finc|clockRate|__shfl|__global__|auto|int|p|0|é|(|)|{|}|[|]|<|>|,|;|.|->|::|*|=|\"|'|\\|\
    /*|*/|\n|\n#if |\n#else\n|\n#endif\n|\n#define |CUDA_VERSION|set(|if(|else()|CUDA_ARCHITECTURES|\
    60|-arch=sm_60|\nifeq |\n  |#|'''";

fn source() -> impl Strategy<Value = (&'static str, String)> {
    let names = &["a.cu", "a.c", "a.cl", "CMakeLists.txt", "Makefile", "setup.py"][..];
    let piece = prop::sample::select(PIECES.split('|').collect::<Vec<_>>());
    let text = prop::collection::vec((piece, prop::sample::select(&["", " "][..])), 0..40);
    (
        prop::sample::select(names),
        text.prop_map(|all| all.iter().flat_map(|it| [it.0, it.1]).collect()),
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn findings_are_in_order_and_within_the_file((name, text) in source()) {
        let found = findings(name, TARGETS, text.as_bytes(), &[]);
        prop_assert!(found.is_sorted_by_key(|it| it.span.start));
        prop_assert!(found.iter().all(|it| text.get(it.span.clone()).is_some()));
    }

    #[test]
    fn line_ends_change_no_finding((name, text) in source()) {
        let verdicts = |text: &str| {
            let found = findings(name, TARGETS, text.as_bytes(), &[]);
            found.into_iter().map(|it| (it.severity, it.message)).collect::<Vec<_>>()
        };
        prop_assert_eq!(verdicts(&text), verdicts(&text.replace('\n', "\r\n")));
    }

    #[test]
    fn fixing_twice_is_fixing_once((name, text) in source()) {
        let fix = |text: &[u8]| apply_fixes(text, &findings(name, TARGETS, text, &[]), Safety::Safe);
        prop_assert_eq!(fix(text.as_bytes()).and_then(|fixed| fix(&fixed)), None);
    }
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    let repeat = |piece: &str| piece.repeat(20_000);
    let code =
        format!("#if {}\n#endif\n{}int a = cudaThreadExit();", repeat("("), repeat("#if 1\n{"));
    assert_eq!(findings("a.cu", "", code.as_bytes(), &[]).len(), 1);
    let cmake = format!("{}set(CUDAARCHS 60)", repeat("if(ON)\n"));
    assert_eq!(findings("a.cmake", "", cmake.as_bytes(), &[]).len(), 1);
}
