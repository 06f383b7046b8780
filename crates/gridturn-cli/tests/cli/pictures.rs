//! What the command's pictures show of its rules.

use std::fs;

use crate::support::Sandbox;

#[test]
fn a_picture_asks_the_router() {
    let sandbox = Sandbox::new().with("map.txt", "...#...\n...#...\n");
    let cases = [
        ("route map.txt --clearance 1", 1, ">too near a wall<"),
        ("route map.txt", 1, ">out of reach<"),
        ("corridor map.txt --to 1,2", 0, ">best route<"),
    ];
    for (command, status, entry) in cases {
        sandbox.run(&format!("{command} -o out.svg")).exits(status);
        let svg = fs::read_to_string(sandbox.path().join("out.svg")).unwrap();
        assert!(svg.contains(entry), "{command}");
    }
}
