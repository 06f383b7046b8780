//! Tiled maps. The packed layers were made with Python's zlib and gzip, and with zstd.

use std::fs;

use gridturn_io::{ErrorKind, load, read};

use crate::{Folder, assert_says, drawn, map, options, refusal};

/// Tile 2 is flipped and tile 3 is turned.
const IDS: &str = "0,2147483650,0,\n1,0,1610612739";
const PACKED: [(&str, &str); 4] = [
    ("", "AAAAAAIAAIAAAAAAAQAAAAAAAAADAABg"),
    ("zlib", "eJxjYGBgYGJgaABSDIwMEMDMwJAAAAk4AOc="),
    ("gzip", "H4sIAAAAAAACA2NgYGBgYmBoAFIMjAwQwMzAkAAAnfUhFxgAAAA="),
    ("zstd", "KLUv/QRYwQAAAAAAAAIAAIAAAAAAAQAAAAAAAAADAABgsgo3nQ=="),
];

fn tmx(inside: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<!DOCTYPE map SYSTEM \"map.dtd\">\n\
         <map orientation=\"orthogonal\" width=\"3\" height=\"2\" tilewidth=\"8\">{inside}</map>"
    )
}

fn layer(name: &str, ids: &str) -> String {
    format!(r#"<layer name="{name}"><data encoding="csv">{ids}</data></layer>"#)
}

fn tmj(layers: &str, tilesets: &str) -> String {
    format!(r#"{{"height": 2, "layers": [{layers}], "tilesets": [{tilesets}], "width": 3}}"#)
}

fn json_layer(name: &str) -> String {
    format!(r#"{{"data": [{IDS}], "name": "{name}", "type": "tilelayer"}}"#)
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    let elements = r#"<tile/><tile gid="2"/><tile gid="0"/><tile gid="1"/><tile/><tile gid="3"/>"#;
    let mut files = vec![
        tmx(&layer("a", IDS)),
        tmx(&format!("<layer><data>{elements}</data></layer>")),
        tmj(&json_layer("a"), ""),
    ];
    for (how, data) in PACKED {
        let tag = format!(r#"<data encoding="base64" compression="{how}">"#);
        files.push(tmx(&format!("<layer>{tag}\r\n  {data}\r\n</data></layer>")));
        let data = data.replace('/', r"\/");
        files.push(tmj(
            &format!(r#"{{"compression": "{how}", "data": "{data}", "encoding": "base64"}}"#),
            "",
        ));
    }
    for file in files {
        assert_eq!(drawn(map(&file, "").grid()), ".#./#.#", "{file}");
        assert_eq!(drawn(map(&file, "legend=1=start,2=5").grid()), "1 5 1/S 1 #", "{file}");
    }
}

#[test]
fn one_layer_of_several_must_be_picked() {
    let group = format!(r#"<group name="Up">{}</group>"#, layer("Walls", IDS));
    let file =
        tmx(&format!(r#"{}{group}<objectgroup name="Doors"/>"#, layer("Floor", "1,1,1,1,1,1")));
    assert_says(&refusal(&file, ""), &[r#""Floor", "Up/Walls""#, "--tile-layer Up/Walls"]);
    let json = tmj(
        &format!(
            r#"{}, {{"layers": [{}], "name": "Up", "type": "group"}}"#,
            json_layer("Floor"),
            json_layer("Walls")
        ),
        "",
    );
    for (file, name) in [(&file, "Walls"), (&file, "Up/Walls"), (&json, "Up/Walls")] {
        assert_eq!(drawn(map(file, &format!("tile-layer={name}")).grid()), ".#./#.#");
    }
    assert_says(&map(&file, "tile-layer=Floor").notes()[0], &["every cell", "--wall-property"]);
    assert_says(&refusal(&file, "tile-layer=Doors"), &["no tiles"]);
    assert_says(&refusal(&file, "tile-layer=walls"), &["no layer", "Up/Walls"]);
    assert_says(&refusal(tmx(&layer("a", IDS).repeat(2)), "tile-layer=a"), &["several layers"]);
    let objects = tmx(&(layer("a", IDS) + r#"<objectgroup name="Rocks"><object/></objectgroup>"#));
    assert_says(&map(objects, "").notes()[0], &["skipped the objects", "Rocks"]);
}

#[test]
fn a_property_picks_the_walls_from_tilesets_inside_or_beside_the_map() {
    let tile = |id, value| {
        format!(
            r#"<tile id="{id}"><properties><property name="solid" value="{value}"/></properties></tile>"#
        )
    };
    let xml_tiles = tile(0, true) + &tile(1, false);
    let json_tiles = r#""tiles": [{"id": 0, "properties": [{"name": "solid", "value": true}]}]"#;
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.tsx"), format!("<tileset>{xml_tiles}</tileset>")).unwrap();
    fs::write(folder.path().join("a.tsj"), format!("{{{json_tiles}}}")).unwrap();
    let xml =
        |tileset: &str| tmx(&format!(r#"<tileset firstgid="2" {tileset}{}"#, layer("a", IDS)));
    let json = |tileset: &str| tmj(&json_layer("a"), &format!(r#"{{"firstgid": 2, {tileset}}}"#));
    let open = |file: &str, name: &str| {
        fs::write(folder.path().join("level"), file).unwrap();
        load(folder.path().join("level"), &options(&format!("wall-property={name}")))
    };
    for file in [
        xml(&format!(">{xml_tiles}</tileset>")),
        xml(r#"source="a.tsx"/>"#),
        xml(r#"source="C:\art\a.tsj"/>"#),
        json(json_tiles),
        json(r#""source": "a.tsx""#),
        json(r#""tileproperties": {"0": {"solid": true}}"#),
    ] {
        assert_eq!(drawn(open(&file, "solid").unwrap().grid()), ".#./...", "{file}");
        assert_says(&open(&file, "soild").unwrap_err().to_string(), &["no property", "\"solid\""]);
    }
    let missing = open(&xml(r#"source="lost.tsx"/>"#), "solid").unwrap_err();
    assert_says(&missing.to_string(), &["lost.tsx"]);
}

fn infinite(layers: &[&[(i64, i64, &str)]]) -> String {
    let chunk = |&(x, y, ids): &(i64, i64, &str)| {
        format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">{ids}</chunk>"#)
    };
    let layers = layers.iter().zip(0..).map(|(chunks, name)| {
        layer(&format!("{name}"), &chunks.iter().map(chunk).collect::<String>())
    });
    tmx(&layers.collect::<String>()).replace("<map ", "<map infinite=\"1\" ")
}

#[test]
fn a_tile_layer_may_be_picked_under_a_layer_of_another_format() {
    let (folder, file) = (Folder::new(), tmx(&(layer("a", IDS) + &layer("b", IDS))));
    let options = options("tile-layer=b").layer(folder.file("top.txt", "...\n..#"));
    let both = read(file.as_bytes(), "map", &options).unwrap();
    assert_eq!(drawn(&both.grid().layer(1).unwrap()), ".../..#");
}

#[test]
fn an_infinite_map_reaches_as_far_as_any_layer() {
    let map = map(infinite(&[&[(-2, -1, "1,0"), (0, 0, "0,1")], &[(0, 1, "1,1")]]), "tile-layer=0");
    assert_eq!(drawn(map.grid()), "#.../...#/....");
    assert_says(&map.notes()[0], &["x -2, y -1"]);
}

#[test]
fn what_is_broken_or_too_large_is_refused_with_its_cause() {
    let packed = |how: &str| {
        tmx(&format!(r#"<layer><data encoding="base64" compression="{how}">AAAA</data></layer>"#))
    };
    let sound = tmx(&layer("a", IDS));
    for (file, cause) in [
        (tmx(&layer("a", "0,1")), "fewer tiles"),
        (tmx(&layer("a", "0,0,0,0,0,0,0")), "more tiles"),
        (tmx(&layer("a", "0,x")), "\"x\" is not the id"),
        (tmx(""), "no tile layer"),
        (packed("zlib"), "damaged"),
        (packed("zstd"), "damaged"),
        (packed("lzma"), "lzma"),
        (sound.replace("orthogonal", "isometric"), "isometric"),
        (sound.replace("\"3\"", "\"-3\""), "width"),
        (sound.replace("</map>", ""), "XML is damaged"),
        (tmj(&json_layer("a"), "{"), "JSON is damaged"),
        (tmx(&("<group>".repeat(9999) + &"</group>".repeat(9999))), "nested"),
        (r#"<tileset tilewidth="8"/>"#.into(), "tileset"),
    ] {
        assert_says(&refusal(file, ""), &[cause]);
    }
    let kind = |file: String| {
        read(file.as_bytes(), "map", &options("max-memory=1000000")).unwrap_err().kind()
    };
    assert_eq!(kind(infinite(&[&[(0, 0, "0,0"), (9999, 9999, "0,0")]])), ErrorKind::Memory);
    assert_eq!(kind(infinite(&[&[(0, 0, "0,0"), (1 << 30, 1 << 30, "0,0")]])), ErrorKind::Limit);
}
