//! However many findings a PTX module has, a baseline excuses only those that it records.

use crate::sandbox::Sandbox;

fn module(old_findings: usize, rest: &str) -> String {
    format!(
        ".version 8.0\n.target sm_80\n.entry k {{\n{}{rest}}}\n",
        "ret 1;\n".repeat(old_findings)
    )
}

#[test]
fn a_new_finding_after_thousands_of_old_ones_is_reported() {
    let sandbox = Sandbox::new().with("k.ptx", module(2_500, ""));
    assert_eq!(sandbox.run("check --write-baseline known.json").status, Some(0));
    let sandbox = sandbox.with("k.ptx", module(2_500, "rett;\n"));
    let run = sandbox.run("check --baseline known.json --format short");
    assert!(run.status == Some(1) && run.stdout.starts_with("k.ptx:2504:1:"), "{run:?}");
}

#[test]
fn a_check_that_stops_at_the_limit_fails_whatever_the_baseline_holds() {
    let sandbox = Sandbox::new().with("k.ptx", module(0, &"L:\n".repeat(100_002)));
    for command in ["check --write-baseline known.json", "check --baseline known.json"] {
        let run = sandbox.run(command);
        assert!(run.status == Some(2) && run.stderr.contains("100,000 findings"), "{run:?}");
    }
}
