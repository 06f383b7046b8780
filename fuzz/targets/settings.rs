//! Rules files, legends, margins and the YAML of ROS maps.
#![no_main]

use gridturn::{Margin, Rules};
use gridturn_io::{Format, Legend, ReadOptions, read, read_rules};

const IMAGE: &str = concat!(
    "image: '",
    env!("CARGO_MANIFEST_DIR"),
    "/../crates/gridturn-io/tests/read/fixtures/alpha.png'\n"
);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(rules) = read_rules(bytes, "fuzz", Rules::default()) {
        let _ = rules.validate();
        assert_eq!(Rules::default().with_toml(&rules.to_toml()).unwrap(), rules);
    }
    let text = String::from_utf8_lossy(bytes);
    let _ = text.parse::<Margin>();
    let options = ReadOptions::new().max_memory(1 << 24);
    if let Ok(legend) = text.parse::<Legend>() {
        let _ = read(b"0 1 2.5\n# . 7", "fuzz", &options.clone().legend(legend));
    }
    // YAML refuses a second `image`, so no other file is opened.
    let _ = read(&[IMAGE.as_bytes(), bytes].concat(), "fuzz", &options.format(Format::Ros));
});
