//! A file in a code page is read as its UTF-8 form is, and keeps its own bytes.

use std::fs;

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, WINDOWS_1251};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// In the first three, the last byte of the comment is that of a backslash.
const COMMENTS: [(&Encoding, &str); 4] = [
    (SHIFT_JIS, "スレッドごとに計算する機能"),
    (BIG5, "每個執行緒處理一個元素就成功"),
    (GBK, "每个线程处理一个元素的真誠"),
    (WINDOWS_1251, "Каждый поток обрабатывает один элемент"),
];

fn code(comment: &str, call: &str) -> String {
    format!("// {comment}\nvoid f() {{ /* {comment} */ {call}(); }}\n\x0c\n")
}

/// Runs `test` on a project with `a.cu` in each encoding, and gives it the comment and an encoder.
fn for_each_encoding(test: impl Fn(Sandbox, &str, &dyn Fn(&str) -> Vec<u8>)) {
    for (encoding, comment) in COMMENTS {
        let encode = |text: &str| encoding.encode(text).0.into_owned();
        assert_eq!(encode(comment).ends_with(b"\\"), !encoding.is_single_byte());
        test(
            Sandbox::new().with("a.cu", encode(&code(comment, "cudaThreadExit"))),
            comment,
            &encode,
        );
    }
}

#[test]
fn output_is_that_of_the_same_code_in_utf8() {
    for_each_encoding(|sandbox, comment, _| {
        let utf8 = Sandbox::new().with("a.cu", code(comment, "cudaThreadExit"));
        for arguments in ["a.cu -f html", "a.cu -f svg", "a.cu --color always", "check"] {
            assert_eq!(sandbox.run(arguments).stdout, utf8.run(arguments).stdout);
        }
    });
}

#[test]
fn offsets_count_the_bytes_of_the_file() {
    for_each_encoding(|sandbox, _, encode| {
        let at = |record: &Value| {
            let [start, end] = ["start", "end"].map(|key| record[key].as_u64().unwrap() as usize);
            fs::read(sandbox.path("a.cu")).unwrap()[start..end].to_vec()
        };
        for token in sandbox.run("a.cu -f json").records() {
            assert_eq!(at(&token), encode(token["text"].as_str().unwrap()));
        }
        let finding: Value = sandbox.run("check --format json").stdout.parse().unwrap();
        assert_eq!([at(&finding), at(&finding["fix"])], [b"cudaThreadExit"; 2]);

        let mut file = fs::read(sandbox.path("a.cu")).unwrap().repeat(2);
        file.extend(b"texture<float> image;\n");
        fs::write(sandbox.path("a.cu"), file).unwrap();
        let left: Value = sandbox.run("check --fix --format json").stdout.parse().unwrap();
        assert_eq!(at(&left), b"texture");
    });
}

#[test]
fn a_diff_and_a_fix_change_no_other_byte() {
    for_each_encoding(|sandbox, comment, encode| {
        let [old, new] = ["cudaThreadExit", "cudaDeviceReset"].map(|call| code(comment, call));
        let [old_line, new_line] = [&old, &new].map(|code| code.lines().nth(1).unwrap());
        let diff = format!(
            "--- a.cu\n+++ a.cu\n@@ -1,3 +1,3 @@\n // {comment}\n-{old_line}\n+{new_line}\n \x0c\n"
        );
        assert_eq!(sandbox.command("check --diff").output().unwrap().stdout, encode(&diff));
        sandbox.run("check --fix").success();
        assert_eq!(fs::read(sandbox.path("a.cu")).unwrap(), encode(&new));
    });
}

#[test]
fn a_header_is_read_as_a_source_is() {
    for_each_encoding(|sandbox, comment, encode| {
        let shim = format!("// {comment}\n#define cudaThreadExit cudaDeviceReset\n");
        let user = "#include \"shim.h\"\nvoid f() { cudaThreadExit(); }\n";
        sandbox.with("shim.h", encode(&shim)).with("b.cu", user).run("check b.cu").success();
    });
}

/// Release 0.1.0 read a code page as Windows-1252 or as damaged UTF-8, and kept 160 bytes of it.
#[test]
fn a_baseline_with_garbled_lines_still_matches() {
    let misreadings: [fn(&[u8]) -> String; 2] = [
        |bytes| encoding_rs::WINDOWS_1252.decode(bytes).0.into(),
        |bytes| String::from_utf8_lossy(bytes).into(),
    ];
    for_each_encoding(|mut sandbox, comment, encode| {
        for misread in misreadings {
            let after = encode(&format!("(); }} // {}", format!("{comment} x ").repeat(9)));
            let garbled = format!("void f() {{ cudaThreadExit{}…", misread(&after[..160]));
            let known = json!({ "file": "a.cu", "rule": "removed-name", "code": garbled });
            let line = [&b"void f() { cudaThreadExit"[..], &after, b"\n"].concat();
            let baseline = json!({ "version": 1, "findings": [known] });
            sandbox = sandbox.with("known.json", baseline.to_string()).with("a.cu", line.repeat(2));
            let report = sandbox.run("check --baseline known.json --summary").stdout;
            assert!(report.contains("1 error; 1 in the baseline"), "{report}");
        }
        sandbox.run("check --write-baseline known.json");
        assert!(sandbox.read("known.json").contains(comment));
        sandbox.run("check --baseline known.json").success();
    });
}
