//! Every fenced `console` block of the manual and of `tests/golden`, run in a shell.
//!
//! A line that begins with `$ ` is a command, and what follows is its output and errors. In
//! those, `[..]` stands for any text and a line of `...` for any lines. `SNAPSHOTS=overwrite`
//! rewrites a page that differs. Each page runs in its own copy of the repository.

use std::fs;
use std::path::{Path, PathBuf};

use snapbox::{Assert, Data};

use crate::support::{GRIDTURN, Run, Sandbox, files_in, fixture, quoted};

#[test]
fn the_manual_is_true() {
    let mut pages = files_in(&repository(), "md");
    pages.extend(files_in(&repository().join("docs"), "md"));
    replay_all(&pages);
}

#[test]
fn the_output_is_as_it_was() {
    replay_all(&files_in(&fixture("golden"), "md"));
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn replay_all(pages: &[PathBuf]) {
    let assert = Assert::new().action_env("SNAPSHOTS").normalize_paths(false);
    let mut replayed = 0;
    for page in pages {
        let text = fs::read_to_string(page).unwrap();
        if text.contains("```console\n") {
            assert.eq(replay(&text), Data::read_from(page, None));
            replayed += 1;
        }
    }
    assert!(replayed > 0);
}

/// The page with the real output in each block.
fn replay(page: &str) -> String {
    let sandbox = Sandbox::new();
    copy_tree(&repository(), sandbox.path());
    let (mut replayed, mut rest) = (String::new(), page);
    while let Some((prose, after)) = rest.split_once("```console\n") {
        let (block, after) = after.split_at(after.find("```").expect("a block is not closed"));
        let run = Run::of(sandbox.program("sh").arg("-c").arg(script(block)));
        replayed += &format!("{prose}```console\n{}{}", run.stdout, run.stderr);
        rest = after;
    }
    replayed + rest
}

/// A script that echoes and runs each command. One shell runs them all, so `echo $?` works.
fn script(block: &str) -> String {
    // `cargo run … -- ARGS` stands for the command, which is already built.
    let mut script = format!(
        r#"exec 2>&1
        PATH={}:$PATH
        prompt() {{ status=$?; printf '$ %s\n' "$1"; return $status; }}
        cargo() {{ while [ "$1" != -- ]; do shift; done; shift; gridturn "$@"; }}
        "#,
        quoted(Path::new(GRIDTURN).parent().unwrap())
    );
    let mut lines = block.lines();
    while let Some(command) = lines.find_map(|line| line.strip_prefix("$ ")) {
        let mut command = command.to_owned();
        while command.ends_with('\\') {
            command += &format!("\n{}", lines.next().unwrap());
        }
        script += &format!("prompt {}\n{command}\n", shlex::try_quote(&command).unwrap());
    }
    script
}

fn copy_tree(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (name, kind) = (entry.file_name(), entry.file_type().unwrap());
        if name == "target" || name.to_string_lossy().starts_with('.') {
            continue;
        }
        if kind.is_dir() {
            fs::create_dir(to.join(&name)).unwrap();
            copy_tree(&entry.path(), &to.join(name));
        } else if kind.is_file() {
            fs::copy(entry.path(), to.join(name)).unwrap();
        }
    }
}
